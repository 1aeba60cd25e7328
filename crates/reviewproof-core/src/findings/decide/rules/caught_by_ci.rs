//! The caller says that CI already enforces the finding's rule.

use std::fmt;

use super::phrases::Phrases;
use crate::findings::Stream;
use crate::findings::locate::case::Case;
use crate::text::quoted;

pub(crate) struct CaughtByCi {
    rule: String,
}

impl CaughtByCi {
    pub(super) fn of(case: &Case<'_>, caught: &Phrases) -> Option<Self> {
        let rule = case.finding.rule.as_ref()?;
        (case.stream == Stream::Code && caught.are_in(rule)).then(|| Self { rule: rule.clone() })
    }
}

impl fmt::Display for CaughtByCi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Its rule {} is one that CI catches.", quoted(&self.rule))
    }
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
