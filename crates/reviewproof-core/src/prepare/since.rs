//! What differs from the change as it was reviewed at an earlier head.
//!
//! The diff between the two heads also has whatever a rebase brought in. So it only chooses among the
//! change's own lines, which keep the numbers that a forge takes. What was left out then counts as new.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::rc::Rc;

use super::globs::Globs;
use super::rows::FORGE_CONTEXT;
use super::survey::{Patch, SurveyedFile, survey};
use crate::citation::FileText;
use crate::git::revision::merge_bases;
use crate::git::{CommitId, CommitRange, Edit, FileChange, FileStatus, GitFacts, Hunk, Renames};
use crate::order::Order;
use crate::{Change, Error, Result, codes};

/// The part of one file's patch that is to be reviewed.
pub(super) struct News {
    /// The runs of lines at the head to show, by their starts.
    pub(super) runs: Vec<Range<u64>>,
    /// `None` if nothing was reviewed before.
    pub(super) history: Option<History>,
}

/// How one file came from its reviewed version to the present one.
pub(super) struct History {
    pub(super) reviewed: Rc<FileText>,
    /// The lines that an earlier push added and a later one removed: the present line that each stood
    /// before, and its number in `reviewed`.
    pub(super) withdrawn: Vec<(u64, u64)>,
    /// From the earlier head to this one.
    push: Edits,
    /// From the earlier base to the earlier head.
    earlier: Edits,
    /// From the earlier base to this one.
    upstream: Edits,
}

impl News {
    pub(super) fn all(patch: &Patch) -> Self {
        Self { runs: patch.hunks.iter().map(Hunk::new_range).collect(), history: None }
    }

    fn since(git: &dyn GitFacts, earlier: &Patch, now: &Patch) -> Result<Self> {
        let between = |old: &FileText, new: &FileText| {
            git.compare(old.text(), new.text()).map(|hunks| Edits::of(&hunks))
        };
        let (push, upstream) = (between(&earlier.new, &now.new)?, between(&earlier.old, &now.old)?);
        let (reviewed, earlier) = (earlier.new.clone(), Edits::of(&earlier.hunks));
        let gone = |edit: &Edit| {
            edit.old.clone().map({
                let at = edit.new.start;
                move |number| (at, number)
            })
        };
        let mut withdrawn = Vec::from_iter(push.0.iter().flat_map(gone));
        withdrawn.retain(|(_, number)| earlier.origin(*number).is_none());
        let history = History { reviewed, withdrawn, push, earlier, upstream };

        let change = Edits::of(&now.hunks);
        let added =
            change.0.iter().flat_map(|edit| edit.new.clone()).filter(|it| history.adds(*it));
        let deleting =
            change.0.iter().filter(|edit| edit.old.clone().any(|it| history.deletes(it)));
        let gaps =
            deleting.map(|edit| edit.new.start).chain(history.withdrawn.iter().map(|(at, _)| *at));
        let spots = added
            .chain(history.restored(&change))
            .map(|it| it..it + 1)
            .chain(gaps.map(|at| at..at));
        let around =
            |spot: Range<u64>| spot.start.saturating_sub(FORGE_CONTEXT)..spot.end + FORGE_CONTEXT;
        let mut runs: Vec<_> = spots.map(around).collect();
        runs.order_by_key(|run| run.start);
        Ok(Self { runs, history: Some(history) })
    }
}

impl History {
    /// Whether the added line `number` is new.
    pub(super) fn adds(&self, number: u64) -> bool {
        self.push.origin(number).is_none_or(|before| self.earlier.origin(before).is_some())
    }

    /// Whether the deletion of line `number` of the base is new.
    pub(super) fn deletes(&self, number: u64) -> bool {
        self.upstream.origin(number).is_none_or(|before| !self.earlier.deletes(before))
    }

    /// The lines that the push brought, and that neither the `change` nor the upstream adds: it had deleted them.
    fn restored(&self, change: &Edits) -> impl Iterator<Item = u64> {
        let brought = self.push.0.iter().flat_map(|edit| edit.new.clone());
        brought.filter(|number| {
            change.origin(*number).and_then(|it| self.upstream.origin(it)).is_some()
        })
    }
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

/// A file that the change no longer touches, and that is not as it was reviewed.
pub(super) struct TakenBack {
    pub(super) path: String,
    /// It has no hunks.
    pub(super) patch: Patch,
    pub(super) news: News,
}

/// The change as it was at an earlier head.
pub(super) struct Reviewed<'a> {
    git: &'a dyn GitFacts,
    /// By their paths then. A file is taken out once it has been compared.
    files: BTreeMap<String, SurveyedFile>,
    /// The files that differ between the two heads, by their paths then.
    pushed: HashMap<String, FileChange>,
    /// The path then of each file that has been renamed since.
    old_paths: HashMap<String, String>,
}

impl<'a> Reviewed<'a> {
    pub(super) fn at(head: CommitId, change: &Change<'a>, globs: &Globs) -> Result<Self> {
        let Some((git, now)) = change.repository() else {
            return Err(Error::argument("since", "a diff has no history", "give `base` instead"));
        };
        let Some(base) = merge_bases(git, &now.base, &head)?.into_iter().next() else {
            let message = format!("`{head}` shares no history with the change");
            return Err(Error::new(codes::NO_MERGE_BASE, message, "leave `since` out"));
        };
        let push = CommitRange { base: head.clone(), head: now.head.clone() };
        let push = git.changed_files(&push, Renames::Canonical)?;
        let (old, new) = (git.files_of(&base)?, git.files_of(&head)?);
        let files = survey(
            &Change::in_repository(
                git,
                (CommitRange { base, head }, Default::default()),
                &*old,
                &*new,
            )?,
            globs,
        )?;

        let then = |file: &FileChange| file.previous_path.as_ref().unwrap_or(&file.path).clone();
        let renamed = |file: &FileChange| Some((file.path.clone(), file.previous_path.clone()?));
        Ok(Self {
            git,
            files: files.into_iter().map(|file| (file.change.path.clone(), file)).collect(),
            pushed: push.iter().map(|file| (then(file), file.clone())).collect(),
            old_paths: push.iter().filter_map(renamed).collect(),
        })
    }

    /// What is new in `file`, if anything is. One that is left out has no lines to be new.
    pub(super) fn news(&mut self, file: &SurveyedFile) -> Result<Option<News>> {
        let path = &file.change.path;
        let earlier = self.files.remove(self.old_paths.get(path).unwrap_or(path));
        let Ok(patch) = &file.content else { return Ok(None) };
        let Some(SurveyedFile { change, kinds, content: Ok(reviewed) }) = earlier else {
            return Ok(Some(News::all(patch)));
        };
        let news = News::since(self.git, &reviewed, patch)?;
        let is_the_same = news.runs.is_empty() && change == file.change && kinds == file.kinds;
        Ok((!is_the_same).then_some(news))
    }

    /// The files that were reviewed, and that [`news`](Self::news) has not been asked about.
    pub(super) fn taken_back(self, change: &Change<'_>) -> Result<Vec<TakenBack>> {
        let mut files = Vec::new();
        for (path, file) in self.files {
            let (Some(push), Ok(reviewed)) = (self.pushed.get(&path), &file.content) else {
                continue;
            };
            let is_gone = push.status == FileStatus::Removed;
            let text = if is_gone || reviewed.hunks.is_empty() {
                None
            } else {
                change.new_text(&push.path)?
            };
            let text = text.unwrap_or_else(|| Rc::new(FileText::new(Vec::new())));
            let patch = Patch { old: text.clone(), new: text, hunks: Vec::new() };
            let news = News::since(self.git, reviewed, &patch)?;
            files.push(TakenBack { path: push.path.clone(), patch, news });
        }
        Ok(files)
    }
}
