//! What a document holds that gives no item. No list of forms is complete, so the rest is named.

use std::cell::LazyCell;

use super::decisions::titles_one;
use super::entries::Entry;
use super::labels::looks_like_label;
use super::required::footer;
use super::scenarios::is_scenario;
use super::topic::{Part, Topic, is_named};
use crate::document::Source;
use crate::markdown::{Block, Heading, Line, all_lines, fences};
use crate::text::quoted;
use crate::{Diagnostic, codes};

/// Sections whose lists ask for nothing.
const INFORMING: &str = "steps to reproduce|environment|link|linked issue|reference|attachment|\
    comment|activity|background|context|배경|참고";
/// The same, in the templates of a spec.
const DESCRIBING: &str =
    "overview|proposal|user stories|user story|scope|architecture|why|solution";

/// A place that is not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unread {
    /// The heading of a section that holds a list, or else the list's first item.
    List(Entry),
    /// The first line of what was taken for a footer.
    Footer(Entry),
    /// The line that opens a code block.
    Fence(u32),
}

/// Reports each of `unread` in `source`, and at its place there if the lines are those of `text`.
pub(crate) fn report_unread<'a>(
    unread: impl IntoIterator<Item = &'a Unread>,
    source: Source<'_>,
    text: Option<&str>,
) {
    let lines = LazyCell::new(|| Vec::from_iter(all_lines(text.unwrap_or_default())));
    for (number, fault) in unread.into_iter().map(Unread::fault) {
        match text.zip(lines.as_slice().get((number as usize).saturating_sub(1))) {
            Some((text, line)) => source.report_in(text, line.span(), fault),
            None => source.report(fault),
        }
    }
}

impl Unread {
    /// Its line, and its diagnostic.
    fn fault(&self) -> (u32, Diagnostic) {
        let not_read = |what: &str, Entry { text, line }: &Entry| {
            let message = format!("no item is read from {what} {} on line {line}", quoted(text));
            let help =
                "if it states requirements, list them under `Acceptance criteria` or `Tasks`";
            (*line, Diagnostic::new(codes::SECTION_NOT_READ, message).help(help))
        };
        match self {
            Self::List(entry) => not_read("the list at", entry),
            Self::Footer(entry) => not_read("the footer", entry),
            Self::Fence(line) => {
                let message = format!("the code block that opens on line {line} is never closed");
                let help = "close it, or an earlier one, so that it hides no requirement";
                (*line, Diagnostic::new(codes::FENCE_NOT_CLOSED, message).help(help))
            }
        }
    }
}

/// The first line of `text` that opens a block which runs to the end, or into the next block.
pub(super) fn unclosed_fence(text: &str) -> Option<Line<'_>> {
    let open = fences(text).find(|fence| {
        let first = &text[fence.span.start..fence.content.start];
        let marks = first.find(['`', '~']).map_or("", |at| first[at..].trim_end());
        let marks = marks.strip_suffix(fence.info).unwrap_or(marks).trim_end();
        let opens_another = |line: &str| {
            let info = line.trim().strip_prefix(marks);
            info.is_some_and(|it| it.starts_with(char::is_alphabetic) && !it.contains('`'))
        };
        fence.content.end == text.len() || text[fence.content.clone()].lines().any(opens_another)
    })?;
    all_lines(text).find(|line| line.start == open.span.start)
}

pub(super) fn in_issue(parts: &[Part<'_, '_, Topic>]) -> Vec<Unread> {
    // A checkbox is a task wherever it stands, and a table may give AS-IS and TO-BE.
    let is_read = |block: &Block<'_>| match block {
        Block::Item(item) => item.checkbox.is_some(),
        Block::Table(table) => {
            table.header.cells.iter().any(|cell| Topic::named(cell) == Some(Topic::ToBe))
        }
        _ => false,
    };
    unread(parts, |heading| is_named(heading.title, INFORMING), is_read)
}

pub(super) fn in_spec(parts: &[Part<'_, '_, Topic>]) -> Vec<Unread> {
    let is_known = |heading: &Heading<'_>| {
        Topic::of(heading).is_some_and(|topic| !matches!(topic, Topic::Background | Topic::ToBe))
            || [INFORMING, DESCRIBING].iter().any(|names| is_named(heading.title, names))
            || is_scenario(heading)
            || titles_one(heading.title)
    };
    unread(parts, is_known, |block| matches!(block, Block::Item(item) if is_header(item.text)))
}

/// A field that describes the document, such as `**Created**: …`.
fn is_header(text: &str) -> bool {
    text.split_once(':').is_some_and(|(key, _)| is_named(key, "created|date|author|status|issue"))
}

/// The first list of each section that is in no part with a topic, and under no known heading.
fn unread(
    parts: &[Part<'_, '_, Topic>],
    is_known: impl Fn(&Heading<'_>) -> bool,
    is_read: impl Fn(&Block<'_>) -> bool,
) -> Vec<Unread> {
    let mut found = Vec::new();
    // The level of the outermost known heading, and what the next list would be called.
    let (mut known, mut title, mut is_reported) = (None, None, false);
    let mut follows_requirements = false;
    for part in parts {
        // `Expected behavior:` right after criteria may only lead in to more of them.
        let has_topic = part.kind.is_some_and(|it| it != Topic::ToBe || !follows_requirements);
        follows_requirements = part.kind.is_some_and(Topic::lists_requirements);
        for block in part.heading.map(Block::Heading).iter().chain(part.body) {
            let first = match block {
                Block::Heading(heading) => {
                    known = known.filter(|level| *level < heading.level);
                    known = known.or(is_known(heading).then_some(heading.level));
                    (title, is_reported) = (Some(Entry::new(heading.title, heading.line)), false);
                    continue;
                }
                Block::Prose(line) if looks_like_label(block) => {
                    title = Some(Entry::new(line.text, *line));
                    continue;
                }
                Block::Item(item) if item.depth == 0 => Entry::new(item.text, item.line),
                Block::Table(table) => Entry::new(table.header.line.text, table.header.line),
                _ => continue,
            };
            let is_covered = has_topic || known.is_some() || is_read(block);
            if !is_covered && !is_reported && first.says_something() {
                let title = title.take().filter(|title| !title.text.is_empty());
                found.push(Unread::List(title.unwrap_or(first)));
                is_reported = true;
            }
        }
    }
    let doubtful = footer(parts).and_then(|footer| footer.doubtful);
    found.extend(doubtful.map(|line| Unread::Footer(Entry::new(line.text, line))));
    found
}
