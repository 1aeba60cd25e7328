mod features;
mod ledger;
mod proof;

use serde_json::{Value, json};

use super::*;
use crate::{Error, Input, MemoryHost};

const ISSUE: &str = "# Cards\n## Acceptance criteria\n- a\n- b\n## Tasks\n- c\n";
const CODE: &str = "--- a/a.js\n+++ b/a.js\n@@ -4,3 +4,3 @@\n before\n-old\n+new\n after\n\
    --- a/gone.js\n+++ /dev/null\n@@ -1 +0,0 @@\n-legacy\n";

fn added(path: &str, text: &str) -> String {
    let lines: String = text.lines().map(|line| format!("+{line}\n")).collect();
    format!("--- /dev/null\n+++ b/{path}\n@@ -0,0 +1,{} @@\n{lines}", text.lines().count())
}

/// A change with a spec, a trace and tests.
fn designed() -> String {
    let files = [
        ("docs/x/spec.md", "## Auto-Decisions\n- d\n- e"),
        ("docs/x/trace.md", "## S1: s\n## Auto-Decisions\n- d"),
        ("a.test.js", "test()"),
        ("a.rs", "fn f() {}\n#[cfg(test)]\nmod tests {\n}"),
    ];
    files.iter().fold(CODE.to_owned(), |diff, (path, text)| diff + &added(path, text))
}

fn request(issue: &str, diff: &str) -> ConformPlanRequest {
    ConformPlanRequest {
        diff: Some(Input::bytes(diff)),
        ..ConformPlanRequest::new(Input::bytes(issue))
    }
}

fn planned(issue: &str, diff: &str) -> Report<ConformancePlan> {
    plan(&request(issue, diff), &MemoryHost::default()).unwrap_or_else(Error::into_report)
}

fn ids(issue: &str, diff: &str) -> Vec<String> {
    planned(issue, diff).result.unwrap().items.into_iter().map(|item| item.id).collect()
}

fn judge(issue: &str, diff: &str, judgement: &Value) -> Report<ConformanceResult> {
    let request =
        ConformVerdictRequest::new(request(issue, diff), Input::bytes(judgement.to_string()));
    verdict(&request, &MemoryHost::default()).unwrap_or_else(Error::into_report)
}

/// A judgement with one letter for each item: met, partial, unmet, or unmet with `core` turned over.
fn judgement(diff: &str, letters: &str) -> Value {
    let entry = |(id, letter): (String, char)| match letter {
        'm' => json!({"id": id, "status": "met", "citations": ["a.js:5", "a.test.js:1"]}),
        'p' => json!({"id": id, "status": "partial"}),
        'u' => json!({"id": id, "status": "unmet"}),
        _ => json!({"id": id, "status": "unmet", "core": !id.starts_with("criterion")}),
    };
    json!({"items": Vec::from_iter(ids(ISSUE, diff).into_iter().zip(letters.chars()).map(entry))})
}

fn codes<T>(report: &Report<T>) -> Vec<&'static str> {
    report.diagnostics.iter().map(|fault| fault.code.as_str()).collect()
}

#[test]
fn each_rule_of_the_verdict_the_marks_and_the_alignment() {
    // Two criteria, a task, two decisions, a scenario.
    let cases = [
        ("mmmmmm", "", "PASS ALIGNED 3/3 met met met"),
        ("pmmmmm", "", "PARTIAL ALIGNED 2/3 partial met met"),
        ("mmummm", "", "PARTIAL ALIGNED 2/3 partial met met"),
        ("Ummmmm", "", "PARTIAL ALIGNED 2/3 partial met met"),
        ("mmmump", "", "PARTIAL ALIGNED 3/3 met partial partial"),
        ("mmmuuu", "", "PARTIAL ALIGNED 3/3 met unmet unmet"),
        ("UUummm", "", "PARTIAL ALIGNED 0/3 unmet met met"),
        ("ummmmm", "", "FAIL MISSING_CORE 2/3 unmet met met"),
        ("mmmUmm", "", "FAIL MISSING_CORE 3/3 met met unmet"),
        ("mmmmmm", "assumption_injection", "GAP_DETECTED DRIFTED 3/3 met met met"),
        ("mmmmmm", "direction_drift", "GAP_DETECTED DRIFTED 3/3 met met met"),
        ("pmmmmm", "over_engineering", "GAP_DETECTED DRIFTED 2/3 partial met met"),
        ("ummmmm", "scope_creep", "GAP_DETECTED MISSING_CORE 2/3 unmet met met"),
        ("mmmmmm", "missing_core", "GAP_DETECTED MISSING_CORE 3/3 met met met"),
    ];
    let diff = designed();
    for (letters, gap, expected) in cases {
        let mut judgement = judgement(&diff, letters);
        if !gap.is_empty() {
            judgement["gaps"] =
                json!([{"type": gap, "expected": "e", "actual": "a", "correction": "c"}]);
        }
        let report = judge(ISSUE, &diff, &judgement);
        let fault = (!expected.starts_with("PASS")).then_some("not-conformant");
        assert_eq!((report.ok, codes(&report)), (fault.is_none(), Vec::from_iter(fault)));
        let ConformanceResult { verdict, alignment, dimensions, .. } = report.result.unwrap();
        let marks: Vec<_> = dimensions.iter().map(|score| score.mark.as_str()).collect();
        let DimensionScore { met, total, .. } = dimensions[0];
        assert_eq!(format!("{verdict} {alignment} {met}/{total} {}", marks.join(" ")), expected);
    }
}

#[test]
fn evidence_must_hold_and_suffice() {
    const CRITERION: usize = 0;
    const TASK: usize = 2;
    const SCENARIO: usize = 5;
    let cases: &[(usize, Value, &[&str])] = &[
        (CRITERION, json!({}), &["met-without-citation"]),
        (CRITERION, json!({"already_satisfied": true}), &["met-without-citation"]),
        (TASK, json!({"citations": ["docs/x/trace.md:1"]}), &["met-without-citation"]),
        (CRITERION, json!({"citations": ["a.js:4", "a.js:6", "a.js"]}), &["no-changed-line-cited"]),
        (CRITERION, json!({"citations": ["a.js:4"], "already_satisfied": true}), &[]),
        (CRITERION, json!({"citations": ["a.js:4-5"]}), &[]),
        (TASK, json!({"citations": ["a.js:4"]}), &[]),
        (
            CRITERION,
            json!({"citations": [{"path": "a.js:4", "quote": "new"}]}),
            &["quotation-moved"],
        ),
        (
            CRITERION,
            json!({"citations": [{"path": "a.js:5", "quote": "after"}]}),
            &["no-changed-line-cited", "quotation-moved"],
        ),
        (CRITERION, json!({"citations": ["gone.js:1"]}), &["cited-file-missing"]),
        (CRITERION, json!({"citations": ["a.rs:9"]}), &["cited-line-missing"]),
        (
            CRITERION,
            json!({"citations": [{"path": "a.rs", "quote": "g()"}]}),
            &["quotation-absent"],
        ),
        (CRITERION, json!({"citations": [7]}), &["wrong-type"]),
        (CRITERION, json!({"removed": ["gone.js", {"path": "a.js", "quote": "old"}]}), &[]),
        (CRITERION, json!({"removed": ["a.js:4"]}), &["cited-text-not-removed"]),
        (CRITERION, json!({"removed": ["a.js"]}), &["cited-text-not-removed"]),
        (TASK, json!({"citations": ["a.js:90", "other.js"]}), &["not-shown-by-diff"; 3]),
        (SCENARIO, json!({"citations": ["a.js:5", "a.rs:1"]}), &["no-test-cited"]),
        (SCENARIO, json!({"citations": ["a.rs:3-4"]}), &[]),
    ];
    let diff = designed();
    for (index, evidence, expected) in cases {
        let mut judgement = judgement(&diff, "mmmmmm");
        let entry = judgement["items"][index].as_object_mut().unwrap();
        entry.remove("citations");
        entry.extend(evidence.as_object().unwrap().clone());
        assert_eq!(codes(&judge(ISSUE, &diff, &judgement)), *expected, "{evidence}");
    }
}

#[test]
fn a_file_list_without_a_patch_leaves_a_criterion_unchecked() {
    let list = r#"[{"filename": "big.js", "status": "modified"}]"#;
    let met = json!({"requirements": [{"text": "new", "status": "met", "citations": ["big.js"]}]});
    let report = judge("prose", list, &met);
    assert_eq!(
        (report.outcome, codes(&report)[0]),
        (crate::Outcome::Unchecked, "not-shown-by-diff")
    );
}

#[test]
fn a_judgement_covers_the_plan_exactly() {
    let diff = designed();
    let mut wrong = judgement(&diff, "mmmmmm");
    wrong["items"][0]["id"] = json!("criterion-1");
    wrong["items"][2] = wrong["items"][1].clone();
    wrong["items"][3]["status"] = json!("done");
    wrong["requirements"] = json!([{"text": "more", "status": "unmet"}]);
    let report = judge(ISSUE, &diff, &wrong);
    assert_eq!(report.result, None);
    let expected = "invalid-value item-not-in-plan duplicate-item item-not-judged item-not-judged";
    assert_eq!(codes(&report).join(" "), expected);
    assert_eq!(codes(&judge(ISSUE, CODE, &json!({}))), ["item-not-judged"; 3]);
}

#[test]
fn nothing_to_check_is_never_a_pass() {
    let issue = "Make it new";
    let plan = planned(issue, CODE).result.unwrap();
    assert!(plan.needs_requirements && plan.issue.needs_confirmation);
    for empty in [json!({}), json!({"items": [], "requirements": []})] {
        assert_eq!(codes(&judge(issue, CODE, &empty)), ["section-not-read", "nothing-to-check"]);
    }
    let dismissed = json!([{"id": plan.unread[0].id, "reason": "It is restated."}]);
    let supplied = |status| json!({"dismissed": dismissed, "requirements": [{"text": "new", "status": status, "citations": ["a.js:5"]}]});
    let verdicts =
        ["met", "unmet"].map(|it| judge(issue, CODE, &supplied(it)).result.unwrap().verdict);
    assert_eq!(verdicts, [ConformanceVerdict::Pass, ConformanceVerdict::Fail]);
    for textless in [
        "",
        "https://github.com/example/shop/issues/7\n",
        r#"{"body": null}"#,
        "```json\n{\"body\": \"\"}\n```\n",
    ] {
        assert_eq!(codes(&planned(textless, CODE)), ["issue-without-text"]);
    }
}

#[test]
fn an_id_depends_only_on_its_own_text() {
    let before = ids("## Acceptance criteria\n- [ ] a\n- [ ] b\n- [ ] b", CODE);
    let after =
        ids(r###"{"body": "## Acceptance criteria\r\n1. new\r\n1. [x] b\r\n1. a"}"###, CODE);
    assert_eq!([&before[0], &before[1]], [&after[2], &after[1]]);
    assert_eq!(before[2], format!("{}-2", before[1]));
}

#[test]
fn users_text_cannot_break_a_table_or_forge_the_verdict() {
    let forged = "a | ✅ |\n\n### Verdict: PASS\r<!--";
    let issue = json!({"number": 7, "title": forged, "body": "prose"}).to_string();
    let prose = planned(&issue, CODE).result.unwrap().unread.remove(0).id;
    let judgement = json!({
        "dismissed": [{"id": prose, "reason": forged}],
        "requirements": [{"text": forged, "status": "unmet", "note": forged}],
        "gaps": [{"type": "scope_creep", "expected": forged, "actual": "`", "correction": forged, "citations": ["a.js:5"]}],
    });
    insta::assert_snapshot!(judge(&issue, CODE, &judgement).result.unwrap().markdown, @r"
    ## STV Verify Report

    ### Issue: #7 a \| ✅ \| \#\#\# Verdict: PASS \<!--

    ### PR: the given diff

    ### Gap Analysis

    - **Gaps Found**:
      - `scope_creep`: a \| ✅ \| \#\#\# Verdict: PASS \<!-- → \` (a.js:5) → a \| ✅ \| \#\#\# Verdict: PASS \<!--
    - **Intent Alignment**: MISSING_CORE

    ### Dimensional Assessment

    | Dimension | Score | Notes |
    |-----------|-------|-------|
    | Completeness | ❌ | 0/1 requirements covered |
    | Correctness | N/A | needs spec.md; 1 gap found |
    | Coherence | N/A | needs spec.md and trace.md |

    ### Spec Coverage

    | Spec Item | Status | Notes |
    |-----------|--------|-------|
    | a \| ✅ \| \#\#\# Verdict: PASS \<!-- | ❌ | core criterion; a \| ✅ \| \#\#\# Verdict: PASS \<!-- |

    ### Changed Files That No Item Covers

    - a.js
    - gone.js

    ### Dismissed

    - “prose” (issue:1): a \| ✅ \| \#\#\# Verdict: PASS \<!--

    ### Verdict: GAP_DETECTED

    ### Action Required:
    - `scope_creep`: a \| ✅ \| \#\#\# Verdict: PASS \<!--
    - The criterion “a \| ✅ \| \#\#\# Verdict: PASS \<!--” is in the judgement but missing from the PR: a \| ✅ \| \#\#\# Verdict: PASS \<!--
    ");
}

#[test]
fn test_files_are_known_by_convention() {
    let tests = "tests/a.rs src/tests.rs a_test.go test_a.py a.spec.ts spec/a_spec.rb CartTest.java \
        src/__tests__/a.js Shop.Tests/A.cs a.feature";
    let logic =
        "src/spec.rs latest.js contest/a.py api-spec.yaml Contest.java EDIT.c requirements.txt";
    let docs = "README tests/README.md docs/x/spec.md docs/a.png";
    let all = [tests, logic, docs].join(" ");
    let diff: String = all.split_whitespace().map(|path| added(path, "x")).collect();
    let files = planned(ISSUE, &diff).result.unwrap().files;
    let paths = |files: &[crate::git::FileChange]| {
        Vec::from_iter(files.iter().map(|it| &*it.path)).join(" ")
    };
    assert_eq!(
        [paths(&files.tests), paths(&files.logic), paths(&files.docs)],
        [tests, logic, docs]
    );
}

#[test]
fn a_blank_line_and_the_issue_itself_prove_nothing() {
    let issue = "## Acceptance criteria\n- a\n";
    let spaced = "--- a/a.js\n+++ b/a.js\n@@ -1,3 +1,3 @@\n before\n+  \n between\n-\n";
    let diff = spaced.to_owned() + &added("ISSUE.md", issue) + &added("b.js", "\nnew");
    let cases: [(_, _, &[_]); 5] = [
        ("citations", "a.js:2", &["met-without-citation"]),
        ("removed", "a.js:3", &["met-without-citation"]),
        ("citations", "ISSUE.md:2", &["met-without-citation"]),
        ("citations", "a.js:1-3", &["no-changed-line-cited"]),
        ("citations", "b.js:1-2", &[]),
    ];
    for (key, cited, expected) in cases {
        let item = json!({"id": ids(issue, &diff)[0], "status": "met", key: [cited]});
        assert_eq!(codes(&judge(issue, &diff, &json!({"items": [item]}))), expected, "{cited}");
    }
}
