//! An issue as it is pasted from Jira or Linear, with other bullets and wiki markup.

use super::vocabulary::Topic;
use super::words::is_marked;
use crate::document::with_line_feeds;
use crate::markdown::{Line, all_lines};

/// What starts an item that is nested in one of Jira's numbered lists.
const NESTED_NUMBERS: &[&str] = &["## ", "### ", "#* ", "*# "];

/// What starts a list item elsewhere, and what starts it in Markdown.
const BULLETS: &[(&[&str], &str)] = &[
    (&["•", "●", "·", "‣", "– "], "- "),
    (&["◦", "○", "▪", "■", "** ", "*** "], "  - "),
    (&["☐", "☑", "☒", "□", "[ ] ", "[] ", "[x] ", "[X] ", "- [] "], "- [ ] "),
];

/// `text` with other bullets and Jira's wiki markup as Markdown, line for line.
pub(crate) fn as_markdown(text: &str) -> String {
    let text = with_line_feeds(text);
    let lines: Vec<_> = all_lines(&text).collect();
    let is_wiki = lines.iter().any(|line| !line.is_fenced && wiki_heading(line.text).is_some());
    let numbered = if is_wiki { vec![true; lines.len()] } else { numbered_lines(&lines) };
    let mut markdown = String::with_capacity(text.len());
    for (line, is_numbered) in lines.iter().zip(numbered) {
        let rewritten = if line.is_fenced { None } else { rewrite(line.text, is_numbered) };
        markdown.extend([rewritten.as_deref().unwrap_or(line.text), "\n"]);
    }
    markdown
}

/// Which of `lines` are items of a list that Jira numbers with `#`, and not headings: those below a
/// label of requirements, and those in a row, as no two titles are.
fn numbered_lines(lines: &[Line<'_>]) -> Vec<bool> {
    let is_first = |line: &Line<'_>| line.text.starts_with("# ");
    let is_candidate = |line: &Line<'_>| {
        let topic = line.heading().and_then(|heading| Topic::of_title(heading.title));
        let has_marker =
            is_first(line) || NESTED_NUMBERS.iter().any(|it| line.text.starts_with(it));
        has_marker
            && !line.is_fenced
            && line.number > 1
            && topic.is_none_or(|it| it == Topic::Background)
    };
    let mut numbered = Vec::with_capacity(lines.len());
    // Once a label has led in to such a list, the text is known to be Jira's.
    let (mut is_jira, mut above) = (false, None::<Line<'_>>);
    for run in lines.chunk_by(|one, next| is_candidate(one) && is_candidate(next)) {
        let start = run.iter().position(|it| is_candidate(it) && is_first(it)).unwrap_or(run.len());
        let leads_in = |label: Line<'_>| {
            let asks = Topic::named(label.text).is_some_and(Topic::asks);
            let is_next = label.number + 1 == run[0].number;
            label.heading().is_none() && (asks || (is_next && is_marked(label.text)))
        };
        is_jira |= start == 0 && above.is_some_and(leads_in);
        let is_list = is_jira || run.iter().filter(|line| is_first(line)).count() > 1;
        numbered.extend((0..run.len()).map(|index| is_list && index >= start));
        above = run.last().filter(|line| !line.is_blank()).copied().or(above);
    }
    numbered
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
    let numbers: &[(&[&str], &str)] = &[(&["# "], "1. "), (NESTED_NUMBERS, "   1. ")];
    let mut markers = BULLETS.iter().chain(numbers.iter().filter(|_| hashes_are_numbers));
    let item = markers.find_map(|(foreign, marker)| {
        let rest = foreign.iter().find_map(|bullet| text.strip_prefix(bullet))?;
        Some(format!("{indent}{marker}{}", rest.trim_start()))
    });
    item.or(Some(line))
}
