//! A finding about lines that the change leaves alone is not this change's fault.

use super::Ruling;
use crate::codes;
use crate::findings::locate::case::Case;
use crate::findings::locate::cited::LineTrust;
use crate::findings::locate::guess::Guess;
use crate::findings::locate::proof::{Proved, ProvedBy};
use crate::text::quoted;

pub(super) fn check(
    case: &Case<'_>,
    proved: Option<&Proved>,
    guess: Option<Guess>,
) -> Option<Ruling> {
    let file = case.file?;
    if case.call.change.file(&file.path).is_none() {
        return Some(untouched(case, &file.path));
    }
    if case.cited.trust == LineTrust::OnlyInMerge {
        return Some(ruling(
            case,
            "Its line comes from the base branch, in the trial merge.".into(),
        ));
    }
    let proved = proved.filter(|proved| file.shows_every_edit && !proved.is_in_change())?;
    let cites_change = case.cited.usable().is_some_and(|cited| cited.touches(file.hunks()));
    let names_change =
        matches!(proved.by(), ProvedBy::Name) && guess.is_some_and(|guess| guess.may_be_new);
    let reason = || {
        format!(
            "What it flags is at {} of {}, outside every hunk.",
            proved.place(),
            quoted(&file.path)
        )
    };
    (!cites_change && !names_change).then(|| ruling(case, reason()))
}

pub(super) fn untouched(case: &Case<'_>, path: &str) -> Ruling {
    ruling(case, format!("The change does not touch {}.", quoted(path)))
}

fn ruling(case: &Case<'_>, reason: String) -> Ruling {
    let is_kept = case.call.request.keep_pre_existing || case.finding.details.is_meant_outside;
    let rule = if is_kept { Ruling::valid } else { Ruling::invalid };
    rule(codes::PRE_EXISTING, reason)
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
