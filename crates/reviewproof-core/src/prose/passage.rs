//! Text that a reader takes from a document.

use std::ops::Range;

use super::outline::Block;
use super::vocabulary::is_nothing;
use crate::markdown::{Heading, Item, Line, one_line};

/// A text on one line, and where in its document it comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Passage {
    pub(crate) text: String,
    /// The line where it starts.
    pub(crate) line: u32,
    /// The bytes of the lines that it accounts for.
    pub(super) spans: Vec<Range<usize>>,
}

impl Passage {
    /// `text`, which stands for all of `line`.
    pub(crate) fn new(text: &str, line: Line<'_>) -> Self {
        Self { text: one_line(text), line: line.number, spans: vec![line.span()] }
    }

    pub(crate) fn of_line(line: Line<'_>) -> Self {
        Self::new(line.text, line)
    }

    pub(crate) fn of_heading(heading: Heading<'_>) -> Self {
        Self::new(heading.title, heading.line)
    }

    /// An item's text with the lines that it wraps onto, and without those nested in it.
    pub(crate) fn of_item(item: &Item<'_>) -> Self {
        let mut passage = Self::new(&item.whole_text(), item.line);
        passage.spans.extend(item.continuation.iter().map(Line::span));
        passage
    }

    /// The text of a list item or a line of prose.
    pub(crate) fn of_text(block: &Block<'_>) -> Option<Self> {
        match block {
            Block::Item(item) => Some(Self::of_item(item)),
            Block::Prose(line) => Some(Self::of_line(*line)),
            _ => None,
        }
    }

    /// `text`, from the same place.
    pub(crate) fn reworded(&self, text: &str) -> Self {
        Self { text: text.to_owned(), line: self.line, spans: Vec::new() }
    }

    /// Adds `more` after `separator`, or after a space where there is punctuation already.
    pub(crate) fn append(&mut self, separator: &str, more: Self) {
        let is_punctuated = self.text.ends_with([':', ';', ',', '.']);
        self.text.extend([if is_punctuated { " " } else { separator }, &more.text]);
        self.spans.extend(more.spans);
    }

    /// Adds all the text of `blocks`.
    pub(crate) fn append_all(&mut self, blocks: &[Block<'_>]) {
        let mut previous = ": ";
        for block in blocks {
            let (separator, texts) = match block {
                Block::Heading(heading) => (". ", vec![Self::of_heading(*heading)]),
                Block::Item(item) => ("; ", vec![Self::of_item(item)]),
                Block::Table(table) => {
                    let rows = [&table.header].into_iter().chain(&table.rows);
                    (" ", rows.map(|row| Self::of_line(row.line)).collect())
                }
                Block::Prose(line) | Block::Fenced(line) => (" ", vec![Self::of_line(*line)]),
            };
            for text in texts.into_iter().filter(|it| !it.text.is_empty()) {
                match (self.text.is_empty(), previous) {
                    (true, _) => self.append("", text),
                    (false, ": ") => self.append(previous, text),
                    (false, _) => self.append(separator, text),
                }
                previous = if matches!(block, Block::Heading(_)) { ": " } else { separator };
            }
        }
    }

    /// Lets it stand for `blocks` too, which it sums up.
    pub(crate) fn cover(&mut self, blocks: &[Block<'_>]) {
        self.spans.extend(blocks.iter().map(|it| it.line().start..it.last_line().span().end));
    }

    pub(crate) fn says_something(&self) -> bool {
        self.text.contains(char::is_alphanumeric) && !is_nothing(&self.text)
    }
}
