//! What the reviewer had before it, where that is not the head.

use std::rc::Rc;
use std::sync::Arc;

use super::{Change, OmissionReason, OmittedFile, Origin};
use crate::Result;
use crate::citation::{FileText, Resolver};
use crate::git::{CommitId, CommitRange, Dialect, HunksByPath, PendingCommit, Tree};
use crate::order::Order;

#[derive(Default)]
pub(super) struct Checkout<'a> {
    trial_merge: Option<(CommitId, Resolver<'a>)>,
    seen_by: SeenBy,
    work_tree: Option<Resolver<'a>>,
    /// The head's id is not that of a commit that anybody has.
    pub(super) is_uncommitted: bool,
    /// Nor is the base's.
    pub(super) is_first: bool,
    left_on_disk: Vec<OmittedFile>,
}

/// Who saw a trial merge.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum SeenBy {
    #[default]
    All,
    /// It is only checked out, and the caller named the head. A model is given that.
    Tools,
}

impl<'a> Change<'a> {
    /// Says that a reviewer saw `merge`, a trial merge of the head, which has `files`.
    pub(super) fn seen_in(mut self, (merge, by): (CommitId, SeenBy), files: &'a dyn Tree) -> Self {
        self.checkout.seen_by = by;
        self.checkout.trial_merge = Some((merge, Resolver::new(files)));
        self
    }

    /// Says that the commit is checked out, and gives the files on disk.
    pub(super) fn checked_out(mut self, files: &'a dyn Tree) -> Self {
        self.checkout.work_tree = Some(Resolver::new(files));
        self
    }

    /// Says that the head stands for work that is not committed, so that its id is never shown.
    pub(super) fn uncommitted(mut self, pending: &PendingCommit<'_>) -> Self {
        let lists = [
            (&pending.filtered, OmissionReason::Filtered),
            (&pending.dirty_submodules, OmissionReason::DirtySubmodule),
        ];
        for (paths, reason) in lists {
            let files = paths.iter().map(|path| OmittedFile { path: path.clone(), reason });
            self.checkout.left_on_disk.extend(files);
        }
        self.checkout.left_on_disk.order_by(|one, other| one.path.cmp(&other.path));
        (self.checkout.is_uncommitted, self.checkout.is_first) = (true, pending.is_first);
        self
    }

    /// The uncommitted work that is not in the change, by path.
    pub(crate) fn left_on_disk(&self) -> &[OmittedFile] {
        &self.checkout.left_on_disk
    }

    /// Whether `path` may be otherwise on disk, and is not read from there.
    pub(crate) fn is_filtered(&self, path: &str) -> bool {
        let files = self.left_on_disk();
        let found = files.binary_search_by(|file| file.path.as_str().cmp(path));
        found.is_ok_and(|index| files[index].reason == OmissionReason::Filtered)
    }

    pub(crate) fn is_uncommitted(&self) -> bool {
        self.checkout.is_uncommitted
    }

    pub(crate) fn trial_merge(&self) -> Option<&CommitId> {
        self.checkout.trial_merge.as_ref().map(|(commit, _)| commit)
    }

    /// Whether a reviewer that names no commit saw the trial merge, if there is one.
    pub(crate) fn is_merge_seen(&self, is_tool: bool) -> bool {
        is_tool || self.checkout.seen_by == SeenBy::All
    }

    /// The text in the trial merge, if there is one.
    pub(crate) fn merged_text(&self, path: &str) -> Result<Option<Rc<FileText>>> {
        self.checkout.trial_merge.as_ref().map_or(Ok(None), |(_, files)| files.file(path))
    }

    /// The hunks from the trial merge to the head, for at least `paths`.
    pub(crate) fn unmerging_hunks(&self, paths: &[&str]) -> Result<Arc<HunksByPath>> {
        let (Origin::Repository { git, range, .. }, Some(merge)) =
            (&self.origin, self.trial_merge())
        else {
            return Ok(Arc::default());
        };
        git.hunks(
            &CommitRange { base: merge.clone(), head: range.head.clone() },
            Dialect::Github,
            paths,
        )
    }

    /// The text on disk, if it is known and is not the checked-out commit's.
    pub(crate) fn uncommitted_text(&self, path: &str) -> Result<Option<Rc<FileText>>> {
        // This only explains a decision, so a file that cannot be read stops nothing.
        let on_disk = self.checkout.work_tree.as_ref().and_then(|files| files.file(path).ok()?);
        let Some(on_disk) = on_disk else { return Ok(None) };
        let committed = self.merged_text(path)?.or(self.new_text(path)?);
        let is_same = committed.is_some_and(|it| {
            it.text() == on_disk.text() || it.text().lines().eq(on_disk.text().lines())
        });
        Ok((!is_same).then_some(on_disk))
    }
}
