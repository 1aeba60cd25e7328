//! What only a baseline, a submodule or a checkout shows about a finding.

use super::*;
use crate::reviewproof;

/// A run of the tool `name`, with an error for each path, line and message.
pub(super) fn run_of(name: &str, errors: &[(&str, u64, &str)]) -> Value {
    let result = |(path, line, text): &(&str, u64, &str)| {
        let place = json!({"artifactLocation": {"uri": path}, "region": {"startLine": line}});
        json!({"ruleId": "E1", "level": "error", "message": {"text": text}, "locations": [{"physicalLocation": place}]})
    };
    json!({"runs": [{"tool": {"driver": {"name": name}}, "results": Vec::from_iter(errors.iter().map(result))}]})
}

fn baseline(repo: &Scratch, run: &Value) -> &'static str {
    repo.write(".ephemeral/base.json", run.as_str().map_or_else(|| run.to_string(), str::to_owned));
    "--baseline .ephemeral/base.json"
}

#[test]
fn a_baseline_decides_what_is_new_through_shifts_renames_and_indentation() {
    let old = rows(&[(5, "bad();\n"), (20, "worse();\n")]);
    let repo = change(&[("a.js", &old), ("user.js", "pay();\nold();\n")], &[]);
    repo.git(&["rm", "--quiet", "a.js"]);
    let new =
        rows(&[(1, "top();\nrow_1();\n"), (5, "bad();\n"), (20, "  worse();\n"), (30, "bad();\n")]);
    repo.commit(&[("b.js", &new)]);
    let before =
        [("/base/a.js", 5, "Bad at line 5."), ("a.js", 20, "Worse."), ("user.js", 2, "No old.")];
    let cases = [
        (("b.js", 31, "Bad at line 31."), "valid located RIGHT:31"),
        (("b.js", 6, "Bad at line 6."), "invalid pre-existing"),
        (("b.js", 21, "Worse."), "invalid pre-existing"),
        (("b.js", 12, "Worse."), "valid newly-reported"),
        (("user.js", 2, "No old."), "invalid pre-existing"),
        (("user.js", 2, "No other."), "valid newly-reported"),
        (("user.js", 1, "No pay."), "valid newly-reported"),
    ];
    let (flag, now) =
        (baseline(&repo, &run_of("tsc", &before)), run_of("tsc", &cases.map(|it| it.0)));

    assert_eq!(outlines(&repo, flag, &now), cases.map(|it| it.1));
    assert!(text(&review(&repo, flag, &now)["body"]).contains("No pay."));
    let from_diff = outlines(&repo, &format!("{flag} {}", diff_flag(&repo)), &now);
    assert_eq!(from_diff, cases.map(|it| it.1));
}

#[test]
fn a_fault_is_old_only_with_its_surroundings_and_all_of_its_names() {
    let old = rows(&[(2, "print(x);\n"), (10, "moved();\nwith_it();\n"), (20, "cast();\n")]);
    let new = rows(&[(20, "cast();\n"), (30, "print(x);\n"), (40, "moved();\nwith_it();\n")]);
    let repo = change(&[("a.js", &old)], &[("a.js", &new)]);
    let before = run_of(
        "tsc",
        &[("a.js", 2, "No x."), ("a.js", 10, "See /base/b.js."), ("a.js", 21, "No i32.")],
    );
    let now = run_of(
        "tsc",
        &[("a.js", 30, "No x."), ("a.js", 40, "See /head/b.js."), ("a.js", 20, "No i64.")],
    );

    let verdicts = column(&decisions(&repo, baseline(&repo, &before), &now), "/verdict");

    assert_eq!(verdicts, json!(["valid", "invalid", "valid"]));
}

#[test]
fn a_baseline_is_the_same_tool_s_whole_run_at_the_base() {
    let repo = two_hunks();
    let now = run_of("tsc", &[("old.js", 1, "Broken.")]);
    let codes = |run: Value| {
        check(&repo, &format!("{} --format json", baseline(&repo, &run)), &now).codes()
    };
    let mut at_head = now.clone();
    at_head["runs"][0]["versionControlProvenance"] =
        json!([{"revisionId": repo.git(&["rev-parse", "HEAD"])}]);

    assert_eq!(codes(run_of("ruff", &[])), ["other-baseline"]);
    assert_eq!(codes(at_head), ["other-baseline"]);
    assert_eq!(
        codes(json!([{"path": "old.js", "line": 1, "evidence": "Broken."}])),
        ["other-baseline"]
    );
    assert_eq!(codes(json!({"runs": []})), ["tool-failed"]);

    let flags = format!("--from lines {}", baseline(&repo, &json!("")));
    assert_eq!(
        outlines(&repo, &flags, &json!("old.js:1:1: error: Broken.")),
        ["valid newly-reported"]
    );
    let from_a_model = json!([{"path": "old.js", "quote": "old();"}]);
    assert_eq!(
        outlines(&repo, baseline(&repo, &json!([])), &from_a_model),
        ["invalid pre-existing"]
    );
}

#[test]
fn a_file_in_a_submodule_is_in_doubt_once_that_moves_and_is_never_its_namesake() {
    let repo = Scratch::repository();
    pin(&repo, "1");
    repo.git(&["checkout", "--quiet", "-b", "topic"]);
    repo.write("run.py", "start()\n");
    repo.git(&["add", "run.py"]);
    pin(&repo, "1");
    let run = run_of("ruff", &[("lib/run.py", 1, "Bad."), ("/ci/lib/run.py", 1, "Worse.")]);
    assert_eq!(outlines(&repo, "", &run), ["invalid pre-existing", "valid unconfirmed"]);

    pin(&repo, "2");
    for flags in ["", diff_flag(&repo)] {
        assert_eq!(outlines(&repo, flags, &run), ["valid unconfirmed"; 2]);
    }
}

#[test]
fn a_tool_that_read_uncommitted_edits_is_reported() {
    let (repo, run) = (two_hunks(), run_of("eslint", &[("src/a.js", 20, "Bad.")]));
    assert_eq!(outlines(&repo, "--strict", &run), ["invalid pre-existing"]);

    repo.write("src/a.js", "\n".repeat(10) + &rows(&EDITS));
    assert_eq!(check(&repo, "--format json", &run).codes(), ["uncommitted-work"]);
    assert_eq!(outlines(&repo, "", &run), ["valid unconfirmed"]);
}

#[test]
fn what_eslint_suppresses_is_told_only_if_the_change_asked_for_that() {
    let (old, new) =
        ("old(); // eslint-disable-line\n", "eval(a); // eslint-disable-line no-eval\n");
    let repo = change(&[("a.js", old)], &[("a.js", &format!("{old}\n{new}"))]);
    let message = |line| json!({"ruleId": "no-eval", "severity": 2, "message": "It runs its input.", "line": line});
    let report = json!([{"filePath": "a.js", "messages": [], "suppressedMessages": [message(1), message(3)]}]);

    assert_eq!(
        outlines(&repo, "", &report),
        ["invalid suppressed-at-source", "valid suppression-added RIGHT:3"]
    );
    let comments = review(&repo, "", &report)["comments"].take();
    assert!(text(&comments[0]["body"]).contains("*The change itself adds what suppresses it.*"));
}

#[test]
fn a_blocker_on_a_deleted_file_is_posted_once_and_blocks_the_gate() {
    let repo = change(&[("auth.js", "use(login);\n"), ("a.js", "a();\n")], &[]);
    repo.git(&["rm", "--quiet", "auth.js"]);
    repo.commit(&[]);
    let findings = json!([{"path": "auth.js", "quote": "-1| use(login);", "severity": "critical", "evidence": "It was needed."}]);
    let posted = review(&repo, "", &findings);
    assert_eq!(column(list(&posted["comments"]), "/side"), json!(["LEFT"]));
    repo.write(".ephemeral/posted.json", posted.to_string());
    assert_eq!(decisions(&repo, "--posted .ephemeral/posted.json", &findings)[0]["repeat"], true);

    let _ =
        reviewproof(&repo, "derive scope --surface branch-review --base main --checked --write")
            .succeeded();
    let report = check(&repo, "--format json", &findings).json();
    let _ = pipe(&repo, "derive summary --findings - --write", &report).succeeded();
    assert_eq!(
        reviewproof(&repo, "gate --base main --format json").codes(),
        ["gate-blocking", "blocker-open"]
    );
}

#[test]
fn gitlab_s_anchors_follow_its_renames() {
    let repo = change(&[("old.js", &rows(&[]))], &[]);
    repo.git(&["rm", "--quiet", "old.js"]);
    let kept = String::from_iter(rows(&[]).split_inclusive('\n').take(16));
    repo.commit(&[("new.js", &(kept + "fresh();\n"))]);
    let findings = json!([{"path": "new.js", "quote": "row_16();"}]);

    let position =
        check(&repo, "--format gitlab", &findings).succeeded().json()[0]["position"].take();

    assert_eq!(
        [&position["old_path"], &position["old_line"], &position["new_line"]],
        [&json!("old.js"), &json!(16), &json!(16)]
    );
    assert_eq!(
        outlines(&repo, "", &json!([{"path": "new.js", "quote": "row_1();"}])),
        ["valid located RIGHT:1"]
    );
}
