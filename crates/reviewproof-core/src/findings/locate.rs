//! Finds what a finding flags in its file.

use std::cell::OnceCell;
use std::rc::Rc;

use super::evidence::clues;
use super::model::{Adjustment, Finding, Offset, Unit};
use super::place::{self, Place};
use crate::artifacts::Side;
use crate::citation::{FileText, Lines, Resolution};
use crate::git::Hunk;
use crate::{Change, Result, markdown};

/// A file at the head, with what the change does to it.
pub(super) struct File<'a> {
    pub(super) change: &'a Change<'a>,
    pub(super) path: &'a str,
    pub(super) text: Rc<FileText>,
    /// Empty too if they are not known.
    pub(super) hunks: &'a [Hunk],
    pub(super) fences: OnceCell<Vec<Lines>>,
}

/// What was found of a finding.
pub(super) enum Sighting {
    /// Nothing to go by but a line number, if that.
    Nothing,
    /// Its quotation is in neither version.
    QuoteAbsent,
    Found(Found),
}

pub(super) struct Found {
    /// What it flags.
    pub(super) place: Place,
    pub(super) adjustment: Option<Adjustment>,
    /// It is a quotation, or a tool's own lines, and not a word from the finding's prose.
    pub(super) is_certain: bool,
    /// Whether it, or anything else that the finding may mean, is in the change.
    pub(super) may_be_new: bool,
}

impl File<'_> {
    /// The lines that `finding` cites.
    pub(super) fn cited(&self, finding: &Finding) -> Option<Place> {
        let side = if finding.traits.is_left { Side::Left } else { Side::Right };
        match finding.traits.offset {
            None => Some(Place { side, lines: finding.lines? }),
            Some(Offset::Patch(position)) => Place::at_position(self.hunks, position),
            Some(Offset::Text { start, length, unit }) => {
                let text = Some(self.text.text()).filter(|_| self.text.is_whole())?;
                let start = byte_offset(text, start, unit)?;
                let length =
                    byte_offset(&text[start..], length, unit).unwrap_or(text.len() - start);
                Some(Place { side, lines: self.text.lines_of(start..start + length)? })
            }
        }
    }

    pub(super) fn sight(
        &self,
        finding: &Finding,
        cited: Option<Place>,
        trust_lines: bool,
    ) -> Result<Sighting> {
        if let Some(quote) = &finding.quote {
            let found = match self.search(quote, cited, true)? {
                None => without_markers(quote)
                    .map(|quote| self.search(&quote, cited, true))
                    .transpose()?
                    .flatten(),
                found => found,
            };
            match found {
                Some(found) => return Ok(Sighting::Found(found)),
                None if self.text.is_whole() => return Ok(Sighting::QuoteAbsent),
                None => {}
            }
        }
        let exists = |cited: &Place| {
            cited.side == Side::Left
                || !self.text.is_whole()
                || cited.lines.start() <= self.text.line_count()
        };
        if let Some(place) = cited.filter(|cited| trust_lines && exists(cited)) {
            return Ok(Sighting::Found(Found {
                place,
                adjustment: None,
                is_certain: true,
                may_be_new: place.touches(self.hunks),
            }));
        }
        // The best clue agrees with the cited lines, or else lies in the change, or else is the longest.
        let mut best: Option<Found> = None;
        let rank = |found: &Found| {
            (cited.is_some() && found.adjustment.is_none(), found.place.touches(self.hunks))
        };
        for clue in clues(&finding.text) {
            let Some(found) = self.search(clue, cited, false)? else { continue };
            let may_be_new = found.may_be_new || best.as_ref().is_some_and(|best| best.may_be_new);
            let better = best.filter(|best| rank(best) >= rank(&found)).unwrap_or(found);
            best = Some(Found { may_be_new, ..better });
        }
        Ok(best.map_or(Sighting::Nothing, Sighting::Found))
    }

    /// Looks for `text` at the head, and among the deleted lines unless it is in the change there.
    fn search(&self, text: &str, cited: Option<Place>, is_certain: bool) -> Result<Option<Found>> {
        let choose = |side, places: &[Lines]| {
            let near = cited.and_then(|cited| {
                if cited.side == side { Some(cited) } else { cited.mirrored(self.hunks) }
            });
            let (lines, adjustment) = match Resolution::among(places, near.map(|near| near.lines)) {
                Resolution::Exact(lines) if cited.is_none_or(|cited| cited.side == side) => {
                    (lines, None)
                }
                Resolution::Ambiguous(lines) => (lines, Some(Adjustment::Tie)),
                other => (other.lines()?, Some(Adjustment::Moved)),
            };
            let place = Place { side, lines };
            Some(Found { place, adjustment, is_certain, may_be_new: place.touches(self.hunks) })
        };
        let places = self.text.places(text);
        let nearest = choose(Side::Right, &places);
        let is_as_cited = |found: &Found| cited.is_some() && found.adjustment.is_none();
        let is_left = cited.is_some_and(|cited| cited.side == Side::Left);
        if nearest
            .as_ref()
            .is_some_and(|found| is_as_cited(found) && (found.may_be_new || is_certain))
        {
            return Ok(nearest);
        }
        let in_change = choose(Side::Right, &place::shown(Side::Right, &places, self.hunks));
        let is_deleted =
            |lines: &Lines| Place { side: Side::Left, lines: *lines }.is_deleted(self.hunks);
        let old = if (is_left || in_change.is_none()) && !self.hunks.is_empty() {
            self.change.old_text(self.path)?
        } else {
            None
        };
        let deleted = old.and_then(|old| {
            let mut places = place::shown(Side::Left, &old.places(text), self.hunks);
            places.retain(is_deleted);
            choose(Side::Left, &places)
        });
        Ok(match (nearest, in_change, deleted) {
            (_, _, Some(deleted)) => Some(deleted),
            // The nearest quotation wins, but one in the change is reason enough to keep the finding.
            (Some(nearest), Some(_), None) if is_certain && cited.is_some() => {
                Some(Found { may_be_new: true, ..nearest })
            }
            (nearest, in_change, None) => in_change.or(nearest),
        })
    }

    /// Whether what `finding` flags is in the file, and only inside code fences.
    pub(super) fn is_only_in_fences(&self, finding: &Finding, trusted: Option<Place>) -> bool {
        let is_markdown = self.path.rsplit_once('.').is_some_and(|(_, ending)| {
            ["md", "mdx", "markdown"].contains(&&*ending.to_lowercase())
        });
        if !is_markdown || !self.text.is_whole() {
            return false;
        }
        let fences = self.fences.get_or_init(|| {
            markdown::fences(self.text.text())
                .filter_map(|fence| self.text.lines_of(fence.span))
                .collect()
        });
        let is_fenced = |lines: &Lines| {
            fences
                .get(fences.partition_point(|fence| fence.end() < lines.start()))
                .is_some_and(|fence| fence.contains(*lines))
        };
        let places: Vec<Rc<[Lines]>> = match (&finding.quote, trusted) {
            (_, Some(trusted)) => vec![[trusted.lines].into()],
            (Some(quote), None) => vec![self.text.places(quote)],
            (None, None) => {
                clues(&finding.text).into_iter().map(|clue| self.text.places(clue)).collect()
            }
        };
        let mut places = places.iter().flat_map(|places| places.iter()).peekable();
        places.peek().is_some() && places.all(is_fenced)
    }
}

/// A quotation that was copied from the diff, as one of the two versions has it.
fn without_markers(quote: &str) -> Option<String> {
    let is_marked = quote.lines().all(|line| line.is_empty() || line.starts_with(['+', '-', ' ']));
    let other = if quote.lines().any(|line| line.starts_with('+')) { '-' } else { '+' };
    is_marked.then(|| {
        quote
            .lines()
            .filter(|line| !line.starts_with(other))
            .flat_map(|line| [line.get(1..).unwrap_or_default(), "\n"])
            .collect()
    })
}

/// Where the character `count` units into `text` starts.
fn byte_offset(text: &str, count: u64, unit: Unit) -> Option<usize> {
    let mut passed = 0;
    text.char_indices().find_map(|(offset, c)| {
        passed += match unit {
            Unit::Byte => c.len_utf8(),
            Unit::Utf16 => c.len_utf16(),
            Unit::CodePoint => 1,
        } as u64;
        (passed > count).then_some(offset)
    })
}
