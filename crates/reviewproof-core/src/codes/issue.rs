//! Faults of an issue's validation.

codes! {
    /// `origin` is not the repository that holds the issue, so none of its code may be cited. Clone
    /// that repository outside this checkout, and run there with `-C`.
    WRONG_REPOSITORY = "wrong-repository", Error;
    /// The target is not a name that a branch may have. The default branch is never used in its place.
    INVALID_TARGET_BRANCH = "invalid-target-branch", Error;
    /// The issue cannot be read, there is no baseline commit, or the central claim is Unverified.
    /// Supply what is missing and validate again.
    VALIDATION_BLOCKED = "validation-blocked", Error;
    /// What `gh` printed for a lookup cannot be used, so the lookup counts as failed and the verdict
    /// says so. Run it again.
    LOOKUP_FAILED = "lookup-failed", Warning;
    /// A pinned evidence commit is not in this clone, so claims that rest on it are Unverified. Fetch
    /// it and pin the baseline again.
    PINNED_COMMIT_MISSING = "pinned-commit-missing", Warning;
    /// A search has a back-reference, a Perl pattern, a flag that is not supported, or a syntax error.
    UNUSABLE_SEARCH = "unusable-search", Error;
    /// A path of a search selects no file, so finding nothing proves little. Check its spelling.
    SEARCH_WITHOUT_FILES = "search-without-files", Warning;
    /// A search finds hits where it expects `none`, or none where it expects `some`.
    SEARCH_NOT_AS_EXPECTED = "search-not-as-expected", Error;
    /// A search in a judgement has no `expect`, so it would count whatever it finds. Add `none` or `some`.
    SEARCH_WITHOUT_EXPECTATION = "search-without-expectation", Error;
    /// A `file:line` in the issue's own text does not hold at the baseline. Trace the claim there.
    ISSUE_CITATION_STALE = "issue-citation-stale", Warning;
    /// The hits that a verdict records for a search are not those at the baseline.
    SEARCH_HITS_DIFFER = "search-hits-differ", Error;
    /// A claim, concern or criterion has no `file:line`, search or merged pull request behind it.
    /// Cite one, or mark the claim Unverified.
    CLAIM_UNCITED = "claim-uncited", Error;
    /// A pull request is given as evidence, but is not merged into the baseline, or was reverted.
    PULL_NOT_A_FIX = "pull-not-a-fix", Error;
    /// Exactly one claim must be `central`: the behaviour that the issue exists to change.
    CENTRAL_CLAIM = "central-claim", Error;
    /// The issue is called Completed, but its central claim, the behaviour to change, is Verified or Conditional.
    CENTRAL_CLAIM_HOLDS = "central-claim-holds", Error;
    /// The goal has more than 55 words, or a plain-English summary more than 54.
    TOO_MANY_WORDS = "too-many-words", Error;
    /// A grade is lower than the touched files or the stated traits of the work allow.
    GRADE_BELOW_FLOOR = "grade-below-floor", Error;
    /// Closing was proposed, but work is left, so the verdict asks for an update.
    WORK_REMAINS = "work-remains", Warning;
    /// Parts were proposed, but a gate for dividing the issue fails, so it stays one issue.
    ISSUE_KEPT_WHOLE = "issue-kept-whole", Warning;
    /// Edits were given, but nothing calls for an update, so they are left out. Mark the claim or
    /// concern behind them as material.
    EDITS_UNCALLED_FOR = "edits-uncalled-for", Warning;
    /// A verdict lacks a line that its kind needs, or has one that its kind forbids.
    VERDICT_LAYOUT = "verdict-layout", Error;
    /// A number or the plan signal in a verdict does not follow from its grades and the issue's title.
    VERDICT_ARITHMETIC = "verdict-arithmetic", Error;
    /// A verdict's decision, `Differs:` lines or next-step line contradict its own findings or the issue.
    VERDICT_CONTRADICTION = "verdict-contradiction", Error;
    /// A verdict says No although a claim is Refuted or Conditional. That is right only if the claim
    /// is not material.
    VERDICT_DOUBTFUL = "verdict-doubtful", Warning;
    /// A verdict names another issue, commit or target than the baseline does, or leaves out a
    /// limitation, an open pull request or a failed lookup.
    VERDICT_OFF_BASELINE = "verdict-off-baseline", Error;
    /// A field of the `## Execution` block cannot be read, or has a value that its stage cannot run with.
    INVALID_STAMP = "invalid-stamp", Error;
    /// The issue changed after it was validated. Merge the change, or validate again.
    ISSUE_CHANGED = "issue-changed", Error;
    /// A part of a divided issue has no child, has two, or has one although it stays in the parent.
    PART_MISPLACED = "part-misplaced", Error;
    /// A child issue lacks its scored title, its rationale line, a required section or its footer.
    CHILD_INCOMPLETE = "child-incomplete", Error;
    /// The issue was closed by someone else. There is nothing to do.
    ISSUE_ALREADY_CLOSED = "issue-already-closed", Error;
    /// A file that the evidence rests on changed after the baseline. Validate again.
    EVIDENCE_PATH_CHANGED = "evidence-path-changed", Error;
    /// A recorded search has a hit at the new tip that it did not have. Validate again.
    NEW_SEARCH_HIT = "new-search-hit", Error;
    /// A lookup or the close call failed before the issue was closed. Nothing was posted.
    CLOSE_FAILED = "close-failed", Error;
    /// The issue does not read back as closed for the expected reason. Nothing was posted.
    CLOSE_UNCONFIRMED = "close-unconfirmed", Error;
    /// The issue is closed, and has no evidence comment. Try again with `closed_earlier`.
    EVIDENCE_COMMENT_MISSING = "evidence-comment-missing", Error;
}
