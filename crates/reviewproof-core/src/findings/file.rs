//! A file that findings are about. What is worked out for one finding is kept for the next.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::model::Finding;
use super::offset::Offsets;
use super::place::Place;
use crate::artifacts::Side;
use crate::citation::{FileText, Lines};
use crate::git::Hunk;
use crate::text::quoted;
use crate::{Change, Error, Result, limits, markdown};

const MARKDOWN_ENDINGS: [&str; 3] = ["md", "mdx", "markdown"];
/// A match counts as this many bytes scanned, so that the limit on searching bounds memory too.
const BYTES_PER_MATCH: u64 = 4096;

/// A file at the head, with what the change does to it.
pub(super) struct File<'a> {
    change: &'a Change<'a>,
    pub(super) path: &'a str,
    pub(super) text: Rc<FileText>,
    pub(super) hunks: &'a [Hunk],
    /// Whether `hunks` is all that changed. It is not for a binary file, or a patch that is left out.
    pub(super) shows_every_edit: bool,
    offsets: Offsets,
    fences: OnceCell<Vec<Lines>>,
    matches: RefCell<HashMap<String, Rc<Matches>>>,
    searched_bytes: Cell<u64>,
}

/// Where some text is in a file. Each list is in order.
pub(super) struct Matches {
    pub(super) at_head: Rc<[Lines]>,
    /// Those at the head that touch a hunk.
    pub(super) in_hunks: Vec<Lines>,
    deleted: OnceCell<Vec<Lines>>,
    are_fenced: OnceCell<bool>,
}

impl<'a> File<'a> {
    /// The file `path`, unless the head has something else there, such as a submodule.
    pub(super) fn open(
        change: &'a Change<'a>,
        path: &'a str,
        hunks: Option<&'a [Hunk]>,
    ) -> Result<Option<Self>> {
        let Some(text) = change.new_text(path)? else { return Ok(None) };
        let shows_every_edit = match hunks {
            None => change.file(path).is_none(),
            Some([]) => change.old_text(path)?.is_some_and(|old| old.text() == text.text()),
            Some(_) => true,
        };
        Ok(Some(Self {
            change,
            path,
            text,
            hunks: hunks.unwrap_or_default(),
            shows_every_edit,
            offsets: Offsets::default(),
            fences: OnceCell::new(),
            matches: RefCell::default(),
            searched_bytes: Cell::new(0),
        }))
    }

    /// The version `side`, if the file is there.
    pub(super) fn version(&self, side: Side) -> Result<Option<Rc<FileText>>> {
        match side {
            Side::Left => self.change.old_text(self.path),
            Side::Right => Ok(Some(self.text.clone())),
        }
    }

    /// The lines that `finding` cites, in whatever way.
    pub(super) fn cited(&self, finding: &Finding) -> Option<Place> {
        match finding.traits.offset {
            Some(offset) => self.offsets.place(offset, &self.text, self.hunks),
            None => finding.cited(),
        }
    }

    pub(super) fn matches(&self, needle: &str) -> Result<Rc<Matches>> {
        if let Some(known) = self.matches.borrow().get(needle) {
            return Ok(known.clone());
        }
        let is_in_hunk = |lines: &&Lines| Place::at_head(**lines).touches(self.hunks);
        let mut at_head = self.search(&self.text, needle, FileText::places)?;
        // An exact match in old code must not hide a copy in the change that is indented otherwise.
        let is_only_old = !at_head.is_empty() && !at_head.iter().any(|at| is_in_hunk(&at));
        if is_only_old && !self.hunks.is_empty() && needle.contains(char::is_whitespace) {
            let loose = self.search(&self.text, needle, |text, it| text.loose_places(it).into())?;
            if loose.iter().any(|at| is_in_hunk(&at)) {
                at_head = loose;
            }
        }
        let in_hunks = at_head.iter().filter(is_in_hunk);
        let matches = Rc::new(Matches {
            in_hunks: in_hunks.copied().collect(),
            at_head,
            deleted: OnceCell::new(),
            are_fenced: OnceCell::new(),
        });
        self.matches.borrow_mut().insert(needle.to_owned(), matches.clone());
        Ok(matches)
    }

    /// Where `needle`, which has `matches`, is among the lines that are or may be deleted.
    pub(super) fn deleted<'m>(&self, needle: &str, matches: &'m Matches) -> Result<&'m [Lines]> {
        if let Some(known) = matches.deleted.get() {
            return Ok(known);
        }
        if self.shows_every_edit && self.hunks.is_empty() {
            return Ok(&[]);
        }
        let Some(old) = self.version(Side::Left)? else { return Ok(&[]) };
        let mut places = self.search(&old, needle, FileText::places)?.to_vec();
        places.retain(|lines| {
            !self.shows_every_edit || Place::at_base(*lines).is_deleted(self.hunks)
        });
        Ok(matches.deleted.get_or_init(|| places))
    }

    /// Each different text costs a pass over the file, so the total has a limit.
    fn search(
        &self,
        version: &FileText,
        needle: &str,
        find: fn(&FileText, &str) -> Rc<[Lines]>,
    ) -> Result<Rc<[Lines]>> {
        if self.searched_bytes.get() >> 30 >= limits::SEARCHED_GIB as u64 {
            return Err(Error::limit(
                format!("the search of {} for what the findings quote", quoted(self.path)),
                limits::SEARCHED_GIB,
                "GiB",
                "check the findings in several batches",
            ));
        }
        let places = find(version, needle);
        let cost = version.text().len() as u64 + BYTES_PER_MATCH * places.len() as u64;
        self.searched_bytes.update(|bytes| bytes + cost);
        Ok(places)
    }

    /// Whether `lines` are inside a code fence. Only the whole of a Markdown file can show that.
    pub(super) fn is_fenced(&self, lines: Lines) -> bool {
        let fences = self.fences.get_or_init(|| {
            let ending = self.path.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
            let is_markdown = ending.is_some_and(|ending| MARKDOWN_ENDINGS.contains(&&*ending));
            let text = if is_markdown && self.text.is_whole() { self.text.text() } else { "" };
            markdown::fences(text).filter_map(|fence| self.text.lines_of(fence.span)).collect()
        });
        let index = fences.partition_point(|fence| fence.end() < lines.start());
        fences.get(index).is_some_and(|fence| fence.contains(lines))
    }

    /// Whether none of `matches` at the head is outside a code fence.
    pub(super) fn are_fenced(&self, matches: &Matches) -> bool {
        *matches.are_fenced.get_or_init(|| matches.at_head.iter().all(|at| self.is_fenced(*at)))
    }
}

#[cfg(test)]
mod tests {
    use super::File;
    use crate::{Change, Document, codes, limits};

    #[test]
    fn past_the_limit_only_known_texts_are_found() {
        let diff = Document::new("--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+one two\n");
        let change = Change::from_diff(&diff).unwrap();
        let file = File::open(&change, "a", None).unwrap().unwrap();
        file.searched_bytes.set(((limits::SEARCHED_GIB as u64) << 30) - 1);
        for _ in 0..2 {
            assert_eq!(file.matches("one").unwrap().at_head.len(), 1);
        }
        assert_eq!(file.matches("two").err().unwrap().cause().code, codes::LIMIT_EXCEEDED);
    }
}
