//! What a diff says, without its text.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use super::Renames;
use crate::Digest;

const CONTEXT_LINES: u64 = 3;

keywords! {
    /// The settings that shape a diff's hunks.
    #[derive(Default)]
    pub enum Dialect {
        /// `canonical-git-diff/v1`, which digests are taken of: no indent heuristic.
        #[default]
        Canonical = "canonical",
        /// The hunks that GitHub shows and takes comments on: with the indent heuristic, and joined
        /// across one more line.
        Github = "github",
        /// The hunks that GitLab shows: with the indent heuristic, and renames from 30% similarity.
        Gitlab = "gitlab",
    }
}

impl Dialect {
    /// Which files it takes for renamed.
    #[doc(hidden)]
    pub fn renames(self) -> Renames {
        if self == Self::Gitlab { Renames::Gitlab } else { Renames::Canonical }
    }
}

keywords! {
    /// What happened to a file.
    pub enum FileStatus {
        /// It is new.
        Added = "added",
        /// Its content, mode or type changed.
        Modified = "modified",
        /// It is gone.
        Removed = "removed",
        /// It has a new path, and perhaps new content.
        Renamed = "renamed",
    }
}

keywords! {
    /// The version of a file that a line number counts in.
    pub enum Side {
        /// The base, for a deleted line.
        Left = "LEFT",
        /// The head, for an added or unchanged line.
        Right = "RIGHT",
    }
}

/// One changed file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FileChange {
    /// The new path; for a removed file, the old one.
    pub path: String,
    /// What happened to it.
    pub status: FileStatus,
    /// The old path of a renamed file.
    pub previous_path: Option<String>,
}

impl FileChange {
    /// A change of `path`, which had `previous_path` if it was renamed.
    pub fn new(path: impl Into<String>, status: FileStatus, previous_path: Option<String>) -> Self {
        Self { path: path.into(), status, previous_path }
    }

    /// The path on the old side, if the file was there.
    pub fn old_path(&self) -> Option<&str> {
        (self.status != FileStatus::Added)
            .then(|| self.previous_path.as_deref().unwrap_or(&self.path))
    }
}

/// One changed file, with its counts, digest and hunks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FileDiff {
    /// Its path and status.
    #[serde(flatten)]
    pub change: FileChange,
    /// Whether Git treats it as binary.
    pub binary: bool,
    /// The lines added; 0 for a binary file.
    pub additions: u64,
    /// The lines deleted; 0 for a binary file.
    pub deletions: u64,
    /// The digest of the patch that Git prints when it is given this file's paths.
    pub patch_sha256: Digest,
    /// Its hunks, in order.
    pub hunks: Vec<Hunk>,
}

impl FileDiff {
    /// A file's diff. `lines` is the additions and deletions, or `None` for a binary file.
    pub fn new(
        change: FileChange,
        lines: Option<(u64, u64)>,
        patch_sha256: Digest,
        hunks: Vec<Hunk>,
    ) -> Self {
        let (additions, deletions) = lines.unwrap_or_default();
        Self { change, binary: lines.is_none(), additions, deletions, patch_sha256, hunks }
    }
}

/// The diff of a range.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Diff {
    /// The digest of the whole patch.
    pub sha256: Digest,
    /// The changed files, in the patch's order.
    pub files: Vec<FileDiff>,
}

impl Diff {
    /// A diff of `files`, whose whole patch has the digest `sha256`.
    pub fn new(sha256: Digest, files: Vec<FileDiff>) -> Self {
        Self { sha256, files }
    }
}

/// A run of changed lines: `old` gave way to `new`. Lines count from 1, and either may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The deleted lines of the old file.
    pub old: Range<u64>,
    /// The added lines of the new file.
    pub new: Range<u64>,
}

/// One hunk, with the numbers of its `@@` line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Hunk {
    /// Its first line in the old file; if it has none there, the line before.
    pub old_start: u64,
    /// How many lines of the old file it shows.
    pub old_lines: u64,
    /// Its first line in the new file; if it has none there, the line before.
    pub new_start: u64,
    /// How many lines of the new file it shows.
    pub new_lines: u64,
    /// The changes in it, between which its other lines are context.
    #[serde(skip)]
    pub edits: Vec<Edit>,
}

impl Hunk {
    /// A hunk that shows the lines `old` and `new`, counted from 1.
    pub fn new(old: Range<u64>, new: Range<u64>, edits: Vec<Edit>) -> Self {
        let numbers = |lines: Range<u64>| match lines.end.saturating_sub(lines.start) {
            0 => (lines.start.saturating_sub(1), 0),
            count => (lines.start, count),
        };
        let ((old_start, old_lines), (new_start, new_lines)) = (numbers(old), numbers(new));
        Self { old_start, old_lines, new_start, new_lines, edits }
    }

    /// The hunks that `dialect` makes of `edits`, with context from among the lines `old`.
    #[doc(hidden)]
    pub fn around(edits: &[Edit], old: Range<u64>, dialect: Dialect) -> impl Iterator<Item = Self> {
        let joined_gap = 2 * CONTEXT_LINES + u64::from(dialect == Dialect::Github);
        let groups = edits
            .chunk_by(move |edit, next| next.old.start.saturating_sub(edit.old.end) <= joined_gap);
        groups.filter_map(move |edits| {
            let (first, last) = (edits.first()?, edits.last()?);
            let before = CONTEXT_LINES.min(first.old.start.saturating_sub(old.start));
            let after = CONTEXT_LINES.min(old.end.saturating_sub(last.old.end));
            let widened =
                |start: u64, end: u64| start.saturating_sub(before)..end.saturating_add(after);
            let (old, new) =
                (widened(first.old.start, last.old.end), widened(first.new.start, last.new.end));
            Some(Self::new(old, new, edits.to_vec()))
        })
    }

    /// The lines of the old file that it shows.
    pub fn left(&self) -> Range<u64> {
        self.old_start..self.old_start.saturating_add(self.old_lines)
    }

    /// The lines of the new file that it shows.
    pub fn right(&self) -> Range<u64> {
        self.new_start..self.new_start.saturating_add(self.new_lines)
    }

    /// [`left`](Self::left), but where that is empty, at the line that the new ones come before.
    pub(crate) fn old_range(&self) -> Range<u64> {
        let shift = u64::from(self.old_lines == 0);
        self.left().start + shift..self.left().end + shift
    }

    /// The same for [`right`](Self::right).
    pub(crate) fn new_range(&self) -> Range<u64> {
        let shift = u64::from(self.new_lines == 0);
        self.right().start + shift..self.right().end + shift
    }

    /// The index of the hunk that shows `line` of the new file.
    pub(crate) fn showing(hunks: &[Self], line: u64) -> Option<usize> {
        let index = hunks.partition_point(|hunk| hunk.right().end <= line);
        hunks.get(index)?.right().contains(&line).then_some(index)
    }
}
