//! The report of `check` as the findings of `derive`.

use super::*;
use crate::artifacts::targeted::{self, review_of, verified};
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
    let whole = json!({"path": null, "severity": "critical", "evidence": "It has no test."});
    for (finding, state) in [
        (finding("first(edit)", "high"), "blocked"),
        (finding("row_10()", "critical"), "blocked"),
        (whole, "blocked"),
        (finding("first(edit)", "warning"), "approved_with_nits"),
        (finding("invented()", "critical"), "approved"),
    ] {
        let repo = scoped();
        let report = report(&repo, "--fail-on critical", &json!([finding]));
        assert_eq!(pipe(&repo, "derive summary --findings - --write", &report).status, 0);
        let gate = reviewproof(&repo, "gate --base main --format json").json();
        assert_eq!(gate["result"]["terminal_state"], state, "{finding}");
    }
}

/// Holds `findings`, in which `check` finds no blocker, to approving nothing on any surface.
#[track_caller]
fn approves_nothing(repo: &Scratch, findings: &Value) {
    let failed = check(repo, "--fail-on critical --format json", findings);
    assert_eq!(
        (failed.status, failed.codes()),
        (1, ["unsound-review", "other-commit"].map(String::from).into())
    );
    assert_eq!(review(repo, "--event APPROVE", findings)["event"], "COMMENT");

    let report = report(repo, "", findings);
    assert_eq!(report["ok"], true);
    repo.write(".ephemeral/body.md", "Fine.");
    let payload =
        "derive payload --findings - --body .ephemeral/body.md --event APPROVE --format json";
    assert_eq!(pipe(repo, payload, &report).codes(), ["cannot-approve"]);
    let summary =
        pipe(repo, "derive summary --findings - --write --format json", &report).succeeded();
    assert_eq!(summary.json()["result"]["artifact"]["terminal_state"], "invalid");

    // The saved findings still say why.
    assert_eq!(reviewproof(repo, "derive summary --write").status, 0);
    let gate = reviewproof(repo, "gate --base main --format json");
    assert_eq!((gate.status, gate.codes()), (1, vec!["unsound-review".to_owned()]));
}

#[test]
fn a_review_that_is_not_read_whole_is_refused() {
    let repo = scoped();
    let unrated = json!({"path": "src/a.js", "quote": "first(edit)", "evidence": "Odd.", "importance": "critical"});
    for findings in [
        json!({"status": "aborted", "comments": []}),
        json!({"status": 504, "findings": []}),
        json!({"findings": [], "bugs": [finding("first(edit)", "critical")]}),
        json!([unrated]),
        json!({"schema": "play-review/findings/v3", "verification": {"state": "failed"}, "findings": []}),
    ] {
        let refused = report(&repo, "", &findings);
        assert_eq!(column(list(&refused["diagnostics"]), "/code"), json!(["key-not-read"]));
        assert_eq!((&refused["ok"], &refused["result"]), (&json!(false), &Value::Null));
        assert_eq!(pipe(&repo, "derive summary --findings -", &refused).status, 1, "{findings}");
    }
    let finished = json!({"status": "Success", "comments": []});
    assert_eq!(report(&repo, "--fail-on critical", &finished)["diagnostics"], json!([]));
}

#[test]
fn a_clean_review_or_scan_of_another_range_approves_nothing() {
    let repo = scoped();
    let [base, head] = ["main", "HEAD"].map(|name| repo.git(&["rev-parse", name]));
    for findings in [
        json!({"commit_id": base, "comments": []}),
        json!({"commit_id": head, "head_sha": &base[..9], "comments": []}),
        json!({"runs": [{"results": [], "versionControlProvenance": [{"revisionId": base}]}]}),
        review_of(&base, &[]),
        json!({"base_sha": head, "findings": []}),
        json!({"base_sha": "a".repeat(40), "findings": []}),
    ] {
        approves_nothing(&repo, &findings);
    }
    let of_this_range = json!({"base_sha": &base[..9], "head_sha": head, "findings": []});
    for flags in ["", "--worktree"] {
        let status =
            |findings| check(&repo, &format!("--fail-on critical {flags}"), findings).status;
        assert_eq!(
            [&of_this_range, &json!({"commit_id": base, "comments": []})].map(status),
            [0, 1]
        );
    }
}

#[test]
fn another_commit_under_any_key_is_refused() {
    let repo = two_hunks();
    repo.commit(&[]);
    let scope = "derive scope --surface branch-review --base main --checked --write";
    assert_eq!(reviewproof(&repo, scope).status, 0);
    let [base, earlier, head, tree] =
        ["main", "HEAD~", "HEAD", "HEAD^{tree}"].map(|name| repo.git(&["rev-parse", name]));

    for id in [&earlier[..], &earlier[..9]] {
        let ran = check(&repo, "--format json", &json!({"reviewed": id, "findings": []}));
        assert_eq!((ran.status, ran.codes()), (1, vec!["key-not-read".to_owned()]));
    }
    for findings in [
        json!({"reviewed": head, "since": earlier, "findings": []}),
        json!({"head_sha": head, "since": earlier, "findings": []}),
        json!({"from": base, "tree": tree, "run": "20261229", "prompt": "a".repeat(40), "findings": []}),
    ] {
        let report = report(&repo, "--fail-on critical", &findings);
        assert_eq!(report["diagnostics"], json!([]), "{findings}");
    }
}

#[test]
fn an_empty_change_passes_no_finding() {
    let repo = two_hunks();
    let status =
        |findings| pipe(&repo, "check - --base topic --fail-on critical", &findings).status;
    assert_eq!([json!([finding("first(edit)", "nit")]), json!([])].map(status), [1, 0]);
}

#[test]
fn a_report_is_for_the_full_range_of_the_scope_or_the_selected_one() {
    let repo = two_hunks();
    repo.commit(&[("notes.txt", "One.\n")]);
    repo.commit(&[("notes.txt", "Two.\n")]);
    repo.write(".ephemeral/body.md", "Fine.");
    let scope =
        "derive scope --surface branch-review --base main --checked --write --last-reviewed HEAD~";
    assert_eq!(reviewproof(&repo, scope).status, 0);

    for (base, codes) in [("main", ""), ("HEAD~", ""), ("HEAD~2", "base-mismatch")] {
        let report =
            pipe(&repo, &format!("check - --base {base} --format json"), &json!([])).json();
        for derive in ["summary", "payload --body .ephemeral/body.md --event COMMENT"] {
            let ran = pipe(&repo, &format!("derive {derive} --findings - --format json"), &report);
            assert_eq!(ran.codes().join(" "), codes, "{derive} against {base}");
        }
    }
}

#[test]
fn version_3_is_posted_as_it_is_shown_and_blocks_as_it_is_stored() {
    let repo = two_hunks();
    let head = repo.git(&["rev-parse", "HEAD"]);
    let mut findings = [
        verified(&head, "refuted", "INVALID"),
        verified(&head, "downgraded", "DOWNGRADE"),
        targeted::finding(&head, "dropped", "Blocking"),
        targeted::finding(&head, "raised", "Nit"),
    ];
    for (finding, line) in findings.iter_mut().zip([8, 10, 28, 30]) {
        (finding["path"], finding["line"]) = ("src/a.js".into(), line.into());
    }
    let mut envelope = review_of(&head, &findings);
    envelope["presentation_overrides"] = json!([
        {"id": "dropped", "action": "drop"},
        {"id": "raised", "action": "reclassify", "severity": "Blocking", "category": "Tests"},
    ]);

    let (posted, gated) =
        (review(&repo, "", &envelope), report(&repo, "--fail-on critical", &envelope));

    let headings =
        list(&posted["comments"]).iter().map(|it| text(&it["body"]).lines().next().unwrap());
    assert_eq!(
        Vec::from_iter(headings),
        ["**Nit | Logic** — downgraded", "**Blocking | Tests** — raised"]
    );
    assert!(!posted.to_string().contains("dropped") && !posted.to_string().contains("refuted"));
    assert_eq!(
        column(list(&gated["diagnostics"]), "/message"),
        json!(["2 valid findings of level `critical` or above: `dropped`, `raised`"])
    );
}

#[test]
fn an_incomplete_route_is_a_review_that_did_not_finish() {
    let repo = two_hunks();
    let mut targeted = review_of(&repo.git(&["rev-parse", "HEAD"]), &[]);
    assert_eq!(check(&repo, "--fail-on critical", &targeted).status, 0);
    targeted["incomplete_review_routes"] =
        json!([{"route": "independent-review", "disposition": "FAILED"}]);
    let topical = json!({"findings": [], "incomplete_topical_routes": [{"route": "D7", "disposition": "FAILED"}]});

    let mut unverified = targeted.clone();
    (unverified["incomplete_review_routes"], unverified["verification"]["state"]) =
        (json!([]), "incomplete".into());

    for findings in [targeted, topical, unverified] {
        let ran = check(&repo, "--format json", &findings);
        assert_eq!((ran.status, ran.codes()), (1, vec!["tool-failed".to_owned()]));
    }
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
        (
            &format!("{} --head {}", diff_flag(&repo), repo.git(&["rev-parse", "HEAD"])),
            json!([]),
            "base-mismatch",
        ),
        ("", json!("{"), "invalid-value"),
    ] {
        let report = report(&repo, flags, &findings);
        let run = pipe(&repo, "derive summary --findings - --format json", &report);
        assert_eq!((run.status, run.codes()), (1, vec![code.to_owned()]), "{flags}");
    }
}
