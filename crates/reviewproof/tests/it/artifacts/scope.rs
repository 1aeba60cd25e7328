//! `validate-scope-decision` on a branch.

use super::cases::check;
use super::review::{BRANCH_SCOPE, Review};

fn check_branch(derive_flags: &str, flags: &str, cases: &str) {
    let command = format!("validate-scope-decision {BRANCH_SCOPE} {flags}");
    check(&Review::of_branch(derive_flags), &command, cases);
}

#[test]
fn a_first_review() {
    let cases = r#"
        scope-decision/surface = "pr-review"
        > scope decision surface mismatch
        ! surface-mismatch /surface

        scope-decision/head_sha = "{last}"
        > scope decision head mismatch
        ! head-mismatch /head_sha

        scope-decision/escalation_reasons/1 = "public_api"
        > unknown escalation reason
        ! unknown-escalation-reason /escalation_reasons/1

        scope-decision/semantic_decision/checked = false
        > semantic decision must be checked
        ! semantics-unchecked /semantic_decision/checked

        --base-ref origin/main
        > full range does not match caller base ref
        ! base-mismatch /full_range

        scope-decision/full_range = "main..HEAD"
        > full range must end at HEAD
        ! invalid-range /full_range

        scope-decision/full_range = "-main...HEAD"
        > full range base ref is invalid
        ! invalid-base /full_range

        scope-decision/selected_range = "{last}..HEAD"
        > full escalation selected_range must equal full_range
        ! range-mismatch /selected_range

        scope-decision/candidate_narrow_range = "{last}..HEAD"
        > initial candidate_narrow_range must equal full_range
        ! initial-candidate-mismatch /candidate_narrow_range

        scope-decision/mechanical_facts/followup_sha_usable = true
        > follow-up usability does not match git
        ! usability-mismatch /mechanical_facts/followup_sha_usable

        scope-decision/mode = "follow-up"
        > full baseline requires initial mode
        ! mode-mismatch /mode

        scope-decision/is_followup_narrow = true
        > narrow scope requires last_reviewed_sha
        ! narrow-without-last-review /is_followup_narrow

        scope-decision/changed_files/0 = "src/card.js"
        > changed files do not match selected range
        ! changed-files-mismatch /changed_files

        scope-decision/changed_files/3 = "src/cart.js"
        > changed files do not match selected range
        ! duplicate-item /changed_files/3

        scope-decision/changed_files/0 = "./src/cart.js"
        > scope changed files contain invalid path identity
        ! invalid-path /changed_files/0

        scope-decision/mechanical_facts/changed_file_count = 4
        > changed file count does not match selected range
        ! count-mismatch /mechanical_facts/changed_file_count

        scope-decision/language_hints/0 = "JS"
        > language hints do not match selected range
        ! language-hints-mismatch /language_hints

        scope-decision/escalation_reasons = []
        > not-followup escalation reason missing
        ! escalation-reason-missing /escalation_reasons

        scope-decision/escalation_reasons/1 = "file-count"
        > not-followup escalation reason missing
        ! follow-up-reason-in-first-review /escalation_reasons/1

        scope-decision/mechanical_facts/mechanical_escalate_full = false
        > mechanical escalation does not match git
        ! mechanical-fact-mismatch /mechanical_facts/mechanical_escalate_full

        scope-decision/scope_reason_codes/1 = "prior_findings_validation"
        > reserved scope reason code: prior_findings_validation
        ! reserved-reason-code /scope_reason_codes/1

        scope-decision/scope_reason_codes/1 = "file_count"
        > scope reason codes do not match escalation reasons
        ! reason-codes-mismatch /scope_reason_codes

        scope-decision/scope_reason_codes = ["file_count"]
        > initial full review requires scope_reason_codes range_validation
        ! initial-reason-code-missing /scope_reason_codes

        scope-decision/scope_reason_codes/1 = "narrow_allowed"
        > narrow_allowed requires narrow follow-up scope
        ! narrow-code-on-full-review /scope_reason_codes

        scope-decision/prior_context/path = ".ephemeral/old-findings.json"
        > none prior context requires null path
        ! prior-path-without-kind /prior_context/path

        scope-decision/prior_context = {"kind": "branch-findings", "path": ".ephemeral/old-findings.json"}
        > initial scope requires no prior context
        ! prior-context-in-first-review /prior_context/kind
    "#;
    check_branch("", "", cases);
}

#[test]
fn one_mistake_hides_no_other() {
    let cases = r#"
        # Four unrelated mistakes, of shape and of fact.
        scope-decision/selection_reason = 7
        scope-decision/reviewer = "me"
        scope-decision/changed_files/2 =
        scope-decision/language_hints/1 = "rs"
        > scope decision schema mismatch
        ! wrong-type /selection_reason
        ! unknown-key /reviewer
        ! changed-files-mismatch /changed_files
        ! language-hints-mismatch /language_hints

        scope-decision/full_range =
        scope-decision/changed_files/2 =
        > scope decision schema mismatch
        ! missing-key /full_range
        ! changed-files-mismatch /changed_files

        scope-decision/last_reviewed_sha = "none"
        scope-decision/changed_files/2 =
        > scope decision schema mismatch
        ! invalid-value /last_reviewed_sha
        ! changed-files-mismatch /changed_files
    "#;
    check_branch("", "", cases);
}

#[test]
fn a_narrow_follow_up() {
    let cases = r#"
        scope-decision/mode = "initial"
        > narrow scope requires follow-up mode
        ! narrow-in-initial-mode /mode

        scope-decision/mechanical_facts/changed_file_count = 7
        > changed file count does not match candidate range
        ! count-mismatch /mechanical_facts/changed_file_count

        scope-decision/selected_range = "{last}...HEAD"
        > narrow scope must use last-reviewed-sha..HEAD
        ! narrow-range-mismatch /selected_range

        scope-decision/is_followup_narrow = false
        > full escalation selected_range must equal full_range
        ! range-mismatch /selected_range

        # As after a rebase. The ranges, files and reasons that follow from it are not listed too.
        scope-decision/last_reviewed_sha = "{no-commit}"
        > follow-up usability does not match git
        ! usability-mismatch /mechanical_facts/followup_sha_usable
        ! narrow-from-unusable-commit /is_followup_narrow

        scope-decision/escalation_reasons = ["public-api"]
        > narrow scope cannot contain escalation reasons
        ! narrow-with-escalation /escalation_reasons

        scope-decision/semantic_decision/ambiguous = true
        > ambiguous semantic scope requires full review
        ! ambiguous-but-narrow /semantic_decision/ambiguous

        --max-narrow-changed-files 2

        --max-narrow-changed-files 1
        > file count requires full review
        ! full-review-required /is_followup_narrow

        --governed-path-pattern ^[[:upper:]]+\.md$
        > governed path requires full review
        ! full-review-required /is_followup_narrow

        --configured-path-pattern \<cart\>
        > configured path requires full review
        ! full-review-required /is_followup_narrow

        --expected-prior-context-path .ephemeral/other-findings.json
        > prior context path mismatch
        ! prior-context-mismatch /prior_context/path
    "#;
    check_branch(
        "--last-reviewed {last} --prior-context .ephemeral/old-findings.json",
        "--expected-prior-context-kind branch-findings --expected-prior-context-path .ephemeral/old-findings.json",
        cases,
    );
}

#[test]
fn a_full_follow_up() {
    let cases = r#"
        scope-decision/escalation_reasons = []
        > full follow-up requires escalation reason
        ! full-without-reason /escalation_reasons

        --allow-ambiguous-full-escalation false
        > ambiguous semantic scope requires explicit allowance
        ! ambiguity-not-allowed /semantic_decision/ambiguous

        scope-decision/mechanical_facts/changed_file_count = 3
        > changed file count does not match candidate range
        ! candidate-count-mismatch /mechanical_facts/changed_file_count

        scope-decision/escalation_reasons/1 = "governance-path"
        > governance-path escalation reason missing
        ! escalation-reason-unfounded /escalation_reasons/1
    "#;
    check_branch("--last-reviewed {last} --reason ambiguous-classification", "", cases);
}

#[test]
fn a_follow_up_of_a_rewritten_branch() {
    let cases = r#"
        scope-decision/candidate_narrow_range = "{no-commit}..HEAD"
        > unusable follow-up scope must use full range
        ! unusable-candidate-mismatch /candidate_narrow_range
    "#;
    check_branch("--last-reviewed {no-commit}", "", cases);
}

#[test]
fn the_text_shows_the_place_and_names_the_files() {
    let review = Review::of_branch("");
    let path = "{at}-scope-decision.json";
    review.write(path, review.read(path).replace("src/rate.js", "src/rates.js"));

    let ran = review.run(&format!("validate-scope-decision {BRANCH_SCOPE}"));

    assert_eq!((ran.status, ran.text()), (1, ""));
    let expected = "\
changed files do not match selected range

error[changed-files-mismatch]: the files are not those that `main...HEAD` changes: missing `src/rate.js`; extra `src/rates.js`
  --> {at}-scope-decision.json:15:20
";
    assert!(ran.stderr.starts_with(&review.fill(expected)), "{}", ran.stderr);
    assert!(ran.stderr.contains("15 |   \"changed_files\": ["), "{}", ran.stderr);
}
