//! One form of a file's text, and the search for pieces of text in it.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use memchr::memmem;

/// Sorting the text costs about this many passes over it, so it is done only after so many.
const PASSES_PER_SORT: u64 = 256;
/// A longer text is never sorted, since that takes four times its memory.
const SORTED_BYTES: usize = 16 << 20;
/// The offsets are sorted by this many of the bytes that follow each.
const GRAM: usize = 8;
/// No more places in a needle are compared, to find its rarest.
const MOST_PROBES: usize = 16;

/// The indices of the first and the last line of a match.
pub(super) type Match = (usize, usize);

#[derive(Default)]
pub(super) struct Haystack {
    text: String,
    /// Where each line starts. By default, after each line feed.
    starts: OnceCell<Vec<usize>>,
    sorted: OnceCell<Vec<u32>>,
    scanned: Cell<u64>,
}

impl Haystack {
    pub(super) fn new(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// The same lines, each as `write` gives it.
    pub(super) fn rewritten(&self, write: fn(&str, &mut String)) -> Self {
        let (mut text, mut starts) = (String::with_capacity(self.text.len()), Vec::new());
        for line in self.text.split_inclusive('\n') {
            starts.push(text.len());
            write(line, &mut text);
        }
        Self { text, starts: starts.into(), ..Self::default() }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    /// How many bytes all searches have looked at.
    pub(super) fn scanned(&self) -> u64 {
        self.scanned.get()
    }

    fn starts(&self) -> &[usize] {
        self.starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
            [0].into_iter().chain(after_breaks).filter(|at| *at < self.text.len()).collect()
        })
    }

    /// The bytes of the lines at `indices`.
    pub(super) fn bytes(&self, indices: Range<usize>) -> Range<usize> {
        let offset = |index| self.starts().get(index).copied().unwrap_or(self.text.len());
        offset(indices.start)..offset(indices.end)
    }

    /// The lines that the bytes `span` touch.
    pub(super) fn lines_of(&self, span: Range<usize>) -> Option<Match> {
        let index = |offset| self.starts().partition_point(|at| *at <= offset).checked_sub(1);
        index(span.start).zip(index(span.end.saturating_sub(1).max(span.start)))
    }

    /// Where `pieces` occur in order within one of `runs`, at most once starting on each line.
    pub(super) fn find(&self, pieces: &[&str], runs: &[Range<usize>]) -> Vec<Match> {
        match pieces {
            _ if pieces.iter().all(|piece| piece.trim().is_empty()) => Vec::new(),
            [only] => self.look_up(only, runs).unwrap_or_else(|| self.scan(pieces, runs)),
            _ => self.scan(pieces, runs),
        }
    }

    fn scan(&self, pieces: &[&str], runs: &[Range<usize>]) -> Vec<Match> {
        self.scanned.update(|bytes| bytes + self.text.len() as u64);
        let finders: Vec<_> = pieces.iter().map(memmem::Finder::new).collect();
        let mut matches = Vec::new();
        for mut rest in runs.iter().cloned() {
            while let Some(found) =
                self.next_span(&finders, self.bytes(rest.clone())).and_then(|it| self.lines_of(it))
            {
                matches.push(found);
                rest.start = next_start(found);
            }
        }
        matches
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

    /// What [`scan`](Self::scan) would find, without a pass over the text, if that pays.
    fn look_up(&self, needle: &str, runs: &[Range<usize>]) -> Option<Vec<Match>> {
        let (text, needle) = (self.text.as_bytes(), needle.as_bytes());
        if text.len() > SORTED_BYTES || self.scanned() < PASSES_PER_SORT * text.len() as u64 {
            return None;
        }
        let gram = |at: u32| &text[at as usize..text.len().min(at as usize + GRAM)];
        let sorted = self.sorted.get_or_init(|| {
            let mut offsets = Vec::from_iter(0..text.len() as u32);
            offsets.sort_unstable_by_key(|at| gram(*at));
            offsets
        });
        let starting_with = |probe: &[u8]| {
            let rest = &sorted[sorted.partition_point(|at| gram(*at) < probe)..];
            &rest[..rest.partition_point(|at| gram(*at).starts_with(probe))]
        };
        let probes = needle.windows(needle.len().min(GRAM)).enumerate();
        let (shift, candidates) = (probes.step_by(needle.len().div_ceil(MOST_PROBES)))
            .map(|(shift, probe)| (shift, starting_with(probe)))
            .min_by_key(|(_, candidates)| candidates.len())?;
        let cost = Some(candidates.len() * needle.len()).filter(|cost| *cost < text.len())?;
        self.scanned.update(|bytes| bytes + cost as u64);

        let starts = candidates.iter().filter_map(|at| (*at as usize).checked_sub(shift));
        let mut starts: Vec<_> = starts.filter(|at| text[*at..].starts_with(needle)).collect();
        starts.sort_unstable();
        let mut matches: Vec<Match> = Vec::new();
        for (first, last) in
            starts.into_iter().filter_map(|at| self.lines_of(at..at + needle.len()))
        {
            let run = runs.get(runs.partition_point(|run| run.end <= first));
            if run.is_some_and(|run| last < run.end)
                && matches.last().is_none_or(|previous| first >= next_start(*previous))
            {
                matches.push((first, last));
            }
        }
        Some(matches)
    }
}

/// A match over several lines may end on the line where the next one starts.
fn next_start((first, last): Match) -> usize {
    last.max(first + 1)
}

#[test]
fn looking_up_finds_what_scanning_finds_and_costs_less() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut word = |length| -> String {
        (0..length).map(|_| rng.choice("aab\n".chars().collect::<Vec<_>>()).unwrap()).collect()
    };
    let haystack = Haystack::new(word(2000));
    let runs = [0..100, 100..haystack.starts().len()];
    haystack.scanned.set(PASSES_PER_SORT * 2000);

    let needles: Vec<_> = (0..300).map(|number| word(3 + number % 12)).collect();
    let looked_up: Vec<_> = needles.iter().map(|it| haystack.find(&[it], &runs)).collect();

    assert!(haystack.scanned() < (PASSES_PER_SORT + 100) * 2000);
    assert!(looked_up.iter().filter(|found| !found.is_empty()).count() > 50);
    for (needle, found) in needles.iter().zip(looked_up).filter(|(it, _)| !it.trim().is_empty()) {
        assert_eq!(found, haystack.scan(&[needle], &runs), "{needle:?}");
    }
}
