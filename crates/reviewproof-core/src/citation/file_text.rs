//! A file's text by lines, and the search for a quotation in it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use memchr::memmem;

use super::Lines;

/// A search that finds more places than this is remembered, so equal findings share it.
const MANY_PLACES: usize = 16;

pub(crate) struct FileText {
    exact: Indexed,
    /// The same lines without white space, which is how re-indented or re-wrapped text is found.
    squeezed: OnceCell<Indexed>,
    crowded: RefCell<HashMap<String, Rc<[Lines]>>>,
}

impl FileText {
    /// Bytes that are not UTF-8 become U+FFFD, as they did for whoever quoted them.
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let text = String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        Self { exact: Indexed::new(text), squeezed: OnceCell::new(), crowded: RefCell::default() }
    }

    pub(crate) fn text(&self) -> &str {
        &self.exact.text
    }

    pub(crate) fn line_count(&self) -> u64 {
        self.exact.starts.len() as u64
    }

    /// The text of those of `lines` that exist, with their line ends.
    pub(crate) fn slice(&self, lines: Lines) -> &str {
        let Indexed { text, starts } = &self.exact;
        let offset =
            |index: u64| usize::try_from(index).ok().and_then(|index| starts.get(index)).copied();
        &text[offset(lines.start() - 1).unwrap_or(text.len())
            ..offset(lines.end()).unwrap_or(text.len())]
    }

    /// The lines that the bytes `span` of [`text`](Self::text) touch.
    pub(crate) fn lines_of(&self, span: Range<usize>) -> Option<Lines> {
        self.exact.lines_of(span)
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
        let exact = self.exact.places(&[quote.trim_matches(['\r', '\n'])]);
        if !exact.is_empty() {
            return exact;
        }
        let squeezed = self.squeezed.get_or_init(|| Indexed::squeezed(self.text()));
        let quote: String = quote.split_whitespace().collect();
        let whole = squeezed.places(&[&quote]);
        if !whole.is_empty() || !(quote.contains("...") || quote.contains('…')) {
            return whole;
        }
        let pieces = quote.split("...").flat_map(|piece| piece.split('…'));
        squeezed.places(&pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>())
    }
}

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

    fn lines_of(&self, span: Range<usize>) -> Option<Lines> {
        let line = |offset| self.starts.partition_point(|start| *start <= offset) as u64;
        Lines::new(line(span.start), line(span.end.saturating_sub(1).max(span.start)))
    }

    /// The places where `pieces` occur in order, at most one starting on each line. One pass.
    fn places(&self, pieces: &[&str]) -> Vec<Lines> {
        let mut places = Vec::new();
        if pieces.iter().all(|piece| piece.trim().is_empty()) {
            return places;
        }
        let finders: Vec<_> = pieces.iter().map(memmem::Finder::new).collect();
        let mut from = 0;
        while let Some(lines) = self.next_span(&finders, from).and_then(|span| self.lines_of(span))
        {
            places.push(lines);
            // A match over several lines may end on the line where the next one starts.
            let next_line = lines.start().max(lines.end() - 1);
            from = self.starts.get(next_line as usize).copied().unwrap_or(self.text.len());
        }
        places
    }

    /// The shortest span that has the first end at or after `from`.
    fn next_span(&self, pieces: &[memmem::Finder<'_>], from: usize) -> Option<Range<usize>> {
        let text = self.text.as_bytes();
        let end = pieces.iter().try_fold(from, |at, piece| {
            Some(at + piece.find(&text[at..])? + piece.needle().len())
        })?;
        let start =
            pieces.iter().try_rfold(end, |at, piece| memmem::rfind(&text[..at], piece.needle()))?;
        Some(start..end)
    }
}
