//! Repositories as people have them. Each gives Git's answer, or "could not check" with the cure.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reviewproof_core::Error;
use reviewproof_core::git::{Dialect, GitFacts, Renames, Tree, resolve_commit, resolve_range};
use reviewproof_git::{Cache, Repo};
use reviewproof_testkit::{Scratch, git};

use crate::{agrees, open};

/// `topic`, checked out, leaves `main` two commits before its tip. `v1` is an annotated tag there.
fn history(init: &[&str]) -> Scratch {
    let scratch = Scratch::init(init);
    let text = |word: &str| format!("{}{word}\n", "line\n".repeat(30));
    scratch.commit(&[("a.txt", &text("one")), ("src/b.txt", &"other\n".repeat(30))]);
    scratch.git(&["tag", "--annotate", "--message=v1", "v1"]);
    scratch.git(&["branch", "topic"]);
    scratch.commit(&[("main.txt", "1\n")]);
    scratch.commit(&[("main.txt", "2\n")]);
    scratch.git(&["checkout", "--quiet", "topic"]);
    scratch.commit(&[("a.txt", &text("two"))]);
    scratch.git(&["mv", "src/b.txt", "src/c.txt"]);
    scratch.commit(&[("a.txt", &text("three"))]);
    scratch.git(&["config", "uploadpack.allowFilter", "true"]);
    scratch
}

fn clone(origin: &Scratch, into: &Scratch, flags: &[&str]) -> PathBuf {
    into.git(
        &[&["clone", "--quiet"], flags, &[&format!("file://{}", origin.path().display()), "clone"]]
            .concat(),
    );
    into.path().join("clone")
}

#[track_caller]
fn agrees_in_process(folder: &Path, base: &str) {
    assert_eq!(agrees(folder, &format!("{base}...HEAD"), Dialect::Canonical), 0);
    let repo = open(folder);
    assert_eq!(
        resolve_range(&repo, &format!("{base}...HEAD")).unwrap().base.as_str(),
        git(folder, &["merge-base", base, "HEAD"])
    );
    assert_eq!(
        repo.branch().unwrap().unwrap_or_default(),
        git(folder, &["branch", "--show-current"])
    );
}

fn failure(folder: &Path, range: &str) -> Error {
    let repo = open(folder);
    let diff = resolve_range(&repo, range).and_then(|range| repo.diff(&range, Dialect::Canonical));
    diff.inspect_err(|error| reviewproof_testkit::note_code(error.code().as_str())).unwrap_err()
}

/// Runs the first command that the error's help gives.
fn cure(folder: &Path, error: &Error) {
    let command =
        error.cause().help.as_deref().unwrap().split('`').nth(1).unwrap().replace('\'', "");
    git(folder, &command.split(' ').skip(1).collect::<Vec<_>>());
}

#[test]
fn loose_and_packed_storage() {
    let scratch = history(&[]);
    for step in [
        &["status"][..],
        &["pack-refs", "--all"],
        &["repack", "-ad"],
        &["commit-graph", "write", "--reachable"],
        &["multi-pack-index", "write"],
    ] {
        scratch.git(step);
        ["main", "v1", "refs/heads/main^"]
            .into_iter()
            .for_each(|base| agrees_in_process(scratch.path(), base));
    }
}

#[test]
fn revisions_name_the_commits_that_git_names() {
    let (origin, folder) = (history(&[]), Scratch::folder());
    let clone = clone(&origin, &folder, &[]);
    let (head, tag) = (git(&clone, &["rev-parse", "HEAD"]), git(&clone, &["rev-parse", "v1"]));
    git(&clone, &["branch", "v1", "origin/main"]);
    let repo = open(&clone);
    for revision in [
        "origin/main~2",
        "origin",
        "@",
        "@{u}",
        "v1",
        "heads/v1",
        "v1^{}",
        "HEAD^{/Change}",
        "HEAD^0",
        "HEAD~0^1^",
        "v1^{commit}~0",
        "@{u}~1",
        "v1^{tag}",
        &format!("{}~1", &head[..9]),
        &head[..9],
        &head.to_uppercase(),
        &tag,
    ] {
        let expected = git(&clone, &["rev-parse", "--verify", &format!("{revision}^{{commit}}")]);
        assert_eq!(resolve_commit(&repo, revision).unwrap().as_str(), expected, "{revision}");
    }
    for revision in [
        "gone",
        "HEAD~9",
        "HEAD^2",
        "HEAD~99999999999999999999",
        "~1",
        "abcdef",
        "HEAD^{tree}",
        "HEAD:a.txt",
        "^HEAD",
        "HEAD^!",
        "HEAD^@",
        "--all",
        "a b",
        "config",
        "@{9}",
        &"1".repeat(40),
        &"1".repeat(64),
        &format!("{head}0"),
    ] {
        assert_eq!(
            resolve_commit(&repo, revision).map_err(|error| error.code().as_str()),
            Err("unknown-revision"),
            "{revision}"
        );
    }
}

#[test]
fn worktrees_submodules_alternates_and_bare_repositories() {
    let (origin, folder) = (history(&[]), Scratch::repository());
    let at = |name: &str| folder.path().join(name);
    let source = origin.path().to_str().unwrap();
    origin.git(&[
        "worktree",
        "add",
        "--quiet",
        "-b",
        "side",
        at("linked").to_str().unwrap(),
        "topic",
    ]);
    folder.git(&["submodule", "--quiet", "add", source, "module"]);
    folder.git(&["clone", "--quiet", "--shared", source, "shared"]);
    folder.git(&["clone", "--quiet", "--bare", source, "bare.git"]);
    folder.git(&["clone", "--quiet", "--separate-git-dir", "apart.git", source, "é apart"]);

    for (name, base) in [
        ("linked", "main"),
        ("linked/src", "main"),
        ("module", "origin/main"),
        ("shared", "origin/main"),
        ("bare.git", "main"),
        ("é apart", "origin/main"),
    ] {
        agrees_in_process(&at(name), base);
        let root = open(&at(name)).work_tree().map(|root| root.canonicalize().unwrap());
        assert_eq!(root, (name != "bare.git").then(|| at(name.trim_end_matches("/src"))));
    }
}

#[test]
fn sha256_objects() {
    let scratch = history(&["--object-format=sha256"]);
    let main = scratch.git(&["rev-parse", "main"]);
    for base in ["main", &main[..7], &main[..40], &main] {
        agrees_in_process(scratch.path(), base);
    }
    assert_eq!(open(scratch.path()).resolve(&"1".repeat(40)).unwrap(), None);
}

#[test]
fn reftable_refs_come_from_git_and_objects_do_not() {
    let version = git(Path::new("."), &["version"]);
    let minor: u32 = version.split('.').nth(1).unwrap().parse().unwrap();
    assert!(minor >= 45, "the tests need Git 2.45 or later, for reftable; this is {version}");
    let scratch = history(&["--ref-format=reftable"]);
    let ids = format!(
        "{}...{}",
        scratch.git(&["rev-parse", "main"]),
        scratch.git(&["rev-parse", "HEAD"])
    );

    assert_eq!(agrees(scratch.path(), "v1...HEAD", Dialect::Canonical), 2);
    assert_eq!(agrees(scratch.path(), &ids, Dialect::Canonical), 0);
    let repo = open(scratch.path());
    assert_eq!(
        (repo.branch().unwrap().as_deref(), repo.resolve("gone").unwrap()),
        (Some("topic"), None)
    );
    repo.require_canonical().unwrap();
    scratch.git(&["replace", "main", "v1^{}"]);
    assert_eq!(repo.require_canonical().unwrap_err().code(), "history-overridden");
}

#[test]
fn replace_refs_change_no_answer() {
    let scratch = history(&[]);
    scratch.git(&["replace", "HEAD:a.txt", "main:main.txt"]);
    assert_eq!(agrees(scratch.path(), "main...HEAD", Dialect::Canonical), 0);
}

#[test]
fn a_shallow_clone_answers_what_it_can_and_gives_the_cure_for_the_rest() {
    for flags in [&["--depth=2"][..], &["--depth=2", "--no-single-branch", "--no-tags"]] {
        let (origin, folder) = (history(&[]), Scratch::folder());
        let clone = clone(&origin, &folder, flags);
        agrees_in_process(&clone, "HEAD~1");

        let error = failure(&clone, "origin/main...HEAD");
        assert_eq!(error.code(), "shallow-clone");
        cure(&clone, &error);
        agrees_in_process(&clone, "origin/main");
    }
}

#[test]
fn a_partial_clone_is_never_fetched_into_and_names_need_no_blobs() {
    let (origin, folder) = (history(&[]), Scratch::folder());
    let clone = clone(&origin, &folder, &["--filter=blob:none", "--no-checkout"]);
    let repo = open(&clone);
    let range = resolve_range(&repo, "origin/main...HEAD").unwrap();
    assert_eq!(repo.changed_files(&range, Renames::Configured).unwrap().len(), 2);
    assert_eq!(repo.tree(&range.head).unwrap().read("a.txt").unwrap_err().code(), "missing-object");

    let error = failure(&clone, "origin/main...HEAD");
    assert_eq!(error.code(), "missing-object");
    cure(&clone, &error);
    agrees_in_process(&clone, "origin/main");
}

#[cfg(unix)]
#[test]
fn another_users_checkout_is_read_and_its_programs_are_not_run() {
    use std::os::unix::fs::{MetadataExt, chown};

    let scratch = history(&[]);
    let range = resolve_range(&open(scratch.path()), "main...HEAD").unwrap();
    let expected = open(scratch.path()).diff(&range, Dialect::Canonical).unwrap();
    for key in ["core.fsmonitor", "diff.external", "core.pager"] {
        scratch.git(&["config", key, "touch ran;"]);
    }
    // Only root can give a folder away; for anyone else the rest still holds.
    if scratch.path().metadata().unwrap().uid() == 0 {
        [".", ".git", ".git/config"]
            .into_iter()
            .for_each(|path| chown(scratch.path().join(path), Some(4242), None).unwrap());
    }
    let repo = open(scratch.path());
    assert_eq!(
        repo.diff(&resolve_range(&repo, "main...HEAD^{/Change}").unwrap(), Dialect::Canonical)
            .unwrap(),
        expected
    );
    assert_eq!(
        repo.require_canonical().unwrap_err().cause().actual.as_deref(),
        Some("diff.external")
    );
    assert!(!scratch.path().join("ran").exists());
}

#[test]
fn a_gc_under_an_open_repository_changes_no_answer() {
    let scratch = history(&[]);
    scratch.git(&["repack", "-d"]);
    let cache = Arc::<Cache>::default();
    let repo = Repo::discover(scratch.path(), cache.clone()).unwrap();
    let before =
        repo.diff(&resolve_range(&repo, "main...HEAD").unwrap(), Dialect::Canonical).unwrap();

    scratch.commit(&[("late.txt", "x\n")]);
    scratch.git(&["gc", "--quiet", "--prune=now"]);

    for repo in [repo, Repo::discover(scratch.path(), cache).unwrap()] {
        let diff =
            |range| repo.diff(&resolve_range(&repo, range).unwrap(), Dialect::Canonical).unwrap();
        assert_eq!((diff("main...HEAD~1"), diff("main...HEAD").files.len()), (before.clone(), 3));
    }
}

#[test]
fn a_missing_parent_is_not_the_end_of_history() {
    let scratch = history(&[]);
    let parent = scratch.git(&["rev-parse", "HEAD~1"]);
    fs::remove_file(scratch.path().join(format!(".git/objects/{}/{}", &parent[..2], &parent[2..])))
        .unwrap();
    assert_eq!(failure(scratch.path(), "main...HEAD").code(), "missing-object");
}

#[test]
fn a_truncated_pack_cannot_be_checked() {
    let scratch = history(&[]);
    scratch.git(&["gc", "--quiet"]);
    let packs = fs::read_dir(scratch.path().join(".git/objects/pack"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pack = packs
        .into_iter()
        .find(|path| path.extension().is_some_and(|ending| ending == "pack"))
        .unwrap();
    let bytes = fs::read(&pack).unwrap();
    for length in (0..bytes.len() - 150).step_by(23) {
        fs::remove_file(&pack).unwrap();
        fs::write(&pack, &bytes[..length]).unwrap();
        assert_eq!(
            failure(scratch.path(), "main...HEAD").code(),
            "unreadable-repository",
            "{length} bytes"
        );
    }
}
