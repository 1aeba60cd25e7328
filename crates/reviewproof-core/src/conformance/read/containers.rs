//! Collapsed sections, HTML and quoted lists, which hold requirements as plain ones do.

use super::sections::Headings;
use super::topic::Topic;
use crate::markdown::{Block, Heading, Item, Line};

/// A summary stands below every real heading, and above those that it hides.
const SUMMARY_LEVEL: usize = 7;

/// `blocks` with quoted bullets as items, HTML as Markdown, and a `<details>` of requirements as a section.
pub(super) fn unpacked(blocks: Vec<Block<'_>>) -> Vec<Block<'_>> {
    let mut result = Vec::with_capacity(blocks.len());
    // How many `<details>` are open, and how many were when one became a section.
    let (mut depth, mut section) = (0_usize, None);
    for block in blocks.into_iter().flat_map(without_html) {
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
                let topic =
                    Headings::of(&[]).topic(&Heading { line, level: SUMMARY_LEVEL, title }, None);
                if section.is_none() && topic.is_some_and(Topic::sets_scope) {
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

/// The name of the tag that starts `html`, with any `/`, if it is one of a heading or a list.
fn structure_tag(html: &str) -> Option<&str> {
    let tag = html.strip_prefix('<')?;
    let tag = &tag[..tag.bytes().take(4).position(|byte| matches!(byte, b'>' | b' '))?];
    let names = ["h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "li"];
    names.contains(&tag.trim_start_matches('/')).then_some(tag)
}

/// `block`, or the headings and items that it has in HTML.
fn without_html(block: Block<'_>) -> Vec<Block<'_>> {
    let line = block.line();
    let html = line.text.trim();
    if !matches!(block, Block::Prose(_)) || structure_tag(html).is_none() {
        return vec![block];
    }
    let tags =
        html.match_indices('<').filter_map(|(at, _)| Some((at, structure_tag(&html[at..])?)));
    let ends = tags.clone().map(|(at, _)| at).skip(1).chain([html.len()]);
    let element = |((start, tag), end): ((usize, &str), usize)| {
        let text = html[start..end].split_once('>')?.1.trim();
        let level = tag.strip_prefix('h').and_then(|level| level.parse().ok());
        (!text.is_empty()).then(|| match level {
            Some(level) => {
                Block::Heading(Heading { line, level, title: first_text(&html[start..end]) })
            }
            None if tag == "li" => {
                Block::Item(Item { line, depth: 0, checkbox: None, text, continuation: Vec::new() })
            }
            None => Block::Prose(Line { text, ..line }),
        })
    };
    tags.zip(ends).filter_map(element).collect()
}

/// The first text between the tags of `html`.
fn first_text(html: &str) -> &str {
    let mut texts = html.split('<').filter_map(|tag| Some(tag.split_once('>')?.1.trim()));
    texts.find(|text| text.contains(char::is_alphanumeric)).unwrap_or_default()
}
