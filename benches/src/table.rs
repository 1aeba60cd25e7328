//! The rows of the benchmark.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use reviewproof::git::{CommitRange, Dialect, resolve_range};
use reviewproof_git::Repo;
use reviewproof_testkit::{Scratch, diff_arguments, git_command};

use crate::review::Review;
use crate::{synthetic, timing};

const WARM_SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/warm.mjs");

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Measure the checked-out commit of this repository, in place of generated ones. It is cloned first.
    #[arg(long, requires = "base")]
    repository: Option<PathBuf>,
    /// The base of that commit.
    #[arg(long, requires = "repository")]
    base: Option<String>,
}

pub(crate) fn print(options: &Options) -> Result<()> {
    println!("| Case | reviewproof | Baseline | Ratio | Target |\n|---|--:|--:|--:|--:|");
    if let Some((repository, base)) = options.repository.as_ref().zip(options.base.as_ref()) {
        let (clone, base) =
            (Scratch::folder(), reviewproof_testkit::git(repository, &["rev-parse", base]));
        clone.git(&[
            "clone",
            "--quiet",
            "--no-checkout",
            &repository.canonicalize()?.to_string_lossy(),
            ".",
        ]);
        compare_rows(&Review::write(clone.path(), &base, 50)?, 50, None)?;
        return check_row(&Review::write(clone.path(), &base, 1000)?, 1000);
    }
    let changes = [10, 100, 1000, 10_000].map(synthetic::change);
    let review = |index: usize, findings| Review::write(changes[index].path(), "main", findings);
    for (index, findings, target) in [(0, 10, 0.7), (1, 50, 0.5), (2, 200, 0.5)] {
        compare_rows(&review(index, findings)?, findings, Some(target))?;
    }
    growth_rows(&review(2, 2000)?, &review(3, 20_000)?)?;
    check_row(&review(1, 1000)?, 1000)?;
    let [few, many] = [2000, 20_000].map(|findings| {
        let review = review(1, findings)?;
        timing::medians([&|| timing::run(&mut ours(&review.folder, review.check_arguments()))])
    });
    row("`check`, 20,000 findings; baseline 2,000", many?[0], few?[0], Some(12.0));
    diff_row("`diff`, a move of 2,000 edited files", &synthetic::moved(2000))?;
    diff_row("`diff`, a merge base 20,000 commits back", &synthetic::far_base(20_000))
}

/// The binary that was built with this one.
fn ours(folder: &Path, arguments: Vec<String>) -> Command {
    let mut command =
        Command::new(std::env::current_exe().unwrap_or_default().with_file_name("reviewproof"));
    command.current_dir(folder).args(arguments);
    command
}

fn row(case: &str, ours: Duration, baseline: Duration, target: Option<f64>) {
    let [ours, baseline] = [ours, baseline].map(|time| time.as_secs_f64() * 1000.0);
    figures(case, [ours, baseline], "ms", target);
}

fn figures(case: &str, [ours, baseline]: [f64; 2], unit: &str, target: Option<f64>) {
    let target = target.map(|target| {
        format!("≤ {target}{}", if ours / baseline > target { ", missed" } else { "" })
    });
    println!(
        "| {case} | {ours:.1} {unit} | {baseline:.1} {unit} | {:.2} | {} |",
        ours / baseline,
        target.unwrap_or_default()
    );
}

fn compare_rows(review: &Review, findings: usize, target: Option<f64>) -> Result<()> {
    let Review { folder, range, files, .. } = review;
    let [time, baseline] =
        timing::medians([&|| timing::run(&mut ours(folder, review.compare_arguments())), &|| {
            timing::git_diff_digest(folder, range, &range.to_string())
        }])?;
    row(
        &format!("`compare-approved-payload`, {files} files, {findings} findings"),
        time,
        baseline,
        target,
    );

    let warm = Command::new("node")
        .arg(WARM_SCRIPT)
        .arg(folder)
        .arg(review.request.to_string())
        .output()?;
    ensure!(warm.status.success(), "{}", String::from_utf8_lossy(&warm.stderr));
    let time =
        Duration::from_secs_f64(str::from_utf8(&warm.stdout)?.trim().parse::<f64>()? / 1000.0);
    row("the same in Node, on a warm handle", time, baseline, target.and(Some(0.1)));
    Ok(())
}

fn growth_rows(small: &Review, large: &Review) -> Result<()> {
    let command = |review: &Review| ours(&review.folder, review.compare_arguments());
    let [time, baseline] = timing::medians([&|| timing::run(&mut command(large)), &|| {
        timing::run(&mut command(small))
    }])?;
    row("10,000 files, 20,000 findings; baseline 1,000 and 2,000", time, baseline, Some(12.0));
    if let Some((peak, baseline)) = timing::peak_megabytes(&mut command(large))?
        .zip(timing::peak_megabytes(&mut command(small))?)
    {
        figures("the same, peak memory", [peak, baseline], "MB", Some(12.0));
    }
    Ok(())
}

fn check_row(review: &Review, findings: usize) -> Result<()> {
    let Review { folder, range, files, .. } = review;
    let [time, baseline] =
        timing::medians([&|| timing::run(&mut ours(folder, review.check_arguments())), &|| {
            timing::run(git_command(folder).args(diff_arguments(range, Dialect::Canonical)))
        }])?;
    row(
        &format!("`check`, {files} files, {findings} findings; baseline `git diff` alone"),
        time,
        baseline,
        Some(1.0),
    );
    Ok(())
}

fn diff_row(case: &str, scratch: &Scratch) -> Result<()> {
    const RANGE: &str = "main...HEAD";

    let folder = scratch.path();
    let commits: CommitRange = resolve_range(&Repo::discover(folder, Default::default())?, RANGE)?;
    let [time, baseline] = timing::medians([
        &|| {
            timing::run(&mut ours(
                folder,
                ["diff", RANGE, "--format", "json"].map(str::to_owned).into(),
            ))
        },
        &|| timing::git_diff_digest(folder, &commits, RANGE),
    ])?;
    row(case, time, baseline, Some(1.0));
    Ok(())
}
