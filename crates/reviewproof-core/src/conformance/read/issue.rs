//! An issue: what it says of the present and the goal, and what it asks for.

use schemars::JsonSchema;
use serde::Serialize;

use super::containers::unpacked;
use super::entries::Entry;
use super::fences::unclosed_fence;
use super::labels::{Genre, with_labels_as_headings};
use super::pasted;
use super::required::{Footer, Paragraphs, footer, required};
use super::sections::by_topic;
use super::topic::{Part, Topic};
use super::unread::{self, Unread};
use crate::conformance::ConformanceItemKind;
use crate::document::Source;
use crate::json::Json;
use crate::markdown::{Block, blocks, fences, one_line};
use crate::text::shortened;
use crate::{Diagnostic, Result, codes};

/// GitHub's titles are shorter, but a first line can be a whole paragraph.
const TITLE_CHARS: usize = 300;

/// What an issue says of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueStatement {
    /// Its number and title, or else its first line.
    pub title: String,
    /// The present state or the problem, if it is stated.
    pub as_is: Option<String>,
    /// The expected result or the goal, if it is stated.
    pub to_be: Option<String>,
    /// Whether either is not stated. Then infer it, and have the user confirm it.
    pub needs_confirmation: bool,
}

pub(crate) struct Issue {
    pub(crate) statement: IssueStatement,
    pub(crate) requirements: Vec<(ConformanceItemKind, Entry)>,
    pub(crate) body: String,
    pub(super) unread: Vec<Unread>,
}

impl Issue {
    pub(crate) fn read(source: Source<'_>) -> Result<Option<Self>> {
        let Some(text) = source.lenient_text()? else { return Ok(None) };
        let is_json = is_json(&text);
        let issue = if is_json {
            Json::lenient(source, &text)?.and_then(|json| Self::from_json(&json))
        } else {
            Some(Self::parse(None, &text))
        };
        let Some(issue) = issue else { return Ok(None) };
        let mut words = issue.statement.title.split(' ').chain(issue.body.split_whitespace());
        if words.all(|word| word.is_empty() || word.contains("://")) {
            let help =
                "give its text, as `gh issue view NUMBER --json number,title,body` prints it";
            let fault = Diagnostic::new(codes::ISSUE_WITHOUT_TEXT, "the issue has no text");
            source.report(fault.help(help));
            return Ok(None);
        }
        unread::report_unread(&issue.unread, source, (!is_json).then_some(&text));
        Ok(Some(issue))
    }

    fn from_json<'a>(json: &'a Json<'a>) -> Option<Self> {
        json.root_object()?.open(|issue| {
            let number = issue.optional_value::<u64>("number").map(|number| format!("#{number} "));
            let title = issue.optional_value::<&str>("title");
            let title = title.map(|title| number.unwrap_or_default() + title);
            let body = issue.value::<Option<&str>>("body")?;
            Some(Self::parse(title.as_deref(), body.unwrap_or_default()))
        })?
    }

    pub(super) fn parse(title: Option<&str>, body: &str) -> Self {
        let markdown = pasted::as_markdown(body);
        let blocks = unpacked(blocks(&markdown));
        let title = one_line(&shortened(title.unwrap_or_else(|| first_line(&blocks)), TITLE_CHARS));
        let blocks = with_labels_as_headings(blocks, Genre::Issue);
        let parts =
            by_topic(&blocks, |it| it.sets_scope() || matches!(it, Topic::AsIs | Topic::ToBe));
        let footer = footer(&parts);
        let fence = unclosed_fence(&markdown).map(Unread::Fence);
        let [as_is, to_be] = [Topic::AsIs, Topic::ToBe].map(|topic| stated(&parts, topic));
        let needs_confirmation = as_is.is_none() || to_be.is_none();
        Self {
            statement: IssueStatement { title, as_is, to_be, needs_confirmation },
            requirements: parts.iter().flat_map(|part| requirements(part, footer)).collect(),
            unread: fence.into_iter().chain(unread::in_issue(&parts)).collect(),
            body: body.to_owned(),
        }
    }
}

/// Whether `text` is one JSON object, bare or fenced. Jira's `{panel}` starts none.
fn is_json(text: &str) -> bool {
    let text = text.trim();
    let only_fence = fences(text).next().filter(|fence| fence.span == (0..text.len()));
    let content = only_fence.map_or(text, |fence| text[fence.content].trim_start());
    content.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
}

/// The first line that is more than the name of a section.
fn first_line<'a>(blocks: &[Block<'a>]) -> &'a str {
    let mut lines = blocks.iter().map(|block| match block {
        Block::Heading(heading) => heading.title,
        Block::Item(item) => item.text,
        // `gh issue view` prints this label when it is piped.
        _ => block.line().text.trim_start_matches("title:\t"),
    });
    lines.find(|line| Topic::named(line).is_none()).unwrap_or_default()
}

fn requirements(
    part: &Part<'_, '_, Topic>,
    footer: Option<Footer<'_>>,
) -> Vec<(ConformanceItemKind, Entry)> {
    let checkbox = |block: &Block<'_>| match block {
        Block::Item(item) => item.checkbox.map(|_| Entry::new(&item.whole_text(), item.line)),
        _ => None,
    };
    let asked = || required(part, footer, Paragraphs::Count);
    let (kind, found) = match part.kind {
        Some(Topic::Excluded) => return Vec::new(),
        Some(Topic::Criteria) => (ConformanceItemKind::Criterion, asked()),
        Some(Topic::Tasks) => (ConformanceItemKind::Task, asked()),
        _ => (ConformanceItemKind::Task, part.body.iter().filter_map(checkbox).collect()),
    };
    found.into_iter().filter(Entry::says_something).map(|entry| (kind, entry)).collect()
}

/// The lines under the headings of `topic`, and the cells of any table column that it names.
fn stated(parts: &[Part<'_, '_, Topic>], topic: Topic) -> Option<String> {
    let mut lines = Vec::new();
    for part in parts {
        for block in part.body {
            let is_about = part.kind == Some(topic);
            match block {
                Block::Table(table) => {
                    let names = |cell: &_| Topic::named(cell) == Some(topic);
                    let column = table.header.cells.iter().position(|cell| names(cell));
                    lines.extend(table.rows.iter().filter_map(|row| {
                        let text = column.map(|column| row.cell(column));
                        Some(Entry::new(text.or(is_about.then_some(row.line.text))?, row.line))
                    }));
                }
                Block::Item(item) if is_about => {
                    lines.push(Entry::new(&item.whole_text(), item.line))
                }
                _ if is_about => lines.push(Entry::new(block.line().text, block.line())),
                _ => {}
            }
        }
    }
    let lines: Vec<_> = lines.into_iter().filter(Entry::says_something).map(|it| it.text).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
