//! What a diff shows of each file, whatever form the diff came in.

use std::collections::{HashMap, HashSet};
use std::iter::Peekable;
use std::rc::Rc;
use std::sync::Arc;

use crate::citation::{Excerpts, FileText};
use crate::document::Source;
use crate::git::hunk_reader::read_hunk;
use crate::git::{
    Dialect, Edit, FileChange, FileKind, FileStatus, FileVersions, Hunk, HunksByPath,
};
use crate::{Error, limits};

/// The hunks of one file, and the lines in them.
#[derive(Default)]
pub(super) struct Body {
    pub(super) hunks: Vec<Hunk>,
    old: Excerpts,
    new: Excerpts,
}

impl Body {
    /// Reads the hunk under `header`. It must have the lines that it announces, and follow the last.
    pub(super) fn read_hunk<'a>(
        &mut self,
        header: &[u8],
        lines: &mut Peekable<impl Iterator<Item = &'a [u8]>>,
    ) -> Option<()> {
        // Git ends a header with LF alone, so a CR there was added to every line.
        let added: &[u8] = if header.ends_with(b"\r\n") { b"\r\n" } else { b"\n" };
        let mut is_in_order = true;
        let hunk = read_hunk(header, lines, |line| {
            let text = line.text.strip_suffix(added).or(line.text.strip_suffix(b"\n"));
            let text = String::from_utf8_lossy(text.unwrap_or(line.text));
            for (number, side) in [(line.old, &mut self.old), (line.new, &mut self.new)] {
                is_in_order &= number.is_none_or(|number| side.push(number, &text));
            }
        })?;
        // A diff may show more context than GitHub does, where no comment can go.
        let shown = Hunk::around(&hunk.edits, hunk.old_range(), Dialect::Github);
        is_in_order.then(|| self.hunks.extend(shown))
    }
}

/// What a diff does to one file.
pub(crate) struct FileEdits {
    pub(crate) path: String,
    /// The edits of each hunk.
    pub(crate) hunks: Vec<Vec<Edit>>,
    /// The lines that it shows of each side.
    pub(crate) old: FileText,
    pub(crate) new: FileText,
}

struct Patch {
    change: FileChange,
    hunks: Option<Vec<Hunk>>,
    old: FileText,
    new: FileText,
}

/// Git writes a change of type as a removal and an addition.
const CHANGE_OF_TYPE: (FileStatus, FileStatus) = (FileStatus::Removed, FileStatus::Added);

impl Patch {
    /// The effect of `self` and then `later` on one file, unless they cancel out.
    fn then(self, later: Self) -> Option<Self> {
        let statuses = (self.change.status, later.change.status);
        // Any other two patches number their lines by a version in between.
        let hunks = (statuses == CHANGE_OF_TYPE)
            .then(|| Some([self.hunks?, later.hunks?].concat()))
            .flatten();
        let path = later.change.path;
        let change = match (self.change.old_path(), statuses.1) {
            (None, FileStatus::Removed) => return None,
            (None, _) => FileChange::new(path, FileStatus::Added, None),
            (Some(old), FileStatus::Removed) => FileChange::new(old, FileStatus::Removed, None),
            (Some(old), _) if old == path => FileChange::new(path, FileStatus::Modified, None),
            (Some(old), _) => FileChange::new(path, FileStatus::Renamed, Some(old.to_owned())),
        };
        Some(Self { change, hunks, old: self.old, new: later.new })
    }
}

/// The patches of a diff so far. Pages that overlap can have several for one file.
#[derive(Default)]
pub(super) struct Patches {
    patches: Vec<Option<Patch>>,
    indices: HashMap<String, usize>,
    pub(super) is_cut_short: bool,
    versions: HashMap<String, FileVersions>,
    pub(super) binary: HashSet<String>,
}

impl Patches {
    /// Adds a file. It has no `body` if the diff leaves its hunks out.
    pub(super) fn push(&mut self, change: FileChange, body: Option<Body>) {
        if self.is_past_limit() {
            return;
        }
        let (hunks, old, new) = match body {
            Some(Body { hunks, old, new }) => (Some(hunks), old, new),
            None => Default::default(),
        };
        // A copy counts as added too, but its hunks show only how it differs from its source.
        let only_hunk =
            hunks.as_deref().and_then(|hunks| hunks.first().filter(|_| hunks.len() == 1));
        let is_born = only_hunk.is_some_and(|hunk| (hunk.old_start, hunk.old_lines) == (0, 0));
        let old = old.finish(change.status == FileStatus::Removed && only_hunk.is_some());
        let new = new.finish(change.status == FileStatus::Added && is_born);

        let earlier = self.indices.remove(change.previous_path.as_ref().unwrap_or(&change.path));
        let patch = Patch { change, hunks, old, new };
        let patch = match earlier.and_then(|index| self.patches[index].take()) {
            Some(earlier) => earlier.then(patch),
            None => Some(patch),
        };
        self.indices.extend(patch.as_ref().map(|it| (it.change.path.clone(), self.patches.len())));
        self.patches.push(patch);
    }

    /// Notes the old and the new mode of `path`, as far as a patch has them.
    pub(super) fn note_modes(&mut self, path: &str, [old, new]: [Option<&str>; 2]) {
        let [old, new] = [old, new].map(|mode| mode.map(FileKind::of_mode));
        if [&old, &new].into_iter().flatten().any(|kind| *kind != FileKind::Plain)
            && !self.is_past_limit()
        {
            let versions = self.versions.entry(path.to_owned()).or_default();
            versions.old_kind = old.unwrap_or(versions.old_kind.clone());
            versions.new_kind = new.unwrap_or(versions.new_kind.clone());
        }
    }

    /// Whether `change` goes on from an earlier patch, and so has lines of a version in between.
    pub(super) fn goes_on(&self, change: &FileChange) -> bool {
        let index = self.indices.get(change.previous_path.as_ref().unwrap_or(&change.path));
        let earlier = index.and_then(|index| self.patches[*index].as_ref());
        earlier.is_some_and(|it| (it.change.status, change.status) != CHANGE_OF_TYPE)
    }

    /// Once it is, no more is held, and the diff is to be refused.
    fn is_past_limit(&self) -> bool {
        self.patches.len() > limits::DIFF_FILES
    }

    /// Gives nothing if it is past the limit, and reports that.
    pub(super) fn bounded(self, source: Source<'_>) -> Option<Self> {
        if !self.is_past_limit() {
            return Some(self);
        }
        let excess = Error::limit("the diff", limits::DIFF_FILES, "files", "split it");
        source.report(excess.cause().clone());
        None
    }

    pub(super) fn is_empty(&self) -> bool {
        self.patches.is_empty()
    }

    pub(super) fn into_edits(self) -> Vec<FileEdits> {
        let edits = |Patch { change, hunks, old, new }| {
            let hunks = hunks.into_iter().flatten().map(|hunk: Hunk| hunk.edits).collect();
            FileEdits { path: change.path, hunks, old, new }
        };
        self.patches.into_iter().flatten().map(edits).collect()
    }

    pub(super) fn finish(self) -> (Vec<FileChange>, Shown) {
        let (mut files, mut hunks, mut texts) = (Vec::new(), HunksByPath::new(), HashMap::new());
        for patch in self.patches.into_iter().flatten() {
            let path = &patch.change.path;
            hunks.extend(patch.hunks.map(|hunks| (path.clone(), hunks)));
            texts.insert(path.clone(), (Rc::new(patch.old), Rc::new(patch.new)));
            files.push(patch.change);
        }
        let Self { is_cut_short, versions, binary, .. } = self;
        let (unseen, absent) = (Rc::new(FileText::unseen()), HashSet::new());
        (
            files,
            Shown { hunks: hunks.into(), texts, unseen, absent, versions, binary, is_cut_short },
        )
    }
}

pub(super) struct Shown {
    pub(super) hunks: Arc<HunksByPath>,
    /// The old and the new text.
    pub(super) texts: HashMap<String, (Rc<FileText>, Rc<FileText>)>,
    unseen: Rc<FileText>,
    /// The paths that the caller says are not at the head.
    pub(super) absent: HashSet<String>,
    pub(super) versions: HashMap<String, FileVersions>,
    pub(super) binary: HashSet<String>,
    pub(super) is_cut_short: bool,
}

impl Shown {
    pub(super) fn old_text(&self, path: &str) -> Rc<FileText> {
        self.texts.get(path).map_or(&self.unseen, |(old, _)| old).clone()
    }

    pub(super) fn new_text(&self, path: &str) -> Rc<FileText> {
        self.texts.get(path).map_or(&self.unseen, |(_, new)| new).clone()
    }
}

/// The lines of `text` as the hunk reader takes them.
pub(super) fn byte_lines(text: &str) -> Peekable<impl Iterator<Item = &[u8]>> {
    text.split_inclusive('\n').map(str::as_bytes).peekable()
}
