//! Judging and dismissing what gave no item.

use super::*;

const TEXT: &str =
    "# Cards\n## Acceptance criteria\n- a\n## Tasks\n- b\n## Must have\nc\n## Thanks\nd\n";

/// The verdict, or else `refused`, and the codes.
fn outcome(judgement: &Value) -> String {
    let report = judge(TEXT, CODE, judgement);
    let verdict = report.result.as_ref().map_or("refused", |result| result.verdict.as_str());
    [verdict].into_iter().chain(codes(&report)).collect::<Vec<_>>().join(" ")
}

/// The ids of the criterion, the task and the two unread entries.
fn all_ids() -> [String; 4] {
    let plan = planned(TEXT, CODE).result.unwrap();
    let unread = plan.unread.into_iter().map(|entry| entry.id);
    Vec::from_iter(plan.items.into_iter().map(|item| item.id).chain(unread)).try_into().unwrap()
}

fn met(ids: &[&String]) -> Value {
    json!({"ids": ids, "status": "met", "citations": ["a.js:5"]})
}

#[test]
fn what_is_neither_judged_nor_dismissed_is_refused() {
    let [criterion, task, must, thanks] = &all_ids();
    let dismissed = |ids: &[&String]| json!([{"ids": ids, "reason": "It asks for no work."}]);
    let both = met(&[criterion, task]);
    let unmet = json!({"id": must, "status": "unmet"});
    let cases = [
        (json!({"items": [both]}), "refused section-not-read section-not-read"),
        (json!({"items": [both], "dismissed": dismissed(&[must, thanks])}), "PASS"),
        (
            json!({"items": [met(&[criterion, must])], "dismissed": dismissed(&[task, thanks])}),
            "PASS",
        ),
        (json!({"items": [both, unmet], "dismissed": dismissed(&[thanks])}), "FAIL not-conformant"),
    ];
    for (judgement, expected) in cases {
        assert_eq!(outcome(&judgement), expected, "{judgement}");
    }
    let refusals = [
        (
            json!({"items": [met(&[task])], "dismissed": dismissed(&[criterion, must, thanks])}),
            "criterion-dismissed",
        ),
        (json!({"items": [both], "dismissed": dismissed(&[task, must, thanks])}), "duplicate-item"),
        (
            json!({"items": [both, met(&[must, thanks])], "dismissed": dismissed(&[&"unread-0".into()])}),
            "item-not-in-plan",
        ),
        (
            json!({"items": [both], "dismissed": [{"id": [must, thanks], "reason": " "}]}),
            "empty-text",
        ),
    ];
    for (judgement, code) in refusals {
        assert_eq!(outcome(&judgement), format!("refused {code}"), "{judgement}");
    }
}

#[test]
fn dismissing_everything_is_no_pass() {
    let issue = "## Tasks\n- a\n";
    let judgement = json!({"dismissed": [{"id": ids(issue, CODE)[0], "reason": "Later."}]});
    assert_eq!(codes(&judge(issue, CODE, &judgement)), ["requirements-needed"]);
}

#[test]
fn the_report_shows_what_was_added_and_dismissed() {
    let [criterion, task, must, thanks] = &all_ids();
    let judgement = json!({
        "items": [met(&[task, criterion])],
        "requirements": [{"text": "e", "status": "partial"}],
        "dismissed": [{"id": thanks, "reason": "Only\n# thanks."}, {"id": must, "reason": "No."}],
    });
    let markdown = judge(TEXT, CODE, &judgement).result.unwrap().markdown;
    insta::assert_snapshot!(&markdown[markdown.find("| a |").unwrap()..markdown.find("\n\n### Action").unwrap()], @r"
    | a | ✅ | core criterion; a.js:5 |
    | b | ✅ | task; a.js:5 |
    | e | ⚠️ | core criterion |

    ### Changed Files That No Item Covers

    - gone.js

    ### Dismissed

    - “Thanks: d” (issue:9): Only \# thanks.
    - “Must have: c” (issue:7): No.

    ### Verdict: PARTIAL
    ");
}

#[test]
fn a_block_keeps_its_id_whether_or_not_it_is_promoted() {
    let id = &ids("## Tasks\n- a\n  - detail", CODE)[0];
    let issue = "## Chores\n- a\n  - detail\n- b";
    let mut judgement = json!({"items": [{"id": id, "status": "partial"}]});
    assert_eq!(codes(&judge(issue, CODE, &judgement)), ["section-not-read", "nothing-to-check"]);

    let rest = planned(issue, CODE).result.unwrap().unread.remove(0).id;
    judgement["dismissed"] = json!([{"id": rest, "reason": "The rest asks for no work."}]);
    let items = judge(issue, CODE, &judgement).result.unwrap().items;
    assert_eq!(
        (&*items[0].item.text, items[0].item.kind),
        ("a; detail", ConformanceItemKind::Task)
    );
}
