//! `validate-diff-anchors`, `compare-approved-payload`, and their warnings.

use serde_json::json;

use super::cases::{Edits, check};
use super::review::{PR_SCOPE, Review};
use crate::{BINARY, TOKEN};

pub(super) fn anchors() -> String {
    format!("validate-diff-anchors {PR_SCOPE} --findings-file {{at}}-findings.json")
}

pub(super) fn compare() -> String {
    anchors().replace("validate-diff-anchors", "compare-approved-payload")
        + " --review-body-file {at}-review-body.md --review-event COMMENT \
           --review-payload-file {at}-review-payload.json"
}

fn reviewed(scope_flags: &str) -> Review {
    let review = Review::of_pull_request(scope_flags);
    review.write_findings();
    review.write("{at}-review-body.md", "One nit.\n");
    review.derive("derive payload --event COMMENT");
    review
}

#[test]
fn an_inline_finding_lies_in_one_hunk() {
    let cases = r#"
        findings/findings/0/line = 8
        > inline anchor is outside selected review diff
        ! anchor-outside-diff /findings/0/line

        findings/findings/0/line = 8
        findings/findings/0/anchor = "out-of-diff"

        findings/findings/0/path = "README.md"
        > inline anchor is outside selected review diff
        ! anchor-outside-diff /findings/0/path

        findings/findings/0/start_line = 7
        > inline anchor range crosses selected review diff hunks
        ! anchor-crosses-hunks /findings/0/start_line

        findings/findings/0/start_line = 15
        > findings envelope validation failed
        ! inverted-lines /findings/0/start_line

        findings/findings/0/critic = "VALID"
        findings/findings/0/line = 10
        > findings envelope validation failed
        ! invalid-value /findings/0/critic
        ! anchor-outside-diff /findings/0/line

        findings/findings/0/start_line = 14
        ! one-line-range /findings/0/start_line

        findings/findings/0/start_line = 14
        --deny-warnings
        > GitHub would refuse this review
        ! one-line-range /findings/0/start_line

        --findings-schema play-review/findings/v1

        --findings-schema play-review/findings/v2
        > findings envelope validation failed
        ! invalid-value /schema

        findings/incomplete_topical_routes = [{"route": "D7", "disposition": "FAILED"}]
        > findings envelope validation failed
        ! invalid-value /incomplete_topical_routes
    "#;
    check(&reviewed(""), &anchors(), cases);
}

#[test]
fn a_bad_anchor_is_told_the_nearest_lines() {
    let review = reviewed("");
    let mut edits = Edits::new(&review);
    edits.set("findings", "/findings/0/line", Some(json!(9)));
    let report = review.run(&format!("{} --format json", anchors())).json();
    assert_eq!(report["diagnostics"][0]["expected"], "a line in 1-7 or 11-15");
}

#[test]
fn a_line_that_github_does_not_show_is_a_silent_warning() {
    let review = reviewed("--last-reviewed {last}");
    let mut edits = Edits::new(&review);
    edits.set("findings", "/findings/0/path", Some(json!("README.md")));
    edits.set("findings", "/findings/0/line", Some(json!(1)));

    let ran = review.run(&anchors()).succeeded();
    assert_eq!((ran.text(), &*ran.stderr), ("", ""));
    assert_eq!(review.verdict(&anchors()), "0 anchor-outside-github-diff");
    assert_eq!(review.run(&format!("{} --deny-warnings", anchors())).status, 1);
    let derive = "derive payload --event COMMENT";
    assert_eq!(review.verdict(derive), "1 anchor-outside-github-diff");
    assert_eq!(
        review.verdict(&format!("{derive} --warnings report")),
        "0 anchor-outside-github-diff"
    );
}

#[test]
fn the_payload_is_the_one_that_the_findings_give() {
    let cases = r#"
        --review-event APPROVE
        > approved review payload does not match generated payload
        ! payload-mismatch /event

        review-payload/comments/0/body = "Fine."
        review-payload/comments/0/line = 13
        > approved review payload does not match generated payload
        ! payload-mismatch /comments/0/line
        ! payload-mismatch /comments/0/body

        review-payload/comments = []
        > approved review payload does not match generated payload
        ! payload-mismatch /comments

        review-payload/comments/0/start_line = 13
        > approved review payload does not match generated payload
        ! unknown-key /comments/0/start_line

        findings/findings/0/body = ""
        review-payload/comments/0/body = ""
        ! empty-body /findings/0/body
    "#;
    check(&reviewed(""), &compare(), cases);
}

#[test]
fn a_review_that_github_would_refuse_is_not_derived() {
    let review = reviewed("");
    for (body, event, verdict) in [
        (String::new(), "COMMENT", "1 empty-body"),
        (String::new(), "APPROVE", "0"),
        ("é".repeat(65_536), "COMMENT", "0"),
        ("é".repeat(65_537), "COMMENT", "1 body-too-long"),
    ] {
        review.write("{at}-review-body.md", body);
        assert_eq!(review.verdict(&format!("derive payload --event {event}")), verdict);
    }
}

#[test]
fn the_whole_check_needs_no_git_program() {
    let review = reviewed("");
    let mut command = review.repo.command(BINARY);
    command.env("PATH", "").args(review.fill(&compare()).split_whitespace()).arg("--deny-warnings");

    let ran = reviewproof_testkit::run(&mut command, b"").succeeded();

    assert_eq!(ran.text(), review.read("{at}-review-payload.json"));
    let comment = json!({"path": "src/cart.js", "line": 14, "side": "RIGHT", "body": "Say items."});
    let payload = json!({"commit_id": review.head, "event": "COMMENT", "body": "One nit.", "comments": [comment]});
    assert_eq!(ran.json(), payload);
}

#[test]
fn a_hundred_faults_are_listed_and_the_rest_counted() {
    let review = reviewed("");
    let mut finding = review.json("findings")["findings"][0].clone();
    finding["line"] = json!(99);
    let mut edits = Edits::new(&review);
    edits.set("findings", "/findings", Some(json!(vec![finding; 130])));

    let ran = review.run(&format!("{} --format json", anchors()));

    assert_eq!((ran.codes().len(), &ran.json()["omitted"]), (100, &json!(30)));
    assert!(review.run(&anchors()).stderr.ends_with("… and 30 more\n"));
}

#[test]
fn a_body_outside_the_work_tree_has_one_headline() {
    let cases = r"
        --review-body-file ../review.md
        > review body path validation failed: ../review.md
        ! artifact-path-traversal

        --review-body-file /review.md
        > review body path validation failed: /review.md
        ! artifact-path-invalid
    ";
    check(&reviewed(""), &compare(), cases);
}

#[test]
fn a_derived_payload_has_no_secret_and_is_still_the_approved_one() {
    let review = Review::of_pull_request("");
    review.write_findings();
    let mut findings = review.json("findings");
    findings["findings"][0]["body"] = json!(format!("Use:\n```suggestion\nkey('{TOKEN}');\n```"));
    review.write("{at}-findings.json", findings.to_string());
    review.write("{at}-review-body.md", format!("It has {TOKEN}.\n"));

    review.derive("derive payload --event COMMENT");

    let payload = review.json("review-payload");
    assert_eq!(payload["body"], "It has [secret-hidden].");
    assert_eq!(payload["comments"][0]["body"], "Use:\n```\nkey('[secret-hidden]');\n```");
    assert_eq!(review.verdict(&compare()), "0");
    review.write("{at}-review-body.md", "It has none.\n");
    assert_eq!(review.verdict(&compare()), "1 payload-mismatch");
}
