//! When a verdict recommends closing.

use super::*;

#[test]
fn a_close_verdict_records_its_searches_and_names_its_target() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({"target": "main", "remote_heads": "1\trefs/heads/main"}));
    let verdict =
        sound(&shop, &baseline, &issue(), with(completed(), json!({"axes": null, "goal": null})));

    insta::assert_snapshot!(markdown(&shop, &verdict), @r#"
    Target: `main`
    Claims:
    - Refuted The total ignores counts — src/cart.js:4
    **#7: Close issue? Yes — Completed** — It is done (on the target branch `main`; the default branch was not checked)
    Baseline: SHORT
    Issue updatedAt: 2026-01-02T10:00:00Z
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
        ("refuted", close(json!({"pull": 3})), "completed", &[]),
        ("refuted", close(json!({"proposal_depends": true})), "invalid", &[]),
        ("conditional", close(json!({"proposal_depends": true})), "update", &["work-remains"]),
        ("refuted", close(json!({})), "update", &["work-remains"]),
        ("verified", one_criterion, "update", &["work-remains"]),
        ("verified", in_part, "update", &["work-remains"]),
    ];
    for (status, case, decision, expected) in cases {
        let verdict = sound(&shop, &baseline, &issue(), with(case, central(status)));
        assert_eq!(
            (&verdict["result"]["decision"], &*codes(&verdict)),
            (&json!(decision), expected)
        );
    }
    assert_eq!(
        codes(&decide(&shop, &baseline, &issue(), close(json!({"pull": 4})))),
        ["pull-not-a-fix", "central-claim-holds"]
    );
    let at_times = with(completed(), central("conditional"));
    assert_eq!(codes(&decide(&shop, &baseline, &issue(), at_times)), ["central-claim-holds"]);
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
        let mut whole = completed();
        let unread = result(pin(&shop, json!({"issue": issue})))["unread"].take();
        let dismissed =
            |entry: &Value| json!({"id": entry["id"], "reason": "It asks for no work."});
        whole["close"]["dismissed"] = unread.as_array().unwrap().iter().map(dismissed).collect();
        let verdict = result(sound(&shop, &baseline, &issue, whole));
        assert_eq!(verdict["decision"], "completed", "{body}");
    }
}

#[test]
fn a_search_that_reads_no_file_closes_nothing() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({}));
    let search = json!({"search": "legacy", "expect": "none", "paths": ["scr"]});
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
