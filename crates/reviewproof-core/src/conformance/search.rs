//! Looking for many names at once in code, whatever their letter case and punctuation.

use std::collections::HashMap;

use aho_corasick::AhoCorasick;

use crate::citation::{Citation, Lines};
use crate::text::words;
use crate::{Error, Result, codes};

/// The letters and digits of a text in lower case, and the offsets among them where a word ends.
#[derive(Default)]
struct Folded {
    letters: String,
    word_ends: Vec<usize>,
}

impl Folded {
    fn new(text: &str) -> Self {
        let mut folded = Self::default();
        for word in words(text) {
            folded.letters.extend(word.chars().flat_map(char::to_lowercase));
            folded.word_ends.push(folded.letters.len());
        }
        folded
    }

    fn is_between_words(&self, offset: usize) -> bool {
        offset == 0 || self.word_ends.binary_search(&offset).is_ok()
    }
}

/// The first place of each of some names.
pub(super) struct NameSearch {
    automaton: AhoCorasick,
    indices: HashMap<String, usize>,
    places: Vec<Option<Citation>>,
}

impl NameSearch {
    pub(super) fn new<'a>(names: impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut patterns: Vec<_> = names.map(|name| Folded::new(name).letters).collect();
        patterns.retain(|pattern| !pattern.is_empty());
        patterns.sort_unstable();
        patterns.dedup();
        let automaton = AhoCorasick::new(&patterns).map_err(|error| {
            let message = format!("there are too many names to look for: {error}");
            Error::new(codes::LIMIT_EXCEEDED, message, "split the trace")
        })?;
        let places = vec![None; patterns.len()];
        Ok(Self { automaton, indices: patterns.into_iter().zip(0..).collect(), places })
    }

    pub(super) fn is_done(&self) -> bool {
        self.places.iter().all(Option::is_some)
    }

    /// Looks in the numbered `lines` of the file `path`.
    pub(super) fn look_in<'a>(&mut self, path: &str, lines: impl Iterator<Item = (u64, &'a str)>) {
        for (number, line) in lines {
            let line = Folded::new(line);
            for hit in self.automaton.find_overlapping_iter(&line.letters) {
                let place = &mut self.places[hit.pattern().as_usize()];
                // Go and Java glue `test` to the front of a name.
                let glued = line.letters[..hit.start()].strip_suffix("test").map(str::len);
                let starts_word =
                    || glued.into_iter().chain([hit.start()]).any(|at| line.is_between_words(at));
                if place.is_none() && line.is_between_words(hit.end()) && starts_word() {
                    let lines = Lines::new(number, number);
                    *place = Some(Citation { path: path.to_owned(), lines, quote: None });
                }
            }
        }
    }

    pub(super) fn place_of(&self, name: &str) -> Option<Citation> {
        self.places[*self.indices.get(&Folded::new(name).letters)?].clone()
    }
}
