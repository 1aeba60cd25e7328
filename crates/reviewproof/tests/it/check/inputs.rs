//! Each format of findings.

use serde_json::{Value, json};

use super::{change, check, column, decisions, list, outline, outlines, rows, text, two_hunks};

#[test]
fn plain_findings_come_in_any_wrapping() {
    let repo = two_hunks();
    let one = json!({"path": "src/a.js", "line": "10"});
    let other = json!({"path": "src/a.js", "startLine": 29, "line": 30.5});
    for input in [
        json!([one, other]),
        json!(format!("\u{feff}{one}\r\n{other}")),
        json!(format!("I found:\n```json\n[{one}, {other}]\n```\n")),
        json!({"pullRequest": {"base": "main"}, "findings": [one, other]}),
        json!({"args": {"findings": [one, other]}}),
        json!({"schema": "play-review/findings/v1", "findings": [one], "carry_forward": [other]}),
        json!({"event": "COMMENT", "body": "", "comments": [one, other]}),
    ] {
        let expected = ["valid unconfirmed RIGHT:10", "valid unconfirmed RIGHT:29-30"];
        assert_eq!(outlines(&repo, "", &input), expected, "{input}");
    }
}

#[test]
fn a_critic_lowers_the_level() {
    let finding = |critic| json!({"path": "src/a.js", "severity": "Blocking", "critic": critic});
    let envelope = json!({"findings": (["VALID", "DOWNGRADE", "INVALID"].map(finding))});
    let levels = column(&decisions(&two_hunks(), "", &envelope), "/finding/level");
    assert_eq!(levels, json!(["critical", "suggestion", "none"]));
}

#[test]
fn a_position_counts_through_hunks_and_their_headers() {
    let comment = |position| json!({"path": "src/a.js", "position": position, "body": "Why?"});
    let review = json!({"comments": ([1, 4, 5, 8, 9, 10, 17, 18].map(comment))});
    let decided = decisions(&two_hunks(), "", &review);
    let lines = json!(["7", "10", "10", "13", null, "27", "33", null]);
    assert_eq!(column(&decided, "/finding/lines"), lines);
    assert_eq!(column(&decided[1..3], "/anchor/side"), json!(["LEFT", "RIGHT"]));
    assert_eq!(column(&decided[..7], "/repeat"), json!(vec![false; 7]));
}

#[test]
fn what_is_not_findings_never_passes_as_none() {
    let repo = two_hunks();
    for clean in [
        json!([]),
        json!({"commit_id": "", "body": "Fine.", "comments": [], "owner": "example", "pull_number": 3}),
        json!({"runs": [{"results": []}]}),
        json!({"runs": [{"invocations": [{"executionSuccessful": true}]}]}),
    ] {
        assert!(decisions(&repo, "", &clean).is_empty());
    }
    for (input, code) in [
        (json!(""), "invalid-json"),
        (json!({}), "unknown-format"),
        (json!([7]), "unknown-format"),
        (json!([{"line": 3}]), "missing-key"),
        (json!({"message": "Not Found", "documentation_url": ""}), "missing-key"),
        (json!({"source": "gpt", "nits": [{"path": "src/a.js"}]}), "unknown-format"),
        (json!({"commit_id": "", "nits": [{"path": "src/a.js"}]}), "unknown-format"),
        (json!({"message": "Done.", "nits": [{"path": "src/a.js"}]}), "unknown-format"),
        (json!({"type": "error", "message": "Overloaded"}), "tool-failed"),
        (json!({"path": "src/a.js", "findings": [{"line": 3}]}), "missing-key"),
        (json!({"commit_id": "", "body": "Fine."}), "tool-failed"),
        (json!({"runs": [{}]}), "tool-failed"),
        (json!({"runs": [{"results": null}]}), "tool-failed"),
        (json!({"runs": [{"invocations": [{"executionSuccessful": false}]}]}), "tool-failed"),
    ] {
        let ran = check(&repo, "--format json", &input);
        assert_eq!((ran.status, ran.codes()), (1, vec![code.into()]), "{input}");
    }
}

#[test]
fn findings_about_another_commit_get_a_warning() {
    let repo = two_hunks();
    let input = json!({"headSha": repo.git(&["rev-parse", "main"]), "findings": []});
    assert_eq!(check(&repo, "--format json", &input).succeeded().codes(), ["other-commit"]);
}

#[test]
fn findings_on_an_empty_change_get_a_warning() {
    let ran = check(&two_hunks(), "--head main --format json", &json!({"path": "src/a.js"}));
    assert_eq!(ran.succeeded().codes(), ["empty-change"]);
}

#[test]
fn what_one_document_says_holds_for_its_own_findings_alone() {
    let repo = change(&[("a.md", &rows(&[]))], &[("a.md", &rows(&[(1, "```\nx\n```\n")]))]);
    let (fenced, by_line) =
        (json!({"path": "a.md", "quote": "x"}), json!({"path": "a.md", "line": 20}));
    let input = json!([
        {"findings": [fenced]},
        {"streamLabel": "style", "findings": [fenced]},
        by_line,
        {"location": {"path": "a.md", "range": {"start": {"line": 20}}}},
    ]);
    let expected = [
        "valid located RIGHT:2",
        "invalid inside-code-fence",
        "valid unconfirmed",
        "invalid pre-existing",
    ];
    assert_eq!(outlines(&repo, "", &input), expected);
}

#[test]
fn a_made_id_is_never_a_given_one() {
    let input = json!([{"path": "pr"}, {"path": "pr", "id": "F1"}, {"path": "pr"}]);
    assert_eq!(column(&decisions(&two_hunks(), "", &input), "/id"), json!(["F1+", "F1", "F3"]));
}

#[test]
fn inputs_share_no_id_and_none_grows_with_their_number() {
    let repo = two_hunks();
    let twice = json!(vec![json!({"path": "pr", "id": "A"}); 2]);
    let request = json!({"findings": twice, "more_findings": vec![&twice; 3], "base": "main"});
    let report = super::pipe(&repo, "call check", &request).succeeded().json();
    let ids = json!(["A", "A", "A+", "A+", "A+2", "A+2", "A+3", "A+3"]);
    assert_eq!(column(list(&report["result"]["decisions"]), "/id"), ids);
}

#[test]
fn a_text_is_read_under_its_usual_names_and_never_posted_empty() {
    let repo = two_hunks();
    let input = json!([
        {"path": "pr", "title": "Slow", "issue": "It loops.", "recommendation": "Cache it."},
        {"path": "pr", "body": "Whole.", "title": "Part", "recommendation": "Part."},
        {"path": "pr", "rule": "Only a rule", "recommendation": [], "issue": 7, "findings": []},
        {"message": "Nowhere.", "severity": "ERROR", "unknown": 1},
    ]);
    let written = check(&repo, "--format rdjson", &input).succeeded().json();
    let expected = json!([
        "Slow\n\nIt loops.\n\nCache it.",
        "Part\n\nWhole.\n\nPart.",
        "Only a rule",
        "Nowhere."
    ]);
    assert_eq!(column(list(&written["diagnostics"]), "/message"), expected);
}

#[test]
fn sarif_places_are_resolved() {
    let repo = change(&[], &[("src/my file.js", "😀😀\nb\nc\n")]);
    let result = |artifact: Value, region: Value| json!({"locations": [{"physicalLocation": {"artifactLocation": artifact, "region": region}}]});
    let listed = || json!({"index": 0});
    let run = |column_kind| {
        json!({"runs": [{
            "columnKind": column_kind,
            "originalUriBaseIds": {"SRC": {"uri": "src/", "uriBaseId": "ROOT"}, "ROOT": {}},
            "artifacts": [{"location": {"uri": "my%20file.js", "uriBaseId": "SRC"}}],
            "results": [
                result(listed(), json!({"charOffset": 3, "charLength": 2})),
                result(listed(), json!({"byteOffset": 9, "byteLength": 99})),
                result(listed(), json!({"startLine": 1, "endLine": 3, "endColumn": 1})),
                result(listed(), json!({"startLine": 1, "snippet": {"text": "c"}})),
                result(json!({"uri": "file:///C:/x/src/my file.js"}), json!({"startLine": 2})),
                result(listed(), json!({"byteOffset": 13})),
                result(listed(), json!({"byteOffset": 14})),
            ],
        }]})
    };
    let decided = decisions(&repo, "", &run("utf16CodeUnits"));
    assert_eq!(column(&decided, "/finding/lines"), json!(["1", "2-3", "1-2", "1", "2", "3", null]));
    assert_eq!(column(&decided, "/anchor/line"), json!([1, 3, 2, 3, 2, 3, null]));
    assert_eq!(decisions(&repo, "", &run("unicodeCodePoints"))[0]["finding"]["lines"], "2");
}

#[test]
fn sarif_levels_messages_and_suppressions_are_resolved() {
    let rule = |id| {
        json!({"id": id, "defaultConfiguration": {"level": "note"},
            "messageStrings": {"m": {"text": "{{{1}}} before {0}"}}})
    };
    let log = json!({"runs": [{
        "tool": {"driver": {"rules": [rule("A"), rule("B")]}},
        "invocations": [{"ruleConfigurationOverrides": [
            {"descriptor": {"index": 1}, "configuration": {"level": "error"}},
        ]}],
        "results": [
            {"ruleIndex": 0, "message": {"id": "m", "arguments": ["x", "y"]}},
            {"ruleId": "B", "suppressions": [{"status": "rejected"}]},
            {"ruleId": "B", "level": "warning", "suppressions": [{"status": "accepted"}]},
            {"ruleId": "B", "kind": "review", "suppressions": [{"kind": "inSource"}]},
            {"ruleId": "C", "baselineState": "absent"},
        ],
    }]});
    let decided = decisions(&two_hunks(), "", &log);
    assert_eq!(decided[0]["finding"]["text"], "{y} before x");
    let levels = json!(["note", "error", "warning", "none", "warning"]);
    assert_eq!(column(&decided, "/finding/severity"), levels);
    let (kept, dropped) = ("whole-change", "suppressed-at-source");
    assert_eq!(column(&decided, "/code"), json!([kept, kept, dropped, dropped, dropped]));
}

#[test]
fn rdjson_is_read_as_protobuf_writes_it_and_written_for_reviewdog() {
    let repo = two_hunks();
    let diagnostic = |start: Value, end: Value| {
        json!({"message": "Odd.", "severity": 1, "code": {"value": "R1"}, "unknown": 0,
            "location": {"path": "src/a.js", "range": {"start": start, "end": end}}})
    };
    let diagnostics = [
        diagnostic(json!({"line": 9}), json!({"line": 11})),
        diagnostic(json!({"line": 9, "column": 2}), json!({"line": 11, "column": 1})),
        diagnostic(json!({"line": 20}), json!({})),
    ];
    let lines = json!(diagnostics.each_ref().map(Value::to_string).join("\n"));
    for input in [&json!({"diagnostics": diagnostics}), &lines] {
        let expected =
            ["valid located RIGHT:9-11", "valid located RIGHT:9-10", "invalid pre-existing"];
        assert_eq!(outlines(&repo, "", input), expected);
    }
    assert_eq!(outlines(&repo, "--trust-lines=false", &lines)[2], "valid unconfirmed");
    assert!(decisions(&repo, "", &json!({"source": {"name": "clean"}})).is_empty());

    let written = check(&repo, "--format rdjson", &lines).succeeded().json();
    let first = json!({"message": "Odd.", "severity": "ERROR", "code": {"value": "R1"},
        "location": diagnostics[0]["location"]});
    assert_eq!(written["diagnostics"][0], first);
    assert_eq!(decisions(&repo, "", &written).len(), 2);
}

/// The files are the output of ruff 0.17 and ESLint 9, without their long descriptions.
#[test]
fn linters_are_read() {
    let python = "import os\n\n\ndef total(items):\n    unused = 0\n    return sum(items)\n";
    let script = "export function total(items) {\n  const unused = 0;\n  debugger;\n  return itms.length;\n}\n";
    let repo = change(
        &[("src/größe.py", &python.replace("sum", "max"))],
        &[("src/größe.py", python), ("src/my cart.js", script)],
    );
    let ruff = ["F401 invalid pre-existing path", "F841 valid located RIGHT:5 path"];
    let eslint = [
        "no-unused-vars valid located RIGHT:1 path",
        "no-unused-vars valid located RIGHT:2 path",
        "no-undef valid located RIGHT:4 path",
        "no-debugger invalid suppressed-at-source path",
    ];
    for (output, expected) in [
        (include_str!("linters/ruff.sarif"), &ruff[..]),
        (include_str!("linters/ruff.rdjson"), &ruff),
        (include_str!("linters/eslint.sarif"), &eslint),
        (include_str!("linters/eslint.rdjson"), &eslint[..3]),
    ] {
        let describe = |it: &Value| format!("{} {}", text(&it["finding"]["rule"]), outline(it));
        assert_eq!(
            Vec::from_iter(decisions(&repo, "", &json!(output)).iter().map(describe)),
            expected
        );
    }
    let fixed = decisions(&repo, "", &json!(include_str!("linters/ruff.rdjson")));
    assert_eq!(fixed[1]["finding"]["suggestion"], "```suggestion\n```\n");
}
