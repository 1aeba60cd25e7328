//! `gate`

use serde_json::json;

use super::cases::Edits;
use super::review::Review;

#[test]
fn only_a_valid_passing_summary_of_the_checked_out_commit_passes() {
    let review = Review::approved();
    assert_eq!(review.run("-C src gate").succeeded().text(), "passing: approved_with_nits\n");
    assert_eq!(review.verdict("gate --base origin/main"), "0");
    assert_eq!(review.verdict("gate --base {last}"), "1 base-mismatch");

    review.derive("derive summary --invalid");
    assert_eq!(review.verdict("gate"), "1 gate-blocking");

    let mut edits = Edits::new(&review);
    edits.set("findings", "/findings/0/severity", Some(json!("Blocking")));
    review.derive("derive summary");
    assert_eq!(review.verdict("gate"), "1 gate-blocking");
    assert!(review.run("gate").stderr.contains("blocked by 1 blocking finding"));

    review.write("{at}-findings.json", review.read("{at}-findings.json") + "\n");
    assert_eq!(review.verdict("gate"), "1 digest-mismatch");
}

#[test]
fn it_says_what_is_missing_or_stale() {
    let says = |review: &Review, words| {
        assert_eq!(review.verdict("gate"), "1 approval-missing");
        let stderr = review.run("gate").stderr;
        assert!(stderr.contains(words), "{stderr}");
    };
    says(&Review::new(), "has no approval summary");

    let review = Review::approved();
    review.repo.git(&["checkout", "--quiet", "--detach"]);
    says(&review, "under another branch's name");
    review.repo.git(&["checkout", "--quiet", "topic"]);
    review.repo.commit(&[]);
    says(&review, "the approval is stale");
}

#[test]
fn a_summary_of_any_name_is_found_if_it_is_the_only_one() {
    let review = Review::approved();
    let summary = review.read("{at}-approval-summary.json");
    std::fs::remove_file(review.repo.path().join(review.fill("{at}-approval-summary.json")))
        .unwrap();

    review.write(".ephemeral/one-approval-summary.json", &summary);
    assert_eq!(review.verdict("gate"), "0");
    review.write(".ephemeral/two-approval-summary.json", &summary);
    assert_eq!(review.verdict("gate"), "1 approval-missing");
}
