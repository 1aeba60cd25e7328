//! Faults of a risk assessment, of its verdicts and of their evidence.

codes! {
    /// `.seezo/` has no assessment, and none was named. Run start-assessment, or give the id of one
    /// that the server has.
    NO_ASSESSMENT = "no-assessment", Error;
    /// `.seezo/` has several assessments, and none is active. Ask the user which, and give its id.
    SEVERAL_ASSESSMENTS = "several-assessments", Error;
    /// The assessment has no file in `.seezo/` yet. Wait for it to finish, or give the server's two
    /// replies to `assess status`.
    ASSESSMENT_NOT_LOCAL = "assessment-not-local", Error;
    /// The assessment failed, timed out or is still running, so its risks are not known. Run
    /// start-assessment again.
    ASSESSMENT_UNFINISHED = "assessment-unfinished", Error;
    /// A risk or an abuse case has no id of its own. Run start-assessment again to refresh the file;
    /// never make an id up.
    ASSESSMENT_STALE = "assessment-stale", Error;
    /// An assessment, a reply of the server or a validation file is laid out so that a risk or a
    /// verdict could be missed, or it belongs to another assessment. The message says how.
    ASSESSMENT_MALFORMED = "assessment-malformed", Error;
    /// The assessment has no run to resume or to record in. Run `assess start`.
    RUN_NOT_STARTED = "run-not-started", Error;
    /// A verdict names a run that a fresh one has replaced. Resume the current run.
    RUN_SUPERSEDED = "run-superseded", Error;
    /// A verdict is for no risk or abuse case of the assessment. Use an id that `assess status` lists.
    UNKNOWN_RISK = "unknown-risk", Error;
    /// A validation file has two verdicts for one risk. Record it again, which leaves one.
    RISK_JUDGED_TWICE = "risk-judged-twice", Error;
    /// A `pass` has no evidence. Cite the code that mitigates the risk.
    PASS_WITHOUT_EVIDENCE = "pass-without-evidence", Error;
    /// A `fail` or an `unclear` has no gap. Say what is missing, and the next step.
    GAP_MISSING = "gap-missing", Error;
    /// A piece of evidence shows no code: it has neither lines nor a snippet, or its lines are blank, or
    /// for a `pass` they are only comments or brackets.
    EVIDENCE_EMPTY = "evidence-empty", Error;
    /// A piece of evidence has more than 20 lines, or too many bytes. Cite only what matters.
    EVIDENCE_TOO_LONG = "evidence-too-long", Error;
    /// A piece of evidence is outside the workspace, perhaps through a symbolic link, or is in
    /// `.git/` or `.seezo/`. Cite the project's own files.
    EVIDENCE_OUTSIDE_WORKSPACE = "evidence-outside-workspace", Error;
    /// A piece of evidence is in a file that Git ignores, such as a build's output. Cite its source.
    EVIDENCE_IGNORED = "evidence-ignored", Error;
    /// A snippet, a rationale or a gap holds what looks like a key, a token or a password. Write `...`
    /// in its place, and change the secret if it is real.
    SECRET_IN_VERDICT = "secret-in-verdict", Error;
    /// The evidence of a `pass` is not in the working tree, or its lines have changed. Check the risk
    /// again, and record it.
    EVIDENCE_STALE = "evidence-stale", Error;
    /// A risk's title, severity, rationale or mitigation has changed since its verdict was recorded,
    /// so the risk is pending again. Check it as it now reads, and record it.
    VERDICT_STALE = "verdict-stale", Error;
    /// A `pass` was written into the validation file by hand, so it cannot show that
    /// its risk and its lines are unchanged. Record it.
    VERDICT_NOT_RECORDED = "verdict-not-recorded", Error;
    /// A fresh run has set the verdicts of the last one aside, in a file of their own. To go on with
    /// them, start with `resume`.
    VERDICTS_DROPPED = "verdicts-dropped", Warning;
    /// A risk has the verdict `fail`. Close the gap, then record it again.
    RISK_FAILED = "risk-failed", Error;
    /// A risk has the verdict `unclear`. Look further, or have the user accept it with `--accept`.
    RISK_UNCLEAR = "risk-unclear", Error;
    /// A risk has no verdict yet. Record one.
    RISK_PENDING = "risk-pending", Error;
    /// The table in a validation file disagrees with its verdicts. The verdicts count.
    VERDICTS_MISCOUNTED = "verdicts-miscounted", Warning;
    /// The server's replies were given for an assessment whose file has all their risks, and is never
    /// replaced. Delete the file to write it anew.
    REPLIES_NOT_USED = "replies-not-used", Warning;
    /// The server's replies list risks that the assessment's file lacked. They have been added to it,
    /// and need verdicts.
    RISKS_ADDED = "risks-added", Warning;
    /// A reply has a block of prose beside its JSON. No risk is read from it, so see whether it tells
    /// of more.
    REPLY_TEXT_NOT_READ = "reply-text-not-read", Warning;
    /// A file was too large or unreadable, and was not searched.
    FILE_NOT_SEARCHED = "file-not-searched", Warning;
    /// A telemetry event was left out, because an id that it needs is not a UUID.
    EVENT_WITHHELD = "event-withheld", Warning;
}
