//! Git's indent heuristic: where to put a block of lines that could stand at several places.
//!
//! gix has one too, but it scores form feeds, a file's last line of text and runs of exactly twenty
//! blank lines otherwise than Git, which moves hunks.

use std::cmp::Ordering;
use std::ops::Range;

const MOST_SLIDE: usize = 100;
const MOST_BLANKS: usize = 20;
const MOST_INDENT: i32 = 200;
const INDENT_WEIGHT: i32 = 60;

/// The best end for `block`, which stands as low in its file as it can and could end as high as
/// `earliest_end`. Of equally good places the lowest wins.
pub(super) fn best_end<'a>(
    line: impl Fn(usize) -> Option<&'a [u8]>,
    block: Range<usize>,
    earliest_end: usize,
) -> usize {
    let first =
        earliest_end.max(block.start.saturating_sub(1)).max(block.end.saturating_sub(MOST_SLIDE));
    let scored = (first..=block.end).map(|end| {
        let (top, bottom) = (Cut::above(end - block.len(), &line), Cut::above(end, &line));
        (end, Cut { indent: top.indent + bottom.indent, penalty: top.penalty + bottom.penalty })
    });
    let is_no_worse = |next: &Cut, best: &Cut| {
        INDENT_WEIGHT * (next.indent - best.indent).signum() + next.penalty <= best.penalty
    };
    scored
        .reduce(|best, next| if is_no_worse(&next.1, &best.1) { next } else { best })
        .map_or(block.end, |(end, _)| end)
}

/// How bad it is to start or end a block at some line. Lower is better.
struct Cut {
    indent: i32,
    penalty: i32,
}

impl Cut {
    fn above<'a>(index: usize, line: &impl Fn(usize) -> Option<&'a [u8]>) -> Self {
        let (blanks_before, previous) = nearest_text((0..index).rev().map_while(line));
        let (blanks_after, next) = nearest_text((index + 1..).map_while(line));
        let own = line(index).and_then(indent);
        let blanks_after = if own.is_none() { blanks_after + 1 } else { 0 };
        let blanks = blanks_before + blanks_after;
        let indent = own.or(next);

        let (without_blanks, with_blanks) =
            match indent.zip(previous).map(|(indent, previous)| indent.cmp(&previous)) {
                None | Some(Ordering::Equal) => (0, 0),
                Some(Ordering::Greater) => (-4, 10),
                Some(Ordering::Less) if next > indent => (24, 17),
                Some(Ordering::Less) => (23, 17),
            };
        let at_edges = i32::from(index == 0) + 21 * i32::from(line(index).is_none());
        let penalty = at_edges - 30 * blanks
            + 6 * blanks_after
            + if blanks == 0 { without_blanks } else { with_blanks };
        Self { indent: indent.unwrap_or(-1), penalty }
    }
}

/// How many of `lines` are blank before the first that is not, and its indent.
fn nearest_text<'a>(lines: impl Iterator<Item = &'a [u8]>) -> (i32, Option<i32>) {
    let mut blanks = 0;
    for line in lines.take(MOST_BLANKS) {
        match indent(line) {
            Some(indent) => return (blanks, Some(indent)),
            None => blanks += 1,
        }
    }
    (blanks, (blanks as usize == MOST_BLANKS).then_some(0))
}

/// The column at which the text of `line` starts, unless it is blank.
fn indent(line: &[u8]) -> Option<i32> {
    let mut column = 0;
    for byte in line {
        column += match byte {
            b' ' => 1,
            b'\t' => 8 - column % 8,
            b'\r' | b'\n' => 0,
            _ => return Some(column),
        };
        if column >= MOST_INDENT {
            return Some(MOST_INDENT);
        }
    }
    None
}
