//! The lines of one file, each behind its mark and its number.

use std::fmt::Write;
use std::ops::Range;

use super::PrepareRequest;
use super::since::{History, News};
use super::survey::Patch;
use crate::citation::{FileText, Lines, MaskedLines};
use crate::git::Hunk;
use crate::limits;

pub(super) const FORGE_CONTEXT: u64 = 3;
const BAR: &str = "| ";
const WITHDRAWN: &str = "   ~ ";
const GAP: &str = "...\n";

/// The gutter of `row`, and its text.
pub(super) fn split_gutter(row: &str) -> (&str, &str) {
    let numbered = || row.find(BAR).map_or(0, |bar| bar + BAR.len());
    row.split_at(if row.starts_with(WITHDRAWN) { WITHDRAWN.len() } else { numbered() })
}

/// The rows that show the `news` of `patch`.
pub(super) fn of(patch: &Patch, news: &News, request: &PrepareRequest) -> String {
    let windows = windows(&patch.new, &news.runs, request);
    let history = news.history.as_ref();
    let withdrawn = history.map_or(&[][..], |it| &it.withdrawn);
    let edits = || patch.hunks.iter().flat_map(|hunk| &hunk.edits);

    let old =
        MaskedLines::new(&patch.old, edits().filter_map(|edit| Lines::of_range(edit.old.clone())));
    let reviewed = history.map(|it| {
        MaskedLines::new(
            &it.reviewed,
            withdrawn.iter().filter_map(|(_, number)| Lines::one(*number)),
        )
    });
    let new = MaskedLines::new(&patch.new, windows.iter().cloned().filter_map(Lines::of_range));
    let mut out = Rows { new, hunks: &patch.hunks, history, text: String::new(), next: None };

    let (mut edits, mut withdrawn) = (edits().peekable(), withdrawn.iter().peekable());
    for window in windows {
        // Lines are deleted before the line that follows them, which may be the one past the window.
        let mut next = window.start;
        loop {
            let edit_at = edits.peek().map(|edit| edit.new.start);
            let stops = edit_at.into_iter().chain(withdrawn.peek().map(|(at, _)| *at));
            let Some(stop) = stops.min().filter(|stop| *stop <= window.end) else { break };
            out.new_lines(next..stop);
            next = next.max(stop);
            if let Some(((_, number), reviewed)) =
                withdrawn.next_if(|(at, _)| *at == stop).zip(reviewed.as_ref())
            {
                out.withdrawn(reviewed, *number, stop);
            } else if let Some(edit) = edits.next() {
                out.deleted(&old, edit.old.clone(), stop);
            }
        }
        out.new_lines(next..window.end);
    }
    out.text
}

/// The runs of lines of `new` to show, in order and apart.
fn windows(new: &FileText, runs: &[Range<u64>], request: &PrepareRequest) -> Vec<Range<u64>> {
    let more = request.context.unwrap_or_default().saturating_sub(FORGE_CONTEXT);
    let mut windows: Vec<Range<u64>> = Vec::new();
    for lines in runs {
        let lines = lines.start.saturating_sub(more).max(1)..lines.end.saturating_add(more);
        let shown_until = windows.last().map_or(1, |last| last.end);
        let heading = heading(new, shown_until..lines.start.saturating_add(1)).map(|heading| {
            let is_near = lines.start - heading <= limits::HEADING_LINES as u64;
            heading..if request.to_heading && is_near { lines.start } else { heading + 1 }
        });
        for window in heading.into_iter().chain([lines]) {
            match windows.last_mut() {
                Some(last) if window.start <= last.end => last.end = last.end.max(window.end),
                _ => windows.push(window),
            }
        }
    }
    windows
}

/// The last of `lines` that Git would take for a heading. In part of a file, a nearer one may be unseen.
fn heading(new: &FileText, lines: Range<u64>) -> Option<u64> {
    let is_heading =
        |line: &str| line.starts_with(|c: char| c.is_ascii_alphabetic() || "_$".contains(c));
    let mut above = new.numbered(Lines::of_range(lines)?).rev().take_while(|_| new.is_whole());
    above.find(|(_, line)| is_heading(line)).map(|(number, _)| number)
}

struct Rows<'a> {
    new: MaskedLines<'a>,
    hunks: &'a [Hunk],
    history: Option<&'a History>,
    text: String,
    /// The line of the new file that would follow with no gap.
    next: Option<u64>,
}

impl Rows<'_> {
    fn new_lines(&mut self, lines: Range<u64>) {
        let Some(lines) = Lines::of_range(lines) else { return };
        for (number, line) in self.new.numbered(lines) {
            reach(&mut self.text, &mut self.next, number);
            let mark = self.mark(number);
            row(&mut self.text, mark, number, &line);
            self.next = Some(number + 1);
        }
    }

    fn mark(&self, number: u64) -> char {
        let edits = Hunk::showing(self.hunks, number).map_or(&[][..], |it| &self.hunks[it].edits);
        let edit = edits.get(edits.partition_point(|edit| edit.new.end <= number));
        match edit.is_some_and(|edit| edit.new.contains(&number)) {
            true if self.history.is_none_or(|it| it.adds(number)) => '+',
            true => '=',
            false => ' ',
        }
    }

    /// These `lines` of `old` stood before line `at` of the new file.
    fn deleted(&mut self, old: &MaskedLines<'_>, lines: Range<u64>, at: u64) {
        for (number, line) in Lines::of_range(lines).into_iter().flat_map(|it| old.numbered(it)) {
            if self.history.is_none_or(|it| it.deletes(number)) {
                reach(&mut self.text, &mut self.next, at);
                row(&mut self.text, '-', number, &line);
            }
        }
    }

    fn withdrawn(&mut self, reviewed: &MaskedLines<'_>, number: u64, at: u64) {
        for (_, line) in Lines::one(number).into_iter().flat_map(|it| reviewed.numbered(it)) {
            reach(&mut self.text, &mut self.next, at);
            self.text.extend([WITHDRAWN, &line, "\n"]);
        }
    }
}

/// Marks any gap between `next` and line `number` of the new file.
fn reach(text: &mut String, next: &mut Option<u64>, number: u64) {
    if next.replace(number).is_some_and(|next| next < number) {
        *text += GAP;
    }
}

fn row(text: &mut String, mark: char, number: u64, line: &str) {
    let _ = write!(text, "{mark}{number}{BAR}");
    text.extend([line, "\n"]);
}
