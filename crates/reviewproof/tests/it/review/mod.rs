//! `reviewproof review`, with shell scripts for models.

mod commands;
mod prompts;
mod settings;

use reviewproof_testkit::{Run, Scratch, run};
use serde_json::{Value, json};

use crate::BINARY;

const FINDING: &str = r#"{"path": "src/cart.js", "quote": "item.price * item.count", "rule": "unset count", "evidence": "It may be unset.", "severity": "critical"}"#;
/// It objects if it is shown that line.
const OBJECTS: &str =
    r#"if grep -q '^+4|.*item.count' "$PROMPT"; then echo "[$FINDING]"; else echo '[]'; fi"#;

/// The sample repository, and a folder beside it in which each prompt is kept.
struct Shop {
    repo: Scratch,
    kept: Scratch,
}

impl Shop {
    fn new() -> Self {
        Self { repo: Scratch::sample(), kept: Scratch::folder() }
    }

    /// The same, with `files` committed to `main` after the branch left it.
    fn with_base(files: &[(&str, &str)]) -> Self {
        let shop = Self::new();
        shop.repo.git(&["checkout", "--quiet", "main"]);
        shop.repo.commit(files);
        shop.repo.git(&["update-ref", "refs/remotes/origin/main", "main"]);
        shop.repo.git(&["checkout", "--quiet", "topic"]);
        shop
    }

    /// `script` finds its prompt in the file `$PROMPT`, and may write to the folder `$KEPT`.
    fn command(&self, script: &str, flags: &[&str]) -> std::process::Command {
        let model = format!(r#"PROMPT=$(mktemp "$KEPT/prompt-XXXXXX"); cat > "$PROMPT"; {script}"#);
        let mut command = self.repo.command(BINARY);
        command.args(["review", "--model", &model]).args(flags);
        command.env("KEPT", self.kept.path()).env("FINDING", FINDING);
        command
    }

    fn review(&self, script: &str, flags: &str) -> Run {
        run(&mut self.command(script, &Vec::from_iter(flags.split_whitespace())), b"")
    }

    /// Those since this was last asked, from the shortest.
    fn prompts(&self) -> Vec<String> {
        let files = std::fs::read_dir(self.kept.path()).unwrap().map(|it| it.unwrap().path());
        let files = Vec::from_iter(files.filter(|it| it.to_string_lossy().contains("prompt-")));
        let mut prompts =
            Vec::from_iter(files.iter().map(|it| std::fs::read_to_string(it).unwrap()));
        files.iter().for_each(|it| std::fs::remove_file(it).unwrap());
        prompts.sort_by_key(String::len);
        prompts
    }
}

fn outcome(ran: &Run) -> Value {
    ran.json()["result"].take()
}

#[test]
fn the_terminal_gets_each_finding_with_its_words_and_all_that_was_dropped() {
    let invented =
        r#"{"path": "src/tax.js", "quote": "eval(sum);", "evidence": "It runs its input."}"#;
    let ran = Shop::new().review(&format!("echo \"[$FINDING,\" '{invented}]'"), "--fail-on high");

    assert_eq!(ran.status, 1);
    insta::assert_snapshot!(ran.text(), @r"
    critical src/cart.js:4 [unset count]
        It may be unset.

    Dropped: src/tax.js. Its quotation is nowhere in `src/tax.js`, nor among its deleted lines.
    1 part reviewed: 1 open finding, 1 dropped.
    ");
}

#[test]
fn a_part_that_fails_hides_no_other_finding_and_nothing_passes() {
    let shop = Shop::new();
    let script = format!(
        r#"if grep -q withTax "$PROMPT"; then echo 'No credit.' >&2; exit 3; fi; {OBJECTS}"#
    );

    let ran = shop.review(&script, "--max-bytes 300 --format json");

    let outcome = outcome(&ran);
    let failed = json!([{"paths": ["src/tax.js"], "reason": "its command ended with exit status: 3: No credit."}]);
    assert_eq!(
        (ran.status, ran.codes(), &outcome["failed"]),
        (1, vec!["part-failed".into()], &failed)
    );
    assert_eq!(
        (outcome["check"]["decisions"][0]["verdict"].as_str(), shop.prompts().len()),
        (Some("valid"), 2)
    );
    let clean = script.replace(OBJECTS, "echo '[]'");
    let posted =
        shop.review(&clean, "--max-bytes 300 --event APPROVE --format github-review").json();
    assert_eq!(posted["event"], "COMMENT");
    assert!(posted["body"].as_str().unwrap().contains("Not reviewed: `src/tax.js` (model-failed)"));
}

#[test]
fn a_reply_that_cannot_be_read_is_asked_for_once_more_with_its_fault() {
    let shop = Shop::new();
    let mends = format!(
        r#"if grep -q 'fault| ' "$PROMPT"; then {OBJECTS}; else echo 'Looks fine to me.'; fi"#
    );
    assert_eq!(
        shop.review(&mends, "--fail-on critical --format json").codes(),
        ["severity-reached"]
    );
    let [first, second] = &shop.prompts()[..] else { panic!() };
    assert!(second.strip_prefix(first).unwrap().contains("fault| the document is not JSON"));

    for script in ["echo 'Looks fine to me.'", "true", r#"cat "$PROMPT""#] {
        assert_eq!(shop.review(script, "--format json").codes(), ["part-failed"], "{script}");
        assert_eq!(shop.prompts().len(), 2);
    }
}

#[test]
fn a_linter_s_text_is_checked_beside_the_model_s_json_and_costs_no_call_if_it_is_unreadable() {
    let shop = Shop::new();
    let mut command =
        shop.command(OBJECTS, &["--findings", "-", "--from", "lines", "--format", "json"]);
    let ran = run(&mut command, b"src/tax.js:2:10: warning: A magic number.\n").succeeded();
    assert_eq!(
        outcome(&ran)["check"]["summary"],
        "2 findings validated; 0 false positives suppressed."
    );
    assert_eq!(shop.prompts().len(), 1);

    shop.repo.write(".ephemeral/cut.json", r#"[{"path": "#);
    assert_eq!(shop.review(OBJECTS, "--findings .ephemeral/cut.json").status, 1);
    assert_eq!(shop.prompts(), [""; 0]);
}

#[test]
fn a_judge_can_drop_a_finding_and_one_that_fails_drops_none() {
    let shop = Shop::new();
    let objects = r#"grep -q 'It may be unset' && echo '{"decisions": [{"id": "F1", "verdict": "invalid", "reason": "It is set."}], "summary": ""}'"#;
    let judged = |judge| {
        run(
            &mut shop.command(OBJECTS, &["--judge", judge, "--fail-on=critical", "--format=json"]),
            b"",
        )
    };

    assert_eq!(
        outcome(&judged(objects).succeeded())["check"]["decisions"][0]["code"],
        "judged-invalid"
    );
    assert_eq!(judged("exit 1").codes(), ["severity-reached", "judge-failed"]);
}

#[test]
fn a_recorded_review_feeds_the_gate_and_the_next_is_asked_about_its_blocker() {
    let shop = Shop::new();
    let gate = || crate::reviewproof(&shop.repo, "gate").status;
    let _ = shop.review(OBJECTS, "--write").succeeded();
    shop.repo.commit(&[("notes.txt", "Later.\n")]);
    let silent = shop.review("echo '[]'", "--write").succeeded();
    assert!(silent.text().starts_with("critical src/cart.js:4 (still open: "));
    let gated = shop.review("echo '[]'", "--write --fail-on critical --format json");
    assert_eq!((gated.codes(), gate()), (vec!["blocker-forgotten".into()], 1));

    let resolves = r#"id=$(sed -n 's/^    id| //p' "$PROMPT"); echo "{\"findings\": [], \"resolved\": [{\"id\": \"$id\", \"reason\": \"It is set.\"}]}""#;
    let _ = shop.review(resolves, "--write --fail-on critical").succeeded();
    assert_eq!(gate(), 0);

    shop.repo.commit(&[("notes.txt", "Later still.\n")]);
    assert_eq!((shop.review("exit 1", "--write").status, gate()), (1, 1));
}

#[test]
fn work_that_is_not_committed_is_reviewed_unless_it_is_edited_meanwhile() {
    let shop = Shop::new();
    shop.repo.write("draft.js", "draft();\n");
    let _ = shop.review("echo '[]'", "--worktree").succeeded();
    assert!(shop.prompts()[0].ends_with("## draft.js (added)\n+1| draft();\n"));

    let edits = shop.review("echo 'more();' >> draft.js; echo '[]'", "--worktree --format json");
    assert_eq!((edits.status, edits.codes()), (2, vec!["change-edited".into()]));
    let commits =
        "git -c user.name=A -c user.email=a@example.com commit -qam More --allow-empty; echo '[]'";
    let head = shop.repo.git(&["rev-parse", "HEAD"]);
    assert_eq!(
        outcome(&shop.review(commits, "--format json").succeeded())["check"]["head_sha"],
        head
    );
}

#[test]
fn what_would_fail_later_is_refused_before_a_model_is_run() {
    let shop = Shop::new();
    for flags in [
        "--write --worktree",
        "--write --since main",
        "--from lines",
        "--dry-run",
        "--publish",
        "--jobs 0",
    ] {
        assert_eq!((shop.review(OBJECTS, flags).status, shop.prompts().len()), (2, 0), "{flags}");
    }
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let args = ["review", "--model", "true"];
    let status = reviewproof::cli::run(
        args,
        shop.repo.path(),
        &mut std::io::empty(),
        &mut stdout,
        &mut stderr,
    );
    assert!(
        status == 2 && String::from_utf8(stderr).unwrap().contains("needs a process of its own")
    );
}

#[test]
fn a_model_is_told_how_to_decline_and_its_words_are_shown() {
    let shop = Shop::new();
    let declined =
        shop.review(r#"echo '{"findings": [], "error": "Too long."}'"#, "--format sarif");
    assert!(shop.prompts()[0].contains(r#"add "error": "why""#));
    let run = &declined.json()["runs"][0];
    assert_eq!(
        (declined.status, &run["invocations"]),
        (1, &json!([{"executionSuccessful": false}]))
    );

    let said = shop.review(r#"echo '{"findings": [], "summary": "Hm."}'"#, "").succeeded();
    assert!(said.text().starts_with("The reviewer says:\n    Hm.\n"));
    let reason =
        |script| outcome(&shop.review(script, "--format json"))["failed"][0]["reason"].to_string();
    assert!(
        reason("true").contains("it said nothing")
            && reason("echo Log in").contains("it said `Log in`")
    );
}
