//! The differential test, over a real history.

use std::path::Path;

use anyhow::{Result, ensure};
use reviewproof::git::{Dialect, GitFacts, resolve_range};
use reviewproof_git::Repo;
use reviewproof_testkit::{Oracle, git};

/// How far apart two commits are in the log. Most changes are small, and some span a release.
const DISTANCES: [usize; 10] = [1, 1, 1, 2, 3, 5, 10, 20, 50, 300];
/// Of a range with more files, only this many have their own patch compared as well.
const OWN_PATCHES: usize = 8;

pub(crate) fn run(folder: &Path, ranges: usize, seed: u64) -> Result<()> {
    let log = git(folder, &["rev-list", "HEAD"]);
    let commits: Vec<_> = log.lines().collect();
    ensure!(commits.len() > 1, "the history has no range");
    let mut random = fastrand::Rng::with_seed(seed);
    let (mut files, mut fallbacks, mut differences) = (0, 0, 0);
    for _ in 0..ranges {
        let head = random.usize(..commits.len() - 1);
        let base = (head + DISTANCES[random.usize(..DISTANCES.len())]).min(commits.len() - 1);
        let repo = Repo::discover(folder, Default::default())?;
        let range = resolve_range(&repo, &format!("{}..{}", commits[base], commits[head]))?;
        for dialect in [Dialect::Canonical, Dialect::Github] {
            let mut patch = Vec::new();
            repo.write_patch(&range, dialect, &mut patch)?;
            let oracle =
                Oracle { folder: repo.work_tree().unwrap_or(folder), range: &range, dialect };
            match oracle.compare(&repo, &patch, OWN_PATCHES) {
                Ok(count) if dialect == Dialect::Canonical => files += count,
                Ok(_) => {}
                Err(difference) => {
                    differences += 1;
                    eprintln!("{range} ({dialect}): {difference}");
                }
            }
        }
        fallbacks += usize::from(repo.git_processes() > 0);
    }
    println!(
        "{ranges} ranges with {files} files, in both dialects: {differences} differ; {fallbacks} needed git"
    );
    ensure!(differences == 0, "reviewproof and git differ");
    Ok(())
}
