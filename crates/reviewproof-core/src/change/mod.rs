//! The change under review, known from a repository or from only a diff.

mod checkout;
mod contents;
mod file_list;
mod named;
mod names;
mod omission;
mod shown;
#[cfg(test)]
mod tests;
mod unified;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::citation::paths::{Files, PathIndex};
use crate::citation::{FileText, Resolver};
use crate::faults::Faults;
use crate::forge::Forge;
use crate::git::{
    CommitId, CommitRange, FileChange, FileKind, FileStatus, FileVersions, GitFacts, HunksByPath,
    Tree,
};
use crate::host::HAS_HISTORY;
use crate::json::{Json, read_lenient};
use crate::{Digest, Document, Error, Result, Warnings, limits};
use checkout::Checkout;
pub(crate) use named::NamedChange;
pub use omission::{OmissionReason, OmittedFile};
pub(crate) use shown::FileEdits;
use shown::{Patches, Shown};
pub(crate) use unified::edits_of;

/// The change under review: its files, their hunks, and their text before and after.
///
/// A repository answers every question. A diff shows only some lines of some files, and what it
/// does not show is in doubt, never absent.
pub(crate) struct Change<'a> {
    files: Arc<[FileChange]>,
    /// The index in `files` of each path, and of each path that a file was renamed from.
    indices: HashMap<String, usize>,
    origin: Origin<'a>,
    /// Whose view of a repository's commits this is.
    forge: Forge,
    checkout: Checkout<'a>,
    path_index: PathIndex,
}

enum Origin<'a> {
    Repository { git: &'a dyn GitFacts, range: CommitRange, base: Resolver<'a>, head: Resolver<'a> },
    Diff(Shown),
}

impl<'a> Change<'a> {
    /// The change of `range`, which should start at the merge base. `base` and `head` are the
    /// files of its two commits.
    pub(crate) fn in_repository(
        git: &'a dyn GitFacts,
        (range, forge): (CommitRange, Forge),
        base: &'a dyn Tree,
        head: &'a dyn Tree,
    ) -> Result<Self> {
        let files = git.changed_files(&range, forge.dialect().renames())?;
        let (base, head) = (Resolver::new(base), Resolver::new(head));
        Ok(Self { forge, ..Self::new(files, Origin::Repository { git, range, base, head }) })
    }

    /// The change that `diff` shows: a unified diff, or a forge's list of a pull request's files.
    /// Nothing can be checked against a diff that cannot be read, so its faults are an [`Error`].
    pub(crate) fn from_diff(diff: &Document) -> Result<Self> {
        let report = Faults::collect(Warnings::Ignore, |faults| {
            let source = diff.open("diff", faults);
            let Some(text) = source.lossy_text()? else { return Ok(None) };
            let patches = if is_json(&text) {
                Json::lenient(source, &text)?.and_then(|json| file_list::read(&json))
            } else {
                unified::read(source, &text)
            };
            Ok(patches.and_then(|patches| patches.bounded(source)))
        })?;
        let (files, shown) = Patches::finish(report.into_result()?);
        Ok(Self::new(files.into(), Origin::Diff(shown)))
    }

    /// The change of a diff, with whole files that settle what it does not show. `contents` is a JSON
    /// object from a path to its text at the head, or to null if there is no such file.
    fn with_contents(mut self, contents: &Document) -> Result<Self> {
        let shown = self.shown()?;
        let report = Faults::collect(Warnings::Ignore, |faults| {
            read_lenient(contents.open("contents", faults), |json| {
                Ok(json.root_object().map(|root| contents::add_all(shown, root)))
            })
        })?;
        report.into_result().map(|()| self)
    }

    /// Adds one such file: its `text` at the head, or none if it is not there.
    pub(crate) fn add_file(&mut self, path: &str, text: Option<&str>) -> Result<()> {
        Error::any(Vec::from_iter(contents::add(self.shown()?, path, text)))
    }

    fn shown(&mut self) -> Result<&mut Shown> {
        let Origin::Diff(shown) = &mut self.origin else {
            let help = "give it with `diff`, or leave it out";
            return Err(Error::argument("contents", "a repository needs no `contents`", help));
        };
        Ok(shown)
    }

    fn new(files: Arc<[FileChange]>, origin: Origin<'a>) -> Self {
        let numbered = || files.iter().zip(0..);
        let old = numbered().filter_map(|(file, index)| Some((file.previous_path.clone()?, index)));
        let indices = old.chain(numbered().map(|(file, index)| (file.path.clone(), index)));
        let (forge, checkout, path_index) = Default::default();
        Self { indices: indices.collect(), files, origin, forge, checkout, path_index }
    }

    /// The changed files, in the diff's order.
    pub(crate) fn files(&self) -> &[FileChange] {
        &self.files
    }

    /// Its commits, unless there is only a diff or it is not committed.
    pub(crate) fn range(&self) -> Option<&CommitRange> {
        self.repository().map(|(_, range)| range).filter(|_| !self.is_uncommitted())
    }

    /// What stays the same for as long as both its ends do, committed or not. A diff has none.
    pub(crate) fn id(&self) -> Option<Digest> {
        self.repository().map(|(_, range)| Digest::of(range.to_string().as_bytes()))
    }

    /// Whether there is only a diff.
    pub(crate) fn is_only_diff(&self) -> bool {
        self.repository().is_none()
    }

    #[inline(always)]
    pub(crate) fn repository(&self) -> Option<(&'a dyn GitFacts, &CommitRange)> {
        match &self.origin {
            Origin::Repository { git, range, .. } if HAS_HISTORY => Some((*git, range)),
            Origin::Repository { .. } | Origin::Diff(_) => None,
        }
    }

    /// The kinds and the attributes of the changed files. A diff has no attributes: what a forge calls
    /// generated, the change may have made it call so.
    pub(crate) fn versions(&self) -> Result<HashMap<String, FileVersions>> {
        match &self.origin {
            Origin::Repository { git, range, .. } => git.versions(range),
            Origin::Diff(shown) => Ok(shown.versions.clone()),
        }
    }

    /// Whether a diff says that `path` is binary, in place of its hunks.
    pub(crate) fn is_called_binary(&self, path: &str) -> bool {
        matches!(&self.origin, Origin::Diff(shown) if shown.binary.contains(path))
    }

    /// The submodule that `path` is in. A diff knows only those that it changes.
    pub(crate) fn submodule_around<'p>(&self, path: &'p str) -> Result<Option<&'p str>> {
        for folder in path.match_indices('/').take(limits::TREE_DEPTH).map(|(at, _)| &path[..at]) {
            let is_submodule = match &self.origin {
                Origin::Repository { head, .. } => head.is_submodule(folder)?,
                Origin::Diff(shown) => shown
                    .versions
                    .get(folder)
                    .is_some_and(|it| matches!(it.new_kind, FileKind::Submodule(_))),
            };
            if is_submodule {
                return Ok(Some(folder));
            }
        }
        Ok(None)
    }

    /// The merge base, unless there is only a diff or no commit yet.
    pub(crate) fn base(&self) -> Option<&CommitId> {
        if self.checkout.is_first { None } else { self.repository().map(|(_, range)| &range.base) }
    }

    /// The commit under review, if there is one.
    pub(crate) fn head(&self) -> Option<&CommitId> {
        self.range().map(|range| &range.head)
    }

    /// Whether `path` is known not to be at the head, when it is not among the files.
    pub(crate) fn knows_absent(&self, path: &str) -> bool {
        !matches!(&self.origin, Origin::Diff(shown) if !shown.absent.contains(path))
    }

    /// Whether a file that is not among [`files`](Self::files) is known to be unchanged.
    pub(crate) fn lists_every_file(&self) -> bool {
        !matches!(&self.origin, Origin::Diff(shown) if shown.is_cut_short)
    }

    /// The changed file that has `path`, or else the one that was renamed from it.
    pub(crate) fn file(&self, path: &str) -> Option<&FileChange> {
        self.files.get(*self.indices.get(path)?)
    }

    /// The hunks that the forge shows, for at least those of `paths` that changed. A changed file
    /// with no entry is one whose hunks the diff does not show.
    pub(crate) fn hunks(&self, paths: &[&str]) -> Result<Arc<HunksByPath>> {
        match &self.origin {
            Origin::Repository { git, range, .. } => git.hunks(range, self.forge.dialect(), paths),
            Origin::Diff(shown) => Ok(shown.hunks.clone()),
        }
    }

    /// The text at the head, whole or partial; `None` if it is known that there is no such file.
    pub(crate) fn new_text(&self, path: &str) -> Result<Option<Rc<FileText>>> {
        let is_gone = |file: &FileChange| file.status == FileStatus::Removed || file.path != path;
        match &self.origin {
            Origin::Repository { head, .. } => head.file(path),
            Origin::Diff(_) if self.file(path).is_some_and(is_gone) => Ok(None),
            Origin::Diff(shown) if shown.absent.contains(path) => Ok(None),
            Origin::Diff(shown) => Ok(Some(shown.new_text(path))),
        }
    }

    /// The content at the head, if the file is there and all of it is known.
    pub(crate) fn new_bytes(&self, path: &str) -> Result<Option<Vec<u8>>> {
        if let Origin::Repository { head, .. } = &self.origin {
            return head.bytes(path);
        }
        Ok(self.new_text(path)?.filter(|text| text.is_whole()).map(|text| text.text().into()))
    }

    /// Like [`new_text`](Self::new_text), for the same file at the base, under the name it had there.
    pub(crate) fn old_text(&self, path: &str) -> Result<Option<Rc<FileText>>> {
        let file = self.file(path);
        let Some(old_path) = file.map_or(Some(path), FileChange::old_path) else { return Ok(None) };
        match &self.origin {
            Origin::Repository { base, .. } => base.file(old_path),
            Origin::Diff(shown) => Ok(Some(shown.old_text(file.map_or(path, |file| &file.path)))),
        }
    }

    /// The content at the base of a file that a repository's change touches, if it was there.
    pub(crate) fn old_bytes(&self, path: &str) -> Result<Option<Vec<u8>>> {
        match (&self.origin, self.file(path).and_then(FileChange::old_path)) {
            (Origin::Repository { base, .. }, Some(old_path)) => base.bytes(old_path),
            _ => Ok(None),
        }
    }

    /// The paths that are known to be at the head, in byte order: with only a diff, the changed ones.
    pub(crate) fn head_paths(&self) -> Result<Vec<String>> {
        if let Origin::Repository { head, .. } = &self.origin {
            return head.paths();
        }
        let kept = self.files.iter().filter(|file| file.status != FileStatus::Removed);
        let mut paths: Vec<_> = kept.map(|file| file.path.clone()).collect();
        paths.sort_unstable();
        Ok(paths)
    }
}

impl Files for Change<'_> {
    fn exact(&self, path: &str) -> Result<Option<String>> {
        match self.file(path) {
            Some(file) => Ok(Some(file.path.clone())),
            None => {
                Ok(self.new_text(path)?.filter(|text| text.is_whole()).map(|_| path.to_owned()))
            }
        }
    }

    fn all(&self) -> Result<Vec<String>> {
        self.head_paths()
    }

    fn index(&self) -> &PathIndex {
        &self.path_index
    }

    fn changed(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.path.as_str()).collect()
    }
}

/// A diff may follow a line such as `[PATCH] Subject`, so one bracket does not decide.
fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with('{')
        || text.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', '[', ']']))
}
