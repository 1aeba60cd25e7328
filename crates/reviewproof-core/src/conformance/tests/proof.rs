//! What a pass cannot get round: comments on the issue, scenarios, and evidence that does nothing.

use super::*;

const ONE: &str = "# Export\n## Acceptance criteria\n- a\n";

fn judged(diff: &str, mut entry: Value) -> Report<ConformanceResult> {
    (entry["id"], entry["status"]) = (json!(ids(ONE, diff)[0]), json!("met"));
    judge(ONE, diff, &json!({"items": [entry]}))
}

#[test]
fn only_code_is_evidence_unless_the_judgement_says_documentation() {
    let diff = [
        added("a.js", "// export\nfunction later() { // export rows\n}"),
        added("a.py", "\"\"\"Exports\nrows.\"\"\""),
        added("README.md", "Rows are exported."),
        added("docs/conf.py", "theme = 'dark'"),
        "--- a/b.js\n+++ b/b.js\n@@ -1,3 +1,3 @@\n-// old\n+// new\n kept()\n-gone()\n+\n"
            .to_owned(),
    ]
    .concat();
    let cited = |citation: Value| json!({"citations": [citation]});
    let cases = [
        (cited(json!("a.js:1")), "met-without-code"),
        (cited(json!("a.js:3")), "met-without-code"),
        (cited(json!({"path": "a.js", "quote": "export rows"})), "met-without-code"),
        (cited(json!("a.py:2")), "met-without-code"),
        (cited(json!("README.md:1")), "met-without-code"),
        (cited(json!("b.js:1-2")), "no-changed-line-cited"),
        (json!({"citations": ["a.py"], "already_satisfied": true}), "met-without-code"),
        (json!({"removed": ["b.js:1-2"]}), "met-without-code"),
        (json!({"removed": ["b.js:3"]}), ""),
        (cited(json!("a.js:1-3")), ""),
        (cited(json!({"path": "a.js", "quote": "later() { // export"})), ""),
        (cited(json!("docs/conf.py:1")), ""),
    ];
    for (mut entry, fault) in cases {
        assert_eq!(codes(&judged(&diff, entry.clone())).concat(), fault, "{entry}");
        entry["documentation"] = true.into();
        let result = judged(&diff, entry.clone()).result.unwrap_or_else(|| panic!("{entry}"));
        assert!(result.markdown.contains("documentation as evidence"));
    }
}

#[test]
fn a_comment_on_the_issue_is_an_unread_entry() {
    let comments = json!([{"body": "Also: only\nadmins."}, {"body": " "}, "Thanks."]);
    let issue = json!({"title": "Export", "body": ONE, "comments": comments}).to_string();

    let plan = planned(&issue, CODE).result.unwrap();

    let texts = Vec::from_iter(plan.unread.iter().map(|entry| &*entry.text));
    assert_eq!(texts[texts.len() - 2..], ["A comment: Also: only admins.", "A comment: Thanks."]);
    let item = json!({"id": plan.items[0].id, "status": "met", "citations": ["a.js:5"]});
    let refusals = codes(&judge(&issue, CODE, &json!({"items": [item]})));
    assert_eq!(refusals, vec!["section-not-read"; texts.len()]);
}

#[test]
fn a_stated_scenario_is_not_dismissible_and_a_note_beside_it_is() {
    let specs = [
        ("## Scenario 1: Export", false),
        ("## Acceptance Scenarios\n1. An export works", false),
        ("## Acceptance Scenarios\nGiven rows, then a file exists.", false),
        (
            "## ADDED Requirements\n### Requirement: A\nIt SHALL.\n#### Scenario: B\n- **WHEN** c",
            false,
        ),
        ("## Acceptance Scenarios\nThese are in the wiki.", true),
    ];
    for (spec, is_dismissible) in specs {
        let plan = planned("# Title", &added("docs/x/spec.md", spec)).result.unwrap();
        let scenarios = plan.items.iter().filter(|it| it.kind == ConformanceItemKind::Scenario);
        assert_eq!(Vec::from_iter(scenarios.map(|it| it.dismissible)), [is_dismissible], "{spec}");
    }
}
