//! Collapsed sections, HTML and quoted lists, which hold requirements as plain ones do.

use super::labels::LABEL_LEVEL;
use super::outline::Block;
use super::sections::topic_within;
use super::vocabulary::Topic;
use crate::markdown::{Heading, Item, Line};

/// `blocks` with quoted bullets as items, HTML as Markdown, and a `<details>` of requirements as a
/// section. No text is lost.
pub(super) fn unpacked(blocks: Vec<Block<'_>>) -> Vec<Block<'_>> {
    let mut result = Vec::with_capacity(blocks.len());
    // How many `<details>` are open, and how many were when one became a section.
    let (mut depth, mut section) = (0_usize, None);
    for block in blocks.into_iter().flat_map(without_html) {
        let line = block.line();
        let text = line.text.trim();
        match block {
            Block::Heading(inner) if section.is_some() => {
                result.push(Block::Heading(Heading { level: inner.level + LABEL_LEVEL, ..inner }));
            }
            Block::Prose(_) if text.starts_with("<details") || text.starts_with("<summary") => {
                depth += usize::from(text.starts_with("<details"));
                let (summary, rest) = text.split_once("</summary>").unwrap_or((text, ""));
                let title = untagged(summary);
                let heading = Heading { line: line.part(title), level: LABEL_LEVEL, title };
                let topic = topic_within(&heading, None, None);
                if section.is_none() && topic.is_some_and(Topic::sets_scope) {
                    section = Some(depth);
                    result.push(Block::Heading(heading));
                } else {
                    result.extend(item_or_prose(heading.line));
                }
                result.extend(item_or_prose(line.part(rest.trim_end_matches("</details>"))));
            }
            Block::Prose(_) if text == "</details>" => {}
            Block::Prose(_) if text.starts_with('>') => {
                let quoted = line.part(text.trim_start_matches(['>', ' ']));
                result.extend(
                    quoted.item().map(Block::Item).or((!is_alert(quoted)).then_some(block)),
                );
            }
            _ => result.push(block),
        }
        if !line.is_fenced && text.ends_with("</details>") {
            let ended = section.take_if(|at| *at == depth);
            result.extend(ended.map(|_| Block::end_of(LABEL_LEVEL, line)));
            depth = depth.saturating_sub(1);
        }
    }
    result
}

fn item_or_prose(line: Line<'_>) -> Option<Block<'_>> {
    (!line.is_blank()).then(|| line.item().map_or(Block::Prose(line), Block::Item))
}

/// `[!NOTE]`, which only sets the colour of a quotation.
fn is_alert(line: Line<'_>) -> bool {
    let kind = line.text.strip_prefix("[!").and_then(|rest| rest.strip_suffix(']'));
    kind.is_some_and(|kind| kind.chars().all(char::is_alphabetic))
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
        let element = &html[start..end];
        let text = element.split_once('>').map_or(element, |(_, text)| text).trim();
        let (line, level) = (line.part(text), tag.strip_prefix('h').and_then(|it| it.parse().ok()));
        (!text.is_empty()).then(|| match level {
            Some(level) => Block::Heading(Heading { line, level, title: untagged(text) }),
            None if tag == "li" => {
                Block::Item(Item { line, depth: 0, checkbox: None, text, continuation: Vec::new() })
            }
            None => Block::Prose(line),
        })
    };
    tags.zip(ends).filter_map(element).collect()
}

/// `html` without the tags at its two ends.
fn untagged(mut html: &str) -> &str {
    while let Some((_, rest)) = html.trim().strip_prefix('<').and_then(|it| it.split_once('>')) {
        html = rest;
    }
    while let Some((rest, _)) = html.trim().strip_suffix('>').and_then(|it| it.rsplit_once("</")) {
        html = rest;
    }
    html.trim()
}
