//! What a document holds that gives no item. No list of forms is complete, so the rest is named.

use std::cell::LazyCell;

use super::decisions::titles_one;
use super::entries::Entry;
use super::fences::OpenFence;
use super::labels::looks_like_label;
use super::required::footer;
use super::scenarios::is_scenario;
use super::topic::{Part, Topic, is_named};
use crate::document::Source;
use crate::markdown::{Block, Heading, all_lines};
use crate::text::quoted;
use crate::{Diagnostic, codes};

/// Sections whose lists ask for nothing.
const INFORMING: &str = "steps to reproduce|environment|link|linked issue|reference|attachment|\
    comment|activity|background|context|approach|execution|배경|참고";
/// The same, in the templates of a spec.
const DESCRIBING: &str =
    "overview|proposal|user stories|user story|scope|architecture|why|solution";
/// The fields of a tracker, which are pasted with an issue.
const TRACKER_FIELDS: &str = "reporter|assignee|label|priority|status|sprint|component|fix version|\
    epic link|story point|estimate|created|updated|due date|people|date|watcher";

/// A place that is not read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unread {
    /// The heading or label of a section, or else the first item of its list.
    List(Entry),
    /// The first line of what was taken for a footer.
    Footer(Entry),
    Fence(OpenFence),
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
            Self::List(entry) => not_read("the section at", entry),
            Self::Footer(entry) => not_read("the footer", entry),
            Self::Fence(OpenFence { line, hides_structure }) => {
                let message = format!("the code block that opens on line {line} is never closed");
                let help = "close it, or an earlier one, so that it hides no requirement";
                let code = if *hides_structure {
                    codes::FENCE_NOT_CLOSED
                } else {
                    codes::SECTION_NOT_READ
                };
                (*line, Diagnostic::new(code, message).help(help))
            }
        }
    }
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
/// Where a label has ended requirements, any text under it or a later one may be more of them.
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
        let asks = part.kind.is_some_and(Topic::lists_requirements);
        let mut is_cut_off = follows_requirements && !asks && starts_at_label(part);
        follows_requirements = asks;
        for block in part.heading.map(Block::Heading).iter().chain(part.body) {
            let first = match block {
                Block::Heading(heading) => {
                    is_cut_off &= heading.title.is_empty();
                    known = known.filter(|level| *level < heading.level);
                    known = known.or(is_known(heading).then_some(heading.level));
                    (title, is_reported) = (Some(Entry::new(heading.title, heading.line)), false);
                    continue;
                }
                Block::Prose(line) if looks_like_label(block) => {
                    title = Some(Entry::new(line.text, *line));
                    is_reported &= !is_cut_off;
                    continue;
                }
                Block::Prose(line) if is_cut_off && title.as_ref().is_some_and(is_no_field) => {
                    Entry::new(line.text, *line)
                }
                Block::Item(item) if item.depth == 0 => Entry::new(item.text, item.line),
                Block::Table(table) => Entry::new(table.header.line.text, table.header.line),
                _ => continue,
            };
            let is_covered = (!is_cut_off && (has_topic || known.is_some())) || is_read(block);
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

fn starts_at_label(part: &Part<'_, '_, Topic>) -> bool {
    let [Block::Heading(end), label, ..] = part.body else { return false };
    end.title.is_empty() && looks_like_label(label)
}

fn is_no_field(label: &Entry) -> bool {
    !is_named(&label.text, TRACKER_FIELDS)
}
