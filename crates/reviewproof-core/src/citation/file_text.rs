//! A file's text by lines, and the search for a quotation in it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use memchr::memmem;

use super::{Absence, Citation, Lines, Resolution};

/// A search that finds more places than this is remembered, so equal findings share it.
const MANY_PLACES: usize = 16;

/// A whole file, or the lines of it that a diff shows, at their true numbers.
pub(crate) struct FileText {
    exact: Indexed,
    runs: Vec<Run>,
    is_whole: bool,
    /// The same lines without white space, which is how re-indented or re-wrapped text is found.
    squeezed: OnceCell<Indexed>,
    crowded: RefCell<HashMap<String, Rc<[Lines]>>>,
}

/// Lines that are known to follow one another. A whole file is one run.
struct Run {
    /// Where they are among the lines that are held.
    indices: Range<usize>,
    /// The number of the first in the file.
    first: u64,
}

impl Run {
    /// The number of the line after it.
    fn end(&self) -> u64 {
        self.first + self.indices.len() as u64
    }

    fn number(&self, index: usize) -> u64 {
        self.first + (index - self.indices.start) as u64
    }
}

/// Gathers the lines that a diff shows of one file.
#[derive(Default)]
pub(crate) struct Excerpts {
    lines: Indexed,
    runs: Vec<Run>,
}

impl Excerpts {
    /// Adds line `number`, whose `text` has no line feed, and says whether it is past all others.
    pub(crate) fn push(&mut self, number: u64, text: &str) -> bool {
        let index = self.lines.starts.len();
        match self.runs.last_mut() {
            Some(run) if number < run.end() => return false,
            Some(run) if number == run.end() => run.indices.end += 1,
            _ => self.runs.push(Run { indices: index..index + 1, first: number }),
        }
        self.lines.starts.push(self.lines.text.len());
        self.lines.text.extend([text, "\n"]);
        true
    }

    /// The text; `is_whole` says that the file has no other lines.
    pub(crate) fn finish(self, is_whole: bool) -> FileText {
        let Self { lines: exact, runs } = self;
        FileText { exact, runs, is_whole, squeezed: OnceCell::new(), crowded: RefCell::default() }
    }
}

impl FileText {
    /// Bytes that are not UTF-8 become U+FFFD, as they did for whoever quoted them.
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        let lines = Indexed::new(text);
        let runs = vec![Run { indices: 0..lines.starts.len(), first: 1 }];
        Excerpts { lines, runs }.finish(true)
    }

    /// Whether this is all of the file. If not, what is not found here may still be there.
    pub(crate) fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// All lines that are held, with nothing to mark a gap.
    pub(crate) fn text(&self) -> &str {
        &self.exact.text
    }

    /// The number of the last line that is held.
    pub(crate) fn line_count(&self) -> u64 {
        self.runs.last().map_or(0, |run| run.end() - 1)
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
    pub(crate) fn numbered(&self, lines: Lines) -> impl Iterator<Item = (u64, &str)> {
        self.indices(lines)
            .map(|index| (self.number(index), &self.exact.text[self.exact.bytes(index..index + 1)]))
    }

    /// The lines that the bytes `span` of [`text`](Self::text) touch.
    pub(crate) fn lines_of(&self, span: Range<usize>) -> Option<Lines> {
        let (first, last) = self.exact.indices_of(span)?;
        Lines::new(self.number(first), self.number(last))
    }

    fn number(&self, index: usize) -> u64 {
        let run = self.runs.get(self.runs.partition_point(|run| run.indices.end <= index));
        run.map_or(0, |run| run.number(index))
    }

    fn indices(&self, lines: Lines) -> Range<usize> {
        let held_before = |number: u64| {
            let run = self.runs.get(self.runs.partition_point(|run| run.end() <= number));
            run.map_or(self.exact.starts.len(), |run| {
                run.indices.start + number.saturating_sub(run.first) as usize
            })
        };
        held_before(lines.start())..held_before(lines.end().saturating_add(1))
    }

    /// What becomes of `citation` in this file, unless that depends on lines that are not held.
    pub(crate) fn resolve(&self, citation: &Citation) -> Option<Resolution> {
        let resolution = match (&citation.quote, citation.lines) {
            (Some(quote), cited) => Resolution::among(&self.places(quote), cited),
            (None, Some(cited)) if self.indices(cited).len() as u64 == cited.count() => {
                Resolution::Exact(cited)
            }
            (None, Some(_)) => Resolution::Absent(Absence::Line { last: self.line_count() }),
            (None, None) => Resolution::File,
        };
        (self.is_whole || resolution.holds()).then_some(resolution)
    }

    /// Every place of `quote`, in order, by the strictest kind of match that finds any.
    pub(crate) fn places(&self, quote: &str) -> Rc<[Lines]> {
        if let Some(known) = self.crowded.borrow().get(quote) {
            return known.clone();
        }
        let places: Rc<[Lines]> = self.search(quote).into();
        if places.len() > MANY_PLACES {
            self.crowded.borrow_mut().insert(quote.to_owned(), places.clone());
        }
        places
    }

    fn search(&self, quote: &str) -> Vec<Lines> {
        let exact = self.exact.places(&[quote.trim_matches(['\r', '\n'])], &self.runs);
        if exact.is_empty() { self.loose_places(quote) } else { exact }
    }

    /// Every place of `quote` when white space is ignored, or else when `...` is a gap too.
    pub(crate) fn loose_places(&self, quote: &str) -> Vec<Lines> {
        let squeezed = self.squeezed.get_or_init(|| Indexed::squeezed(self.text()));
        let quote: String = quote.split_whitespace().collect();
        let whole = squeezed.places(&[&quote], &self.runs);
        if !whole.is_empty() || !(quote.contains("...") || quote.contains('…')) {
            return whole;
        }
        let pieces = quote.split("...").flat_map(|piece| piece.split('…'));
        squeezed.places(&pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>(), &self.runs)
    }
}

#[derive(Default)]
struct Indexed {
    text: String,
    /// Where each line starts.
    starts: Vec<usize>,
}

impl Indexed {
    fn new(text: String) -> Self {
        let after_breaks = memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset + 1);
        let starts =
            [0].into_iter().chain(after_breaks).filter(|start| *start < text.len()).collect();
        Self { text, starts }
    }

    fn squeezed(original: &str) -> Self {
        let mut squeezed = Self { text: String::with_capacity(original.len()), starts: Vec::new() };
        for line in original.split_inclusive('\n') {
            squeezed.starts.push(squeezed.text.len());
            squeezed.text.extend(line.split_whitespace());
        }
        squeezed
    }

    /// The bytes of the lines at `indices`.
    fn bytes(&self, indices: Range<usize>) -> Range<usize> {
        let offset = |index| self.starts.get(index).copied().unwrap_or(self.text.len());
        offset(indices.start)..offset(indices.end)
    }

    /// The indices of the first and the last line that the bytes `span` touch.
    fn indices_of(&self, span: Range<usize>) -> Option<(usize, usize)> {
        let index = |offset| self.starts.partition_point(|start| *start <= offset).checked_sub(1);
        index(span.start).zip(index(span.end.saturating_sub(1).max(span.start)))
    }

    /// The places where `pieces` occur in order within one of `runs`, at most one starting on each
    /// line. One pass.
    fn places(&self, pieces: &[&str], runs: &[Run]) -> Vec<Lines> {
        let mut places = Vec::new();
        if pieces.iter().all(|piece| piece.trim().is_empty()) {
            return places;
        }
        let finders: Vec<_> = pieces.iter().map(memmem::Finder::new).collect();
        for run in runs {
            let mut rest = run.indices.clone();
            while let Some((first, last)) = self
                .next_span(&finders, self.bytes(rest.clone()))
                .and_then(|it| self.indices_of(it))
            {
                places.extend(Lines::new(run.number(first), run.number(last)));
                // A match over several lines may end on the line where the next one starts.
                rest.start = last.max(first + 1);
            }
        }
        places
    }

    /// The shortest span in the bytes `within` that has the first end.
    fn next_span(
        &self,
        pieces: &[memmem::Finder<'_>],
        within: Range<usize>,
    ) -> Option<Range<usize>> {
        let text = &self.text.as_bytes()[..within.end];
        let end = pieces.iter().try_fold(within.start, |at, piece| {
            Some(at + piece.find(&text[at..])? + piece.needle().len())
        })?;
        let start =
            pieces.iter().try_rfold(end, |at, piece| memmem::rfind(&text[..at], piece.needle()))?;
        Some(start..end)
    }
}
