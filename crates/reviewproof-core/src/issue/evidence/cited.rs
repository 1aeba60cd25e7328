//! The lines of code that one line of a verdict cites.

use super::Proof;
use crate::git::GrepHit;

/// Each path with a first and a last line, in order and with no overlap.
#[derive(Default)]
pub(in crate::issue) struct Cited(Vec<(String, u64, u64)>);

impl Cited {
    pub(in crate::issue) fn among<'p>(proofs: impl IntoIterator<Item = &'p Proof>) -> Self {
        let range = |proof: &Proof| match proof {
            Proof::Citation(it) | Proof::Lookalike(it) => {
                it.lines.map(|lines| (it.path.clone(), lines.start(), lines.end()))
            }
            _ => None,
        };
        let mut ranges: Vec<_> = proofs.into_iter().filter_map(range).collect();
        ranges.sort_unstable();
        ranges.dedup_by(|(path, first, last), kept| {
            let overlaps = *path == kept.0 && *first <= kept.2;
            if overlaps {
                kept.2 = kept.2.max(*last);
            }
            overlaps
        });
        Self(ranges)
    }

    pub(super) fn has(&self, hit: &GrepHit) -> bool {
        let Some(line) = hit.line else { return false };
        let at = self.0.partition_point(|(path, _, last)| (path, *last) < (&hit.path, line));
        self.0.get(at).is_some_and(|(path, first, _)| *path == hit.path && *first <= line)
    }
}
