//! Closing accounts for all the text of an issue.

use super::*;

fn asking_more() -> Value {
    snapshot(
        "[C33] x",
        &format!(
            "{RATIONALE}\n\n{CRITERIA}## Tasks\n- [ ] Tell sales\n## Must have\nIt rounds, see src/cart.js:4 and src/cart.js:99.\n"
        ),
    )
}

/// The ids of the two criteria, the open box and the unread entry.
fn ids(shop: &Scratch) -> Vec<Value> {
    let baseline = result(pin(shop, json!({"issue": asking_more()})));
    let passages =
        ["criteria", "unread"].into_iter().flat_map(|key| baseline[key].as_array().unwrap());
    passages.map(|passage| passage["id"].clone()).collect()
}

/// The decision and the codes of `case`. What is derived must read back the same.
fn outcome(shop: &Scratch, issue: &Value, case: Value) -> String {
    let shown = |report: &Value| {
        let decision = report["result"]["decision"].as_str().unwrap_or("refused");
        [decision].into_iter().chain(codes(report)).collect::<Vec<_>>().join(" ")
    };
    let case = judgement(with(case, json!({"edits": ["Say what is left."]})));
    let request = json!({"baseline": pin(shop, json!({})), "issue": issue});
    let verdict = call(shop, "verdict", with(request.clone(), json!({"judgement": case})));
    if verdict["result"]["decision"] == "completed" {
        let read =
            call(shop, "check", with(request, json!({"verdict": verdict["result"]["markdown"]})));
        assert_eq!(shown(&read), shown(&verdict));
    }
    shown(&verdict)
}

#[test]
fn the_baseline_lists_what_closing_needs_and_checks_the_issues_citations() {
    let shop = Scratch::sample();
    shop.write(".ephemeral/issue.json", asking_more().to_string());
    let run =
        crate::reviewproof(&shop, "issue baseline 7 --issue .ephemeral/issue.json").succeeded();
    let lines = run.text().lines().filter(|line| line.starts_with(['C', 'U']));
    insta::assert_snapshot!(Vec::from_iter(lines).join("\n"), @r"
    Criterion: criterion-05f279da  Totals sum prices  (line 4)
    Criterion: criterion-4f1b7714  No `legacy` call is left  (line 5)
    Criterion: criterion-6de7e3eb  Tell sales  (line 7)
    Unread: unread-ddc9c41a  Must have: It rounds, see src/cart.js:4 and src/cart.js:99.  (line 9)
    Cites: src/cart.js:4  holds
    Cites: src/cart.js:99  `src/cart.js` has only 15 lines
    ");
    assert!(run.stderr.contains("issue-citation-stale") && !run.text().contains("read-issue"));
}

#[test]
fn completed_proves_or_dismisses_each_open_box_and_unread_entry() {
    let shop = Scratch::sample();
    let [stated, _, open_box, unread] = &ids(&shop)[..] else { panic!() };
    let case = |dismissed: &[&Value], proved: Option<Value>| {
        let mut case = completed();
        let proved =
            proved.map(|it| with(it, json!({"status": "verified", "evidence": "src/cart.js:4"})));
        case["close"]["criteria"].as_array_mut().unwrap().extend(proved);
        case["close"]["dismissed"] =
            dismissed.iter().map(|id| json!({"id": id, "reason": "No — work."})).collect();
        case
    };
    let in_its_words = json!({"text": "It rounds, see src/cart.js:4 and src/cart.js:99."});
    let cases = [
        (case(&[], None), "update work-remains"),
        (case(&[open_box], None), "refused section-not-read"),
        (case(&[open_box, unread], None), "completed"),
        (case(&[open_box], Some(json!({"id": unread, "text": "Rounding"}))), "completed"),
        (case(&[open_box], Some(in_its_words)), "completed"),
        (case(&[stated, open_box, unread], None), "refused criterion-dismissed"),
        (case(&[open_box, unread, &json!("unread-0")], None), "refused item-not-in-plan"),
    ];
    for (case, expected) in cases {
        assert_eq!(outcome(&shop, &asking_more(), case.clone()), expected, "{case}");
    }
}

#[test]
fn a_comment_is_unread_and_a_bare_name_cites_its_only_file() {
    let shop = Scratch::sample();
    let comments = json!([{"body": "Also\nround it. See the acceptance criteria."}, {"body": " "}]);
    let issue = with(issue(), json!({"comments": comments}));
    let baseline = result(pin(&shop, json!({"issue": issue})));
    let [comment] = &baseline["unread"].as_array().unwrap()[..] else { panic!("{baseline}") };
    let mut dismissing = completed();
    dismissing["close"]["dismissed"] = json!([{"id": comment["id"], "reason": "Withdrawn."}]);

    assert_eq!(comment["text"], "A comment: Also round it. See the acceptance criteria.");
    assert_eq!(outcome(&shop, &issue, completed()), "refused section-not-read");
    assert_eq!(outcome(&shop, &issue, dismissing), "completed");
    let citing = pin(&shop, json!({"issue": snapshot("x", "See cart.js:4.")}));
    assert_eq!(citing["result"]["citations"][0]["citation"]["path"], "src/cart.js");
    assert!(!codes(&citing).contains(&"issue-citation-stale"));
}

#[test]
fn a_written_verdict_cannot_dismiss_a_criterion_or_give_no_reason() {
    let shop = Scratch::sample();
    let (baseline, stated) = (pin(&shop, json!({})), ids(&shop).remove(0));
    let verdict = result(decide(&shop, &baseline, &issue(), completed()));
    for (reason, code) in [(" — later", "criterion-dismissed"), ("", "verdict-layout")] {
        let dismissal = format!("Dismissed:\n- {}{reason}\n→", stated.as_str().unwrap());
        let verdict = verdict["markdown"].as_str().unwrap().replace('→', &dismissal);
        let report = call(
            &shop,
            "check",
            json!({"baseline": baseline, "issue": issue(), "verdict": verdict}),
        );
        assert_eq!(codes(&report), [code]);
    }
}

#[test]
fn completed_beside_a_verified_central_claim_is_refused() {
    let case = with(completed(), json!({"claims": [claim("verified", json!("src/cart.js:4"))]}));
    let expected = "refused central-claim-holds";
    assert_eq!(outcome(&Scratch::sample(), &issue(), case), expected);
}

#[test]
fn strict_fails_on_a_warning_and_withholds_the_verdict() {
    let shop = Scratch::sample();
    let moved = json!({"path": "src/cart.js", "lines": "9", "quote": "sum += item.price;"});
    let case = judgement(json!({"claims": [claim("verified", moved)]}));
    let request = json!({"baseline": pin(&shop, json!({})), "issue": issue(), "judgement": case});

    for strict in [false, true] {
        let report = call(&shop, "verdict", with(request.clone(), json!({"strict": strict})));

        assert_eq!(codes(&report), ["quotation-moved"]);
        assert_eq!((report["ok"] == false, report["result"].is_null()), (strict, strict));
    }
}

#[test]
fn a_search_is_evidence_only_if_it_finds_what_it_expects() {
    let shop = Scratch::sample();
    let cases = [
        ("legacy", Some("none"), "completed"),
        ("sum", Some("some"), "completed"),
        ("sum", Some("none"), "refused search-not-as-expected"),
        ("legacy", Some("some"), "refused search-not-as-expected"),
        ("sum", None, "refused search-without-expectation"),
    ];
    for (search, expect, expected) in cases {
        let mut case = completed();
        case["close"]["criteria"][1]["evidence"] = json!({"search": search, "expect": expect});
        assert_eq!(outcome(&shop, &issue(), case), expected, "{search} {expect:?}");
    }
}
