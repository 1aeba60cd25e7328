//! `validate-scope-decision` on a pull request: its evidence, and the repositories that it refuses.

use reviewproof_testkit::Scratch;

use super::cases::check;
use super::review::{PR_SCOPE, Review};

fn command() -> String {
    format!("validate-scope-decision {PR_SCOPE}")
}

#[test]
fn the_evidence_is_held_to_git() {
    let cases = r#"
        scope-decision/artifacts/provider_scope_evidence_file = ".ephemeral/x-provider-scope-evidence.json"
        > provider scope evidence file mismatch
        ! linked-file-mismatch /artifacts/provider_scope_evidence_file

        scope-decision/artifacts/provider_scope_evidence_sha256 = "{no-digest}"
        > provider scope evidence digest mismatch
        ! digest-mismatch /artifacts/provider_scope_evidence_sha256

        scope-decision/full_range = "main...HEAD"
        > full range must use provider PR diff base
        ! range-mismatch /full_range

        --base-ref main
        > pr-review base ref must equal provider PR diff base
        ! base-mismatch

        provider-scope-evidence/baseRefOid = "{last}"
        > provider PR diff base must equal single merge base
        ! not-the-merge-base /provider_pr_diff_base_sha

        provider-scope-evidence/baseRefOid = "{head}"
        > provider PR diff base must equal single merge base
        ! not-the-merge-base /provider_pr_diff_base_sha

        provider-scope-evidence/provider_files/1/status = "modified"
        > provider/local file evidence mismatch
        ! file-lists-disagree /provider_files/1/status

        provider-scope-evidence/provider_files/2 =
        provider-scope-evidence/local_files/2 =
        > local provider evidence does not match git
        ! file-evidence-mismatch /provider_files
        ! file-evidence-mismatch /local_files

        provider-scope-evidence/local_files/0/patch_available = true
        > provider evidence schema mismatch
        ! invalid-value /local_files/0/patch_sha256

        provider-scope-evidence/provider_files/0/patch_available = true
        provider-scope-evidence/provider_files/0/patch_sha256 = "{no-digest}"
        > provider/local patch evidence mismatch
        ! patch-evidence-mismatch /provider_files/0/patch_sha256
        ! patch-evidence-mismatch /provider_files/0/patch_sha256
        ! diff-digests-disagree /digest_provenance/provider_diff

        provider-scope-evidence/digest_provenance/provider_diff = "canonical-git-diff/v1"
        > provider/local diff digest mismatch
        ! diff-digests-disagree /provider_diff_sha256

        provider-scope-evidence/local_diff_sha256 = "{no-digest}"
        > local diff digest does not match git
        ! diff-digest-mismatch /local_diff_sha256

        # A base that cannot be read hides no file.
        provider-scope-evidence/provider_pr_diff_base_sha = "main"
        provider-scope-evidence/local_files/0/previous_path = "cart.js"
        > provider evidence provider_pr_diff_base_sha is malformed
        ! invalid-value /provider_pr_diff_base_sha
        ! file-lists-disagree /local_files/0/previous_path
    "#;
    check(&Review::of_pull_request(""), &command(), cases);
}

#[test]
fn the_head_must_be_checked_out_on_its_branch() {
    let review = Review::of_pull_request("");
    review.repo.git(&["branch", "--move", "other"]);
    assert_eq!(review.verdict(&command()), "1 artifact-misnamed");

    review.repo.git(&["branch", "--move", "topic"]);
    review.repo.commit(&[]);
    assert_eq!(review.verdict(&command()), "1 head-not-checked-out");
}

#[test]
fn a_refused_repository_is_told_the_key_or_the_file() {
    type Spoil = fn(&Review);
    let cases: [(Spoil, &str, &str); 4] = [
        (
            |it| drop(it.repo.git(&["config", "diff.js.textconv", "cat"])),
            "local-diff-config",
            "diff.js.textconv",
        ),
        (|it| it.write(".git/info/attributes", "* -diff\n"), "local-attributes", "info/attributes"),
        (|it| it.write(".git/info/grafts", &it.last), "history-overridden", "info/grafts"),
        (
            |it| drop(it.repo.git(&["replace", &it.last, &it.base])),
            "history-overridden",
            "refs/replace/{last}",
        ),
    ];
    for (spoil, code, name) in cases {
        let review = Review::of_pull_request("");
        spoil(&review);
        assert_eq!(review.verdict(&command()), format!("1 {code}"));
        let stderr = review.run(&command()).stderr;
        assert!(stderr.contains(&review.fill(name)), "{stderr}");
    }
}

#[test]
fn a_shallow_clone_is_told_a_fetch_that_cures_it() {
    let origin = Review::of_pull_request("");
    let (repo, url) = (Scratch::folder(), format!("file://{}", origin.repo.path().display()));
    repo.git(&["clone", "--quiet", "--depth=1", &url, "."]);
    for path in ["{at}-scope-decision.json", "{at}-provider-scope-evidence.json"] {
        repo.write(&origin.fill(path), origin.read(path));
    }
    let clone = Review {
        repo,
        base: origin.base.clone(),
        last: origin.last.clone(),
        head: origin.head.clone(),
    };
    assert_eq!(clone.verdict(&command()), "1 shallow-clone");

    let stderr = clone.run(&command()).stderr;
    let cure = stderr.split('`').find(|part| part.starts_with("git fetch")).expect(&stderr);
    let _ = clone.repo.run("sh", &["-c", cure]).succeeded();

    assert_eq!(clone.verdict(&command()), "0");
}
