//! Fingerprints: a finding is posted once, and a new one is not taken for it.

use serde_json::{Value, json};

use super::{EDITS, change, check, decisions, list, review, rows, text, two_hunks};

#[test]
fn a_fingerprint_is_the_same_in_every_version() {
    let findings = json!([
        {"path": "src/a.js", "quote": "first", "rule": "Odd", "evidence": "It is odd."},
        {"path": "src/a.js", "line": 30, "evidence": "Line 30 is odd."},
        {"path": "new.js", "line": 1, "evidence": "It is odd."},
        {"path": "new.js", "evidence": "It is odd."},
    ]);
    let repo = two_hunks();
    repo.commit(&[("new.js", "new();\n")]);
    let decided = decisions(&repo, "", &findings);
    let fingerprints = Vec::from_iter(decided.iter().map(|it| text(&it["fingerprint"])));
    assert_eq!(
        fingerprints,
        ["f9f1caa5dedd743f", "04b1988ef7d698ed", "c5a8c79392231fc7", "fab3aaaa21a6432a"]
    );
}

#[test]
fn a_finding_is_not_posted_again_after_a_shift_or_a_rename() {
    let repo = two_hunks();
    let findings = |path: &str, shift: u64| {
        let line = 10 + shift;
        let evidence = format!("Line {line}.");
        json!([
            {"path": path, "line": line, "quote": "first", "evidence": evidence},
            {"path": path, "line": 20 + shift, "evidence": "In the body."},
        ])
    };
    let first = review(&repo, "", &findings("src/a.js", 0));
    repo.write(".ephemeral/comments.json", first["comments"].to_string());
    repo.write(".ephemeral/body.txt", text(&first["body"]));
    repo.git(&["mv", "src/a.js", "src/b.js"]);
    repo.commit(&[("src/b.js", &format!("one();\ntwo();\n{}", rows(&EDITS)))]);

    let flags = "--posted .ephemeral/comments.json --posted .ephemeral/body.txt";
    let mut again = findings("src/b.js", 2);
    let new =
        json!({"path": "src/b.js", "line": 12, "quote": "first", "evidence": "Another fault."});
    again.as_array_mut().unwrap().push(new);
    let repeats: Vec<_> =
        decisions(&repo, flags, &again).iter().map(|it| it["repeat"].clone()).collect();
    assert_eq!(repeats, [true, true, false]);
    let second = review(&repo, flags, &again);
    assert_eq!((text(&second["body"]), list(&second["comments"]).len()), ("1 finding.", 1));
}

#[test]
fn the_same_words_in_another_place_are_new() {
    let files = [("a.js", "save();\ncharge();\n"), ("b.js", "load();\n"), ("c.js", "save();\n")];
    let repo = change(&[], &files);
    let finding = |path: &str, line: Option<u64>, evidence: &str| json!({"path": path, "line": line, "evidence": evidence});
    let unawaited = |path, line| finding(path, Some(line), "It is not awaited.");
    let cases: [(Value, Value, bool); 5] = [
        (unawaited("a.js", 1), unawaited("a.js", 1), true),
        (unawaited("a.js", 1), unawaited("a.js", 2), false),
        (unawaited("a.js", 1), unawaited("b.js", 1), false),
        (unawaited("a.js", 1), unawaited("c.js", 1), false),
        (finding("a.js", None, "No tests."), finding("b.js", None, "No tests."), false),
    ];
    for (earlier, later, is_repeat) in cases {
        repo.write(".ephemeral/posted.json", review(&repo, "", &earlier).to_string());
        let decided = decisions(&repo, "--posted .ephemeral/posted.json", &later);
        assert_eq!(decided[0]["repeat"], is_repeat, "{earlier} {later}");
    }
}

#[test]
fn an_error_from_github_is_not_a_list_of_no_comments() {
    let repo = two_hunks();
    for reply in [r#"[] {"message": "Bad credentials"}"#, r#"{"errors": [{"message": "No."}]}"#] {
        repo.write(".ephemeral/posted.json", reply);
        let ran = check(&repo, "--posted .ephemeral/posted.json --format json", &json!([]));
        assert_eq!((ran.status, ran.codes()), (1, vec!["unknown-format".into()]));
    }
}
