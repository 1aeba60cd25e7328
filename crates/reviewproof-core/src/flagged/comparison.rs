//! What became of a line between two commits.
//!
//! Only proof may call a line gone. So it stands if Git's diff keeps it, and also if the lines that
//! were added have its substance: it may have been moved, wrapped, indented or given a remark.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::Target;
use super::substance::{Occurrence, Passage, Substance};
use crate::Result;
use crate::citation::{FileText, Lines, Resolver};
use crate::git::{CommitId, CommitRange, Dialect, Edit, GitFacts, Renames, Tree};

/// The old lines of a file for which there is no diff.
const WHOLE_FILE: Range<u64> = 1..u64::MAX;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub(crate) path: String,
    pub(crate) line: u64,
}

/// Where Git's diff puts a line.
pub(super) enum Mapped {
    Kept(Place),
    /// It was deleted, and this is where it was.
    Deleted(Place),
}

impl Mapped {
    pub(super) fn into_place(self) -> Place {
        let (Self::Kept(place) | Self::Deleted(place)) = self;
        place
    }
}

pub(super) struct Comparison<'a> {
    git: &'a dyn GitFacts,
    /// Without the old commit there is no diff, and every file counts as written anew.
    range: Option<CommitRange>,
    /// The whole branch, up to the new commit.
    branch: CommitRange,
    new_files: Box<dyn Tree + 'a>,
    /// The new path of each old one that is followed and has changed.
    new_paths: HashMap<String, String>,
    /// By new path; `None` for a file that is removed.
    edited: HashMap<String, Option<EditedFile>>,
    /// The files of the branch that have changed, once they are compared.
    branch_paths: Option<Vec<String>>,
}

/// The edits of one file, in order, each with the lines that it adds.
struct EditedFile(Vec<(Edit, Passage)>);

impl<'a> Comparison<'a> {
    /// For following lines of the old `paths` from the commit `from`, if this clone has that, to `to`.
    pub(super) fn new<'p>(
        git: &'a dyn GitFacts,
        from: Option<&CommitId>,
        to: &Target<'_>,
        paths: impl Iterator<Item = &'p str>,
    ) -> Result<Self> {
        let new_files = git.files_of(to.commit)?;
        let up_to = |base: &CommitId| CommitRange { base: base.clone(), head: to.commit.clone() };
        let fork = git.merge_bases(to.base, to.commit)?.into_iter().next();
        let (range, branch) = (from.map(up_to), up_to(fork.as_ref().unwrap_or(to.base)));

        let paths: HashSet<_> = paths.collect();
        let new_paths: HashMap<_, _> = match &range {
            Some(range) => (git.changed_files(range, Renames::Canonical)?.iter())
                .filter_map(|file| Some((file.old_path()?, &file.path)))
                .filter(|(old, _)| paths.contains(old))
                .map(|(old, new)| (old.to_owned(), new.clone()))
                .collect(),
            None => paths.into_iter().map(|path| (path.to_owned(), path.to_owned())).collect(),
        };
        let followed = Vec::from_iter(new_paths.values().cloned());
        let (edited, branch_paths) = Default::default();
        let mut comparison =
            Self { git, range, branch, new_files, new_paths, edited, branch_paths };
        comparison.compare(&followed)?;
        Ok(comparison)
    }

    fn compare(&mut self, paths: &[String]) -> Result<()> {
        let new = paths.iter().map(String::as_str).filter(|path| !self.edited.contains_key(*path));
        let paths = Vec::from_iter(new.collect::<BTreeSet<_>>());
        let hunks = self.range.as_ref().map(|range| self.git.hunks(range, Dialect::Github, &paths));
        let hunks = hunks.transpose()?.unwrap_or_default();
        for path in paths {
            let edits = hunks.get(path).into_iter().flatten().flat_map(|hunk| &hunk.edits);
            let text = Resolver::new(&*self.new_files).file(path)?;
            self.edited.insert(path.to_owned(), text.map(|text| EditedFile::new(edits, &text)));
        }
        Ok(())
    }

    /// The edits of the file that has the new `path`, which has been compared.
    fn edits(&self, path: &str) -> Option<&[(Edit, Passage)]> {
        Some(&self.edited.get(path)?.as_ref()?.0)
    }

    pub(super) fn map(&self, old: &Place) -> Mapped {
        let Some(path) = self.new_paths.get(&old.path) else { return Mapped::Kept(old.clone()) };
        let Some(edits) = self.edits(path) else { return Mapped::Deleted(old.clone()) };
        let at = |line: u64| Place { path: path.clone(), line: line.max(1) };
        let before = edits.partition_point(|(edit, _)| edit.old.start <= old.line);
        match before.checked_sub(1).map(|index| &edits[index].0) {
            None => Mapped::Kept(at(old.line)),
            Some(Edit { old: deleted, new: added }) if deleted.contains(&old.line) => {
                let last = added.end.saturating_sub(1).max(added.start);
                Mapped::Deleted(at(last.min(added.start.saturating_add(old.line - deleted.start))))
            }
            Some(edit) => Mapped::Kept(at(edit.new.end.saturating_add(old.line - edit.old.end))),
        }
    }

    /// Where the line that was at `old` and has this `substance` stands, in the same file.
    pub(super) fn find_in_file(&self, old: &Place, substance: &Substance) -> Option<Place> {
        let near = match self.map(old) {
            Mapped::Kept(place) => return Some(place),
            Mapped::Deleted(place) => place,
        };
        let copies = self.edits(&near.path)?.iter().flat_map(|(edit, added)| {
            let may_be_joined = edit.old.contains(&old.line)
                && edit.new.end - edit.new.start < edit.old.end - edit.old.start
                && edit.old != WHOLE_FILE;
            let copies =
                added.copies(substance).filter(move |it| may_be_joined || !it.is_rewritten);
            copies.map(|copy| edit.new.start + copy.line)
        });
        let line = copies.min_by_key(|line| line.abs_diff(near.line))?;
        Some(Place { line, ..near })
    }

    /// Where a line with this `substance` was added to any file of the branch.
    pub(super) fn find_anywhere(&mut self, substance: &Substance) -> Result<Option<Place>> {
        if self.branch_paths.is_none() {
            self.branch_paths = Some(self.compare_branch()?);
        }
        let in_file = |path: &String| {
            self.edits(path)?.iter().find_map(|(edit, added)| {
                let copy = added.copies(substance).find(Occurrence::stands_alone)?;
                Some(Place { path: path.clone(), line: edit.new.start + copy.line })
            })
        };
        Ok(self.branch_paths.iter().flatten().find_map(in_file))
    }

    /// After a rebase, most of what differs is the base's own work, and is left out.
    fn compare_branch(&mut self) -> Result<Vec<String>> {
        let paths_in = |range| -> Result<BTreeSet<_>> {
            let files = self.git.changed_files(range, Renames::Canonical)?;
            Ok(files.iter().map(|file| file.path.clone()).collect())
        };
        let mut paths = paths_in(&self.branch)?;
        if let Some(range) = &self.range {
            paths = &paths & &paths_in(range)?;
        }
        let paths = Vec::from_iter(paths);
        self.compare(&paths)?;
        Ok(paths)
    }
}

impl EditedFile {
    /// Git has no edits for a file that an attribute calls binary, so all of that counts as replaced.
    fn new<'e>(edits: impl Iterator<Item = &'e Edit>, text: &FileText) -> Self {
        let mut edits = Vec::from_iter(edits.cloned());
        if edits.is_empty() {
            edits.push(Edit { old: WHOLE_FILE, new: 1..text.line_count() + 1 });
        }
        let with_lines = |edit: Edit| {
            let lines =
                Lines::of_range(edit.new.clone()).into_iter().flat_map(|it| text.numbered(it));
            (edit, Passage::new(lines.map(|(_, line)| line)))
        };
        Self(edits.into_iter().map(with_lines).collect())
    }
}
