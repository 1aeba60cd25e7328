//! Whole files that a caller supplies beside a diff.

use std::rc::Rc;

use super::shown::Shown;
use crate::citation::{FileText, Lines};
use crate::git::Hunk;
use crate::json::Node;
use crate::text::quoted;
use crate::{Diagnostic, codes};

/// Takes in `contents`, an object from a path to its text at the head, or to null if it is not there.
pub(super) fn add_all(shown: &mut Shown, contents: Node<'_>) {
    for member in contents.children() {
        if let (Some(path), Some(text)) = (member.key(), member.read())
            && let Some(fault) = add(shown, path, text)
        {
            member.report_key(fault);
        }
    }
}

/// Takes in one file, or gives the fault for which it cannot.
pub(super) fn add(shown: &mut Shown, path: &str, text: Option<&str>) -> Option<Diagnostic> {
    let Some(whole) = text.map(|text| Rc::new(FileText::new(text.into()))) else {
        shown.absent.insert(path.to_owned());
        return None;
    };
    if let Some(line) = first_difference(&shown.new_text(path), &whole) {
        let message = format!("line {line} of {} is not the diff's", quoted(path));
        let help = "give the file as it is at the head of the same diff";
        return Some(Diagnostic::new(codes::CONTENTS_MISMATCH, message).help(help));
    }
    let old = match (shown.hunks.get(path), shown.texts.contains_key(path)) {
        (Some(hunks), _) => Rc::new(undone(&whole, &shown.old_text(path), hunks)),
        (None, true) => shown.old_text(path),
        (None, false) => whole.clone(),
    };
    shown.texts.insert(path.to_owned(), (old, whole));
    None
}

/// The first line that a diff has `shown` and `whole` does not have.
fn first_difference(shown: &FileText, whole: &FileText) -> Option<u64> {
    // Whoever decodes a file may take off its byte order mark.
    let bare =
        |line: &str| line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned();
    let is_same = |number, line| {
        Lines::one(number).is_some_and(|it| whole.holds(it) && bare(whole.slice(it)) == bare(line))
    };
    let mut lines = shown.numbered(Lines::new(1, u64::MAX)?);
    lines.find(|(number, line)| !is_same(*number, line)).map(|(number, _)| number)
}

/// The file at the base: `new` with the `deleted` lines in place of the added ones.
fn undone(new: &FileText, deleted: &FileText, hunks: &[Hunk]) -> FileText {
    fn between(text: &FileText, start: u64, end: u64) -> &str {
        Lines::of_range(start..end).map_or("", |lines| text.slice(lines))
    }
    let (mut old, mut next) = (String::new(), 1);
    for edit in hunks.iter().flat_map(|hunk| &hunk.edits) {
        old.extend([
            between(new, next, edit.new.start),
            between(deleted, edit.old.start, edit.old.end),
        ]);
        next = edit.new.end;
    }
    FileText::new((old + between(new, next, u64::MAX)).into())
}
