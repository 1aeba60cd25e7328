//! What a listing or a diff puts in front of each line, and a reviewer copies with it.

use super::quotation::GAP;
use crate::git::Side;

const FILE_HEADERS: [&str; 4] = ["diff ", "index ", "--- ", "+++ "];

/// A line of a listing, such as `12: text`, `+ 12 │ text` or `- (old 12) │ text`.
struct Row<'a> {
    mark: Option<char>,
    number: u64,
    text: &'a str,
}

fn split_number(text: &str) -> Option<(u64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

impl<'a> Row<'a> {
    fn read(line: &'a str) -> Option<Self> {
        let line = line.trim_start();
        let mark = line.chars().next().filter(|c| "+-".contains(*c));
        let label = line.strip_prefix(['+', '-', '=', '>']).unwrap_or(line).trim_start();
        let label =
            ["(old ", "Line ", "L"].iter().find_map(|it| label.strip_prefix(it)).unwrap_or(label);
        let (number, rest) = split_number(label)?;
        let rest = rest.strip_prefix(')').unwrap_or(rest);
        fn after_separator(text: &str) -> Option<&str> {
            text.trim_start_matches(' ').strip_prefix([':', '|', '│', '→', '\t'])
        }
        // A diff in two columns has the old number first.
        let (number, rest) = split_number(rest.trim_start())
            .filter(|(_, rest)| after_separator(rest).is_some())
            .unwrap_or((number, rest));
        let text = after_separator(rest)
            .or((rest.is_empty() || rest.starts_with([' ', '+', '-'])).then_some(rest))?;
        Some(Self { mark, number, text: text.strip_prefix(' ').unwrap_or(text) })
    }

    fn is_deleted(&self) -> bool {
        self.mark.or(self.text.chars().next()) == Some('-')
    }
}

/// The line at which `quote` says that it starts.
pub(super) fn first_number(quote: &str) -> Option<(Side, u64)> {
    let mut rows = quote.lines().filter_map(Row::read).peekable();
    let first = rows.peek()?.number;
    let is_added = |row: &Row<'_>| row.mark.or(row.text.chars().next()) == Some('+');
    let rows: Vec<_> = rows.collect();
    match (rows.iter().any(is_added), rows.iter().find(|row| row.is_deleted())) {
        (false, Some(deleted)) if deleted.mark.is_some() => Some((Side::Left, deleted.number)),
        (true, _) => rows.iter().find(|row| !row.is_deleted()).map(|row| (Side::Right, row.number)),
        (false, _) => Some((Side::Right, first)),
    }
}

/// `quote` without line numbers, if it has any. A diff's marks stay.
pub(super) fn without_numbers(quote: &str) -> Option<String> {
    let rows: Vec<_> = quote.lines().map(|line| Row::read(line).ok_or(line)).collect();
    let has_marks = rows.iter().flatten().any(|row| row.mark.is_some());
    let line = |row: &Result<Row<'_>, &str>| match row {
        Ok(row) if has_marks => format!("{}{}\n", row.mark.unwrap_or(' '), row.text),
        Ok(Row { text, .. }) | Err(text) => format!("{text}\n"),
    };
    rows.iter().any(Result::is_ok).then(|| rows.iter().map(line).collect())
}

/// `quote` without a diff's marks: as the head has it, or as the base if nothing is added.
pub(super) fn without_marks(quote: &str) -> String {
    let is_hunk_header = |line: &str| line.starts_with("@@");
    let is_file_header = |line: &&str| FILE_HEADERS.iter().any(|start| line.starts_with(start));
    let has_headers = quote.lines().find(|line| !is_file_header(line)).is_some_and(is_hunk_header);
    let lines = quote.lines().skip_while(|line| has_headers && is_file_header(line));
    let other_side = if lines.clone().any(|line| line.starts_with('+')) { '-' } else { '+' };
    let lines =
        lines.filter(|line| !line.starts_with(other_side) && !line.starts_with("\\ No newline"));
    let texts = lines.map(|it| {
        if is_hunk_header(it) { GAP } else { it.strip_prefix(['+', '-', ' ']).unwrap_or(it) }
    });
    texts.collect::<Vec<_>>().join("\n")
}

#[test]
fn each_kind_of_gutter_is_taken_off() {
    for (quote, side) in [
        ("12: f()", Side::Right),
        ("  12\tf()", Side::Right),
        ("12→f()", Side::Right),
        ("L12 f()", Side::Right),
        ("12 +f()", Side::Right),
        ("+ 12 │ f()", Side::Right),
        ("= 12 │ f()", Side::Right),
        ("9 12 | f()", Side::Right),
        ("-11| g()\n+12| f()", Side::Right),
        ("- (old 12) │ f()", Side::Left),
    ] {
        let bare = without_marks(&without_numbers(quote).unwrap());
        assert_eq!((bare.as_str(), first_number(quote)), ("f()", Some((side, 12))), "{quote}");
    }
    assert_eq!(without_numbers("12px\nf(12)"), None);
}
