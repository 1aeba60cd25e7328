//! `validate-approval-summary`

use super::cases::check;
use super::review::{Review, SUMMARY};

#[test]
fn a_summary_is_held_to_what_it_links() {
    let cases = r#"
        approval-summary/gate_passed = true
        > approval summary contains forbidden field: gate_passed
        ! gate-passed-forbidden /gate_passed

        approval-summary/review_head_sha = "{last}"
        > approval summary head mismatch
        ! head-mismatch /review_head_sha

        approval-summary/base_ref = "origin/main"
        > approval summary full range does not match base_ref
        ! range-mismatch /full_range

        approval-summary/selected_range = "{last}..HEAD"
        > linked scope decision selected range mismatch
        ! linked-range-mismatch /selected_range

        approval-summary/findings_file = ".ephemeral/old-findings.json"
        > findings path mismatch
        ! artifact-misnamed /findings_file

        approval-summary/findings_file = ".ephemeral/old-findings.json"
        --expected-findings-file {at}-findings.json
        > approval summary linked findings path mismatch
        ! linked-file-mismatch /findings_file

        approval-summary/scope_decision_file = ".ephemeral/../x-scope-decision.json"
        > approval summary schema mismatch
        ! artifact-path-traversal /scope_decision_file

        approval-summary/findings_file = ".ephemeral/sub/x-findings.json"
        > approval summary schema mismatch
        ! artifact-path-nested /findings_file

        approval-summary/findings_sha256 = "{no-digest}"
        > approval summary findings digest mismatch
        ! digest-mismatch /findings_sha256

        scope-decision/changed_files/0 =
        > changed files do not match selected range
        ! changed-files-mismatch /changed_files

        approval-summary/nit_count = 0
        > approval summary nit count mismatch
        ! count-mismatch /nit_count

        approval-summary/terminal_state = "approved"
        > approval summary terminal_state contradicts counts
        ! terminal-state-mismatch /terminal_state

        approval-summary/terminal_state = "invalid"

        # A downgraded blocker is a nit.
        findings/findings/0/severity = "Blocking"
        findings/findings/0/critic = "DOWNGRADE"

        approval-summary/incomplete_topical_count = 0
        > approval summary schema mismatch
        ! unknown-key /incomplete_topical_count

        findings/schema = "play-review/findings/v2"
        findings/incomplete_topical_routes = []
        > approval summary schema mismatch
        ! missing-key /incomplete_topical_count

        --findings-schema play-review/findings/v2
        > findings envelope validation failed
        ! invalid-value /schema
    "#;
    check(&Review::approved(), SUMMARY, cases);
}

#[test]
fn an_approval_of_an_earlier_commit_is_a_silent_warning() {
    let review = Review::approved();
    review.repo.commit(&[]);

    let ran = review.run(&format!("{SUMMARY} --emit-gate-result")).succeeded();

    let gate = "{\"terminal_state\":\"approved_with_nits\",\"gate_result\":\"passing\"}\n";
    assert_eq!((ran.text(), &*ran.stderr), (gate, ""));
    assert_eq!(review.verdict(SUMMARY), "0 stale-approval");
    assert_eq!(review.verdict(&format!("{SUMMARY} --deny-warnings")), "1 stale-approval");
}
