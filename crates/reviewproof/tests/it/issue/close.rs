use super::*;

const URL: &str = "https://github.com/example/shop/issues/7#issuecomment-1";

/// A shop with `main` checked out, and the request that closes its issue.
struct Closing {
    shop: Scratch,
    request: Value,
}

impl Closing {
    fn new(case: Value) -> Self {
        let shop = Scratch::sample();
        shop.git(&["checkout", "--quiet", "main"]);
        let baseline = pin(&shop, linked_pulls(&shop));
        let verdict = result(decide(&shop, &baseline, &issue(), case));
        Self {
            request: signed(
                json!({"baseline": baseline, "verdict": verdict["markdown"], "issue": issue()}),
            ),
            shop,
        }
    }

    /// Runs one attempt. A step is answered as `answers` says, where null is a failure, or else as if
    /// all is well. Gives the steps, then the codes; and the last result.
    fn attempt(&self, changes: Value, answers: Value) -> (String, Value) {
        let usual = json!({
            "read-state": {"state": "OPEN", "stateReason": "", "updatedAt": READ_AT},
            "fetch": "",
            "read-tip": self.shop.git(&["rev-parse", "main"]),
            "read-pull": {"mergeCommit": {"oid": self.shop.git(&["rev-parse", "origin/main"])}, "changedFiles": 1},
            "list-files": "README.md\n",
            "close": "",
            "read-back": {"state": "CLOSED", "stateReason": "COMPLETED"},
            "list-comments": {"comments": [{"body": "Closed as Completed: by hand"}]},
            "comment": URL,
        });
        let (answers, request, mut replies) =
            (with(usual, answers), with(self.request.clone(), changes), Vec::new());
        loop {
            let report =
                call(&self.shop, "close", with(request.clone(), json!({"replies": replies})));
            let Some(step) = report["result"]["command"]["step"].as_str() else {
                let steps = replies.iter().map(|reply: &Value| reply["step"].as_str().unwrap());
                return (
                    steps.chain(["|"]).chain(codes(&report)).collect::<Vec<_>>().join(" "),
                    report["result"].clone(),
                );
            };
            let stdout = answers[step].as_str().map_or(answers[step].to_string(), str::to_owned);
            replies.push(json!({"step": step, "status": u8::from(answers[step].is_null()), "stdout": stdout}));
        }
    }

    fn steps(&self, answers: Value) -> String {
        self.attempt(json!({}), answers).0
    }
}

fn closed_state() -> Value {
    json!({"read-state": {"state": "CLOSED", "stateReason": "COMPLETED", "updatedAt": "2026-01-09T00:00:00Z"}})
}

#[test]
fn the_comment_comes_last_and_names_the_commit_that_was_checked() {
    let closing = Closing::new(with(
        completed(),
        json!({"close": with(completed()["close"].clone(), json!({"reason": "@claude did it"}))}),
    ));
    closing.shop.commit(&[("README.md", "Elsewhere\n")]);

    let (steps, result) = closing.attempt(json!({}), json!({}));
    assert_eq!(
        (&*steps, &result["comment_url"]),
        ("read-state fetch read-tip close read-back comment |", &json!(URL))
    );
    let comment = result["comment"]
        .as_str()
        .unwrap()
        .replace(&closing.shop.git(&["rev-parse", "--short", "main"]), "TIP");
    insta::assert_snapshot!(comment, @r#"
    Closed as Completed: @&#8203;claude did it

    Evidence:
    - Totals sum prices — `src/cart.js:4` reads `sum += item.price`
    - No legacy call is left — search `git grep -E 'legacy|length ===' "$BASE" -- src`; hits at BASE: `src/cart.js`: `return items.length === 0;`

    Checked at TIP.

    ---
    Validated with LLM: Opus 5.5 | high | Harness: CI
    "#);
}

#[test]
fn the_comment_has_the_issue_s_words_in_place_of_ids_and_no_secret() {
    let mut closing = Closing::new(completed());
    let thanks = format!("{}ghp_{}", "So kind. ".repeat(11), "aB3dE5gH7jK9".repeat(3));
    let body = format!("## Acceptance criteria\n- Totals sum prices, @sam\n\n## Thanks\n{thanks}");
    let issue = snapshot("[C33] x", &body);
    let read = result(pin(&closing.shop, json!({"issue": issue})));
    let [criterion, unread] = ["criteria", "unread"].map(|it| read[it][0]["id"].as_str().unwrap());
    let close = json!({
        "reason": format!("See `{criterion}`"),
        "criteria": [{"id": criterion, "text": "The first", "status": "verified", "evidence": "src/cart.js:4"}],
        "dismissed": [{"id": unread, "reason": "No work."}],
    });
    let case = with(completed(), json!({"close": close}));
    let derived = result(decide(&closing.shop, &closing.request["baseline"], &issue, case));
    let derived = derived["markdown"].as_str().unwrap();
    let by_hand = derived.replace(": The first", "");
    closing.request["issue"] = issue;

    for verdict in [derived, &by_hand] {
        let (_, result) = closing.attempt(json!({"verdict": verdict}), json!({}));
        let (opening, _) = result["comment"].as_str().unwrap().split_once("\nChecked").unwrap();
        let words = "“Totals sum prices, @&#8203;sam”";
        let thanks = format!("“Thanks: {}\\[secret-hidde…”", "So kind. ".repeat(11));
        assert_eq!(
            opening,
            format!(
                "Closed as Completed: See {words}\n\nEvidence:\n- {words} — src/cart.js:4\n\n\
                 Dismissed:\n- {thanks} — No work.\n"
            )
        );
    }
}

#[test]
fn each_failure_stops_before_the_next_step() {
    let closing = Closing::new(completed());
    let cases = [
        (json!({"read-state": null}), "read-state | close-failed"),
        (closed_state(), "read-state | issue-already-closed"),
        (
            json!({"read-state": {"state": "OPEN", "updatedAt": "2026-01-02T10:00:01Z"}}),
            "read-state | issue-changed",
        ),
        (json!({"read-state": {"state": "OPEN"}}), "read-state | issue-changed"),
        (json!({"read-tip": "fatal"}), "read-state fetch read-tip | close-failed"),
        (json!({"close": null}), "read-state fetch read-tip close | close-failed"),
        (
            json!({"read-back": null}),
            "read-state fetch read-tip close read-back | close-unconfirmed",
        ),
        (
            json!({"read-back": {"state": "CLOSED", "stateReason": "NOT_PLANNED"}}),
            "read-state fetch read-tip close read-back | close-unconfirmed",
        ),
        (
            json!({"comment": null}),
            "read-state fetch read-tip close read-back comment | evidence-comment-missing",
        ),
    ];
    for (answers, expected) in cases {
        assert_eq!(closing.steps(answers), expected);
    }
}

#[test]
fn changed_evidence_stops_it_unless_the_fetch_fails() {
    let closing = Closing::new(completed());
    closing.shop.commit(&[("src/new.js", "legacy();\n")]);
    assert_eq!(closing.steps(json!({})), "read-state fetch read-tip | new-search-hit");
    closing.shop.git(&["mv", "src/cart.js", "basket.js"]);
    closing.shop.commit(&[]);
    assert_eq!(closing.steps(json!({})), "read-state fetch read-tip | evidence-path-changed");

    let (steps, result) = closing.attempt(json!({}), json!({"fetch": null}));
    assert_eq!(steps, "read-state fetch close read-back comment |");
    assert!(result["comment"].as_str().unwrap().contains("checked at the baseline only"));
}

#[test]
fn a_searched_path_that_is_renamed_stops_it() {
    let search = json!({"search": "legacy", "expect": "none", "paths": ["README.md", "src"]});
    let case = json!({"claims": [claim("refuted", search)], "close": {"reason": "It is not so", "proposal_depends": true}});
    let closing = Closing::new(case);
    closing.shop.git(&["mv", "README.md", "GUIDE.md"]);
    closing.shop.commit(&[]);
    assert_eq!(closing.steps(json!({})), "read-state fetch read-tip | claim-uncited");
}

#[test]
fn a_hit_that_only_moved_is_not_new_and_an_invalid_issue_is_not_planned() {
    let case = json!({"claims": [claim("refuted", json!({"search": "sum", "expect": "some"}))], "close": {"reason": "It is not so", "proposal_depends": true}});
    let closing = Closing::new(case);
    closing
        .shop
        .commit(&[("src/cart.js", &format!("// New\n{}", closing.shop.read("src/cart.js")))]);
    let answers = json!({"read-back": {"state": "CLOSED", "stateReason": "NOT_PLANNED"}});
    assert_eq!(closing.steps(answers), "read-state fetch read-tip close read-back comment |");
}

#[test]
fn a_short_file_list_makes_the_whole_tree_count() {
    let closing = Closing::new(
        json!({"claims": completed()["claims"], "close": {"reason": "It is done", "pull": 3}}),
    );
    let later = closing.shop.commit(&[("other.txt", "x")]);
    let start = "read-state fetch read-tip read-pull";
    assert_eq!(closing.steps(json!({})), format!("{start} list-files close read-back comment |"));
    for files in [json!("other.txt\n"), json!(""), Value::Null] {
        assert_eq!(
            closing.steps(json!({"list-files": files})),
            format!("{start} list-files | evidence-path-changed")
        );
    }
    let merged_later = json!({"read-pull": {"mergeCommit": {"oid": later}, "changedFiles": 1}});
    assert_eq!(closing.steps(merged_later), format!("{start} | pull-not-a-fix"));
}

#[test]
fn a_retry_posts_the_comment_once() {
    let closing = Closing::new(completed());
    let (_, failed) = closing.attempt(json!({}), json!({"comment": null}));
    let (kept, lost) = (
        json!({"closed_earlier": failed["closed"], "comment": failed["comment"]}),
        json!({"closed_earlier": true}),
    );
    let retry = |changes: &Value, answers| {
        closing.attempt(changes.clone(), with(closed_state(), answers)).0
    };
    let landed = json!({"list-comments": {"comments": [{"body": failed["comment"].as_str().unwrap().replace('\n', "\r\n")}]}});

    assert_eq!(retry(&lost, json!({})), "read-state list-comments fetch read-tip comment |");
    closing.shop.commit(&[("src/cart.js", "")]);
    assert_eq!(retry(&kept, json!({})), "read-state list-comments comment |");
    assert_eq!(
        [retry(&kept, landed.clone()), retry(&lost, landed)],
        ["read-state list-comments |"; 2]
    );
    assert_eq!(
        retry(&kept, json!({"list-comments": null})),
        "read-state list-comments | evidence-comment-missing"
    );
    assert_eq!(
        retry(&lost, json!({})),
        "read-state list-comments fetch read-tip | evidence-path-changed evidence-comment-missing"
    );
}

#[test]
fn a_relayed_verdict_is_held_to_its_own_baseline_and_citations() {
    let closing = Closing::new(completed());
    let verdict = closing.request["verdict"].as_str().unwrap();
    let verdict = verdict.replace(READ_AT, "2026-01-02T11:00:00+01:00");
    let relayed = |from: &str, to: &str| {
        closing.attempt(json!({"verdict": verdict.replace(from, to)}), json!({})).0
    };

    assert_eq!(relayed("", ""), "read-state fetch read-tip close read-back comment |");
    let indented = relayed("Evidence:\n- Totals sum prices", "Evidence:\u{a0}Totals sum prices");
    assert_eq!(indented, relayed("", ""));
    assert_eq!(relayed("Baseline: ", "Baseline: main @ "), relayed("", ""));
    assert_eq!(relayed("Baseline: ", "Baseline: main\n"), "read-state | unknown-revision");
    assert_eq!(relayed("item.price`", "item.count`"), "| quotation-absent");
    assert_eq!(relayed("`src/cart.js:4` reads", ""), "| claim-uncited");
    assert_eq!(Closing::new(json!({})).steps(json!({})), "| verdict-contradiction");

    let skipping =
        with(closing.request.clone(), json!({"replies": [{"step": "close", "status": 0}]}));
    assert_eq!(codes(&call(&closing.shop, "close", skipping)), ["invalid-argument"]);
}

#[test]
fn a_verdict_that_check_refuses_closes_nothing() {
    let closing = Closing::new(completed());
    let verdict = closing.request["verdict"].as_str().unwrap();
    let second = verdict.lines().find(|line| line.starts_with("- No legacy")).unwrap();
    let edited = |from: &str, to: &str, baseline: &Value| {
        let changes = json!({"verdict": verdict.replace(from, to), "baseline": baseline});
        closing.attempt(changes, json!({})).0
    };
    let mistyped =
        "- No legacy call is left — search `git grep legacy BASE -- scr`; hits at BASE: none";
    let own = &closing.request["baseline"];
    assert_eq!(edited(second, "", own), "| verdict-contradiction");
    assert_eq!(edited(second, mistyped, own), "| claim-uncited search-without-files");
    assert_eq!(
        edited("counts — src/cart.js:4", "counts — src/cart.js:99", own),
        "| cited-line-missing"
    );

    closing.shop.commit(&[("README.md", "Elsewhere\n")]);
    closing.shop.git(&["update-ref", "refs/remotes/origin/main", "main"]);
    let later = pin(&closing.shop, json!({}));
    assert_eq!(edited("", "", &later), "read-state fetch read-tip close read-back comment |");
    assert_eq!(edited(second, "", &later), "| verdict-contradiction");
    assert_eq!(edited(second, mistyped, &later), "read-state fetch read-tip | claim-uncited");
}

#[test]
fn a_later_snapshot_does_not_make_a_verdict_fresh() {
    let closing = Closing::new(completed());
    let later = json!({"updatedAt": "2026-01-09T00:00:00Z"});
    let now = json!({"read-state": with(json!({"state": "OPEN"}), later.clone())});
    assert_eq!(
        closing.attempt(json!({"issue": with(issue(), later)}), now.clone()).0,
        "| issue-changed"
    );
    assert_eq!(closing.attempt(json!({}), now).0, "read-state | issue-changed");
}

#[test]
fn closing_needs_the_issue_and_the_time_at_which_it_was_read() {
    let closing = Closing::new(completed());
    let steps = |changes: Value| closing.attempt(changes, json!({})).0;
    let timeless = closing.request["verdict"].as_str().unwrap().replace("Issue updatedAt", "Read");
    assert_eq!(steps(json!({})), "read-state fetch read-tip close read-back comment |");
    assert_eq!(steps(json!({"issue": null})), "| missing-argument");
    assert_eq!(steps(json!({"verdict": timeless})), "| verdict-layout");
}

#[test]
fn the_comment_mentions_nobody_and_leaves_code_alone() {
    let closing = Closing::new(completed());
    let verdict = closing.request["verdict"].as_str().unwrap();
    let verdict = verdict.replace("item.price`", "item.price`, as (@a,@b) said of `@c` to d@e");
    let (_, result) = closing.attempt(json!({"verdict": verdict}), json!({}));
    let comment = result["comment"].as_str().unwrap();
    assert!(comment.contains("as (@&#8203;a,@&#8203;b) said of `@c` to d@e"), "{comment}");
}

#[test]
fn the_comment_has_no_secret() {
    let close =
        with(completed()["close"].clone(), json!({"reason": format!("{} is gone", crate::TOKEN)}));
    let (_, result) =
        Closing::new(with(completed(), json!({"close": close}))).attempt(json!({}), json!({}));
    let opening = result["comment"].as_str().unwrap().lines().next();
    assert_eq!(opening, Some(r"Closed as Completed: \[secret-hidden\] is gone"));
}
