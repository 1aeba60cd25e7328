//! The files that findings are about. What is worked out for one finding is kept for the next.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;
use std::sync::Arc;

use super::offset::Offsets;
use super::place::Place;
use crate::citation::{FileText, Lines, Needle, Quotation, WholeLines};
use crate::code::{Language, Source};
use crate::findings::Call;
use crate::findings::decide::rules::AddedSuppressions;
use crate::findings::read::reported::{Details, Version};
use crate::findings::remember::mark::LineIndex;
use crate::forge::Forge;
use crate::git::{FileStatus, Hunk, HunksByPath, Side};
use crate::text::{listed, quoted};
use crate::{Change, Diagnostic, Error, Result, codes, limits, markdown};

const MARKDOWN_ENDINGS: [&str; 3] = ["md", "mdx", "markdown"];
/// A match counts as this many bytes scanned, so that the limit on searching bounds memory too.
const BYTES_PER_MATCH: u64 = 4096;

pub(crate) struct OpenFiles<'a> {
    pub(crate) change: &'a Change<'a>,
    files: BTreeMap<String, File<'a>>,
    /// From a trial merge to the head.
    unmerging: Arc<HunksByPath>,
}

impl<'a> OpenFiles<'a> {
    /// Those of `paths` that are text at the head, or that the change removes.
    pub(crate) fn open(
        change: &'a Change<'a>,
        forge: Forge,
        paths: BTreeSet<&str>,
    ) -> Result<Self> {
        let paths = Vec::from_iter(paths);
        let (hunks, mut files) = (change.hunks(&paths)?, BTreeMap::new());
        for path in &paths {
            let file = File::open(change, forge, path, hunks.get(*path).map(Vec::as_slice))?;
            files.extend(file.map(|file| ((*path).to_owned(), file)));
        }
        Ok(Self { change, files, unmerging: change.unmerging_hunks(&paths)? })
    }

    pub(crate) fn get(&self, path: &str) -> Option<&File<'a>> {
        self.files.get(path)
    }

    /// The hunks from the trial merge to the head, if a finding with these `details` counts its lines in that.
    pub(crate) fn unmerging(&self, file: &File<'_>, details: &Details) -> Option<&[Hunk]> {
        let is_seen = details.version == Version::CheckedOut
            && self.change.is_merge_seen(details.is_from_tool);
        if is_seen { self.unmerging.get(&file.path).map(Vec::as_slice) } else { None }
    }

    /// Warns of each file in which a tool read other lines than those that are checked.
    pub(crate) fn warn_of_uncommitted(&self, paths: BTreeSet<&str>, call: Call<'_>) -> Result<()> {
        let mut edited = Vec::new();
        for file in paths.into_iter().filter_map(|path| self.get(path)) {
            edited.extend(file.is_uncommitted()?.then_some(&file.path));
        }
        if !edited.is_empty() {
            let message = format!(
                "a tool's lines prove nothing in {}, which has uncommitted edits",
                listed(edited)
            );
            let fault = Diagnostic::new(codes::UNCOMMITTED_WORK, message).input("findings");
            call.faults.report(fault.help("run it on a clean checkout, or check with `worktree`"));
        }
        Ok(())
    }

    pub(crate) fn wanted(&self) -> Vec<String> {
        let wanted = self.files.values().filter(|file| file.is_wanted.get());
        wanted.map(|file| file.path.clone()).collect()
    }
}

/// A file at the head, with what the change does to it.
pub(crate) struct File<'a> {
    change: &'a Change<'a>,
    forge: Forge,
    pub(crate) path: String,
    pub(crate) text: Rc<FileText>,
    hunks: Vec<Hunk>,
    /// Whether `hunks` is all that changed. It is not for a binary file, or a patch that is left out.
    pub(crate) shows_every_edit: bool,
    /// The change removes it, so its `text` is empty.
    pub(crate) is_removed: bool,
    pub(crate) offsets: Offsets,
    pub(crate) added_suppressions: OnceCell<AddedSuppressions>,
    source: OnceCell<Option<Source>>,
    pub(crate) line_indices: [OnceCell<LineIndex>; 2],
    whole_lines: [OnceCell<WholeLines>; 2],
    takes_comments: OnceCell<bool>,
    is_uncommitted: OnceCell<bool>,
    is_wanted: Cell<bool>,
    fences: OnceCell<Vec<Lines>>,
    matches: RefCell<HashMap<Needle, Rc<Matches>>>,
    match_count: Cell<u64>,
}

/// Where some text is in a file. Each list is in order.
pub(crate) struct Matches {
    pub(crate) at_head: Rc<[Lines]>,
    /// Those at the head that touch a hunk.
    pub(crate) in_hunks: Vec<Lines>,
    deleted: OnceCell<Vec<Lines>>,
    are_fenced: OnceCell<bool>,
}

/// Searching a text takes several times its memory, so one that is very large counts as unseen.
pub(crate) fn is_searched(text: &FileText) -> bool {
    text.text().len() <= limits::SEARCHED_FILE_BYTES
        && (!text.is_whole() || text.line_count() <= limits::SEARCHED_FILE_LINES as u64)
}

fn searched(text: Rc<FileText>) -> Rc<FileText> {
    if is_searched(&text) { text } else { Rc::new(FileText::unseen()) }
}

impl<'a> File<'a> {
    fn open(
        change: &'a Change<'a>,
        forge: Forge,
        path: &str,
        hunks: Option<&[Hunk]>,
    ) -> Result<Option<Self>> {
        let is_removed = change.file(path).is_some_and(|it| it.status == FileStatus::Removed);
        let text = if is_removed {
            Some(Rc::new(FileText::new(Vec::new())))
        } else {
            change.new_text(path)?
        };
        let Some(text) = text else { return Ok(None) };
        let shows_every_edit = match hunks {
            None => change.file(path).is_none(),
            Some([]) => change.old_text(path)?.is_some_and(|old| old.text() == text.text()),
            Some(_) => true,
        };
        Ok(Some(Self {
            change,
            forge,
            path: path.to_owned(),
            text: searched(text),
            hunks: forge.hunks(hunks.unwrap_or_default()).into(),
            shows_every_edit,
            is_removed,
            offsets: Offsets::default(),
            added_suppressions: OnceCell::new(),
            source: OnceCell::new(),
            line_indices: Default::default(),
            whole_lines: Default::default(),
            takes_comments: OnceCell::new(),
            is_uncommitted: OnceCell::new(),
            is_wanted: Cell::new(false),
            fences: OnceCell::new(),
            matches: RefCell::default(),
            match_count: Cell::new(0),
        }))
    }

    /// The hunks that the forge makes of the change.
    pub(crate) fn hunks(&self) -> &[Hunk] {
        &self.hunks
    }

    /// What the lexer knows of it, if all of it is there to read.
    pub(crate) fn source(&self) -> Option<&Source> {
        let read = || {
            let text = self.text.is_whole().then(|| self.text.text())?;
            Source::read(Language::of(&self.path, text)?, text)
        };
        self.source.get_or_init(read).as_ref()
    }

    /// The version `side`, if the file is there.
    pub(crate) fn version(&self, side: Side) -> Result<Option<Rc<FileText>>> {
        match side {
            Side::Left => Ok(self.change.old_text(&self.path)?.map(searched)),
            Side::Right => Ok((!self.is_removed).then(|| self.text.clone())),
        }
    }

    /// Whether the forge shows its patch. A comment in one that it does not fails the whole review.
    pub(crate) fn takes_comments(&self) -> Result<bool> {
        if let Some(known) = self.takes_comments.get() {
            return Ok(*known);
        }
        let (mut lines, mut bytes) = (0, 0);
        let size = |text: &FileText, range: &std::ops::Range<u64>| {
            Lines::of_range(range.clone()).map_or(0, |it| text.span(it).len())
        };
        for hunk in &self.hunks {
            lines += 1 + hunk.new_lines;
            bytes += size(&self.text, &hunk.right());
            for edit in hunk.edits.iter().filter(|edit| !edit.old.is_empty()) {
                lines += edit.old.end - edit.old.start;
                bytes += self.version(Side::Left)?.map_or(0, |old| size(&old, &edit.old));
            }
        }
        let most = self.forge.largest_patch();
        let fits = lines <= most.lines && bytes.saturating_add(lines as usize) <= most.bytes;
        Ok(*self.takes_comments.get_or_init(|| fits))
    }

    /// Whether the file on disk is not the one that was committed.
    pub(crate) fn is_uncommitted(&self) -> Result<bool> {
        if let Some(known) = self.is_uncommitted.get() {
            return Ok(*known);
        }
        let differs = self.change.uncommitted_text(&self.path)?.is_some();
        Ok(*self.is_uncommitted.get_or_init(|| differs))
    }

    /// Whether a diff shows only some of it, so that the caller may have the rest.
    pub(crate) fn is_excerpt(&self) -> bool {
        self.change.is_only_diff() && !self.text.is_whole()
    }

    /// Notes that all of its text would settle a doubt, if it is an excerpt.
    pub(crate) fn want(&self) {
        self.is_wanted.set(self.is_excerpt());
    }

    pub(crate) fn matches(&self, needle: &Needle) -> Result<Rc<Matches>> {
        if let Some(known) = self.matches.borrow().get(needle) {
            return Ok(known.clone());
        }
        let is_in_hunk = |lines: &&Lines| Place::at_head(**lines).touches(&self.hunks);
        let mut at_head = self.search(&self.text, |text| text.find(needle))?;
        // An exact match in old code must not hide a copy in the change that is indented otherwise.
        let is_only_old = !at_head.is_empty() && !at_head.iter().any(|at| is_in_hunk(&at));
        if is_only_old
            && !self.hunks.is_empty()
            && needle.is_literal()
            && needle.text().contains(char::is_whitespace)
        {
            let loose = self.search(&self.text, |text| text.loose_places(needle.text()).into())?;
            if loose.iter().any(|at| is_in_hunk(&at)) {
                at_head = loose;
            }
        }
        let matches = Rc::new(Matches {
            in_hunks: at_head.iter().filter(is_in_hunk).copied().collect(),
            at_head,
            deleted: OnceCell::new(),
            are_fenced: OnceCell::new(),
        });
        self.matches.borrow_mut().insert(needle.clone(), matches.clone());
        Ok(matches)
    }

    /// Where `needle`, which has `matches`, is among the lines that are or may be deleted.
    pub(crate) fn deleted<'m>(&self, needle: &Needle, matches: &'m Matches) -> Result<&'m [Lines]> {
        if let Some(known) = matches.deleted.get() {
            return Ok(known);
        }
        if self.shows_every_edit && self.hunks.is_empty() {
            return Ok(&[]);
        }
        let Some(old) = self.version(Side::Left)? else { return Ok(&[]) };
        let mut places = self.search(&old, |text| text.find(needle))?.to_vec();
        places.retain(|lines| {
            !self.shows_every_edit || Place::at_base(*lines).is_deleted(&self.hunks)
        });
        Ok(matches.deleted.get_or_init(|| places))
    }

    /// Whether `quotation`, which is not found, may be in either version under a mark that we do not know.
    pub(crate) fn may_have(&self, quotation: &Quotation<'_>) -> Result<bool> {
        for side in [Side::Right, Side::Left] {
            let Some(text) = self.version(side)? else { continue };
            let lines = self.whole_lines[side as usize].get_or_init(|| WholeLines::of(&text));
            for needle in quotation.needles().iter().filter(|needle| needle.is_literal()) {
                if lines.have_with_remarks(needle)
                    || !self.search(&text, |text| text.find_unled(needle))?.is_empty()
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Some searches cost a pass over the file, so their total has a limit.
    fn search(
        &self,
        version: &FileText,
        find: impl FnOnce(&FileText) -> Rc<[Lines]>,
    ) -> Result<Rc<[Lines]>> {
        let cost = version.scanned() + BYTES_PER_MATCH * self.match_count.get();
        if cost >> 30 >= limits::SEARCHED_GIB as u64 {
            return Err(Error::limit(
                format!("the search of {} for what the findings quote", quoted(&self.path)),
                limits::SEARCHED_GIB,
                "GiB",
                "check the findings in several batches",
            ));
        }
        let places = find(version);
        self.match_count.update(|count| count + places.len() as u64);
        Ok(places)
    }

    /// Whether `lines` are inside a code fence. Only the whole of a Markdown file can show that.
    pub(crate) fn is_fenced(&self, lines: Lines) -> bool {
        let fences = self.fences.get_or_init(|| {
            let text =
                if self.is_markdown() && self.text.is_whole() { self.text.text() } else { "" };
            markdown::fences(text).filter_map(|fence| self.text.lines_of(fence.span)).collect()
        });
        let index = fences.partition_point(|fence| fence.end() < lines.start());
        fences.get(index).is_some_and(|fence| fence.contains(lines))
    }

    pub(crate) fn is_markdown(&self) -> bool {
        let ending = self.path.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
        ending.is_some_and(|ending| MARKDOWN_ENDINGS.contains(&&*ending))
    }

    /// Whether none of `matches` at the head is outside a code fence.
    pub(crate) fn are_fenced(&self, matches: &Matches) -> bool {
        *matches.are_fenced.get_or_init(|| matches.at_head.iter().all(|at| self.is_fenced(*at)))
    }
}

#[test]
fn past_the_limit_only_known_texts_are_found() {
    let diff = crate::Document::new("--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+one two\n");
    let change = Change::from_diff(&diff).unwrap();
    let file = File::open(&change, Forge::Github, "a", None).unwrap().unwrap();
    file.match_count.set(((limits::SEARCHED_GIB as u64) << 30) / BYTES_PER_MATCH - 1);
    for _ in 0..2 {
        assert_eq!(file.matches(&Needle::literal("one")).unwrap().at_head.len(), 1);
    }
    let refusal = file.matches(&Needle::literal("two")).err().unwrap();
    assert_eq!(refusal.code(), crate::codes::LIMIT_EXCEEDED);
}
