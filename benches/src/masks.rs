//! How often `prepare` masks a changed line of a real history. Public histories have few true secrets, so
//! this bounds the false masks from above.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use reviewproof::Repository;
use reviewproof::operations::PrepareRequest;
use reviewproof_testkit::git;

const MASK: &str = "[secret-hidden]";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The repositories.
    #[arg(required = true)]
    clones: Vec<PathBuf>,
    /// How many of the latest commits of each to prepare. Merges do not count.
    #[arg(long, default_value_t = 2000)]
    commits: usize,
    /// Also print each masked line, with its commit and its file.
    #[arg(long)]
    lines: bool,
}

#[derive(Default)]
struct Counts {
    commits: u32,
    /// Those that a partial clone has no blobs for.
    unread: u32,
    changed: u32,
    masked: u32,
}

pub(crate) fn print(options: &Options) -> Result<()> {
    println!(
        "| History | Commits | Not read | Changed lines | Masked | In 10,000 |\n|---|--:|--:|--:|--:|--:|"
    );
    for clone in &options.clones {
        let Counts { commits, unread, changed, masked } = count(clone, options)?;
        let (head, rate) = (
            git(clone, &["rev-parse", "--short=8", "HEAD"]),
            1e4 * f64::from(masked) / f64::from(changed),
        );
        println!(
            "| {} at `{head}` | {commits} | {unread} | {changed} | {masked} | {rate:.2} |",
            clone.display()
        );
    }
    Ok(())
}

fn count(clone: &Path, options: &Options) -> Result<Counts> {
    let (repository, mut counts) = (Repository::open(clone)?, Counts::default());
    let most = format!("--max-count={}", options.commits);
    for commit in
        git(clone, &["rev-list", "--min-parents=1", "--max-parents=1", &most, "HEAD"]).lines()
    {
        let mut request = PrepareRequest::default();
        (request.base, request.head) = (Some(format!("{commit}^")), Some(commit.to_owned()));
        // Lock files and generated ones count too.
        request.include = vec!["*".into()];
        counts.commits += 1;
        let Ok(report) = repository.run(&request) else {
            counts.unread += 1;
            continue;
        };
        let (prepared, mut title) = (report.result.context("`prepare` gave no result")?, "");
        for row in prepared.parts.iter().flat_map(|part| part.text.lines()) {
            title = row.strip_prefix("## ").unwrap_or(title);
            let (is_changed, is_masked) = (row.starts_with(['+', '-']), row.contains(MASK));
            counts.changed += u32::from(is_changed);
            counts.masked += u32::from(is_changed && is_masked);
            if options.lines && is_changed && is_masked {
                eprintln!("{commit:.8} {title} {row:.200}");
            }
        }
    }
    Ok(counts)
}
