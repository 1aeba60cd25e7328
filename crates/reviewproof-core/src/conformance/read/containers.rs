//! Collapsed sections and quoted lists, which hold requirements as plain ones do.

use super::topic::Topic;
use crate::markdown::{Block, Heading, Line};

/// A summary stands below every real heading, and above those that it hides.
const SUMMARY_LEVEL: usize = 7;

/// `blocks` with quoted bullets as items, and a `<details>` of requirements as a section.
pub(super) fn unpacked(blocks: Vec<Block<'_>>) -> Vec<Block<'_>> {
    let mut result = Vec::with_capacity(blocks.len());
    // How many `<details>` are open, and how many were when one became a section.
    let (mut depth, mut section) = (0_usize, None);
    for block in blocks {
        let line = block.line();
        let text = line.text.trim();
        let heading = |title| Block::Heading(Heading { line, level: SUMMARY_LEVEL, title });
        match block {
            Block::Heading(inner) if section.is_some() => {
                result
                    .push(Block::Heading(Heading { level: inner.level + SUMMARY_LEVEL, ..inner }));
            }
            Block::Prose(_) if text.starts_with("<details") || text.starts_with("<summary") => {
                depth += usize::from(text.starts_with("<details"));
                let (tags, rest) = text.split_once("</summary>").unwrap_or((text, ""));
                let title = first_text(tags);
                let topic = Topic::of(&Heading { line, level: SUMMARY_LEVEL, title });
                if section.is_none() && topic.is_some_and(Topic::lists_requirements) {
                    section = Some(depth);
                    result.push(heading(title));
                }
                let rest = Line { text: rest.trim_end_matches("</details>"), ..line };
                if !rest.is_blank() {
                    result.push(rest.item().map_or(Block::Prose(rest), Block::Item));
                }
            }
            Block::Prose(_) if text == "</details>" => {}
            Block::Prose(_) if text.starts_with('>') => {
                let quoted = Line { text: text.trim_start_matches(['>', ' ']), ..line };
                result.push(quoted.item().map_or(block, Block::Item));
            }
            _ => result.push(block),
        }
        if !line.is_fenced && text.ends_with("</details>") {
            result.extend(section.take_if(|at| *at == depth).map(|_| heading("")));
            depth = depth.saturating_sub(1);
        }
    }
    result
}

/// The first text between the tags of `html`.
fn first_text(html: &str) -> &str {
    let mut texts = html.split('<').filter_map(|tag| Some(tag.split_once('>')?.1.trim()));
    texts.find(|text| text.contains(char::is_alphanumeric)).unwrap_or_default()
}
