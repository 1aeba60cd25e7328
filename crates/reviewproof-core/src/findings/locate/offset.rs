//! Places that are not given in lines.

use std::cell::OnceCell;
use std::num::NonZeroU64;
use std::ops::Range;

use super::place::Place;
use crate::citation::{FileText, Lines};
use crate::document::BYTE_ORDER_MARK;
use crate::git::{Hunk, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Offset {
    /// GitHub's older `position`: 1 is the line below the first `@@`, and later `@@` lines count too.
    Patch(u64),
    /// Characters into the file, from 0.
    Text { start: u64, length: u64, unit: Unit },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Byte,
    Utf16,
    CodePoint,
}

impl Unit {
    fn count(self, text: &str) -> u64 {
        let count = match self {
            Self::Byte => text.len(),
            Self::Utf16 => text.encode_utf16().count(),
            Self::CodePoint => text.chars().count(),
        };
        count as u64
    }

    /// The byte of a file's `text` from which these count. A byte order mark is no character.
    pub(crate) fn origin(self, text: &FileText) -> usize {
        let is_marked = text.text().starts_with(BYTE_ORDER_MARK);
        if is_marked && self != Self::Byte { BYTE_ORDER_MARK.len() } else { 0 }
    }

    /// How many bytes the first `count` of these take in `text`, if it has so many.
    pub(crate) fn bytes(self, text: &str, count: u64) -> Option<usize> {
        let (mut counted, mut chars) = (0, text.chars());
        while counted < count {
            counted += self.count(chars.next()?.encode_utf8(&mut [0; 4]));
        }
        (counted == count).then(|| text.len() - chars.as_str().len())
    }
}

/// Consecutive lines of a patch that are all context, all deleted or all added.
struct Stretch {
    position: u64,
    side: Side,
    lines: Range<u64>,
}

/// Turns the offsets in one file into lines. Each table is made when it is first needed.
#[derive(Default)]
pub(crate) struct Offsets {
    patch: OnceCell<Vec<Stretch>>,
    /// The offset at which each line ends, for each [`Unit`].
    line_ends: [OnceCell<Vec<u64>>; 3],
}

impl Offsets {
    /// The line that has `offset`, and how far into the line that is.
    pub(crate) fn point(&self, offset: u64, unit: Unit, text: &FileText) -> Option<(u64, u64)> {
        let ends = self.line_ends[unit as usize].get_or_init(|| line_ends(text, unit));
        // The very end of the file, where something can be inserted, is on its last line.
        let before_last =
            ends.split_last().filter(|(end, _)| text.is_whole() && offset <= **end)?.1;
        let before = &before_last[..before_last.partition_point(|end| *end <= offset)];
        Some((before.len() as u64 + 1, offset - before.last().unwrap_or(&0)))
    }

    pub(crate) fn place(&self, offset: Offset, text: &FileText, hunks: &[Hunk]) -> Option<Place> {
        match offset {
            Offset::Patch(position) => {
                let patch = self.patch.get_or_init(|| stretches(hunks));
                let stretch =
                    patch[..patch.partition_point(|it| it.position <= position)].last()?;
                let line = stretch.lines.start.checked_add(position - stretch.position);
                let line = NonZeroU64::new(line.filter(|line| stretch.lines.contains(line))?)?;
                Some(Place { side: stretch.side, lines: line.into() })
            }
            Offset::Text { start, length, unit } => {
                let line = |offset| self.point(offset, unit, text).map(|(line, _)| line);
                let last = line(start.saturating_add(length.saturating_sub(1)));
                Lines::new(line(start)?, last.unwrap_or(text.line_count())).map(Place::at_head)
            }
        }
    }
}

fn line_ends(text: &FileText, unit: Unit) -> Vec<u64> {
    let ends = text.text()[unit.origin(text)..].split_inclusive('\n').scan(0, |end, line| {
        *end += unit.count(line);
        Some(*end)
    });
    ends.collect()
}

fn stretches(hunks: &[Hunk]) -> Vec<Stretch> {
    let (mut stretches, mut position) = (Vec::new(), 0);
    for hunk in hunks {
        position += 1;
        let mut push = |side, lines: Range<u64>| {
            let length = lines.end.saturating_sub(lines.start);
            stretches.push(Stretch { position, side, lines });
            position += length;
        };
        let mut context = hunk.new_start.max(1);
        for edit in &hunk.edits {
            push(Side::Right, context..edit.new.start);
            push(Side::Left, edit.old.clone());
            push(Side::Right, edit.new.clone());
            context = edit.new.end;
        }
        push(Side::Right, context..hunk.right().end);
    }
    stretches
}
