//! Lines against the hunks that GitHub shows.

use std::num::NonZeroU64;
use std::ops::Range;

use super::model::Anchor;
use crate::artifacts::Side;
use crate::citation::Lines;
use crate::git::Hunk;

/// Some lines of one version of a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub(super) side: Side,
    pub(super) lines: Lines,
}

fn span(hunk: &Hunk, side: Side) -> Range<u64> {
    if side == Side::Left { hunk.left() } else { hunk.right() }
}

/// Those of `places`, which are in order, that lie in a hunk. There may be very many of either.
pub(super) fn shown(side: Side, places: &[Lines], hunks: &[Hunk]) -> Vec<Lines> {
    if places.len() <= hunks.len() {
        return places
            .iter()
            .copied()
            .filter(|lines| Place { side, lines: *lines }.touches(hunks))
            .collect();
    }
    let in_hunk = |hunk: &Hunk| {
        let span = span(hunk, side);
        let from = &places[places.partition_point(|lines| lines.end() < span.start)..];
        from.iter().copied().take_while(move |lines| lines.within(&span).is_some())
    };
    let mut found: Vec<_> = hunks.iter().flat_map(in_hunk).collect();
    found.dedup();
    found
}

impl Place {
    /// The hunks that show any of it.
    fn hunks(self, hunks: &[Hunk]) -> impl Iterator<Item = &Hunk> {
        let first = hunks.partition_point(|hunk| span(hunk, self.side).end <= self.lines.start());
        let near = hunks[first..]
            .iter()
            .take_while(move |hunk| span(hunk, self.side).start <= self.lines.end());
        near.filter(move |hunk| self.lines.within(&span(hunk, self.side)).is_some())
    }

    pub(super) fn touches(self, hunks: &[Hunk]) -> bool {
        self.hunks(hunks).next().is_some()
    }

    /// Whether the change deletes any of these lines of the base.
    pub(super) fn is_deleted(self, hunks: &[Hunk]) -> bool {
        self.hunks(hunks)
            .flat_map(|hunk| &hunk.edits)
            .any(|edit| self.lines.within(&edit.old).is_some())
    }

    /// As much of it as lies in the hunk that shows most of `core`, which is a part of it.
    pub(super) fn confined(self, core: Self, hunks: &[Hunk]) -> Option<Self> {
        let hunk = core
            .hunks(hunks)
            .max_by_key(|hunk| core.lines.within(&span(hunk, core.side)).map(Lines::count))?;
        Some(Self { lines: self.lines.within(&span(hunk, self.side))?, ..self })
    }

    pub(super) fn anchor(self, path: &str) -> Option<Anchor> {
        let start_line = NonZeroU64::new(self.lines.start()).filter(|_| self.lines.count() > 1);
        Some(Anchor {
            path: path.to_owned(),
            line: NonZeroU64::new(self.lines.end())?,
            side: self.side,
            start_line,
        })
    }

    /// The line that GitHub's older `position` means: 1 is the line below the first `@@`, and each
    /// later `@@` line counts too.
    pub(super) fn at_position(hunks: &[Hunk], position: u64) -> Option<Self> {
        let mut rest = position.checked_sub(1)?;
        for hunk in hunks {
            let mut context = hunk.new_start;
            let mut runs = Vec::new();
            for edit in &hunk.edits {
                runs.extend([
                    (Side::Right, context.max(1)..edit.new.start),
                    (Side::Left, edit.old.clone()),
                    (Side::Right, edit.new.clone()),
                ]);
                context = edit.new.end;
            }
            for (side, run) in runs.into_iter().chain([(Side::Right, context..hunk.right().end)]) {
                let length = run.end.saturating_sub(run.start);
                if rest < length {
                    return Some(Self { side, lines: NonZeroU64::new(run.start + rest)?.into() });
                }
                rest -= length;
            }
            rest = rest.checked_sub(1)?;
        }
        None
    }

    /// About the same place in the other version.
    pub(super) fn mirrored(self, hunks: &[Hunk]) -> Option<Self> {
        let other = if self.side == Side::Left { Side::Right } else { Side::Left };
        let mirror = |line: u64| {
            let hunk =
                hunks[..hunks.partition_point(|hunk| span(hunk, self.side).start <= line)].last();
            let edits = hunk.into_iter().flat_map(|hunk| &hunk.edits);
            let pairs = edits.map(|edit| {
                if self.side == Side::Left {
                    (&edit.old, &edit.new)
                } else {
                    (&edit.new, &edit.old)
                }
            });
            let in_lead = || {
                hunk.map_or(line, |hunk| {
                    (line - span(hunk, self.side).start).saturating_add(span(hunk, other).start)
                })
            };
            let last_before = pairs.take_while(|(from, _)| from.start <= line).last();
            last_before
                .map_or_else(in_lead, |(from, to)| {
                    line.checked_sub(from.end).map_or(to.start, |past| past.saturating_add(to.end))
                })
                .max(1)
        };
        Some(Self {
            side: other,
            lines: Lines::new(mirror(self.lines.start()), mirror(self.lines.end()))?,
        })
    }
}
