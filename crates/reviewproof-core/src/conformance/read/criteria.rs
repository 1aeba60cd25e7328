//! An issue's acceptance criteria alone, each of which must be proved before it is closed.

use super::containers::unpacked;
use super::fences::unclosed_fence;
use super::labels::{Genre, with_labels_as_headings};
use super::pasted;
use super::required::{Paragraphs, footer, required};
use super::sections::by_topic;
use super::topic::{Part, Topic};
use crate::markdown::{Block, Item, all_lines, blocks};

/// The criteria under any heading or label that announces some. A nested item is one of its own.
pub(crate) fn acceptance_criteria(body: &str) -> Vec<String> {
    let mut markdown = pasted::as_markdown(body);
    // There is no report to name the slip in, so it must hide nothing.
    let opening = unclosed_fence(&markdown)
        .and_then(|open| all_lines(&markdown).find(|line| line.number == open.line));
    if let Some(opening) = opening.map(|line| line.span()) {
        markdown.replace_range(opening, "");
    }
    let blocks = with_labels_as_headings(unpacked(blocks(&markdown)), Genre::Issue);
    let parts = by_topic(&blocks, |topic| matches!(topic, Topic::Criteria | Topic::Excluded));
    let footer = footer(&parts);
    let lists = parts.iter().filter(|part| part.kind == Some(Topic::Criteria));
    let entries = lists.flat_map(|part| {
        required(&Part { body: &unnested(part.body), ..*part }, footer, Paragraphs::Explain)
    });
    entries.map(|entry| entry.text).collect()
}

/// `body` with its items at one depth, and without those that only lead in to deeper ones.
fn unnested<'a>(body: &[Block<'a>]) -> Vec<Block<'a>> {
    let unnest = |(index, block): (usize, &Block<'a>)| match (block, body.get(index + 1)) {
        (Block::Item(item), Some(Block::Item(next)))
            if next.depth > item.depth && item.text.trim_end_matches(['*', ' ']).ends_with(':') =>
        {
            None
        }
        (Block::Item(item), _) => Some(Block::Item(Item { depth: 0, ..item.clone() })),
        _ => Some(block.clone()),
    };
    body.iter().enumerate().filter_map(unnest).collect()
}
