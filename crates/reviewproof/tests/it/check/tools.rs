//! What linters, compilers and formatters print. The files in `linters/` are the output of ESLint 9,
//! Pylint 4, tsc 5.9, gcc 12 and Ruff 0.17 for the change below.

use reviewproof_testkit::Scratch;
use serde_json::{Value, json};

use super::{change, check, column, decisions, list, rows, text, two_hunks};

const PYTHON: &str = "import os\n\n\ndef total(items):\n    unused = [1,2]\n    return sum(itms)\n";
const SCRIPT: &str = "\u{feff}// 💶\nexport function total(items) {\n  let sum = 0;\n  return sum + itms.length;\n}\n";
const TYPED: &str = "export function total(items: number[]): string {\n  const add: (a: string) => void = (a: number) => {};\n  return items.length;\n}\n";
const C: &str =
    "int tax(int sum);\n\nint total(int count) {\n  int unused;\n  return tax(count, 2);\n}\n";

fn shop() -> Scratch {
    change(
        &[],
        &[
            ("src/cart.py", PYTHON),
            ("src/cart.js", SCRIPT),
            ("src/cart.ts", TYPED),
            ("src/cart.c", C),
        ],
    )
}

/// The diagnostics, and of each finding its verdict, place, level and words.
fn read(repo: &Scratch, flags: &str, output: impl Into<Value>) -> String {
    let report = check(repo, &format!("{flags} --format json"), &output.into()).json();
    reviewproof_testkit::note_report(&report);
    let fault = |it: &Value| format!("! {} {}", text(&it["code"]), text(&it["message"]));
    let finding = |it: &Value| {
        let (finding, anchor) = (&it["finding"], &it["anchor"]);
        let place = anchor["path"].as_str().map(|path| format!("{path}:{}", anchor["line"]));
        let own = ["level", "rule", "text", "suggestion"].map(|key| finding[key].as_str());
        let words = [it["verdict"].as_str(), place.as_deref()].into_iter().chain(own).flatten();
        Vec::from_iter(words).join(" | ").replace('\n', "¶")
    };
    let decisions = report["result"]["decisions"].as_array().into_iter().flatten();
    Vec::from_iter(list(&report["diagnostics"]).iter().map(fault).chain(decisions.map(finding)))
        .join("\n")
}

#[test]
fn reports_are_told_by_their_shape() {
    let shop = shop();
    insta::assert_snapshot!(read(&shop, "", include_str!("linters/eslint.json")), @r"
    valid | src/cart.js:2 | critical | no-unused-vars | 'items' is defined but never used.
    valid | src/cart.js:3 | critical | prefer-const | 'sum' is never reassigned. Use 'const' instead. | ```suggestion¶  const sum = 0;¶```¶
    valid | src/cart.js:4 | critical | no-undef | 'itms' is not defined.
    ");
    insta::assert_snapshot!(read(&shop, "", include_str!("linters/eslint.xml")), @r"
    valid | src/cart.js:2 | critical | eslint.rules.no-unused-vars | 'items' is defined but never used. (no-unused-vars)
    valid | src/cart.js:3 | critical | eslint.rules.prefer-const | 'sum' is never reassigned. Use 'const' instead. (prefer-const)
    valid | src/cart.js:4 | critical | eslint.rules.no-undef | 'itms' is not defined. (no-undef)
    ");
    insta::assert_snapshot!(read(&shop, "", include_str!("linters/pylint.json")), @r"
    valid | src/cart.py:6 | critical | undefined-variable | Undefined variable 'itms'
    valid | src/cart.py:4 | warning | unused-argument | Unused argument 'items'
    valid | src/cart.py:5 | warning | unused-variable | Unused variable 'unused'
    valid | src/cart.py:1 | warning | unused-import | Unused import os
    ");
    let issue = json!({"FromLinter": "govet", "Text": "Unused.", "Severity": "", "SourceLines": ["x"],
        "Pos": {"Filename": "src/cart.c", "Line": 4, "Column": 7}});
    let linters = json!({"Linters": [{"Name": "govet", "Enabled": true}]});
    insta::assert_snapshot!(read(&shop, "", json!({"Issues": [issue], "Report": linters})), @r"
    valid | src/cart.c:4 | warning | govet | Unused.
    ");
    assert_eq!(read(&shop, "", json!({"Issues": null, "Report": linters})), "");
}

#[test]
fn text_is_read_as_the_caller_names_it() {
    let shop = shop();
    insta::assert_snapshot!(read(&shop, "--from lines", include_str!("linters/tsc.txt")), @r"
    valid | src/cart.ts:2 | critical | TS2322 | Type '(a: number) => void' is not assignable to type '(a: string) => void'.¶  Types of parameters 'a' and 'a' are incompatible.¶    Type 'string' is not assignable to type 'number'.
    valid | src/cart.ts:3 | critical | TS2322 | Type 'number' is not assignable to type 'string'.
    ");
    insta::assert_snapshot!(read(&shop, "--from lines", include_str!("linters/gcc.txt")), @r"
    valid | src/cart.c:5 | critical | too many arguments to function ‘tax’¶declared here
    valid | src/cart.c:4 | warning | unused variable ‘unused’ [-Wunused-variable]
    ");
    insta::assert_snapshot!(read(&shop, "--from diff", include_str!("linters/ruff.diff")), @r"
    valid | src/cart.py:5 | suggestion | format | The formatter writes this otherwise. | ```suggestion¶    unused = [1, 2]¶```¶
    ");
    for output in [include_str!("linters/gcc.txt"), include_str!("linters/ruff.diff")] {
        assert!(read(&shop, "", output).starts_with("! tool-failed"), "{output}");
    }
}

#[test]
fn a_line_keeps_its_severity_wherever_its_tool_writes_that() {
    let lines = "src/cart.py:6:15: E0602: Undefined variable\nsrc/cart.py:4:0: C0116: No docstring\n\
                 src/cart.py:1:8: F401 Unused import\nsrc/cart.js:4:16: Not defined. [Error/no-undef]\n\
                 src/cart.c:5: [CRITICAL] Too many arguments\n";
    let (shop, expected) = (
        shop(),
        "\
valid | src/cart.py:6 | critical | E0602 | Undefined variable
valid | src/cart.py:4 | suggestion | C0116 | No docstring
valid | src/cart.py:1 | warning | F401 | Unused import
valid | src/cart.js:4 | critical | Not defined. [Error/no-undef]
valid | src/cart.c:5 | critical | [CRITICAL] Too many arguments",
    );
    for saved in [lines.to_owned(), lines.replace('\n', "\r"), lines.replace(": ", ":\u{a0}")] {
        assert_eq!(read(&shop, "--from lines", &*saved), expected, "{saved:?}");
    }
}

#[test]
fn a_clean_run_is_clean_only_if_its_format_is_named() {
    let repo = two_hunks();
    for (from, output) in [
        ("lines", ""),
        ("lines", "Success: no issues found in 3 source files\n"),
        ("diff", "warning: The following rules have been removed\n\n25 files already formatted\n"),
        ("codex", "I found no fault in this change.\n"),
        ("gemini", "# Change summary: Two edits.\nNo issues found.\n"),
    ] {
        assert_eq!(read(&repo, &format!("--fail-on suggestion --from {from}"), output), "");
        assert!(read(&repo, "", output).starts_with('!'), "{output}");
    }
}

#[test]
fn a_tool_that_failed_is_not_clean() {
    let repo = two_hunks();
    let fatal = json!({"ruleId": null, "fatal": true, "severity": 2, "message": "Parsing error", "line": 1});
    let stopped = json!({"type": "fatal", "path": "a.py", "line": 1, "symbol": "fatal", "message": "No module", "message-id": "F0001"});
    let cases = [
        ("", json!([{"filePath": "old.js", "messages": [fatal]}])),
        ("", json!([stopped])),
        ("", json!({"Issues": [], "Report": {"Error": "Timeout exceeded"}})),
        (
            "",
            json!(
                "<checkstyle><file name=\"a\"><exception>Too deep</exception></file></checkstyle>"
            ),
        ),
        ("", json!("<checkstyle><file name=\"a\">")),
        ("", json!("<?xml version=\"1.0\"?><!DOCTYPE a [<!ENTITY b \"c\">]><checkstyle/>")),
        ("--from lines", json!("cc1: fatal error: a.c: No such file or directory\n")),
        ("--from lines", json!("sh: 1: tsc: not found\n")),
        ("--from lines", json!("src/a.js\n  10:1  error  No eval  no-eval\n")),
        ("--from lines", json!("old.py:1:0: F0001: No module (fatal)\n")),
        ("--from lines", json!("invalid-syntax: Expected a name\n --> old.py:1:5\n")),
        ("--from lines", json!("::error file=src/a.js,line=10::No eval\n")),
        (
            "",
            json!([{"filename": "old.py", "code": "E902", "message": "No such file", "location": {}, "end_location": {}}]),
        ),
        ("--from lines", json!([])),
        ("--from diff", json!("error: Failed to parse a.py:1:5: Expected an expression\n")),
        ("--from diff", json!("--- src/a.js\n+++ src/a.js\n@@ -10,2 +10,2 @@\n-first(edit);\n")),
        ("--from codex", json!("")),
        ("--from codex", json!("ERROR: You have hit your usage limit.\n")),
    ];
    let faults = cases.map(|(flags, output)| read(&repo, flags, output));
    insta::assert_snapshot!(faults.join("\n"), @r"
    ! tool-failed the reviewer failed: `old.js: Parsing error`
    ! tool-failed the reviewer failed: `a.py: No module`
    ! tool-failed the reviewer failed: `Timeout exceeded`
    ! tool-failed the reviewer failed: `a: Too deep`
    ! invalid-xml the XML cannot be read: it ends too soon
    ! invalid-xml the XML cannot be read: it has a DOCTYPE, which can declare entities
    ! tool-failed the reviewer failed: `cc1: fatal error: a.c: No such file or directory`
    ! tool-failed the reviewer failed: `sh: 1: tsc: not found`
    ! tool-failed the reviewer failed: `10:1  error  No eval  no-eval`
    ! tool-failed the reviewer failed: `old.py: No module (fatal)`
    ! tool-failed the reviewer failed: `old.py: invalid-syntax: Expected a name`
    ! tool-failed the reviewer failed: `::error file=src/a.js,line=10::No eval`
    ! tool-failed the reviewer failed: `old.py: No such file`
    ! unknown-format the findings are JSON or markup, and not what `from` names
    ! tool-failed the reviewer failed: `error: Failed to parse a.py:1:5: Expected an expression`
    ! invalid-diff this hunk does not have the lines that it announces
    ! tool-failed the reviewer did not finish: it has no finding and no words
    ! tool-failed the reviewer failed: `ERROR: You have hit your usage limit.`
    ");
}

#[test]
fn only_qodana_s_own_sanity_notes_leave_a_run_whole() {
    let repo = two_hunks();
    let log = |driver, kind| {
        let note = json!({"level": "error", "message": {"text": "Unresolved"}, "properties": {"qodanaKind": kind}});
        let invocation = json!({"executionSuccessful": true, "toolExecutionNotifications": [note]});
        json!({"runs": [{"tool": {"driver": {"name": driver}}, "invocations": [invocation], "results": []}]})
    };
    assert_eq!(read(&repo, "", log("QDJVM", "sanityFailure")), "");
    for failed in [log("CodeQL", "sanityFailure"), log("QDJVM", "inspectionFailure")] {
        assert_eq!(read(&repo, "", failed), "! tool-failed the reviewer failed: `Unresolved`");
    }
}

#[test]
fn a_formatter_s_edit_is_offered_only_on_changed_lines_that_are_as_it_saw_them() {
    let repo = two_hunks();
    let formatted = |edits: &[(usize, &str)]| {
        repo.write("src/a.js", rows(edits));
        let diff = repo.git(&["diff"]) + "\n";
        repo.git(&["checkout", "--quiet", "."]);
        diff
    };
    let diff =
        formatted(&[(8, "row_8 ();\n"), (10, "first(\n  edit,\n);\n"), (30, "second(edit);\n\n")]);
    insta::assert_snapshot!(read(&repo, "--from diff", &*diff), @r"
    invalid | suggestion | format | The formatter writes this otherwise.
    valid | src/a.js:10 | suggestion | format | The formatter writes this otherwise. | ```suggestion¶first(¶  edit,¶);¶```¶
    valid | src/a.js:31 | suggestion | format | The formatter writes this otherwise. | ```suggestion¶second(edit);¶¶row_31();¶```¶
    ");

    let stale = json!(diff.replace("-first(edit);", "-first(tide);"));
    let adjustments = column(&decisions(&repo, "--from diff", &stale), "/adjustments");
    assert_eq!(adjustments, json!([[], ["suggestion-disabled"], []]));
}

#[test]
fn ruff_s_safe_fix_is_offered() {
    let repo = change(&[("a", "")], &[("a.py", "é = f'a'\n")]);
    let at = |column| json!({"row": 1, "column": column});
    let comment = |applicability| {
        let fix = json!({"applicability": applicability, "edits": [{"content": "'a'", "location": at(5), "end_location": at(9)}]});
        let report = json!([{"filename": "a.py", "code": "F541", "message": "No field.", "location": at(5), "end_location": at(9), "fix": fix}]);
        text(&decisions(&repo, "", &report)[0]["comment"]).to_owned()
    };
    assert!(comment("safe").contains("```suggestion\né = 'a'\n```"));
    assert!(!comment("unsafe").contains("```"));
}
