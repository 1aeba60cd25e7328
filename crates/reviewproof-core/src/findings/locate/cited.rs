//! The lines that a finding cites, as the head numbers them, and how far they can be trusted.

use super::file::{File, OpenFiles};
use super::offset::Offset;
use super::place::Place;
use crate::Result;
use crate::citation::Lines;
use crate::findings::read::reported::{Details, Location, Version};
use crate::git::Side;

/// Tools count the lines of its cells, not of the file.
const NOTEBOOK_ENDING: &str = ".ipynb";

#[derive(Clone, Copy)]
pub(crate) struct Cited {
    pub(crate) place: Option<Place>,
    pub(crate) trust: LineTrust,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineTrust {
    /// A program computed them from this very file, or the caller vouches for them.
    Computed,
    /// They are lines of the file, and may be the wrong ones.
    Stated,
    /// There are none, or they are no lines of the file.
    None,
    /// They count in another commit.
    Stale,
    /// A program computed them in a trial merge, and the head does not have them.
    OnlyInMerge,
}

impl Cited {
    /// The lines as they are written, when there is no file to hold them to.
    pub(crate) fn as_written(location: &Location) -> Self {
        let side = if location.is_left { Side::Left } else { Side::Right };
        Self { place: location.lines.map(|lines| Place { side, lines }), trust: LineTrust::None }
    }

    pub(crate) fn in_file(
        location: &Location,
        details: &Details,
        trusts_lines: bool,
        (file, files): (&File<'_>, &OpenFiles<'_>),
    ) -> Result<Self> {
        let is_of_checkout = details.version == Version::CheckedOut
            && !location.is_left
            && !matches!(location.offset, Some(Offset::Patch(_)));
        let unmerging = if is_of_checkout { files.unmerging(file, details) } else { None };
        let merged = unmerging.map(|_| files.change.merged_text(&file.path)).transpose()?.flatten();
        let seen = merged.as_ref().unwrap_or(&file.text);
        let place = match location.offset {
            Some(offset) => file.offsets.place(offset, seen, file.hunks()),
            None => Self::as_written(location).place,
        };
        let is_past_end = |it: Place| {
            it.side == Side::Right && seen.is_whole() && it.lines.start() > seen.line_count()
        };
        let trust = match place {
            _ if details.version == Version::Other => LineTrust::Stale,
            None => LineTrust::None,
            Some(place) if is_past_end(place) => LineTrust::None,
            _ if details.is_from_tool && file.path.ends_with(NOTEBOOK_ENDING) => LineTrust::None,
            _ if !trusts_lines || location.is_empty_region => LineTrust::Stated,
            _ if details.is_from_tool && is_of_checkout && file.is_uncommitted()? => {
                LineTrust::Stated
            }
            _ => LineTrust::Computed,
        };
        let cited = Self { place, trust };
        Ok(match (unmerging, cited.usable()) {
            (Some(hunks), Some(place)) => cited.unmerged(Place::at_base(place.lines), hunks),
            _ => cited,
        })
    }

    /// `hunks` lead from the trial merge, which has `seen`, to the head.
    fn unmerged(self, seen: Place, hunks: &[crate::git::Hunk]) -> Self {
        let is_gone =
            |line| Lines::one(line).is_some_and(|it| Place::at_base(it).is_deleted(hunks));
        let place = seen.on(Side::Right, hunks);
        let trust = match (self.trust, seen.is_edited(hunks)) {
            (trust, false) => trust,
            (LineTrust::Computed, true)
                if seen.lines.count() == 1 && is_gone(seen.lines.start()) =>
            {
                LineTrust::OnlyInMerge
            }
            (_, true) if is_gone(seen.lines.start()) && is_gone(seen.lines.end()) => {
                LineTrust::Stale
            }
            (_, true) => LineTrust::Stated,
        };
        Self { place, trust }
    }

    /// The place, if a comment could be put there on the finding's word.
    pub(crate) fn usable(self) -> Option<Place> {
        if matches!(self.trust, LineTrust::Computed | LineTrust::Stated) {
            self.place
        } else {
            None
        }
    }

    /// The place, if it is itself proof.
    pub(crate) fn computed(self) -> Option<Place> {
        if self.trust == LineTrust::Computed { self.place } else { None }
    }
}

#[test]
fn a_tool_s_line_proves_nothing_where_it_is_not_a_line_of_the_file() {
    let text = crate::findings::tests::rows(&[(30, "+total\n")]);
    crate::findings::tests::expect(&[("a.js", &text), ("a.ipynb", &text)], "
        {location: {path: a.js, range: {start: {line: 5}}}}                          invalid pre-existing
        {location: {path: a.js, range: {start: {line: 99}}}}                         valid unconfirmed
        {location: {path: a.ipynb, range: {start: {line: 5}}}}                       valid unconfirmed
        {location: {path: a.ipynb, range: {start: {line: 5}}}, message: '`total`'}   valid unconfirmed 30 moved
        {location: {path: a.js, range: {start: {line: 1, column: 1}, end: {line: 1, column: 1}}}}   valid unconfirmed
    ");
}
