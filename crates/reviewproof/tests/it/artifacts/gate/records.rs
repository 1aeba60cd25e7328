//! Which reviews count, and that none is lost.

use serde_json::json;

use super::branch::{BUG, Branch, blocker, envelope, resolved, steps};

fn path(branch: &Branch, commit: &str, kind: &str) -> std::path::PathBuf {
    branch.repo.path().join(format!(".ephemeral/topic-{commit}-{kind}.json"))
}

fn records(branch: &Branch) -> usize {
    let files = std::fs::read_dir(branch.repo.path().join(".ephemeral")).unwrap();
    files
        .filter(|it| it.as_ref().unwrap().path().to_str().unwrap().contains("-review-record"))
        .count()
}

#[test]
fn a_second_review_adds_to_the_first_however_it_is_saved() {
    type Save<'a> = &'a dyn Fn(&Branch);

    let clean = envelope(json!({})).to_string();
    let under_its_name = |it: &Branch| {
        std::fs::write(path(it, &it.head(), "findings"), &clean).unwrap();
        let _ = it.run("derive summary --write", "").succeeded();
    };
    let over_another_program_s = |it: &Branch| {
        it.remove_records();
        it.review(json!({}));
    };
    let as_a_payload = |it: &Branch| {
        it.remove_records();
        it.repo.write(".ephemeral/body.md", "Fine.");
        let args = "derive payload --findings - --body .ephemeral/body.md --event COMMENT --write";
        let _ = it.run(args, &clean).succeeded();
        it.review(json!({}));
    };
    let saves: [Save<'_>; 4] =
        [&|it| it.review(json!({})), &under_its_name, &over_another_program_s, &as_a_payload];
    for (index, save) in saves.into_iter().enumerate() {
        let branch = Branch::blocked();
        save(&branch);
        assert_eq!((&*branch.outcome(), records(&branch)), ("app.js:20", 2), "case {index}");
    }
}

#[test]
fn the_last_trace_of_a_blocker_is_not_overwritten() {
    let branch = Branch::blocked();
    branch.remove_records();
    std::fs::write(path(&branch, &branch.head(), "findings"), envelope(json!({})).to_string())
        .unwrap();

    let refusal = branch.run("derive summary --write --format json", "");

    assert_eq!((refusal.status, refusal.codes()), (2, vec!["earlier-review-invalid".into()]));
    assert_eq!(
        branch.gate().codes(),
        ["digest-mismatch", "count-mismatch", "terminal-state-mismatch"]
    );
}

#[test]
fn reviewers_that_finish_at_once_lose_nothing() {
    let branch = Branch::new();
    branch.scope("");

    std::thread::scope(|scope| {
        for line in 1..=8 {
            let (branch, findings) =
                (&branch, envelope(json!({"findings": [blocker(line, "No.")]})));
            scope.spawn(move || branch.record("", &findings).succeeded());
        }
    });

    assert_eq!((branch.open().len(), records(&branch)), (8, 8));
}

#[test]
fn findings_that_cannot_be_read_stop_the_gate_unless_they_had_no_blocker() {
    let outcome = |branch: Branch, spoilt: &[&str]| {
        let first = branch.head();
        branch.repo.commit(&[]);
        branch.review(json!({}));
        branch.remove_records();
        spoilt.iter().for_each(|kind| std::fs::write(path(&branch, &first, kind), "{").unwrap());
        branch.outcome()
    };
    let clean = || {
        let branch = Branch::new();
        branch.review(json!({}));
        branch
    };

    assert_eq!(outcome(Branch::blocked(), &["approval-summary"]), "app.js:20");
    assert_eq!(outcome(Branch::blocked(), &["findings"]), "earlier-review-invalid");
    assert_eq!(outcome(clean(), &["findings", "approval-summary"]), "earlier-review-invalid");
    assert_eq!(outcome(clean(), &["findings"]), "passing");
}

#[test]
fn another_program_s_reviews_are_ordered_by_their_commits() {
    for (has_resolution, expected) in [(false, "app.js:22"), (true, "passing")] {
        let branch = Branch::new();
        let review_at = |second: u8, keys| {
            let date = format!("2026-01-01T00:00:0{second}Z");
            let mut amend = reviewproof_testkit::git_command(branch.repo.path());
            amend.env("GIT_COMMITTER_DATE", date).args([
                "commit",
                "--quiet",
                "--amend",
                "--no-edit",
            ]);
            let _ = reviewproof_testkit::run(&mut amend, b"").succeeded();
            branch.review(keys);
            branch.remove_records();
        };
        review_at(1, json!({"findings": [blocker(20, "No.")], "resolved": []}));
        branch.rebase();
        review_at(2, json!({"resolved": Vec::from_iter(has_resolution.then(|| resolved(21)))}));
        branch.rebase();
        review_at(3, json!({}));
        assert_eq!(branch.outcome(), expected);
    }
}

#[test]
fn a_blocker_goes_with_its_commit_to_another_branch_and_not_to_the_next_of_its_name() {
    let branch = Branch::blocked();
    branch.repo.git(&["checkout", "--quiet", "-b", "renamed"]);
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "app.js:20");
    branch.repo.git(&["commit", "--quiet", "--amend", "--message=Amended"]);
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "app.js:20");

    branch.repo.git(&["checkout", "--quiet", "-b", "unrelated", "main"]);
    branch.commit(&steps(BUG).replace("step_1();", "other();"));
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "passing");

    branch.repo.git(&["branch", "--force", "main", "topic"]);
    branch.repo.git(&["checkout", "--quiet", "topic"]);
    branch.repo.commit(&[("notes.txt", "New work.\n")]);
    branch.review(json!({}));
    assert_eq!(branch.outcome(), "passing");
}

#[test]
fn a_branch_s_reviews_have_a_limit() {
    let branch = Branch::new();
    branch.review(json!({}));
    let (head, clean) = (branch.head(), envelope(json!({})).to_string());
    let add =
        |number| std::fs::write(path(&branch, &head, &format!("{number}-review-record")), &clean);

    (2..=reviewproof::limits::BRANCH_REVIEWS).for_each(|number| add(number).unwrap());
    assert_eq!(branch.outcome(), "passing");
    add(0).unwrap();
    assert_eq!(branch.gate().codes(), ["limit-exceeded"]);
}
