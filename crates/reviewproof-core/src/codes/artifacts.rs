//! Faults of review artifacts.

codes! {
    /// An artifact's path is not in `.ephemeral/`, has a `\`, or lacks the suffix of its kind.
    ARTIFACT_PATH_INVALID = "artifact-path-invalid", Error;
    /// An artifact's path has `..` in it.
    ARTIFACT_PATH_TRAVERSAL = "artifact-path-traversal", Error;
    /// An artifact is in a folder below `.ephemeral/`. Put it directly there.
    ARTIFACT_PATH_NESTED = "artifact-path-nested", Error;
    /// An artifact does not exist, or is not a regular file.
    ARTIFACT_MISSING = "artifact-missing", Error;
    /// An artifact is a symbolic link. Put the file itself there.
    ARTIFACT_IS_SYMLINK = "artifact-is-symlink", Error;
    /// `.ephemeral`, or another folder on the way to an artifact, is a symbolic link.
    FOLDER_IS_SYMLINK = "folder-is-symlink", Error;
    /// Provider evidence, and the findings that a summary links, must be named for the checked-out
    /// branch and the head. The message gives the name.
    ARTIFACT_MISNAMED = "artifact-misnamed", Error;
    /// An artifact links another file than the one that the caller named.
    LINKED_FILE_MISMATCH = "linked-file-mismatch", Error;
    /// A linked file has changed since its digest was recorded. Derive the linking artifact again.
    DIGEST_MISMATCH = "digest-mismatch", Error;
    /// The artifact is about another commit than the head under review. Review this one.
    HEAD_MISMATCH = "head-mismatch", Error;
    /// The head under review must be the checked-out commit, and is not.
    HEAD_NOT_CHECKED_OUT = "head-not-checked-out", Error;
    /// The artifact is for the other review surface.
    SURFACE_MISMATCH = "surface-mismatch", Error;
    /// A base is not the one that the caller, the range or Git gives.
    BASE_MISMATCH = "base-mismatch", Error;
    /// A base is not one revision: it starts with `-`, or has `..` or white space in it.
    INVALID_BASE = "invalid-base", Error;
    /// A range is not in the form that its place needs, such as `BASE...HEAD`.
    INVALID_RANGE = "invalid-range", Error;
    /// A range is not the one that follows from the other facts.
    RANGE_MISMATCH = "range-mismatch", Error;
    /// A summary has another range than the scope decision that it links.
    LINKED_RANGE_MISMATCH = "linked-range-mismatch", Error;
    /// A list of changed files is not Git's. The message names the missing and the extra files.
    CHANGED_FILES_MISMATCH = "changed-files-mismatch", Error;
    /// A count is not the one that Git or the linked findings give.
    COUNT_MISMATCH = "count-mismatch", Error;

    /// An escalation reason is not one of the known words.
    UNKNOWN_ESCALATION_REASON = "unknown-escalation-reason", Error;
    /// `semantic_decision.checked` is false. Judge whether the change needs a full review first.
    SEMANTICS_UNCHECKED = "semantics-unchecked", Error;
    /// `followup_sha_usable` is wrong. The last-reviewed commit is usable when it is the head or one
    /// of its ancestors.
    USABILITY_MISMATCH = "usability-mismatch", Error;
    /// `mode` is wrong. It is `follow-up` exactly when there is a last-reviewed commit.
    MODE_MISMATCH = "mode-mismatch", Error;
    /// A narrow review is in `initial` mode. Only a follow-up can be narrow.
    NARROW_IN_INITIAL_MODE = "narrow-in-initial-mode", Error;
    /// A narrow review has no last-reviewed commit to start from.
    NARROW_WITHOUT_LAST_REVIEW = "narrow-without-last-review", Error;
    /// A narrow review starts from a commit that is not in the head's history, as after a rebase.
    /// Review the full range.
    NARROW_FROM_UNUSABLE_COMMIT = "narrow-from-unusable-commit", Error;
    /// A range must be `<last_reviewed_sha>..HEAD`, and is not.
    NARROW_RANGE_MISMATCH = "narrow-range-mismatch", Error;
    /// In a first review, the candidate range is the full range.
    INITIAL_CANDIDATE_MISMATCH = "initial-candidate-mismatch", Error;
    /// When the last-reviewed commit is unusable, the candidate range is the full range.
    UNUSABLE_CANDIDATE_MISMATCH = "unusable-candidate-mismatch", Error;
    /// A narrow review gives a reason to escalate, or says that there is one.
    NARROW_WITH_ESCALATION = "narrow-with-escalation", Error;
    /// The review is narrow, but the policy demands a full one: too many files changed, or a governed
    /// or configured path did.
    FULL_REVIEW_REQUIRED = "full-review-required", Error;
    /// A follow-up is full and does not say why. Give a reason, or make it narrow.
    FULL_WITHOUT_REASON = "full-without-reason", Error;
    /// An ambiguous semantic decision needs a full review.
    AMBIGUOUS_BUT_NARROW = "ambiguous-but-narrow", Error;
    /// The semantic decision is ambiguous, and the caller does not allow that.
    AMBIGUITY_NOT_ALLOWED = "ambiguity-not-allowed", Error;
    /// In a full follow-up, `changed_file_count` counts the candidate range, not the selected one.
    CANDIDATE_COUNT_MISMATCH = "candidate-count-mismatch", Error;
    /// `language_hints` is not the set of lower-cased endings of the changed files.
    LANGUAGE_HINTS_MISMATCH = "language-hints-mismatch", Error;
    /// A reason to escalate holds and is not listed.
    ESCALATION_REASON_MISSING = "escalation-reason-missing", Error;
    /// A listed reason to escalate does not hold.
    ESCALATION_REASON_UNFOUNDED = "escalation-reason-unfounded", Error;
    /// A first review lists a mechanical reason that only a follow-up can have.
    FOLLOW_UP_REASON_IN_FIRST_REVIEW = "follow-up-reason-in-first-review", Error;
    /// `mechanical_escalate_full` or `mechanical_escalation_reason` is not what Git and the policy give.
    MECHANICAL_FACT_MISMATCH = "mechanical-fact-mismatch", Error;
    /// The scope reason code `prior_findings_validation` is reserved.
    RESERVED_REASON_CODE = "reserved-reason-code", Error;
    /// `scope_reason_codes` is not the set that the escalation reasons map to.
    REASON_CODES_MISMATCH = "reason-codes-mismatch", Error;
    /// A first review lacks the scope reason code `range_validation`.
    INITIAL_REASON_CODE_MISSING = "initial-reason-code-missing", Error;
    /// A full review has the scope reason code `narrow_allowed`.
    NARROW_CODE_ON_FULL_REVIEW = "narrow-code-on-full-review", Error;
    /// A prior context of the kind `none` has a path.
    PRIOR_PATH_WITHOUT_KIND = "prior-path-without-kind", Error;
    /// A first review has prior context.
    PRIOR_CONTEXT_IN_FIRST_REVIEW = "prior-context-in-first-review", Error;
    /// The prior context is not the one that the caller expects.
    PRIOR_CONTEXT_MISMATCH = "prior-context-mismatch", Error;

    /// A pull request's diff base must be the only merge base of its base and head, and not the head
    /// itself. With several merge bases, merge the base branch into the head.
    NOT_THE_MERGE_BASE = "not-the-merge-base", Error;
    /// The provider's and the local file lists differ. The place is in the one that differs from Git.
    FILE_LISTS_DISAGREE = "file-lists-disagree", Error;
    /// Both file lists of the evidence differ from Git.
    FILE_EVIDENCE_MISMATCH = "file-evidence-mismatch", Error;
    /// A file's patch digest is not Git's, is claimed for a binary file, or is available in one list only.
    PATCH_EVIDENCE_MISMATCH = "patch-evidence-mismatch", Error;
    /// The provider's and the local diff digests differ, or the dialect is GitHub's, where that is not
    /// allowed: only when no patch is available.
    DIFF_DIGESTS_DISAGREE = "diff-digests-disagree", Error;
    /// A whole-diff digest is not that of the canonical diff, which `reviewproof diff` prints.
    DIFF_DIGEST_MISMATCH = "diff-digest-mismatch", Error;

    /// An inline finding points at a line that the reviewed diff does not show. Move it to one of the
    /// lines named, or make its anchor `out-of-diff`.
    ANCHOR_OUTSIDE_DIFF = "anchor-outside-diff", Error;
    /// An inline finding's lines lie in two hunks. Confine it to one.
    ANCHOR_CROSSES_HUNKS = "anchor-crosses-hunks", Error;
    /// The payload is not the one that the findings, the body and the event give. Derive it again.
    PAYLOAD_MISMATCH = "payload-mismatch", Error;
    /// Findings of version 3 contradict themselves: in a body, an assessment, the verification, a route,
    /// a disposition or an override. The message names the value.
    REVIEW_EVIDENCE_MISMATCH = "review-evidence-mismatch", Error;
    /// The event is `APPROVE`, and the review has a blocker, posts a finding as one, did not finish, or
    /// is not shown to be of this change.
    CANNOT_APPROVE = "cannot-approve", Error;
    /// An anchor is in the canonical diff but in no one hunk of those that GitHub shows, so GitHub
    /// would refuse the whole review.
    ANCHOR_OUTSIDE_GITHUB_DIFF = "anchor-outside-github-diff", Warning;
    /// `start_line` equals `line`, which GitHub refuses. Make `start_line` null.
    ONE_LINE_RANGE = "one-line-range", Warning;
    /// GitHub refuses a comment with no body, and a review with none unless it approves.
    EMPTY_BODY = "empty-body", Warning;
    /// GitHub refuses a body of more than 65,536 characters.
    BODY_TOO_LONG = "body-too-long", Warning;

    /// A summary has `gate_passed`. Only the validator says whether the gate passes.
    GATE_PASSED_FORBIDDEN = "gate-passed-forbidden", Error;
    /// A summary's `verification_state` is not that of its findings.
    VERIFICATION_STATE_MISMATCH = "verification-state-mismatch", Error;
    /// `terminal_state` is not the state that the findings give.
    TERMINAL_STATE_MISMATCH = "terminal-state-mismatch", Error;
    /// The approved commit is no longer the checked-out one.
    STALE_APPROVAL = "stale-approval", Warning;

    /// A time is not a real `YYYY-MM-DDTHH:MM:SS[.fraction]Z`.
    INVALID_TIMESTAMP = "invalid-timestamp", Error;
    /// A thread's `model_context` does not fit its state, comments or summary.
    MODEL_CONTEXT_MISMATCH = "model-context-mismatch", Error;
}
