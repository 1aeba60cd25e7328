//! A history of two commits, for tests and fuzzing.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::sync::Arc;

use super::{
    CommitId, CommitRange, Dialect, Diff, Edit, FileChange, FileDiff, FileStatus, FileVersions,
    GitFacts, GrepHit, Hunk, LoggedCommit, PendingCommit, Scan, Tree, Uncommitted,
};
use crate::{Digest, Error, MemoryHost, Result, codes};

/// The commit of `main`.
pub const BASE: &str = "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa";
/// The commit of `topic`, which is checked out.
pub const HEAD: &str = "bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb";

type Files = BTreeMap<String, Vec<u8>>;

/// The branch `topic`, one commit after `main`.
#[derive(Clone, Debug)]
pub struct FakeRepo {
    /// The name of that branch.
    pub branch: &'static str,
    /// Its commit.
    pub head: &'static str,
    /// Whether there is said to be uncommitted work.
    pub is_dirty: bool,
    /// The URL of `origin`.
    pub origin: Option<String>,
    versions: [Files; 2],
    diffs: Vec<FileDiff>,
}

impl FakeRepo {
    /// Each file is given whole, with `+` before an added line and `-` before a deleted one.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let (versions, diffs) = Default::default();
        let empty =
            Self { branch: "topic", head: HEAD, is_dirty: false, origin: None, versions, diffs };
        files.iter().fold(empty, |repo, (path, marked)| repo.with(path, marked.as_bytes()))
    }

    /// With one more file, which is `marked` as for [`new`](Self::new).
    #[must_use]
    pub fn with(mut self, path: &str, marked: &[u8]) -> Self {
        let (mut texts, mut next, mut edits) = ([vec![], vec![]], [1, 1], Vec::<Edit>::new());
        for line in marked.split_inclusive(|byte| *byte == b'\n') {
            let (start, is_edit) = (next, b"+-".contains(&line[0]));
            for side in (0..2).filter(|side| line[0] != b"+-"[*side]) {
                texts[side].extend(&line[usize::from(is_edit)..]);
                next[side] += 1;
            }
            match edits.last_mut() {
                _ if !is_edit => {}
                Some(edit) if [edit.old.end, edit.new.end] == start => {
                    [edit.old.end, edit.new.end] = next
                }
                _ => edits.push(Edit { old: start[0]..next[0], new: start[1]..next[1] }),
            }
        }
        let status = match next {
            [1, _] => FileStatus::Added,
            [_, 1] => FileStatus::Removed,
            _ => FileStatus::Modified,
        };
        if !edits.is_empty() {
            let counts = edits.iter().fold((0, 0), |(added, deleted), Edit { old, new }| {
                (added + new.end - new.start, deleted + old.end - old.start)
            });
            let hunks = Hunk::around(&edits, 1..next[0], Dialect::Github).collect();
            let change = FileChange::new(path, status, None);
            self.diffs.push(FileDiff::new(change, Some(counts), Digest::of(b""), hunks));
        }
        for (files, text) in self.versions.iter_mut().zip(texts) {
            files.extend((!text.is_empty()).then(|| (path.to_owned(), text)));
        }
        self
    }

    /// A host on which `topic` is checked out.
    pub fn host(self) -> MemoryHost {
        MemoryHost { files: self.versions[1].clone().into(), ..MemoryHost::with_git(self) }
    }

    fn version(&self, commit: &CommitId) -> &Files {
        &self.versions[usize::from(commit.as_str() != BASE)]
    }
}

fn lacks<T>(what: &str) -> Result<T> {
    let message = format!("the made-up history has no {what}");
    Err(Error::new(codes::NOT_A_REPOSITORY, message, "use a real repository"))
}

impl Tree for &Files {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.get(path).cloned())
    }

    fn paths(&self) -> Result<Vec<String>> {
        Ok(self.keys().cloned().collect())
    }
}

impl GitFacts for FakeRepo {
    fn resolve(&self, revision: &str) -> Result<Option<CommitId>> {
        let id = match revision.rsplit('/').next() {
            Some(name) if ["HEAD", self.branch].contains(&name) => Some(self.head),
            Some("main") => Some(BASE),
            _ => [BASE, self.head]
                .into_iter()
                .find(|id| revision.len() > 6 && id.starts_with(revision)),
        };
        Ok(id.and_then(|id| id.parse().ok()))
    }

    fn branch(&self) -> Result<Option<String>> {
        Ok(Some(self.branch.to_owned()))
    }

    fn merge_bases(&self, one: &CommitId, other: &CommitId) -> Result<Vec<CommitId>> {
        Ok(vec![if one.as_str() == BASE { one } else { other }.clone()])
    }

    fn diff(&self, range: &CommitRange, _: Dialect) -> Result<Arc<Diff>> {
        let files = if range.base == range.head { Vec::new() } else { self.diffs.clone() };
        Ok(Arc::new(Diff::new(Digest::of(b""), files)))
    }

    fn write_patch(&self, _: &CommitRange, _: Dialect, _: &mut dyn Write) -> Result<()> {
        lacks("patch")
    }

    fn versions(&self, _: &CommitRange) -> Result<HashMap<String, FileVersions>> {
        Ok(HashMap::new())
    }

    fn compare(&self, _: &str, _: &str) -> Result<Vec<Hunk>> {
        lacks("way to compare texts")
    }

    fn files_of(&self, commit: &CommitId) -> Result<Box<dyn Tree + '_>> {
        Ok(Box::new(self.version(commit)))
    }

    fn subject(&self, _: &CommitId) -> Result<String> {
        Ok(String::new())
    }

    fn committed_at(&self, _: &CommitId) -> Result<i64> {
        Ok(0)
    }

    fn abbreviate(&self, commit: &CommitId) -> Result<String> {
        Ok(format!("{commit:.7}"))
    }

    fn scan(&self, commit: &CommitId, _: &[String], scan: &Scan<'_>) -> Result<Vec<Vec<GrepHit>>> {
        self.version(commit).iter().map(|(path, content)| scan(path, content, false)).collect()
    }

    fn log(&self, tip: &CommitId, _: i64, _: &[String]) -> Result<Vec<LoggedCommit>> {
        Ok(vec![LoggedCommit::new(tip.clone(), 0, String::new())])
    }

    fn refs_below(&self, _: &str) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn origin_url(&self) -> Option<String> {
        self.origin.clone()
    }

    fn expanded_origin_url(&self) -> Option<String> {
        self.origin_url()
    }

    fn origin_head(&self) -> Result<Option<String>> {
        Ok(Some("main".to_owned()))
    }

    fn is_dirty(&self) -> Result<bool> {
        Ok(self.is_dirty)
    }

    fn with_uncommitted(&self, _: Uncommitted) -> Result<PendingCommit<'_>> {
        lacks("uncommitted work")
    }

    fn is_shallow(&self) -> Result<bool> {
        Ok(false)
    }

    fn require_canonical(&self) -> Result<()> {
        Ok(())
    }
}
