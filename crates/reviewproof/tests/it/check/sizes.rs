//! Inputs on which any work that is repeated for each finding would never end.

use serde_json::json;

use super::{change, decisions, outline};

#[test]
fn equal_findings_share_one_search_and_one_comment() {
    let page = format!("```\n{}```\nsame\n", "same\n".repeat(100_000));
    let repo = change(&[], &[("a.md", &page)]);
    let finding = json!({"id": "SG-1", "path": "a.md", "line": 1, "quote": "same"});
    let decided = decisions(&repo, "", &json!(vec![finding; 5000]));
    assert!(decided.iter().all(|decision| outline(decision) == "valid unconfirmed moved"));
    assert_eq!(decided.iter().filter(|decision| decision["repeat"] == false).count(), 1);
}

#[test]
fn many_right_quotations_in_one_large_file_stay_far_below_the_limit() {
    let line = |number| format!("call_{number}({});\n", "argument, ".repeat(40));
    let repo = change(
        &[("a.js", "first\n")],
        &[("a.js", &(1..=10_000).map(line).fold("first\n".to_owned(), |all, it| all + &it))],
    );
    let findings = (1..=10_000)
        .map(|it| json!({"path": "a.js", "line": it + 1, "quote": format!("call_{it}(")}));

    let decided = decisions(&repo, super::diff_flag(&repo), &findings.collect());

    assert!(
        decided
            .iter()
            .all(|decision| decision["verdict"] == "valid" && decision["adjustments"] == json!([]))
    );
}
