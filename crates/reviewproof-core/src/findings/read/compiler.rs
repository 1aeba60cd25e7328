//! Diagnostics that are printed one to a line, as compilers do.

use std::sync::LazyLock;

use regex::Regex;

use super::reported::{Details, Location, Reported};
use super::{Reader, linters, tag};
use crate::Diagnostic;
use crate::citation::Lines;
use crate::citation::paths::WrittenPath;
use crate::document::Source;
use crate::findings::result::{Finding, Level};
use crate::pattern::constant;
use crate::reply::failure;

/// `path:line:column: rest`, or `path(line,column): rest`. `tsc --pretty` has a dash for the last colon.
static PLACED: LazyLock<Regex> = LazyLock::new(|| {
    constant(
        r"^((?:[A-Za-z]:[\\/])?[^\s:|][^:]*?)(?::([0-9]+)(?:[:.-][0-9]+)*|\(([0-9]+)(?:[,-][0-9]+)*\))(?:\s?:|\s-)\s+(\S.*)$",
    )
});
/// `error CODE: `, `error[CODE]: ` or `error: `, and a `CODE ` after or in place of those.
static RATED: LazyLock<Regex> = LazyLock::new(|| {
    constant(
        r"^(?:(fatal )?([A-Za-z]+)(?:\[([^\]]+)\]|\s([A-Z]+[0-9]+))?:\s+)?(?:([A-Z]+[0-9]+):?\s+)?",
    )
});
/// `[Error/rule]` after the words, as in ESLint's `unix` format.
static TRAILING: LazyLock<Regex> = LazyLock::new(|| constant(r"\[(Error|Warning)(?:/\S+)?\]$"));
/// Lines that only show code, or say where the next diagnostic is.
static CONTEXT: LazyLock<Regex> = LazyLock::new(|| {
    constant(
        r"^\s*[0-9]*\s*\||^In file included from |^\s+from \S+:[0-9]+[:,]|^\S+: (?:In|At) |^make(?:\[[0-9]+\])?: ",
    )
});
/// An error that has no place.
static UNPLACED: LazyLock<Regex> = LazyLock::new(|| {
    constant(r"(?i-u)^(?:[\w./+-]+: )?(?:fatal )?error(?:\[\w+\]| \w+)?:|^traceback |^::error")
});
/// A word that a run with nothing to report does not print, unless it counts none.
static TROUBLE: LazyLock<Regex> = LazyLock::new(|| {
    constant(
        r"(?i-u)(\b(?:0|no) )?\b(?:errors?|warnings?|problems?|issues?|fail\w*|fatal|not found|no such|cannot|could not|exception|killed|denied|fault|panic\w*|abort\w*|usage)\b",
    )
});

/// One diagnostic's first line.
pub(super) struct Message<'a> {
    pub(super) path: &'a str,
    pub(super) lines: Lines,
    severity: Option<&'a str>,
    rule: Option<&'a str>,
    text: &'a str,
    /// The compiler stopped at it.
    is_fatal: bool,
}

impl<'a> Message<'a> {
    pub(super) fn read(line: &'a str) -> Option<Self> {
        let found = PLACED.captures(line)?;
        let (path, number) = (found.get(1)?.as_str(), found.get(2).or(found.get(3))?.as_str());
        // A time of day is written so too.
        if !path.contains(['.', '/', '\\']) && path.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        Some(Self::at(path, number.parse().ok()?, found.get(4)?.as_str()))
    }

    /// As `rustc` and Ruff print one: its words, and on the `next` line `--> path:line:column`.
    fn read_two(line: &'a str, next: &'a str) -> Option<Self> {
        let mut parts = next.trim().strip_prefix("--> ")?.rsplitn(3, ':');
        let (lines, path) = (parts.nth(1)?.parse().ok()?, parts.next()?);
        Some(Self::at(path, lines, line.trim()))
    }

    fn at(path: &'a str, lines: Lines, words: &'a str) -> Self {
        let plain = Self { path, lines, severity: None, rule: None, text: words, is_fatal: false };
        let is_known = |word: regex::Match<'_>| Level::from_word(word.as_str()).is_some();
        let Some(rated) = RATED.captures(words).filter(|it| it.get(2).is_none_or(is_known)) else {
            return Self { severity: tag::of_finding(words), ..plain };
        };
        let part = |index| rated.get(index).map(|it| it.as_str());
        let (rule, text) = (part(3).or(part(4)).or(part(5)), &words[rated.get_match().end()..]);
        let severity = part(2)
            .or_else(|| pylint_severity(rule?))
            .or_else(|| Some(TRAILING.captures(text)?.get(1)?.as_str()))
            .or_else(|| tag::of_finding(text));
        Self { severity, rule, text, is_fatal: part(1).is_some(), ..plain }
    }

    /// Whether it says that its file could not be checked.
    fn is_failure(&self) -> bool {
        let label = self.text.split_once(':').map(|(label, _)| label);
        self.rule.and_then(pylint_severity) == Some("fatal")
            || self.rule.or(label).is_some_and(linters::is_unparsed)
    }

    pub(super) fn level(&self) -> Option<Level> {
        Level::from_word(self.severity?)
    }
}

/// What the letter of a code such as `E0602` means. Ruff's codes with one letter have three digits.
fn pylint_severity(code: &str) -> Option<&'static str> {
    match code
        .split_at_checked(1)
        .filter(|(_, digits)| digits.len() == 4 && digits.parse::<u16>().is_ok())?
        .0
    {
        "F" => Some("fatal"),
        "E" => Some("error"),
        "C" | "R" | "I" => Some("note"),
        _ => None,
    }
}

/// Whether `text` opens as a compiler's lines or a diff do.
pub(super) fn starts(text: &str) -> bool {
    let is_telling = |line: &str| line.starts_with("@@ -") || Message::read(line).is_some();
    text.lines().take(OPENING_LINES).any(is_telling)
}

const OPENING_LINES: usize = 10;

/// The findings of `text`. An indented line goes on with the one above, and a note explains it.
pub(super) fn read(
    reader: &mut Reader<'_>,
    source: Source<'_>,
    text: &str,
) -> Option<Vec<Reported>> {
    let (mut findings, mut others) = (Vec::<Reported>::new(), Others::default());
    let mut lines = (1..).zip(text.lines()).peekable();
    let mut goes_on = false;
    while let Some((number, line)) = lines.next() {
        let next = lines.peek().map_or("", |(_, next)| next);
        let found = match Message::read_two(line, next) {
            Some(found) => lines.next().and(Some(found)),
            None if CONTEXT.is_match(line) => {
                if line.starts_with("make") {
                    others.note_trouble(number, line);
                }
                continue;
            }
            None => Message::read(line.trim()),
        };
        match (found, findings.last_mut()) {
            (Some(found), _) if found.is_failure() => {
                let said = format!("{}: {}", found.path, found.text);
                source.report(Diagnostic { line: Some(number), ..failure(Some(&said)) });
                return None;
            }
            (Some(note), Some(last)) if note.severity == Some("note") && note.rule.is_none() => {
                let note = finding(reader, source, &note)?;
                last.finding.text.extend(["\n", &note.finding.text]);
                last.elsewhere.push(Location { is_related: true, ..note.location });
            }
            (Some(found), _) => {
                findings.push(finding(reader, source, &found)?);
                goes_on = true;
            }
            (None, Some(last)) if goes_on && line.starts_with([' ', '\t']) => {
                last.finding.text.extend(["\n", line])
            }
            (None, _) => {
                others.take(reader, source, number, line);
                goes_on = false;
            }
        }
    }
    others.require_success(source, &findings)?;
    Some(findings)
}

fn finding(reader: &mut Reader<'_>, source: Source<'_>, found: &Message<'_>) -> Option<Reported> {
    let mut finding = Finding {
        rule: found.rule.map(str::to_owned),
        text: found.text.to_owned(),
        // What follows such an error is not compiled, wherever that is.
        details: Details {
            is_from_tool: true,
            is_meant_outside: found.is_fatal,
            ..Details::default()
        },
        ..Finding::default()
    };
    reader.rate(&mut finding, found.severity);
    let (path, lines) = (WrittenPath::new(found.path), Some(found.lines));
    let location = Location { path, lines, ..Location::default() };
    reader.admit(source, Reported { finding, location, elsewhere: Vec::new() })
}

/// The lines of a tool's output that are no findings.
#[derive(Default)]
pub(super) struct Others<'a> {
    /// The first error with no place, and the first line that tells of any trouble, by their numbers.
    error: Option<(usize, &'a str)>,
    trouble: Option<(usize, &'a str)>,
}

impl<'a> Others<'a> {
    pub(super) fn take(
        &mut self,
        reader: &mut Reader<'_>,
        source: Source<'_>,
        number: usize,
        line: &'a str,
    ) {
        if self.error.is_none() && UNPLACED.is_match(line) {
            self.error = Some((number, line));
        }
        self.note_trouble(number, line);
        reader.left_over.line(source, number, line);
    }

    fn note_trouble(&mut self, number: usize, line: &'a str) {
        // A tool warns so of its own settings, in a run that is clean.
        let words = line.strip_prefix("warning: ").unwrap_or(line);
        if self.trouble.is_none() && TROUBLE.captures_iter(words).any(|it| it.get(1).is_none()) {
            self.trouble = Some((number, line));
        }
    }

    /// Reports an error that none of `findings` explains, and any trouble if there are none.
    pub(super) fn require_success(self, source: Source<'_>, findings: &[Reported]) -> Option<()> {
        let is_explained = findings.iter().any(|it| it.finding.level == Level::Critical);
        let cause = match findings {
            [] => self.error.or(self.trouble),
            _ if is_explained => None,
            _ => self.error,
        };
        let Some((number, line)) = cause else { return Some(()) };
        let help = "if that is a finding, have the tool print `path:line: text`, or JSON; if not, mend the cause";
        source.report(Diagnostic { line: Some(number), ..failure(Some(line.trim())).help(help) });
        None
    }
}
