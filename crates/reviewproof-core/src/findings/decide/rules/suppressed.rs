//! The tool or the review that reported the finding has taken it back.

use super::Ruling;
use crate::codes;
use crate::findings::locate::case::Case;
use crate::findings::read::reported::Retraction;

pub(super) fn check(case: &Case<'_>) -> Option<Ruling> {
    let reason = match case.finding.details.retraction? {
        Retraction::Suppressed => "The tool that reported it has it as suppressed or gone.",
        Retraction::Refuted => "The verifier of its own review calls it `INVALID`.",
    };
    Some(Ruling::invalid(codes::SUPPRESSED_AT_SOURCE, reason))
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
