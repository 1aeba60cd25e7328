//! A blocker whose code stands closes only by a judgement on record, or by its tool.

use serde_json::{Value, json};

use super::branch::{BUG, Branch, blocker, envelope, resolved, steps, with};
use crate::artifacts::targeted::{finding, review_of, verified};

#[test]
fn a_refusal_gives_the_place_the_words_and_the_cure() {
    let branch = Branch::blocked();
    let first = branch.head();
    branch.commit(&format!("start();\n{}", steps(BUG)));
    assert_eq!(branch.gate().codes(), ["approval-missing", "blocker-forgotten"]);
    branch.review(json!({}));

    let (refusal, id) = (branch.run("gate --base main", ""), branch.open()[0]["id"].to_string());

    assert_eq!((refusal.status, refusal.text()), (1, "blocking: blocked\n"));
    insta::assert_snapshot!(refusal.stderr.replace(&first, "FIRST").replace(&id, "ID"), @r#"
    error[blocker-forgotten]: an earlier blocker is open at `app.js:21`: It runs its input.
    --> .ephemeral/topic-FIRST-1-review-record.json
     = help: to close it, rewrite the flagged code and review that commit; or record a review that has `{"id": ID, "reason": "…"}` under `resolved`
    "#);
}

#[test]
fn each_blocker_needs_its_own_judgement() {
    let refuted = |line, body| with(blocker(line, body), json!({"critic": "INVALID"}));
    let nit = |body| with(blocker(3, body), json!({"severity": "Nit"}));
    let cases = [
        (json!({}), "app.js:3 app.js:5"),
        (json!({"resolved": [resolved(3), resolved(5)]}), "passing"),
        (json!({"resolved": [resolved(3), resolved(4)]}), "app.js:5"),
        (
            json!({"resolved": [resolved(5)], "carry_forward": [refuted(3, "New words.")]}),
            "passing",
        ),
        (
            json!({"resolved": [resolved(5)], "findings": [refuted(3, "Another claim.")]}),
            "app.js:3",
        ),
        (json!({"carry_forward": [refuted(8, "Same."), refuted(9, "Same.")]}), "passing"),
        (json!({"carry_forward": [refuted(3, "Same.")]}), "app.js:5"),
        (json!({"carry_forward": [nit("Same."), nit("Other.")]}), "app.js:3 app.js:5"),
        (
            json!({"findings": [blocker(3, "Same.")], "resolved": [resolved(3)]}),
            "app.js:3 app.js:5",
        ),
        (json!({"resolved": [resolved(3), with(resolved(5), json!({"reason": " "}))]}), "app.js:5"),
        (json!({"resolved": [resolved(3), resolved(5), {"line": 7}]}), "invalid-resolution"),
    ];
    for (keys, expected) in cases {
        let branch = Branch::new();
        branch.review(
            json!({"findings": [blocker(3, "Same."), blocker(5, "Same."), refuted(7, "No.")]}),
        );
        branch.repo.commit(&[]);
        branch.review(keys.clone());
        assert_eq!(branch.outcome(), expected, "{keys}");
    }
}

#[test]
fn a_resolution_may_count_lines_at_the_head_at_the_last_refusal_or_as_listed() {
    for line in [20, 21, 23] {
        let branch = Branch::blocked();
        branch.commit(&format!("one();\n{}", steps(BUG)));
        branch.review(json!({}));
        branch.commit(&format!("one();\ntwo();\nthree();\n{}", steps(BUG)));
        branch.review(json!({"resolved": [resolved(line)]}));
        assert_eq!(branch.outcome(), "passing", "{line}");
    }
}

#[test]
fn a_line_that_could_mean_two_blockers_closes_neither() {
    for (lines, expected) in
        [(&[20][..], "app.js:20 app.js:21"), (&[19, 20], "passing"), (&[20, 21], "passing")]
    {
        let branch = Branch::new();
        branch.review(json!({"findings": [blocker(19, "One."), blocker(20, "Two.")]}));
        branch.commit(&format!("start();\n{}", steps(BUG)));
        branch.review(json!({"resolved": Vec::from_iter(lines.iter().copied().map(resolved))}));
        assert_eq!(branch.outcome(), expected, "{lines:?}");
    }
}

#[test]
fn a_resolution_closes_nothing_that_is_found_later() {
    let branch = Branch::blocked();
    branch.review(json!({"resolved": [resolved(20)]}));
    assert_eq!(branch.outcome(), "passing");

    branch.rebase();
    branch.review(json!({"findings": [blocker(21, "It runs its input.")]}));
    branch.rebase();
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "app.js:22");
}

#[test]
fn a_review_that_cannot_be_trusted_closes_nothing() {
    let closing = envelope(json!({"resolved": [resolved(20)]}));
    let branch = Branch::blocked();
    let _ = branch.record("", &closing).succeeded();
    let _ = branch.record("--invalid", &closing).succeeded();
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "app.js:20");

    // The guard is taken back.
    branch.commit(&steps(BUG).replace("step_19();", "requireNumber(request.body);"));
    branch.review(closing);
    branch.repo.git(&["reset", "--quiet", "--hard", "HEAD~"]);
    assert_eq!(branch.outcome(), "app.js:20");
}

#[test]
fn a_disposition_closes_the_blocker_with_its_id_and_its_origin() {
    let other = "b".repeat(40);
    for (id, origin, expected) in [
        ("A", None, "app.js:30"),
        ("A", Some(&other), "app.js:20 app.js:30"),
        ("C", None, "app.js:20 app.js:30"),
    ] {
        let branch = Branch::new();
        let first = branch.head();
        let at = |id, line| {
            with(finding(&first, id, "Blocking"), json!({"path": "app.js", "line": line}))
        };
        branch.review(review_of(&first, &[at("A", 20), at("B", 30)]));

        let head = branch.repo.commit(&[]);
        let disposition = json!({
            "id": id, "origin_head_sha": origin.unwrap_or(&first), "status": "invalid",
            "assessed_head_sha": head, "reason": "Only a number gets there.",
        });
        branch.review(with(review_of(&head, &[]), json!({"prior_dispositions": [disposition]})));

        assert_eq!(branch.outcome(), expected, "{disposition}");
    }
}

#[test]
fn an_id_that_two_reviewers_used_stands_for_neither_s_finding() {
    let branch = Branch::new();
    let first = branch.head();
    let at = |line: u64, why| {
        let place = json!({"id": "F1", "path": "app.js", "line": line});
        with(finding(&first, why, "Blocking"), place)
    };
    branch.review(review_of(&first, &[at(20, "Unsafe")]));
    branch.review(review_of(&first, &[at(30, "Slow")]));

    let second = branch.repo.commit(&[]);
    let mut carried = at(30, "Slow");
    carried["assessment"]["assessed_head_sha"] = second.clone().into();
    branch.review(with(review_of(&second, &[]), json!({"carry_forward": [carried]})));
    assert!(branch.open()[0]["text"].as_str().unwrap().contains("Unsafe"));

    let third = branch.commit(&steps(BUG).replace("step_30();", "fast();"));
    let disposition = json!({
        "id": "F1", "origin_head_sha": first, "status": "resolved",
        "assessed_head_sha": third, "reason": "It is fast now.",
    });
    branch.review(with(review_of(&third, &[]), json!({"prior_dispositions": [disposition]})));
    assert_eq!(branch.gate().codes(), ["blocker-forgotten", "invalid-resolution"]);
}

#[test]
fn version_3_means_the_same_through_check() {
    let branch = Branch::new();
    let first = branch.head();
    let at = |id, line: u64, anchor| {
        with(
            finding(&first, id, "Blocking"),
            json!({"path": "app.js", "line": line, "anchor": anchor}),
        )
    };
    let outside = with(at("C", 3, "out-of-diff"), json!({"path": ".gitignore", "line": 1}));
    branch.scope("");
    record_check(
        &branch,
        "--base main",
        &review_of(&first, &[at("A", 19, "natural"), at("B", 20, "missing-file"), outside]),
    );
    assert_eq!(branch.outcome(), ".gitignore:1 app.js:19 app.js:20");

    let head = branch.commit(&steps("parse(request.body);"));
    let refuted = with(
        verified(&head, "A", "INVALID"),
        json!({"origin_head_sha": first, "path": "app.js", "line": 19}),
    );
    branch.scope("");
    record_check(&branch, "--base main", &review_of(&head, &[refuted]));
    assert_eq!(branch.outcome(), ".gitignore:1 app.js:20");
}

/// Checks `reply` with these `flags`, and records the report under the scope that is there.
fn record_check(branch: &Branch, flags: &str, reply: &Value) {
    let report = branch.run(&format!("check - {flags} --format json"), &reply.to_string()).json();
    let _ = branch.record("", &report).succeeded();
}

#[test]
fn a_reply_that_goes_through_check_can_resolve() {
    let branch = Branch::blocked();
    let resolved = json!([{"id": branch.open()[0]["id"], "reason": "Only a number gets there."}]);
    let stale = json!({"commit_id": "b".repeat(40), "findings": [], "resolved": resolved});

    record_check(&branch, "--base main", &stale);
    assert_eq!(branch.outcome(), "app.js:20");
    record_check(&branch, "--base main", &json!({"findings": [], "resolved": resolved}));
    assert_eq!(branch.outcome(), "passing");
}

#[test]
fn a_tool_closes_its_own_blocker_when_it_runs_again_on_a_later_commit() {
    let run = |tool: &str, lines: &[u64]| {
        let place = |line| json!({"physicalLocation": {"artifactLocation": {"uri": "app.js"}, "region": {"startLine": line}}});
        let result = |line| json!({"level": "error", "message": {"text": "No eval."}, "locations": [place(line)]});
        json!({"runs": [{"tool": {"driver": {"name": tool}}, "results": Vec::from_iter(lines.iter().map(result))}]})
    };
    let branch = Branch::new();
    let outcome = |scope: &str, base: &str, scan: Value| {
        branch.scope(scope);
        record_check(&branch, &format!("--base {base}"), &scan);
        branch.outcome()
    };

    assert_eq!(outcome("", "main", run("lint", &[20])), "app.js:20");
    assert_eq!(outcome("", "main", run("lint", &[])), "app.js:20");
    branch.repo.commit(&[("notes.txt", "Later.\n")]);
    assert_eq!(outcome("", "main", run("lint", &[20])), "app.js:20");
    branch.repo.commit(&[("notes.txt", "Later still.\n")]);
    assert_eq!(outcome("", "main", run("other", &[])), "app.js:20");
    let mut suppressed = run("lint", &[20]);
    suppressed["runs"][0]["results"][0]["suppressions"] = json!([{"kind": "inSource"}]);
    assert_eq!(outcome("", "main", suppressed), "app.js:20");
    assert_eq!(outcome("--last-reviewed HEAD~", "HEAD~", run("lint", &[20])), "app.js:20");
    assert_eq!(outcome("", "main", run("lint", &[])), "passing");
}
