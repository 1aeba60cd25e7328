//! The facts that the rules ask of Git, and the traits through which they ask.
//!
//! In these traits "absent" is `Ok(None)` or an empty list, and "could not read" is an [`Error`].
//! They gain only methods that have a default.

mod commit;
mod diff;
pub(crate) mod hunk_reader;
mod path;
pub(crate) mod revision;
mod trial_merge;

use std::collections::HashMap;
use std::sync::Arc;

pub use commit::{CommitId, CommitRange};
pub use diff::{Dialect, Diff, Edit, FileChange, FileDiff, FileStatus, Hunk, Side};
#[doc(hidden)]
pub use hunk_reader::read_hunks;
#[doc(hidden)]
pub use path::is_repository_path;
pub(crate) use path::{PATH_PATTERN, RepoPath, unquote};
pub use revision::{resolve_commit, resolve_from_merge_base, resolve_range};
#[doc(hidden)]
pub use trial_merge::pull_request_head;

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
        let _ = renames;
        Ok(self
            .diff(range, Dialect::Canonical)?
            .files
            .iter()
            .map(|file| file.change.clone())
            .collect())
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

    /// The first line of the message of `commit`. Override it to have GitHub's trial merges recognised.
    fn subject(&self, commit: &CommitId) -> Result<Option<String>> {
        let _ = commit;
        Ok(None)
    }

    /// When `commit` was made, in seconds. It orders the reviews that other programs wrote across a rebase.
    fn committed_at(&self, commit: &CommitId) -> Result<Option<i64>> {
        let _ = commit;
        Ok(None)
    }

    /// The full names of the refs below `folder`, which ends in `/`.
    fn refs_below(&self, folder: &str) -> Result<Vec<String>> {
        let _ = folder;
        Ok(Vec::new())
    }

    /// The files of `commit`, if this source can read files. Without them some warnings are not given,
    /// and no blocker's code is shown to be gone.
    fn files_of(&self, commit: &CommitId) -> Result<Option<Box<dyn Tree + '_>>> {
        let _ = commit;
        Ok(None)
    }

    /// The changed files of `range` that an attribute calls generated (`true`), or written by hand.
    fn generated(&self, range: &CommitRange) -> Result<HashMap<String, bool>> {
        let _ = range;
        Ok(HashMap::new())
    }

    /// Whether history is cut short, so that a commit or merge base that is absent may yet exist.
    fn is_shallow(&self) -> Result<bool> {
        Ok(false)
    }

    /// Fails if local state, such as a replace ref or a diff driver, could make the repository's own
    /// `git` give other answers than the provider's.
    fn require_canonical(&self) -> Result<()> {
        Ok(())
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
}

/// The files of one commit, or of a work tree.
pub trait Tree {
    /// The content of the file at `path`, counted from the root.
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>>;

    /// The path of every file, in byte order. Paths that are not UTF-8 are left out.
    fn paths(&self) -> Result<Vec<String>>;
}
