//! The tool or the review that reported the finding has taken it back. The change itself cannot.

use std::collections::HashSet;
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::Result;
use crate::citation::{FileText, Lines};
use crate::code::{Language, comment_lines, has_comment};
use crate::findings::locate::case::Case;
use crate::findings::locate::file::File;
use crate::findings::locate::place::Place;
use crate::findings::read::reported::Retraction;
use crate::git::Side;
use crate::pattern::constant;

/// No more of a finding's lines are searched for its suppression.
const MOST_LINES: u64 = 20;

/// A comment or an annotation in the words that linters use.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    constant(concat!(
        r"(?i)(?://|/\*|#|--|@|^\s*\[).*(?:\bno(?:sem|qa|lint|sec|sonar|inspection)|[-:@ ]disable\b",
        r"|[-:] ?(?:ignore|skip)\b|suppress|(?:lgtm|codeql) ?\[|\[(?:allow|expect)\(|:allow\b).*"
    ))
});

pub(crate) struct Retracted(Retraction);

impl Retracted {
    pub(super) fn of(case: &Case<'_>) -> Option<Self> {
        case.finding.details.retraction.filter(|_| !case.is_silenced).map(Self)
    }
}

impl fmt::Display for Retracted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Retraction::InSource | Retraction::ByTool => {
                "The tool that reported it has it as suppressed or gone."
            }
            Retraction::Refuted => "The verifier of its own review calls it `INVALID`.",
        })
    }
}

fn directive(line: &str) -> Option<&str> {
    DIRECTIVE.find(line).map(|found| found.as_str().trim_end())
}

/// Whether `line` is a directive that may hold for more than a line.
fn is_wide(line: &str) -> bool {
    directive(line).is_some_and(|words| line.trim() == words.trim()) && !is_for_one_line(line)
}

fn is_for_one_line(line: &str) -> bool {
    directive(line).is_some_and(|words| words.to_lowercase().contains("line"))
}

/// Whether `line` starts as a sentence does, and as few directives do.
fn is_prose(line: &str) -> bool {
    let words = line.trim_start_matches(['/', '*', '#', '!', ' ', '\t']).split_whitespace();
    let is_plain = |word: &&str| word.trim_end_matches([',', '.']).chars().all(char::is_alphabetic);
    words.take(2).filter(is_plain).count() == 2 && directive(line).is_none()
}

/// The lines of `text` that could be a directive for more than a line: comments and annotations.
fn remarks<'a>(path: &str, text: &'a FileText) -> Vec<(u64, &'a str)> {
    let all = Lines::new(1, text.line_count()).into_iter().flat_map(|all| text.numbered(all));
    let language = if text.is_whole() { Language::of(path, text.text()) } else { None };
    let comments =
        HashSet::<_>::from_iter(comment_lines(language, text.text()).map(|(index, _)| index));
    let is_remark = |(index, (_, line)): &(u64, (u64, &str))| {
        comments.contains(index) || line.trim_start().starts_with(['@', '#', '['])
    };
    (1..).zip(all).filter(is_remark).map(|(_, numbered)| numbered).collect()
}

/// What the change does to the suppressions of one file. Its lines count at the head.
#[derive(Default)]
pub(crate) struct AddedSuppressions {
    /// Where it adds a known directive, in order.
    lines: Vec<u64>,
    /// Where it first adds or deletes a remark, whatever its words.
    first_remark: Option<u64>,
    /// The same for one that is no prose.
    first_marked: Option<u64>,
    /// The first known directive for more than a line that it leaves alone.
    old_wide: Option<u64>,
}

impl AddedSuppressions {
    /// One that only stays on an edited line is not added.
    fn of(file: &File<'_>) -> Result<Self> {
        let (old, mut added, hunks) = (file.version(Side::Left)?, Self::default(), file.hunks());
        for edit in hunks.iter().flat_map(|hunk| &hunk.edits) {
            let deleted = old
                .as_ref()
                .zip(Lines::of_range(edit.old.clone()))
                .map_or("", |(old, it)| old.slice(it));
            let mut kept =
                Vec::from_iter(deleted.lines().filter_map(directive).take(MOST_LINES as usize));
            for (number, line) in
                Lines::of_range(edit.new.clone()).into_iter().flat_map(|it| file.text.numbered(it))
            {
                let Some(words) = directive(line) else { continue };
                match kept.iter().position(|it| *it == words) {
                    Some(index) => drop(kept.swap_remove(index)),
                    None => added.lines.push(number),
                }
            }
        }
        let note = |first: &mut Option<u64>, line: u64| {
            *first = Some(first.map_or(line, |it| it.min(line)))
        };
        for (side, text) in [(Side::Left, old.as_ref()), (Side::Right, Some(&file.text))] {
            for (number, line) in text.into_iter().flat_map(|text| remarks(&file.path, text)) {
                let Some(place) = Lines::one(number).map(|lines| Place { side, lines }) else {
                    continue;
                };
                let at = place.on(Side::Right, hunks).map_or(number, |it| it.lines.start());
                if place.is_edited(hunks) {
                    note(&mut added.first_remark, at);
                    if !is_prose(line) && !is_for_one_line(line) {
                        note(&mut added.first_marked, at);
                    }
                } else if side == Side::Right && is_wide(line) {
                    note(&mut added.old_wide, at);
                }
            }
        }
        Ok(added)
    }
}

/// Whether the change may have made what suppresses a finding at `lines` of `file`. Tools do not say where that
/// is, so any comment or annotation that it edits above them counts, unless an old directive explains it.
pub(crate) fn is_added(file: &File<'_>, lines: Lines) -> Result<bool> {
    let added = match file.added_suppressions.get() {
        Some(known) => known,
        None => {
            let added = AddedSuppressions::of(file)?;
            file.added_suppressions.get_or_init(|| added)
        }
    };
    let last = lines.end().min(lines.start().saturating_add(MOST_LINES));
    let Some(near) = Lines::new((lines.start() - 1).max(1), last) else { return Ok(false) };
    let texts = || file.text.numbered(near);
    if texts().any(|(number, _)| added.lines.binary_search(&number).is_ok()) {
        return Ok(true);
    }
    let is_above = |line: Option<u64>| line.is_some_and(|line| line <= last);
    let is_new_comment = |(number, line): (u64, &str)| {
        Lines::one(number).is_some_and(|it| Place::at_head(it).is_edited(file.hunks()))
            && has_comment(line, None)
    };
    let is_remarked = is_above(added.first_remark) || texts().any(is_new_comment);
    Ok(texts().all(|(_, line)| directive(line).is_none())
        && (is_above(added.first_marked) || (is_remarked && !is_above(added.old_wide))))
}

#[cfg(test)]
mod tests {
    use crate::findings::tests::{expect, rows};

    #[test]
    fn only_an_accepted_suppression_counts() {
        expect(
            &[("a.js", "+a\n")],
            "
            {runs: [{results: [{suppressions: [{kind: inSource}]}]}]}     invalid suppressed-at-source
            {runs: [{results: [{baselineState: absent}]}]}                invalid suppressed-at-source
            {runs: [{results: [{suppressions: [{status: rejected}]}]}]}   valid whole-change
        ",
        );
    }

    #[test]
    fn a_suppression_that_the_change_adds_is_told() {
        let edited = rows(&[
            (3, "+run(); // nosemgrep\n"),
            (6, "-old(); // nosemgrep\n+new(); // nosemgrep\n"),
            (9, "+run(); // hush\n"),
            (12, "+run();\n"),
            (20, "+/* eslint-disable */\n"),
            (35, "run(); // nosemgrep\n"),
        ]);
        let listed = "/* eslint-disable\n+  no-eval,\n  no-console */\nrun();\n";
        let unended = "/* eslint-disable */\n+// Run it.\n+run();\n-/* eslint-enable */\nrun();\n";
        let cases = [
            (3, "inSource", "valid suppression-added 3"),
            (3, "external", "invalid suppressed-at-source"),
            (6, "inSource", "invalid suppressed-at-source"),
            (9, "inSource", "valid suppression-added 9"),
            (12, "inSource", "invalid suppressed-at-source"),
            (30, "inSource", "valid suppression-added"),
            (35, "inSource", "invalid suppressed-at-source"),
        ];
        let cases = cases.map(|it| (&*edited, it)).into_iter().chain([
            (listed, (4, "inSource", "valid suppression-added 4")),
            (
                "+// hush all\nrun();\nrun();\nrun();\n",
                (4, "inSource", "valid suppression-added 4"),
            ),
            (
                "/* eslint-disable */\n-// hush:on\nrun();\nrun();\nrun();\n",
                (4, "inSource", "valid suppression-added 4"),
            ),
            (
                "/* eslint-disable */\nrun();\n+// Run it again.\nrun();\n",
                (4, "inSource", "invalid suppressed-at-source"),
            ),
            (unended, (4, "inSource", "valid suppression-added 4")),
        ]);
        for (file, (line, kind, expected)) in cases {
            let place =
                format!("{{artifactLocation: {{uri: a.js}}, region: {{startLine: {line}}}}}");
            let result = format!(
                "{{ruleId: no-eval, suppressions: [{{kind: {kind}}}], locations: [{{physicalLocation: {place}}}]}}"
            );
            expect(&[("a.js", file)], &format!("{{runs: [{{results: [{result}]}}]}} {expected}"));
        }
    }
}
