//! The caller says that CI already enforces the finding's rule.

use super::Ruling;
use super::phrases::Phrases;
use crate::codes;
use crate::findings::locate::case::Case;
use crate::findings::result::Stream;
use crate::text::quoted;

pub(super) fn check(case: &Case<'_>, caught: &Phrases) -> Option<Ruling> {
    let rule = case
        .finding
        .rule
        .as_deref()
        .filter(|it| case.stream == Stream::Code && caught.are_in(it))?;
    Some(Ruling::invalid(
        codes::CAUGHT_BY_CI,
        format!("Its rule {} is one that CI catches.", quoted(rule)),
    ))
}

#[test]
fn whole_words_of_a_code_finding_s_rule_count() {
    let mut request = crate::findings::tests::request();
    request.ci_catches.push("type".into());
    crate::findings::tests::expect_with(
        &request,
        &[("a.js", "+a\n")],
        "
        {rule: Type errors}             invalid caught-by-ci
        {rule: Prototype pollution}     valid unconfirmed
        {rule: Type errors, id: SG-1}   valid unconfirmed
    ",
    );
}
