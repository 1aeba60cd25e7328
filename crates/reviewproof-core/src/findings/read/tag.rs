//! A severity that is written among a finding's words, and not in a field of its own.

use crate::findings::result::Level;
use crate::markdown::{Span, spans};
use crate::text::{is_any, words};

/// These are severities wherever they stand alone. `High` may be a confidence, and `Error` a name.
const PLAIN: [&str; 6] = ["critical", "blocker", "blocking", "p0", "p1", "p2"];
/// A severity may be said of these.
#[rustfmt::skip]
const NOUNS: [&str; 14] = [
    "issue", "issues", "finding", "findings", "bug", "bugs", "problem", "problems", "concern", "concerns",
    "vulnerability", "vulnerabilities", "priority", "badge",
];
/// A line with so many levels explains them.
const LEGEND_LEVELS: usize = 3;
/// A finding's first line is its title only so far.
const FIRST_LINE_BYTES: usize = 1000;

/// A severity that a line gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mark<'a> {
    pub(super) word: &'a str,
    pub(super) level: Level,
    /// The line says no more, so it stands for what follows.
    pub(super) is_heading: bool,
}

/// The severity that opens `text`, as `[P0]`, `**Critical**` or `CRITICAL:`, and the rest.
pub(super) fn opening(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let unstarred = text.trim_start_matches('*');
    let (word, rest) = if let Some(inside) = unstarred.strip_prefix('[') {
        inside.split_once(']').filter(|(_, rest)| !rest.starts_with('('))?
    } else if let Some(inside) = text.strip_prefix("**") {
        inside.split_once("**")?
    } else {
        text.split_once(':').filter(|(word, _)| !word.contains(char::is_lowercase))?
    };
    let word = word.trim().trim_end_matches(':');
    Level::from_word(word).map(|_| (word, rest.trim_start_matches(['*', ':']).trim_start()))
}

/// The severity that the first line of a finding's `text` gives.
pub(crate) fn of_finding(text: &str) -> Option<&str> {
    let line = text.trim_start().lines().next()?;
    let marked = marked(&line[..line.floor_char_boundary(FIRST_LINE_BYTES)]).map(|mark| mark.word);
    marked
        .into_iter()
        .chain(opening(text).map(|(word, _)| word))
        .max_by_key(|it| Level::from_word(it))
}

/// `line` without the marks of a heading or a list item, and without a label such as `L20:`.
fn unmarked(line: &str) -> &str {
    let text = line.trim_start_matches(|c: char| !c.is_alphabetic() && c != '[' && c != '*');
    let text = text.strip_prefix("* ").unwrap_or(text).trim_start();
    let is_label =
        |label: &str| label.starts_with('L') && label.ends_with(|c: char| c.is_ascii_digit());
    text.split_once(':').filter(|(label, _)| is_label(label)).map_or(text, |(_, rest)| rest)
}

/// The highest severity that stands alone in `line`: as a tag, a cell, a parenthesis or a label.
pub(super) fn marked(line: &str) -> Option<Mark<'_>> {
    marked_among(line, &clauses(line))
}

/// [`marked`], for a caller that has the line's `clauses`.
pub(super) fn marked_among<'a>(line: &'a str, clauses: &[&'a str]) -> Option<Mark<'a>> {
    let mut levels = Vec::from_iter(clauses.iter().filter_map(|it| Level::from_word(it)));
    levels.sort();
    levels.dedup();
    let is_count = |clause: &str| clause.parse::<u32>().is_ok();
    if levels.len() >= LEGEND_LEVELS && !clauses.iter().any(|it| is_count(it)) {
        return None;
    }
    // In front of its words, `[HIGH]` is a severity too. `**Note:**` and `**Important:**` open any remark.
    let opens = opening(unmarked(line)).map(|(word, _)| word).filter(|word| {
        Level::from_word(word) == Some(Level::Critical) && !word.eq_ignore_ascii_case("important")
            || word.ends_with(|c: char| c.is_ascii_digit())
    });
    let is_heading = clauses.iter().filter(|it| !is_count(it)).count() == 1;
    let marks = clauses.iter().enumerate().filter_map(|(index, clause)| {
        let word = alone(clause).or(opens.filter(|word| word == clause))?;
        let is_none = clauses.get(index + 1).is_some_and(|next| says_none(next));
        Some(Mark { word, level: Level::from_word(word)?, is_heading }).filter(|_| !is_none)
    });
    marks.max_by_key(|mark| mark.level)
}

/// The severity that is all of `clause`, as in `Critical`, `blockers` or `High priority issues`.
pub(super) fn alone(clause: &str) -> Option<&str> {
    let mut words = words(clause).peekable();
    let first = words.next()?;
    let word = first.strip_suffix(['s', 'S']).unwrap_or(first);
    let is_severity = match words.peek() {
        None => is_any(word, &PLAIN),
        Some(_) => Level::from_word(word) == Some(Level::Critical),
    };
    (is_severity && words.all(|it| is_any(it, &NOUNS))).then_some(word)
}

/// The pieces of `line` between its punctuation, but for code. `log.critical` is one piece.
pub(super) fn clauses(line: &str) -> Vec<&str> {
    let texts = spans(line).into_iter().filter_map(|span| match span {
        Span::Text(text) => Some(text),
        Span::Code(_) => None,
    });
    texts
        .flat_map(|text| text.split(|c| "|()[]*:;,—–".contains(c)))
        .flat_map(|text| text.split(". ").flat_map(|it| it.split(" - ")))
        .map(|clause| clause.trim_matches(|c: char| !c.is_alphanumeric()))
        .filter(|clause| !clause.is_empty())
        .collect()
}

/// Whether `text` opens by saying that there is nothing to report. `No auth check` does not.
pub(super) fn says_none(text: &str) -> bool {
    const SEQUELS: [&str; 8] =
        ["found", "identified", "detected", "noted", "to", "in", "at", "that"];
    /// Any other word makes it a claim, as in `No escaping causes problems`.
    #[rustfmt::skip]
    const KINDS: [&str; 16] = [
        "security", "new", "other", "further", "additional", "such", "known", "real", "obvious", "apparent",
        "significant", "specific", "immediate", "direct", "potential", "or",
    ];

    let clause = text.split(['.', ',', ':', ';', '\n']).next().unwrap_or_default();
    let opening = Vec::from_iter(words(clause).take(5).map(str::to_lowercase));
    match Vec::from_iter(opening.iter().map(String::as_str))[..] {
        ["no" | "none" | "nothing" | "0"] | ["n", "a"] => true,
        ["none" | "nothing", next, ..] if SEQUELS.contains(&next) => true,
        ["no" | "0", ref rest @ ..] => {
            let is_kind = |word: &str| KINDS.contains(&word) || Level::from_word(word).is_some();
            rest.iter().find(|word| !is_kind(word)).is_some_and(|word| NOUNS.contains(word))
        }
        _ => false,
    }
}

#[test]
fn only_a_severity_that_is_marked_as_one_counts() {
    for (line, severity) in [
        ("1. [P0] It runs its input", Some("P0")),
        ("* **[HIGH]** It runs its input", Some("HIGH")),
        ("#### L20: **CRITICAL** It runs its input", Some("CRITICAL")),
        ("🔴 **Blocker:** it runs its input", Some("Blocker")),
        ("> Critical: it runs its input", Some("Critical")),
        ("| 1 | Critical | style | It runs its input |", Some("Critical")),
        ("It runs its input (critical).", Some("critical")),
        ("It runs its input. Severity: critical.", Some("critical")),
        ("**<sub>![P1 Badge](p1.svg)</sub> It runs its input**", Some("P1")),
        ("[P0] No auth check", Some("P0")),
        ("[P0] None is not handled", Some("P0")),
        ("### High priority issues", Some("High")),
        ("Critical: 1, warning: 0, nit: 2", Some("Critical")),
        ("Critical: 0, warning: 1, nit: 2", None),
        ("**Blockers:** none found", None),
        ("Severities are critical, warning, nit; or blocker, medium, low.", None),
        ("It calls log.critical(text) on the critical path, with `critical`.", None),
        ("Confidence: high (non-blocking)", None),
        ("**Important:** run the tests", None),
        ("- [Error](errors.md) is the page", None),
        ("**Summary** of the change", None),
    ] {
        assert_eq!(marked(line).map(|mark| mark.word), severity, "{line}");
    }
}
