//! Searching the baseline, and its recent history.

use schemars::JsonSchema;
use serde::Serialize;

use super::pinned::{Pinned, blocked};
use super::{Grep, GrepSyntax};
use crate::faults::Faults;
use crate::git::{GrepHit, LoggedCommit};
use crate::text::quoted;
use crate::{Diagnostic, Error, Host, Input, Report, Result, Warnings, codes, secrets};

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

request! {
    /// Searches the baseline as `git grep` does, and lists the last seven days of commits.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct IssueTraceRequest {
        /// The report or the result of `issue baseline`, in JSON.
        #[arg(long, value_name = "FILE")]
        pub baseline: Input,
    } optional {
        /// Pathspecs, from the root; none means every file.
        pub paths: Vec<String>,
        /// What to search for. A line is a hit if any of them matches.
        #[arg(short = 'e', long = "pattern", value_name = "PATTERN", allow_hyphen_values = true)]
        pub patterns: Vec<String>,
        /// `basic`, `extended` or `fixed`.
        #[arg(long, default_value_t)]
        pub syntax: GrepSyntax,
        /// Ignore letter case.
        #[arg(short, long)]
        pub ignore_case: bool,
        /// Match only whole words.
        #[arg(short, long)]
        pub whole_words: bool,
        /// The time, such as `2026-01-31T12:00:00Z`, to list the commits of the week before it.
        #[arg(long, value_name = "TIME")]
        pub now: Option<String>,
    }
}

/// Runs `issue-trace`.
pub fn trace(request: &IssueTraceRequest, host: &dyn Host) -> Result<Report<IssueTrace>> {
    let (git, baseline) = (host.git()?, &host.read("baseline", &request.baseline)?);
    let IssueTraceRequest { patterns, syntax, ignore_case, whole_words, paths, now, .. } =
        request.clone();
    let grep = Grep { patterns, syntax, ignore_case, whole_words, paths };
    if grep.patterns.is_empty() && now.is_none() {
        let help = "give `patterns` to search for, or `now` to list recent commits";
        return Err(Error::new(codes::MISSING_ARGUMENT, "there is nothing to trace", help));
    }
    let since = now.as_deref().map(week_before).transpose()?;
    Faults::collect(Warnings::Report, |faults| {
        let Some(pinned) = Pinned::read_in(git, baseline, faults)? else { return Ok(None) };
        let Some(commit) = &pinned.baseline.commit else {
            faults.report(blocked(pinned.missing().unwrap_or_default()));
            return Ok(None);
        };
        let report = |fault: Diagnostic| faults.report(fault.input("patterns"));
        let mut hits = if grep.patterns.is_empty() {
            None
        } else {
            grep.run(git, commit, &report)?.map(|found| found.hits)
        };
        let mut recent = since.map(|since| git.log(commit, since, &grep.paths)).transpose()?;
        let messages = recent.iter_mut().flatten().map(|commit| &mut commit.message);
        hits.iter_mut().flatten().map(|hit| &mut hit.text).chain(messages).for_each(secrets::mask);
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
