use serde_json::json;

use crate::findings::tests::request;
use crate::findings::{CheckRequest, CheckResult, OutputFormat, check};
use crate::git::fake::FakeRepo;
use crate::{Input, Report};

fn report(text: &str) -> Report<CheckResult> {
    let repo = FakeRepo::new(&[("app/find.py", "def find():\n+    query(name)\n+    log()\n")]);
    let (findings, output) = (Input::bytes(text), Some(OutputFormat::GithubReview));
    check(&CheckRequest { findings, output, ..request() }, &repo.host())
        .unwrap_or_else(crate::Error::into_report)
}

/// The diagnostics, the review's opening, and each finding's lines, level and words.
fn read(text: &str) -> String {
    let report = report(text);
    let mut lines: Vec<_> =
        report.diagnostics.iter().map(|it| format!("! {} {}", it.code, it.message)).collect();
    if let Some(result) = report.result {
        lines.push(result.github_review.unwrap().body.lines().next().unwrap().to_owned());
        for decision in result.decisions {
            let (finding, place) =
                (decision.finding, decision.anchor.map(|it| it.place().lines.to_string()));
            let words =
                [finding.rule, Some(finding.text), finding.suggestion].into_iter().flatten();
            lines.push(format!(
                "{} {} {}",
                place.unwrap_or("-".into()),
                finding.level,
                words.collect::<Vec<_>>().join(" | ").replace('\n', "¶")
            ));
        }
    }
    lines.join("\n")
}

#[test]
fn each_reviewer_is_read_with_all_its_words() {
    let path = "app/find.py";
    let cases = [
        (
            json!({"findings": [{"title": "[P1] Bind it", "body": "Unescaped.", "priority": 1, "confidence_score": 0.9,
                "code_location": {"absolute_file_path": "/ci/app/find.py", "line_range": {"start": 2, "end": 3}}}],
                "overall_correctness": "patch is incorrect", "overall_explanation": "One fault."}),
            "One fault.\n2-3 critical [P1] Bind it¶¶Unescaped.",
        ),
        (
            json!({"findings": [{"file": path, "line": 2, "severity": "HIGH", "category": "sql", "description": "Unescaped.",
                "exploit_scenario": "A quote.", "recommendation": "Bind it."}], "analysis_summary": {"files_reviewed": 1}}),
            "1 finding.\n2 critical sql | Unescaped.¶¶A quote. | Bind it.",
        ),
        (
            json!({"level": "high", "findings": [{"file": path, "line": 2, "summary": "It is unescaped.", "short_summary": "Injection",
                "failure_scenario": "A quote.", "verdict": "CONFIRMED"}]}),
            "1 finding.\n2 warning Injection¶¶It is unescaped.¶¶A quote.",
        ),
        (
            json!({"status": "success", "summary": "Fine.", "comments": [{"path": path, "content": "Unescaped.",
                "existing_code": "query(name)", "suggestion_code": "bound(name)", "start_line": 0, "end_line": 0}]}),
            "Fine.\n2 warning Unescaped. | ```suggestion¶    bound(name)¶```¶",
        ),
        (
            json!({"codeSuggestions": [{"relevantFile": path, "suggestionContent": "Unescaped.", "oneSentenceSummary": "Bind it",
                "relevantLinesStart": 2, "relevantLinesEnd": 2, "label": "security", "severity": "low", "language": "python"}]}),
            "1 finding.\n2 suggestion security | Bind it¶¶Unescaped.",
        ),
        (
            json!({"findings": [{"path": null, "title": "No tests", "explanation": "Add one."},
                {"path": path, "title": "Quiet", "explanation": "Say more.", "snippet": "log()"}], "summary": "Two."}),
            "Two.\n- warning No tests¶¶Add one.\n3 warning Quiet¶¶Say more.",
        ),
        (
            json!({"issues": [{"location": "app/find.py:2", "message": "Unescaped."}, {"filePath": path, "lines": [2, 3], "text": "Both."}]}),
            "2 findings.\n2 warning Unescaped.\n2-3 warning Both.",
        ),
        (
            json!([{"path": path, "line": 2, "title": "Injection", "body": "Unescaped. Bind it.", "why": "Unescaped.", "recommendation": "Test it."}]),
            "1 finding.\n2 warning Injection¶¶Unescaped. Bind it. | Test it.",
        ),
    ];
    for (input, expected) in cases {
        assert_eq!(read(&input.to_string()), expected);
    }
}

#[test]
fn reviews_in_text_are_read() {
    let cases = [
        (
            "One fault.\n\nFull review comments:\n\n- [P1] Bind it — /ci/app/find.py:2-3\n  Unescaped.\n  ```\n  - [P0] a — b:1\n  ```\n",
            "One fault.\n2-3 critical Bind it¶¶Unescaped.¶```¶- [P0] a — b:1¶```",
        ),
        (
            "# Change summary: a search.\n\n## File: app/find.py\n### L2: [LOW] Bind it\n\nUnescaped.\n```json\n[]\n```\n## File: app/find.py\nNo tests.",
            "a search.\n2 suggestion Bind it¶¶Unescaped.¶```json¶[]¶```\n- warning No tests.",
        ),
        (
            "```yaml\nreview:\n  security_concerns: |\n    No\n  key_issues_to_review:\n  - relevant_file: |\n      app/find.py\n    issue_header: Injection\n    issue_content: |\n      ```\n      x\n      ```\n    start_line: 2\n```",
            "1 finding.\n2 warning Injection¶¶```¶x¶```",
        ),
        (
            "code_suggestions:\n- &one {relevant_file: app/find.py, existing_code: log(), suggestion_content: Quiet.}\n- *one\n```",
            "1 finding.\n3 warning Quiet.\n3 warning Quiet.",
        ),
        (
            "{\"type\": \"status\"}\n{\"type\": \"finding\", \"severity\": \"trivial\", \"fileName\": \"app/find.py\", \"codegenInstructions\": \"Bind it.\", \"suggestions\": [\"a\\nb\"]}\n{\"type\": \"complete\", \"findings\": 1}",
            "1 finding.\n- suggestion Bind it. | ```¶a¶b¶```",
        ),
    ];
    for (input, expected) in cases {
        assert_eq!(read(input), expected);
    }
}

#[test]
fn a_review_saved_from_a_terminal_reads_as_the_plain_one() {
    for plain in [
        "One fault.\n- [P1] Bind it — app/find.py:2-3\n  Unescaped.\n- [P3] Say more — app/find.py:3\n",
        "## File: app/find.py\n### L2: [LOW] Bind it\n```\n### L3: [HIGH] Only code\n```\n",
    ] {
        let expected = read(plain);
        assert!(expected.contains("Bind it") && !expected.starts_with('!'), "{expected}");
        for code in ["\x1b[1m", "\x1b[m", "\x1b[38;5;208m", "\x1b[38:2::1:2:3m", "\x1b[K"] {
            for (at, _) in plain.char_indices() {
                let coloured = [&plain[..at], code, &plain[at..]].concat();
                assert_eq!(read(&coloured), expected, "{coloured:?}");
            }
        }
    }
}

#[test]
fn a_reviewer_that_failed_never_passes_as_a_clean_one() {
    let note = json!([{"level": "error", "message": {"text": "Cannot parse"}}]);
    let cases = [
        (json!({"type": "error", "message": "Overloaded"}), "failed: `Overloaded`"),
        (json!({"error": {"message": "No key"}}), "failed: `No key`"),
        (
            json!({"status": "completed_with_errors", "comments": []}),
            "failed: `completed_with_errors`",
        ),
        (
            json!([{"type": "status"}, {"type": "heartbeat"}]),
            "did not finish: its stream has no `complete` event",
        ),
        (json!({"runs": []}), "did not finish"),
        (
            json!({"runs": [{"results": [{}], "invocations": [{"executionSuccessful": false}]}]}),
            "did not finish",
        ),
        (
            json!({"runs": [{"results": [], "invocations": [{"toolConfigurationNotifications": note}]}]}),
            "failed: `Cannot parse`",
        ),
    ];
    for (input, expected) in cases {
        assert_eq!(read(&input.to_string()), format!("! tool-failed the reviewer {expected}"));
    }
}

#[test]
fn what_is_not_understood_is_named_once() {
    let finding = json!({"path": "app/find.py", "observation": "Odd.", "at_line": 2, "severity": "spicy", "fix": {"a": 1}});
    let input = json!({"findings": [finding, finding], "nits": [{"file": "a", "text": "b"}]});
    let expected = "\
! key-not-read the key `observation` is not read
! key-not-read the key `at_line` is not read
! key-not-read the key `nits` is not read, and seems to hold findings
! unknown-severity the severity `spicy` is not known, so it counts as `critical`
! key-left-out the key `fix` is not read";
    assert_eq!(read(&input.to_string()), expected);
}

#[test]
fn each_text_of_a_finding_is_posted_or_its_key_is_named() {
    let keys = [
        "title",
        "body",
        "evidence",
        "why",
        "summary",
        "impact",
        "recommendation",
        "suggestion",
        "note",
        "observation",
    ];
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let mut finding = json!({"path": "app/find.py", "line": 2, "message": "Odd."});
        let given: Vec<_> = keys.iter().filter(|_| rng.u8(..3) == 0).collect();
        given.iter().for_each(|key| finding[key] = format!("the {key}.").into());

        let result = report(&finding.to_string()).result.unwrap();

        let (posted, unread) =
            (&result.github_review.unwrap().comments[0].body, &result.decisions[0].finding.unread);
        for key in given {
            assert_ne!(
                posted.contains(&format!("the {key}.")),
                unread.contains(&key.to_string()),
                "{key}: {finding}"
            );
        }
    }
}

#[test]
fn a_yaml_alias_is_read_as_what_it_stands_for() {
    let aliased = "findings:\n- {path: &file app/find.py, line: &lines [2, 3], &key text: Unbound.}\n\
                   - {path: *file, line: *lines, *key : Noisy.}\n";
    let plain = json!({"findings": [
        {"path": "app/find.py", "line": [2, 3], "text": "Unbound."},
        {"path": "app/find.py", "line": [2, 3], "text": "Noisy."},
    ]});
    assert_eq!(report(aliased).result.unwrap().decisions.len(), 2);
    assert_eq!(read(aliased), read(&plain.to_string()));
}

#[test]
fn yaml_has_bounds_and_its_faults_have_lines() {
    let level = |(name, inner): (char, char)| {
        format!("{name}: &{name} [{}]\n", format!("*{inner},").repeat(9))
    };
    let bomb = String::from("a: &a [x]\n") + &('b'..='m').zip('a'..).map(level).collect::<String>();
    let deep = format!("a: {}", "[".repeat(200) + &"]".repeat(200));
    for (input, code, line) in [
        (&*bomb, "limit-exceeded", None),
        (&deep, "limit-exceeded", None),
        ("Here:\n```yaml\nfindings:\n- path: a\n  text: it: breaks\n```", "invalid-yaml", Some(5)),
        ("findings:\n\n- line: 3\n", "missing-key", Some(3)),
        ("```yaml\n# nothing\n```", "invalid-yaml", Some(2)),
        ("findings:\n- ? [a]\n  : b\n", "invalid-yaml", Some(2)),
        ("findings:\n- *nope\n", "invalid-yaml", Some(2)),
    ] {
        let faults = report(input).diagnostics;
        assert_eq!(
            Vec::from_iter(faults.iter().map(|it| (it.code.as_str(), it.line))),
            [(code, line)]
        );
    }
}

#[test]
fn a_sarif_result_counts_at_each_of_its_locations() {
    let at = |path, line| json!({"physicalLocation": {"artifactLocation": {"uri": path}, "region": {"startLine": line}}});
    let fix = json!([{"artifactChanges": [{"artifactLocation": {"uri": "app/find.py"}, "replacements": [
        {"deletedRegion": {"startLine": 2, "startColumn": 5, "endColumn": 10}, "insertedContent": {"text": "bound"}},
        {"deletedRegion": {"charOffset": 32, "charLength": 3}, "insertedContent": {"text": "warn"}}]}]}]);
    let results = json!([
        {"message": {"text": "From [this \\[input\\]](1), {{a}}."}, "locations": [at("gone.py", 1), at("app/find.py", 3)]},
        {"message": {"text": "Fine."}, "kind": "pass"},
        {"message": {"text": "Both."}, "locations": [at("app/find.py", 2)], "fixes": fix},
    ]);
    let expected = "2 findings.\n3 warning From this [input], {a}.\n2-3 warning Both. | ```suggestion¶    bound(name)¶    warn()¶```¶";
    assert_eq!(read(&json!({"runs": [{"results": results}]}).to_string()), expected);
}
