//! What is new in a change since an earlier head.
//!
//! The diff between the two heads also has whatever a rebase brought in. So it only chooses among the
//! change's own lines, which keep the numbers that a forge takes.

use std::collections::HashMap;
use std::sync::Arc;

use crate::citation::{FileText, Lines};
use crate::git::revision::merge_bases;
use crate::git::{
    CommitId, CommitRange, Dialect, Edit, FileChange, GitFacts, Hunk, HunksByPath, Renames, Tree,
};
use crate::{Change, Error, Result, codes};

/// The part of one file's change that is to be reviewed.
pub(super) struct News<'a> {
    pub(super) hunks: Vec<&'a Hunk>,
    /// The lines that an earlier push added and a later one removed, each with the line that it stood before.
    pub(super) withdrawn: Vec<(u64, String)>,
    /// `None` if nothing was reviewed before.
    history: Option<History>,
}

impl<'a> News<'a> {
    pub(super) fn all(hunks: &'a [Hunk]) -> Self {
        Self { hunks: hunks.iter().collect(), withdrawn: Vec::new(), history: None }
    }

    /// Whether the added line `number` is new.
    pub(super) fn adds(&self, number: u64) -> bool {
        self.history.as_ref().is_none_or(|it| it.push.origin(number).is_none())
    }

    /// Whether the deletion of line `number` of the base is new.
    pub(super) fn deletes(&self, number: u64) -> bool {
        let Some(History { earlier, upstream, .. }) = &self.history else { return true };
        upstream.origin(number).is_none_or(|before| !earlier.deletes(before))
    }
}

/// The edits of one file along the three ranges of [`Pushes`].
struct History {
    push: Edits,
    earlier: Edits,
    upstream: Edits,
}

struct Edits(Vec<Edit>);

impl Edits {
    fn of(hunks: &[Hunk]) -> Self {
        Self(hunks.iter().flat_map(|hunk| hunk.edits.clone()).collect())
    }

    /// The old number of the new line `number`, unless it is added.
    fn origin(&self, number: u64) -> Option<u64> {
        let begun = self.0.partition_point(|edit| edit.new.start <= number);
        let Some(edit) = self.0[..begun].last() else { return Some(number) };
        number.checked_sub(edit.new.end).map(|below| edit.old.end + below)
    }

    fn deletes(&self, number: u64) -> bool {
        let edit = self.0.get(self.0.partition_point(|edit| edit.old.end <= number));
        edit.is_some_and(|edit| edit.old.contains(&number))
    }
}

/// The files of one range, and the hunks of those that matter.
struct Step {
    files: HashMap<String, FileChange>,
    hunks: Arc<HunksByPath>,
}

impl Step {
    fn new(git: &dyn GitFacts, base: &CommitId, head: &CommitId, paths: &[&str]) -> Result<Self> {
        let range = CommitRange { base: base.clone(), head: head.clone() };
        let files = git.changed_files(&range, Renames::Canonical)?;
        let files = files.iter().map(|file| (file.path.clone(), file.clone())).collect();
        Ok(Self { files, hunks: git.hunks(&range, Dialect::Github, paths)? })
    }

    /// What the file `path` was called before.
    fn old_path<'p>(&'p self, path: &'p str) -> &'p str {
        self.files.get(path).and_then(|file| file.previous_path.as_deref()).unwrap_or(path)
    }

    fn edits(&self, path: &str) -> Edits {
        Edits::of(self.hunks.get(path).map_or(&[], Vec::as_slice))
    }
}

pub(super) struct Pushes<'a> {
    /// From the earlier head to this one.
    push: Step,
    /// From the earlier base to the earlier head.
    earlier: Step,
    /// From the earlier base to this one.
    upstream: Step,
    reviewed: Box<dyn Tree + 'a>,
}

impl<'a> Pushes<'a> {
    /// The history of `files` since the head `reviewed`.
    pub(super) fn new(
        change: &Change<'a>,
        reviewed: &CommitId,
        files: &[&FileChange],
    ) -> Result<Self> {
        let Some((git, now)) = change.repository() else {
            return Err(Error::argument("since", "a diff has no history", "give `base` instead"));
        };
        let Some(old_base) = merge_bases(git, &now.base, reviewed)?.into_iter().next() else {
            let message = format!("`{reviewed}` shares no history with the change");
            return Err(Error::new(codes::NO_MERGE_BASE, message, "leave `since` out"));
        };
        let paths: Vec<_> = files.iter().map(|file| file.path.as_str()).collect();
        let push = Step::new(git, reviewed, &now.head, &paths)?;
        let reviewed_paths: Vec<_> = paths.iter().map(|path| push.old_path(path)).collect();
        let base_paths: Vec<_> = files.iter().filter_map(|file| file.old_path()).collect();
        Ok(Self {
            earlier: Step::new(git, &old_base, reviewed, &reviewed_paths)?,
            upstream: Step::new(git, &old_base, &now.base, &base_paths)?,
            reviewed: git.files_of(reviewed)?,
            push,
        })
    }

    /// What is new in `file`, which has `hunks`, if anything is.
    pub(super) fn news<'h>(
        &self,
        file: &FileChange,
        hunks: &'h [Hunk],
    ) -> Result<Option<News<'h>>> {
        let reviewed_path = self.push.old_path(&file.path);
        let history = History {
            push: self.push.edits(&file.path),
            earlier: self.earlier.edits(reviewed_path),
            upstream: self.upstream.edits(file.old_path().unwrap_or(&file.path)),
        };
        let mut withdrawn = self.withdrawn(reviewed_path, &history)?;
        let restored = history.restored(&Edits::of(hunks));
        let mut news = News { history: Some(history), ..News::all(&[]) };

        let meets = |hunk: &Hunk, line: u64| {
            (hunk.new_range().start..=hunk.new_range().end).contains(&line)
        };
        let is_new = |hunk: &&Hunk| {
            let first = hunk.new_range().start;
            let next_withdrawn = withdrawn.get(withdrawn.partition_point(|(at, _)| *at < first));
            let next_restored = restored.get(restored.partition_point(|at| *at < first));
            let mut others = next_withdrawn.map(|(at, _)| at).into_iter().chain(next_restored);
            others.any(|at| meets(hunk, *at))
                || hunk.edits.iter().any(|Edit { old, new }| {
                    new.clone().any(|it| news.adds(it)) || old.clone().any(|it| news.deletes(it))
                })
        };
        let chosen: Vec<_> = hunks.iter().filter(is_new).collect();
        withdrawn.retain(|(at, _)| {
            let hunk = chosen.get(chosen.partition_point(|hunk| hunk.new_range().end < *at));
            hunk.is_some_and(|hunk| meets(hunk, *at))
        });
        // A file with no lines to compare is new if the push touched it at all.
        let is_touched = self.push.files.contains_key(&file.path);
        let is_moved = reviewed_path != file.path && file.previous_path.is_some();
        let has_news = !chosen.is_empty() || is_moved || (hunks.is_empty() && is_touched);
        (news.hunks, news.withdrawn) = (chosen, withdrawn);
        Ok(has_news.then_some(news))
    }

    fn withdrawn(&self, path: &str, history: &History) -> Result<Vec<(u64, String)>> {
        let was_added = |number: &u64| history.earlier.origin(*number).is_none();
        let gone = |edit: &Edit| {
            let at = edit.new.start;
            edit.old.clone().filter(was_added).map(move |number| (at, number))
        };
        let gone: Vec<_> = history.push.0.iter().flat_map(gone).collect();
        if gone.is_empty() {
            return Ok(Vec::new());
        }
        let text = FileText::new(self.reviewed.read(path)?.unwrap_or_default());
        let line = |(at, number)| Some((at, text.slice(Lines::one(number)?).to_owned()));
        Ok(gone.into_iter().filter_map(line).collect())
    }
}

impl History {
    /// The lines that the push brought, and that neither the `change` nor the upstream adds: it had deleted them.
    fn restored(&self, change: &Edits) -> Vec<u64> {
        let brought = self.push.0.iter().flat_map(|edit| edit.new.clone());
        let is_old = |number| change.origin(number).and_then(|it| self.upstream.origin(it));
        brought.filter(|number| is_old(*number).is_some()).collect()
    }
}
