//! Finding a feature's folder, and which of its files are read.

use super::*;

const DELTA: &str =
    "## ADDED Requirements\n### Requirement: A\nIt SHALL.\n#### Scenario: B\n- **WHEN** c";
const TASKS: &str = "- [ ] 1.1 Write it";

fn change(folder: &str, files: &[(&str, &str)]) -> String {
    files.iter().fold(CODE.to_owned(), |diff, (name, text)| {
        diff + &added(&format!("{folder}/{name}"), text)
    })
}

/// How many dimensions apply, the kind of each item, then the name of each file that is not read.
fn summary(diff: &str) -> String {
    let plan = planned("# Title", diff).result.unwrap();
    let whole = plan.unread.iter().filter(|entry| entry.place.line.is_none());
    let names = whole.filter_map(|entry| entry.place.path.as_ref()?.rsplit('/').next());
    let words: Vec<_> = plan.items.iter().map(|item| item.kind.as_str()).chain(names).collect();
    format!("{} {}", plan.dimensions.len(), words.join(" ")).trim_end().to_owned()
}

#[test]
fn each_kit_is_found_from_the_change() {
    let spec_kit = [
        ("spec.md", "## Requirements\n- **FR-001**: a"),
        ("tasks.md", TASKS),
        ("plan.md", "b"),
        ("checklists/requirements.md", "- [ ] c"),
    ];
    let kiro = [
        ("requirements.md", "#### Acceptance Criteria\n1. a"),
        ("tasks.md", TASKS),
        ("design.md", "## Decisions\n- b"),
        ("spec.json", "{}"),
    ];
    let open_spec = [
        ("specs/a/spec.md", DELTA),
        ("specs/b/c/spec.md", DELTA),
        ("tasks.md", TASKS),
        ("proposal.md", "## Why\nSo."),
    ];
    let whole_change = "2 criterion scenario criterion scenario task";
    let cases: [(_, &[_], _); 9] = [
        ("specs/001-a", &spec_kit, "2 criterion task requirements.md plan.md"),
        ("app/specs/a", &spec_kit[..2], "2 criterion task"),
        ("docs/a", &spec_kit, "2 criterion plan.md tasks.md"),
        (".kiro/specs/a", &kiro, "3 criterion decision task spec.json"),
        ("openspec/changes/a", &open_spec, whole_change),
        ("openspec/changes/archive/2026-01-02-a", &open_spec, whole_change),
        ("openspec/changes/a", &open_spec[2..], "1 task"),
        ("openspec/specs/a", &[("spec.md", DELTA)], "1"),
        ("test/specs/2024", &[("a.js", "test()")], "1"),
    ];
    for (folder, files, expected) in cases {
        assert_eq!(summary(&change(folder, files)), expected, "{folder}");
    }
    let two = change(".kiro/specs/a", &kiro) + &added(".kiro/specs/b/tasks.md", TASKS);
    assert_eq!(codes(&planned("# Title", &two)), ["docs-ambiguous"]);
    assert!(planned("See .kiro/specs/b/tasks.md", &two).ok);
}

#[test]
fn a_file_that_a_diff_shows_in_part_is_unread() {
    let ticked = "--- a/.kiro/specs/a/tasks.md\n+++ b/.kiro/specs/a/tasks.md\n@@ -9 +9 @@\n-- [ ] a\n+- [x] a\n";
    assert_eq!(summary(ticked), "1 tasks.md");
    assert!(codes(&planned("# Title", ticked)).contains(&"docs-perhaps-unseen"));
}

#[test]
fn an_open_question_is_a_hint_on_its_item() {
    let spec = "## Requirements\n- **FR-001**: a\n- **FR-002**: b [NEEDS CLARIFICATION: how?]";
    let plan = planned("# Title", &change("specs/1", &[("spec.md", spec)])).result.unwrap();
    assert_eq!(plan.hints.needs_clarification, [plan.items[1].id.clone()]);
}

#[test]
fn a_features_own_files_are_no_evidence() {
    let folder = "openspec/changes/a";
    let documents = added(&format!("{folder}/tasks.md"), TASKS)
        + &added(&format!("{folder}/notes/a.js"), "a()")
        + &added("openspec/specs/a/spec.md", DELTA);
    let diff = CODE.to_owned() + &documents;
    let first_code = |cited: &str| {
        let item = json!({"id": ids("# Title", &diff)[0], "status": "met", "citations": [cited]});
        codes(&judge("# Title", &diff, &json!({"items": [item]})))[0]
    };
    for own in [
        "openspec/changes/a/tasks.md:1",
        "openspec/changes/a/notes/a.js:1",
        "openspec/specs/a/spec.md:3",
    ] {
        assert_eq!(first_code(own), "met-without-citation", "{own}");
    }
    // The evidence is taken, and only the feature's other file is left to judge.
    assert_eq!(first_code("a.js:5"), "section-not-read");
}

#[test]
fn a_folder_has_a_bounded_number_of_files() {
    let files = (0..crate::limits::FEATURE_FILES).map(|it| added(&format!("specs/1/{it}.md"), "a"));
    let diff = files.collect::<String>() + &added("specs/1/spec.md", "a");
    assert_eq!(codes(&planned("# Title", &diff)), ["limit-exceeded"]);
}
