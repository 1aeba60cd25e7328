//! `--staged` and `--worktree`, held to what Git would commit.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::*;
use crate::reviewproof;

fn files_below(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let content = |path: PathBuf| match path.is_dir() {
        true => files_below(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    };
    entries.flat_map(content).collect()
}

/// Compares both diffs with those of the commits that Git then makes.
#[track_caller]
fn agrees_with_git(repo: &Scratch) {
    let diff =
        |args: &str| reviewproof(repo, &format!("diff {args}")).succeeded().text().to_owned();
    let before = files_below(&repo.path().join(".git"));
    let ours = [diff("--staged main..."), diff("--worktree main...")];
    assert!(files_below(&repo.path().join(".git")) == before, "the repository was written to");

    repo.git(&["commit", "--quiet", "--allow-empty", "--message=Staged"]);
    let staged = diff("main...HEAD");
    repo.git(&["-c", "core.safecrlf=false", "add", "--all"]);
    repo.git(&["commit", "--quiet", "--allow-empty", "--message=All"]);
    assert_eq!(ours, [staged, diff("main...HEAD")]);
    assert_ne!(ours[0], ours[1]);
}

#[test]
fn each_kind_of_work_is_what_git_would_commit() {
    let names = ["moved", "gone", "both", "folder/a", "file", "kept"];
    let repo = change(&names.map(|name| (name, name)), &[(".gitignore", "*.log\n")]);
    repo.git(&["mv", "moved", "renamed"]);
    repo.write("both", "staged\n");
    repo.write("intended", "later\n");
    repo.git(&["add", "both"]);
    repo.git(&["add", "--intent-to-add", "intended"]);
    repo.git(&["rm", "--quiet", "--cached", "kept"]);
    for name in ["gone", "file", "folder/a"] {
        fs::remove_file(repo.path().join(name)).unwrap();
    }
    fs::remove_dir(repo.path().join("folder")).unwrap();
    for name in ["both", "folder", "file/inner", "new/deep/é", "ignored.log"] {
        repo.write(name, "on disk\n");
    }
    agrees_with_git(&repo);
}

#[test]
fn line_ends_are_converted_as_git_converts_them() {
    let attributes =
        "*.txt text\n*.bin -text\n*.u16 text working-tree-encoding=UTF-16LE\n*.id ident\n";
    for autocrlf in ["true", "input", "false"] {
        let repo =
            change(&[("had-crlf", "a\r\n"), ("plain", "a\n")], &[(".gitattributes", attributes)]);
        repo.git(&["config", "core.autocrlf", autocrlf]);
        repo.git(&["config", "core.safecrlf", "true"]);
        for name in ["had-crlf", "plain", "new", "a.txt", "a.bin"] {
            repo.write(name, "a\r\nb\r\n");
        }
        repo.write("mixed.txt", "a\r\nb\n");
        repo.write("a.u16", "a\0\r\0\n\0");
        repo.write("a.id", "$Id: 12 $\n");
        agrees_with_git(&repo);
    }
}

#[cfg(unix)]
#[test]
fn links_and_modes_count_as_the_configuration_says() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    for file_mode in ["true", "false"] {
        let repo = change(&[("run", "a\n"), ("folder/a", "a\n"), ("other/a", "b\n")], &[]);
        repo.git(&["config", "core.fileMode", file_mode]);
        for name in ["run", "new"] {
            repo.write(name, "b\n");
            fs::set_permissions(repo.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
        }
        fs::remove_dir_all(repo.path().join("folder")).unwrap();
        symlink("other", repo.path().join("folder")).unwrap();
        agrees_with_git(&repo);
    }
}

#[test]
fn no_report_names_a_commit_that_does_not_exist() {
    let repo = two_hunks();
    repo.write("new.js", "eval(x);\n");
    let (head, findings) =
        (repo.git(&["rev-parse", "HEAD"]), json!([{"path": "new.js", "quote": "eval(x)"}]));

    let checked = pipe(&repo, "check - --worktree --format json", &findings).succeeded().json();
    let diff = reviewproof(&repo, "diff --worktree --format json").succeeded().json();
    let plan = pipe(&repo, "conform plan --issue - --worktree --format json", &json!("# Add\n"));

    let result = &checked["result"];
    assert_eq!(outline(&result["decisions"][0]), "valid located RIGHT:1");
    assert_eq!((text(&result["base_sha"]), result.get("head_sha")), (&*head, None));
    assert_eq!(text(&diff["result"]["head"]), head);
    let plan = plan.json()["result"].take();
    assert_eq!(
        (&plan["files"]["logic"][0]["path"], &plan["range"]),
        (&json!("new.js"), &Value::Null)
    );
    assert_eq!(
        reviewproof(&repo, "prepare --worktree").text(),
        "## new.js (added)\n+1| eval(x);\n\n"
    );
}

#[test]
fn a_change_has_one_end() {
    let repo = two_hunks();
    for args in
        ["prepare --staged --worktree", "prepare --staged --head HEAD", "diff --staged main..topic"]
    {
        let run = reviewproof(&repo, &format!("{args} --format json"));
        assert_eq!(run.codes(), ["invalid-argument"], "{args}");
    }
}

#[test]
fn a_conflict_is_on_disk_and_not_staged() {
    let repo = change(&[("a", "1\n")], &[("a", "2\n")]);
    repo.git(&["checkout", "--quiet", "main"]);
    repo.commit(&[("a", "3\n"), ("upstream", "")]);
    repo.git(&["checkout", "--quiet", "topic"]);
    assert_eq!(run(git_command(repo.path()).args(["merge", "main"]), b"").status, 1);
    repo.write("a", "4\n");

    assert!(reviewproof(&repo, "prepare --staged").stderr.contains("`a` is in conflict"));
    let on_disk = reviewproof(&repo, "prepare --worktree --base main");
    assert_eq!(on_disk.text(), "## a (modified)\n-1| 3\n+1| 4\n\n");
}

#[test]
fn files_that_git_does_not_watch_count_as_they_do_for_git() {
    let setups: [&[&str]; 5] = [
        &["update-index", "--assume-unchanged", "out/a", "out/b", "out/deep/c", "top"],
        &["update-index", "--skip-worktree", "out/a", "out/b", "out/deep/c", "top"],
        &["sparse-checkout", "set", "in"],
        &["sparse-checkout", "set", "--sparse-index", "in"],
        &["sparse-checkout", "set", "--no-cone", "/in/"],
    ];
    for setup in setups {
        for written in [&["in/a"][..], &["out/a", "top"], &["out/new", "out/deep/new", "out/a.log"]]
        {
            let names = ["in/a", "out/a", "out/b", "out/deep/c", "top"];
            let repo = change(&names.map(|name| (name, name)), &[(".gitignore", "*.log\n")]);
            repo.git(setup);
            // It is not there in a sparse checkout.
            let _ = fs::remove_file(repo.path().join("out/b"));
            written.iter().for_each(|name| repo.write(name, "on disk\n"));

            let ours = reviewproof(&repo, "diff --worktree").succeeded();
            repo.git(&["add", "--all", "--sparse"]);
            repo.git(&["commit", "--quiet", "--allow-empty", "--message=All"]);
            assert_eq!(
                ours.text(),
                reviewproof(&repo, "diff HEAD~..HEAD").text(),
                "{setup:?} {written:?}"
            );
        }
    }
}

#[test]
fn a_file_in_any_working_tree_encoding_is_read() {
    let attributes = "*.jp text working-tree-encoding=SHIFT-JIS\n*.win text working-tree-encoding=CP1252\n\
                      *.ps1 text working-tree-encoding=UTF-16\n";
    let repo = change(&[("a", "")], &[(".gitattributes", attributes)]);
    repo.write("a.jp", b"\x93\xfa\n");
    repo.write("a.win", b"\x80\n");
    repo.write("a.ps1", b"\xff\xfea\0\n\0");
    let shown = reviewproof(&repo, "prepare --worktree").succeeded();
    assert_eq!(
        shown.text(),
        "## a.jp (added)\n+1| 日\n\n## a.ps1 (added)\n+1| a\n\n## a.win (added)\n+1| €\n\n"
    );

    repo.write("a.ps1", "a\n");
    let refusal = reviewproof(&repo, "prepare --worktree").stderr;
    assert!(
        refusal.contains("`a.ps1`: BOM is required") && refusal.contains("working-tree-encoding"),
        "{refusal}"
    );
}

#[test]
fn the_first_commit_can_be_reviewed() {
    let repo = Scratch::repository();
    repo.write("a.js", "eval(x);\n");
    repo.git(&["add", "a.js"]);
    for flag in ["--staged", "--worktree"] {
        assert_eq!(
            reviewproof(&repo, &format!("prepare {flag}")).text(),
            "## a.js (added)\n+1| eval(x);\n\n"
        );
        let findings = json!([{"path": "a.js", "quote": "eval(x)"}]);
        let result = pipe(&repo, &format!("check - {flag} --format json"), &findings)
            .succeeded()
            .json()["result"]
            .take();
        assert_eq!(
            (&*outline(&result["decisions"][0]), result.get("base_sha")),
            ("valid located RIGHT:1", None)
        );
        let diff = reviewproof(&repo, &format!("diff {flag} --format json")).succeeded().json();
        assert_eq!([&diff["result"]["base"], &diff["result"]["head"]], [&json!("0".repeat(40)); 2]);
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_git_stores_through_a_filter_is_named_and_not_read() {
    let repo = Scratch::repository();
    repo.git(&["config", "filter.crypt.clean", "tr a-z n-za-m"]);
    repo.commit(&[
        (".gitattributes", "*.yml filter=crypt\n*.js filter=unknown\n"),
        ("pay.yml", "alice\n"),
    ]);
    for (name, text) in [("pay.yml", "alice\nbob\n"), ("new.yml", "carol\n"), ("a.js", "run();\n")]
    {
        repo.write(name, text);
    }

    let shown = reviewproof(&repo, "prepare --worktree").succeeded();
    let expected = "## a.js (added)\n+1| run();\n\nLeft out: new.yml (filtered)\nLeft out: pay.yml (filtered)\n";
    assert_eq!(shown.text(), expected);
    let diff = reviewproof(&repo, "diff --worktree").succeeded();
    assert!(!diff.text().contains(".yml") && diff.stderr.contains("`new.yml`, `pay.yml`"));
    let findings = json!([{"path": "pay.yml", "line": 2}, {"path": "new.yml", "line": 1}]);
    let checked = pipe(&repo, "check - --worktree --briefs --format json", &findings).succeeded();
    let outlines = Vec::from_iter(list(&checked.json()["result"]["decisions"]).iter().map(outline));
    assert_eq!(outlines, ["valid unconfirmed"; 2]);
    assert!(["alice", "bob", "carol"].iter().all(|name| !checked.text().contains(name)));
}

#[test]
fn work_inside_a_submodule_is_named() {
    let repo = Scratch::repository();
    repo.write("engine/run.py", "start()\n");
    for args in
        [&["init", "--quiet"][..], &["add", "--all"], &["commit", "--quiet", "--message=Start"]]
    {
        repo.git(&[&["-C", "engine"], args].concat());
    }
    repo.commit(&[]);
    let prepared = || reviewproof(&repo, "prepare --worktree --format json").succeeded();
    assert_eq!(prepared().json()["result"]["omitted"], json!([]));

    repo.write("engine/run.py", "eval(text)\n");
    repo.git(&["init", "--quiet", "fresh"]);
    repo.write("fresh/run.py", "eval(text)\n");
    let omitted =
        ["engine", "fresh"].map(|path| json!({"path": path, "reason": "dirty-submodule"}));
    assert_eq!(prepared().json()["result"]["omitted"], json!(omitted));
    assert_eq!(prepared().codes(), ["change-not-shown"]);
}
