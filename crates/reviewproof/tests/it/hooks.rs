//! In a hook, Git's variables name the repository.

use std::path::Path;

use reviewproof_testkit::{Run, Scratch, git_command, run};

use crate::BINARY;

fn run_with(folder: &Scratch, variables: &[(&str, &Path)], args: &str) -> Run {
    run(folder.command(BINARY).envs(variables.iter().copied()).args(args.split(' ')), b"")
}

fn approve(shop: &Scratch, variables: &[(&str, &Path)]) {
    shop.write(
        ".ephemeral/none.json",
        r#"{"schema": "play-review/findings/v1", "findings": [], "carry_forward": []}"#,
    );
    for args in [
        "derive scope --surface branch-review --base main --checked --write",
        "derive summary --findings .ephemeral/none.json --write",
    ] {
        let _ = run_with(shop, variables, args).succeeded();
    }
}

#[test]
fn git_dir_counts_unless_the_folder_is_named() {
    let (shop, other) = (Scratch::sample(), Scratch::sample());
    approve(&shop, &[]);
    other.commit(&[("unreviewed.txt", "x\n")]);
    let git_dir = other.path().join(".git");
    let variables = [("GIT_DIR", &*git_dir)];
    let head = shop.git(&["rev-parse", "HEAD"]);
    let validate = format!(
        "validate-approval-summary --surface branch-review --head-sha {head} --deny-warnings \
         --approval-summary-file .ephemeral/topic-{head}-approval-summary.json"
    );

    assert_eq!(run_with(&shop, &variables, "gate --format json").codes(), ["approval-missing"]);
    assert_eq!(run_with(&shop, &variables, "-C . gate").status, 0);
    assert_eq!(run_with(&shop, &variables, &validate).status, 0);

    for name in ["GIT_DIR", "GIT_WORK_TREE"] {
        let ran = run_with(&shop, &[(name, Path::new("nowhere"))], "gate --format json");
        assert_eq!(ran.codes(), ["not-a-repository"], "{name}");
    }
}

#[test]
fn the_work_tree_is_the_named_one_or_else_the_current_folder() {
    let (shop, elsewhere) = (Scratch::sample(), Scratch::folder());
    let git_dir = shop.path().join(".git");
    approve(&elsewhere, &[("GIT_DIR", &git_dir)]);

    assert_eq!(run_with(&elsewhere, &[("GIT_DIR", &git_dir)], "gate").status, 0);
    assert_eq!(run_with(&shop, &[], "gate").status, 1);
    assert_eq!(run_with(&shop, &[("GIT_WORK_TREE", elsewhere.path())], "gate").status, 0);
}

#[cfg(unix)]
#[test]
fn a_pre_receive_hook_sees_what_is_pushed() {
    // Git must quote this name in its list of object folders.
    const SERVER: &str = ".git/a:b.git";

    let shop = Scratch::sample();
    shop.git(&["init", "--quiet", "--bare", "--template=", SERVER]);
    let server = shop.path().join(SERVER);
    shop.git(&["push", "--quiet", server.to_str().unwrap(), "main"]);
    let head = shop.commit(&[("late.txt", "x\n")]);
    let revisions = ["$new", &head[..8], "$new~1", "$new^{/Change}"];
    let diffs = revisions.map(|revision| format!("'{BINARY}' diff \"main...{revision}\""));
    let hook = format!("#!/bin/sh -e\nread old new ref\n{{\n{}\n}} > seen\n", diffs.join("\n"));
    shop.write(&format!("{SERVER}/hooks/pre-receive"), hook);
    let _ = shop.run("chmod", &["+x", &format!("{SERVER}/hooks/pre-receive")]).succeeded();

    let _ = run(git_command(shop.path()).arg("push").arg(&server).arg("topic"), b"").succeeded();

    let patch = |revision: &str| {
        let args = format!("diff main...{}", revision.replace("$new", &head));
        run_with(&shop, &[], &args).succeeded().text().to_owned()
    };
    assert_eq!(shop.read(&format!("{SERVER}/seen")), revisions.map(patch).concat());
}

/// Runs the hook that the manual gives.
#[cfg(unix)]
#[test]
fn the_pre_push_hook_lets_through_only_what_is_approved_or_already_there() {
    let page = include_str!("../../../../docs/gate.md");
    let hook = page.split_once("pre-push <<'END'\n").unwrap().1.split_once("\nEND").unwrap().0;
    let shop = Scratch::sample();
    shop.write(".git/hooks/pre-push", hook.replace("reviewproof ", &format!("'{BINARY}' ")));
    let _ = shop.run("chmod", &["+x", ".git/hooks/pre-push"]).succeeded();
    shop.git(&["init", "--quiet", "--bare", "--template=", ".git/server"]);
    shop.git(&["remote", "set-url", "origin", ".git/server"]);
    let pushes = |args: &str| run(git_command(shop.path()).args(args.split(' ')), b"").status == 0;
    shop.git(&["tag", "--annotate", "--message=v1", "v1", "main"]);
    shop.git(&["worktree", "add", "--quiet", "-b", "other", ".git/other", "main"]);
    shop.git(&["-C", ".git/other", "commit", "--quiet", "--allow-empty", "--message=Unreviewed"]);

    assert!(pushes("push origin v1 main:copy"));
    assert!(!pushes("push origin topic"));
    approve(&shop, &[]);
    assert!(!pushes("push origin other"));
    assert!(!pushes("--git-dir=.git/worktrees/other push origin other"));
    assert!(pushes("push origin topic"));
    assert!(pushes("push origin :copy"));
}
