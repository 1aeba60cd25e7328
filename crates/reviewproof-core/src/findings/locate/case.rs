//! One finding at one of its locations: all that the rules look at.

use super::cited::Cited;
use super::file::File;
use super::place::Place;
use super::subject::Subject;
use crate::Result;
use crate::citation::{Lines, Needle, Resolution};
use crate::findings::Call;
use crate::findings::read::reported::Location;
use crate::findings::result::{Adjustment, Finding, Stream};
use crate::git::Side;

#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub(crate) call: Call<'a>,
    pub(crate) finding: &'a Finding,
    pub(crate) stream: Stream,
    pub(crate) location: &'a Location,
    pub(crate) subject: &'a Subject,
    pub(crate) file: Option<&'a File<'a>>,
    pub(crate) cited: Cited,
    /// Its tool has it as suppressed, and it is the change that suppresses it.
    pub(crate) is_silenced: bool,
}

impl Case<'_> {
    /// Its file, or the path that it gave.
    pub(crate) fn path(&self) -> &str {
        self.subject.file().unwrap_or(&self.location.path.path)
    }
}

/// The place of some text that is nearest to where it was looked for.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub(crate) place: Place,
    /// How that differs from where it was looked for.
    pub(crate) adjustment: Option<Adjustment>,
    /// Whether the text is anywhere in the change.
    pub(crate) is_in_change: bool,
}

/// Which of several places is taken, when none is where the text was looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prefer {
    Near,
    InChange,
}

impl Nearest {
    pub(crate) fn at(place: Place, file: &File<'_>) -> Self {
        Self { place, adjustment: None, is_in_change: place.touches(file.hunks()) }
    }

    /// Most findings are right, and so cost no pass over the file.
    pub(crate) fn verbatim(text: &str, cited: Place, file: &File<'_>) -> Option<Self> {
        const MOST_BYTES: usize = 4096;

        let span = Some(file.text.span(cited.lines))
            .filter(|span| cited.side == Side::Right && span.len() <= MOST_BYTES)?;
        let text = Some(text.trim_matches(['\r', '\n'])).filter(|it| !it.trim().is_empty())?;
        let start = span.start + file.text.text()[span].find(text)?;
        let lines =
            file.text.lines_of(start..start + text.len()).filter(|it| file.text.holds(*it))?;
        Some(Self::at(Place::at_head(lines), file))
    }

    /// Searches the head, and then the deleted lines.
    pub(crate) fn of(
        needle: &Needle,
        near: Option<Place>,
        prefer: Prefer,
        file: &File<'_>,
    ) -> Result<Option<Self>> {
        let among = |side, places: &[Lines]| Self::among(side, places, near, file);
        let matches = file.matches(needle)?;
        let nearest = among(Side::Right, &matches.at_head);
        if nearest.is_some_and(|it| near.is_some() && it.adjustment.is_none()) {
            return Ok(nearest);
        }
        let in_hunk = among(Side::Right, &matches.in_hunks);
        if in_hunk.is_none() || near.is_some_and(|near| near.side == Side::Left) {
            let deleted = among(Side::Left, file.deleted(needle, &matches)?);
            if deleted.is_some() {
                return Ok(deleted);
            }
        }
        Ok(match prefer {
            Prefer::Near if near.is_some() => {
                nearest.map(|it| Self { is_in_change: in_hunk.is_some(), ..it })
            }
            _ => in_hunk.or(nearest),
        })
    }

    /// The one of `places`, which are in the version `side`, that is nearest to `near`.
    pub(crate) fn among(
        side: Side,
        places: &[Lines],
        near: Option<Place>,
        file: &File<'_>,
    ) -> Option<Self> {
        let is_same_side = near.is_none_or(|near| near.side == side);
        let near = near.and_then(|near| near.on(side, file.hunks()));
        let (lines, adjustment) = match Resolution::among(places, near.map(|near| near.lines)) {
            Resolution::Exact(lines) if is_same_side => (lines, None),
            Resolution::Ambiguous(lines) => (lines, Some(Adjustment::Tie)),
            elsewhere => (elsewhere.lines()?, Some(Adjustment::Moved)),
        };
        Some(Self { adjustment, ..Self::at(Place { side, lines }, file) })
    }
}
