//! An issue's acceptance criteria alone, each of which must be proved before it is closed.

use super::entries::entries;
use super::pasted;
use super::topic::{Topic, parts};
use crate::markdown::{Block, Item, blocks};

/// The criteria under any heading or label that announces some. A nested item is one of its own.
pub(crate) fn acceptance_criteria(body: &str) -> Vec<String> {
    let markdown = pasted::as_markdown(body);
    let blocks = pasted::with_labels_as_headings(blocks(&markdown));
    let parts = parts(&blocks, |heading| {
        Topic::of(heading).filter(|topic| matches!(topic, Topic::Criteria | Topic::Excluded))
    });
    let lists = parts.iter().filter(|part| part.kind == Some(Topic::Criteria));
    lists.flat_map(|part| entries(&unnested(part.body))).map(|entry| entry.text).collect()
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
