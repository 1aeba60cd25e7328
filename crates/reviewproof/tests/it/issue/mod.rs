//! Issue 7 of the sample shop: its total ignores how many of each item there are.

mod baseline;
mod check;
mod close;
mod completed;
mod evidence;
mod ledger;
mod restamp;
mod scope;
mod split;
mod trace;
mod verdict;

use reviewproof::Repository;
use reviewproof_testkit::Scratch;
use serde_json::{Value, json};

const AXES: [&str; 5] = ["scope", "coupling", "risk", "uncertainty", "verification"];
const READ_AT: &str = "2026-01-02T10:00:00Z";
const RATIONALE: &str = "**Complexity: 33/100** — Capability 1 (Risk 2, Uncertainty 1 — totals change); \
                         Volume 8 (Scope 1, Coupling 2, Verification 1) — Opus 5.5, high · plan: no";
const CRITERIA: &str = "## Acceptance criteria\n- Totals sum prices\n- No `legacy` call is left\n";

/// The report of `issue-<operation>`, whether or not it could check.
fn call(shop: &Scratch, operation: &str, request: Value) -> Value {
    let repo = Repository::open(shop.path()).unwrap();
    let report = repo.call(&format!("issue-{operation}"), request.to_string().as_bytes());
    let report = json!(report.unwrap_or_else(reviewproof::Error::into_report));
    reviewproof_testkit::note_report(&report);
    report
}

fn codes(report: &Value) -> Vec<&str> {
    report["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|fault| fault["code"].as_str().unwrap())
        .collect()
}

fn result(report: Value) -> Value {
    assert_eq!(report["ok"], true, "{report:#}");
    report["result"].clone()
}

/// `base` with the members of `changes`.
fn with(mut base: Value, changes: Value) -> Value {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}

/// The baseline with every lookup answered, and then `changes`.
fn pin(shop: &Scratch, changes: Value) -> Value {
    let view = json!({"defaultBranchRef": {"name": "main"}});
    call(
        shop,
        "baseline",
        with(
            json!({"reference": "7", "repo_view": view, "fetched": true, "timeline": []}),
            changes,
        ),
    )
}

/// A timeline's event for a pull request of `example/<repo>`.
fn mention(repo: &str, number: u64, state: &str, is_merged: bool) -> Value {
    json!({"event": "cross-referenced", "source": {"issue": {
        "number": number,
        "state": state,
        "repository_url": format!("https://api.github.com/repos/example/{repo}"),
        "pull_request": {"merged_at": is_merged.then_some("2026-01-01T00:00:00Z")},
    }}})
}

/// The lookups by which pull request 3 is a fix and 4 is open.
fn linked_pulls(shop: &Scratch) -> Value {
    json!({
        "timeline": [mention("shop", 3, "closed", true), mention("shop", 4, "open", false)],
        "pulls": {"number": 3, "mergeCommit": {"oid": shop.git(&["rev-parse", "main"])}},
    })
}

fn snapshot(title: &str, body: &str) -> Value {
    json!({"title": title, "body": body, "updatedAt": READ_AT})
}

fn issue() -> Value {
    snapshot("[C33] Totals ignore counts", &format!("{RATIONALE}\n\n{CRITERIA}"))
}

fn per_axis(grades: [u8; 5], value: fn(u8) -> Value) -> Value {
    AXES.into_iter().zip(grades.map(value)).collect()
}

fn axes(grades: [u8; 5]) -> Value {
    per_axis(grades, |grade| json!({"grade": grade, "evidence": "traced"}))
}

fn claim(status: &str, evidence: Value) -> Value {
    json!({"text": "The total ignores counts", "status": status, "central": true, "evidence": evidence})
}

/// A judgement that agrees with [`issue`], and then `changes`.
fn judgement(changes: Value) -> Value {
    let claims = [claim("verified", json!("src/cart.js:4"))];
    with(
        json!({"claims": claims, "goal": "Totals count each item.", "axes": axes([1, 2, 2, 1, 1])}),
        changes,
    )
}

/// The case that both of [`CRITERIA`] hold.
fn completed() -> Value {
    let claims = [claim("refuted", json!("src/cart.js:4"))];
    json!({"claims": claims, "close": {"reason": "It is done", "criteria": [
        {"text": "Totals sum prices", "status": "verified", "evidence": {"path": "src/cart.js", "quote": "sum += item.price"}},
        {"text": "No legacy call is left", "status": "verified", "evidence": {"search": "legacy|length ===", "syntax": "extended", "expect": "some", "paths": ["src"]}},
    ]}})
}

fn decide(shop: &Scratch, baseline: &Value, issue: &Value, changes: Value) -> Value {
    call(
        shop,
        "verdict",
        json!({"baseline": baseline, "issue": issue, "judgement": judgement(changes)}),
    )
}

/// The verdict, which must read back as itself with no fault.
fn sound(shop: &Scratch, baseline: &Value, issue: &Value, changes: Value) -> Value {
    let verdict = decide(shop, baseline, issue, changes);
    let markdown = &verdict["result"]["markdown"];
    assert!(markdown.is_string(), "{verdict:#}");
    let read =
        call(shop, "check", json!({"baseline": baseline, "issue": issue, "verdict": markdown}));
    let but_reasons = |report: &Value| {
        (report["ok"].clone(), with(report["result"].clone(), json!({"reasons": []})))
    };
    assert!(read["result"].is_object(), "{}{read:#}", markdown.as_str().unwrap());
    assert_eq!(but_reasons(&read), but_reasons(&verdict));
    verdict
}

fn markdown(shop: &Scratch, report: &Value) -> String {
    report["result"]["markdown"]
        .as_str()
        .unwrap()
        .replace(&shop.git(&["rev-parse", "--short", "main"]), "SHORT")
}

fn signed(request: Value) -> Value {
    with(request, json!({"model": "Opus 5.5", "effort": "high", "harness": "CI"}))
}

#[test]
fn a_draft_in_the_reasoning_closes_nothing() {
    let shop = crate::bad_input::shop();
    let baseline = pin(&shop, json!({}));
    let closes = |operation, key: &str, reply: String| {
        let request = json!({"baseline": baseline, "issue": issue(), key: reply});
        let verdict = call(&shop, operation, request)["result"]["markdown"].take();
        verdict.as_str().filter(|it| it.contains("Close issue? Yes")).map(str::to_owned)
    };
    let (draft, last) = (judgement(completed()), judgement(json!({})));
    let written = closes("verdict", "judgement", format!("<think>{last}</think>{draft}")).unwrap();
    assert_eq!(closes("check", "verdict", written.clone()).as_ref(), Some(&written));

    for after in [format!("</think>\n{last}"), "</think>".into(), String::new()] {
        let reply = format!("<think>\n```json\n{draft}\n```\n{after}");
        assert_eq!(closes("verdict", "judgement", reply), None);
    }
    for after in ["</think>\nI cannot tell.", ""] {
        assert_eq!(closes("check", "verdict", format!("<think>\n{written}\n{after}")), None);
    }
}

#[test]
fn score_needs_no_repository_and_refuses_every_grade_above_4() {
    let folder = Scratch::folder();
    let score = |grades: [u8; 5]| {
        let flags: String =
            AXES.iter().zip(grades).map(|(axis, grade)| format!(" --{axis} {grade}")).collect();
        crate::reviewproof(&folder, &format!("issue score --format json{flags}"))
    };
    let vectors = [
        ([3, 1, 1, 0, 2], [12, 0, 12, 0]),
        ([0, 3, 1, 0, 0], [56, 2, 6, 2]),
        ([4; 5], [99, 3, 24, 3]),
    ];
    for (grades, expected) in vectors {
        let report = score(grades).succeeded().json();
        assert_eq!(
            ["score", "capability", "volume", "band"].map(|key| report["result"][key].clone()),
            expected
        );
    }
    let refused = score([5, 0, 0, 0, 9]);
    assert_eq!((refused.status, refused.codes()), (2, vec!["invalid-argument".to_owned(); 2]));
}

/// Whether a verdict may rest on `evidence`.
pub(crate) fn accepts_evidence(shop: &Scratch, evidence: &Value) -> bool {
    let claims = json!({"claims": [claim("verified", evidence.clone())]});
    decide(shop, &pin(shop, json!({})), &issue(), claims)["ok"] == true
}
