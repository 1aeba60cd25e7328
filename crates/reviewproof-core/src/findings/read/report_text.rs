//! Reviews that are written to be read: Gemini's Markdown, and the text that Codex prints.

use std::sync::LazyLock;

use regex::Regex;

use super::Reader;
use super::reported::{Location, Reported};
use crate::citation::paths::WrittenPath;
use crate::citation::{Citation, Lines};
use crate::document::Source;
use crate::findings::result::{Finding, Level};
use crate::json::is_bare;
use crate::markdown::{Fence, all_lines, fences};

/// A terminal's control sequence, such as a colour, which output that was saved may still have.
static CONTROL_SEQUENCE: LazyLock<Regex> = LazyLock::new(|| {
    #[expect(clippy::expect_used, reason = "the pattern is a constant, and tested")]
    Regex::new(r"\x1b\[[0-?]*[ -/]*[@-~]").expect("a pattern")
});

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

type Grammar = fn(&str) -> Option<Start<'_>>;

/// `# Change summary: …`, `## File: path`, `### L12: [HIGH] title`
fn gemini(line: &str) -> Option<Start<'_>> {
    let (marks, text) = line.split_once(char::is_whitespace)?;
    let (label, rest) = text.split_once(':').unwrap_or((text, ""));
    let label = Vec::from_iter(label.split_whitespace());
    let finding = |lines, title| Some(Start::Finding { path: None, lines, title });
    match (marks, &label[..]) {
        ("#", ["Change", "summary"]) => Some(Start::Summary(rest.trim_start())),
        ("##", ["File"]) => Some(Start::File(rest.trim().trim_matches('`'))),
        ("###", [lines]) if lines.starts_with('L') && lines.parse::<Lines>().is_ok() => {
            finding(lines.parse().ok(), rest)
        }
        // Its lines are written in another way, or not at all. Its severity still counts.
        ("###", _) => split_severity(text).0.and_then(Level::from_word).and(finding(None, text)),
        _ => None,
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

/// The word in brackets that starts `title`, or else its first that is a severity; and the title.
fn split_severity(title: &str) -> (Option<&str>, &str) {
    match title.split_once('[').and_then(|(before, rest)| Some((before, rest.split_once(']')?))) {
        Some(("", (word, rest))) => (Some(word), rest),
        Some((_, (word, _))) if Level::from_word(word).is_some() => (Some(word), title),
        _ => (None, title),
    }
}

/// The findings of `text`, if it is such a review. All its words are in them, or in the summary.
pub(super) fn read(
    reader: &mut Reader<'_>,
    source: Source<'_>,
    text: &str,
) -> Option<Vec<Reported>> {
    if is_bare(text) {
        return None;
    }
    let text = CONTROL_SEQUENCE.replace_all(text, "");
    let lines = lines_outside_fences(&text);
    let is_telling = |start: Start<'_>| !matches!(start, Start::Finding { path: None, .. });
    let fits = |grammar: &Grammar| {
        lines.iter().any(|(line, is_prose)| *is_prose && grammar(line).is_some_and(is_telling))
    };
    let grammar = [gemini as Grammar, codex].into_iter().find(fits)?;

    let (mut summary, mut findings, mut file) = (String::new(), Vec::<Reported>::new(), "");
    // Codex indents a finding's text under its title.
    let mut margin = "";
    for (line, is_prose) in lines {
        let (path, lines, title) = match is_prose.then(|| grammar(line)).flatten() {
            Some(Start::Finding { path, lines, title }) => (path, lines, title.trim()),
            Some(Start::File(path)) => {
                file = path;
                (None, None, "")
            }
            Some(Start::Summary(words)) => {
                summary.extend([words, "\n"]);
                continue;
            }
            Some(Start::List) => continue,
            None => {
                let words = findings.last_mut().map_or(&mut summary, |it| &mut it.finding.text);
                words.extend([line.strip_prefix(margin).unwrap_or(line), "\n"]);
                continue;
            }
        };
        margin = if path.is_some() { "  " } else { "" };
        let (severity, title) = split_severity(title);
        let mut finding = Finding { text: format!("{}\n\n", title.trim()), ..Finding::default() };
        reader.rate(&mut finding, severity).into_iter().for_each(|fault| source.report(fault));
        let path = WrittenPath::new(path.unwrap_or_else(|| file.to_owned()));
        findings.push(Reported {
            finding,
            location: Location { path, lines, ..Location::default() },
            elsewhere: Vec::new(),
        });
    }
    findings
        .iter_mut()
        .for_each(|it| it.finding.text = it.finding.text.trim().replacen("\n\n\n", "\n\n", 1));
    // A file's heading is a finding only if it has words of its own.
    findings.retain(|it| it.location.lines.is_some() || !it.finding.text.is_empty());
    reader.overview.summaries.extend(Some(summary.trim().to_owned()).filter(|it| !it.is_empty()));
    Some(findings)
}

/// Each line, and whether it is prose. A fence around the whole review does not count.
fn lines_outside_fences(text: &str) -> Vec<(&str, bool)> {
    let whole = text.trim();
    let is_wrapper =
        |fence: &Fence<'_>| fence.span.start == 0 && ["markdown", "md"].contains(&fence.language());
    // The review may have fences of its own, so only its last line ends it.
    let inside = fences(whole)
        .next()
        .filter(is_wrapper)
        .and_then(|it| whole[it.content.start..].strip_suffix("```"));
    all_lines(inside.unwrap_or(text)).map(|line| (line.text.trim_end(), !line.is_fenced)).collect()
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
