//! The tool or the review that reported the finding has taken it back. The change itself cannot.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;

use crate::Result;
use crate::citation::Lines;
use crate::code::without_remark;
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

/// The suppressions that the change adds to one file.
#[derive(Default)]
pub(crate) struct AddedSuppressions {
    /// In order.
    lines: Vec<u64>,
    /// The first that may hold for more than a line.
    first_wide: Option<u64>,
}

impl AddedSuppressions {
    /// One that only stays on an edited line is not added.
    fn of(file: &File<'_>) -> Result<Self> {
        let (old, mut added) = (file.version(Side::Left)?, Self::default());
        for edit in file.hunks().iter().flat_map(|hunk| &hunk.edits) {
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
                if let Some(index) = kept.iter().position(|it| *it == words) {
                    kept.swap_remove(index);
                    continue;
                }
                added.lines.push(number);
                let is_wide = line.trim() == words.trim() && !words.to_lowercase().contains("line");
                added.first_wide = added.first_wide.or(is_wide.then_some(number));
            }
        }
        Ok(added)
    }
}

/// Whether the change adds what suppresses a finding at `lines` of `file`. Tools do not say where that
/// is. A wrong guess only keeps the finding.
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
    // A new comment may suppress it in words that are not known.
    let is_new_comment = |(number, line): (u64, &str)| {
        Lines::one(number).is_some_and(|it| Place::at_head(it).is_edited(file.hunks()))
            && without_remark(&format!("code {line}")).len() < "code ".len() + line.len()
    };
    Ok(texts().all(|(_, line)| directive(line).is_none())
        && (added.first_wide.is_some_and(|first| first <= last) || texts().any(is_new_comment)))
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
        let cases = [
            (3, "inSource", "valid suppression-added 3"),
            (3, "external", "invalid suppressed-at-source"),
            (6, "inSource", "invalid suppressed-at-source"),
            (9, "inSource", "valid suppression-added 9"),
            (12, "inSource", "invalid suppressed-at-source"),
            (30, "inSource", "valid suppression-added"),
            (35, "inSource", "invalid suppressed-at-source"),
        ];
        for (line, kind, expected) in cases {
            let place =
                format!("{{artifactLocation: {{uri: a.js}}, region: {{startLine: {line}}}}}");
            let result = format!(
                "{{suppressions: [{{kind: {kind}}}], locations: [{{physicalLocation: {place}}}]}}"
            );
            expect(
                &[("a.js", &edited)],
                &format!("{{runs: [{{results: [{result}]}}]}} {expected}"),
            );
        }
    }
}
