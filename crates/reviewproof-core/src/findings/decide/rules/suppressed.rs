//! The tool or the review that reported the finding has taken it back. The change itself cannot.

use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::Result;
use crate::citation::Lines;
use crate::code::has_comment;
use crate::findings::locate::case::Case;
use crate::findings::locate::file::File;
use crate::findings::locate::place::Place;
use crate::findings::read::reported::Retraction;
use crate::git::Side;
use crate::pattern::constant;

/// No more of a finding's lines are searched for its suppression.
const MOST_LINES: u64 = 20;

/// What ends the reach of a directive.
const ENDS: [&str; 4] = ["-enable", ":enable", ": enable", "warning restore"];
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
    directive(line)
        .is_some_and(|words| line.trim() == words.trim() && !words.to_lowercase().contains("line"))
}

/// What the change does to the suppressions of one file.
#[derive(Default)]
pub(crate) struct AddedSuppressions {
    /// The lines on which it adds one, in order.
    lines: Vec<u64>,
    /// Where it first adds a wide one, or takes away the end of one.
    first_wide: Option<u64>,
    /// Where the file first has a wide one, new or old.
    any_wide: Option<u64>,
    /// The first line on which it adds each word that could name a rule, as to a list below a directive.
    words: HashMap<String, u64>,
}

impl AddedSuppressions {
    /// One that only stays on an edited line is not added.
    fn of(file: &File<'_>) -> Result<Self> {
        let numbered =
            |lines| Lines::of_range(lines).into_iter().flat_map(|it| file.text.numbered(it));
        let any_wide = numbered(1..file.text.line_count() + 1)
            .find(|(_, line)| is_wide(line))
            .map(|(number, _)| number);
        let (old, mut added) = (file.version(Side::Left)?, Self { any_wide, ..Self::default() });
        for edit in file.hunks().iter().flat_map(|hunk| &hunk.edits) {
            let deleted = old
                .as_ref()
                .zip(Lines::of_range(edit.old.clone()))
                .map_or("", |(old, it)| old.slice(it));
            let mut kept =
                Vec::from_iter(deleted.lines().filter_map(directive).take(MOST_LINES as usize));
            if ENDS.iter().any(|end| deleted.contains(end)) {
                added.first_wide.get_or_insert(edit.new.start);
            }
            for (number, line) in numbered(edit.new.clone()) {
                match directive(line).map(|words| kept.iter().position(|it| *it == words)) {
                    Some(Some(index)) => drop(kept.swap_remove(index)),
                    Some(None) => {
                        added.lines.push(number);
                        added.first_wide = added.first_wide.or(is_wide(line).then_some(number));
                    }
                    None if any_wide.is_some_and(|it| it < number) => {
                        for word in line.split([',', ' ', '\t', '\r', '\n']) {
                            added.words.entry(word.to_owned()).or_insert(number);
                        }
                    }
                    None => {}
                }
            }
        }
        Ok(added)
    }
}

/// Whether the change adds what suppresses a finding of `rule` at `lines` of `file`. Tools do not say where
/// that is. A wrong guess only keeps the finding.
pub(crate) fn is_added(file: &File<'_>, lines: Lines, rule: Option<&str>) -> Result<bool> {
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
    // Where no known directive explains it, a new comment may suppress it in other words.
    let is_new_comment = |(number, line): (u64, &str)| {
        Lines::one(number).is_some_and(|it| Place::at_head(it).is_edited(file.hunks()))
            && has_comment(line, None)
    };
    Ok(texts().all(|(_, line)| directive(line).is_none())
        && (is_above(added.first_wide)
            || is_above(rule.and_then(|rule| added.words.get(rule).copied()))
            || (!is_above(added.any_wide) && texts().any(is_new_comment))))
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
