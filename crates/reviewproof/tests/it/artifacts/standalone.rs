//! `validate-risk-signals` and `validate-prior-threads`

use super::cases::check;
use super::review::{Review, SIGNALS};

#[test]
fn risk_signals_are_held_to_git() {
    let cases = r#"
        risk-signals/reviewed_range = "main..HEAD"
        > risk-signals reviewed range mismatch
        ! range-mismatch /reviewed_range

        risk-signals/reviewed_base_sha = "{last}"
        > risk-signals base sha mismatch
        ! base-mismatch /reviewed_base_sha

        risk-signals/changed_files/0 =
        > risk-signals changed files do not match expected range
        ! changed-files-mismatch /changed_files

        risk-signals/changed_files/0 = "src\\cart.js"
        > risk-signals schema mismatch
        ! invalid-path /changed_files/0

        risk-signals/signals/contract = "Present"
        > risk-signals schema mismatch
        ! invalid-value /signals/contract

        --base-ref main
        > validate-risk-signals does not accept --base-ref
        ! unknown-argument
    "#;
    let review = Review::new();
    review.derive("derive risk-signals --base main --contract present");
    check(&review, SIGNALS, cases);

    let signals = &review.json("risk-signals")["signals"];
    assert_eq!([&signals["contract"], &signals["diagnostics"]], ["present", "unknown"]);
}

#[test]
fn prior_threads_show_the_reviewer_exactly_the_open_ones() {
    let cases = r#"
        prior-threads/head_sha = "{last}"
        > prior-thread shape validation failed
        ! head-mismatch /head_sha

        prior-threads/threads/0/comments/0/created_at = "2026-02-29T00:00:00Z"
        > prior-thread timestamp validation failed
        ! invalid-timestamp /threads/0/comments/0/created_at

        prior-threads/threads/0/start_line = 3
        > prior-thread line range is inverted
        ! inverted-lines /threads/0/start_line

        prior-threads/threads/0/model_context = "drop"
        > prior-thread model-context eligibility validation failed
        ! model-context-mismatch /threads/0/model_context

        prior-threads/threads/1/model_context = "summarize"
        > prior-thread model-context eligibility validation failed
        ! model-context-mismatch /threads/1/summary

        prior-threads/dropped/0 = {"thread_id": "a", "classification": "actionable", "reason": "Long."}
        > dropped-thread shape validation failed
        ! invalid-value /dropped/0/classification
    "#;
    let review = Review::new();
    review.gh("api graphql --paginate", "threads.json");
    review.derive("derive prior-threads --threads threads.json");
    let command = "validate-prior-threads --surface pr-review --head-sha {head} --provider github \
        --prior-threads-file {at}-prior-threads.json --expected-schema pr-review/prior-threads/v1";
    check(&review, command, cases);
}
