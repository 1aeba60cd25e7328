//! `check` and `merge-decisions`.

mod briefs;
mod checkouts;
mod decisions;
mod forges;
mod gate;
mod grounds;
mod hiding;
mod inputs;
mod judge;
mod leaks;
mod memory;
mod posting;
mod prepare;
mod property;
mod pushes;
mod repeats;
mod replies;
mod review;
mod sizes;
mod tools;
mod trial_merge;
mod uncommitted;

use reviewproof_testkit::{Run, Scratch, git_command, run};
use serde_json::{Value, json};

use crate::BINARY;

/// Forty lines, from `row_1();` to `row_40();`, some of them replaced.
fn rows(replaced: &[(usize, &str)]) -> String {
    let row = |number| match replaced.iter().find(|(at, _)| *at == number) {
        Some((_, text)) => (*text).to_owned(),
        None => format!("row_{number}();\n"),
    };
    (1..=40).map(row).collect()
}

/// A repository with a branch checked out that writes `after` over `before`, which `main` has.
fn change(before: &[(&str, &str)], after: &[(&str, &str)]) -> Scratch {
    let repo = Scratch::repository();
    repo.commit(before);
    repo.git(&["checkout", "--quiet", "-b", "topic"]);
    repo.commit(after);
    repo
}

/// Commits what is staged, with the submodule `lib` at a commit whose id is all this `digit`.
fn pin(repo: &Scratch, digit: &str) {
    repo.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{},lib", digit.repeat(40)),
    ]);
    repo.git(&["commit", "--quiet", "--message=Pin"]);
}

const EDITS: [(usize, &str); 2] = [(10, "first(edit);\n"), (30, "second(edit);\n")];

/// The hunks of `src/a.js` show its lines 7-13 and 27-33. `old.js` is not changed.
fn two_hunks() -> Scratch {
    change(&[("src/a.js", &rows(&[])), ("old.js", "old();\n")], &[("src/a.js", &rows(&EDITS))])
}

/// Runs the command line `args` with `input`, JSON or the text in a string, on standard input.
fn pipe(repo: &Scratch, args: &str, input: &Value) -> Run {
    let text = input.as_str().map_or_else(|| input.to_string(), str::to_owned);
    run(repo.command(BINARY).args(args.split_whitespace()), text.as_bytes())
}

/// Runs `check`, by default against `main`.
fn check(repo: &Scratch, flags: &str, findings: &Value) -> Run {
    let base = if flags.contains("--diff") { "" } else { "--base main" };
    pipe(repo, &format!("check - {base} {flags}"), findings)
}

fn decisions(repo: &Scratch, flags: &str, findings: &Value) -> Vec<Value> {
    list(&result(repo, flags, findings)["decisions"]).to_vec()
}

fn result(repo: &Scratch, flags: &str, findings: &Value) -> Value {
    check(repo, &format!("{flags} --format json"), findings).succeeded().json()["result"].take()
}

fn column(rows: &[Value], pointer: &str) -> Value {
    rows.iter().map(|it| it.pointer(pointer).cloned().unwrap_or_default()).collect()
}

fn review(repo: &Scratch, flags: &str, findings: &Value) -> Value {
    check(repo, &format!("{flags} --format github-review"), findings).succeeded().json()
}

/// Saves the diff of the change, and gives the flag that names it.
fn diff_flag(repo: &Scratch) -> &'static str {
    let mut git = git_command(repo.path());
    let diff = run(git.args(["diff", "--inter-hunk-context=1", "main...HEAD"]), b"").succeeded();
    repo.write(".ephemeral/change.diff", diff.stdout);
    "--diff .ephemeral/change.diff"
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// A decision as `valid located RIGHT:9-11 moved`.
fn outline(decision: &Value) -> String {
    let anchor = decision["anchor"].as_object().map(|anchor| {
        let start = anchor.get("start_line").map(|line| format!("{line}-")).unwrap_or_default();
        format!("{}:{start}{}", text(&anchor["side"]), anchor["line"])
    });
    let mut words = vec![text(&decision["verdict"]), text(&decision["code"])];
    words.extend(anchor.as_deref());
    words.extend(list(&decision["adjustments"]).iter().map(text));
    words.join(" ")
}

fn outlines(repo: &Scratch, flags: &str, findings: &Value) -> Vec<String> {
    decisions(repo, flags, findings).iter().map(outline).collect()
}

/// Checks `[finding, outline]` pairs in one run. A finding with no path is about `src/a.js`.
#[track_caller]
fn expect(repo: &Scratch, flags: &str, mut cases: Value) {
    let (findings, expected): (Vec<_>, Vec<_>) = (cases.as_array_mut().unwrap().iter_mut())
        .map(|case| {
            case[0].as_object_mut().unwrap().entry("path").or_insert("src/a.js".into());
            (case[0].take(), text(&case[1]).to_owned())
        })
        .unzip();
    assert_eq!(outlines(repo, flags, &json!(findings)), expected);
}
