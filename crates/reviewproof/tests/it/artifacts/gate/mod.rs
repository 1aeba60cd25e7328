//! `gate`: the summary of the head, its base, and the chain of narrow reviews.

mod branch;
mod code;
mod judgements;
mod model;
mod records;

use reviewproof::limits;
use serde_json::{Value, json};

use super::cases::Edits;
use super::review::Review;
use branch::{envelope, with};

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
    assert_eq!(review.verdict("gate"), "1 gate-blocking blocker-open");
    assert!(review.run("gate").stderr.contains("blocked by 1 blocking finding"));

    review.write("{at}-findings.json", review.read("{at}-findings.json") + "\n");
    assert_eq!(review.verdict("gate"), "1 digest-mismatch blocker-open");
}

#[test]
fn the_base_is_the_caller_s_or_the_default_branch_and_never_the_review_s() {
    let review = Review::of_branch("");
    review.derive("derive scope --surface branch-review --checked --base {last}");
    review.sum_up(json!({}));
    assert_eq!(review.verdict("gate --base {last}"), "0");
    assert_eq!(review.verdict("gate"), "1 base-mismatch");

    review.repo.git(&["tag", "origin/HEAD", &review.last]);
    review.repo.git(&["remote", "set-head", "origin", "--delete"]);
    assert_eq!(review.verdict("gate"), "2 missing-argument");
    assert!(review.run("gate").stderr.contains("`--base`"));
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

fn blocker(line: u64, body: &str) -> Value {
    with(branch::blocker(line, body), json!({"path": "src/cart.js"}))
}

impl Review {
    /// Sums up the checked-out commit, with these keys in its findings. Gives the status and codes.
    fn sum_up(&self, keys: Value) -> String {
        self.write("{at}-findings.json", envelope(keys).to_string());
        self.verdict("derive summary --write")
    }

    /// Commits, and reviews only that commit.
    fn follow_up(&mut self, keys: Value) {
        self.last = std::mem::replace(&mut self.head, self.repo.commit(&[]));
        self.derive(
            "derive scope --surface branch-review --base main --checked --last-reviewed {last}",
        );
        self.sum_up(keys);
    }
}

#[test]
fn each_link_must_be_there_and_sound() {
    type Spoil<'a> = &'a dyn Fn(&Review);

    let unfinished = json!({
        "schema": "play-review/findings/v2",
        "incomplete_topical_routes": [{"route": "D7", "disposition": "FAILED"}],
    });
    let from_a_later_base = |it: &Review| {
        it.derive("derive scope --surface branch-review --checked --base {last}");
        it.derive("derive summary");
    };
    let cases: [(Spoil<'_>, &str); 6] = [
        (&|it| it.write("{at}-approval-summary.json", "{"), "earlier-review-invalid"),
        (
            &|it| it.write("{at}-findings.json", it.read("{at}-findings.json") + " "),
            "earlier-review-invalid",
        ),
        (&|it| it.derive("derive summary --invalid"), "earlier-review-invalid"),
        (&|it| drop(it.sum_up(unfinished.clone())), "earlier-review-invalid"),
        (&from_a_later_base, "earlier-review-invalid"),
        (
            &|it| std::fs::remove_dir_all(it.repo.path().join(".ephemeral")).unwrap(),
            "earlier-review-missing",
        ),
    ];
    for (index, (spoil, doubts)) in cases.into_iter().enumerate() {
        let mut review = Review::approved();
        spoil(&review);
        review.follow_up(json!({}));
        review.follow_up(json!({}));
        assert_eq!(review.verdict("gate"), format!("1 {doubts}"), "case {index}");
    }
}

#[test]
fn an_earlier_review_that_cannot_be_read_stops_the_gate() {
    let mut review = Review::approved();
    review.write(
        "{at}-approval-summary.json",
        ["[", "]"].map(|it| it.repeat(limits::JSON_DEPTH + 2)).concat(),
    );
    review.follow_up(json!({}));
    assert_eq!(review.verdict("gate"), "2 limit-exceeded");
}

#[test]
fn strict_fails_on_an_earlier_review_s_faulty_resolution() {
    let mut review = Review::of_branch("");
    review.sum_up(json!({"findings": [blocker(3, "No.")]}));
    review
        .follow_up(json!({"resolved": [{"path": "src/cart.js", "line": 3, "reason": "Yes."}, {}]}));
    review.follow_up(json!({}));
    assert_eq!(review.verdict("gate"), "0 invalid-resolution");
    assert_eq!(review.verdict("gate --strict"), "1 invalid-resolution");
}

#[test]
fn a_review_cannot_follow_itself() {
    let mut review = Review::new();
    review.follow_up(json!({}));
    let scope = review.read("{at}-scope-decision.json");
    review.write("{at}-scope-decision.json", scope.replace(&review.last, &review.head));
    review.sum_up(json!({}));
    assert_eq!(review.verdict("gate"), "1 earlier-review-missing");
}

#[test]
fn a_chain_has_a_limit() {
    let mut review = Review::approved();
    (0..limits::NARROW_REVIEWS).for_each(|_| review.follow_up(json!({})));
    assert_eq!(review.verdict("gate"), "0");
    review.follow_up(json!({}));
    assert_eq!(review.verdict("gate"), "1 earlier-review-missing");
}

#[test]
fn a_summary_is_written_with_a_warning_for_what_points_nowhere() {
    let review = Review::of_branch("");
    let last_line = review.repo.read("src/cart.js").lines().count() as u64;
    let elsewhere = with(blocker(1, ""), json!({"path": "src"}));

    assert_eq!(review.sum_up(json!({"findings": [blocker(last_line, "")]})), "0");
    assert_eq!(
        review.sum_up(
            json!({"findings": [blocker(last_line + 1, "")], "carry_forward": [elsewhere]})
        ),
        "0 finding-not-at-head finding-not-at-head"
    );
    assert_eq!(review.sum_up(json!({"resolved": true})), "0 invalid-resolution");
}
