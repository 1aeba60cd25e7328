use reviewproof_testkit::Scratch;

use crate::reviewproof;

#[test]
fn the_json_report_has_files_counts_and_hunks() {
    let repo = Scratch::repository();
    repo.commit(&[("src/a.rs", "one\ntwo\n")]);
    repo.commit(&[("src/a.rs", "one\n2\n3\n")]);

    let report = reviewproof(&repo, "-C src diff HEAD~1..HEAD --format json --include-patch")
        .succeeded()
        .json();

    let (result, patch) = (&report["result"], reviewproof(&repo, "diff HEAD~1..").succeeded());
    assert_eq!(result["patch"], patch.text());
    assert_eq!(result["sha256"], reviewproof::Digest::of(&patch.stdout).to_string());
    let expected = serde_json::json!([{
        "path": "src/a.rs", "status": "modified", "previous_path": null, "binary": false,
        "additions": 2, "deletions": 1, "patch_sha256": result["sha256"],
        "hunks": [{"old_start": 1, "old_lines": 2, "new_start": 1, "new_lines": 3}],
    }]);
    assert_eq!(result["files"], expected);
}

#[test]
fn unrelated_histories_have_no_range_from_a_merge_base() {
    let repo = Scratch::sample();
    repo.git(&["checkout", "--quiet", "--orphan", "apart"]);
    repo.commit(&[("new.txt", "x\n")]);

    let ran = reviewproof(&repo, "diff main...HEAD --format json");

    assert_eq!((ran.status, ran.codes()), (2, vec!["no-merge-base".to_owned()]));
}
