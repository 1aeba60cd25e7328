//! An issue's title and body, as they are routed, judged and restamped.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::Document;
use reviewproof_core::issue::{self, BaselineInputs, RestampInputs, RouteInputs, Signature};
use reviewproof_fuzz::{Shop, parts, sound};
use serde_json::json;

fuzz_target!(|input: &[u8]| {
    let [title, body] = parts(input).map(String::from_utf8_lossy);
    let snapshot = json!({"title": title, "body": body, "updatedAt": "2026-01-02T10:00:00Z"});
    let issue = &Document::new(snapshot.to_string());
    let baseline = &Document::new(include_str!("baseline.json"));
    let judgement = &Document::new(include_str!("judgement.json"));

    let mut pinned = BaselineInputs::new("7");
    pinned.issue = Some(issue);
    sound(issue::baseline(&Shop::default(), &pinned));

    let mut routed = RouteInputs::default();
    routed.issue = Some(issue);
    sound(issue::route(&routed));
    let children = json!([{"part": "Tax", "title": title, "body": body}]);
    sound(issue::split(baseline, judgement, Some(&Document::new(children.to_string()))));

    let verdict = issue::verdict(&Shop::default(), baseline, Some(issue), Some(judgement));
    let Some(verdict) = sound(verdict) else { return };
    let verdict = &Document::new(verdict.markdown);
    let signature = &Signature::new("Opus 5.5", "high", "CI").unwrap();
    sound(issue::restamp(&RestampInputs::new(baseline, verdict, issue, issue, signature)));
});
