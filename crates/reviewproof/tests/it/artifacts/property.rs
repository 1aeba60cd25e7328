//! Over random histories and policies, all that is derived validates, and nothing that Git gave can
//! be changed.

use std::collections::BTreeSet;

use fastrand::Rng;
use reviewproof_testkit::Scratch;
use serde_json::{Value, json};

use super::cases::Edits;
use super::review::{BRANCH_SCOPE, EVIDENCE, PR_SCOPE, Review, SIGNALS, SUMMARY};

const PATHS: [&str; 8] =
    ["a.rs", "b.RS", "Makefile", "src/c.c++", "src/d.tar.gz", "docs/adr/1.md", "ci/e.yml", "ci/f"];

/// The values that the caller or the provider gives. Every other one is fixed, or comes from Git.
const GIVEN: [&str; 13] = [
    "/selection_reason",
    "/scope_explanation",
    "/semantic_decision/notes",
    "/last_reviewed_sha",
    "/repository",
    "/pr_number",
    "/provider_diff_sha256",
    "/signals",
    "/evidence_source",
    "/canonical_docs_may_be_affected",
    "/end_user_diagnostics_may_be_affected",
    "/prior_context",
    "/digest_provenance",
];

/// Adds, edits, removes and renames a few files.
fn commit(repo: &Scratch, rng: &mut Rng) -> String {
    for _ in 0..rng.usize(1..5) {
        let [path, other] = [(); 2].map(|()| rng.choice(PATHS).unwrap());
        let old = std::fs::read_to_string(repo.path().join(path)).ok();
        let lines: String = (0..rng.usize(1..9)).map(|_| format!("{}\n", rng.u32(..))).collect();
        match (old, rng.u8(..4)) {
            (Some(old), action @ (0 | 1)) => {
                std::fs::remove_file(repo.path().join(path)).unwrap();
                if action == 1 {
                    repo.write(other, old);
                }
            }
            (old, _) => repo.write(path, old.unwrap_or_default() + &lines),
        }
    }
    repo.commit(&[])
}

/// `main` moves on after the branch leaves it, and the reviewed commit may have been amended.
fn history(rng: &mut Rng, is_rewritten: bool) -> Review {
    let repo = Scratch::repository();
    let base = commit(&repo, rng);
    let tip = commit(&repo, rng);
    repo.git(&["update-ref", "refs/remotes/origin/main", &tip]);
    repo.git(&["checkout", "--quiet", "-b", "topic", &base]);
    let last = commit(&repo, rng);
    if is_rewritten {
        repo.git(&["commit", "--quiet", "--amend", "--allow-empty", "--message=Again"]);
    }
    Review { head: commit(&repo, rng), repo, base, last }
}

/// Each way to change one value: a leaf made different, or a list made shorter.
fn changes(pointer: &str, value: &Value) -> Vec<(String, Option<Value>)> {
    let below = |key: &dyn std::fmt::Display, value| changes(&format!("{pointer}/{key}"), value);
    let changed = match value {
        _ if GIVEN.contains(&pointer) => return Vec::new(),
        Value::Object(members) => {
            return members.iter().flat_map(|(key, it)| below(key, it)).collect();
        }
        Value::Array(items) if items.is_empty() => json!(["x"]),
        Value::Array(items) => {
            return below(&0, &items[0])
                .into_iter()
                .chain([(format!("{pointer}/0"), None)])
                .collect();
        }
        Value::Bool(value) => json!(!value),
        Value::Number(count) => json!(count.as_u64().unwrap() + 1),
        Value::String(text) => json!(format!(
            "{}{}",
            if text.starts_with('0') { 1 } else { 0 },
            text.get(1..).unwrap_or("")
        )),
        Value::Null => json!("x"),
    };
    vec![(pointer.to_owned(), Some(changed))]
}

fn holds_only_as_derived(review: &Review, kind: &str, command: &str, seed: u64) {
    assert_eq!(review.verdict(command), "0", "seed {seed}: {kind}");
    // Each seed takes its own third of the changes, which keeps the test quick.
    let share = (seed / 2 % 3) as usize;
    for (pointer, value) in changes("", &review.json(kind)).into_iter().skip(share).step_by(3) {
        let mut edits = Edits::new(review);
        edits.set(kind, &pointer, value);
        let report = review.run(&format!("{command} --format json")).json();
        assert_eq!(report["outcome"], "invalid", "seed {seed}: {kind}{pointer}");
    }
}

/// Gives the reasons of the derived decision, which are held to what `git` lists.
fn review_once(seed: u64) -> Vec<&'static str> {
    let mut rng = Rng::with_seed(seed);
    let (is_first, is_rewritten) = (seed.is_multiple_of(7), seed % 7 == 1);
    let review = history(&mut rng, is_rewritten);
    let (most, is_judged) = (rng.usize(1..6), rng.u8(..5) == 0);
    let governed = rng.choice(["docs/adr/", "src/", "none/"]).unwrap();
    let configured = rng.choice(["ci/", "src/"]).unwrap();

    let listed = review.repo.git(&["diff", "--name-only", &review.last, "HEAD"]);
    let touches = |folder| listed.lines().any(|path| path.starts_with(folder));
    let is_usable = !is_first && !is_rewritten;
    let reasons = [
        ("not-followup", is_first),
        ("last-reviewed-unusable", is_rewritten),
        ("file-count", is_usable && listed.lines().count() > most),
        ("governance-path", is_usable && touches(governed)),
        ("configured-path", is_usable && touches(configured)),
        ("public-api", is_judged),
    ];
    let reasons: Vec<_> =
        reasons.into_iter().filter_map(|(reason, holds)| holds.then_some(reason)).collect();

    let policy = format!(
        "--max-narrow-changed-files {most} --governed-path-pattern ^{governed} --configured-path-pattern ^{configured}"
    );
    let last = if is_first { "" } else { "--last-reviewed {last}" };
    let judgement =
        format!("--checked {last} {}", if is_judged { "--reason public-api" } else { "" });
    let check_scope = |surface: &str, flags: &str| {
        review.derive(&format!("derive scope --surface {surface} {judgement} {policy}"));
        assert_eq!(
            review.json("scope-decision")["escalation_reasons"],
            json!(reasons),
            "seed {seed}"
        );
        let command = format!("validate-scope-decision {flags} {policy}");
        holds_only_as_derived(&review, "scope-decision", &command, seed);
        command
    };
    if seed.is_multiple_of(2) {
        review.fetch_pull_request();
        review.derive(EVIDENCE);
        let command = check_scope("pr-review", PR_SCOPE);
        holds_only_as_derived(&review, "provider-scope-evidence", &command, seed);
    } else {
        check_scope("branch-review --base main", BRANCH_SCOPE);
        review.derive("derive risk-signals --base main");
        holds_only_as_derived(&review, "risk-signals", SIGNALS, seed);
        // A summary holds its scope to branch review's own policy.
        review.derive(&format!("derive scope --surface branch-review --base main {judgement}"));
        review.write_findings();
        review.derive("derive summary");
        holds_only_as_derived(&review, "approval-summary", SUMMARY, seed);
    }
    reasons
}

#[test]
fn what_is_derived_validates_and_cannot_be_changed() {
    let decisions: Vec<_> = (0..16).map(review_once).collect();

    assert!(decisions.iter().any(Vec::is_empty), "no review was narrow");
    assert_eq!(BTreeSet::from_iter(decisions.concat()).len(), 6, "{decisions:?}");
}
