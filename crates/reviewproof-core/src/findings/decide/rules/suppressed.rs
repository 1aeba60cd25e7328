//! The tool or the review that reported the finding has taken it back.

use std::fmt;

use crate::findings::locate::case::Case;
use crate::findings::read::reported::Retraction;

pub(crate) struct Retracted(Retraction);

impl Retracted {
    pub(super) fn of(case: &Case<'_>) -> Option<Self> {
        case.finding.details.retraction.map(Self)
    }
}

impl fmt::Display for Retracted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.0 {
            Retraction::Suppressed => "The tool that reported it has it as suppressed or gone.",
            Retraction::Refuted => "The verifier of its own review calls it `INVALID`.",
        })
    }
}

#[test]
fn only_an_accepted_suppression_counts() {
    crate::findings::tests::expect(
        &[("a.js", "+a\n")],
        "
        {runs: [{results: [{suppressions: [{kind: inSource}]}]}]}     invalid suppressed-at-source
        {runs: [{results: [{baselineState: absent}]}]}                invalid suppressed-at-source
        {runs: [{results: [{suppressions: [{status: rejected}]}]}]}   valid whole-change
    ",
    );
}
