//! An issue as it is pasted from Jira or Linear: labels for headings, and other bullets or none.

use super::topic::{Topic, is_named, labelled};
use crate::document::with_line_feeds;
use crate::markdown::{Block, Heading, Line, all_lines};

/// A label stands below every real heading.
const LABEL_LEVEL: usize = 7;
const LONGEST_LABEL: usize = 60;

/// What starts a list item elsewhere, and what starts it in Markdown.
const BULLETS: &[(&[&str], &str)] = &[
    (&["•", "●", "·", "‣", "– "], "- "),
    (&["◦", "○", "▪", "■", "** ", "*** "], "  - "),
    (&["☐", "☑", "☒", "□", "[ ] ", "[] ", "[x] ", "[X] ", "- [] "], "- [ ] "),
];

/// `text` with other bullets and Jira's wiki markup as Markdown, line for line.
pub(super) fn as_markdown(text: &str) -> String {
    let text = with_line_feeds(text);
    let lines: Vec<_> = all_lines(&text).collect();
    let is_wiki = lines.iter().any(|line| !line.is_fenced && wiki_heading(line.text).is_some());
    let has_hash = |index: usize| lines.get(index).is_some_and(|line| line.text.starts_with("# "));
    let mut markdown = String::with_capacity(text.len());
    for (index, line) in lines.iter().enumerate() {
        // Jira numbers a list with `#`; Markdown has no two titles in a row.
        let is_in_list =
            has_hash(index) && (has_hash(index + 1) || index.checked_sub(1).is_some_and(has_hash));
        let rewritten =
            if line.is_fenced { None } else { rewrite(line.text, is_wiki || is_in_list) };
        markdown.extend([rewritten.as_deref().unwrap_or(line.text), "\n"]);
    }
    markdown
}

fn wiki_heading(line: &str) -> Option<(usize, &str)> {
    let (level, title) = line.strip_prefix('h')?.split_once(". ")?;
    Some((level.parse().ok().filter(|level| (1..=6).contains(level))?, title))
}

fn rewrite(line: &str, hashes_are_numbers: bool) -> Option<String> {
    // Rich text pastes with no-break spaces.
    let line = line.replace('\u{a0}', " ");
    let text = line.trim_start();
    let indent = &line[..line.len() - text.len()];
    if let Some((level, title)) = wiki_heading(text) {
        return Some(format!("{} {title}", "#".repeat(level)));
    }
    let is_macro =
        |name| text.starts_with(name) && text.find('}') == Some(text.trim_end().len() - 1);
    if is_macro("{code") || is_macro("{noformat") {
        return Some("```".to_owned());
    }
    let numbers: &[(&[&str], &str)] = &[(&["# "], "1. "), (&["## ", "#* ", "*# "], "   1. ")];
    let mut markers = BULLETS.iter().chain(numbers.iter().filter(|_| hashes_are_numbers));
    let item = markers.find_map(|(foreign, marker)| {
        let rest = foreign.iter().find_map(|bullet| text.strip_prefix(bullet))?;
        Some(format!("{indent}{marker}{}", rest.trim_start()))
    });
    item.or(Some(line))
}

/// `blocks` with each label, such as `Acceptance criteria:` or `**AS-IS**: text`, as a heading.
pub(super) fn with_labels_as_headings(blocks: Vec<Block<'_>>) -> Vec<Block<'_>> {
    let mut result: Vec<Block<'_>> = Vec::with_capacity(blocks.len());
    let mut under_heading = None;
    let mut open: Option<Label<'_>> = None;
    for block in blocks {
        let line = block.line();
        let heading = |title| Block::Heading(Heading { line, level: LABEL_LEVEL, title });
        let label = Label::read(&block).filter(|label| match &open {
            _ if label.topic.lists_requirements() => true,
            _ if under_heading.is_some_and(Topic::lists_requirements) => {
                label.value.is_none() && label.topic == Topic::Excluded
            }
            // `Expected result: …` among criteria is part of one.
            Some(open) if open.topic.lists_requirements() => {
                label.value.is_none() || label.is_literal()
            }
            _ => true,
        });
        if let Some(label) = label {
            result.push(heading(label.title));
            result.extend(label.value.map(|text| Block::Prose(Line { text, ..line })));
            open = Some(label);
            continue;
        }
        if let Block::Heading(real) = &block {
            (under_heading, open) = (Topic::of(real), None);
        } else if looks_like_label(&block) && matches!(result.last(), Some(Block::Heading(_))) {
            // Such labels group this section, so the next one does not end it.
            open = None;
        } else if open.take_if(|open| open.ends_at(&block, result.last())).is_some() {
            result.push(heading(""));
        }
        result.push(block);
    }
    result
}

struct Label<'a> {
    topic: Topic,
    title: &'a str,
    /// The rest of its line.
    value: Option<&'a str>,
}

impl<'a> Label<'a> {
    fn read(block: &Block<'a>) -> Option<Self> {
        let (text, is_item) = match block {
            Block::Prose(line) => (line.text, false),
            Block::Item(item) if item.depth == 0 && item.checkbox.is_none() => (item.text, true),
            _ => return None,
        };
        let (title, value) = labelled(text).unwrap_or((text, ""));
        let value = Some(value).filter(|value| value.contains(char::is_alphanumeric));
        let qualified = || Topic::qualified(title).filter(|_| looks_like_label(block));
        let label = Self { topic: Topic::named(title).or_else(qualified)?, title, value };
        let is_label = match label.topic {
            Topic::AsIs | Topic::ToBe => !is_item || label.is_literal(),
            Topic::Criteria | Topic::Tasks | Topic::Excluded => !is_item,
            Topic::Background => !is_item && value.is_none(),
            _ => false,
        };
        is_label.then_some(label)
    }

    /// Whether it is `AS-IS` or `TO-BE` itself, not a word that stands for one.
    fn is_literal(&self) -> bool {
        is_named(self.title, "as is|to be")
    }

    /// Another label ends its section. So does a blank line, if it has its text on its own line.
    fn ends_at(&self, block: &Block<'_>, previous: Option<&Block<'_>>) -> bool {
        let follows_gap =
            previous.is_some_and(|it| it.last_line().number + 1 < block.line().number);
        looks_like_label(block)
            || (follows_gap && self.value.is_some() && !self.topic.lists_requirements())
    }
}

pub(super) fn looks_like_label(block: &Block<'_>) -> bool {
    let Block::Prose(line) = block else { return false };
    let text = line.text.trim();
    let is_bold = text.starts_with("**") && text.ends_with("**");
    text.len() <= LONGEST_LABEL && (text.ends_with(':') || is_bold)
}
