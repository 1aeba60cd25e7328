//! Where a valid finding's comment goes.

use super::cited::{Cited, LineTrust};
use super::file::File;
use super::guess::Guess;
use super::place::Place;
use super::proof::Proved;
use crate::findings::result::Adjustment;
use crate::{Code, Result, codes};

#[derive(Default)]
pub(crate) struct Placement {
    /// The lines that it is taken to be about.
    pub(crate) flagged: Option<Place>,
    /// The lines of its comment.
    pub(crate) postable: Option<Place>,
    pub(crate) adjustments: Vec<Adjustment>,
}

impl Placement {
    /// Proof wins over the cited lines, and those over a guess.
    pub(crate) fn of(
        cited: Cited,
        proved: Option<&Proved>,
        guess: Option<Guess>,
        file: &File<'_>,
    ) -> Result<Self> {
        let hunks = file.hunks();
        let guessed = guess
            .map(|it| it.likeliest)
            .filter(|it| cited.trust == LineTrust::None && it.touches(hunks));
        let (wanted, core, adjustment) = match (proved, cited.usable(), guessed) {
            (Some(proved), Some(cited), _) if proved.adjustment().is_none() => {
                (cited, proved.place(), None)
            }
            (Some(proved), ..) => (proved.place(), proved.place(), proved.adjustment()),
            (None, Some(cited), _) => (cited, cited, None),
            (None, None, Some(guessed)) => {
                (guessed, guessed, cited.place.map(|_| Adjustment::Moved))
            }
            (None, None, None) => return Ok(Self::default()),
        };
        let shown = wanted.confined(core, hunks).or_else(|| wanted.confined(wanted, hunks));
        let postable = if shown.is_some() && file.takes_comments()? { shown } else { None };
        let confined = postable.is_some_and(|it| it != wanted).then_some(Adjustment::Confined);
        Ok(Self {
            flagged: Some(core),
            postable,
            adjustments: adjustment.into_iter().chain(confined).collect(),
        })
    }

    pub(crate) fn explain(&self, cited: Cited, proved: Option<&Proved>) -> (Code, String) {
        let doubt = |reason: &str| (codes::UNCONFIRMED, reason.to_owned());
        match (proved.map(Proved::place), self.postable, cited.trust) {
            (Some(place), Some(_), _) => {
                (codes::LOCATED, format!("What it flags is at {place}, in the change."))
            }
            (Some(place), None, _) => doubt(&format!(
                "What it flags is at {place}, where no comment can go, and the change may bear on it."
            )),
            (None, Some(place), LineTrust::None) => {
                doubt(&format!("It has no usable line, and names something at {place}."))
            }
            (None, Some(_), _) => doubt("It cites lines of the change, and nothing refutes it."),
            (None, None, LineTrust::Stale) => {
                doubt("Its lines count in another commit, and nothing else locates it.")
            }
            (None, None, _) => doubt("Nothing locates it, and nothing refutes it."),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::findings::tests::{expect, rows};

    #[test]
    fn only_a_quotation_moves_a_comment() {
        expect(&[("a.js", &rows(&[(10, "+first();\n"), (30, "+second();\n")]))], "
            {line: 10, quote: second()}                              valid located 30 moved
            {line: 10, quote: row_20()}                              valid unconfirmed moved
            {line: 10, evidence: 'Do as `second()` does.'}           valid unconfirmed 10
            {line: 12, end_line: 30}                                 valid unconfirmed 27-30 confined
            {line: null, original_line: 10, position: 1, body: '`first()`?'}   valid unconfirmed
            {line: 12, commit_id: abc1234}                           valid unconfirmed
            {line: 12, commit_id: abc1234, quote: first()}           valid located 10 moved
        ");
    }

    #[test]
    fn a_patch_that_the_forge_does_not_show_takes_no_comment() {
        let (long, wide) = ("+x\n".repeat(20_000), format!("-{}\n+x\n", "x".repeat(500_000)));
        expect(
            &[("long", &long), ("wide", &wide), ("a.js", &long[3..])],
            "
            {path: long, line: 1}   valid unconfirmed
            {path: wide, line: 1}   valid unconfirmed
            {line: 1}               valid unconfirmed 1
        ",
        );
    }
}
