//! The rows of the benchmark.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use reviewproof::Repository;
use reviewproof::git::{CommitRange, Dialect, resolve_range};
use reviewproof_git::Repo;
use reviewproof_testkit::{Scratch, diff_arguments, git_command};

use crate::publishing::PullRequest;
use crate::review::Review;
use crate::{publishing, synthetic, timing};

/// From this many commits on, finding the merge base weighs as much as the diff.
const LONG_RANGE: usize = 1400;
const RANGE: &str = "main...HEAD";
const WARM_SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/warm.mjs");
const WASM_SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/wasm.mjs");

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Measure the checked-out commit of this repository, in place of generated ones. It is cloned first.
    #[arg(long, requires = "base")]
    repository: Option<PathBuf>,
    /// The base of that commit.
    #[arg(long, requires = "repository")]
    base: Option<String>,
    /// Measure only these groups of generated cases.
    #[arg(long, value_delimiter = ',', conflicts_with = "repository")]
    only: Vec<Group>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Group {
    Compare,
    History,
    Growth,
    Check,
    Briefs,
    Publish,
    Renames,
    Attributes,
    Memory,
    Wasm,
    Source,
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
        let commits = clone.git(&["rev-list", "--count", &format!("{base}..HEAD")]);
        let target = if commits.parse::<usize>()? < LONG_RANGE { 0.33 } else { 0.8 };
        compare_rows(&Review::write(clone.path(), &base, 50)?, "50 findings", target)?;
        return round_rows(&Review::write(clone.path(), &base, 1000)?);
    }
    let groups = if options.only.is_empty() { Group::value_variants() } else { &options.only };
    groups.iter().try_for_each(|group| group.print())
}

impl Group {
    fn print(self) -> Result<()> {
        let review = |change: &Scratch, findings| Review::write(change.path(), "main", findings);
        match self {
            Self::Compare => {
                for (files, findings, target) in [(10, 10, 0.7), (100, 50, 0.33), (1000, 200, 0.33)]
                {
                    let change = synthetic::change(files);
                    compare_rows(
                        &review(&change, findings)?,
                        &format!("{findings} findings"),
                        target,
                    )?;
                }
                Ok(())
            }
            Self::History => {
                let change = synthetic::long_change(100, LONG_RANGE);
                compare_rows(&review(&change, 50)?, "50 findings, 1,400 commits", 0.8)?;
                diff_row("`diff`, a merge base 20,000 commits back", &synthetic::far_base(20_000))
            }
            Self::Growth => {
                let [small, large] = [1000, 10_000].map(synthetic::change);
                growth_rows(&review(&small, 2000)?, &review(&large, 20_000)?)
            }
            Self::Check => {
                let change = synthetic::change(100);
                round_rows(&review(&change, 1000)?)?;
                let [few, many] = [2000, 20_000].map(|findings| {
                    let review = review(&change, findings)?;
                    let [first, again] =
                        [review.check_arguments(), review.repeated_check_arguments()?];
                    let run = |it: &[String]| timing::run(&mut ours(&review.folder, it.into()));
                    timing::medians([&|| run(&first), &|| run(&again)])
                });
                let (few, many) = (few?, many?);
                row("`check`, 20,000 findings; baseline 2,000", many[0], few[0], Some(12.0));
                row("the same, with as many earlier comments", many[1], few[1], Some(12.0));
                Ok(())
            }
            Self::Briefs => briefs_row(),
            Self::Publish => publish_rows(),
            Self::Renames => {
                diff_row("`diff`, a move of 2,000 edited files", &synthetic::moved(2000, 0))?;
                diff_growth_row("renamed files with one licence header", |count| {
                    synthetic::moved(count, 20)
                })
            }
            Self::Attributes => diff_growth_row(
                "files, each with a line in `.gitattributes`",
                synthetic::attributed,
            ),
            Self::Memory => [true, false].into_iter().try_for_each(large_file_row),
            Self::Wasm => wasm_row(&review(&synthetic::change(100), 100)?),
            Self::Source => {
                let change = synthetic::change(100);
                source_row(
                    "`compare-approved-payload`, 100 files",
                    &review(&change, 50)?,
                    Review::compare_arguments,
                )?;
                source_row(
                    "`check` of 1,000 findings",
                    &review(&change, 1000)?,
                    Review::check_arguments,
                )
            }
        }
    }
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

fn compare_rows(review: &Review, case: &str, target: f64) -> Result<()> {
    let Review { folder, range, files, .. } = review;
    let [time, baseline] =
        timing::medians([&|| timing::run(&mut ours(folder, review.compare_arguments())), &|| {
            timing::git_diff_digest(folder, range, &range.to_string())
        }])?;
    row(
        &format!("`compare-approved-payload`, {files} files, {case}"),
        time,
        baseline,
        Some(target),
    );

    let warm = Command::new("node")
        .arg(WARM_SCRIPT)
        .arg(folder)
        .arg(review.request.to_string())
        .output()?;
    ensure!(warm.status.success(), "{}", String::from_utf8_lossy(&warm.stderr));
    let time =
        Duration::from_secs_f64(str::from_utf8(&warm.stdout)?.trim().parse::<f64>()? / 1000.0);
    row("the same in Node, on a warm handle", time, baseline, Some(0.1));
    Ok(())
}

fn wasm_row(review: &Review) -> Result<()> {
    let Review { folder, range, files, .. } = review;
    let diff = git_command(folder).args(diff_arguments(range, Dialect::Github)).output()?.stdout;
    let mut node = Command::new("node");
    let ran = reviewproof_testkit::run(node.arg(WASM_SCRIPT).arg(review.findings_file()), &diff);
    let times = serde_json::from_slice(&ran.succeeded().stdout)?;
    let case =
        format!("a warm `check` in WebAssembly, {files} files, 100 findings; baseline the addon");
    figures(&case, times, "ms", Some(3.0));
    Ok(())
}

/// The binary of the profile `release`, which an install from source builds.
fn source_row(case: &str, review: &Review, arguments: fn(&Review) -> Vec<String>) -> Result<()> {
    let source = std::env::current_exe()?.with_file_name("../release/reviewproof");
    let [time, baseline] = timing::medians([
        &|| timing::run(Command::new(&source).current_dir(&review.folder).args(arguments(review))),
        &|| timing::run(&mut ours(&review.folder, arguments(review))),
    ])?;
    row(
        &format!("{case}, installed from source; baseline the package"),
        time,
        baseline,
        Some(1.15),
    );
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

/// The steps around a model, for a review with 1,000 findings.
fn round_rows(review: &Review) -> Result<()> {
    let Review { folder, range, files, .. } = review;
    for (case, arguments, target) in [
        (
            format!("`prepare`, {files} files; baseline `git diff` alone"),
            review.prepare_arguments(),
            0.7,
        ),
        ("`check` of 1,000 findings on the same".into(), review.check_arguments(), 1.0),
        ("the same, with 1,000 earlier comments".into(), review.repeated_check_arguments()?, 1.2),
    ] {
        let git =
            || timing::run(git_command(folder).args(diff_arguments(range, Dialect::Canonical)));
        let [time, baseline] =
            timing::medians([&|| timing::run(&mut ours(folder, arguments.clone())), &git])?;
        row(&case, time, baseline, Some(target));
    }
    Ok(())
}

fn publish_rows() -> Result<()> {
    let change = publishing::change();
    let repository = Repository::open(change.path())?;
    for (few, case) in [
        (100, "1,000 earlier comments; baseline 100"),
        (400, "4,000 earlier comments; baseline 400"),
    ] {
        let [few, many] = [few, few * 10].map(|it| PullRequest::with_comments(&repository, it));
        let (few, many) = (few?, many?);
        let [time, baseline] =
            timing::medians([&|| many.clone().publish(), &|| few.clone().publish()])?;
        row(&format!("publishing over {case}"), time, baseline, Some(12.0));
    }
    Ok(())
}

fn run_diff(scratch: &Scratch) -> Result<()> {
    let arguments = ["diff", RANGE, "--format", "json"].map(str::to_owned);
    timing::run(&mut ours(scratch.path(), arguments.into()))
}

fn diff_row(case: &str, scratch: &Scratch) -> Result<()> {
    let folder = scratch.path();
    let commits: CommitRange = resolve_range(&Repo::discover(folder, Default::default())?, RANGE)?;
    let [time, baseline] = timing::medians([&|| run_diff(scratch), &|| {
        timing::git_diff_digest(folder, &commits, RANGE)
    }])?;
    row(case, time, baseline, Some(1.0));
    Ok(())
}

fn diff_growth_row(files: &str, generate: fn(usize) -> Scratch) -> Result<()> {
    let [small, large] = [1000, 10_000].map(generate);
    let [time, baseline] = timing::medians([&|| run_diff(&large), &|| run_diff(&small)])?;
    row(&format!("`diff`, 10,000 {files}; baseline 1,000"), time, baseline, Some(15.0));
    Ok(())
}

fn large_file_row(is_new: bool) -> Result<()> {
    let scratch = synthetic::large_file(is_new);
    let line = synthetic::LARGE_FILE_LINES;
    let finding = serde_json::json!([{"path": "data.txt", "line": line, "quote": "2500008", "evidence": "It is out of order."}]);
    scratch.write("findings.json", finding.to_string());
    let arguments = ["check", "findings.json", "--base", "main"].map(str::to_owned);
    if let Some(peak) = timing::peak_megabytes(&mut ours(scratch.path(), arguments.into()))? {
        let file = if is_new { "a new" } else { "an edited" };
        let case = format!(
            "`check`, one finding on {file} file of short lines, peak memory; baseline its size"
        );
        figures(&case, [peak, 100.0], "MB", Some(5.0));
    }
    Ok(())
}

/// Each finding names all three names of its line.
fn briefs_row() -> Result<()> {
    let scratch = synthetic::large_tree();
    let text = scratch.git(&["show", "topic:src/new.rs"]);
    let finding = |line: &str| serde_json::json!({"path": "src/new.rs", "quote": line, "evidence": format!("`{line}` may fail.")});
    scratch.write(
        "findings.json",
        serde_json::Value::from_iter(text.lines().map(finding)).to_string(),
    );
    let names = text.split([' ', '(', ',']).filter(|word| word.contains('_'));
    let patterns = Vec::from_iter(names.flat_map(|name| ["-e", name]));
    let arguments =
        "check findings.json --base main --briefs --format json".split(' ').map(str::to_owned);
    let [time, baseline] = timing::medians([
        &|| timing::run(&mut ours(scratch.path(), arguments.clone().collect())),
        &|| {
            timing::run(
                git_command(scratch.path()).args(["grep", "-wFc"]).args(&patterns).arg("topic"),
            )
        },
    ])?;
    row(
        "`check --briefs`, 30 findings on a tree of 40 MB; baseline `git grep` for their names",
        time,
        baseline,
        Some(1.0),
    );
    Ok(())
}
