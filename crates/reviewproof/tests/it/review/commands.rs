//! The bounds on the user's command, and what it is not given.

use std::process::Stdio;
use std::time::Duration;

use reviewproof_testkit::run;

use super::{Shop, outcome};

/// It starts a program that would outlive it, and notes that one's id.
const LINGERS: &str = r#"sleep 600 & echo $! > "$KEPT/id.new"; mv "$KEPT/id.new" "$KEPT/id"; wait"#;

fn wait_until(holds: impl Fn() -> bool) {
    let mut tries = (0..6000).inspect(|_| std::thread::sleep(Duration::from_millis(10)));
    assert!(tries.any(|_| holds()));
}

/// Where nothing reaps a process that has ended, it stays as a zombie.
fn wait_for_its_end(shop: &Shop) {
    let id = shop.kept.read("id");
    wait_until(|| {
        let state = shop.kept.run("ps", &["-o", "stat=", "-p", id.trim()]);
        state.status != 0 || state.text().trim().starts_with('Z')
    });
}

fn reason(shop: &Shop, script: &str, flags: &str) -> String {
    outcome(&shop.review(script, &format!("{flags} --format json")))["failed"][0]["reason"]
        .to_string()
}

#[test]
fn a_command_that_takes_too_long_or_prints_too_much_is_ended_with_all_that_it_started() {
    let shop = Shop::new();
    assert!(
        reason(&shop, &format!("trap '' TERM; {LINGERS}"), "--timeout 2").contains("more than 2 s")
    );
    wait_for_its_end(&shop);
    assert!(reason(&shop, "yes", "").contains("printed more than"));
    assert!(
        reason(&shop, "yes no | head -c 9000000 >&2; echo the cause >&2; exit 1", "")
            .ends_with(r#"the cause""#)
    );
}

#[test]
fn ctrl_c_ends_the_command_and_so_does_a_kill() {
    for signal in ["-INT", "-KILL"] {
        let shop = Shop::new();
        let mut review = shop.command(LINGERS, &[]).stdout(Stdio::null()).spawn().unwrap();
        wait_until(|| shop.kept.path().join("id").exists());

        let _ = shop.kept.run("kill", &[signal, &review.id().to_string()]).succeeded();
        // A job that a script has put in the background ignores the first.
        let _ = shop.kept.run("kill", &["-TERM", &review.id().to_string()]);

        assert!(!review.wait().unwrap().success());
        wait_for_its_end(&shop);
    }
}

#[test]
fn parts_run_a_few_at_a_time() {
    let shop = Shop::new();
    let waits = r#"until [ $(ls "$KEPT" | wc -l) -ge 2 ]; do sleep 0.05; done; echo '[]'"#;
    let _ = shop.review(waits, "--max-bytes 300 --timeout 60").succeeded();

    let is_alone = r#"mkdir "$KEPT/lock" && sleep 0.2 && rmdir "$KEPT/lock" && echo '[]'"#;
    let _ = shop.review(is_alone, "--max-bytes 300 --jobs 1").succeeded();
}

#[test]
fn no_token_reaches_the_model_or_is_printed() {
    let (shop, token) = (Shop::new(), "word-of-the-bot");
    shop.repo.commit(&[("notes.txt", &format!("It is {token}.\n"))]);
    let script =
        r#"env > "$KEPT/env"; echo '[{"path": null, "evidence": "It is word-of-'the'-bot."}]'"#;
    let mut command = shop.command(script, &[]);
    command.envs([
        ("GITLAB_TOKEN", token),
        ("GH_TOKEN", "short"),
        ("HEADER", &format!("Bearer {token}")),
        ("MODEL_KEY", "own"),
    ]);

    let ran = run(&mut command, b"").succeeded();

    let env = shop.kept.read("env");
    assert!(
        env.contains("MODEL_KEY=own") && !env.contains("_TOKEN=") && !env.contains(token),
        "{env}"
    );
    assert!(shop.prompts()[0].contains("It is ***.") && ran.text().contains("It is ***."));
}
