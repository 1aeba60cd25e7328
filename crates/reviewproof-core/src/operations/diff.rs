//! `diff`: the patch of a range, and what it says.

use std::io::Write;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use schemars::JsonSchema;
use serde::Serialize;

use crate::change::NamedChange;
use crate::faults::Faults;
use crate::git::{
    CommitId, CommitRange, Dialect, FileDiff, GitFacts, PendingCommit, resolve_commit,
    resolve_range,
};
use crate::text::listed;
use crate::{Diagnostic, Digest, Error, Host, Report, Result, Warnings, codes};

request! {
    /// Diffs two commits, byte for byte as Git does.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct DiffRequest {
        /// `A..B`, or `A...B` to start from their merge base. With `staged` or `worktree`: `A` or `A...`.
        #[arg(
            required = false,
            required_unless_present_any = ["staged", "worktree"],
            default_value_ifs = [("staged", "true", "HEAD"), ("worktree", "true", "HEAD")],
        )]
        pub range: String,
    } optional {
        /// End the change at the index.
        #[arg(long)]
        pub staged: bool,
        /// End the change at the files on disk, untracked ones too.
        #[arg(long)]
        pub worktree: bool,
        /// `canonical` for the patch that digests are taken of, or `github` for the hunks that GitHub shows.
        #[arg(long, default_value_t)]
        pub dialect: Dialect,
        /// Put the patch itself into the JSON result.
        #[arg(long)]
        pub include_patch: bool,
    }
}

/// The files, counts, digests and hunks of a range.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DiffResult {
    /// The old side: the merge base, for `A...B`.
    pub base: CommitId,
    /// The new side; with `staged` or `worktree`, the commit that the work is on. Before the first
    /// commit, both sides are all zeros.
    pub head: CommitId,
    /// The settings that shaped the hunks.
    pub dialect: Dialect,
    /// The digest of the whole patch.
    pub sha256: Digest,
    /// The changed files, in the patch's order.
    pub files: Vec<FileDiff>,
    /// The patch, if it was asked for and is UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// The patch in Base64, if it was asked for and is not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch_base64: Option<String>,
}

/// Runs `diff`.
pub fn diff(request: &DiffRequest, host: &dyn Host) -> Result<Report<DiffResult>> {
    request.with_range(host, |git, range, shown| {
        let dialect = request.dialect;
        let diff = git.diff(&range, dialect)?;
        let (mut patch, mut patch_base64) = (None, None);
        if request.include_patch {
            let mut bytes = Vec::new();
            git.write_patch(&range, dialect, &mut bytes)?;
            match String::from_utf8(bytes) {
                Ok(text) => patch = Some(text),
                Err(error) => patch_base64 = Some(BASE64_STANDARD.encode(error.as_bytes())),
            }
        }
        let CommitRange { base, head } = shown;
        let (sha256, files) = (diff.sha256, diff.files.clone());
        Ok(DiffResult { base, head, dialect, sha256, files, patch, patch_base64 })
    })
}

impl DiffRequest {
    /// Streams the patch to `out`. Unlike a result, it may have paths that are not UTF-8.
    pub fn write_patch(&self, host: &dyn Host, out: &mut dyn Write) -> Result<Report<()>> {
        self.with_range(host, |git, range, _| git.write_patch(&range, self.dialect, out))
    }

    /// Lends `diff` the range, and a repository that has both of its ends; and the range as a report
    /// gives it, which names no commit that is made up.
    fn with_range<T>(
        &self,
        host: &dyn Host,
        diff: impl FnOnce(&dyn GitFacts, CommitRange, CommitRange) -> Result<T>,
    ) -> Result<Report<T>> {
        let (git, Self { staged, worktree, .. }) = (host.git()?, self);
        let named = NamedChange { staged: *staged, worktree: *worktree, ..NamedChange::default() };
        let Some(work) = named.uncommitted()? else {
            let range = resolve_range(git, &self.range)?;
            return diff(git, range.clone(), range).map(Report::valid);
        };
        let (start, dots) = match self.range.split_once("..") {
            None => (&*self.range, ".."),
            Some((start, "" | "HEAD")) => (start, ".."),
            Some((start, "." | ".HEAD")) => (start, "..."),
            Some(_) => {
                let (message, help) = ("the range has an end of its own", "write `A` or `A...`");
                return Err(Error::argument("range", message, help));
            }
        };
        let PendingCommit { git, id, is_first, filtered, .. } = git.with_uncommitted(work)?;
        let range = resolve_range(&*git, &format!("{start}{dots}{id}"))?;
        let shown = match is_first {
            true => CommitRange { base: id.zeroed(), head: id.zeroed() },
            false => CommitRange { base: range.base.clone(), head: resolve_commit(&*git, "HEAD")? },
        };
        Faults::collect(Warnings::Report, |faults| {
            if !filtered.is_empty() {
                let message = format!(
                    "no filter is run, so these are as they are staged: {}",
                    listed(&filtered)
                );
                faults.report(
                    Diagnostic::new(codes::CHANGE_NOT_SHOWN, message).help("run `git add` on them"),
                );
            }
            diff(&*git, range, shown).map(Some)
        })
    }
}
