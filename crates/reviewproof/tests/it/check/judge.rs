//! Merging a judge's decisions.

use reviewproof_testkit::{Run, Scratch};
use serde_json::{Value, json};

use super::{list, pipe, text, two_hunks};

/// Merges into the valid findings `A`, `B` and `A` again, and the invalid `C`.
fn merge(repo: &Scratch, flags: &str) -> Run {
    let findings = json!([
        {"id": "A", "path": "src/a.js", "line": 9},
        {"id": "B", "path": "src/a.js", "line": 10},
        {"id": "A", "path": "src/a.js", "line": 11},
        {"id": "C", "path": "old.js"},
    ]);
    pipe(repo, &format!("merge-decisions - --base main --format json {flags}"), &findings)
        .succeeded()
}

fn reply(verdicts: &[(&str, &str)]) -> Value {
    let decision = |(id, verdict): &_| json!({"id": id, "verdict": verdict, "reason": "I say so."});
    json!({"decisions": Vec::from_iter(verdicts.iter().map(decision)), "summary": "Done."})
}

fn kept(ran: &Run) -> String {
    let report = ran.json();
    let valid = list(&report["result"]["decisions"]).iter().filter(|it| it["verdict"] == "valid");
    valid.map(|decision| text(&decision["id"])).collect()
}

#[test]
fn a_finding_is_dropped_only_if_every_decision_on_its_id_says_so() {
    let repo = two_hunks();
    let (a, not_a, b) = (("A", "valid"), ("A", "invalid"), ("B", "valid"));
    let conflict = Some(("decision-conflict", "conflicting", "A"));
    for (verdicts, expected, lapse) in [
        (&[a, b, ("C", "valid")][..], "ABA", None),
        (&[not_a, b, not_a], "B", None),
        (&[not_a], "B", Some(("decision-missing", "missing", "B"))),
        (&[a, b, not_a], "ABA", conflict),
        (&[not_a, b, a], "ABA", conflict),
        (&[a, b, ("Z", "invalid")], "ABA", Some(("decision-unknown", "unknown", "Z"))),
    ] {
        repo.write("reply.json", reply(verdicts).to_string());
        let ran = merge(&repo, "--decisions reply.json");
        assert_eq!(kept(&ran), expected, "{verdicts:?}");
        assert_eq!(ran.codes(), Vec::from_iter(lapse.map(|(code, ..)| code)));
        if let Some((_, field, id)) = lapse {
            assert_eq!(ran.json()["result"]["judge"][field], json!([id]));
        }
    }
}

#[test]
fn a_draft_in_the_judge_s_reasoning_drops_nothing() {
    let repo = two_hunks();
    let [draft, last] = ["invalid", "valid"].map(|it| reply(&[("A", it), ("B", "invalid")]));
    for (after, expected) in [(format!("</think>\n{last}"), "AA"), (String::new(), "ABA")] {
        repo.write("reply.json", format!("<think>\n```json\n{draft}\n```\n{after}"));
        assert_eq!(kept(&merge(&repo, "--decisions reply.json")), expected);
    }
}

#[test]
fn a_dropped_finding_has_the_judges_reason_and_no_anchor() {
    let repo = two_hunks();
    repo.write("reply.json", reply(&[("A", "invalid")]).to_string());
    let decision = &merge(&repo, "--decisions reply.json").json()["result"]["decisions"][0];
    assert_eq!([&decision["code"], &decision["reason"]], ["judged-invalid", "I say so."]);
    assert!(decision["anchor"].is_null());
}

#[test]
fn a_judge_that_fails_drops_nothing() {
    let repo = two_hunks();
    let not_a = ("A", "invalid");
    repo.write("empty", "");
    repo.write("cut", &reply(&[not_a]).to_string()[..60]);
    repo.write("no-summary", json!({"decisions": reply(&[not_a])["decisions"]}).to_string());
    repo.write("bad-verdict", reply(&[not_a, ("B", "maybe")]).to_string());
    repo.write("capitals", reply(&[("A", "INVALID")]).to_string());
    let files = ["absent", "empty", "cut", "no-summary", "bad-verdict", "capitals"];
    for flags in files.map(|file| format!("--decisions {file}")).into_iter().chain([String::new()])
    {
        let ran = merge(&repo, &flags);
        assert_eq!(
            (kept(&ran), ran.codes()),
            ("ABA".into(), vec!["judge-failed".into()]),
            "{flags}"
        );
        assert_eq!(ran.json()["result"]["judge"]["failed"], true);
    }
}

#[test]
fn no_findings_need_no_judge() {
    let ran = pipe(&two_hunks(), "merge-decisions - --base main --format json", &json!([]));
    assert!(ran.succeeded().codes().is_empty());
}
