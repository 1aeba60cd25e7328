//! A formatter's diff, from the head to the text that it wants. Each of its edits is a suggestion.

use super::Reader;
use super::compiler::Others;
use super::reported::{Details, Location, Reported};
use crate::change::{FileEdits, edits_of};
use crate::citation::paths::WrittenPath;
use crate::citation::{FileText, Lines};
use crate::document::Source;
use crate::findings::decide::fix::Fix;
use crate::findings::result::{Finding, Level};
use crate::git::Edit;

const RULE: &str = "format";
const TEXT: &str = "The formatter writes this otherwise.";

pub(super) fn read(
    reader: &mut Reader<'_>,
    source: Source<'_>,
    text: &str,
) -> Option<Vec<Reported>> {
    let mut others = Others::default();
    let files =
        edits_of(source, text, &mut |number, line| others.take(reader, source, number, line))?;
    let mut findings = Vec::new();
    for file in &files {
        let steps = steps(file);
        // One half of a move would lose code.
        let is_divided = steps.iter().filter(|(_, is_balanced)| !is_balanced).count() > 1;
        for (edit, is_balanced) in steps {
            findings.push(reader.admit(source, finding(file, edit, is_balanced || !is_divided))?);
        }
    }
    others.require_success(source, &findings)?;
    Some(findings)
}

/// The edits, with those of one hunk joined until they are balanced: they then leave as many letters
/// and open brackets as they find, and so can be applied alone.
fn steps(file: &FileEdits) -> Vec<(Edit, bool)> {
    let mut steps = Vec::new();
    for hunk in &file.hunks {
        let (mut open, mut sum) = (None::<Edit>, [0; 2]);
        for edit in hunk {
            let [old, new] = [(&file.old, &edit.old), (&file.new, &edit.new)]
                .map(|(text, lines)| weight(slice(text, lines.clone())));
            sum = [0, 1].map(|index| sum[index] + new[index] - old[index]);
            let first = open.take().unwrap_or_else(|| edit.clone());
            let joined =
                Edit { old: first.old.start..edit.old.end, new: first.new.start..edit.new.end };
            if sum == [0; 2] { steps.push((joined, true)) } else { open = Some(joined) }
        }
        steps.extend(open.map(|edit| (edit, false)));
    }
    steps
}

fn weight(code: &str) -> [i64; 2] {
    let count = |wanted: fn(char) -> bool| code.matches(wanted).count() as i64;
    [count(char::is_alphanumeric), count(|c| "([{".contains(c)) - count(|c| ")]}".contains(c))]
}

fn slice(text: &FileText, lines: std::ops::Range<u64>) -> &str {
    Lines::of_range(lines).map_or("", |lines| text.slice(lines))
}

fn finding(file: &FileEdits, Edit { mut old, mut new }: Edit, stands_alone: bool) -> Reported {
    // Lines that are only added go between their neighbours, either of which may be the changed one.
    if old.is_empty() {
        let is_shown = |line| Lines::one(line).is_some_and(|it| file.old.holds(it));
        let (above, below) = (u64::from(is_shown(old.start - 1)), u64::from(is_shown(old.end)));
        (old, new) = (old.start - above..old.end + below, new.start - above..new.end + below);
    }
    let (before, after) =
        (slice(&file.old, old.clone()).to_owned(), slice(&file.new, new).to_owned());
    let location = Location {
        path: WrittenPath::new(&file.path),
        lines: Lines::of_range(old.clone()).or(Lines::one(old.start.saturating_sub(1).max(1))),
        fix: Some(if stands_alone {
            Fix::Rewrite { before, after }
        } else {
            Fix::Replacement(after)
        }),
        ..Location::default()
    };
    let finding = Finding {
        level: Level::Suggestion,
        rule: Some(RULE.to_owned()),
        text: TEXT.to_owned(),
        details: Details { is_from_tool: true, is_for_edited_lines: true, ..Details::default() },
        ..Finding::default()
    };
    Reported { finding, location, elsewhere: Vec::new() }
}
