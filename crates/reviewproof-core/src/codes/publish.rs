//! What can go wrong between the findings and a forge.

codes! {
    /// The forge gave no reply, or none that can be used. Run again: what was posted is not posted twice.
    FORGE_FAILED = "forge-failed", Error;
    /// The forge refused a request that publishing needs. The message gives its reason.
    FORGE_REFUSED = "forge-refused", Error;
    /// The forge's rate limit outlasts the waits that are allowed. Run again later.
    RATE_LIMITED = "rate-limited", Error;
    /// The account has a draft review that somebody wrote, so nothing but the summary is posted. Submit it or
    /// delete it.
    DRAFT_REVIEW = "draft-review", Warning;
    /// The token may not write to the pull request, so the findings are given as annotations.
    NO_WRITE_ACCESS = "no-write-access", Warning;
    /// The forge refused inline comments, so their findings were posted as one text.
    POSITION_REFUSED = "position-refused", Warning;
    /// The findings were posted, but not the approval or the request for changes: there is no pass, or the
    /// forge did not take it.
    EVENT_NOT_POSTED = "event-not-posted", Warning;
    /// An approval or a request for changes of this account is no longer true, and the forge did not let it be
    /// taken back. The summary says so.
    VERDICT_LEFT = "verdict-left", Warning;
    /// Somebody asks to dismiss a finding, and the forge does not say whether they may write. It stays open.
    RIGHT_UNKNOWN = "right-unknown", Warning;
    /// Some earlier findings are closed or are back, but the token may not resolve or open their threads.
    THREADS_LEFT_OPEN = "threads-left-open", Warning;
}
