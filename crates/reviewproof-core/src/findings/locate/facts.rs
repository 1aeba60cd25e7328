//! What Git shows against a finding. Only this file can make these facts, and it looks at no guess.
//! Each is written as the sentence that a dropped finding gets.

use std::fmt;

use super::case::Case;
use super::cited::LineTrust;
use super::clues::clues;
use super::file::File;
use super::place::Place;
use super::proof::{Proved, ProvedBy};
use super::subject::Subject;
use crate::citation::Needle;
use crate::git::Side;
use crate::text::quoted;
use crate::{Code, Result, codes};

/// The finding's file has no content at the head.
pub(crate) struct NoContent {
    path: String,
    lack: Lack,
}

enum Lack {
    Empty,
    Removed,
    Missing,
}

impl NoContent {
    pub(crate) fn of(case: &Case<'_>) -> Option<Self> {
        let (change, path) = (case.call.change, case.path());
        match (case.file, case.subject) {
            // The deletion may be the fault, which only a quotation can show.
            (Some(file), _) if case.location.quote.is_none() => Self::of_file(file),
            (None, Subject::Unknown) if change.knows_absent(path) => {
                Some(Self { path: path.to_owned(), lack: Lack::Missing })
            }
            _ => None,
        }
    }

    /// That of a file which is removed or empty.
    pub(crate) fn of_file(file: &File<'_>) -> Option<Self> {
        let lack = if file.is_removed { Lack::Removed } else { Lack::Empty };
        (file.text.is_whole() && file.text.text().is_empty())
            .then(|| Self { path: file.path.clone(), lack })
    }

    pub(crate) fn code(&self) -> Code {
        match self.lack {
            Lack::Empty => codes::FILE_EMPTY,
            Lack::Removed => codes::FILE_REMOVED,
            Lack::Missing => codes::FILE_MISSING,
        }
    }
}

impl fmt::Display for NoContent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = quoted(&self.path);
        match self.lack {
            Lack::Empty => write!(f, "{path} is empty at the head."),
            Lack::Removed => write!(f, "The change removes {path}."),
            Lack::Missing => write!(f, "There is no file {path} at the head."),
        }
    }
}

/// The change leaves alone what the finding flags.
pub(crate) struct Untouched {
    path: String,
    part: Part,
}

enum Part {
    WholeFile,
    LineOfTrialMerge,
    Lines(Place),
    UneditedLines(Place),
}

impl Untouched {
    /// By its file, or by a line that only the base branch has.
    pub(crate) fn of(case: &Case<'_>) -> Option<Self> {
        let (change, path) = (case.call.change, case.path());
        let part = match (case.file, case.subject) {
            (None, Subject::Unknown) if change.lists_every_file() => Part::WholeFile,
            (None, Subject::InSubmodule { is_untouched: true }) => Part::WholeFile,
            (Some(_), _) if change.file(path).is_none() => Part::WholeFile,
            (Some(_), _) if case.cited.trust == LineTrust::OnlyInMerge => Part::LineOfTrialMerge,
            _ => return None,
        };
        Some(Self { path: path.to_owned(), part })
    }

    /// By lines that are proved to be its own.
    pub(crate) fn of_lines(proved: &Proved, file: &File<'_>) -> Option<Self> {
        (file.shows_every_edit && !proved.is_in_change())
            .then(|| Self { path: file.path.clone(), part: Part::Lines(proved.place()) })
    }

    /// The same, for lines that a hunk may show as context.
    pub(crate) fn of_unedited(proved: &Proved, file: &File<'_>) -> Option<Self> {
        (file.shows_every_edit && !proved.place().is_edited(file.hunks()))
            .then(|| Self { path: file.path.clone(), part: Part::UneditedLines(proved.place()) })
    }
}

impl fmt::Display for Untouched {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = quoted(&self.path);
        match self.part {
            Part::WholeFile => write!(f, "The change does not touch {path}."),
            Part::LineOfTrialMerge => {
                f.write_str("Its line comes from the base branch, in the trial merge.")
            }
            Part::UneditedLines(place) => write!(f, "The change does not edit {place} of {path}."),
            Part::Lines(place) => {
                write!(f, "What it flags is at {place} of {path}, outside every hunk.")
            }
        }
    }
}

/// Every place that the finding can mean is inside a code fence.
pub(crate) struct Fenced {
    path: String,
}

impl Fenced {
    /// With no quotation and no proved line, the names in its text count wherever they are. The
    /// specification asks for that, since reviewers of prose seldom quote, and often miscount.
    pub(crate) fn of(
        case: &Case<'_>,
        file: &File<'_>,
        proved: Option<&Proved>,
    ) -> Result<Option<Self>> {
        let are_fenced = |needles: Vec<Needle>| -> Result<bool> {
            let all =
                needles.iter().map(|needle| file.matches(needle)).collect::<Result<Vec<_>>>()?;
            Ok(all.iter().any(|it| !it.at_head.is_empty())
                && all.iter().all(|it| file.are_fenced(it)))
        };
        let is_fenced = match proved.map(|proved| (proved.by(), proved.place())) {
            Some((ProvedBy::Line, place)) => {
                place.side == Side::Right && file.is_fenced(place.lines)
            }
            Some((ProvedBy::Quotation(needle), _)) => are_fenced(vec![needle.clone()])?,
            _ if case.location.quote.is_some() => false,
            _ => are_fenced(clues(case.finding.lead()).into_iter().map(Needle::literal).collect())?,
        };
        Ok(is_fenced.then(|| Self { path: file.path.clone() }))
    }
}

impl fmt::Display for Fenced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "What it flags is only inside code fences of {}.", quoted(&self.path))
    }
}
