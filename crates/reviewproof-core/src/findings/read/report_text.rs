//! Reviews that are written to be read: Gemini's Markdown, and the text that Codex prints.

use std::collections::HashSet;

use super::left_over::is_log;
use super::reported::{Location, Reported};
use super::{Reader, tag};
use crate::citation::paths::WrittenPath;
use crate::citation::{Citation, Lines};
use crate::findings::result::{Finding, Level};
use crate::markdown::{Fence, Line, all_lines, fences};
use crate::reply::{Reply, unfinished};
use crate::text::line_ends;

/// What a line outside the fences starts.
enum Start<'a> {
    Summary(&'a str),
    /// Only a label.
    List,
    File(&'a str),
    Finding {
        path: Option<String>,
        lines: Option<Lines>,
        title: &'a str,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Grammar(fn(&str) -> Option<Start<'_>>);

/// `# Change summary: …`, `## File: path`, `### L12: [HIGH] title`, at any depth.
fn gemini(line: &str) -> Option<Start<'_>> {
    let (marks, text) = line.split_once(char::is_whitespace)?;
    if !marks.starts_with('#') || !marks.trim_start_matches('#').is_empty() {
        return None;
    }
    let (label, rest) = text.split_once(':').unwrap_or((text, ""));
    let finding = |lines, title| Some(Start::Finding { path: None, lines, title });
    match Vec::from_iter(label.split_whitespace().take(3))[..] {
        ["Change", "summary"] => Some(Start::Summary(rest.trim_start())),
        ["File"] => Some(Start::File(rest.trim().trim_matches('`'))),
        [lines] if lines.starts_with('L') && lines.parse::<Lines>().is_ok() => {
            finding(lines.parse().ok(), rest)
        }
        // Its lines are written in another way, or not at all. Its severity still counts.
        _ => split_severity(text).0.and_then(Level::from_word).and(finding(None, text)),
    }
}

/// `- [P1] title — path:12-14`
fn codex(line: &str) -> Option<Start<'_>> {
    if ["Review comment:", "Full review comments:"].contains(&line) {
        return Some(Start::List);
    }
    let (title, place) = line.strip_prefix("- ")?.rsplit_once(" — ")?;
    let Citation { path, lines, .. } = Citation::from_text(place);
    lines.map(|_| Start::Finding {
        path: Some(path),
        lines,
        title: title.trim_start_matches("[x] "),
    })
}

/// The severity that opens `title`, or any word in brackets there, or else one that stands
/// alone in it; and the title.
fn split_severity(title: &str) -> (Option<&str>, &str) {
    if let Some((word, rest)) = tag::opening(title) {
        return (Some(word), rest);
    }
    match title.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?))) {
        Some(("", (word, rest))) => (Some(word), rest),
        Some((_, (word, _))) if Level::from_word(word).is_some() => (Some(word), title),
        _ => (tag::marked(title).filter(|mark| !mark.is_heading).map(|mark| mark.word), title),
    }
}

/// A reply without a fence around all of it, and the number of its first line.
fn unwrapped<'a>(reply: &Reply<'a>) -> (&'a str, usize) {
    let (body, first) = (reply.body(), reply.first_line());
    let whole = body.trim();
    let is_wrapper = |fence: &Fence<'_>| {
        fence.span.start == 0 && ["markdown", "md", "text", ""].contains(&fence.language())
    };
    // The review may have fences of its own, so only its last line ends it.
    let opening = fences(whole).next().filter(is_wrapper);
    match opening.and_then(|it| whole[it.content.start..].strip_suffix("```")) {
        Some(inside) => {
            (inside, first + 1 + line_ends(&body[..body.len() - body.trim_start().len()]))
        }
        None => (body, first),
    }
}

impl Grammar {
    /// One for a text that is only prose.
    pub(super) const NONE: Self = Self(|_| None);

    fn start<'a>(self, line: &Line<'a>) -> Option<Start<'a>> {
        if line.is_fenced { None } else { self.0(line.text.trim_end()) }
    }

    /// The one that `reply` is written in, and whether that has a finding's first line.
    pub(super) fn of(reply: &Reply<'_>) -> Option<(Self, bool)> {
        let (text, _) = unwrapped(reply);
        let fitting = [Self(codex), Self(gemini)].into_iter().filter_map(|grammar| {
            let (mut is_telling, mut has_finding) = (false, false);
            for start in all_lines(text).filter_map(|line| grammar.start(&line)) {
                is_telling |= !matches!(start, Start::Finding { path: None, .. });
                has_finding |= matches!(start, Start::Finding { .. } | Start::File(_));
            }
            is_telling.then_some((grammar, has_finding))
        });
        fitting.max_by_key(|(_, has_finding)| *has_finding)
    }

    /// Whether `text` stops at a heading that is not yet a finding with its severity.
    fn ends_in_heading(self, text: &str) -> bool {
        let last = text.trim_end().lines().next_back().unwrap_or_default();
        let is_rated = match self.0(last) {
            Some(Start::Finding { title, .. }) => split_severity(title.trim()).0.is_some(),
            _ => false,
        };
        last.starts_with('#') && !is_rated
    }

    /// The findings of `reply`. All its other words are its summary, but for a command's own log.
    pub(super) fn read(self, reader: &mut Reader<'_>, reply: &Reply<'_>) -> Option<Vec<Reported>> {
        let ((text, first), source) = (unwrapped(reply), reply.source);
        let mut review = Review::default();
        for line in all_lines(text).filter(|line| !is_log(line.text)) {
            let (number, words) = (first + line.number as usize - 1, line.text.trim_end());
            match self.start(&line) {
                Some(start) => {
                    let begun = review.begin(start, |finding, word| {
                        reader.rate(finding, word).into_iter().for_each(|it| source.report(it));
                    });
                    if let Some(begun) = begun {
                        review.findings.push(reader.admit(source, begun)?);
                    }
                }
                None if review.add_to_body(words) => {
                    if !line.is_fenced {
                        reader.left_over.body_line(source, number, words);
                    }
                }
                None => {
                    reader.left_over.line(source, number, words);
                    review.summary.extend([words, "\n"]);
                    review.has_prose |= !line.is_blank() && line.heading().is_none();
                }
            }
        }
        let sign = match fences(text).last() {
            Some(last) if !last.is_closed() => "a block of code has no end",
            _ if self.ends_in_heading(text) => "its last heading has nothing under it",
            _ if review.is_list_due => "its list of comments has nothing under it",
            _ => {
                return review.finish(reader).or_else(|| {
                    source.report(unfinished(Some("it has no finding and no words")));
                    None
                });
            }
        };
        source.report(unfinished(Some(sign)));
        None
    }
}

#[derive(Default)]
struct Review<'a> {
    summary: String,
    /// Whether the summary is more than headings.
    has_prose: bool,
    findings: Vec<Reported>,
    file: &'a str,
    /// What the lines of the last finding's body start with, unless that has ended.
    margin: Option<&'static str>,
    has_body: bool,
    is_list_due: bool,
}

impl<'a> Review<'a> {
    /// Gives the finding that `start` begins, if it begins one.
    fn begin(
        &mut self,
        start: Start<'a>,
        rate: impl FnOnce(&mut Finding, Option<&str>),
    ) -> Option<Reported> {
        self.is_list_due =
            matches!(start, Start::List) || self.is_list_due && matches!(start, Start::Summary(_));
        self.margin = None;
        let (path, lines, title) = match start {
            Start::List => return None,
            Start::Summary(words) => {
                self.summary.extend([words, "\n"]);
                return None;
            }
            Start::File(path) => {
                self.file = path;
                (None, None, "")
            }
            Start::Finding { path, lines, title } => (path, lines, title.trim()),
        };
        // Codex indents a finding's text under its title.
        (self.margin, self.has_body) = (Some(if path.is_some() { "  " } else { "" }), false);
        let (severity, title) = split_severity(title);
        let mut finding = Finding { text: format!("{}\n\n", title.trim()), ..Finding::default() };
        rate(&mut finding, severity);
        let path = WrittenPath::new(path.unwrap_or_else(|| self.file.to_owned()));
        let location = Location { path, lines, ..Location::default() };
        Some(Reported { finding, location, elsewhere: Vec::new() })
    }

    /// Whether `line` belongs to the last finding.
    fn add_to_body(&mut self, line: &str) -> bool {
        let (Some(margin), Some(last)) = (&mut self.margin, self.findings.last_mut()) else {
            return false;
        };
        if !line.is_empty() && !line.starts_with(*margin) {
            if self.has_body {
                self.margin = None;
                return false;
            }
            *margin = "";
        }
        self.has_body |= !line.is_empty();
        last.finding.text.extend([line.strip_prefix(*margin).unwrap_or(line), "\n"]);
        true
    }

    /// Gives nothing if there are only headings. A saved run can have all of its review twice.
    fn finish(mut self, reader: &mut Reader<'_>) -> Option<Vec<Reported>> {
        let mut seen = HashSet::new();
        self.findings.retain_mut(|Reported { finding, location, .. }| {
            finding.text = finding.text.trim().replacen("\n\n\n", "\n\n", 1);
            // A file's heading is a finding only if it has words of its own.
            (location.lines.is_some() || !finding.text.is_empty())
                && seen.insert((
                    location.path.path.clone(),
                    location.lines,
                    finding.level,
                    finding.text.clone(),
                ))
        });
        if self.findings.is_empty() && !(self.has_prose && self.file.is_empty()) {
            return None;
        }
        let summary = once(self.summary.trim());
        reader.overview.summaries.extend((!summary.is_empty()).then(|| summary.to_owned()));
        Some(self.findings)
    }
}

/// `text`, or its first half if the second is the same.
fn once(text: &str) -> &str {
    let halves =
        text.split_at_checked(text.len() / 2).map(|(one, other)| (one.trim(), other.trim()));
    halves.filter(|(one, other)| one == other).map_or(text, |(one, _)| one)
}

#[test]
fn a_heading_keeps_its_severity_however_its_lines_are_written() {
    for (heading, line, severity) in [
        ("###\u{a0}L4:\u{a0}[HIGH]\u{a0}Unset", Some(4), "HIGH"),
        ("### Line 4: [HIGH] Unset", None, "HIGH"),
        ("### [LOW] Unset: a count", None, "LOW"),
    ] {
        let Some(Start::Finding { lines, title, .. }) = gemini(heading) else {
            panic!("{heading}")
        };
        assert_eq!(
            (lines.map(|it| it.start()), split_severity(title.trim()).0),
            (line, Some(severity))
        );
    }
    assert!(gemini("### See [the guide](guide.md)").is_none());
}
