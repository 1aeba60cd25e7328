//! Inputs on which any work that is repeated for each finding would never end.

use serde_json::json;

use super::{change, decisions, outline};

#[test]
fn equal_findings_share_one_search_and_one_comment() {
    let page = format!("```\n{}```\nsame\n", "same\n".repeat(100_000));
    let repo = change(&[], &[("a.md", &page)]);
    let finding = json!({"id": "SG-1", "path": "a.md", "line": 1, "quote": "same"});
    let decided = decisions(&repo, "", &json!(vec![finding; 5000]));
    assert!(decided.iter().all(|decision| outline(decision) == "valid located RIGHT:2 moved"));
    assert_eq!(decided.iter().filter(|decision| decision["repeat"] == false).count(), 1);
}
