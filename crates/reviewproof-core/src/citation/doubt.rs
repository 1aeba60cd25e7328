//! A quotation that no reading finds may be true under a comment mark that we do not know.
//!
//! Such a mark looks like an operator, so it is told only by where it stands. That is a guess: it
//! keeps a finding, and proves no place.

use std::hash::{BuildHasher, RandomState};

use super::{FileText, Needle, substance};

/// No more marks in one line are tried as the start of a remark.
const MOST_MARKS: usize = 16;

/// The substance of each line of a file. Hashes take less room, and a collision only keeps a finding.
pub(crate) struct WholeLines {
    hasher: RandomState,
    sorted: Vec<u64>,
}

impl WholeLines {
    pub(crate) fn of(text: &FileText) -> Self {
        let hasher = RandomState::new();
        let mut sorted =
            Vec::from_iter(text.text().lines().map(|it| hasher.hash_one(substance::of(it))));
        sorted.sort_unstable();
        Self { hasher, sorted }
    }

    /// Whether `needle` is some of them, with a mark and prose behind at least one.
    pub(crate) fn have_with_remarks(&self, needle: &Needle) -> bool {
        let is_line = |text: &str| {
            self.sorted.binary_search(&self.hasher.hash_one(substance::of(text))).is_ok()
        };
        let lines = needle.text().lines().filter(|line| line.contains(char::is_alphanumeric));
        let mut others = lines.filter(|line| !is_line(line)).peekable();
        others.peek().is_some() && others.all(|line| before_remarks(line).any(is_line))
    }
}

/// Adds the substance of `line` without any mark that opens it, so that a sentence can run across comments.
pub(super) fn push_unled(line: &str, out: &mut String) {
    let parts = line.trim_start().split_once(char::is_whitespace);
    let led = parts.filter(|(first, _)| !first.contains(char::is_alphanumeric));
    substance::push_line(led.map_or(line, |(_, rest)| rest), out);
}

/// `line` up to each mark that two words follow. A lone word, such as `return`, starts too many lines.
fn before_remarks(line: &str) -> impl Iterator<Item = &str> {
    let is_mark = |c: char| !c.is_alphanumeric() && !c.is_whitespace();
    let cuts = line.match_indices([' ', '\t']).map(|(at, _)| line.split_at(at + 1));
    let cuts = cuts.filter(move |(_, rest)| rest.starts_with(is_mark)).take(MOST_MARKS);
    let is_remark = move |(code, rest): &(&str, &str)| {
        let after_word = rest.trim_start_matches(|c: char| !c.is_alphanumeric());
        let after_word = after_word.trim_start_matches(|c: char| !c.is_whitespace());
        code.contains(char::is_alphanumeric)
            && !code.trim().chars().all(char::is_alphanumeric)
            && after_word.trim_start().starts_with(char::is_alphabetic)
    };
    cuts.filter(is_remark).map(|(code, _)| code)
}
