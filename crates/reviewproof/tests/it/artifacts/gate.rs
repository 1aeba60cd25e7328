//! `gate`

use reviewproof::limits;
use serde_json::{Value, json};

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

fn blocker(line: u64, body: &str) -> Value {
    json!({
        "path": "src/cart.js", "line": line, "severity": "Blocking", "category": "Logic",
        "critic": null, "anchor": "natural", "why": "", "recommendation": "", "body": body,
    })
}

fn with(mut object: Value, changes: Value) -> Value {
    object.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    object
}

fn resolved(line: u64) -> Value {
    json!({"path": "src/cart.js", "line": line, "reason": "It is mended."})
}

impl Review {
    /// Sums up the checked-out commit, with these keys in its findings. Gives the status and codes.
    fn sum_up(&self, keys: Value) -> String {
        let none =
            json!({"schema": "play-review/findings/v1", "findings": [], "carry_forward": []});
        self.write("{at}-findings.json", with(none, keys).to_string());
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

    /// The codes, which the gate must give as warnings, and a strict one as errors.
    fn doubts(&self) -> String {
        let (lenient, strict) = (self.verdict("gate"), self.verdict("gate --strict"));
        let codes = lenient.strip_prefix('0').expect(&lenient);
        assert_eq!(strict, format!("{}{codes}", u8::from(!codes.is_empty())));
        codes.trim().to_owned()
    }
}

#[test]
fn each_earlier_blocker_must_be_carried_or_resolved() {
    let refuted = |line, body| with(blocker(line, body), json!({"critic": "INVALID"}));
    let nit = with(blocker(3, "Other."), json!({"severity": "Nit"}));
    let cases = [
        (json!({}), "blocker-forgotten blocker-forgotten"),
        (json!({"resolved": [resolved(3), resolved(5)]}), ""),
        (json!({"resolved": [resolved(3), resolved(4)]}), "blocker-forgotten"),
        (json!({"resolved": [resolved(5)], "carry_forward": [refuted(3, "New words.")]}), ""),
        (json!({"carry_forward": [refuted(8, "Same."), refuted(9, "Same.")]}), ""),
        (json!({"carry_forward": [refuted(3, "Same.")]}), "blocker-forgotten"),
        (json!({"resolved": [resolved(5)], "carry_forward": [nit]}), "blocker-forgotten"),
        (
            json!({"resolved": [resolved(3), with(resolved(5), json!({"reason": " "}))]}),
            "invalid-resolution blocker-forgotten",
        ),
    ];
    let mut review = Review::of_branch("");
    review
        .sum_up(json!({"findings": [blocker(3, "Same."), blocker(5, "Same."), refuted(7, "No.")]}));
    review.follow_up(json!({}));
    let stderr = review.run("gate --strict").stderr;
    assert!(stderr.contains("`src/cart.js:3`") && stderr.contains("`src/cart.js:5`"), "{stderr}");
    for (keys, doubts) in cases {
        review.sum_up(keys.clone());
        assert_eq!(review.doubts(), doubts, "{keys}");
    }
}

#[test]
fn a_blocker_stays_open_down_the_chain_until_a_full_review() {
    let mut review = Review::of_branch("");
    review.sum_up(json!({"findings": [blocker(3, "One."), blocker(5, "Two.")]}));
    review.follow_up(json!({"carry_forward": [blocker(4, "One.")]}));
    review.follow_up(json!({}));
    assert_eq!(review.doubts(), "blocker-forgotten blocker-forgotten");
    review.follow_up(json!({"resolved": [resolved(4)]}));
    assert_eq!(review.doubts(), "blocker-forgotten");
    review.follow_up(json!({"resolved": [resolved(5)]}));
    assert_eq!(review.doubts(), "");

    review.derive("derive scope --surface branch-review --base main --checked");
    review.sum_up(json!({}));
    review.follow_up(json!({}));
    assert_eq!(review.doubts(), "");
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
        assert_eq!(review.doubts(), doubts, "case {index}");
    }
}

#[test]
fn an_earlier_review_that_cannot_be_read_stops_only_a_strict_gate() {
    let mut review = Review::approved();
    review.write(
        "{at}-approval-summary.json",
        ["[", "]"].map(|it| it.repeat(limits::JSON_DEPTH + 2)).concat(),
    );
    review.follow_up(json!({}));
    assert_eq!(review.verdict("gate"), "0 earlier-review-invalid");
    assert_eq!(review.verdict("gate --strict"), "2 limit-exceeded");
}

#[test]
fn a_review_cannot_follow_itself() {
    let mut review = Review::new();
    review.follow_up(json!({}));
    let scope = review.read("{at}-scope-decision.json");
    review.write("{at}-scope-decision.json", scope.replace(&review.last, &review.head));
    review.sum_up(json!({}));
    assert_eq!(review.doubts(), "earlier-review-missing");
}

#[test]
fn a_chain_has_a_limit() {
    let mut review = Review::approved();
    (0..limits::NARROW_REVIEWS).for_each(|_| review.follow_up(json!({})));
    assert_eq!(review.verdict("gate --strict"), "0");
    review.follow_up(json!({}));
    assert_eq!(review.verdict("gate --strict"), "1 earlier-review-missing");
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
    assert_eq!(review.doubts(), "");
}
