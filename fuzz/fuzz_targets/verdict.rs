//! A verdict on an issue, or the judgement that it is made from, and the replies that close it.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::Document;
use reviewproof_core::issue::{self, CloseInputs, Signature};
use reviewproof_fuzz::{Shop, documents, given, sound};

const ISSUE: &str = r###"{"title": "[C33] Totals ignore counts", "updatedAt": "2026-01-02T10:00:00Z",
    "body": "## Acceptance criteria\n- Totals sum prices\n"}"###;

fuzz_target!(|input: &[u8]| {
    let [first, replies] = documents(input);
    let (shop, issue) = (Shop::default(), Document::new(ISSUE));
    let baseline = &Document::new(include_str!("baseline.json"));

    let made = sound(issue::verdict(&shop, baseline, Some(&issue), Some(&first)));
    let verdict = &made.map_or(first, |made| Document::new(made.markdown));
    sound(issue::check(&shop, baseline, Some(&issue), verdict));
    let signature = Signature::new("Opus 5.5", "high", "CI").unwrap();
    let mut inputs = CloseInputs::new(baseline, verdict, &signature);
    (inputs.issue, inputs.replies) = (Some(&issue), given(&replies));
    sound(issue::close(&shop, &inputs));
});
