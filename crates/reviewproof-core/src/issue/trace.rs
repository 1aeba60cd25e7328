//! Searching the baseline, and its recent history.

use schemars::JsonSchema;
use serde::Serialize;

use super::pinned::{Pinned, blocked};
use super::{Grep, GrepHit, IssueFacts, LoggedCommit};
use crate::faults::Faults;
use crate::text::quoted;
use crate::{Diagnostic, Document, Error, Report, Result, Warnings, codes};

const WEEK_SECONDS: i64 = 7 * 24 * 60 * 60;

/// What was found on some paths at the baseline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueTrace {
    /// What `git grep` finds, if there was a pattern.
    pub hits: Option<Vec<GrepHit>>,
    /// The commits of the last seven days, newest first, if the time was given.
    pub recent: Option<Vec<LoggedCommit>>,
}

/// Runs `grep` at the baseline, if it has a pattern, and lists the commits that touched its paths in
/// the seven days before `now`, an RFC 3339 time.
pub fn trace(
    git: &dyn IssueFacts,
    baseline: &Document,
    grep: &Grep,
    now: Option<&str>,
) -> Result<Report<IssueTrace>> {
    if grep.patterns.is_empty() && now.is_none() {
        let help = "give `patterns` to search for, or `now` to list recent commits";
        return Err(Error::new(codes::MISSING_ARGUMENT, "there is nothing to trace", help));
    }
    let since = now.map(week_before).transpose()?;
    Faults::collect(Warnings::Report, |faults| {
        let Some(pinned) = Pinned::read_in(git, baseline, faults)? else { return Ok(None) };
        let Some(commit) = &pinned.baseline.commit else {
            faults.report(blocked(pinned.missing().unwrap_or_default()));
            return Ok(None);
        };
        let report = |fault: Diagnostic| faults.report(fault.input("patterns"));
        let hits = if grep.patterns.is_empty() {
            None
        } else {
            grep.run(git, commit, &report)?.map(|found| found.hits)
        };
        let recent = since.map(|since| git.log(commit, since, &grep.paths)).transpose()?;
        Ok(Some(IssueTrace { hits, recent }))
    })
}

fn week_before(now: &str) -> Result<i64> {
    let now: jiff::Timestamp = now.trim().parse().map_err(|_| {
        let message = format!("{} is not a time with an offset", quoted(now));
        Error::argument("now", message, "write it like `2026-01-31T12:00:00Z`")
    })?;
    Ok(now.as_second() - WEEK_SECONDS)
}
