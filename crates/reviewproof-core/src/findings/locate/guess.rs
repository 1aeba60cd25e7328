//! Where a finding's prose seems to point. A guess may keep a finding, or place one that has no line.

use super::case::{Case, Nearest, Prefer};
use super::clues::clues;
use super::file::File;
use super::place::Place;
use crate::Result;
use crate::citation::Needle;

#[derive(Clone, Copy)]
pub(crate) struct Guess {
    pub(crate) likeliest: Place,
    /// Whether anything that it names is in the change.
    pub(crate) may_be_new: bool,
}

impl Guess {
    /// The best clue agrees with the cited lines, or else lies in the change, or else is the longest.
    pub(crate) fn of(case: &Case<'_>, file: &File<'_>) -> Result<Option<Self>> {
        let (cited, mut found) = (case.cited.place, Vec::new());
        for clue in clues(case.finding.lead()) {
            found.extend(match cited.and_then(|cited| Nearest::verbatim(clue, cited, file)) {
                None => Nearest::of(&Needle::literal(clue), cited, Prefer::InChange, file)?,
                verbatim => verbatim,
            });
        }
        let may_be_new = found.iter().any(|found| found.is_in_change);
        let rank = |it: &Nearest| (cited.is_some() && it.adjustment.is_none(), it.is_in_change);
        Ok(found
            .into_iter()
            .rev()
            .max_by_key(rank)
            .map(|best| Self { likeliest: best.place, may_be_new }))
    }
}
