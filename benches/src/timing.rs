//! Times whole processes side by side.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use reviewproof::git::{CommitRange, Dialect};
use reviewproof_testkit::{diff_arguments, git_command};

const LEAST_ROUNDS: usize = 5;
const BUDGET: Duration = Duration::from_secs(3);

pub(crate) type Task<'a> = &'a dyn Fn() -> Result<()>;

/// The median time of each task. They take turns, so that noise falls on all alike.
pub(crate) fn medians<const N: usize>(tasks: [Task<'_>; N]) -> Result<[Duration; N]> {
    tasks.iter().try_for_each(|task| task())?;
    let (mut times, began) = ([const { Vec::new() }; N], Instant::now());
    while times.iter().any(|times| times.len() < LEAST_ROUNDS) || began.elapsed() < BUDGET {
        for (task, times) in tasks.iter().zip(&mut times) {
            let start = Instant::now();
            task()?;
            times.push(start.elapsed());
        }
    }
    Ok(times.map(|mut times| {
        times.sort();
        times[times.len() / 2]
    }))
}

fn finish(mut child: Child) -> Result<()> {
    if let Some(mut output) = child.stdout.take() {
        std::io::copy(&mut output, &mut std::io::sink())?;
    }
    let status = child.wait()?;
    ensure!(status.success(), "a timed command ended with {status}");
    Ok(())
}

/// Runs `command`, and reads all that it prints.
pub(crate) fn run(command: &mut Command) -> Result<()> {
    finish(command.stdout(Stdio::piped()).spawn()?)
}

/// The baseline: the canonical `git diff | sha256sum`, with no shell. `range` may be `A...B`.
pub(crate) fn git_diff_digest(folder: &Path, commits: &CommitRange, range: &str) -> Result<()> {
    let mut arguments = diff_arguments(commits, Dialect::Canonical);
    arguments.pop();
    let mut git = git_command(folder)
        .args(arguments)
        .args(["--unified=3", range])
        .stdout(Stdio::piped())
        .spawn()?;
    run(Command::new("sha256sum").stdin(git.stdout.take().context("git has no output")?))?;
    finish(git)
}

/// The most memory that `command` has held, in MB, where Linux can tell. That of its children is
/// not counted. It is asked every millisecond, so a rise in the very last one can be missed.
pub(crate) fn peak_megabytes(command: &mut Command) -> Result<Option<f64>> {
    let child = command.stdout(Stdio::null()).spawn()?;
    let ask = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
        std::thread::sleep(Duration::from_millis(1));
        peak.trim().strip_suffix(" kB")?.parse::<f64>().ok()
    };
    let kilobytes = std::iter::from_fn(ask).last();
    finish(child)?;
    Ok(kilobytes.map(|kilobytes| kilobytes * 1024.0 / 1e6))
}
