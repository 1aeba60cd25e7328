//! An issue's title and body, in the forms that real issues have.

mod criteria;
mod rationale;
mod signature;

use std::ops::Range;

pub use criteria::IssuePassage;
pub(super) use criteria::{Demands, wording};
pub(super) use rationale::{
    Stated, formula, number_after, rationale_line, write_rationale, yes_or_no,
};

pub(super) use signature::Signature;
pub(super) use signature::appended;

use crate::markdown::Item;
use crate::order::Order;
use crate::prose::{Block, Footer, Section, form_outline, sections};

pub(super) const CRITERIA: &str = "Acceptance criteria";
pub(super) const PLAIN_ENGLISH: &str = "Plain simple English";
pub(super) const PLAIN_ENGLISH_WORDS: usize = 54;
const TOP_SCORE: u8 = 100;

/// Bytes of a text, and what takes their place.
pub(super) type Splice = (Range<usize>, String);

/// The digits of a title's `[C<score>]` prefix, and the rest of the title.
fn split_prefix(title: &str) -> Option<(&str, &str)> {
    let (digits, rest) = title.trim_start().strip_prefix("[C")?.split_once(']')?;
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some((digits, rest))
}

pub(super) fn title_score(title: &str) -> Option<u8> {
    split_prefix(title)?.0.parse().ok().filter(|score| *score <= TOP_SCORE)
}

/// Whether `title` is one line, as GitHub and an argument list need it.
pub(super) fn is_one_line(title: &str) -> bool {
    !title.contains(|c: char| c.is_control() && c != '\t')
}

/// Whether `title` says more than its score.
pub(super) fn has_text(title: &str) -> bool {
    !split_prefix(title).map_or(title, |(_, rest)| rest).trim().is_empty()
}

pub(super) fn with_score(title: &str, score: u8) -> String {
    match split_prefix(title) {
        Some((_, rest)) => format!("[C{score}]{rest}"),
        None => format!("[C{score}] {title}"),
    }
}

/// The letters and digits of `text` in lower case, by which two titles are compared.
pub(super) fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Dashes and other marks that stand alone are no words.
pub(super) fn word_count(text: &str) -> usize {
    text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count()
}

/// The line end that `text` uses.
pub(super) fn line_end(text: &str) -> &'static str {
    if text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r')) {
        "\r\n"
    } else {
        "\n"
    }
}

/// `text` with `splices`, which do not overlap.
pub(super) fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.order_by_key(|(span, _)| (span.start, span.end));
    let (mut out, mut kept_from) = (String::with_capacity(text.len()), 0);
    for (span, new) in splices {
        out.extend([&text[kept_from..span.start], &new]);
        kept_from = span.end;
    }
    out + &text[kept_from..]
}

/// The sections of an issue, above its footer.
pub(super) struct Body<'a> {
    blocks: Vec<Block<'a>>,
}

impl<'a> Body<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { blocks: form_outline(&text[..Footer::find(text).map_or(text.len(), |it| it.start)]) }
    }

    pub(super) fn section(&self, title: &str) -> Option<Section<'_, 'a>> {
        let title = letters(title);
        sections(&self.blocks).find(|section| letters(section.heading.title) == title)
    }

    fn items_of(&self, title: &str) -> impl Iterator<Item = &Item<'a>> {
        items(self.section(title).map_or(&[], |section| section.body))
    }

    /// The text of each item that has a checkbox and is no acceptance criterion.
    pub(super) fn checklist(&self) -> Vec<String> {
        let criteria: Vec<u32> = self.items_of(CRITERIA).map(|item| item.line.number).collect();
        items(&self.blocks)
            .filter(|item| {
                item.checkbox.is_some() && criteria.binary_search(&item.line.number).is_err()
            })
            .map(|item| item.whole_text().into_owned())
            .collect()
    }
}

fn items<'b, 'a>(blocks: &'b [Block<'a>]) -> impl Iterator<Item = &'b Item<'a>> {
    blocks.iter().filter_map(Block::as_item)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_prefix_is_a_score() {
        let cases = [
            ("[C0] x", Some(0), "[C12] x"),
            ("[C100] x", Some(100), "[C12] x"),
            ("[C101] x", None, "[C12] x"),
            ("x [C60, Opus 5, high, fableplan]", None, "[C12] x [C60, Opus 5, high, fableplan]"),
            ("[CI] x", None, "[C12] [CI] x"),
        ];
        for (title, score, restamped) in cases {
            assert_eq!((title_score(title), &*with_score(title, 12)), (score, restamped));
        }
    }
}
