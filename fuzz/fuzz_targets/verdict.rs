//! A verdict on an issue, or the judgement that it is made from, and the replies that close it.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::Input;
use reviewproof_core::issue::{IssueCheckRequest, IssueCloseRequest, IssueVerdictRequest};
use reviewproof_fuzz::{documents, given, shop, sound};

const ISSUE: &str = r###"{"title": "[C33] Totals ignore counts", "updatedAt": "2026-01-02T10:00:00Z",
    "body": "## Acceptance criteria\n- Totals sum prices\n"}"###;

fuzz_target!(|input: &[u8]| {
    let ([first, replies], host) = (documents(input), shop().host());
    let issue = || Some(Input::bytes(ISSUE));
    let baseline = || Input::bytes(include_str!("baseline.json"));

    let mut decide = IssueVerdictRequest::new(baseline());
    (decide.issue, decide.judgement) = (issue(), Some(first.clone()));
    let verdict = sound(&decide, &host).map_or(first, |made| Input::bytes(made.markdown));

    let mut check = IssueCheckRequest::new(baseline(), verdict.clone());
    check.issue = issue();
    sound(&check, &host);

    let mut close = IssueCloseRequest::new(baseline(), verdict, "Opus 5.5", "high", "CI");
    (close.issue, close.replies) = (issue(), given(replies));
    sound(&close, &host);
});
