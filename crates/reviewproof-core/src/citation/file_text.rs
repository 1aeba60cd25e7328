//! A file's text by lines, and the places of a quotation in it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::haystack::{Haystack, Match};
use super::quotation::{Needle, gapped};
use super::{Absence, Citation, Lines, MaskedLines, Resolution, doubt, may_be_masked, substance};
use crate::code::{CodeLines, Language};
use crate::text::line_ends;

/// A search that finds more places than this is remembered, so equal citations share it.
const MANY_PLACES: usize = 16;

/// A whole file, or the lines of it that a diff shows, at their true numbers.
pub(crate) struct FileText {
    exact: Haystack,
    runs: Runs,
    is_whole: bool,
    /// The same lines without white space, which is how re-indented or re-wrapped text is found.
    squeezed: OnceCell<Haystack>,
    /// The same lines without any of their looks.
    substance: OnceCell<Haystack>,
    /// Their substance without any mark that opens a line.
    unled: OnceCell<Haystack>,
    /// The same lines as a model is shown them.
    masked: OnceCell<Box<Self>>,
    is_legible: OnceCell<bool>,
    code_lines: OnceCell<CodeLines>,
    crowded: RefCell<HashMap<String, Rc<[Lines]>>>,
}

/// Groups of lines that are known to follow one another. A whole file is one.
#[derive(Default)]
struct Runs {
    /// Where each is among the lines that are held.
    indices: Vec<Range<usize>>,
    /// The numbers of its lines in the file.
    numbers: Vec<Range<u64>>,
}

impl Runs {
    fn held(&self) -> usize {
        self.indices.last().map_or(0, |run| run.end)
    }

    fn number(&self, index: usize) -> u64 {
        let run = self.indices.partition_point(|run| run.end <= index);
        let offset = self.indices.get(run).map(|indices| (index - indices.start) as u64);
        offset.map_or(0, |offset| self.numbers[run].start + offset)
    }

    fn held_before(&self, number: u64) -> usize {
        let run = self.numbers.partition_point(|run| run.end <= number);
        let offset = self.numbers.get(run).map(|it| number.saturating_sub(it.start) as usize);
        offset.map_or(self.held(), |offset| self.indices[run].start + offset)
    }
}

/// Gathers some lines of one file.
#[derive(Default)]
pub(crate) struct Excerpts {
    text: String,
    runs: Runs,
}

impl Excerpts {
    /// Adds line `number`, whose `text` has no line feed, and says whether it is past all others.
    pub(crate) fn push(&mut self, number: u64, text: &str) -> bool {
        let index = self.runs.held();
        match self.runs.indices.last_mut().zip(self.runs.numbers.last_mut()) {
            Some((_, numbers)) if number < numbers.end => return false,
            Some((indices, numbers)) if number == numbers.end => {
                (indices.end, numbers.end) = (index + 1, number + 1);
            }
            _ => {
                self.runs.indices.push(index..index + 1);
                self.runs.numbers.push(number..number + 1);
            }
        }
        self.text.extend([text, "\n"]);
        true
    }

    /// The text; `is_whole` says that the file has no other lines.
    pub(crate) fn finish(self, is_whole: bool) -> FileText {
        FileText {
            exact: Haystack::new(self.text),
            runs: self.runs,
            is_whole,
            squeezed: OnceCell::new(),
            substance: OnceCell::new(),
            unled: OnceCell::new(),
            masked: OnceCell::new(),
            is_legible: OnceCell::new(),
            code_lines: OnceCell::new(),
            crowded: RefCell::default(),
        }
    }
}

impl FileText {
    /// Bytes that are not UTF-8 become U+FFFD, as they did for whoever quoted them.
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        let is_unended = !text.is_empty() && !text.ends_with('\n');
        let count = line_ends(text.as_bytes()) + usize::from(is_unended);
        let (indices, numbers) = (0..count, 1..count as u64 + 1);
        let runs = Runs { indices: vec![indices], numbers: vec![numbers] };
        Excerpts { text, runs }.finish(true)
    }

    /// A file of which no line is known.
    pub(crate) fn unseen() -> Self {
        Excerpts::default().finish(false)
    }

    /// Those of `lines` that are held, as a text of their own.
    pub(crate) fn excerpt(&self, lines: Lines) -> Self {
        let mut excerpts = Excerpts::default();
        for (number, line) in self.numbered(lines) {
            excerpts.push(number, line.strip_suffix('\n').unwrap_or(line));
        }
        excerpts.finish(false)
    }

    /// Whether this is all of the file. If not, what is not found here may still be there.
    pub(crate) fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// Whether it is text in UTF-8. In any other file, what is not found may still be there.
    pub(crate) fn is_legible(&self) -> bool {
        *self
            .is_legible
            .get_or_init(|| !self.text().contains('\0') && !self.text().contains('\u{fffd}'))
    }

    /// Whether `lines` of this file, which is at `path`, have more than comments, docstrings and
    /// brackets; and if they are quoted, whether `quote` does.
    pub(crate) fn shows_code(&self, path: &str, lines: Lines, quote: Option<&str>) -> bool {
        let code_lines = self.code_lines.get_or_init(|| {
            let all = Lines::new(1, self.line_count()).into_iter().flat_map(|it| self.numbered(it));
            CodeLines::read(Language::for_comments(path, self.text()), all)
        });
        let is_remark = |quote: &str| {
            let squeezed = |text: &str| String::from_iter(text.split_whitespace());
            let (quote, remarks) =
                (squeezed(quote), code_lines.remarks_within(lines.start(), lines.end()));
            let count = remarks.matches(&quote).count();
            count > 0 && count == squeezed(self.slice(lines)).matches(&quote).count()
        };
        code_lines.any_within(lines.start(), lines.end()) && !quote.is_some_and(is_remark)
    }

    /// All lines that are held, with nothing to mark a gap.
    pub(crate) fn text(&self) -> &str {
        self.exact.text()
    }

    /// The number of the last line that is held.
    pub(crate) fn line_count(&self) -> u64 {
        self.runs.numbers.last().map_or(0, |run| run.end - 1)
    }

    /// Whether each of `lines` is held.
    pub(crate) fn holds(&self, lines: Lines) -> bool {
        self.indices(lines).len() as u64 == lines.count()
    }

    /// The text of those of `lines` that are held, with their line ends.
    pub(crate) fn slice(&self, lines: Lines) -> &str {
        &self.text()[self.span(lines)]
    }

    /// The bytes of [`slice`](Self::slice).
    pub(crate) fn span(&self, lines: Lines) -> Range<usize> {
        self.exact.bytes(self.indices(lines))
    }

    /// Those of `lines` that are held, one by one with their numbers and line ends.
    pub(crate) fn numbered(&self, lines: Lines) -> impl DoubleEndedIterator<Item = (u64, &str)> {
        let line = |index| &self.text()[self.exact.bytes(index..index + 1)];
        self.indices(lines).map(move |index| (self.runs.number(index), line(index)))
    }

    /// The lines that the bytes `span` of [`text`](Self::text) touch.
    pub(crate) fn lines_of(&self, span: Range<usize>) -> Option<Lines> {
        self.numbers(self.exact.lines_of(span)?)
    }

    fn numbers(&self, (first, last): Match) -> Option<Lines> {
        Lines::new(self.runs.number(first), self.runs.number(last))
    }

    fn indices(&self, lines: Lines) -> Range<usize> {
        self.runs.held_before(lines.start())..self.runs.held_before(lines.end().saturating_add(1))
    }

    /// How many bytes all searches have looked at.
    pub(crate) fn scanned(&self) -> u64 {
        let forms =
            [Some(&self.exact), self.squeezed.get(), self.substance.get(), self.unled.get()];
        let masked = self.masked.get().map(|masked| masked.scanned());
        forms.into_iter().flatten().map(Haystack::scanned).chain(masked).sum()
    }

    /// What becomes of `citation` in this file, unless that depends on lines that are not held.
    pub(crate) fn resolve(&self, citation: &Citation) -> Option<Resolution> {
        let resolution = match (&citation.quote, citation.lines) {
            (Some(quote), cited) => Resolution::among(&self.places(quote), cited),
            (None, Some(cited)) if self.holds(cited) => Resolution::Exact(cited),
            (None, Some(_)) => Resolution::Absent(Absence::Line { last: self.line_count() }),
            (None, None) => Resolution::File,
        };
        (self.is_whole || resolution.holds()).then_some(resolution)
    }

    /// Every place of `needle`, in order: in the lines as they are, or else as they are shown.
    pub(crate) fn find(&self, needle: &Needle) -> Rc<[Lines]> {
        let places = self.find_as_it_is(needle);
        let is_shown = places.is_empty() && may_be_masked(needle.text());
        if is_shown { self.masked().find_as_it_is(needle) } else { places }
    }

    /// The same lines as a model is shown them, each with a line feed.
    pub(crate) fn masked(&self) -> &Self {
        self.masked.get_or_init(|| {
            let (all, mut shown) = (Lines::new(1, self.line_count()), Excerpts::default());
            let masked = MaskedLines::new(self, all);
            for (number, line) in all.into_iter().flat_map(|all| masked.numbered(all)) {
                shown.push(number, &line);
            }
            shown.finish(self.is_whole).into()
        })
    }

    fn find_as_it_is(&self, needle: &Needle) -> Rc<[Lines]> {
        let Some(pieces) = needle.substance() else { return self.places(needle.text()) };
        let haystack = self.substance.get_or_init(|| self.exact.rewritten(substance::push_line));
        self.search(haystack, &Vec::from_iter(pieces.iter().map(String::as_str))).into()
    }

    /// Where `needle` may be, if the mark that opens each line is that of a comment.
    pub(crate) fn find_unled(&self, needle: &Needle) -> Rc<[Lines]> {
        let pieces = needle.by_substance().substance().unwrap_or_default();
        let haystack = self.unled.get_or_init(|| self.exact.rewritten(doubt::push_unled));
        self.search(haystack, &Vec::from_iter(pieces.iter().map(String::as_str))).into()
    }

    /// Every place of `quote`, in order: exactly, or else as [`loose_places`](Self::loose_places).
    pub(crate) fn places(&self, quote: &str) -> Rc<[Lines]> {
        if let Some(known) = self.crowded.borrow().get(quote) {
            return known.clone();
        }
        let exact = self.search(&self.exact, &[quote.trim_matches(['\r', '\n'])]);
        let places: Rc<[_]> =
            if exact.is_empty() { self.loose_places(quote) } else { exact }.into();
        if places.len() > MANY_PLACES {
            self.crowded.borrow_mut().insert(quote.to_owned(), places.clone());
        }
        places
    }

    /// Every place of `quote` when white space is ignored, or else when `...` is a gap too.
    pub(crate) fn loose_places(&self, quote: &str) -> Vec<Lines> {
        let squeeze = |line: &str, out: &mut String| out.extend(line.split_whitespace());
        let squeezed = self.squeezed.get_or_init(|| self.exact.rewritten(squeeze));
        let quote: String = quote.split_whitespace().collect();
        let whole = self.search(squeezed, &[&quote]);
        match gapped(&quote) {
            Some(pieces) if whole.is_empty() => self.search(squeezed, &pieces),
            _ => whole,
        }
    }

    fn search(&self, haystack: &Haystack, pieces: &[&str]) -> Vec<Lines> {
        let matches = haystack.find(pieces, &self.runs.indices);
        matches.into_iter().filter_map(|found| self.numbers(found)).collect()
    }
}
