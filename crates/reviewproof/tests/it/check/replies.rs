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
        "### Critical issues\n\nNone found.",
        "Files read:\n- src/a.js (lines 28-32)",
        "Verdict: REQUEST_CHANGES",
        "See https://example.com:8080/a.js, as of 10:30.",
    ] {
        assert_eq!(codes(harmless), [""; 0], "{harmless}");
    }
    for other in [
        "And `src/a.js:30` runs its input.",
        "And line 30 of src/a.js runs its input.",
        "[P0] It runs its input at src/a.js:10",
        "### Critical issues\n\nIt runs its input.",
        "| Critical | It runs its input |",
        r#"Also {"file": "old.js", "message": "Odd."}"#,
    ] {
        assert_eq!(codes(other), ["text-not-read"], "{other}");
    }
    assert_eq!(codes("I could not read the other files."), ["tool-failed"]);
}

#[test]
fn an_empty_list_is_not_clean_beside_a_verdict_or_a_count() {
    let repo = two_hunks();
    let codes = |reply: Value| check(&repo, "--fail-on critical --format json", &reply).codes();
    let beside = |words: &str| json!(format!("{words}\n\n```json\n[]\n```\n"));
    for clean in [
        beside("Error handling looks good.\nThe rate limit is right, and bad input is rejected."),
        beside("Issues found: none. Changes requested: 0"),
        json!({"findings": [], "status": "no_issues_found", "counts": {"critical": 0}}),
    ] {
        assert_eq!(codes(clean.clone()), [""; 0], "{clean}");
    }
    for objecting in [
        beside("**Verdict:** REQUEST_CHANGES"),
        beside("Decision: reject"),
        json!({"findings": [], "summary": "It runs its input. Do not merge."}),
        json!({"findings": [], "recommendation": "do_not_merge"}),
        json!({"findings": [], "counts": {"critical": 1}}),
    ] {
        assert_eq!(codes(objecting.clone()), ["text-not-read"], "{objecting}");
    }
}

#[test]
fn an_empty_list_is_clean_only_beside_flags_and_files_that_are_known_to_be_harmless() {
    let repo = two_hunks();
    let codes = |mut reply: Value| {
        reply["findings"] = json!([]);
        check(&repo, "--fail-on critical --format json", &reply).codes()
    };
    for harmless in [
        json!({"is_complete": true, "lgtm": true, "safe_to_merge": true}),
        json!({"hasIssues": false, "issues_found": false, "errors": 0}),
        json!({"review_status": "completed", "final_verdict": "approve"}),
        json!({"files_reviewed": ["src/a.js"], "checkedFiles": ["src/a.js"], "not_seen": []}),
        json!({"model": "large", "tags": ["style"], "security_concerns": "No obvious security concerns."}),
    ] {
        assert_eq!(codes(harmless.clone()), [""; 0], "{harmless}");
    }
    for doubtful in [
        json!({"is_complete": false}),
        json!({"safe_to_merge": false}),
        json!({"has_blockers": true}),
        json!({"gave_up": true}),
        json!({"review_status": "aborted"}),
        json!({"final_verdict": "nope"}),
        json!({"files_not_reviewed": ["src/a.js"]}),
        json!({"too_large": [{"name": "src/a.js"}]}),
        json!({"error": 500}),
    ] {
        assert_eq!(codes(doubtful.clone()), ["key-not-read"], "{doubtful}");
    }
    let concern = json!({"findings": [], "security_concerns": "No escaping causes problems"});
    assert_eq!(result(&repo, "", &concern)["decisions"][0]["finding"]["level"], "critical");
}

#[test]
fn a_severity_in_a_finding_s_first_line_is_its_own() {
    let repo = two_hunks();
    for (words, level) in [
        ("🔴 Critical: it runs its input.", "critical"),
        ("It runs its input (blocker).\nSo do not.", "critical"),
        ("**Note:** it runs its input (critical).", "critical"),
        ("**Non-blocking:** an odd name.", "suggestion"),
        ("It calls `critical` on the critical path.", "warning"),
    ] {
        let comment = json!([{"path": "src/a.js", "line": 10, "body": words}]);
        assert_eq!(
            result(&repo, "", &comment)["decisions"][0]["finding"]["level"],
            level,
            "{words}"
        );
    }
}

#[test]
fn a_blocker_in_an_earlier_message_of_a_run_is_not_lost() {
    let repo = two_hunks();
    let run = |events: [Value; 3]| {
        let stream = String::from_iter(events.map(|event| format!("{event}\n")));
        let ran = check(&repo, "--fail-on critical --format json", &json!(stream));
        (ran.status, ran.codes().contains(&"text-not-read".to_owned()))
    };
    let codex = |first: &str| {
        let message = |text| json!({"type": "item.completed", "item": {"type": "agent_message", "text": text}});
        run([message(first), message("[]"), json!({"type": "turn.completed"})])
    };
    let claude = |part: Value, reply: &str| {
        let turn = |part| json!({"type": "assistant", "message": {"content": [part]}});
        let end = json!({"type": "result", "subtype": "success", "result": reply});
        run([turn(part), turn(json!({"type": "text", "text": reply})), end])
    };
    let blocker = FINDING.replace("warning", "critical");
    let reports = |findings: &str| {
        let findings: Value = serde_json::from_str(findings).unwrap();
        json!({"type": "tool_use", "name": "ReportFindings", "input": {"findings": findings}})
    };

    assert_eq!(codex("I will read src/a.js:30 for critical faults."), (0, false));
    assert_eq!(codex(&blocker), (1, true));
    assert_eq!(claude(json!({"type": "text", "text": "[P0] It runs its input"}), "[]"), (1, true));
    assert_eq!(claude(reports("[]"), "I found nothing."), (0, false));
    assert_eq!(claude(reports(&blocker), "I found one fault."), (1, false));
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
