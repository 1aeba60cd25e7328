//! What can go wrong between the findings and a forge.

codes! {
    /// The forge gave no reply, or none that can be used. Run again: what was posted is not posted twice.
    FORGE_FAILED = "forge-failed", Error;
    /// The forge refused a request that publishing needs. The message gives its reason.
    FORGE_REFUSED = "forge-refused", Error;
    /// The forge's rate limit outlasts the waits that are allowed. Run again later.
    RATE_LIMITED = "rate-limited", Error;
    /// The account has a draft review that somebody wrote, which Gitea would submit with the findings.
    /// Submit it or delete it.
    DRAFT_REVIEW = "draft-review", Error;
    /// The token may not write to the pull request, so the findings are given as annotations.
    NO_WRITE_ACCESS = "no-write-access", Warning;
    /// The forge refused inline comments, so their findings were posted as one text.
    POSITION_REFUSED = "position-refused", Warning;
    /// The findings were posted, but the forge did not take the approval or the request for changes.
    EVENT_NOT_POSTED = "event-not-posted", Warning;
    /// The code of some earlier comments has changed, but the token may not resolve their threads.
    THREADS_LEFT_OPEN = "threads-left-open", Warning;
}
