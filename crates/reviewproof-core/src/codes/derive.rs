//! Faults of what an artifact is derived from, and of the gate.

codes! {
    /// GitHub sent an error in place of the data, such as for a diff of more than 300 files or 20,000
    /// lines. The message quotes it.
    PROVIDER_ERROR = "provider-error", Error;
    /// A reply from GitHub lacks fields, has more pages, or stops at its limit of 3,000 files. Fetch
    /// it as the help says, or split the pull request.
    INCOMPLETE_REPLY = "incomplete-reply", Error;
    /// GitHub lists a file as `copied` or `unchanged`, for which evidence has no status.
    UNSUPPORTED_FILE_STATUS = "unsupported-file-status", Error;
    /// GitHub's account of a file is not Git's. Fetch the pull request, its files and its diff again,
    /// all for the checked-out head.
    PROVIDER_MISMATCH = "provider-mismatch", Error;
    /// An override names a thread that the reply does not have.
    UNKNOWN_THREAD = "unknown-thread", Error;
    /// The checked-out commit has no approval summary. Review it.
    APPROVAL_MISSING = "approval-missing", Error;
    /// The approval summary is valid, and does not let the branch through.
    GATE_BLOCKING = "gate-blocking", Error;
    /// A narrow review starts at a commit that has no approval summary, so nothing shows that the rest
    /// of the branch was reviewed. Review the whole branch.
    EARLIER_REVIEW_MISSING = "earlier-review-missing", Error;
    /// A narrow review follows one that has a fault, is marked as invalid, or did not finish: review the
    /// whole branch. Or the findings of an earlier review, which may hold a blocker, cannot be read.
    EARLIER_REVIEW_INVALID = "earlier-review-invalid", Error;
    /// A review of the checked-out commit lists a blocker, and none has closed it. The help says how to.
    BLOCKER_OPEN = "blocker-open", Error;
    /// A blocker of an earlier commit is still open: its code stands, and no review has resolved it.
    BLOCKER_FORGOTTEN = "blocker-forgotten", Error;
    /// An entry of `resolved` names no blocker, could mean several, or gives no reason. It resolves
    /// nothing, and the gate refuses it in the latest review.
    INVALID_RESOLUTION = "invalid-resolution", Warning;
    /// A review approves nothing, because a part of it is not read, or it is not of this head and base.
    /// `gate` and `--fail-on` refuse it, and `derive summary` records it as invalid.
    UNSOUND_REVIEW = "unsound-review", Warning;
    /// A finding names a file or a line that the reviewed commit does not have.
    FINDING_NOT_AT_HEAD = "finding-not-at-head", Warning;
}
