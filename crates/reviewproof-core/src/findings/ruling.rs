//! The verdict on one finding, and where a valid one is posted.

use super::locate::{Found, Locator, Proof};
use super::model::{Adjustment, Anchor, FindingVerdict};
use super::place::Place;
use crate::artifacts::Side;
use crate::{Code, codes};

pub(super) struct Ruling {
    pub(super) verdict: FindingVerdict,
    pub(super) code: Code,
    pub(super) reason: String,
    pub(super) anchor: Option<Anchor>,
    pub(super) adjustments: Vec<Adjustment>,
    /// What the finding flags, if that was found.
    pub(super) found: Option<Place>,
    /// Whether the anchor is known to be the lines that a `suggestion` block was written for.
    pub(super) fits_suggestion: bool,
}

impl Ruling {
    pub(super) fn valid(code: Code, reason: impl Into<String>) -> Self {
        Self {
            verdict: FindingVerdict::Valid,
            code,
            reason: reason.into(),
            anchor: None,
            adjustments: Vec::new(),
            found: None,
            fits_suggestion: false,
        }
    }

    pub(super) fn invalid(code: Code, reason: impl Into<String>) -> Self {
        Self { verdict: FindingVerdict::Invalid, ..Self::valid(code, reason) }
    }

    /// The ruling for a valid finding, with an anchor if it has lines in a hunk.
    pub(super) fn placed(locator: &Locator<'_>, found: Option<Found>) -> Self {
        let Locator { file, cited, .. } = *locator;
        let found = found.filter(|found| is_followed(found, locator));
        let wanted = match found {
            Some(Found { place, adjustment: Some(_), .. }) => Some(place),
            _ => cited.or(found.map(|found| found.place)),
        };
        let postable = wanted.and_then(|wanted| {
            let around_found = found.and_then(|found| wanted.confined(found.place, file.hunks));
            around_found.or_else(|| wanted.confined(wanted, file.hunks))
        });
        let is_confined = postable.is_some() && postable != wanted;
        let confined = is_confined.then_some(Adjustment::Confined);
        let (code, reason) = explain(found.map(|found| found.place), postable.is_some());
        Self {
            anchor: postable.and_then(|place| place.anchor(file.path)),
            adjustments: found.and_then(|it| it.adjustment).into_iter().chain(confined).collect(),
            fits_suggestion: postable.is_some()
                && !is_confined
                && found.is_some_and(|found| confirms_range(&found, cited)),
            ..Self::valid(code, reason)
        }
    }
}

/// A quotation always wins over the cited lines. A clue moves a finding only into the change: never
/// from one hunk to another, and never a finished comment off the lines that it was written for.
fn is_followed(found: &Found, locator: &Locator<'_>) -> bool {
    if found.proof == Proof::Firm || found.adjustment.is_none() {
        return true;
    }
    let hunks = locator.file.hunks;
    let is_settled = locator.cited.is_some_and(|cited| {
        cited.touches(hunks)
            && (locator.finding.traits.is_comment || !cited.shares_hunk(found.place, hunks))
    });
    found.place.touches(hunks) && !is_settled
}

/// Whether `found` shows which lines of the head a suggestion replaces.
fn confirms_range(found: &Found, cited: Option<Place>) -> bool {
    let lines = found.place.lines;
    let is_firm = found.proof == Proof::Firm;
    found.place.side == Side::Right
        && match (found.adjustment, cited) {
            (None, Some(cited)) => cited.lines.contains(lines),
            (None, None) => is_firm,
            (Some(Adjustment::Moved), Some(cited)) => {
                is_firm && !found.has_rivals && cited.lines.count() == lines.count()
            }
            (Some(_), _) => false,
        }
}

fn explain(found: Option<Place>, is_postable: bool) -> (Code, String) {
    let doubt = |reason: &str| (codes::UNCONFIRMED, reason.to_owned());
    match (found, is_postable) {
        (Some(place), true) => {
            (codes::LOCATED, format!("What it flags is at {place}, in the change."))
        }
        (Some(place), false) => doubt(&format!(
            "What it flags is at {place}, where no comment can go, and the change may bear on it."
        )),
        (None, true) => doubt("It cites lines of the change, and nothing refutes it."),
        (None, false) => doubt("Nothing locates it, and nothing refutes it."),
    }
}
