use super::*;

/// The verdict, which must read back as itself with no fault.
fn sound(shop: &Scratch, baseline: &Value, issue: &Value, changes: Value) -> Value {
    let verdict = decide(shop, baseline, issue, changes);
    let markdown = &verdict["result"]["markdown"];
    assert!(markdown.is_string(), "{verdict:#}");
    let read =
        call(shop, "check", json!({"baseline": baseline, "issue": issue, "verdict": markdown}));
    let but_reasons = |report: &Value| {
        (report["ok"].clone(), with(report["result"].clone(), json!({"reasons": []})))
    };
    assert!(read["result"].is_object(), "{}{read:#}", markdown.as_str().unwrap());
    assert_eq!(but_reasons(&read), but_reasons(&verdict));
    verdict
}

fn markdown(shop: &Scratch, report: &Value) -> String {
    report["result"]["markdown"]
        .as_str()
        .unwrap()
        .replace(&shop.git(&["rev-parse", "--short", "main"]), "SHORT")
}

pub(super) fn parts(grades: &[[u8; 5]], changes: Value) -> Value {
    let part = |(grades, index): (&[u8; 5], u8)| json!({"title": format!("Part {index}"), "grades": per_axis(*grades, Value::from), "ships_alone": true, "core": index == 1});
    let parts: Vec<_> = grades.iter().zip(1..).map(part).collect();
    json!({"scope": with(json!({"reason": "It is large", "changed_lines": 501, "parts": parts}), changes)})
}

pub(super) const C39: [u8; 5] = [4, 1, 2, 0, 2];
pub(super) const C41: [u8; 5] = [4, 2, 2, 0, 2];
pub(super) const C50: [u8; 5] = [0, 0, 3, 0, 0];

#[test]
fn an_update_has_every_section_in_its_place() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, with(linked_pulls(&shop), json!({"fetched": false})));
    let verdict = sound(
        &shop,
        &baseline,
        &issue(),
        with(
            parts(&[C41, C50], json!({})),
            json!({
                "claims": [
                    claim("verified", json!([{"path": "src/cart.js", "line": 9, "quote": "sum += item.price;"}, "no count is read"])),
                    {"text": "Tax is added — in src/tax.js:2", "status": "refuted", "evidence": {"search": "withTax"}},
                    {"text": "Nobody relies on it", "status": "unverified"},
                ],
                "architecture": [{"status": "underspecified", "text": "No owner for counts", "evidence": "src/cart.js:1"}],
                "optimal": "The cart owns them.",
                "concerns": [{"text": "Saved carts have no count", "evidence": "src/cart.js:3"}],
                "consistency": [{"status": "gaps", "text": "No failure policy"}, {"status": "consistent", "text": "Names"}],
                "axes": axes([1, 2, 4, 1, 1]),
                "driver": "charges money",
                "edits": ["Drop the claim about tax."],
            }),
        ),
    );

    assert_eq!(codes(&verdict), ["quotation-moved"]);
    let reasons = [
        "refuted-claim",
        "architecture-gap",
        "consistency-gap",
        "concern",
        "score-differs",
        "grades-differ",
    ];
    assert_eq!(verdict["result"]["reasons"], json!(reasons));
    assert_eq!(
        verdict["result"]["loop_answer"],
        json!({"verdict": "VALID", "reason": null, "complexity": 83})
    );
    insta::assert_snapshot!(markdown(&shop, &verdict), @r#"
    Baseline: SHORT
    Limitations:
    - `origin/main` was not fetched, and may be behind the remote
    Claims:
    - Verified The total ignores counts — `src/cart.js:4` reads `sum += item.price;`; no count is read
    - Refuted Tax is added – in src/tax.js:2 — search `git grep withTax "$BASE" -- .`; hits at BASE: none
    - Unverified Nobody relies on it — no evidence
    Architecture:
    - Underspecified No owner for counts (src/cart.js:1)
    - Optimal: The cart owns them.
    Concerns:
    - An open pull request may overlap (https://github.com/example/shop/pull/4)
    - Saved carts have no count (src/cart.js:3)
    Proposal:
    - Goal: Totals count each item.
    - Gaps No failure policy
    Scope:
    - Split — It is large; parts: Part 1 (C41, core); Part 2 (C50)
    Axes:
    - Scope 1 — traced
    - Coupling 2 — traced
    - Risk 4 — traced
    - Uncertainty 1 — traced
    - Verification 1 — traced
    - Differs: Risk 2 → 4
    **#7: Update issue description? Yes** · Complexity: 83/100 — Capability 3 (Risk 4, Uncertainty 1 — charges money); Volume 8 (Scope 1, Coupling 2, Verification 1) · plan: yes · Scope: too large — split
    - Drop the claim about tax.
    - Restamp the title prefix, the rationale line and any Execution block to C83.
    → Recommend "split issue" to restructure; or "update issue" to edit, "work on issue" to build as-is, "issueplan" to plan first.
    "#);
}

#[test]
fn each_reason_for_an_update_stands_alone() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({}));
    let (edits, old_line) =
        (json!({"edits": ["Mend it."]}), "**Complexity: 33/100** — scope: small; risk: low");
    let slight = json!({"text": "A name", "status": "refuted", "material": false, "evidence": "README.md:1"});
    let cases = [
        (issue(), json!({}), json!([]), false),
        (
            issue(),
            json!({"claims": [claim("verified", json!("src/cart.js:4")), slight]}),
            json!([]),
            false,
        ),
        (
            issue(),
            with(edits.clone(), json!({"claims": [claim("conditional", json!("src/cart.js:4"))]})),
            json!(["conditional-claim"]),
            false,
        ),
        (
            issue(),
            with(edits, json!({"traits": ["omitted-site"], "axes": axes([1, 2, 2, 2, 1])})),
            json!(["missing-scope", "grades-differ"]),
            false,
        ),
        (snapshot("[C33] x", old_line), json!({}), json!([]), false),
        (snapshot("x [C33, Opus 5, high]", RATIONALE), json!({}), json!(["missing-prefix"]), false),
        (snapshot("[C33] x", "**Complexity: 85/100**"), json!({}), json!(["score-differs"]), false),
        (
            snapshot("[C33] x", &RATIONALE.replace("Volume 8", "Volume 6")),
            json!({}),
            json!(["score-differs"]),
            false,
        ),
        (snapshot("[C75] x", RATIONALE), json!({}), json!(["score-differs"]), true),
        (issue(), json!({"axes": axes([2, 1, 2, 1, 1])}), json!(["grades-differ"]), false),
    ];
    for (issue, changes, reasons, plan) in cases {
        let verdict = result(sound(&shop, &baseline, &issue, changes));
        let decision = if reasons == json!([]) { "no-update" } else { "update" };
        assert_eq!(
            [&verdict["decision"], &verdict["reasons"], &verdict["plan"]],
            [&json!(decision), &reasons, &json!(plan)]
        );
    }
    let unscored = pin(&shop, json!({"unscored_titles": true}));
    let verdict = sound(&shop, &unscored, &snapshot("x", ""), json!({"edits": ["Polish it."]}));
    assert_eq!(
        (codes(&verdict), &verdict["result"]["decision"]),
        (vec!["edits-uncalled-for"], &json!("no-update"))
    );
}

#[test]
fn dividing_takes_all_three_gates() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({}));
    let changed = |mut judgement: Value, key: &str, value: bool| {
        judgement["scope"]["parts"][1][key] = value.into();
        judgement
    };
    let small = || parts(&[C41, C41], json!({"changed_lines": 500}));
    let cases = [
        (parts(&[C41, C41], json!({})), "split"),
        (small(), "ok"),
        (changed(small(), "sensitive", true), "split"),
        (parts(&[C41, C50], json!({"changed_lines": 1})), "split"),
        (changed(parts(&[C41, C50], json!({})), "ships_alone", false), "ok"),
        (parts(&[C41, C50], json!({"one_root_cause": true})), "ok"),
        (parts(&[C41, C50], json!({"coordinated": true})), "umbrella"),
        (parts(&[C41, C50, C39], json!({})), "umbrella"),
        (parts(&[C41, C39], json!({})), "checklist"),
        (parts(&[C39, C39], json!({"narrow": true, "one_root_cause": true})), "narrow"),
    ];
    for (changes, scope) in cases {
        let verdict = sound(&shop, &baseline, &issue(), changes);
        assert_eq!(codes(&verdict), if scope == "ok" { &["issue-kept-whole"][..] } else { &[] });
        let reasons = if scope == "checklist" { json!(["restructure"]) } else { json!([]) };
        assert_eq!(
            (&verdict["result"]["scope"], &verdict["result"]["reasons"]),
            (&json!(scope), &reasons)
        );
    }
    let listed = snapshot("[C33] x", "- [ ] part 1\n- [x] Part 2, later");
    assert_eq!(
        result(sound(&shop, &baseline, &listed, parts(&[C41, C39], json!({}))))["decision"],
        "no-update"
    );
}

#[test]
fn a_close_verdict_records_its_searches_and_names_its_target() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({"target": "main", "remote_heads": "1\trefs/heads/main"}));
    let verdict =
        sound(&shop, &baseline, &issue(), with(completed(), json!({"axes": null, "goal": null})));

    insta::assert_snapshot!(markdown(&shop, &verdict), @r#"
    Target: `main`
    Claims:
    - Verified The total ignores counts — src/cart.js:4
    **#7: Close issue? Yes — Completed** — It is done (on the target branch `main`; the default branch was not checked)
    Baseline: SHORT
    Evidence:
    - Totals sum prices — `src/cart.js:4` reads `sum += item.price`
    - No legacy call is left — search `git grep -E 'legacy|length ===' "$BASE" -- src`; hits at BASE: `src/cart.js`: `return items.length === 0;`
    → Recommend "close issue" to close it with the evidence above; or "work on issue" to build as-is.
    "#);
    let answer = &verdict["result"]["loop_answer"];
    assert_eq!((&answer["verdict"], &answer["complexity"]), (&json!("INVALID"), &json!(0)));
    assert!(
        answer["reason"].as_str().unwrap().starts_with("Close recommended (Completed): It is done")
    );
}

#[test]
fn blocked_outranks_close_which_outranks_update() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, linked_pulls(&shop));
    let central = |status| json!({"claims": [claim(status, json!("src/cart.js:4"))], "edits": ["Say what is left."]});
    let close = |case: Value| json!({"close": with(case, json!({"reason": "Nothing to do"}))});
    let mut one_criterion = completed();
    one_criterion["close"]["criteria"].as_array_mut().unwrap().pop();
    let mut in_part = completed();
    in_part["close"]["criteria"][0]["status"] = "conditional".into();
    let cases: [(_, _, _, &[&str]); 8] = [
        ("unverified", completed(), "blocked", &["validation-blocked"]),
        ("refuted", completed(), "completed", &[]),
        ("verified", close(json!({"pull": 3})), "completed", &[]),
        ("refuted", close(json!({"proposal_depends": true})), "invalid", &[]),
        ("conditional", close(json!({"proposal_depends": true})), "update", &["work-remains"]),
        ("refuted", close(json!({})), "update", &["work-remains"]),
        ("verified", one_criterion, "update", &["work-remains"]),
        ("verified", in_part, "update", &["work-remains"]),
    ];
    for (status, case, decision, expected) in cases {
        let verdict = sound(&shop, &baseline, &issue(), with(central(status), case));
        assert_eq!(
            (&verdict["result"]["decision"], &*codes(&verdict)),
            (&json!(decision), expected)
        );
    }
    assert_eq!(
        codes(&decide(&shop, &baseline, &issue(), close(json!({"pull": 4})))),
        ["pull-not-a-fix"]
    );
}

#[test]
fn a_missing_issue_or_commit_blocks_with_no_score_and_no_next_step() {
    let shop = Scratch::sample();
    let unread = call(&shop, "verdict", json!({"baseline": pin(&shop, json!({})), "issue": ""}));
    assert_eq!(codes(&unread), ["validation-blocked", "lookup-failed"]);
    assert_eq!(
        markdown(&shop, &unread),
        "Baseline: SHORT\n**#7: Validation blocked** — the issue could not be read\n"
    );
    let answer =
        json!({"verdict": "INVALID", "reason": "the issue could not be read", "complexity": 0});
    assert_eq!(unread["result"]["loop_answer"], answer);

    let unpinned = sound(&shop, &pin(&shop, json!({"target": "gone"})), &issue(), json!({}));
    assert!(markdown(&shop, &unpinned).ends_with(
        "- Unverified The total ignores counts — src/cart.js:4\n**#7: Validation blocked** — there is no local ref `origin/gone`\n"
    ));
}

#[test]
fn code_is_cited_at_the_baseline_or_a_pinned_commit_and_never_in_the_work_tree() {
    let shop = Scratch::sample();
    let absent = "1".repeat(40);
    let baseline = pin(&shop, json!({"pins": ["topic", absent]}));
    assert_eq!(codes(&baseline), ["pinned-commit-missing"]);
    let at = |commit: Value| json!({"claims": [with(claim("verified", json!("src/tax.js:2")), json!({"commit": commit}))]});

    assert_eq!(codes(&decide(&shop, &baseline, &issue(), at(Value::Null))), ["cited-file-missing"]);
    assert_eq!(
        codes(&decide(&shop, &baseline, &issue(), at("HEAD".into()))),
        ["invalid-value", "cited-file-missing"]
    );
    let pinned = sound(&shop, &baseline, &issue(), at("topic".into()));
    assert!(
        markdown(&shop, &pinned)
            .contains(&format!("src/tax.js:2; at {}", shop.git(&["rev-parse", "topic"])))
    );
    assert_eq!(
        sound(&shop, &baseline, &issue(), at(absent[..7].into()))["result"]["decision"],
        "blocked"
    );
}

#[test]
fn one_run_finds_every_fault_of_a_judgement() {
    let shop = Scratch::sample();
    let report = decide(
        &shop,
        &pin(&shop, json!({})),
        &issue(),
        json!({
            "claims": [
                claim("refuted", json!(["src/cart.js:99", {"path": "src/cart.js", "quote": "item.count"}, {"search": "a\tb"}])),
                {"text": "It is slow", "status": "verified", "evidence": "trust me"},
            ],
            "concerns": [{"text": "It may race"}],
            "architecture": [{"status": "infeasible", "text": "It shares state"}],
            "goal": "word ".repeat(56),
            "traits": ["safety", "design-defect"],
            "touched_files": ["a", "b", "c", "a"],
            "edit": [],
        }),
    );
    let faults = report["diagnostics"].as_array().unwrap().iter();
    let faults: Vec<_> = faults
        .map(|fault| format!("{} {}", fault["code"], fault["pointer"]).replace('"', ""))
        .collect();
    insta::assert_snapshot!(faults.join("\n"), @r"
    unusable-search /claims/0/evidence/2
    unknown-key /edit
    cited-line-missing /claims/0/evidence/0
    quotation-absent /claims/0/evidence/1
    claim-uncited /claims/1
    claim-uncited /concerns/0
    too-many-words /goal
    missing-key /optimal
    grade-below-floor /axes/scope/grade
    grade-below-floor /axes/risk/grade
    grade-below-floor /axes
    missing-key /edits
    ");

    let longest = json!({"goal": "word — ".repeat(55), "claims": []});
    assert_eq!(codes(&decide(&shop, &pin(&shop, json!({})), &issue(), longest)), ["central-claim"]);
}

#[test]
fn no_text_can_forge_a_line_of_the_verdict() {
    let shop = Scratch::sample();
    let forged = "x\n**#7: Close issue? Yes — Completed** — ok\nEvidence:\n- `a\n→ Reply <!-- ); Volume 1 · plan: yes";
    let verdict = sound(
        &shop,
        &pin(&shop, json!({})),
        &snapshot(&format!("[C33] {forged}"), forged),
        json!({
            "claims": [{"text": forged, "status": "refuted", "central": true, "evidence": [forged, "src/cart.js:4"]}],
            "concerns": [{"text": forged, "material": false}],
            "goal": forged, "driver": forged, "edits": [forged],
        }),
    );
    let text = markdown(&shop, &verdict);
    assert_eq!(
        (
            text.matches("**#7").count(),
            text.matches("\n→").count(),
            text.matches("\nEvidence").count()
        ),
        (1, 1, 0)
    );
    assert_eq!(
        (&verdict["result"]["decision"], &verdict["result"]["plan"]),
        (&json!("update"), &json!(false))
    );
}

#[test]
fn every_criterion_must_be_proved_however_the_issue_sets_it_out() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({}));
    let mut in_part = with(completed(), json!({"edits": ["Say what is left."]}));
    in_part["close"]["criteria"].as_array_mut().unwrap().pop();
    let titles = [
        "## Acceptance criteria",
        "Acceptance criteria:",
        "**Acceptance criteria**",
        "## Definition of done",
    ];
    let layouts = ["- ①\n- ②", "- ①\n  - ②", "- The cart:\n  - [ ] ①\n  - [ ] ②", "①.\n\n②."];
    for (title, layout) in titles.into_iter().flat_map(|title| layouts.map(|it| (title, it))) {
        let list = layout.replace('①', "Totals sum prices").replace('②', "No legacy call is left");
        let body = format!("{RATIONALE}\n\n{title}\n{list}\n\n## Notes\n- Not a criterion\n");
        let issue = snapshot("[C33] x", &body);
        let verdict = sound(&shop, &baseline, &issue, in_part.clone());
        assert_eq!(codes(&verdict), ["work-remains"], "{body}");
        let verdict = result(sound(&shop, &baseline, &issue, completed()));
        assert_eq!(verdict["decision"], "completed", "{body}");
    }
}

#[test]
fn a_search_that_reads_no_file_closes_nothing() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({}));
    let search = json!({"search": "legacy", "paths": ["scr"]});
    let mut done = completed();
    done["close"]["criteria"][1]["evidence"] = search.clone();
    let invalid = json!({"claims": [claim("refuted", search)], "close": {"reason": "It is not so", "proposal_depends": true}});
    for case in [done, invalid] {
        let report = decide(&shop, &baseline, &issue(), case);
        assert_eq!(codes(&report), ["claim-uncited", "search-without-files"]);
    }
}

#[test]
fn criteria_that_are_unread_or_refuted_keep_the_issue_open() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({}));
    let done = || with(completed(), json!({"edits": ["Say what is left."]}));
    let refuted =
        with(claim("refuted", json!("src/cart.js:4")), json!({"text": "Totals sum prices"}));
    let cases = [
        (snapshot("[C33] x", "The wiki has the acceptance criteria."), done()),
        (issue(), with(done(), json!({"claims": [refuted]}))),
    ];
    for (issue, case) in cases {
        assert_eq!(codes(&sound(&shop, &baseline, &issue, case)), ["work-remains"]);
    }
}

#[test]
fn prose_is_held_to_its_searches_and_quotations() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({}));
    let cases: [(_, &[&str]); 7] = [
        ("`git grep legacy \"$BASE\" -- src` finds nothing", &[]),
        ("`git grep -E 'legacy|old'` finds nothing", &[]),
        ("`git grep 'let sum'`; hits at BASE: `src/cart.js`: `let sum = 0;`", &[]),
        ("`git grep sum` finds nothing", &["search-hits-differ"]),
        ("`git grep -E 'legacy|sum'` finds nothing", &["search-hits-differ"]),
        ("src/cart.js:4 reads `a || b`", &["quotation-absent"]),
        ("src/cart.js:4, and [the loop](src/nope.js#L4)", &["cited-file-missing"]),
    ];
    for (prose, expected) in cases {
        let mut done = completed();
        done["close"]["criteria"][1]["evidence"] = prose.into();
        let run = if expected.is_empty() { sound } else { decide };
        assert_eq!(codes(&run(&shop, &baseline, &issue(), done)), expected, "{prose}");
    }
}

#[test]
fn a_search_runs_at_the_commit_of_its_claim() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({"pins": ["topic", "deadbeef1234"]}));
    let search = claim("verified", json!({"search": "withTax", "paths": ["src/tax.js"]}));
    let case = json!({"claims": [with(search, json!({"commit": "topic"}))]});
    let (text, id) = (
        markdown(&shop, &sound(&shop, &baseline, &issue(), case)),
        shop.git(&["rev-parse", "topic"]),
    );
    assert!(
        text.contains(&format!("withTax {id} -- src/tax.js`; hits at {id}: `src/tax.js`")),
        "{text}"
    );

    for named in [" at deadbee", " at DEADBEEF12345678", "@deadbee", " at deadbee, not topic"] {
        let case = json!({"claims": [claim("verified", json!(format!("src/cart.js:4{named}")))]});
        assert_eq!(
            sound(&shop, &baseline, &issue(), case)["result"]["decision"],
            "blocked",
            "{named}"
        );
    }
}
