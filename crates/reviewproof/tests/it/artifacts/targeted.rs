//! Findings of version 3, and summaries of version 2.

use serde_json::{Value, json};

use super::cases::check;
use super::payload::{anchors, compare};
use super::review::{Review, SUMMARY};

/// A fresh finding on line 14 of `src/cart.js`, which was not sent to the verifier.
pub(crate) fn finding(head: &str, id: &str, severity: &str) -> Value {
    json!({
        "id": id, "origin_head_sha": head, "path": "src/cart.js", "line": 14, "anchor": "natural",
        "severity": severity, "category": "Logic", "critic": null, "why": id, "recommendation": "Mend it.",
        "body": format!("**{severity} | Logic** — {id}\n\n**Recommendation:** Mend it."),
        "assessment": {
            "state": "fresh", "assessed_head_sha": head, "reuse_checked_head_sha": null,
            "basis": "It was read.", "selection": "none", "verification": "not-required",
        },
    })
}

pub(crate) fn verified(head: &str, id: &str, critic: &str) -> Value {
    let mut finding = finding(head, id, "Blocking");
    finding["critic"] = critic.into();
    finding["assessment"]["selection"] = "disputed".into();
    finding["assessment"]["verification"] = "completed".into();
    finding
}

pub(crate) fn review_of(head: &str, findings: &[Value]) -> Value {
    let selected =
        Vec::from_iter(findings.iter().filter(|it| it["critic"].is_string()).map(|it| &it["id"]));
    let state = if selected.is_empty() { "not-required" } else { "completed" };
    json!({
        "schema": "play-review/findings/v3", "review_head_sha": head, "findings": findings,
        "carry_forward": [], "prior_dispositions": [], "incomplete_review_routes": [],
        "verification": {"state": state, "selected_ids": selected, "reason": "By policy."},
    })
}

/// A nit `A`, a refuted blocker `B` and a downgraded one `C`.
fn write_findings(review: &Review) {
    let head = &review.head;
    let findings = [
        finding(head, "A", "Nit"),
        verified(head, "B", "INVALID"),
        verified(head, "C", "DOWNGRADE"),
    ];
    review.write("{at}-findings.json", format!("{:#}\n", review_of(head, &findings)));
}

fn pull_request() -> Review {
    let review = Review::of_pull_request("");
    write_findings(&review);
    review.write("{at}-review-body.md", "Two nits.\n");
    review.derive("derive payload --event APPROVE");
    review
}

#[test]
fn each_rule_of_version_3_has_one_fault() {
    let cases = r#"
        findings/findings/0/id = "A.1"
        > TARGETED
        ! invalid-value /findings/0/id

        findings/findings/0/category = "Style"
        findings/findings/0/assessment/basis = " "
        > findings envelope validation failed
        ! invalid-value /findings/0/category
        ! empty-text /findings/0/assessment/basis

        findings/findings/0/body = "Mend it."
        > TARGETED
        ! review-evidence-mismatch /findings/0/body

        findings/findings/0/assessment/assessed_head_sha = "{last}"
        > TARGETED
        ! review-evidence-mismatch /findings/0/assessment/assessed_head_sha

        findings/findings/0/assessment/state = "reused"
        findings/findings/0/assessment/assessed_head_sha = "{last}"
        findings/findings/0/assessment/reuse_checked_head_sha = "{head}"

        findings/findings/1/assessment/state = "reused"
        > TARGETED
        ! review-evidence-mismatch /findings/1/assessment/state
        ! review-evidence-mismatch /findings/1/assessment/reuse_checked_head_sha

        findings/findings/0/assessment/selection = "disputed"
        > TARGETED
        ! review-evidence-mismatch /findings/0/assessment/selection

        findings/findings/1/critic =
        > TARGETED
        ! review-evidence-mismatch /findings/1

        findings/verification/selected_ids = ["C", "A"]
        > TARGETED
        ! review-evidence-mismatch /verification/selected_ids

        findings/findings/1/critic = null
        findings/findings/1/assessment/verification = "incomplete"
        > TARGETED
        ! review-evidence-mismatch /findings/1/assessment/verification

        findings/incomplete_review_routes = [{"route": "D10", "disposition": "FAILED"}, {"route": "targeted-verification", "disposition": "FAILED"}]
        > TARGETED
        ! duplicate-item /incomplete_review_routes/1
        ! review-evidence-mismatch /incomplete_review_routes

        findings/incomplete_review_routes = [{"route": "D7", "disposition": "FAILED"}]
        > TARGETED
        ! review-evidence-mismatch /incomplete_review_routes

        findings/incomplete_topical_routes = [{"route": "D8", "disposition": "FAILED"}]
        > findings envelope validation failed
        ! invalid-value /incomplete_topical_routes

        findings/prior_dispositions = [{"id": "A", "origin_head_sha": "{last}", "status": "resolved", "assessed_head_sha": "{head}", "reason": "So."}]
        > TARGETED
        ! review-evidence-mismatch /prior_dispositions/0/id

        findings/presentation_overrides = [{"id": "B", "action": "drop"}, {"id": "D", "action": "drop"}]
        > TARGETED
        ! review-evidence-mismatch /presentation_overrides/0/id
        ! review-evidence-mismatch /presentation_overrides/1/id

        findings/findings = []
        findings/verification = {"state": "not-required", "selected_ids": [], "reason": "None."}
        findings/review_head_sha = "{last}"
        > findings review head mismatch
        ! head-mismatch /review_head_sha

        findings/findings/1/line = 8
        > inline anchor is outside selected review diff
        ! anchor-outside-diff /findings/1/line

        # An earlier version gives these keys no meaning.
        findings/schema = "play-review/findings/v1"
        findings/findings/0/id = 5
        findings/verification = "none"
    "#;
    let cases =
        cases.replace("TARGETED", "findings envelope validation failed: targeted review evidence");
    check(&pull_request(), &anchors(), &cases);
}

#[test]
fn what_is_posted_is_what_is_shown_and_approves_only_without_a_blocker() {
    let review = pull_request();
    let bodies = review.json("review-payload")["comments"].as_array().unwrap().clone();
    let headings = bodies.iter().map(|it| it["body"].as_str().unwrap().lines().next().unwrap());
    assert_eq!(Vec::from_iter(headings), ["**Nit | Logic** — A", "**Nit | Logic** — C"]);

    let cases = r#"
        findings/presentation_overrides = [{"id": "A", "action": "drop"}]
        review-payload/comments/0 =

        findings/presentation_overrides = [{"id": "C", "action": "reclassify", "severity": "Nit", "category": "Tests"}]
        review-payload/comments/1/body = "**Nit | Tests** — C\n\n**Recommendation:** Mend it."

        findings/presentation_overrides = [{"id": "A", "action": "reclassify", "severity": "Blocking", "category": "Logic"}]
        > incomplete or blocking review cannot approve
        ! cannot-approve
        ! payload-mismatch /comments/0/body

        findings/findings/1/critic = "VALID"
        findings/presentation_overrides = [{"id": "B", "action": "drop"}]
        > incomplete or blocking review cannot approve
        ! cannot-approve
    "#;
    check(&review, &format!("{} --review-event APPROVE", compare()), cases);
}

#[test]
fn a_summary_has_the_version_that_goes_with_its_findings() {
    let review = Review::of_branch("");
    write_findings(&review);
    review.derive("derive summary");
    let summary = review.json("approval-summary");
    let keys = ["schema", "verification_state", "nit_count", "incomplete_topical_count"];
    assert_eq!(
        json!(keys.map(|key| &summary[key])),
        json!(["branch-review/approval-summary/v2", "completed", 2, 0])
    );
    assert_eq!(review.run("gate").succeeded().text(), "passing: approved_with_nits\n");

    let cases = r#"
        approval-summary/verification_state = null
        > approval verification state mismatch
        ! verification-state-mismatch /verification_state

        approval-summary/incomplete_topical_count =
        > approval summary schema mismatch
        ! missing-key /incomplete_topical_count

        approval-summary/schema = "branch-review/approval-summary/v1"
        approval-summary/verification_state =
        > approval summary schema mismatch
        ! invalid-value /schema

        findings/schema = "play-review/findings/v2"
        findings/incomplete_topical_routes = []
        > findings envelope validation failed
        ! invalid-value /schema
    "#;
    check(&review, SUMMARY, cases);
}
