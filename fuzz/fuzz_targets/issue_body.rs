//! An issue's title and body, as they are routed, judged and restamped.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::Input;
use reviewproof_core::issue::*;
use reviewproof_fuzz::{parts, shop, sound};
use serde_json::json;

fuzz_target!(|input: &[u8]| {
    let ([title, body], host) = (parts(input).map(String::from_utf8_lossy), &shop().host());
    let snapshot = json!({"title": title, "body": body, "updatedAt": "2026-01-02T10:00:00Z"});
    let issue = || Input::from(snapshot.clone());
    let baseline = || Input::bytes(include_str!("baseline.json"));
    let judgement = || Input::bytes(include_str!("judgement.json"));

    let mut pin = IssueBaselineRequest::new("7");
    pin.issue = Some(issue());
    sound(&pin, host);

    let mut route = IssueRouteRequest::new();
    route.issue = Some(issue());
    sound(&route, host);

    let mut split = IssueSplitRequest::new(baseline(), judgement());
    split.children = Some(json!([{"part": "Tax", "title": title, "body": body}]).into());
    sound(&split, host);

    let mut decide = IssueVerdictRequest::new(baseline());
    (decide.issue, decide.judgement) = (Some(issue()), Some(judgement()));
    let Some(verdict) = sound(&decide, host).map(|it| Input::bytes(it.markdown)) else { return };
    sound(
        &IssueRestampRequest::new(baseline(), verdict, issue(), issue(), "Opus 5.5", "high", "CI"),
        host,
    );
});
