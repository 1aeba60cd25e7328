//! No diagnostic code goes untested.

use std::path::Path;

use reviewproof::Code;
use reviewproof_testkit::{Scratch, run};

use crate::BINARY;

/// The test code below `folder`: whole files under a `tests` name, and the test modules of the others.
fn test_code(folder: &Path, is_test: bool) -> String {
    let of_entry = |path: &Path| {
        let is_test = is_test || path.file_stem().is_some_and(|name| name == "tests");
        if path.is_dir() {
            return test_code(path, is_test);
        }
        let text = std::fs::read_to_string(path).unwrap_or_default();
        if is_test {
            text
        } else {
            text.split_once("#[cfg(test)]\nmod tests {")
                .map(|(_, tests)| tests.to_owned())
                .unwrap_or_default()
        }
    };
    std::fs::read_dir(folder).unwrap().map(|entry| of_entry(&entry.unwrap().path())).collect()
}

#[test]
fn some_test_names_each_code() {
    let tests = test_code(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/..")), false);
    let words: std::collections::HashSet<_> =
        tests.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').collect();
    let unnamed: Vec<_> = Code::all().filter(|code| !words.contains(code.as_str())).collect();
    assert_eq!(unnamed, [] as [Code; 0]);
}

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
