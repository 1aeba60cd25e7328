//! What goes wrong when reviews are posted, case by case.

use reviewproof_testkit::Scratch;
use serde_json::{Value, json};

use super::{
    EDITS, change, check, decisions, diff_flag, expect, list, review, rows, text, two_hunks,
};

#[test]
fn a_line_outside_every_hunk_goes_to_the_body() {
    let repo = two_hunks();
    let findings = [13, 14, 20, 999]
        .map(|line| json!({"path": "src/a.js", "line": line, "evidence": format!("At {line}.")}));
    let review = review(&repo, "", &json!(findings));
    assert_eq!(list(&review["comments"]).len(), 1);
    assert_eq!(review["comments"][0]["line"], 13);
    for said in ["At 14.", "At 20.", "At 999."] {
        assert!(text(&review["body"]).contains(said), "{review}");
    }
}

#[test]
fn a_range_is_confined_to_one_hunk_and_one_line_is_no_range() {
    let cases = json!([
        [{"start_line": 12, "line": 30}, "valid unconfirmed RIGHT:27-30 confined"],
        [{"start_line": 12, "line": 30, "quote": "row_12()"}, "valid located RIGHT:12-13 confined"],
        [{"start_line": 2, "line": 8}, "valid unconfirmed RIGHT:7-8 confined"],
        [{"start_line": 13, "line": 20}, "valid unconfirmed RIGHT:13 confined"],
        [{"start_line": 10, "line": 10}, "valid unconfirmed RIGHT:10"],
        [{"start_line": 11, "line": 9}, "valid unconfirmed RIGHT:9-11"],
    ]);
    expect(&two_hunks(), "", cases);
}

#[test]
fn a_finding_moves_to_the_nearest_quotation_and_a_tie_is_reported() {
    let cases = json!([
        [{"line": 12, "quote": "first(edit);"}, "valid located RIGHT:10 moved"],
        [{"line": 16, "quote": "(edit)"}, "valid located RIGHT:10 moved"],
        [{"line": 24, "quote": "(edit)"}, "valid located RIGHT:30 moved"],
        [{"line": 20, "quote": "(edit)"}, "valid located RIGHT:10 tie"],
        [{"quote": "(edit)"}, "valid located RIGHT:10 tie"],
    ]);
    expect(&two_hunks(), "", cases);
}

#[test]
fn a_suggestion_applies_only_to_confirmed_lines() {
    let repo = two_hunks();
    let (one, two) = ("first(edit);", "first(edit);\nrow_11();");
    for (mut finding, applies) in [
        (json!({"line": 10, "quote": one}), true),
        (json!({"line": 12, "quote": one}), true),
        (json!({"start_line": 8, "line": 9, "quote": two}), true),
        (json!({"line": 8, "quote": two}), false),
        (json!({"line": 10, "quote": two}), false),
        (json!({"start_line": 10, "line": 15, "quote": one}), false),
        (json!({"line": 20, "quote": "(edit)"}), false),
        (json!({"line": 12, "quote": "(edit)"}), false),
        (json!({"line": 10, "quote": "row_10();"}), false),
        (json!({"line": 10}), false),
        (json!({"line": 20}), false),
    ] {
        finding["path"] = "src/a.js".into();
        finding["suggestion"] = "```suggestion\nbetter();\n```".into();
        let posted = review(&repo, "", &finding).to_string();
        assert!(posted.contains("better();"));
        assert_eq!(posted.contains("```suggestion"), applies, "{finding}");
        let adjustments = decisions(&repo, "", &finding)[0]["adjustments"].to_string();
        assert_eq!(adjustments.contains("suggestion-disabled"), !applies);
    }
}

#[test]
fn only_deleted_lines_are_anchored_left() {
    let cases = json!([
        [{"quote": "row_10();"}, "valid located LEFT:10"],
        [{"line": 10, "quote": "row_30();"}, "valid located LEFT:30 moved"],
        [{"quote": "row_9();\nrow_10();"}, "valid located LEFT:10 confined"],
        [{"quote": "-row_10();"}, "valid located LEFT:10"],
        [{"quote": "-row_10();\n+first(edit);"}, "valid located RIGHT:10"],
        [{"line": 10, "side": "LEFT"}, "valid unconfirmed LEFT:10"],
        [{"line": 11, "side": "LEFT"}, "valid unconfirmed RIGHT:11 confined"],
    ]);
    expect(&two_hunks(), "", cases);
}

#[test]
fn old_code_that_is_quoted_exactly_does_not_hide_its_indented_copy() {
    let copy = "  row_2();\n  row_3();\n";
    let repo = change(&[("src/a.js", &rows(&[]))], &[("src/a.js", &rows(&[(30, copy)]))]);
    let quote = "row_2();\nrow_3();";
    let cases = json!([
        [{"start_line": 30, "line": 31, "quote": quote}, "valid located RIGHT:30-31"],
        [{"quote": quote}, "valid located RIGHT:30-31"],
        [{"start_line": 2, "line": 3, "quote": quote}, "invalid pre-existing"],
    ]);
    expect(&repo, "", cases);
}

#[test]
fn context_that_github_does_not_show_takes_no_comment() {
    let repo = two_hunks();
    repo.write(".ephemeral/wide.diff", repo.git(&["diff", "-U20", "main"]) + "\n");
    let cases = json!([
        [{"line": 6}, "valid unconfirmed"],
        [{"line": 20}, "valid unconfirmed"],
        [{"start_line": 7, "line": 28}, "valid unconfirmed RIGHT:7-13 confined"],
        [{"line": 33}, "valid unconfirmed RIGHT:33"],
    ]);
    expect(&repo, "--diff .ephemeral/wide.diff", cases);
}

#[test]
fn the_commits_of_the_base_are_not_the_authors() {
    let repo = two_hunks();
    repo.git(&["checkout", "--quiet", "main"]);
    repo.commit(&[("src/a.js", &rows(&[(20, "theirs();\n")])), ("old.js", "theirs();\n")]);
    repo.git(&["checkout", "--quiet", "topic"]);
    let cases = json!([
        [{"line": 10, "quote": "first"}, "valid located RIGHT:10"],
        [{"line": 20}, "valid unconfirmed"],
        [{"path": "old.js", "line": 1}, "invalid pre-existing"],
    ]);
    expect(&repo, "", cases.clone());
    repo.git(&["merge", "--quiet", "--no-edit", "main"]);
    expect(&repo, "", cases);
    expect(&repo, "", json!([[{"quote": "theirs();"}, "invalid pre-existing"]]));
}

#[test]
fn a_shallow_clone_cannot_be_checked() {
    let (origin, clone) = (two_hunks(), Scratch::folder());
    origin.commit(&[]);
    let url = format!("file://{}", origin.path().display());
    clone.git(&["clone", "--quiet", "--depth=1", "--no-single-branch", &url, "."]);
    clone.git(&["branch", "main", "origin/main"]);
    let ran = check(&clone, "--format json", &json!([]));
    assert_eq!((ran.status, ran.codes()), (2, vec!["shallow-clone".into()]));
    assert!(text(&ran.json()["diagnostics"][0]["help"]).contains("git fetch"));
}

#[test]
fn only_the_edited_lines_of_a_renamed_file_are_new() {
    let repo = change(&[("before.js", &rows(&[]))], &[]);
    repo.git(&["mv", "before.js", "after.js"]);
    repo.commit(&[]);
    let cases = json!([
        [{"path": "after.js", "quote": "row_20();"}, "invalid pre-existing"],
        [{"path": "after.js", "line": 10}, "valid unconfirmed"],
    ]);
    expect(&repo, "", cases);
    repo.commit(&[("after.js", &rows(&EDITS))]);
    let cases = json!([
        [{"path": "after.js", "quote": "row_20();"}, "invalid pre-existing"],
        [{"path": "after.js", "quote": "first"}, "valid located RIGHT:10"],
        [{"path": "before.js", "quote": "row_10();"}, "valid located LEFT:10 path"],
    ]);
    expect(&repo, "", cases);
}

/// The same decisions from the repository and from its diff.
#[track_caller]
fn expect_both_ways(repo: &Scratch, cases: Value) {
    expect(repo, "", cases.clone());
    expect(repo, diff_flag(repo), cases);
}

#[test]
fn an_odd_name_in_a_patch_is_the_real_path() {
    let names = ["größe.js", "my file.js", "a \"b\".js", "tab\t.js"];
    let repo = change(&names.map(|name| (name, "old\n")), &names.map(|name| (name, "new\n")));
    let case = |name| json!([{"path": name, "quote": "new"}, "valid located RIGHT:1"]);
    expect_both_ways(&repo, json!(names.map(case)));
    let decomposed = json!({"path": "gro\u{308}ße.js", "quote": "new"});
    let as_git_quotes = json!({"path": r#""gr\303\266\303\237e.js""#, "quote": "new"});
    let case = |finding| json!([finding, "valid located RIGHT:1 path"]);
    expect_both_ways(&repo, json!([decomposed, as_git_quotes].map(case)));
}

#[test]
fn the_note_on_a_missing_newline_is_not_a_line() {
    let repo = change(&[("src/a.js", "one\ntwo")], &[("src/a.js", "one\n2")]);
    let cases =
        json!([[{"line": 2}, "valid unconfirmed RIGHT:2"], [{"line": 3}, "valid unconfirmed"]]);
    expect_both_ways(&repo, cases);
}

#[test]
fn only_a_line_feed_ends_a_line() {
    let repo = change(&[], &[("src/a.js", "a\u{c}b\rc\u{2028}d\nlast\n")]);
    expect_both_ways(&repo, json!([[{"quote": "last"}, "valid located RIGHT:2"]]));
}

#[test]
fn a_line_that_looks_like_a_header_is_content() {
    let repo = change(&[("src/a.js", "-- a/x\nend\n")], &[("src/a.js", "++ b/x\nend\n")]);
    let cases = json!([
        [{"quote": "-- a/x"}, "valid located LEFT:1"],
        [{"quote": "++ b/x"}, "valid located RIGHT:1"],
        [{"quote": "end"}, "valid located RIGHT:2"],
    ]);
    expect_both_ways(&repo, cases);
}

#[test]
fn a_path_is_the_one_that_it_can_mean() {
    let added = ["src/my file.js", "src/index.js", "lib/index.js", "src/top.js"];
    let repo = change(&[("top.js", "old\n")], &added.map(|path| (path, "new\n")));
    let absolute = format!("{}/src/my file.js", repo.path().display());
    let spellings = [
        &absolute,
        "/elsewhere/shop/src/my file.js",
        "file:///C:/shop/src/my%20file.js",
        "./src/my file.js",
        "a/src/my file.js",
        "b/src/my file.js",
        "src\\my file.js",
        "src/my%20file.js",
        "src/my file.js:1:7",
        "my file.js",
    ];
    let findings = json!(spellings.map(|path| json!({"path": path, "line": 1})));
    for flags in ["", diff_flag(&repo)] {
        for decision in decisions(&repo, flags, &findings) {
            assert_eq!(decision["anchor"]["path"], "src/my file.js", "{decision}");
        }
    }
    expect_both_ways(&repo, json!([[{"path": "index.js", "line": 1}, "valid ambiguous-path"]]));
    let folder = |path| json!([{"path": path}, "valid unconfirmed"]);
    expect_both_ways(&repo, json!(["src", "./src/", "b/src", "/elsewhere/src", "."].map(folder)));
    let from_folder = json!([
        [{"path": "index.js", "line": 1}, "valid unconfirmed RIGHT:1 path"],
        [{"path": "top.js", "line": 1}, "valid ambiguous-path"],
        [{"path": "../top.js", "line": 1}, "invalid pre-existing path"],
    ]);
    expect(&repo, "-C src", from_folder);
}

#[test]
fn an_unchanged_file_of_the_checkout_is_not_its_changed_namesake() {
    let repo = change(&[("lib/top.js", "old\n")], &[("top.js", "new\n")]);
    let finding = |path| json!({"path": repo.path().join(path), "line": 1});
    for flags in ["", diff_flag(&repo)] {
        let decided = decisions(&repo, flags, &json!(["lib/top.js", "top.js"].map(finding)));
        assert_eq!(
            [&decided[0]["code"], &decided[1]["anchor"]["path"]],
            ["pre-existing", "top.js"]
        );
    }
}

#[test]
fn a_caller_can_keep_a_finding_on_an_unchanged_line() {
    let repo = two_hunks();
    for (flags, outline) in
        [("", "invalid pre-existing"), ("--keep-pre-existing", "valid pre-existing")]
    {
        let cases =
            json!([[{"line": 20, "quote": "row_20();"}, outline], [{"path": "old.js"}, outline]]);
        expect(&repo, flags, cases);
    }
}
