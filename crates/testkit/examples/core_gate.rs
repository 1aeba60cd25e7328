//! `core_gate HEAD SUMMARY`: the `gate` example on `reviewproof-core` alone, with `git` for its facts.
//!
//! It answers only what an approval summary asks. Any other question is an error, so it passes nothing.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, ExitCode};
use std::sync::Arc;

use reviewproof_core::artifacts::{GateResult, validate_approval_summary};
use reviewproof_core::git::{
    CommitId, CommitRange, Dialect, Diff, FileChange, FileStatus, FileVersions, GitFacts, GrepHit,
    Hunk, LoggedCommit, PendingCommit, Renames, Scan, Tree, Uncommitted,
};
use reviewproof_core::operations::ValidateApprovalSummaryRequest;
use reviewproof_core::{Error, Input, MemoryHost, Result, codes};

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [head, summary] = args.as_slice() else {
        return Err("usage: core_gate HEAD SUMMARY".into());
    };
    let host = MemoryHost::with_git(Git);
    for entry in std::fs::read_dir(".ephemeral")? {
        let entry = entry?;
        let path = format!(".ephemeral/{}", entry.file_name().display());
        host.insert(path, std::fs::read(entry.path())?);
    }

    let request = ValidateApprovalSummaryRequest::new(head.parse()?, Input::path(summary));
    let report = validate_approval_summary(&request, &host)?;

    for fault in &report.diagnostics {
        eprintln!("{fault}");
    }
    let gate = report.result.map_or(GateResult::Blocking, |approval| approval.gate_result);
    println!("{gate}");
    Ok(if gate == GateResult::Passing { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn failure(cause: impl ToString) -> Error {
    Error::new(codes::UNREADABLE_REPOSITORY, cause.to_string(), "use the crate `reviewproof`")
}

/// What `git` prints, or nothing if it ends with 1, which is its "no".
fn git(args: &[&str]) -> Result<String> {
    let output = Command::new("git").args(args).output().map_err(failure)?;
    match output.status.code() {
        Some(0 | 1) => String::from_utf8(output.stdout).map_err(failure),
        _ => Err(failure(String::from_utf8_lossy(&output.stderr))),
    }
}

fn commits(lines: &str) -> Result<Vec<CommitId>> {
    lines.lines().map(|id| id.parse().map_err(failure)).collect()
}

macro_rules! unanswered {
    ($($name:ident($($argument:ty),*) -> $answer:ty;)+) => {
        $(fn $name(&self, $(_: $argument),*) -> Result<$answer> {
            Err(failure(concat!("this program has no `", stringify!($name), "`")))
        })+
    };
}

struct Git;

impl GitFacts for Git {
    fn resolve(&self, revision: &str) -> Result<Option<CommitId>> {
        let commit = format!("{revision}^{{commit}}");
        let found = git(&["rev-parse", "--quiet", "--verify", "--end-of-options", &commit])?;
        Ok(commits(&found)?.pop())
    }

    fn branch(&self) -> Result<Option<String>> {
        Ok(git(&["branch", "--show-current"])?.lines().next().map(str::to_owned))
    }

    fn merge_bases(&self, one: &CommitId, other: &CommitId) -> Result<Vec<CommitId>> {
        commits(&git(&["merge-base", "--all", one.as_str(), other.as_str()])?)
    }

    fn changed_files(&self, range: &CommitRange, renames: Renames) -> Result<Arc<[FileChange]>> {
        let flags: &[&str] = match renames {
            Renames::Configured => &[],
            Renames::Gitlab => &["--find-renames=30%", "-l0"],
            _ => &["--find-renames", "-l0"],
        };
        let listing = git(&[&["diff", "--name-status", "-z", &range.to_string()], flags].concat())?;
        let (mut fields, mut files) = (listing.split_terminator('\0'), Vec::new());
        while let Some(letters) = fields.next() {
            let mut path = || fields.next().ok_or_else(|| failure("a change has no path"));
            let (status, previous) = match letters.chars().next() {
                Some('A') => (FileStatus::Added, None),
                Some('C') => (FileStatus::Added, path().map(|_source| None)?),
                Some('D') => (FileStatus::Removed, None),
                Some('R') => (FileStatus::Renamed, Some(path()?.to_owned())),
                _ => (FileStatus::Modified, None),
            };
            files.push(FileChange::new(path()?, status, previous));
        }
        Ok(files.into())
    }

    fn is_shallow(&self) -> Result<bool> {
        git(&["rev-parse", "--is-shallow-repository"])?.trim().parse().map_err(failure)
    }

    fn origin_url(&self) -> Option<String> {
        git(&["config", "remote.origin.url"]).ok()?.lines().next().map(str::to_owned)
    }

    fn expanded_origin_url(&self) -> Option<String> {
        git(&["remote", "get-url", "origin"]).ok()?.lines().next().map(str::to_owned)
    }

    unanswered! {
        diff(&CommitRange, Dialect) -> Arc<Diff>;
        write_patch(&CommitRange, Dialect, &mut dyn Write) -> ();
        versions(&CommitRange) -> HashMap<String, FileVersions>;
        compare(&str, &str) -> Vec<Hunk>;
        files_of(&CommitId) -> Box<dyn Tree + '_>;
        subject(&CommitId) -> String;
        committed_at(&CommitId) -> i64;
        abbreviate(&CommitId) -> String;
        scan(&CommitId, &[String], &Scan<'_>) -> Vec<Vec<GrepHit>>;
        log(&CommitId, i64, &[String]) -> Vec<LoggedCommit>;
        refs_below(&str) -> Vec<String>;
        origin_head() -> Option<String>;
        is_dirty() -> bool;
        with_uncommitted(Uncommitted) -> PendingCommit<'_>;
        require_canonical() -> ();
    }
}
