//! Lines against the hunks that a forge shows. Every search here is binary: there may be very many.

use std::num::NonZeroU64;
use std::ops::Range;

use crate::citation::Lines;
use crate::findings::result::Anchor;
use crate::git::{Edit, Hunk, Side};

/// A range that crosses more hunks than this is confined to one of the first.
const MOST_HUNKS: usize = 16;

/// Some lines of one version of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub(crate) side: Side,
    pub(crate) lines: Lines,
}

fn opposite(side: Side) -> Side {
    match side {
        Side::Left => Side::Right,
        Side::Right => Side::Left,
    }
}

pub(crate) fn shown(hunk: &Hunk, side: Side) -> Range<u64> {
    match side {
        Side::Left => hunk.left(),
        Side::Right => hunk.right(),
    }
}

pub(crate) fn changed(edit: &Edit, side: Side) -> &Range<u64> {
    match side {
        Side::Left => &edit.old,
        Side::Right => &edit.new,
    }
}

impl Place {
    pub(crate) fn at_base(lines: Lines) -> Self {
        Self { side: Side::Left, lines }
    }

    pub(crate) fn at_head(lines: Lines) -> Self {
        Self { side: Side::Right, lines }
    }

    /// Those of its lines that `hunk` shows.
    fn part_in(self, hunk: &Hunk) -> Option<Self> {
        Some(Self { lines: self.lines.within(&shown(hunk, self.side))?, ..self })
    }

    /// The hunks that show any of it.
    fn hunks(self, hunks: &[Hunk]) -> impl Iterator<Item = &Hunk> {
        let first = hunks.partition_point(|hunk| shown(hunk, self.side).end <= self.lines.start());
        hunks[first..]
            .iter()
            .take_while(move |hunk| shown(hunk, self.side).start <= self.lines.end())
            .filter(move |hunk| self.part_in(hunk).is_some())
    }

    /// Whether a hunk shows any of it, if only as context.
    pub(crate) fn touches(self, hunks: &[Hunk]) -> bool {
        self.hunks(hunks).next().is_some()
    }

    /// Whether one hunk shows all of it.
    pub(crate) fn is_in_one(self, hunks: &[Hunk]) -> bool {
        self.hunks(hunks).next().is_some_and(|hunk| self.part_in(hunk) == Some(self))
    }

    /// Whether any of its lines is added or deleted, or has an edit just inside it.
    pub(crate) fn is_edited(self, hunks: &[Hunk]) -> bool {
        self.hunks(hunks).any(|hunk| {
            let next = hunk
                .edits
                .partition_point(|edit| changed(edit, self.side).end <= self.lines.start());
            hunk.edits
                .get(next)
                .is_some_and(|edit| changed(edit, self.side).start <= self.lines.end())
        })
    }

    /// Whether the change deletes any of these lines of the base.
    pub(crate) fn is_deleted(self, hunks: &[Hunk]) -> bool {
        self.hunks(hunks).any(|hunk| self.deleted_in(hunk).is_some())
    }

    /// From the first to the last of these lines of the base that `hunk` deletes.
    fn deleted_in(self, hunk: &Hunk) -> Option<Self> {
        let first = hunk.edits.partition_point(|edit| edit.old.end <= self.lines.start());
        let end = hunk.edits.partition_point(|edit| edit.old.start <= self.lines.end());
        let edits = hunk.edits.get(first..end)?;
        let mut deleted = edits.iter().filter_map(|edit| self.lines.within(&edit.old));
        let first = deleted.next()?;
        let last = deleted.next_back().unwrap_or(first);
        Lines::new(first.start(), last.end()).map(Self::at_base)
    }

    /// As much of it as a comment can cover, in the hunk that shows most of `core`, a part of it.
    /// GitHub takes deleted lines on the left, and all others on the right.
    pub(crate) fn confined(self, core: Self, hunks: &[Hunk]) -> Option<Self> {
        let share = |hunk: &&Hunk| core.part_in(hunk).map(|part| part.lines.count());
        let hunk = core.hunks(hunks).take(MOST_HUNKS).max_by_key(share)?;
        let part = self.part_in(hunk)?;
        match part.side {
            Side::Right => Some(part),
            Side::Left => {
                part.deleted_in(hunk).or_else(|| part.on(Side::Right, hunks)?.part_in(hunk))
            }
        }
    }

    /// About the same place in the version `side`.
    pub(crate) fn on(self, side: Side, hunks: &[Hunk]) -> Option<Self> {
        if side == self.side {
            return Some(self);
        }
        let across = |line| counterpart(line, self.side, hunks).max(1);
        let lines = Lines::new(across(self.lines.start()), across(self.lines.end()))?;
        Some(Self { side, lines })
    }

    pub(crate) fn anchor(self, path: &str) -> Option<Anchor> {
        Some(Anchor {
            path: path.to_owned(),
            line: NonZeroU64::new(self.lines.end())?,
            side: self.side,
            start_line: if self.lines.count() > 1 {
                NonZeroU64::new(self.lines.start())
            } else {
                None
            },
        })
    }
}

/// The number that `line` of `side` has in the other version. A changed line has the number of the
/// first that took its place.
pub(crate) fn counterpart(line: u64, side: Side, hunks: &[Hunk]) -> u64 {
    let begun = hunks.partition_point(|hunk| shown(hunk, side).start <= line);
    let Some(hunk) = hunks[..begun].last() else { return line };
    let begun = hunk.edits.partition_point(|edit| changed(edit, side).start <= line);
    // Two numbers for one line at or before it, from which the versions run in step.
    let (here, there) = match hunk.edits[..begun].last() {
        Some(edit) if changed(edit, side).contains(&line) => {
            (line, changed(edit, opposite(side)).start)
        }
        Some(edit) => (changed(edit, side).end, changed(edit, opposite(side)).end),
        None => (shown(hunk, side).start, shown(hunk, opposite(side)).start),
    };
    there.saturating_add(line.saturating_sub(here))
}

/// "line 4", "old lines 4-6".
impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let age = if self.side == Side::Left { "old " } else { "" };
        let noun = if self.lines.count() > 1 { "lines" } else { "line" };
        write!(f, "{age}{noun} {}", self.lines)
    }
}
