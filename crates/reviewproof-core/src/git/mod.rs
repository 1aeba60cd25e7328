//! The facts that the rules ask of Git, and the traits through which they ask.
//!
//! In these traits "absent" is `Ok(None)` or an empty list, and "could not read" is an [`Error`].
//! A method has a default only where its answer follows from another's, so no default passes a check.

mod commit;
mod diff;
#[cfg(any(test, feature = "fake-git"))]
#[doc(hidden)]
pub mod fake;
pub(crate) mod hunk_reader;
mod path;
pub(crate) mod revision;
mod search;
mod trial_merge;
mod version;

use std::collections::HashMap;
use std::fmt;
use std::io::Write;
use std::sync::Arc;

pub use commit::{CommitId, CommitRange};
pub use diff::{Dialect, Diff, Edit, FileChange, FileDiff, FileStatus, Hunk, Side};
#[doc(hidden)]
pub use hunk_reader::read_hunks;
#[doc(hidden)]
pub use path::is_repository_path;
pub(crate) use path::{PATH_PATTERN, RepoPath, unquote};
pub use revision::{resolve_commit, resolve_from_merge_base, resolve_range};
pub use search::{GrepHit, LoggedCommit, Scan};
pub(crate) use trial_merge::{is_trial_merge_of, pull_request_head};
pub use version::{FileAttributes, FileKind, FileVersions};

#[cfg(doc)]
use crate::Error;
use crate::Result;

/// The hunks of some files, by path.
pub type HunksByPath = HashMap<String, Vec<Hunk>>;

/// A source of facts about commits and the changes between them.
pub trait GitFacts {
    /// The commit that `revision` names, with tags peeled.
    fn resolve(&self, revision: &str) -> Result<Option<CommitId>>;

    /// The checked-out branch without `refs/heads/`, or `None` when `HEAD` is detached.
    fn branch(&self) -> Result<Option<String>>;

    /// All best common ancestors, first the one that `git merge-base` prints.
    fn merge_bases(&self, one: &CommitId, other: &CommitId) -> Result<Vec<CommitId>>;

    /// The whole diff of `range`.
    fn diff(&self, range: &CommitRange, dialect: Dialect) -> Result<Arc<Diff>>;

    /// The files that `range` changes, in Git's order. Override it to avoid diffing their content.
    fn changed_files(&self, range: &CommitRange, renames: Renames) -> Result<Arc<[FileChange]>> {
        let dialect = if renames == Renames::Gitlab { Dialect::Gitlab } else { Dialect::Canonical };
        Ok(self.diff(range, dialect)?.files.iter().map(|file| file.change.clone()).collect())
    }

    /// The hunks of at least those of `paths` that `range` changes. Override it to diff only them.
    fn hunks(
        &self,
        range: &CommitRange,
        dialect: Dialect,
        paths: &[&str],
    ) -> Result<Arc<HunksByPath>> {
        let _ = paths;
        let diff = self.diff(range, dialect)?;
        Ok(Arc::new(
            diff.files.iter().map(|file| (file.change.path.clone(), file.hunks.clone())).collect(),
        ))
    }

    /// Writes the patch of `range`, byte for byte as its [`diff`](Self::diff) has it.
    fn write_patch(&self, range: &CommitRange, dialect: Dialect, out: &mut dyn Write)
    -> Result<()>;

    /// The kinds and the attributes of the changed files of `range`, by their paths. A plain file with no
    /// attribute needs no entry.
    fn versions(&self, range: &CommitRange) -> Result<HashMap<String, FileVersions>>;

    /// The hunks between two texts as GitHub would show them, whatever characters they hold.
    fn compare(&self, old: &str, new: &str) -> Result<Vec<Hunk>>;

    /// The files of `commit`.
    fn files_of(&self, commit: &CommitId) -> Result<Box<dyn Tree + '_>>;

    /// The first line of the message of `commit`.
    fn subject(&self, commit: &CommitId) -> Result<String>;

    /// When `commit` was made, in seconds since 1970.
    fn committed_at(&self, commit: &CommitId) -> Result<i64>;

    /// What `git rev-parse --short` prints.
    fn abbreviate(&self, commit: &CommitId) -> Result<String>;

    /// What `scan` finds in each regular file of `commit` that `paths` select, in Git's order. They
    /// are pathspecs from the root, and none means all files.
    fn scan(
        &self,
        commit: &CommitId,
        paths: &[String],
        scan: &Scan<'_>,
    ) -> Result<Vec<Vec<GrepHit>>>;

    /// What `git log --since=@<since> <tip> -- <paths>` lists.
    fn log(&self, tip: &CommitId, since: i64, paths: &[String]) -> Result<Vec<LoggedCommit>>;

    /// The full names of the refs below `folder`, which ends in `/`.
    fn refs_below(&self, folder: &str) -> Result<Vec<String>>;

    /// The URL of `origin`, as configured.
    fn origin_url(&self) -> Option<String>;

    /// The same after any `url.<base>.insteadOf`, as `git remote get-url` prints it.
    fn expanded_origin_url(&self) -> Option<String>;

    /// The branch that `refs/remotes/origin/HEAD` points at.
    fn origin_head(&self) -> Result<Option<String>>;

    /// Whether anything is not committed.
    fn is_dirty(&self) -> Result<bool>;

    /// The commit that `work` would make.
    fn with_uncommitted(&self, work: Uncommitted) -> Result<PendingCommit<'_>>;

    /// Whether history is cut short, so that a commit or merge base that is absent may yet exist.
    fn is_shallow(&self) -> Result<bool>;

    /// Fails if local state, such as a replace ref or a diff driver, could make the repository's own
    /// `git` give other answers than the provider's.
    fn require_canonical(&self) -> Result<()>;
}

/// Where a change that is not committed ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Uncommitted {
    /// At the index: what `git commit` would commit.
    Staged,
    /// At the files on disk: what it would after `git add --all`.
    WorkTree,
}

/// The commit that uncommitted work would make.
pub struct PendingCommit<'a> {
    /// The repository as if it had that commit. Before the first commit, its `HEAD` is one with no files.
    pub git: Box<dyn GitFacts + 'a>,
    /// The id that it has there.
    pub id: CommitId,
    /// Whether it would be the first, so that its parent is made up too.
    pub is_first: bool,
    /// The files that may have changed on disk, and that Git stores through a filter program. They are
    /// as the index has them.
    pub filtered: Vec<String>,
    /// The submodules that have uncommitted work of their own.
    pub dirty_submodules: Vec<String>,
}

impl fmt::Debug for PendingCommit<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PendingCommit").field("id", &self.id).finish_non_exhaustive()
    }
}

/// Whose settings decide which files count as renamed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Renames {
    /// Those of the canonical diff: 50% similarity, and no limit.
    Canonical,
    /// The user's `diff.renames` and `diff.renameLimit`.
    Configured,
    /// GitLab's: 30% similarity.
    Gitlab,
}

/// The files of one commit, or of a work tree.
pub trait Tree {
    /// The content of the file at `path`, counted from the root.
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>>;

    /// The path of every file, in byte order. Paths that are not UTF-8 are left out.
    fn paths(&self) -> Result<Vec<String>>;

    /// Whether `path` is a symbolic link, whose content is its target. Override it if these files can have any.
    fn is_link(&self, path: &str) -> Result<bool> {
        let _ = path;
        Ok(false)
    }

    /// Whether `path` is a submodule. Override it if these files can have any.
    fn is_submodule(&self, path: &str) -> Result<bool> {
        let _ = path;
        Ok(false)
    }
}
