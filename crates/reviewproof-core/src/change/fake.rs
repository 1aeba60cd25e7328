//! A change for tests, with no Git behind it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::git::{
    CommitId, CommitRange, Dialect, Diff, Edit, FileChange, FileDiff, FileStatus, GitFacts, Hunk,
    Tree,
};
use crate::{Change, Digest, Result};

#[derive(Default)]
struct Files(BTreeMap<String, String>);

#[derive(Default)]
pub(crate) struct FakeRepo {
    base: Files,
    head: Files,
    diffs: Vec<FileDiff>,
}

impl FakeRepo {
    /// Each file is given whole, with `+` before an added line and `-` before a deleted one.
    pub(crate) fn new(files: &[(&str, &str)]) -> Self {
        let mut repo = Self::default();
        for (path, marked) in files {
            let (mut texts, mut next, mut edits) =
                ([String::new(), String::new()], [1, 1], Vec::<Edit>::new());
            for line in marked.split_inclusive('\n') {
                let start = next;
                for side in (0..2).filter(|side| !line.starts_with(['+', '-'][*side])) {
                    texts[side] += line.strip_prefix(['+', '-']).unwrap_or(line);
                    next[side] += 1;
                }
                match edits.last_mut() {
                    _ if !line.starts_with(['+', '-']) => {}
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
            let hunks = Hunk::around(&edits, 1..next[0], Dialect::Github).collect();
            let diff = FileDiff::new(
                FileChange::new(*path, status, None),
                Some((0, 0)),
                Digest::of(b""),
                hunks,
            );
            repo.diffs.extend((!edits.is_empty()).then_some(diff));
            for (files, text) in [&mut repo.base, &mut repo.head].into_iter().zip(texts) {
                files.0.extend((!text.is_empty()).then(|| ((*path).to_owned(), text)));
            }
        }
        repo
    }

    pub(crate) fn change(&self) -> Change<'_> {
        let [base, head] = ["a", "b"].map(|digit| digit.repeat(40).parse().unwrap());
        Change::in_repository(self, CommitRange { base, head }, &self.base, &self.head).unwrap()
    }
}

impl Tree for Files {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.0.get(path).map(|text| text.clone().into()))
    }

    fn paths(&self) -> Result<Vec<String>> {
        Ok(self.0.keys().cloned().collect())
    }
}

impl GitFacts for FakeRepo {
    fn resolve(&self, _: &str) -> Result<Option<CommitId>> {
        Ok(None)
    }

    fn branch(&self) -> Result<Option<String>> {
        Ok(None)
    }

    fn merge_bases(&self, _: &CommitId, _: &CommitId) -> Result<Vec<CommitId>> {
        Ok(Vec::new())
    }

    fn diff(&self, _: &CommitRange, _: Dialect) -> Result<Arc<Diff>> {
        Ok(Arc::new(Diff::new(Digest::of(b""), self.diffs.clone())))
    }
}
