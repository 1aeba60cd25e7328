//! What a change does to its own spec and tasks, from a repository and from Git's diff of it.

use reviewproof_testkit::{Run, Scratch};
use serde_json::{Value, json};

use crate::reviewproof;

/// A branch that writes `head` over `base`, and some code. An empty text deletes its file.
fn change(base: &[(&str, &str)], head: &[(&str, &str)]) -> Scratch {
    let repo = Scratch::repository();
    repo.write(".git/info/exclude", ".ephemeral/\n");
    repo.write(".ephemeral/issue.md", "# Export\n");
    repo.commit(base);
    repo.git(&["checkout", "--quiet", "-b", "topic"]);
    let (gone, mut written): (Vec<_>, Vec<_>) = head.iter().partition(|(_, text)| text.is_empty());
    for (path, _) in gone {
        repo.git(&["rm", "--quiet", path]);
    }
    written.push(("csv.js", "exportCsv()\n"));
    repo.commit(&written);
    repo
}

fn conform(repo: &Scratch, step: &str, flags: &str) -> Run {
    reviewproof(repo, &format!("conform {step} --issue .ephemeral/issue.md --format json {flags}"))
}

fn entries(plan: &Value) -> impl Iterator<Item = &Value> {
    ["items", "unread"].into_iter().flat_map(|list| plan[list].as_array().unwrap())
}

fn texts(repo: &Scratch, flags: &str, is_wanted: fn(&Value) -> bool) -> Vec<String> {
    let plan = conform(repo, "plan", flags).succeeded().json()["result"].take();
    entries(&plan)
        .filter(|it| is_wanted(it))
        .map(|it| it["text"].as_str().unwrap().into())
        .collect()
}

fn withdrawn(repo: &Scratch, flags: &str) -> Vec<String> {
    texts(repo, flags, |entry| entry["withdrawn"] == true)
}

const SPEC: &str = "docs/export/spec.md";
const BEFORE: &str = "# Export\n\n## Acceptance Criteria\n- [ ] Rows are exported\n- [ ] Only admins export\n\n\
    ## Must have\n- A log\n- A limit\n\n## Scenario 1: Export\n";

#[test]
fn what_a_change_takes_out_of_its_spec_is_listed() {
    let admins = "- [ ] Only admins export\n";
    let cases: [(String, &[&str]); 8] = [
        (BEFORE.replace(admins, ""), &["Only admins export"]),
        (BEFORE.replace("Only admins", "Users"), &["Only admins export"]),
        (BEFORE.replace(admins, "") + "\n## Out of scope\n" + admins, &["Only admins export"]),
        (BEFORE.replace("- A log\n", ""), &["A log"]),
        (BEFORE.replace("## Scenario 1: Export\n", ""), &["Scenario 1: Export"]),
        (BEFORE.replace("[ ]", "[x]"), &[]),
        (format!("\u{feff}{}", BEFORE.replace('\n', "\r\n")), &[]),
        (BEFORE.replace("- A log\n", "- A file\n- A log\n").replace("# Export\n", "# CSV\n"), &[]),
    ];
    for (after, expected) in cases {
        let repo = change(&[(SPEC, BEFORE)], &[(SPEC, &after)]);
        repo.write(
            ".ephemeral/diff",
            repo.command("git").args(["diff", "-U1", "main"]).output().unwrap().stdout,
        );
        repo.write(".ephemeral/given.md", &after);

        for flags in ["--base main", "--diff .ephemeral/diff --spec .ephemeral/given.md"] {
            assert_eq!(withdrawn(&repo, flags), expected, "{flags}: {after}");
        }
    }
}

#[test]
fn a_deleted_or_moved_document_is_compared_too() {
    let (tasks, moved) = ("specs/1-a/tasks.md", "docs/done/spec.md");
    let repo = change(&[("specs/1-a/spec.md", BEFORE), (tasks, "- [ ] Log it\n")], &[(tasks, "")]);
    assert_eq!(withdrawn(&repo, "--base main --docs specs/1-a"), ["Log it"]);

    let repo = change(&[(SPEC, BEFORE)], &[(SPEC, ""), (moved, &BEFORE.replace("- A log\n", ""))]);
    assert_eq!(withdrawn(&repo, "--base main"), ["A log"]);
}

#[test]
fn a_criterion_that_is_moved_under_a_weaker_heading_still_binds() {
    let after = BEFORE.replace("Acceptance Criteria", "Requirements");
    let repo = change(&[(SPEC, BEFORE)], &[(SPEC, &after)]);
    let binding =
        texts(&repo, "--base main", |it| it["kind"] == "criterion" && it["dismissible"] == false);
    assert_eq!(binding, ["Rows are exported", "Only admins export"]);
}

#[test]
fn a_withdrawn_criterion_is_accounted_for_in_the_report_of_the_planned_change() {
    let spec = "## Acceptance Criteria\n- Rows are exported\n";
    let repo = change(&[(SPEC, &format!("{spec}- Only admins export\n"))], &[(SPEC, spec)]);
    let plan = conform(&repo, "plan", "--worktree --base main").json()["result"].take();
    let flags =
        format!("--worktree --base main --change-id {}", plan["change_id"].as_str().unwrap());
    let judge = |dismissed: Value| {
        let items =
            json!([{"id": plan["items"][0]["id"], "status": "met", "citations": ["csv.js:1"]}]);
        repo.write(
            ".ephemeral/j.json",
            json!({"items": items, "dismissed": dismissed}).to_string(),
        );
        conform(&repo, "verdict", &format!("{flags} --judgement .ephemeral/j.json"))
    };
    let dismissal = json!([{"id": plan["items"][1]["id"], "reason": "It was agreed."}]);

    assert_eq!(judge(json!([])).codes(), ["item-not-judged"]);
    let passed = judge(dismissal.clone()).succeeded().json();
    let line = "“Only admins export” (docs/export/spec.md:3, deleted or rewritten by this change)";
    assert!(passed["result"]["markdown"].as_str().unwrap().contains(line));
    repo.write("late.js", "wipe()\n");
    assert_eq!(judge(dismissal).codes(), ["plan-outdated"]);
}

/// What is to be judged once a change ticks the task that ends with `task`, after one that was done.
fn ticked(folder: &str, (name, spec): (&str, &str), task: &str) -> String {
    let (spec_path, path) = (format!("{folder}/{name}"), format!("{folder}/tasks.md"));
    let tasks =
        |mark| format!("- [x] Done FR-001 [US1]\n- [{mark}] Now{task}\n- [ ] Later [US2]\n");
    let repo = change(&[(&spec_path, spec), (&path, &tasks(' '))], &[(&path, &tasks('X'))]);
    let texts = texts(&repo, "--base main --ticked", |_| true);
    let last_word = |text: &String| text.rsplit(' ').next().unwrap().to_owned();
    let others = texts.iter().filter(|text| !text.starts_with("Now"));
    assert_eq!(texts.len(), others.clone().count() + 1, "{texts:?}");
    Vec::from_iter(others.map(last_word)).join(" ")
}

#[test]
fn ticked_tasks_bring_only_what_they_name() {
    let story = |number, word| {
        format!(
            "### User Story {number} - A\n**Acceptance Scenarios**:\n1. **Given** a, **Then** {word}\n\n"
        )
    };
    let spec_kit = format!(
        "## User Scenarios & Testing\n{}{}## Requirements\n- **FR-001**: a\n- **FR-002**: b\n- **FR-010**: c\n\
         ## Success Criteria\n- **SC-001**: d\n",
        story(1, "one"),
        story(2, "two"),
    );
    let spec_kit = ("specs/001-a", ("spec.md", &*spec_kit));
    let own_ids = "## Requirements\n- **REQ-1**: a\n- **REQ-2**: b\n- **REQ-3**: c\n";
    let own_ids = ("specs/001-a", ("spec.md", own_ids));
    let kiro = "### Requirement 1: A\n#### Acceptance Criteria\n1. a\n2. b\n\n### 要件2\n#### 受け入れ基準\n1. c\n2. d\n";
    let kiro = (".kiro/specs/a", ("requirements.md", kiro));
    let delta = "## ADDED Requirements\n### Requirement: CSV export\na\n#### Scenario: B\nb\n### Requirement: Other\nc\n";
    let open_spec = ("openspec/changes/a", ("specs/a/spec.md", delta));
    let cases = [
        (spec_kit, "", ""),
        (spec_kit, " (FR-002, SC-001)", "b d"),
        (spec_kit, " FR-001–FR-010", "a b c"),
        (spec_kit, " [US1]", "one"),
        (spec_kit, " [US2]", ""),
        (spec_kit, " FR-099", "spec"),
        (spec_kit, " TEST-FR-002", "b"),
        (own_ids, " (REQ-2)", "b"),
        (own_ids, " UTF-8 to REQ-1..REQ-3", "a b c"),
        (own_ids, " REQ-9", "spec"),
        (own_ids, " FR-001", "spec"),
        (kiro, "\n  - _Requirements: 1.2, 2.1_", "b c"),
        (kiro, "\n  - Of 1.1 size\n  - _Requirements: 2_", "c d"),
        (kiro, "\n  - _Requirements: 1.2-2.2_", "b c d"),
        (kiro, "\n  - _Requirements: All of them_", "spec"),
        (open_spec, " (Requirement: CSV Export)", "a b"),
    ];
    for ((folder, spec), task, expected) in cases {
        assert_eq!(ticked(folder, spec, task), expected, "{task}");
    }
}

#[test]
fn a_task_names_an_id_of_whatever_shape_its_spec_has() {
    for prefix in ["REQ-AUTH-00", "FR-UI-", "FR-A", "A11Y-", "REQ_", "R", "AC"] {
        let spec = format!(
            "## Requirements\n- **{prefix}1**: a\n- **{prefix}2**: b\n- **{prefix}3**: c\n"
        );
        for (task, expected) in [
            (format!(" ({prefix}2)"), "b"),
            (format!(" {prefix}1-{prefix}3"), "a b c"),
            (format!(" {prefix}3..{prefix}9"), "c spec"),
            (" on S3, in UTF-8".to_owned(), ""),
        ] {
            assert_eq!(ticked("specs/001-a", ("spec.md", &spec), &task), expected, "{task}");
        }
    }
}

#[test]
fn a_narrowed_pass_says_so_and_needs_a_tick() {
    let (path, tasks) = ("specs/1-a/tasks.md", "- [x] Plan\n- [ ] Export\n- [ ] Import\n");
    let base = [("specs/1-a/spec.md", "## Requirements\n- **FR-001**: a\n"), (path, tasks)];
    let repo = change(&base, &[(path, &format!("{tasks}- [ ] More\n"))]);
    assert_eq!(conform(&repo, "plan", "--base main --ticked").codes(), ["nothing-ticked"]);

    repo.commit(&[(path, &tasks.replace("[ ] Export", "[x] Export"))]);
    let plan = conform(&repo, "plan", "--base main --ticked").json();
    let item =
        json!({"id": plan["result"]["items"][0]["id"], "status": "met", "citations": ["csv.js:1"]});
    repo.write(".ephemeral/j.json", json!({"items": [item]}).to_string());
    let verdict = |flags| {
        conform(&repo, "verdict", &format!("--base main --judgement .ephemeral/j.json {flags}"))
    };

    let passed = verdict("--ticked --strict").succeeded().json();
    assert!(passed["result"]["markdown"].as_str().unwrap().contains("which are not judged: 3\n"));
    assert_eq!(verdict("").codes(), ["item-not-judged"; 3]);
}
