//! What a model says beside its findings, and of itself.

use serde_json::{Value, json};

use super::{check, column, list, result, review, two_hunks};

const FINDING: &str = r#"[{"path": "src/a.js", "line": 12, "quote": "first(edit)", "severity": "warning", "evidence": "Odd."}]"#;

#[test]
fn words_beside_the_findings_may_speak_of_them_and_of_no_other() {
    let repo = two_hunks();
    let codes = |words: &str| {
        let reply = json!(format!("{words}\n\n```json\n{FINDING}\n```\n"));
        check(&repo, "--fail-on critical --format json", &reply).codes()
    };
    for harmless in [
        "I read `src/a.js`. Ask if anything is unclear.",
        "It cites a.js:12, and the code is at `src/a.js:10`.",
        "**Critical:** none",
        "See https://example.com:8080/a.js, as of 10:30.",
    ] {
        assert_eq!(codes(harmless), [""; 0], "{harmless}");
    }
    for other in [
        "And `src/a.js:30` runs its input.",
        "And line 30 of src/a.js runs its input.",
        "[P0] It runs its input at src/a.js:10",
        r#"Also {"file": "old.js", "message": "Odd."}"#,
    ] {
        assert_eq!(codes(other), ["text-not-read"], "{other}");
    }
    assert_eq!(codes("I could not read the other files."), ["tool-failed"]);
}

#[test]
fn an_echo_of_the_prompt_is_no_review() {
    let repo = two_hunks();
    let prompt = crate::reviewproof(&repo, "prepare --base main --format prompt")
        .succeeded()
        .text()
        .to_owned();
    for (flags, after) in [("", ""), ("", "\n```json\n[]\n```\n"), ("--from codex", "")] {
        assert_eq!(check(&repo, flags, &json!(prompt.clone() + after)).status, 1, "{flags}{after}");
    }
}

#[test]
fn an_objection_with_no_finding_is_a_critical_one_on_the_whole_change() {
    let (repo, words) = (two_hunks(), "It runs its input.");
    for reply in [
        json!({"event": "REQUEST_CHANGES", "body": words, "comments": []}),
        json!({"findings": [], "overall_correctness": "patch is incorrect", "overall_explanation": words}),
        json!(format!("review:\n  key_issues_to_review: []\n  security_concerns: {words}\n")),
    ] {
        let decided = result(&repo, "", &reply)["decisions"].take();
        let facts =
            ["/code", "/finding/level", "/finding/text"].map(|it| column(list(&decided), it));
        assert_eq!(json!(facts), json!([["whole-change"], ["critical"], [words]]), "{reply}");
        assert!(review(&repo, "", &reply)["body"].to_string().contains(words));
    }
}

#[test]
fn a_warning_about_the_input_fails_only_with_strict() {
    let repo = two_hunks();
    let odd = json!([{"path": "src/a.js", "line": 10, "evidence": "Odd.", "fix": {"a": 1}}]);
    let ran = ["", "--strict"].map(|flags| check(&repo, &format!("{flags} --format json"), &odd));
    assert_eq!(ran.each_ref().map(|it| it.status), [0, 1]);
    assert_eq!(ran.map(|it| it.codes()), [["key-left-out"]; 2]);
}

#[test]
fn earlier_comments_are_a_list_or_have_a_marker() {
    let (repo, findings) = (two_hunks(), json!(FINDING));
    let comment = review(&repo, "", &findings)["comments"][0].take();
    let repeats = |posted: &str| {
        repo.write(".ephemeral/posted", posted);
        let ran = check(&repo, "--posted .ephemeral/posted --format json", &findings);
        ran.json()["result"]["decisions"][0]["repeat"].clone()
    };
    assert_eq!(repeats("[]"), false);
    assert_eq!(repeats(&format!("[]\n[{comment}]")), true);
    assert_eq!(repeats(comment["body"].as_str().unwrap()), true);
    let cut = &format!("[{comment}");
    for broken in
        ["", "<html>502</html>", "gh: Not Found", "{}", r#"{"message": "Bad credentials"}"#, cut]
    {
        assert_eq!(repeats(broken), Value::Null, "{broken}");
    }
}
