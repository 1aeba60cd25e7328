//! An issue as text or JSON, and what it says of the present and the goal.

use schemars::JsonSchema;
use serde::Serialize;

use crate::document::Source;
use crate::json::Json;
use crate::markdown::{fences, one_line};
use crate::prose::{
    Amount, Block, Genre, Part, Passage, Prose, Topic, as_markdown, by_topic, comments_of,
};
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
    pub(crate) body: String,
    pub(crate) comments: Vec<String>,
    /// Whether `body` came out of JSON, so that its lines are not those of the document.
    pub(crate) is_json: bool,
}

impl Issue {
    pub(crate) fn read(source: Source<'_>) -> Result<Option<Self>> {
        let Some(text) = source.lenient_text()? else { return Ok(None) };
        let is_json = is_json(&text);
        let parts = if is_json {
            Json::lenient(source, &text)?.and_then(|json| read_json(&json))
        } else {
            Some((None, text.into_owned(), Vec::new()))
        };
        let Some((title, body, comments)) = parts else { return Ok(None) };
        let mut amount = Amount::default();
        [&body].into_iter().chain(&comments).try_for_each(|text| amount.add(source, text))?;
        let statement = IssueStatement::of(title.as_deref(), &body);
        let issue = Self { statement, body, comments, is_json };
        let mut words = issue.statement.title.split(' ').chain(issue.body.split_whitespace());
        if words.all(|word| word.is_empty() || word.contains("://")) {
            let help = "give its text, as `gh issue view NUMBER --json number,title,body,comments` prints it";
            let fault = Diagnostic::new(codes::ISSUE_WITHOUT_TEXT, "the issue has no text");
            source.report(fault.help(help));
            return Ok(None);
        }
        Ok(Some(issue))
    }
}

/// The title, the body and the comments.
fn read_json<'a>(json: &'a Json<'a>) -> Option<(Option<String>, String, Vec<String>)> {
    json.root_object()?.open(|issue| {
        let number = issue.optional_value::<u64>("number").map(|number| format!("#{number} "));
        let title = issue.optional_value::<&str>("title");
        let title = title.map(|title| number.unwrap_or_default() + title);
        let body = issue.value::<Option<String>>("body")?.unwrap_or_default();
        Some((title, body, comments_of(issue)))
    })?
}

impl IssueStatement {
    pub(super) fn of(title: Option<&str>, body: &str) -> Self {
        const TOPICS: [Topic; 2] = [Topic::AsIs, Topic::ToBe];

        let markdown = as_markdown(body);
        let prose = Prose::new(&markdown, Genre::Issue);
        let title = title.unwrap_or_else(|| first_line(&prose.blocks));
        let parts = by_topic(&prose.labelled, &TOPICS);
        let [as_is, to_be] = TOPICS.map(|topic| stated(&parts, topic));
        let needs_confirmation = as_is.is_none() || to_be.is_none();
        Self { title: one_line(&shortened(title, TITLE_CHARS)), as_is, to_be, needs_confirmation }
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
    lines.find(|line| !line.is_empty() && Topic::named(line).is_none()).unwrap_or_default()
}

/// The lines under the headings of `topic`, and the cells of any table column that it names.
fn stated(parts: &[Part<'_, '_>], topic: Topic) -> Option<String> {
    let mut lines = Vec::new();
    for part in parts {
        let is_about = part.kind == Some(topic);
        for block in part.body {
            match block {
                Block::Table(table) => {
                    let names = |cell: &_| Topic::named(cell) == Some(topic);
                    let column = table.header.cells.iter().position(|cell| names(cell));
                    lines.extend(table.rows.iter().filter_map(|row| {
                        let text = column.map(|column| row.cell(column));
                        Some(Passage::new(text.or(is_about.then_some(row.line.text))?, row.line))
                    }));
                }
                _ if !is_about => {}
                Block::Item(item) => lines.push(Passage::of_item(item)),
                // It only ends a label's section, and has the line of what follows.
                Block::Heading(heading) if heading.title.is_empty() => {}
                _ => lines.push(Passage::of_line(block.line())),
            }
        }
    }
    lines.retain(Passage::says_something);
    let lines: Vec<_> = lines.into_iter().map(|line| line.text).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
