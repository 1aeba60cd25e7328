//! What a finding says, in a form small enough to hide in its comment. What is hashed may never change.

use std::hash::Hasher;

use crate::findings::result::Finding;
use crate::text::words;

/// More words would fill the sketch, and make all long texts alike.
const MOST_WORDS: u32 = 40;
/// Shorter words are mostly grammar, and the ends of longer ones too.
const STEM: std::ops::RangeInclusive<usize> = 4..=5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wording {
    /// The rule and the text, without the line numbers in it.
    pub(crate) exact: u64,
    /// 0 if it has no rule.
    pub(crate) rule: u32,
    /// One bit for each of its first words.
    pub(crate) sketch: u128,
}

/// FNV-1a.
pub(crate) fn hash(bytes: impl Iterator<Item = u8>) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    bytes.for_each(|byte| hasher.write_u8(byte));
    hasher.finish()
}

pub(crate) fn short(hash: u64) -> u32 {
    (hash ^ hash >> 32) as u32
}

impl Wording {
    pub(crate) fn of(finding: &Finding) -> Self {
        if let Some(as_written) = finding.details.wording {
            return as_written;
        }
        let lower = |word: &'_ str| hash(word.bytes().map(|byte| byte.to_ascii_lowercase()));
        let rule =
            finding.rule.as_deref().map(|rule| words(rule).map(lower).flat_map(u64::to_le_bytes));
        let rule = rule.map_or(0, |words| short(hash(words)));

        let mut sketch = 0_u128;
        for stem in words(&finding.text).flat_map(stems) {
            if sketch.count_ones() < MOST_WORDS {
                sketch |= 1 << (short(lower(stem)) % u128::BITS);
            }
        }
        let text = without_line_numbers(&finding.text).flat_map(str::bytes);
        Self { exact: hash(rule.to_le_bytes().into_iter().chain(text)), rule, sketch }
    }

    /// Whether the two have one rule, or much the same words. This is a guess.
    pub(crate) fn resembles(self, other: Self) -> bool {
        (self.rule != 0 && self.rule == other.rule) || self.has_words_of(other)
    }

    /// Whether they differ in no more than numbers and short words.
    pub(crate) fn has_only_words_of(self, other: Self) -> bool {
        self.exact == other.exact || (self.sketch != 0 && self.sketch == other.sketch)
    }

    /// Whether half of the words in either are in both.
    pub(crate) fn has_words_of(self, other: Self) -> bool {
        let (both, either) =
            ((self.sketch & other.sketch).count_ones(), (self.sketch | other.sketch).count_ones());
        self.exact == other.exact || (both >= 2 && 2 * both >= either)
    }
}

/// The start of a word. Some scripts have no spaces, so there each two characters count as one.
fn stems(word: &str) -> impl Iterator<Item = &str> {
    let has_no_spaces = word.chars().any(|c| c.len_utf8() > 2);
    let start = |text: &str, chars| text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at);
    let pairs = word
        .char_indices()
        .filter(move |_| has_no_spaces)
        .map(move |(at, _)| &word[at..at + start(&word[at..], 2)]);
    let stem =
        (!has_no_spaces && word.len() >= *STEM.start()).then(|| &word[..start(word, *STEM.end())]);
    pairs.chain(stem)
}

/// The words of `text`, but for those after `line` that are numbers: a push changes them.
fn without_line_numbers(text: &str) -> impl Iterator<Item = &str> {
    let mut is_after_line = false;
    text.split_whitespace().filter(move |word| {
        let is_number =
            word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic);
        let is_left_out = is_after_line && is_number;
        let bare = word.trim_start_matches('(');
        is_after_line = bare.eq_ignore_ascii_case("line") || bare.eq_ignore_ascii_case("lines");
        !is_left_out
    })
}

#[test]
fn the_same_much_the_same_and_other_words_are_told_apart() {
    let of = |text: &str| Wording::of(&Finding { text: text.into(), ..Finding::default() });
    let earlier = of("Line 20: the name goes into the query unescaped, on port 80.");

    assert_eq!(
        earlier.exact,
        of("Line 23: the name goes into the query unescaped, on port 80.").exact
    );
    assert_ne!(
        earlier.exact,
        of("Line 20: the name goes into the query unescaped, on port 443.").exact
    );
    assert!(earlier.resembles(of("An unescaped name goes straight into this query.")));
    assert!(!earlier.resembles(of("Nothing bounds how many rows this query returns.")));
    assert!(
        of("名前がエスケープされずにクエリに入ります")
            .resembles(of("名前はエスケープされずにクエリに入る"))
    );
}
