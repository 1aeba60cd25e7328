//! The lines of one file, each behind its mark and its number.

use std::fmt::Write;
use std::ops::Range;

use super::PrepareRequest;
use super::since::News;
use crate::citation::{FileText, Lines};
use crate::git::Hunk;
use crate::limits;

const FORGE_CONTEXT: u64 = 3;
const BAR: &str = "| ";
const WITHDRAWN: &str = "   ~ ";
const GAP: &str = "...\n";

/// The gutter of `row`, and its text.
pub(super) fn split_gutter(row: &str) -> (&str, &str) {
    let numbered = || row.find(BAR).map_or(0, |bar| bar + BAR.len());
    row.split_at(if row.starts_with(WITHDRAWN) { WITHDRAWN.len() } else { numbered() })
}

pub(super) struct Listing<'a> {
    pub(super) old: &'a FileText,
    pub(super) new: &'a FileText,
    pub(super) hunks: &'a [Hunk],
    pub(super) news: &'a News<'a>,
    pub(super) request: &'a PrepareRequest,
}

impl Listing<'_> {
    pub(super) fn rows(&self) -> String {
        let mut out = Rows::default();
        let mut edits = self.hunks.iter().flat_map(|hunk| &hunk.edits).peekable();
        let mut withdrawn = self.news.withdrawn.iter().peekable();
        for window in self.windows() {
            // Lines are deleted before the line that follows them, which may be the one past the window.
            let mut next = window.start;
            loop {
                let edit_at = edits.peek().map(|edit| edit.new.start);
                let stops = edit_at.into_iter().chain(withdrawn.peek().map(|(at, _)| *at));
                let Some(stop) = stops.min().filter(|stop| *stop <= window.end) else { break };
                self.write_new(next..stop, &mut out);
                next = next.max(stop);
                if let Some((_, text)) = withdrawn.next_if(|(at, _)| *at == stop) {
                    out.withdrawn(text);
                } else if let Some(edit) = edits.next() {
                    let deleted = numbered(self.old, edit.old.clone());
                    let deleted = deleted.filter(|(number, _)| self.news.deletes(*number));
                    for (number, line) in deleted {
                        out.reach(stop);
                        out.row('-', number, line);
                    }
                }
            }
            self.write_new(next..window.end, &mut out);
        }
        out.text
    }

    fn write_new(&self, lines: Range<u64>, out: &mut Rows) {
        for (number, line) in numbered(self.new, lines) {
            out.reach(number);
            out.row(self.mark(number), number, line);
            out.next = Some(number + 1);
        }
    }

    fn mark(&self, number: u64) -> char {
        let edits = Hunk::showing(self.hunks, number).map_or(&[][..], |it| &self.hunks[it].edits);
        let edit = edits.get(edits.partition_point(|edit| edit.new.end <= number));
        match edit.is_some_and(|edit| edit.new.contains(&number)) {
            true if self.news.adds(number) => '+',
            true => '=',
            false => ' ',
        }
    }

    /// The runs of lines of the new file to show, in order and apart.
    fn windows(&self) -> Vec<Range<u64>> {
        let more = self.request.context.unwrap_or_default().saturating_sub(FORGE_CONTEXT);
        let mut windows: Vec<Range<u64>> = Vec::new();
        for lines in self.news.hunks.iter().map(|hunk| hunk.new_range()) {
            let lines = lines.start.saturating_sub(more).max(1)..lines.end.saturating_add(more);
            let shown_until = windows.last().map_or(1, |last| last.end);
            let heading = self.heading(shown_until..lines.start.saturating_add(1)).map(|heading| {
                let is_near = lines.start - heading <= limits::HEADING_LINES as u64;
                heading..if self.request.to_heading && is_near { lines.start } else { heading + 1 }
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
    fn heading(&self, lines: Range<u64>) -> Option<u64> {
        let is_heading =
            |line: &str| line.starts_with(|c: char| c.is_ascii_alphabetic() || "_$".contains(c));
        let mut above = numbered(self.new, lines).rev().take_while(|_| self.new.is_whole());
        above.find(|(_, line)| is_heading(line)).map(|(number, _)| number)
    }
}

fn numbered(text: &FileText, lines: Range<u64>) -> impl DoubleEndedIterator<Item = (u64, &str)> {
    Lines::of_range(lines).into_iter().flat_map(|lines| text.numbered(lines))
}

#[derive(Default)]
struct Rows {
    text: String,
    /// The line of the new file that would follow with no gap.
    next: Option<u64>,
}

impl Rows {
    /// Marks any gap before line `number` of the new file.
    fn reach(&mut self, number: u64) {
        if self.next.replace(number).is_some_and(|next| next < number) {
            self.text += GAP;
        }
    }

    fn row(&mut self, mark: char, number: u64, line: &str) {
        let _ = write!(self.text, "{mark}{number}{BAR}");
        self.text.extend([line.trim_end_matches(['\r', '\n']), "\n"]);
    }

    fn withdrawn(&mut self, line: &str) {
        self.text.extend([WITHDRAWN, line.trim_end_matches(['\r', '\n']), "\n"]);
    }
}
