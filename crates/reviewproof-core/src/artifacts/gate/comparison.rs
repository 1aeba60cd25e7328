//! What became of a line between two commits.
//!
//! Only proof may call a line gone. So it stands if Git's diff keeps it, and also if the lines that
//! were added have its substance: it may have been moved, wrapped, indented or given a remark.

use std::collections::HashMap;
use std::sync::Arc;

use crate::Result;
use crate::citation::{FileText, Lines, Resolver, code_substance};
use crate::git::{
    CommitId, CommitRange, Dialect, Edit, FileChange, FileStatus, GitFacts, Renames, Tree,
};

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    pub(super) path: String,
    pub(super) line: u64,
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
    range: CommitRange,
    /// The merge base of the change under review.
    base: &'a CommitId,
    changed: Arc<[FileChange]>,
    /// The index in `changed` of each old path.
    by_old_path: HashMap<String, usize>,
    new_files: Box<dyn Tree + 'a>,
    /// By new path.
    edited: HashMap<String, EditedFile>,
    /// The added lines of all the branch's files, by their substance.
    added_anywhere: Option<HashMap<String, Place>>,
}

/// The edits of one file, in order, each with the lines that it adds.
struct EditedFile(Vec<(Edit, AddedLines)>);

/// The substance of a run of added lines, as one text.
struct AddedLines {
    substance: String,
    /// Where in that each line ends.
    ends: Vec<usize>,
}

impl<'a> Comparison<'a> {
    /// There is none if `git` cannot read files.
    pub(super) fn new(
        git: &'a dyn GitFacts,
        range: CommitRange,
        base: &'a CommitId,
    ) -> Result<Option<Self>> {
        let Some(new_files) = git.files_of(&range.head)? else { return Ok(None) };
        let changed = git.changed_files(&range, Renames::Canonical)?;
        let old_paths = changed
            .iter()
            .enumerate()
            .filter_map(|(index, file)| Some((file.old_path()?.to_owned(), index)));
        let by_old_path = old_paths.collect();
        let (edited, added_anywhere) = Default::default();
        Ok(Some(Self { git, range, base, changed, by_old_path, new_files, edited, added_anywhere }))
    }

    /// Compares the files that have the old `paths`, which is quicker than one at a time.
    pub(super) fn prepare<'p>(&mut self, paths: impl Iterator<Item = &'p str>) -> Result<()> {
        let changed = self.changed.clone();
        self.compare(paths.filter_map(|path| changed.get(*self.by_old_path.get(path)?)).collect())
    }

    fn compare(&mut self, mut files: Vec<&FileChange>) -> Result<()> {
        files.retain(|file| !self.edited.contains_key(&file.path));
        let mut paths = Vec::from_iter(files.iter().map(|file| file.path.as_str()));
        paths.sort_unstable();
        paths.dedup();
        let hunks = self.git.hunks(&self.range, Dialect::Github, &paths)?;
        for path in paths {
            let edits = hunks.get(path).into_iter().flatten().flat_map(|hunk| &hunk.edits);
            let text = Resolver::new(&*self.new_files).file(path)?;
            self.edited.insert(path.to_owned(), EditedFile::new(edits, text.as_deref()));
        }
        Ok(())
    }

    /// The change to the file that had `path`, which has been [prepared](Self::prepare).
    fn file(&self, path: &str) -> Option<(&FileChange, &EditedFile)> {
        let file = self.changed.get(*self.by_old_path.get(path)?)?;
        Some((file, self.edited.get(&file.path)?))
    }

    pub(super) fn map(&self, old: &Place) -> Mapped {
        let Some((file, EditedFile(edits))) = self.file(&old.path) else {
            return Mapped::Kept(old.clone());
        };
        let at = |line: u64| Place { path: file.path.clone(), line: line.max(1) };
        let before = edits.partition_point(|(edit, _)| edit.old.start <= old.line);
        match before.checked_sub(1).map(|index| &edits[index].0) {
            _ if file.status == FileStatus::Removed => Mapped::Deleted(old.clone()),
            None => Mapped::Kept(at(old.line)),
            Some(Edit { old: deleted, new: added }) if deleted.contains(&old.line) => {
                let last = added.end.saturating_sub(1).max(added.start);
                Mapped::Deleted(at(last.min(added.start.saturating_add(old.line - deleted.start))))
            }
            Some(edit) => Mapped::Kept(at(edit.new.end.saturating_add(old.line - edit.old.end))),
        }
    }

    /// Where the line that was at `old` and has this `substance` stands, in the same file.
    pub(super) fn find_in_file(&self, old: &Place, substance: &str) -> Option<Place> {
        let near = match self.map(old) {
            Mapped::Kept(place) => return Some(place),
            Mapped::Deleted(place) => place,
        };
        let (_, EditedFile(edits)) = self.file(&old.path)?;
        let copies = edits.iter().flat_map(|(edit, added)| {
            let may_be_joined = edit.old.contains(&old.line)
                && edit.new.end - edit.new.start < edit.old.end - edit.old.start;
            added.copies(substance, may_be_joined).map(|index| edit.new.start + index as u64)
        });
        let line = copies.min_by_key(|line| line.abs_diff(near.line))?;
        Some(Place { line, ..near })
    }

    /// Where a line with this `substance` was added to any file of the branch.
    pub(super) fn find_anywhere(&mut self, substance: &str) -> Result<Option<Place>> {
        if self.added_anywhere.is_none() {
            self.added_anywhere = Some(self.index_added_lines()?);
        }
        Ok(self.added_anywhere.as_ref().and_then(|added| added.get(substance)).cloned())
    }

    /// After a rebase, most of what differs is the base's own work, and is left out.
    fn index_added_lines(&mut self) -> Result<HashMap<String, Place>> {
        let head = self.range.head.clone();
        let fork = self.git.merge_bases(self.base, &head)?.into_iter().next();
        let branch = CommitRange { base: fork.unwrap_or_else(|| self.range.base.clone()), head };
        let own = self.git.changed_files(&branch, Renames::Canonical)?;
        let own: std::collections::HashSet<_> = own.iter().map(|file| &file.path).collect();
        let changed = self.changed.clone();
        let files = Vec::from_iter(changed.iter().filter(|file| own.contains(&file.path)));
        self.compare(files.clone())?;

        let mut index = HashMap::new();
        for FileChange { path, .. } in files {
            for (edit, added) in self.edited.get(path).into_iter().flat_map(|file| &file.0) {
                for (line, substance) in (edit.new.start..).zip(added.lines()) {
                    index
                        .entry(substance.to_owned())
                        .or_insert_with(|| Place { path: path.clone(), line });
                }
            }
        }
        Ok(index)
    }
}

impl EditedFile {
    /// Git has no edits for a file that an attribute calls binary, so all of that counts as replaced.
    fn new<'e>(edits: impl Iterator<Item = &'e Edit>, text: Option<&FileText>) -> Self {
        let mut edits = Vec::from_iter(edits.cloned());
        if let Some(text) = text.filter(|_| edits.is_empty()) {
            edits.push(Edit { old: 1..u64::MAX, new: 1..text.line_count() + 1 });
        }
        let with_lines = |edit: Edit| {
            let lines = text.zip(Lines::of_range(edit.new.clone()));
            let lines = lines.into_iter().flat_map(|(text, lines)| text.numbered(lines));
            (edit, AddedLines::new(lines.map(|(_, line)| line)))
        };
        Self(edits.into_iter().map(with_lines).collect())
    }
}

impl AddedLines {
    fn new<'t>(lines: impl Iterator<Item = &'t str>) -> Self {
        let (mut substance, mut ends) = (String::new(), Vec::new());
        for line in lines {
            substance += &code_substance(line);
            ends.push(substance.len());
        }
        Self { substance, ends }
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, end)| &self.substance[start..*end])
    }

    /// The index of each line in which a copy of `wanted` starts. One that more words follow on its
    /// line was rewritten, unless lines `may_be_joined`.
    fn copies(&self, wanted: &str, may_be_joined: bool) -> impl Iterator<Item = usize> {
        let line_of = |byte: usize| self.ends.partition_point(|end| *end <= byte);
        self.substance.match_indices(wanted).filter_map(move |(start, copy)| {
            let end = start + copy.len();
            let rest = &self.substance[end..*self.ends.get(line_of(end.checked_sub(1)?))?];
            (may_be_joined || !rest.contains(char::is_alphanumeric)).then(|| line_of(start))
        })
    }
}
