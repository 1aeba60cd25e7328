//! Random findings on random changes, held to the hunks that real Git prints.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use reviewproof_testkit::Scratch;
use serde_json::{Value, json};

use super::{change, decisions, diff_flag, list, review, text};

const FILES: usize = 12;
const FINDINGS: usize = 200;

/// Many lines are alike, so that hunks can slide and quotations have several places.
fn line(rng: &mut Rng) -> String {
    let common = ["", "}", "    return;", "  if (ready) {", "-- a/x", "++ b/x"];
    let rare = format!("{}call_{}();", " ".repeat(rng.usize(..5)), rng.u16(..));
    common.get(rng.usize(..12)).map_or(rare, |line| (*line).to_owned())
}

fn edited(rng: &mut Rng, lines: &[String]) -> Vec<String> {
    let mut lines = lines.to_vec();
    for _ in 0..rng.usize(..6) {
        let start = rng.usize(..=lines.len());
        let end = lines.len().min(start + rng.usize(..4));
        let added: Vec<_> = (0..rng.usize(..4)).map(|_| line(rng)).collect();
        lines.splice(start..end, added);
    }
    lines
}

/// A change whose base has moved on, and each version of a file under the path it has at the head.
fn random_change(rng: &mut Rng) -> (Scratch, Vec<(String, Vec<String>)>) {
    let (repo, mut versions) = (change(&[], &[]), Vec::new());
    let old: Vec<Vec<_>> =
        (0..FILES).map(|_| (0..rng.usize(1..90)).map(|_| line(rng)).collect()).collect();
    for (number, lines) in old.iter().enumerate().skip(1) {
        repo.write(&format!("{number}.js"), lines.join("\n") + "\n");
    }
    repo.commit(&[]);
    repo.git(&["checkout", "--quiet", "-B", "main"]);
    repo.commit(&[("5.js", "moved on\n")]);
    repo.git(&["checkout", "--quiet", "topic"]);
    repo.git(&["rm", "--quiet", "1.js", "2.js"]);
    for (number, old) in old.into_iter().enumerate() {
        let path = if number == 2 { "renamed.js".to_owned() } else { format!("{number}.js") };
        let new = edited(rng, &old);
        if number != 1 {
            repo.write(&path, new.join("\n") + if rng.bool() { "\n" } else { "" });
        }
        versions.extend([(path.clone(), old), (path, new)]);
    }
    repo.commit(&[]);
    (repo, versions)
}

fn random_finding(rng: &mut Rng, number: usize, path: &str, lines: &[String]) -> Value {
    let start = rng.usize(..=lines.len());
    let quote = lines[start..lines.len().min(start + rng.usize(1..4))].join("\n");
    let line = start + rng.usize(..5);
    let clue = if rng.bool() { quote.lines().next().unwrap_or_default() } else { "" };
    json!({
        "id": number.to_string(),
        "path": path,
        "evidence": format!("[{number}] See `{clue}`."),
        "line": (rng.u8(..5) > 0).then_some(line),
        "start_line": (rng.u8(..3) == 0).then(|| line.saturating_sub(rng.usize(..30))),
        "position": (rng.u8(..2) == 0).then(|| rng.usize(..30)),
        "side": (rng.u8(..5) == 0).then_some("LEFT"),
        "quote": rng.bool().then_some(quote),
    })
}

/// The hunk of each path, side and line that takes a comment.
fn commentable(repo: &Scratch) -> HashMap<(String, &'static str, u64), usize> {
    let base = repo.git(&["merge-base", "main", "HEAD"]);
    let flags = ["-U3", "--inter-hunk-context=1", "--indent-heuristic", "--find-renames"];
    // Marks of their own tell these lines from headers, and keep a blank one from being trimmed.
    let marks =
        ["--output-indicator-old=<", "--output-indicator-new=>", "--output-indicator-context=="];
    let patch = repo.git(&[&["diff", &base, "HEAD"], &flags[..], &marks].concat());
    let (mut hunks, mut path, mut hunk, mut old, mut new) = (HashMap::new(), "", 0, 0, 0);
    for line in patch.lines() {
        if let Some(name) = line.strip_prefix("--- a/").or(line.strip_prefix("+++ b/")) {
            path = name;
        } else if let Some(ranges) = line.strip_prefix("@@ -") {
            let start = |range: &str| range.split([',', ' ']).next().unwrap().parse().unwrap();
            (hunk, old, new) = (hunk + 1, start(ranges), start(ranges.split_once('+').unwrap().1));
        } else if line.starts_with('<') {
            hunks.insert((path.to_owned(), "LEFT", old), hunk);
            old += 1;
        } else if line.starts_with(['>', '=']) {
            hunks.insert((path.to_owned(), "RIGHT", new), hunk);
            (old, new) = (old + u64::from(line.starts_with('=')), new + 1);
        }
    }
    hunks
}

#[test]
fn every_anchor_lies_in_one_hunk_and_every_finding_is_accounted_for_once() {
    let mut kinds = BTreeSet::new();
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let (repo, versions) = random_change(&mut rng);
        let findings = (0..FINDINGS).map(|number| {
            let (path, lines) = &versions[rng.usize(..versions.len())];
            random_finding(&mut rng, number, path, lines)
        });
        let findings: Value = findings.collect();
        let hunks = commentable(&repo);
        let assert_postable = |anchor: &Value| {
            let side = if anchor["side"] == "LEFT" { "LEFT" } else { "RIGHT" };
            let hunk = |line| hunks.get(&(text(&anchor["path"]).to_owned(), side, line));
            let last = anchor["line"].as_u64().unwrap();
            assert!(hunk(last).is_some(), "seed {seed}: {anchor}");
            if let Some(first) = anchor["start_line"].as_u64() {
                assert!(first < last && hunk(first) == hunk(last), "seed {seed}: {anchor}");
            }
        };

        let from_diff = format!("{} --head {}", diff_flag(&repo), repo.git(&["rev-parse", "HEAD"]));
        for flags in ["", "--trust-lines --keep-pre-existing --briefs", &from_diff] {
            let (decided, review) =
                (decisions(&repo, flags, &findings), review(&repo, flags, &findings));
            list(&review["comments"]).iter().for_each(assert_postable);
            let (inline, body) = (review["comments"].to_string(), text(&review["body"]));
            assert_eq!(decided.len(), FINDINGS);
            for (number, decision) in decided.iter().enumerate() {
                assert_eq!(decision["id"], number.to_string());
                let anchor = Some(&decision["anchor"]).filter(|anchor| !anchor.is_null());
                anchor.into_iter().for_each(assert_postable);
                let expected = match (text(&decision["verdict"]), anchor) {
                    ("valid", Some(_)) => [1, 0],
                    ("valid", None) => [0, 1],
                    _ => [0, 0],
                };
                let counts = [&inline, body].map(|it| it.matches(&format!("[{number}]")).count());
                assert_eq!(counts, expected, "seed {seed}, {flags}: {decision}");
                kinds.insert(text(&decision["code"]).to_owned());
                kinds.extend(list(&decision["adjustments"]).iter().map(|it| text(it).to_owned()));
                kinds.extend(anchor.map(|anchor| text(&anchor["side"]).to_owned()));
            }
        }
    }
    for kind in ["LEFT", "RIGHT", "moved", "tie", "confined", "pre-existing", "file-removed"] {
        assert!(kinds.contains(kind), "no finding was {kind}");
    }
}
