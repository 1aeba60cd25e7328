//! When a finding is dropped, and when it is in doubt.

use serde_json::json;

use super::{change, check, decisions, diff_flag, expect, outlines, rows, text, two_hunks};

const RULES: &str = "\
## Rules
### 1. Product or area identified (warning) — path: \"pr\"
### 2. Description explains the work (warning) — path: \"pr\"
## Severities
### Emoji
";

#[test]
fn a_file_that_is_removed_missing_or_empty_has_findings_only_on_deleted_lines() {
    let repo = change(&[("gone.js", "gone();\n"), ("bare.js", "bare();\n")], &[("bare.js", "")]);
    repo.git(&["rm", "--quiet", "gone.js"]);
    repo.commit(&[]);
    let cases = json!([
        [{"path": "gone.js", "line": 1}, "invalid file-removed"],
        [{"path": "gone.js", "quote": "gone();"}, "valid located LEFT:1"],
        [{"path": "bare.js", "quote": "bare();"}, "valid located LEFT:1"],
        [{"path": "never.js"}, "invalid file-missing"],
        [{"path": "../../etc/hosts"}, "invalid file-missing"],
        [{"path": "bare.js"}, "invalid file-empty"],
        [{"path": "pr"}, "valid whole-change"],
    ]);
    expect(&repo, "", cases);
}

#[test]
fn only_a_quotation_can_be_absent() {
    let cases = json!([
        [{"line": 10, "quote": "third(edit);"}, "invalid quotation-absent"],
        [{"line": 10, "evidence": "It lacks `third(edit)`."}, "valid unconfirmed RIGHT:10"],
        [{"line": 4000, "quote": "first(edit);"}, "valid located RIGHT:10 moved"],
        [{"quote": "  first(edit);\r\n\trow_11();"}, "valid located RIGHT:10-11"],
        [{"quote": "first(...row_12"}, "valid located RIGHT:10-12"],
        [{"quote": "row_12...first("}, "invalid quotation-absent"],
    ]);
    expect(&two_hunks(), "", cases);
}

#[test]
fn a_change_that_has_no_hunks_leaves_doubt() {
    let repo = change(&[("src/a.js", "\0\nold\n")], &[("src/a.js", "\0\nnew\n")]);
    let cases = json!([
        [{"quote": "new"}, "valid unconfirmed"],
        [{"quote": "old"}, "valid unconfirmed"],
        [{"quote": "neither"}, "valid unconfirmed"],
    ]);
    expect(&repo, "", cases);
}

#[test]
fn what_a_diff_does_not_show_is_in_doubt() {
    let repo = two_hunks();
    let cases = json!([
        [{"quote": "row_20();"}, "valid unconfirmed"],
        [{"line": 10, "quote": "third(edit);"}, "valid unconfirmed RIGHT:10"],
        [{"line": 12, "quote": "first(edit);"}, "valid located RIGHT:10 moved"],
        [{"path": "old.js"}, "invalid pre-existing"],
    ]);
    expect(&repo, diff_flag(&repo), cases);
    let by_tool = json!([[{"line": 20, "quote": "row_"}, "invalid pre-existing"]]);
    expect(&repo, &format!("{} --trust-lines", diff_flag(&repo)), by_tool);

    let files = json!([
        {"filename": "big.js", "status": "modified", "additions": 9000, "deletions": 1},
        {"filename": "gone.js", "status": "removed"},
        {"filename": "new.js", "status": "added", "patch": "@@ -0,0 +1 @@\n+new();"},
    ]);
    repo.write(".ephemeral/files.json", files.to_string());
    let cases = json!([
        [{"path": "big.js", "line": 1, "quote": "big();"}, "valid unconfirmed"],
        [{"path": "gone.js"}, "invalid file-removed"],
        [{"path": "new.js", "quote": "new();"}, "valid located RIGHT:1"],
        [{"path": "new.js", "quote": "old();"}, "invalid quotation-absent"],
    ]);
    expect(&repo, "--diff .ephemeral/files.json --trust-lines", cases);

    let file = |number| json!({"filename": format!("{number}.js"), "status": "modified"});
    repo.write(".ephemeral/files.json", json!(Vec::from_iter((0..3000).map(file))).to_string());
    expect(&repo, "--diff .ephemeral/files.json", json!([[{"line": 1}, "valid unconfirmed"]]));
}

#[test]
fn an_unhandled_rejection_stands_and_a_handled_one_is_left_to_a_judge() {
    let handler = |ending| {
        format!(
            "export default {{\n  async fetch(request) {{\n    const id = request.url;\n    load(id).then((row) => save(row)){ending};\n    return reply();\n  }},\n}};\n"
        )
    };
    for (ending, line, code) in [("", 4, "located"), (".catch(report)", 5, "unconfirmed")] {
        let repo = change(&[], &[("src/a.js", &handler(ending))]);
        let arguments = json!({
            "streamLabel": "code",
            "changedFiles": [{"filename": "src/a.js", "status": "modified"}],
            "findings": [{"id": "CR-abc123", "severity": "warning", "path": "src/a.js", "line": line,
                "rule": "Unhandled rejection", "evidence": "Nothing awaits `load(id).then(...)`."}],
        });
        let decision = &decisions(&repo, "--briefs", &arguments)[0];
        assert_eq!((text(&decision["code"]), &decision["anchor"]["line"]), (code, &json!(line)));
        assert_eq!(decision["brief"]["questions"][0], "is-real");
    }
}

#[test]
fn a_convention_must_be_in_the_rules_file() {
    let path = ".flue/.agents/skills/conventions-check/SKILL.md";
    let repo =
        change(&[(path, RULES)], &[(path, "## Rules\n### 1. Emoji\n"), ("none.md", "# Rules\n")]);
    let cases = json!([
        [{"path": "pr", "rule": "Product identified"}, "valid whole-change"],
        [{"path": "pr", "rule": "PR title format"}, "valid whole-change"],
        [{"path": "pr", "rule": "No emoji in the PR"}, "invalid unknown-rule"],
    ]);
    expect(&repo, "--stream conventions", cases);
    let emoji = json!([[{"id": "CV-1", "path": "pr", "rule": "Emoji"}, "valid whole-change"]]);
    expect(&repo, &format!("--rules {path}"), emoji.clone());
    expect(&two_hunks(), "", emoji);
    assert_eq!(check(&repo, "--rules none.md --format json", &json!([])).codes(), ["no-rules"]);
}

#[test]
fn only_a_valid_finding_meets_fail_on() {
    let repo = two_hunks();
    let findings = json!([
        {"path": "old.js", "severity": "critical"},
        {"path": "src/a.js", "severity": "warning"},
    ]);
    assert_eq!(check(&repo, "--fail-on critical", &findings).status, 0);
    let ran = check(&repo, "--fail-on warning --format json", &findings);
    assert_eq!((ran.status, ran.codes()), (1, vec!["severity-reached".into()]));
    assert_eq!(
        ran.json()["result"]["summary"],
        "2 findings validated; 1 false positive suppressed."
    );
}

#[test]
fn a_brief_shows_twenty_lines_on_each_side_in_both_versions() {
    let longer = rows(&[(1, "a\nb\nc\n")]).replace("row_35", "changed");
    let repo = change(&[("src/a.js", &rows(&[]))], &[("src/a.js", &longer)]);
    let finding = json!({"path": "src/a.js", "line": 37, "suggestion": "Undo it."});
    assert!(decisions(&repo, "", &finding)[0].get("brief").is_none());
    let brief = &decisions(&repo, "--briefs", &finding)[0]["brief"];
    assert_eq!(brief["questions"], json!(["is-real", "is-suggestion-right", "is-pre-existing"]));
    assert_eq!([&brief["base"]["lines"], &brief["head"]["lines"]], ["15-40", "17-42"]);
    assert!(text(&brief["base"]["text"]).contains("\n35: row_35();\n"));
    assert!(text(&brief["head"]["text"]).contains("\n37: changed();\n"));
}

#[test]
fn the_way_in_which_a_model_writes_a_quotation_or_a_place_drops_nothing() {
    let quoting = |quote: &str| json!({"path": "src/a.js", "line": 12, "quote": quote});
    let findings = json!([
        quoting("`first(edit);`"),
        quoting("```js\nfirst(edit);\n```"),
        quoting("```diff\n+first(edit);\n```"),
        quoting(" 10 | first(edit);\n"),
        quoting("--- a/x\n+++ b/x\n@@ -10 +10 @@\n-row_10();\n+first(edit);"),
        quoting("row_9();\n-row_10();\n+first(edit);"),
        quoting("row_8();\n  // ... more rows\nfirst(edit);"),
        quoting("row_8(); [...] first(edit);"),
        {"path": "src/a.js:10"},
        {"path": "src/a.js:10:3"},
        quoting("`10: third(edit);`"),
    ]);
    let mut decided = decisions(&two_hunks(), "", &findings);
    assert_eq!(decided.pop().unwrap()["code"], "quotation-absent");
    for decision in decided {
        assert_eq!(decision["anchor"]["line"], 10, "{decision}");
    }
}

#[test]
fn the_caller_s_word_on_streams_rules_and_lines_reaches_the_rules() {
    let repo = two_hunks();
    repo.commit(&[("a.md", "```\ncat\n```\n")]);
    let labelled = json!({"streamLabel": "style", "findings": [{"path": "a.md", "quote": "cat", "rule": "Shell prompts"}]});
    for (flags, outline) in [
        ("", "invalid inside-code-fence"),
        ("--stream code", "valid located RIGHT:2"),
        ("--code-block-rules prompt", "valid located RIGHT:2"),
        ("--stream code --ci-catches type,shell", "invalid caught-by-ci"),
    ] {
        assert_eq!(outlines(&repo, flags, &labelled), [outline]);
    }
    let cases = json!([
        [{"line": 20}, "invalid pre-existing"],
        [{"line": 10}, "valid located RIGHT:10"],
        [{"line": 4000}, "valid unconfirmed"],
    ]);
    expect(&repo, "--trust-lines", cases);
}
