//! Codes that no workflow's tests produce. `cargo xtask test` fails unless some test gets each code back.

use reviewproof_testkit::{Scratch, git_command, run};

use crate::BINARY;

#[test]
fn a_case_that_needs_git_cannot_be_checked_without_it() {
    let repo = Scratch::repository();
    let code = |last: &str| format!("def total():\n{}    return {last}\n", "    pass\n".repeat(9));
    repo.commit(&[(".gitattributes", "*.py diff=python\n"), ("a.py", &code("1"))]);
    repo.commit(&[("a.py", &code("2"))]);

    let ran = run(
        repo.command(BINARY).env("PATH", "").args(["diff", "HEAD~1..HEAD", "--format", "json"]),
        b"",
    );

    assert_eq!((ran.status, ran.codes()), (2, vec!["git-unavailable".to_owned()]));
}

#[test]
fn a_misspelt_operation_and_a_blank_path_are_named() {
    let repo = Scratch::sample();
    let codes =
        |args: &[&str], input: &str| run(repo.command(BINARY).args(args), input.as_bytes()).codes();

    assert_eq!(codes(&["call", "dif"], "{}"), ["unknown-operation"]);
    assert_eq!(
        codes(&["check", "-", "--base", "main", "--format", "json"], r#"[{"path": " "}]"#),
        ["empty-text"]
    );
}

#[test]
fn a_path_that_is_not_utf8_cannot_be_listed() {
    let repo = Scratch::sample();
    let blob = repo.git(&["rev-parse", "HEAD:README.md"]);
    let entry = [format!("100644 {blob}\t").as_bytes(), b"\xff\n"].concat();
    let _ =
        run(git_command(repo.path()).args(["update-index", "--index-info"]), &entry).succeeded();
    repo.git(&["commit", "--quiet", "--message=Add"]);

    let ran = crate::reviewproof(&repo, "diff main..HEAD --format json");

    assert_eq!((ran.status, ran.codes()), (2, vec!["path-not-utf8".to_owned()]));
}
