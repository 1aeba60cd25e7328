//! Diffs two texts with gix's Myers algorithm, and prints the hunks as Git does.

use std::io::Write as _;
use std::ops::Range;

use gix::diff::blob::{Algorithm, Diff, InternedInput, Token};
use reviewproof_core::git::{Dialect, Edit, Hunk};

const HEADING_BYTES: usize = 80;
/// From this many lines on both sides together, gix's search heuristic can differ from Git's.
const HEURISTIC_LINES: usize = 65_533;
/// The heuristic starts after 256 steps from each end, so it played no part in a shorter diff.
const HEURISTIC_EDITS: u64 = 500;

pub(super) struct LineDiff<'a> {
    old: Vec<&'a [u8]>,
    new: Vec<&'a [u8]>,
    pub(super) hunks: Vec<Hunk>,
}

impl<'a> LineDiff<'a> {
    pub(super) fn new(old: &'a [u8], new: &'a [u8], dialect: Dialect) -> Self {
        if old == new {
            return Self { old: Vec::new(), new: Vec::new(), hunks: Vec::new() };
        }
        let (old, new) = (split(old), split(new));
        let edits = edits(&old, &new, dialect);
        let hunks = Hunk::around(&edits, 1..old.len() as u64 + 1, dialect).collect();
        Self { old, new, hunks }
    }

    /// Whether Git is certain to find the same edits.
    pub(super) fn is_exact(&self) -> bool {
        let (added, deleted) = super::counts(&self.hunks);
        let (old, new) = (self.old.len(), self.new.len());
        old == 0 || new == 0 || old + new < HEURISTIC_LINES || added + deleted <= HEURISTIC_EDITS
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        let (mut heading, mut searched) = (None, 0);
        for hunk in &self.hunks {
            let above = hunk.old_start.saturating_sub(1) as usize;
            heading = self.old[searched..above]
                .iter()
                .rev()
                .find_map(|line| as_heading(line))
                .or(heading);
            searched = above;
            write_header(out, hunk, heading);

            let mut next = hunk.old_start.max(1);
            for edit in &hunk.edits {
                write_lines(out, b' ', &self.old, next..edit.old.start);
                write_lines(out, b'-', &self.old, edit.old.clone());
                write_lines(out, b'+', &self.new, edit.new.clone());
                next = edit.old.end;
            }
            write_lines(out, b' ', &self.old, next..hunk.left().end.max(next));
        }
    }
}

fn split(text: &[u8]) -> Vec<&[u8]> {
    let breaks = memchr::memchr_iter(b'\n', text);
    let mut lines = Vec::with_capacity(breaks.clone().count() + 1);
    let mut start = 0;
    for end in breaks {
        lines.push(&text[start..=end]);
        start = end + 1;
    }
    lines.extend(Some(&text[start..]).filter(|rest| !rest.is_empty()));
    lines
}

fn edits(old: &[&[u8]], new: &[&[u8]], dialect: Dialect) -> Vec<Edit> {
    if old.is_empty() || new.is_empty() {
        return vec![Edit { old: 1..old.len() as u64 + 1, new: 1..new.len() as u64 + 1 }];
    }
    let input = intern(old, new);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    match dialect {
        Dialect::Github => diff.postprocess_with_heuristic(
            &input,
            |tokens: &[Token], block: Range<u32>, earliest_end: u32| {
                let line = |index| tokens.get(index).map(|token| input.interner[*token]);
                super::slider::best_end(
                    line,
                    block.start as usize..block.end as usize,
                    earliest_end as usize,
                ) as u32
            },
        ),
        _ => diff.postprocess_no_heuristic(&input),
    }
    let numbered = |lines: Range<u32>| u64::from(lines.start) + 1..u64::from(lines.end) + 1;
    diff.hunks()
        .map(|edit| Edit { old: numbered(edit.before), new: numbered(edit.after) })
        .collect()
}

/// Most new lines follow the same line as in the old text, and comparing is cheaper than hashing.
fn intern<'a>(old: &[&'a [u8]], new: &[&'a [u8]]) -> InternedInput<&'a [u8]> {
    let mut input = InternedInput::default();
    input.interner.reserve(old.len().max(new.len()));
    let mut first_line = Vec::with_capacity(old.len());
    input.before.extend(old.iter().enumerate().map(|(index, line)| {
        let token = input.interner.intern(*line);
        if token.0 as usize == first_line.len() {
            first_line.push(index);
        }
        token
    }));
    let mut guess = 0;
    input.after.extend(new.iter().map(|line| {
        if old.get(guess) == Some(line) {
            guess += 1;
            return input.before[guess - 1];
        }
        let token = input.interner.intern(*line);
        guess = first_line.get(token.0 as usize).map_or(guess, |index| index + 1);
        token
    }));
    input
}

/// The text after `@@`, if `line` can head a hunk: cut to length, trimmed, then cut at bad UTF-8.
fn as_heading(line: &[u8]) -> Option<&str> {
    line.first().filter(|first| first.is_ascii_alphabetic() || matches!(first, b'_' | b'$'))?;
    let mut heading = &line[..line.len().min(HEADING_BYTES)];
    while let [rest @ .., b' ' | b'\t' | b'\r' | b'\n'] = heading {
        heading = rest;
    }
    heading.utf8_chunks().next()?.valid().split(['\u{fffe}', '\u{ffff}']).next()
}

fn write_header(out: &mut Vec<u8>, hunk: &Hunk, heading: Option<&str>) {
    out.extend_from_slice(b"@@");
    for (sign, start, count) in
        [('-', hunk.old_start, hunk.old_lines), ('+', hunk.new_start, hunk.new_lines)]
    {
        // Writing to a `Vec` cannot fail.
        let _ = if count == 1 {
            write!(out, " {sign}{start}")
        } else {
            write!(out, " {sign}{start},{count}")
        };
    }
    out.extend_from_slice(b" @@");
    if let Some(heading) = heading {
        out.push(b' ');
        out.extend_from_slice(heading.as_bytes());
    }
    out.push(b'\n');
}

fn write_lines(out: &mut Vec<u8>, marker: u8, text: &[&[u8]], lines: Range<u64>) {
    for line in &text[lines.start as usize - 1..lines.end as usize - 1] {
        out.push(marker);
        out.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            out.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}
