//! When what the reviewer saw is not the head: a trial merge, another commit, the work tree, a diff.

use reviewproof_testkit::Scratch;
use serde_json::{Value, json};

use super::{
    EDITS, check, column, diff_flag, list, outline, outlines, result, review, rows, two_hunks,
};

fn by_tool(line: u64) -> Value {
    json!({"message": "Odd.", "location": {"path": "src/a.js", "range": {"start": {"line": line}}}})
}

/// Checks out a merge of the topic into a `main` that has two more lines at the top.
fn merged(message: impl Fn(&str, &str) -> String) -> (Scratch, String) {
    let repo = two_hunks();
    let head = repo.git(&["rev-parse", "HEAD"]);
    repo.git(&["checkout", "--quiet", "main"]);
    let base = repo.commit(&[("src/a.js", &format!("one();\ntwo();\n{}", rows(&[])))]);
    repo.git(&["checkout", "--quiet", "--detach"]);
    repo.git(&["merge", "--quiet", "--no-ff", "topic", "-m", &message(&head, &base)]);
    (repo, head)
}

#[test]
fn on_a_trial_merge_the_pull_request_s_head_is_reviewed() {
    let (repo, head) = merged(|head, base| format!("Merge {head} into {base}"));
    let mut with_fix = by_tool(12);
    with_fix["suggestions"] = json!([{"range": {"start": {"line": 12, "column": 1}, "end": {"line": 12, "column": 6}}, "text": "best"}]);
    let for_head =
        json!({"commit_id": head, "comments": [{"path": "src/a.js", "line": 12, "body": "Why?"}]});
    let findings = json!([with_fix, by_tool(1), {"path": "src/a.js", "line": 32, "evidence": "Slow."}, for_head]);

    let (decided, posted) = (outlines(&repo, "", &findings), review(&repo, "", &findings));

    let expected = [
        "valid located RIGHT:10",
        "invalid pre-existing",
        "valid unconfirmed RIGHT:30",
        "valid unconfirmed RIGHT:12",
    ];
    assert_eq!((decided, &posted["commit_id"]), (expected.map(String::from).into(), &json!(head)));
    assert!(
        posted["comments"][0]["body"].to_string().contains("```suggestion\\nbest(edit);\\n```")
    );
}

#[test]
fn any_other_merge_is_itself_the_head() {
    let (repo, head) = merged(|head, base| format!("Merge {base} into {head}"));
    let posted = review(&repo, "", &by_tool(12));
    assert!(posted["commit_id"] != head && posted["comments"][0]["line"] == 12);
}

#[test]
fn a_review_of_another_commit_approves_nothing_and_only_its_quotations_place_it() {
    let repo = two_hunks();
    let comments = json!([
        {"path": "src/a.js", "line": 10, "body": "Bare."},
        {"path": "src/a.js", "line": 10, "body": "Quoted.", "quote": "second(edit)"},
    ]);
    for (commit, event, lines) in
        [("HEAD", "APPROVE", json!([10, 30])), ("main", "COMMENT", json!([30]))]
    {
        let input = json!({"commit_id": repo.git(&["rev-parse", commit]), "event": "APPROVE", "comments": comments});
        let posted = review(&repo, "--event APPROVE", &input);
        assert_eq!(
            (&posted["event"], column(list(&posted["comments"]), "/line")),
            (&json!(event), lines)
        );
    }
}

#[test]
fn what_is_only_in_the_work_tree_is_said_to_be() {
    let repo = two_hunks();
    repo.write("src/a.js", format!("eval(input);\n{}", rows(&EDITS)));
    repo.write("loose.js", "eval(input);\n");
    for (finding, codes) in [
        (json!({"path": "src/a.js", "quote": "eval(input)"}), vec!["uncommitted-work"]),
        (json!({"path": "loose.js", "line": 1}), vec!["uncommitted-work"]),
        (json!({"path": "src/a.js", "quote": "eval(other)"}), vec![]),
    ] {
        assert_eq!(check(&repo, "--format json", &finding).codes(), codes, "{finding}");
    }
    // A linter read that file, so its lines prove nothing of the commit.
    assert_eq!(outlines(&repo, "", &by_tool(14)), ["valid unconfirmed"]);
}

#[test]
fn with_the_wanted_contents_a_diff_decides_as_a_checkout_does() {
    let repo = two_hunks();
    repo.commit(&[("sure.js", "sure();\n")]);
    let findings = json!([
        {"path": "src/a.js", "line": 10, "quote": "third(edit)"},
        {"path": "src/a.js", "quote": "row_20()"},
        {"path": "src/a.js", "line": 20, "evidence": "`row_20` is slow."},
        {"path": "src/a.js", "quote": "row_30();"},
        {"path": "src/a.js", "quote": "first(edit);", "replacement": "best();"},
        {"path": "sure.js", "quote": "other()"},
    ]);
    let diff = diff_flag(&repo);
    assert_eq!(result(&repo, diff, &findings)["wanted"], json!(["src/a.js"]));
    let flags = format!("{diff} --contents .ephemeral/contents.json");

    repo.write(".ephemeral/contents.json", json!({"src/a.js": rows(&EDITS)}).to_string());
    let (settled, checked_out) = (result(&repo, &flags, &findings), result(&repo, "", &findings));
    assert_eq!(
        (&settled["decisions"], &settled["wanted"]),
        (&checked_out["decisions"], &json!([]))
    );
    assert_eq!(outline(&settled["decisions"][0]), "invalid quotation-absent");

    repo.write(".ephemeral/contents.json", json!({"src/a.js": rows(&[])}).to_string());
    let ran = check(&repo, &format!("{flags} --format json"), &findings);
    assert_eq!((ran.status, ran.codes()), (2, vec!["contents-mismatch".into()]));
}

#[test]
fn a_list_as_long_as_a_page_may_lack_a_file() {
    let repo = two_hunks();
    for (count, expected) in
        [(29, "invalid pre-existing"), (30, "valid unconfirmed"), (300, "valid unconfirmed")]
    {
        let files = (0..count)
            .map(|number| json!({"filename": format!("{number}.js"), "status": "modified"}));
        repo.write(".ephemeral/files.json", json!({"files": Vec::from_iter(files)}).to_string());
        assert_eq!(
            outlines(&repo, "--diff .ephemeral/files.json", &json!({"path": "z.js"})),
            [expected]
        );
    }
}
