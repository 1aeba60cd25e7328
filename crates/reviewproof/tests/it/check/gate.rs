//! The report of `check` as the findings of `derive`.

use super::*;
use crate::reviewproof;

fn scoped() -> Scratch {
    let repo = two_hunks();
    let args = "derive scope --surface branch-review --base main --checked --write";
    assert_eq!(reviewproof(&repo, args).status, 0);
    repo
}

fn report(repo: &Scratch, flags: &str, findings: &Value) -> Value {
    check(repo, &format!("{flags} --format json"), findings).json()
}

fn finding(quote: &str, severity: &str) -> Value {
    json!({"path": "src/a.js", "quote": quote, "severity": severity, "evidence": "Ask @team."})
}

#[test]
fn only_a_valid_critical_finding_blocks() {
    let repo = scoped();
    let whole = json!({"path": null, "severity": "critical", "evidence": "It has no test."});
    for (finding, state) in [
        (finding("first(edit)", "high"), "blocked"),
        (finding("row_10()", "critical"), "blocked"),
        (whole, "blocked"),
        (finding("first(edit)", "warning"), "approved_with_nits"),
        (finding("invented()", "critical"), "approved"),
    ] {
        let report = report(&repo, "--fail-on critical", &json!([finding]));
        assert_eq!(pipe(&repo, "derive summary --findings - --write", &report).status, 0);
        let gate = reviewproof(&repo, "gate --strict --base main --format json").json();
        assert_eq!(gate["result"]["terminal_state"], state, "{finding}");
    }
}

#[test]
fn a_review_that_is_not_read_whole_passes_no_strict_check() {
    let repo = scoped();
    let unrated = json!({"path": "src/a.js", "quote": "first(edit)", "evidence": "Odd.", "importance": "critical"});
    for findings in [
        json!({"status": "aborted", "comments": []}),
        json!({"status": 504, "findings": []}),
        json!({"findings": [], "bugs": [finding("first(edit)", "critical")]}),
        json!([unrated]),
    ] {
        for (flag, status) in [("", 0), ("--strict", 1)] {
            let run = check(&repo, &format!("{flag} --fail-on critical --format json"), &findings);
            assert_eq!(
                (run.status, run.codes()),
                (status, vec!["key-not-read".to_owned()]),
                "{findings}"
            );
        }
        let refused = report(&repo, "--strict", &findings);
        assert_eq!(pipe(&repo, "derive summary --findings -", &refused).status, 1, "{findings}");
    }
    let finished = json!({"status": "Success", "comments": []});
    assert_eq!(report(&repo, "--strict", &finished)["diagnostics"], json!([]));
}

#[test]
fn a_blocker_that_was_posted_before_still_blocks() {
    let (repo, findings) = (scoped(), json!([finding("first(edit)", "critical")]));
    repo.write(".ephemeral/posted.json", review(&repo, "", &findings).to_string());
    let report = report(&repo, "--posted .ephemeral/posted.json", &findings);
    let summary = pipe(&repo, "derive summary --findings -", &report).succeeded().json();
    assert_eq!([&summary["blocker_count"], &summary["carry_forward_count"]], [1, 1]);
}

#[test]
fn a_payload_has_the_proved_lines_and_safe_text() {
    let repo = scoped();
    repo.write(".ephemeral/body.md", "Reviewed.");
    let findings = json!([finding("second(edit)", "critical"), finding("row_10()", "nit")]);
    let args = "derive payload --findings - --body .ephemeral/body.md --event COMMENT";

    let payload = pipe(&repo, args, &report(&repo, "", &findings)).succeeded().json();

    assert_eq!(column(list(&payload["comments"]), "/line"), json!([30]));
    assert_eq!(payload["comments"][0]["body"], "(critical)\n\nAsk @&#8203;team.");
    assert!(
        text(&payload["body"]).ends_with("`src/a.js`: (nit)\n\nAsk @&#8203;team."),
        "{payload}"
    );
}

#[test]
fn a_report_of_anything_but_the_head_is_refused() {
    let repo = scoped();
    for (flags, findings, code) in [
        ("--head main", json!([]), "head-mismatch"),
        ("--worktree", json!([]), "head-mismatch"),
        ("", json!("{"), "invalid-value"),
    ] {
        let report = report(&repo, flags, &findings);
        let run = pipe(&repo, "derive summary --findings - --format json", &report);
        assert_eq!((run.status, run.codes()), (1, vec![code.to_owned()]), "{flags}");
    }
}
