//! Finds what a finding flags in its file: by its quotation, a tool's lines, or clues in its prose.

use memchr::memmem;

use super::evidence::clues;
use super::file::File;
use super::model::{Adjustment, Finding};
use super::place::Place;
use super::quotation;
use crate::Result;
use crate::artifacts::Side;
use crate::citation::{Lines, Resolution};

/// Cited lines up to this size are tried before the whole file is searched.
const GLANCE_BYTES: usize = 4096;

/// What was found of a finding.
pub(super) enum Sighting {
    /// Nothing to go by but a line number, if that.
    Nothing,
    /// Its quotation is in neither version.
    QuoteAbsent,
    Found(Found),
}

#[derive(Clone, Copy)]
pub(super) struct Found {
    /// What it flags.
    pub(super) place: Place,
    /// How that differs from the cited lines.
    pub(super) adjustment: Option<Adjustment>,
    pub(super) proof: Proof,
    /// Whether it, or anything else that the finding may mean, is in the change.
    pub(super) may_be_new: bool,
    /// Whether it was chosen among several places.
    pub(super) has_rivals: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Proof {
    /// A quotation, or lines that a program computed.
    Firm,
    /// A word from the finding's prose, which may mention it only in passing.
    Clue,
}

/// The search for one finding in its file.
pub(super) struct Locator<'a> {
    pub(super) file: &'a File<'a>,
    pub(super) finding: &'a Finding,
    pub(super) cited: Option<Place>,
    /// Whether a line number alone locates it.
    pub(super) trusts_lines: bool,
}

impl Locator<'_> {
    pub(super) fn sight(&self) -> Result<Sighting> {
        let File { text, hunks, .. } = self.file;
        let trusted = self.trusted();
        // A tool's lines stand where a diff does not show them, whatever else looks like them.
        let is_unseen = trusted.is_some_and(|place| !text.is_whole() && !place.touches(hunks));
        if let Some(quote) = self.finding.quote.as_deref().filter(|_| !is_unseen) {
            match self.by_quote(quote)? {
                Some(found) => return Ok(Sighting::Found(found)),
                None if text.is_whole() => return Ok(Sighting::QuoteAbsent),
                None => {}
            }
        }
        let found = match trusted {
            Some(place) => Some(self.found(place, None, Proof::Firm)),
            None => self.by_clues()?,
        };
        Ok(found.map_or(Sighting::Nothing, Sighting::Found))
    }

    /// Whether what the finding flags is in the file, and only inside code fences.
    pub(super) fn is_only_in_fences(&self) -> Result<bool> {
        let needles = match (self.trusted(), &self.finding.quote) {
            (Some(place), _) => {
                return Ok(place.side == Side::Right && self.file.is_fenced(place.lines));
            }
            (None, Some(quote)) => vec![quote.as_str()],
            (None, None) => clues(&self.finding.text),
        };
        let all = needles.into_iter().map(|needle| self.file.matches(needle));
        let all = all.collect::<Result<Vec<_>>>()?;
        Ok(all.iter().any(|matches| !matches.at_head.is_empty())
            && all.iter().all(|matches| self.file.are_fenced(matches)))
    }

    /// The cited lines, if they are trusted and may exist.
    fn trusted(&self) -> Option<Place> {
        let text = &self.file.text;
        let is_past_end = |place: Place| {
            place.side == Side::Right && text.is_whole() && place.lines.start() > text.line_count()
        };
        self.cited.filter(|cited| self.trusts_lines && !is_past_end(*cited))
    }

    fn by_quote(&self, quote: &str) -> Result<Option<Found>> {
        if let Some(found) = self.search(quote, Proof::Firm)? {
            return Ok(Some(found));
        }
        let mut readings = quotation::other_readings(quote).into_iter();
        readings.find_map(|quote| self.search(&quote, Proof::Firm).transpose()).transpose()
    }

    /// The best clue agrees with the cited lines, or else lies in the change, or else is the longest.
    fn by_clues(&self) -> Result<Option<Found>> {
        let mut found = Vec::new();
        for clue in clues(&self.finding.text) {
            found.extend(self.search(clue, Proof::Clue)?);
        }
        let may_be_new = found.iter().any(|found| found.may_be_new);
        let rank = |found: &Found| (self.is_as_cited(found), found.place.touches(self.file.hunks));
        Ok(found.into_iter().rev().max_by_key(rank).map(|best| Found { may_be_new, ..best }))
    }

    /// The place of `needle` that the finding most likely means.
    fn search(&self, needle: &str, proof: Proof) -> Result<Option<Found>> {
        if let Some(place) = self.in_cited_lines(needle) {
            return Ok(Some(self.found(place, None, proof)));
        }
        let matches = self.file.matches(needle)?;
        let nearest = self.nearest(Side::Right, &matches.at_head, proof);
        if nearest.is_some_and(|found| self.is_as_cited(&found)) {
            return Ok(nearest);
        }
        let in_hunk = self.nearest(Side::Right, &matches.in_hunks, proof);
        if in_hunk.is_none() || self.cited.is_some_and(|cited| cited.side == Side::Left) {
            let deleted = self.nearest(Side::Left, self.file.deleted(needle, &matches)?, proof);
            if deleted.is_some() {
                return Ok(deleted);
            }
        }
        if proof == Proof::Firm && self.cited.is_some() {
            // The nearest quotation wins, but one in the change is reason enough to keep the finding.
            return Ok(nearest.map(|nearest| Found { may_be_new: in_hunk.is_some(), ..nearest }));
        }
        Ok(in_hunk.or(nearest))
    }

    /// Most findings are right, and so cost no pass over the file.
    fn in_cited_lines(&self, needle: &str) -> Option<Place> {
        let text = &self.file.text;
        let cited = self.cited.filter(|cited| cited.side == Side::Right && text.is_whole())?;
        let span = Some(text.span(cited.lines)).filter(|span| span.len() <= GLANCE_BYTES)?;
        let needle = Some(needle.trim_matches(['\r', '\n'])).filter(|it| !it.trim().is_empty())?;
        let start = span.start + memmem::find(text.text()[span].as_bytes(), needle.as_bytes())?;
        text.lines_of(start..start + needle.len()).map(Place::at_head)
    }

    /// The one of `places`, in the version `side`, that is nearest to the cited lines.
    fn nearest(&self, side: Side, places: &[Lines], proof: Proof) -> Option<Found> {
        let near = self.cited.and_then(|cited| cited.on(side, self.file.hunks));
        let is_cited_side = self.cited.is_none_or(|cited| cited.side == side);
        let (lines, adjustment) = match Resolution::among(places, near.map(|near| near.lines)) {
            Resolution::Exact(lines) if is_cited_side => (lines, None),
            Resolution::Ambiguous(lines) => (lines, Some(Adjustment::Tie)),
            elsewhere => (elsewhere.lines()?, Some(Adjustment::Moved)),
        };
        Some(Found {
            has_rivals: places.len() > 1,
            ..self.found(Place { side, lines }, adjustment, proof)
        })
    }

    fn found(&self, place: Place, adjustment: Option<Adjustment>, proof: Proof) -> Found {
        Found {
            place,
            adjustment,
            proof,
            may_be_new: place.touches(self.file.hunks),
            has_rivals: false,
        }
    }

    fn is_as_cited(&self, found: &Found) -> bool {
        self.cited.is_some() && found.adjustment.is_none()
    }
}
