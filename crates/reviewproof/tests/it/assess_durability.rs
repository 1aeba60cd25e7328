//! No acknowledged verdict is lost: not to a kill, another writer, or a disk that takes no more.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::process::Stdio;
use std::time::Duration;

use reviewproof::Repository;
use reviewproof::operations::{AssessRecordRequest, AssessSummaryRequest};
use reviewproof_testkit::{Run, Scratch};
use serde_json::{Value, json};

use crate::assess::{VALIDATION, assessed, record, risk_id};
use crate::{BINARY, reviewproof};

fn started(risks: usize) -> Scratch {
    let scratch = assessed(Scratch::folder(), risks);
    assert_eq!(reviewproof(&scratch, "assess start").status, 0);
    scratch
}

fn fail(risk: usize, gap: &str) -> Value {
    json!({"risk_id": risk_id(risk), "verdict": "fail", "gap": gap})
}

/// The gap of each risk that has a verdict, from a file that must be whole.
fn gaps(scratch: &Scratch) -> BTreeMap<String, String> {
    let report =
        Repository::open(scratch.path()).unwrap().run(&AssessSummaryRequest::new()).unwrap();
    let is_of_the_gate = |code| code == "risk-failed" || code == "risk-pending";
    assert!(report.diagnostics.iter().all(|fault| is_of_the_gate(fault.code)), "{report:?}");
    let failing = report.result.unwrap().failing;
    failing.into_iter().map(|risk| (risk.risk_id, risk.gap.unwrap())).collect()
}

fn file_count(scratch: &Scratch) -> usize {
    scratch.path().join(".seezo").read_dir().unwrap().count()
}

#[test]
fn two_hundred_kills_lose_no_acknowledged_verdict() {
    const RISKS: usize = 5;

    let (scratch, mut random) = (started(RISKS), fastrand::Rng::with_seed(8));
    let (mut stored, mut kills, mut acknowledged) = (BTreeMap::new(), 0, 0);
    // The delay seeks the end of the process, where it writes, however fast the machine is.
    let mut delay = Duration::from_millis(5);
    for attempt in 0.. {
        if kills >= 200 && acknowledged >= RISKS {
            break;
        }
        let (risk, gap) = (random.usize(..RISKS), format!("attempt {attempt}"));
        scratch.write("verdict.json", fail(risk, &gap).to_string());
        let mut command = scratch.command(BINARY);
        command.args(["assess", "record", "verdict.json"]).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        std::thread::sleep(delay.mul_f64(if attempt % 4 == 0 {
            random.f64()
        } else {
            0.9 + random.f64() / 5.0
        }));
        child.kill().unwrap();
        let ended = child.wait_with_output().unwrap();

        let (found, before) = (gaps(&scratch), stored.clone());
        stored.insert(risk_id(risk), gap);
        if ended.stdout.starts_with(b"recorded") {
            assert_eq!(found, stored);
            acknowledged += 1;
            delay = delay.mul_f64(0.8);
        } else {
            assert_eq!(ended.status.code(), None);
            assert!(found == stored || found == before, "{found:?} after {before:?}");
            delay = delay.mul_f64(1.05);
        }
        kills += usize::from(ended.status.code().is_none());
        stored = found;
    }
    assert_eq!(reviewproof(&scratch, "assess start --resume").status, 0);
    assert_eq!(file_count(&scratch), 2);
}

#[test]
fn processes_and_threads_that_record_at_once_lose_nothing() {
    const EACH: usize = 15;

    let scratch = started(4 * EACH);
    let handle = Repository::open(scratch.path()).unwrap();
    let in_process =
        |verdict: Value| handle.run(&AssessRecordRequest::new(verdict.into())).unwrap().ok;
    let by_command = |verdict: Value| record(&scratch, &verdict).status == 0;
    let writers: [&(dyn Fn(Value) -> bool + Sync); 4] =
        [&by_command, &by_command, &in_process, &in_process];
    std::thread::scope(|scope| {
        for (writer, first) in writers.into_iter().zip((0..).step_by(EACH)) {
            scope.spawn(move || assert!((first..first + EACH).all(|risk| writer(fail(risk, "a")))));
        }
    });
    assert_eq!(gaps(&scratch).len(), 4 * EACH);
}

/// A run with one verdict, and `verdict.json` with a long second one.
fn about_to_grow() -> Scratch {
    let scratch = started(2);
    assert_eq!(record(&scratch, &fail(0, "a")).status, 0);
    scratch.write("verdict.json", fail(1, &"long ".repeat(20_000)).to_string());
    scratch
}

fn assert_refused(ran: &Run, reason: &str) {
    assert_eq!(ran.status, 2, "{}", ran.stderr);
    for part in ["write-failed", VALIDATION, reason] {
        assert!(ran.stderr.contains(part), "{}", ran.stderr);
    }
}

#[test]
fn a_write_that_stops_halfway_keeps_the_old_file() {
    let scratch = about_to_grow();
    let before = scratch.read(VALIDATION);
    let limited = |trap: &str| {
        let script =
            format!(r#"{trap} ulimit -c 0; ulimit -f 8; exec "$0" assess record verdict.json"#);
        scratch.run("sh", &["-c", &script, BINARY])
    };

    assert_refused(&limited("trap '' XFSZ;"), "too large");
    assert_eq!((&scratch.read(VALIDATION), file_count(&scratch)), (&before, 2));

    // The signal ends the process inside the write. The next writer clears its draft away.
    assert_eq!(limited("").status, -1);
    assert_eq!((&scratch.read(VALIDATION), file_count(&scratch)), (&before, 3));
    assert_eq!(reviewproof(&scratch, "assess record verdict.json").status, 0);
    assert_eq!((gaps(&scratch).len(), file_count(&scratch)), (2, 2));
}

#[test]
#[ignore = "it mounts a disk; `cargo xtask test` runs it where `unshare -rm` works"]
fn a_full_or_read_only_disk_keeps_the_old_file() {
    let scratch = about_to_grow();
    // The small disk exists only in the script's own mount namespace.
    let on_small_disk = |script: &str| {
        let mount = "mkdir -p disk; mount -t tmpfs -o size=32k none disk; cp -r .seezo disk";
        scratch.run(
            "sh",
            &["-c", r#"unshare -rm sh -ec "$1" "$0""#, BINARY, &format!("{mount}; {script}")],
        )
    };
    assert_eq!(on_small_disk("echo mounted").succeeded().text(), "mounted\n");
    for (prepare, reason) in [("true", "No space left"), ("mount -o remount,ro disk", "Read-only")]
    {
        let ran = on_small_disk(&format!(
            r#"{prepare}; trap 'diff -r .seezo disk/.seezo && echo same' EXIT; "$0" -C disk assess record ../verdict.json"#
        ));
        assert_refused(&ran, reason);
        assert_eq!(ran.text(), "same\n");
    }
}
