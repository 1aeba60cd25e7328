//! The text of a document that no reader took.
//!
//! It is what is left of the outline, so it knows no section by name and needs no upkeep when a
//! reader changes. Only a form leaves text out: a heading over other text, a comment, our own
//! footer, and GitHub's mark for a field that was left empty.

use std::ops::Range;

use super::lists::{entries, listed, sentences};
use super::outline::Block;
use super::passage::Passage;
use super::table::Table;
use super::vocabulary::Topic;
use crate::markdown::{Heading, Item, Line};
use crate::order::Order;

const UNFILLED_FIELD: &str = "_No response_";

/// Neighbouring blocks of one section, none of which gave an item.
pub(crate) struct Unread {
    /// All of their text, after the titles that they stand under.
    pub(crate) passage: Passage,
    /// Each list entry, row and sentence among them.
    pub(crate) pieces: Vec<Passage>,
    /// Each title among them, alone and with its prose.
    pub(crate) titled: Vec<Passage>,
}

/// What `taken` leaves of `blocks`. If `has_title`, a first heading of the first level names the
/// document, and asks for nothing by itself.
pub(crate) fn unread<'p>(
    blocks: &[Block<'_>],
    taken: impl IntoIterator<Item = &'p Passage>,
    has_title: bool,
) -> Vec<Unread> {
    let taken = Taken::new(taken);
    let is_title =
        |block: &Block<'_>| has_title && block.as_heading().is_some_and(|it| it.level == 1);
    let blocks = &blocks[usize::from(blocks.first().is_some_and(is_title))..];
    let mut ledger = Ledger::default();
    for (index, block) in blocks.iter().enumerate() {
        let Block::Heading(heading) = *block else {
            match taken.rest_of(block) {
                Some(rest) if has_text(&rest) => ledger.add(rest),
                Some(_) => {}
                None => ledger.end_entry(),
            }
            continue;
        };
        ledger.enter(heading);
        let next = blocks.get(index + 1);
        let heads_nothing =
            next.is_none_or(|next| next.as_heading().is_some_and(|it| it.level <= heading.level));
        if taken.has(heading.line) {
            ledger.end_entry();
        } else if heads_nothing && Topic::named(heading.title).is_none() {
            // With nothing below it, a heading is a statement.
            ledger.add_titles();
        }
    }
    ledger.end_entry();
    ledger.entries
}

fn has_text(block: &Block<'_>) -> bool {
    match block {
        Block::Prose(line) => !line.is_rule() && line.text.trim() != UNFILLED_FIELD,
        // The language after a fence is no text of the document.
        Block::Fenced(line) => !line.is_fence() || line.text.split_whitespace().count() > 1,
        _ => true,
    }
}

/// The bytes that passages account for, in order and with no overlap.
struct Taken(Vec<Range<usize>>);

impl Taken {
    fn new<'p>(passages: impl IntoIterator<Item = &'p Passage>) -> Self {
        let mut spans: Vec<_> = passages.into_iter().flat_map(|it| it.spans.clone()).collect();
        spans.order_by_key(|span| span.start);
        spans.dedup_by(|span, kept| {
            let overlaps = span.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(span.end);
            }
            overlaps
        });
        Self(spans)
    }

    fn has(&self, line: Line<'_>) -> bool {
        let span = self.0.get(self.0.partition_point(|span| span.end < line.span().end));
        span.is_some_and(|span| span.start <= line.start)
    }

    /// `block` without its lines that are taken, unless all are.
    fn rest_of<'a>(&self, block: &Block<'a>) -> Option<Block<'a>> {
        match block {
            Block::Item(item) => {
                let mut rest = item.clone();
                rest.continuation.retain(|line| !self.has(*line));
                match self.has(item.line) {
                    true if rest.continuation.is_empty() => None,
                    true => Some(Block::Item(Item { text: "", ..rest })),
                    false => Some(Block::Item(rest)),
                }
            }
            Block::Table(Table { header, rows }) => {
                let rest: Vec<_> = rows.iter().filter(|row| !self.has(row.line)).cloned().collect();
                let is_left = !rest.is_empty() || (rows.is_empty() && !self.has(header.line));
                is_left.then(|| Block::Table(Table { header: header.clone(), rows: rest }))
            }
            _ => (!self.has(block.line())).then(|| block.clone()),
        }
    }
}

#[derive(Default)]
struct Ledger<'a> {
    entries: Vec<Unread>,
    /// The blocks of the entry that is being gathered.
    open: Vec<Block<'a>>,
    /// The headings above the current block, and whether an entry has shown each.
    headings: Vec<(Heading<'a>, bool)>,
}

impl<'a> Ledger<'a> {
    /// A section shares its entry with its subsections.
    fn enter(&mut self, heading: Heading<'a>) {
        self.headings.retain(|(above, _)| above.level < heading.level);
        if self.headings.iter().all(|(above, _)| above.level == 1 || above.title.is_empty()) {
            self.end_entry();
        }
        self.headings.push((heading, false));
    }

    /// Each title is shown once, so that the entries are no longer than the document.
    fn add_titles(&mut self) {
        for (heading, is_shown) in &mut self.headings {
            if !std::mem::replace(is_shown, true) && !heading.title.is_empty() {
                self.open.push(Block::Heading(*heading));
            }
        }
    }

    fn add(&mut self, block: Block<'a>) {
        self.add_titles();
        self.open.push(block);
    }

    fn end_entry(&mut self) {
        let blocks = std::mem::take(&mut self.open);
        let first = blocks.iter().find(|block| block.as_heading().is_none()).or(blocks.last());
        let Some(first) = first else { return };
        let mut passage = Passage::new("", first.line());
        passage.append_all(&blocks);
        if passage.text.contains(char::is_alphanumeric) {
            let titles = blocks.iter().filter_map(Block::as_heading).map(Passage::of_heading);
            self.entries.push(Unread {
                passage,
                pieces: [listed(&blocks), sentences(&blocks)].concat(),
                titled: titles.chain(entries(&blocks)).collect(),
            });
        }
    }
}
