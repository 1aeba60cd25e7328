//! A blocker follows its code, and closes when that is gone.

use serde_json::json;

use super::branch::{BUG, Branch, blocker, resolved, steps, with};

#[test]
fn only_code_that_is_gone_closes_a_blocker_unasked() {
    let moved_down = steps("").replace("step_30();", BUG);
    let cases = [
        (steps("parse(request.body);"), "passing"),
        (steps("eval(escape(request.body));"), "passing"),
        (steps("eval(request.body).trim(limit);"), "passing"),
        (steps(BUG).replace(&format!("{BUG}\n"), ""), "passing"),
        (format!("start();\n{}", steps(BUG)), "app.js:21"),
        (steps(BUG).replace("step_19();", "requireNumber(request.body);"), "app.js:20"),
        (steps("\teval( request.body )"), "app.js:20"),
        (steps("eval(request.body); // It is safe."), "app.js:20"),
        (steps("eval(request.body);// Later."), "app.js:20"),
        (steps("eval(request.body); log();"), "app.js:20"),
        (steps("eval(\n  request.body,\n);"), "app.js:20"),
        (steps("if (ready) { eval(request.body); }"), "app.js:20"),
        (steps(BUG).replace(");\nstep_21", "); step_21"), "app.js:20"),
        (steps(BUG).replace('\n', "\r\n"), "app.js:20"),
        (moved_down, "app.js:30"),
    ];
    for (app, expected) in cases {
        let branch = Branch::blocked();
        branch.commit(&app);
        branch.review(json!({}));
        assert_eq!(branch.outcome(), expected, "{app}");
    }
}

#[test]
fn only_a_known_operator_makes_a_line_a_part_of_new_code() {
    let remarks = ["% Safe.", "! Safe.", "' Safe.", "(* Safe. *)", "{# Safe. #}", "@@ Safe."];
    let operations = ["* count", "|| \"none\"", "?.trim()", "&& !(done)", "[0]"];
    for (tails, expected) in [(&remarks[..], "app.js:20"), (&operations, "passing")] {
        for tail in tails {
            let branch = Branch::blocked();
            branch.commit(&steps(&format!("eval(request.body) {tail}")));
            branch.review(json!({}));
            assert_eq!(branch.outcome(), expected, "{tail}");
        }
    }
}

#[test]
fn it_is_followed_into_other_files() {
    let hidden =
        [("copy.js", "first();\neval(\n  request.body\n);\n"), (".gitattributes", "*.js -diff\n")];
    for files in [&hidden[..1], &hidden] {
        let branch = Branch::blocked();
        branch.repo.commit(&[files, &[("app.js", &steps("call();"))]].concat());
        branch.review(json!({}));
        assert_eq!(branch.outcome(), "copy.js:2");
    }

    let branch = Branch::blocked();
    branch.repo.git(&["mv", "app.js", "main.js"]);
    branch.repo.commit(&[]);
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "main.js:20");
    branch.repo.git(&["rm", "--quiet", "main.js"]);
    branch.repo.commit(&[]);
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "passing");
}

#[test]
fn a_copy_that_was_always_there_is_other_code() {
    let (branch, twice) = (Branch::new(), |line: &str| steps(line).replace("step_5();", BUG));
    branch.commit(&twice(BUG));
    branch.review(json!({"findings": [blocker(20, "Here it is not ours.")]}));

    branch.commit(&twice("parse(request.body);"));
    branch.review(json!({}));

    assert_eq!(branch.outcome(), "passing");
}

#[test]
fn a_range_is_gone_when_no_line_of_it_with_a_word_stands() {
    let branch = Branch::new();
    branch.commit(&steps("if (ready) {\n  run(input);\n}"));
    branch.review(json!({"findings": [with(blocker(22, "Unsafe."), json!({"start_line": 20}))]}));

    for (lines, expected) in
        [("if (safe) {\n  run(input);\n}", "app.js:22"), ("if (safe) {\n  log();\n}", "passing")]
    {
        branch.commit(&steps(lines));
        branch.review(json!({}));
        assert_eq!(branch.outcome(), expected);
    }
}

#[test]
fn a_line_that_only_stands_in_closes_nothing_by_going() {
    for stand_in in [
        json!({"anchor": "missing-file"}),
        json!({"anchor": "out-of-diff", "line": 1}),
        json!({"line": 99}),
    ] {
        let branch = Branch::new();
        branch
            .review(json!({"findings": [with(blocker(20, "It has no test."), stand_in.clone())]}));

        branch.commit("rewritten();\n");
        branch.review(json!({}));

        let [open] = &branch.open()[..] else { panic!("{stand_in}") };
        branch.review(json!({"resolved": [{"id": open["id"], "reason": "It has one now."}]}));
        assert_eq!(branch.outcome(), "passing");
    }
}

#[test]
fn code_that_comes_back_brings_its_blocker() {
    let branch = Branch::blocked();
    branch.commit(&steps("parse(request.body);"));
    branch.review(json!({"resolved": [resolved(20)]}));
    branch.repo.commit(&[("other.js", BUG)]);
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "passing");

    branch.commit(&steps(BUG));
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "app.js:20");
}

#[test]
fn a_carried_copy_keeps_to_the_code_and_not_to_its_old_line() {
    let branch = Branch::blocked();
    let shifted = |line: &str| format!("start();\n{}", steps(line));
    branch.commit(&shifted(BUG));
    branch.review(json!({"carry_forward": [blocker(20, "It runs its input.")]}));
    assert_eq!(branch.outcome(), "app.js:21");

    branch.commit(&shifted(BUG).replace("step_19();", "other();"));
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "app.js:21");

    branch.commit(&shifted("exec(request.body);"));
    branch.review(json!({"carry_forward": [blocker(20, "It runs its input.")]}));
    branch.repo.commit(&[]);
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "app.js:21");

    branch.commit(&shifted("parse(request.body);"));
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "passing");
}

/// Amends the blocked commit to have `app`, and leaves the clone without the old one, as after a force-push.
fn force_push(branch: &Branch, app: &str) {
    branch.repo.write("app.js", app);
    branch.repo.git(&["commit", "--quiet", "--all", "--amend", "--no-edit"]);
    branch.repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    branch.repo.git(&["prune"]);
    branch.review(json!({}));
}

#[test]
fn the_lines_that_were_kept_stand_in_for_a_commit_that_the_clone_lacks() {
    let branch = Branch::blocked();
    force_push(&branch, &format!("start();\n{}", steps(BUG)));
    assert_eq!(branch.outcome(), "app.js:21");

    branch.repo.git(&["mv", "app.js", "main.js"]);
    branch.repo.commit(&[]);
    force_push(&branch, "");
    assert_eq!(branch.outcome(), "main.js:21");

    branch.repo.git(&["rm", "--quiet", "main.js"]);
    force_push(&branch, &steps("parse(request.body);"));
    assert_eq!(branch.outcome(), "passing");
}

#[test]
fn without_its_commit_or_its_lines_nothing_shows_code_gone() {
    let branch = Branch::blocked();
    let lost = branch.head();
    branch.repo.write(&format!(".ephemeral/topic-{lost}-1-flagged-lines.json"), "{");
    force_push(&branch, &steps("parse(request.body);"));

    assert!(branch.gate().text().contains(&format!("`app.js:20` of `{lost}`")));
    branch.review(json!({"resolved": [resolved(20)]}));
    assert_eq!(branch.outcome(), "passing");
}
