//! How the cases beside each rule are written and run.

use super::{CheckRequest, Decision, check};
use crate::Input;
use crate::git::Side;
use crate::git::fake::FakeRepo;
use crate::markdown::contain::suggestions;

/// Forty lines, from `row_1();` to `row_40();`, some of them replaced.
pub(super) fn rows(replaced: &[(usize, &str)]) -> String {
    let row = |number| match replaced.iter().find(|(at, _)| *at == number) {
        Some((_, text)) => (*text).to_owned(),
        None => format!("row_{number}();\n"),
    };
    (1..=40).map(row).collect()
}

/// A check of the made-up branch, which has no findings yet.
pub(crate) fn request() -> CheckRequest {
    CheckRequest { base: Some("main".into()), ..CheckRequest::new(Input::bytes("")) }
}

/// Checks `findings`, in YAML, against `files`, as [`FakeRepo::new`] takes them.
pub(super) fn decide(
    request: &CheckRequest,
    files: &[(&str, &str)],
    findings: &str,
) -> Vec<Decision> {
    let findings = Input::bytes(format!("````yaml\n{findings}\n````"));
    let request = CheckRequest { findings, ..request.clone() };
    let report = check(&request, &FakeRepo::new(files).host()).unwrap();
    report.result.unwrap_or_else(|| panic!("{:?}", report.diagnostics)).decisions
}

/// Each line of `cases` is a finding and its decision. A finding with no path is about `a.js`.
#[track_caller]
pub(super) fn expect(files: &[(&str, &str)], cases: &str) {
    expect_with(&request(), files, cases);
}

#[track_caller]
pub(super) fn expect_with(request: &CheckRequest, files: &[(&str, &str)], cases: &str) {
    let mut failures = String::new();
    for case in cases.trim().lines().map(str::trim) {
        let start = case.rfind(" valid ").or(case.rfind(" invalid ")).unwrap();
        let (finding, expected) = (&case[..start], case[start..].trim());
        let has_path = ["path:", "runs:"].iter().any(|key| finding.contains(key));
        let finding = finding.replacen('{', if has_path { "{" } else { "{path: a.js, " }, 1);
        let actual = outline(&decide(request, files, &finding)[0]);
        if actual != expected {
            failures += &format!("\n{case}\n  gave {actual}");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

/// `valid located old 9-11 moved`, then `applies` and any code that we made for a live suggestion.
fn outline(decision: &Decision) -> String {
    let mut words = vec![decision.verdict.to_string(), decision.code.to_string()];
    if let Some(place) = decision.anchor.as_ref().map(super::Anchor::place) {
        words.extend((place.side == Side::Left).then(|| "old".to_owned()));
        words.push(place.lines.to_string());
    }
    words.extend(decision.adjustments.iter().map(ToString::to_string));
    words.extend(decision.suggestion_fault.map(|fault| fault.to_string()));
    if decision.has_live_suggestion() {
        let made = decision.finding.suggestion.iter().flat_map(|text| suggestions(text));
        words
            .extend(["applies".to_owned()].into_iter().chain(made.map(|code| format!("{code:?}"))));
    }
    words.join(" ")
}
