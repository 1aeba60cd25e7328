//! Diffs two texts with gix's Myers algorithm, and prints the hunks as Git does.

use std::io::Write as _;
use std::ops::Range;

use gix::bstr::ByteSlice;
use gix::diff::blob::{Algorithm, Diff, InternedInput, Token};
use reviewproof_core::git::{Dialect, Edit, Hunk};
use reviewproof_core::limits;

const HEADING_BYTES: usize = 80;
/// From this many lines on both sides together, gix's search heuristic can differ from Git's.
const HEURISTIC_LINES: usize = 65_533;
/// The heuristic starts after 256 steps from each end, so it played no part in a shorter diff.
const HEURISTIC_EDITS: u64 = 500;

pub(super) struct LineDiff<'a> {
    texts: Texts<'a>,
    pub(super) hunks: Vec<Hunk>,
}

enum Texts<'a> {
    /// One side is empty, so the other is printed whole, and needs no list of its lines.
    Whole {
        marker: u8,
        text: &'a [u8],
    },
    Compared {
        old: Vec<&'a [u8]>,
        new: Vec<&'a [u8]>,
    },
}

/// Whether comparing the two would take more memory than a library may ask of its host.
pub(super) fn are_too_many(old: &[u8], new: &[u8]) -> bool {
    old.len() + new.len() > limits::COMPARED_LINES
        && !(old.is_empty() || new.is_empty() || old == new)
        && count(old) + count(new) > limits::COMPARED_LINES
}

impl<'a> LineDiff<'a> {
    pub(super) fn new(old: &'a [u8], new: &'a [u8], dialect: Dialect) -> Self {
        let all = |lines: usize| 1..lines as u64 + 1;
        let whole = |marker, text| {
            let edit = Edit { old: all(count(old)), new: all(count(new)) };
            (Texts::Whole { marker, text }, edit.old.clone(), vec![edit])
        };
        let (texts, old_lines, edits) = match (old, new) {
            _ if old == new => (Texts::Whole { marker: b' ', text: new }, all(0), Vec::new()),
            ([], _) => whole(b'+', new),
            (_, []) => whole(b'-', old),
            _ => {
                let (old, new) = (split(old), split(new));
                let (old_lines, edits) = (all(old.len()), edits(&old, &new, dialect));
                (Texts::Compared { old, new }, old_lines, edits)
            }
        };
        Self { texts, hunks: Hunk::around(&edits, old_lines, dialect).collect() }
    }

    /// Whether Git is certain to find the same edits.
    pub(super) fn is_exact(&self) -> bool {
        let Texts::Compared { old, new } = &self.texts else { return true };
        let (added, deleted) = super::counts(&self.hunks);
        old.len() + new.len() < HEURISTIC_LINES || added + deleted <= HEURISTIC_EDITS
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        match &self.texts {
            Texts::Compared { old, new } => self.write_compared(out, old, new),
            Texts::Whole { marker, text } => self.hunks.iter().for_each(|hunk| {
                write_header(out, hunk, None);
                out.reserve(text.len() + (hunk.old_lines + hunk.new_lines) as usize);
                text.lines_with_terminator().for_each(|line| write_line(out, *marker, line));
            }),
        }
    }

    fn write_compared(&self, out: &mut Vec<u8>, old: &[&[u8]], new: &[&[u8]]) {
        let (mut heading, mut searched) = (None, 0);
        for hunk in &self.hunks {
            let above = hunk.old_start.saturating_sub(1) as usize;
            heading =
                old[searched..above].iter().rev().find_map(|line| as_heading(line)).or(heading);
            searched = above;
            write_header(out, hunk, heading);

            let mut next = hunk.old_start.max(1);
            for edit in &hunk.edits {
                write_lines(out, b' ', old, next..edit.old.start);
                write_lines(out, b'-', old, edit.old.clone());
                write_lines(out, b'+', new, edit.new.clone());
                next = edit.old.end;
            }
            write_lines(out, b' ', old, next..hunk.left().end.max(next));
        }
    }
}

fn count(text: &[u8]) -> usize {
    let is_last_unended = text.last().is_some_and(|last| *last != b'\n');
    memchr::memchr_iter(b'\n', text).count() + usize::from(is_last_unended)
}

fn split(text: &[u8]) -> Vec<&[u8]> {
    let mut lines = Vec::with_capacity(count(text));
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text) {
        lines.push(&text[start..=end]);
        start = end + 1;
    }
    lines.extend(Some(&text[start..]).filter(|rest| !rest.is_empty()));
    lines
}

fn edits(old: &[&[u8]], new: &[&[u8]], dialect: Dialect) -> Vec<Edit> {
    let input = intern(old, new);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    match dialect {
        Dialect::Github | Dialect::Gitlab => diff.postprocess_with_heuristic(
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
        write_line(out, marker, line);
    }
}

fn write_line(out: &mut Vec<u8>, marker: u8, line: &[u8]) {
    out.push(marker);
    out.extend_from_slice(line);
    if !line.ends_with(b"\n") {
        out.extend_from_slice(b"\n\\ No newline at end of file\n");
    }
}
