//! A merge with a forge's subject stands for its pull request only if it brings nothing else.

use fastrand::Rng;
use reviewproof_testkit::Scratch;
use serde_json::json;

use super::grounds::run_of;
use super::{change, outlines, result, rows};

/// Leaves the work tree with the merge of `topic` into `target`, not yet committed. Gives its subject.
fn start_merge(repo: &Scratch, target: &str) -> Option<String> {
    let [head, target] = ["topic", target].map(|name| repo.git(&["rev-parse", name]));
    repo.git(&["checkout", "--quiet", "--detach", &target]);
    let mut merge = reviewproof_testkit::git_command(repo.path());
    let merged =
        reviewproof_testkit::run(merge.args(["merge", "--no-ff", "--no-commit", "topic"]), b"");
    (merged.status == 0).then(|| format!("Merge {head} into {target}"))
}

/// Commits the merge, and says whether a check against `base` then ends at `topic`.
fn ends_at_topic(repo: &Scratch, subject: &str, base: &str) -> bool {
    repo.git(&["add", "--all"]);
    repo.git(&["commit", "--quiet", "--allow-empty", "--message", subject]);
    is_topic_checked(repo, base)
}

fn is_topic_checked(repo: &Scratch, base: &str) -> bool {
    let report = super::pipe(repo, &format!("check - --base {base} --format json"), &json!([]));
    report.succeeded().json()["result"]["head_sha"] == repo.git(&["rev-parse", "topic"])
}

/// Both sides have edited `both.js`, and each a file of its own.
fn diverged() -> Scratch {
    let before = ["both.js", "ours.js", "theirs.js", "still.js"]
        .map(|path| (path, format!("// {path}\n{}", rows(&[]))));
    let edited = |path: &str, line| format!("// {path}\n{}", rows(&[(line, "guard();\n")]));
    let before = Vec::from_iter(before.iter().map(|(path, text)| (*path, &**text)));
    let repo =
        change(&before, &[("both.js", &edited("both.js", 30)), ("ours.js", &edited("ours.js", 5))]);
    repo.git(&["checkout", "--quiet", "main"]);
    repo.commit(&[("both.js", &edited("both.js", 10)), ("theirs.js", &edited("theirs.js", 5))]);
    repo
}

#[test]
fn any_edit_of_its_own_makes_the_merge_the_head() {
    type Edit = fn(&Scratch);

    fn replace(repo: &Scratch, path: &str, old: &str, new: &str) {
        repo.write(path, repo.read(path).replacen(old, new, 1));
    }
    let edits: [Edit; 9] = [
        |_| (),
        |it| it.write("new.js", "eval(input);\n"),
        |it| replace(it, "still.js", "row_7();", "eval(input);"),
        |it| replace(it, "ours.js", "row_7();", "eval(input);"),
        |it| replace(it, "both.js", "row_20();", "eval(input);"),
        |it| replace(it, "both.js", "row_20();\nrow_21();", "row_21();\nrow_20();"),
        |it| replace(it, "both.js", "guard();", "row_10();"),
        |it| replace(it, "theirs.js", "guard();", "row_5();"),
        |it| replace(it, "ours.js", "guard();", "row_5();"),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        let repo = diverged();
        let subject = start_merge(&repo, "main").unwrap();
        edit(&repo);
        assert_eq!(ends_at_topic(&repo, &subject, "main"), index == 0, "edit {index}");
    }
}

#[test]
fn its_first_parent_must_be_the_base_s_or_the_forge_s() {
    let repo = diverged();
    repo.git(&["checkout", "--quiet", "--detach"]);
    let later = repo.commit(&[("hidden.js", "eval(input);\n")]);
    let subject = start_merge(&repo, &later).unwrap();

    assert!(!ends_at_topic(&repo, &subject, "main"));
    let hidden = json!([{"path": "hidden.js", "quote": "eval(input)"}]);
    assert_eq!(result(&repo, "", &hidden)["decisions"][0]["verdict"], "valid");

    repo.git(&["update-ref", "refs/remotes/pull/7/merge", "HEAD"]);
    assert!(is_topic_checked(&repo, "main"));
}

#[test]
fn what_git_merges_by_itself_is_a_trial_merge() {
    let mut merged = 0;
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let repo = change(&[("a.js", &rows(&[])), ("gone.js", "gone();\n")], &[]);
        for (branch, new_name) in [("topic", "b.js"), ("main", "c.js")] {
            repo.git(&["checkout", "--quiet", branch]);
            let texts = ["", "same();\n", &format!("{branch}();\nmore();\n")].map(str::to_owned);
            let edits = [(); 3].map(|()| (rng.usize(1..=40), rng.choice(&texts).unwrap().as_str()));
            repo.write("a.js", rows(&edits));
            if rng.u8(..4) == 0 {
                repo.git(&["mv", "a.js", new_name]);
            }
            if rng.bool() {
                repo.git(&["rm", "--quiet", "gone.js"]);
            }
            repo.commit(&[("twin.js", "twin();\n")]);
        }
        if let Some(subject) = start_merge(&repo, "main") {
            assert!(ends_at_topic(&repo, &subject, "main"), "seed {seed}");
            merged += 1;
        }
    }
    assert!(merged >= 5, "{merged}");
}

#[test]
fn gitlab_s_merged_result_is_mapped_and_its_real_merge_is_the_head() {
    let repo = change(&[("a.js", &rows(&[]))], &[("a.js", &rows(&[(30, "eval(a);\n")]))]);
    repo.git(&["checkout", "--quiet", "main"]);
    let target = repo.commit(&[("a.js", &("new();\n".repeat(10) + &rows(&[])))]);
    start_merge(&repo, "main").unwrap();
    assert!(ends_at_topic(&repo, "Merge branch 'topic' into 'main'", "main"));

    let run = run_of("eslint", &[("a.js", 40, "Bad.")]);
    for flags in ["", "--head topic"] {
        assert_eq!(outlines(&repo, flags, &run), ["valid located RIGHT:30"]);
    }
    // A model that is given the head counts its lines there.
    let from_a_model = json!([{"path": "a.js", "line": 30}]);
    assert_eq!(outlines(&repo, "--head topic", &from_a_model), ["valid unconfirmed RIGHT:30"]);

    repo.git(&["branch", "--force", "main"]);
    assert!(!is_topic_checked(&repo, &target));
}
