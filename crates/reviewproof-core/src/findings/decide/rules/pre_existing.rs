//! A finding about lines that the change leaves alone is not this change's fault.

use crate::codes;
use crate::findings::decide::ruling::{Ground, Ruling};
use crate::findings::locate::case::Case;
use crate::findings::locate::facts::Untouched;
use crate::findings::locate::file::File;
use crate::findings::locate::guess::Guess;
use crate::findings::locate::proof::{Proved, ProvedBy};
use crate::findings::read::reported::Novelty;

/// A cited line or a `guess` can only save the finding.
pub(super) fn check(
    case: &Case<'_>,
    file: &File<'_>,
    proved: Option<&Proved>,
    guess: Option<Guess>,
) -> Option<Ruling> {
    if let Some(fact) = Untouched::of(case) {
        return Some(ruling(case, fact));
    }
    let proved = proved?;
    if case.finding.details.is_for_edited_lines || is_kept_to_added_lines(case) {
        return Some(ruling(case, Untouched::of_unedited(proved, file)?));
    }
    let fact = Untouched::of_lines(proved, file)?;
    let cites_change = case.cited.usable().is_some_and(|cited| cited.touches(file.hunks()));
    let names_change =
        matches!(proved.by(), ProvedBy::Name) && guess.is_some_and(|guess| guess.may_be_new);
    (!cites_change && !names_change).then(|| ruling(case, fact))
}

/// A suppression that the change adds is an edit of the line that it silences.
fn is_kept_to_added_lines(case: &Case<'_>) -> bool {
    case.call.request.added_lines_only && case.finding.details.is_from_tool && !case.is_silenced
}

pub(super) fn ruling(case: &Case<'_>, fact: Untouched) -> Ruling {
    if is_kept_to_added_lines(case) {
        Ruling::Dropped(Ground::PreExisting(fact))
    } else if case.finding.details.novelty == Novelty::New || case.is_silenced {
        Ruling::Kept(
            codes::NEWLY_REPORTED,
            format!("{fact} But its tool did not report it before the change."),
        )
    } else if case.call.request.keep_pre_existing || case.finding.details.is_meant_outside {
        Ruling::Kept(codes::PRE_EXISTING, fact.to_string())
    } else {
        Ruling::Dropped(Ground::PreExisting(fact))
    }
}

#[test]
fn only_what_is_proved_can_be_pre_existing() {
    let text = crate::findings::tests::rows(&[
        (2, "say('hi')\n"),
        (10, "+load();\n"),
        (11, "+say(\"hi\");\n"),
    ]);
    crate::findings::tests::expect(
        &[("a.js", &text), ("old.js", "old();\n")],
        r#"
        {path: old.js}                                         invalid pre-existing
        {quote: row_20()}                                      invalid pre-existing
        {quote: row_14()}                                      valid located 14
        {line: 20}                                             valid unconfirmed
        {line: 20, evidence: '`load` breaks `row_20`.'}        valid unconfirmed
        {line: 2, quote: "say('hi')"}                          invalid pre-existing
        {quote: "say('hi')"}                                   valid unconfirmed
    "#,
    );
}
