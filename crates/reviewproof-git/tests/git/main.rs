//! Holds the crate to the real `git`.

#![allow(
    clippy::expect_used,
    clippy::panic,
    clippy::unwrap_used,
    reason = "a failed set-up fails the test"
)]

mod damage;
mod differential;
mod generate;
mod repositories;

use std::path::Path;

use reviewproof_core::git::{Dialect, GitFacts, resolve_range};
use reviewproof_git::Repo;
use reviewproof_testkit::Oracle;

fn open(folder: &Path) -> Repo {
    Repo::discover(folder, Default::default()).unwrap()
}

/// Checks everything about `range` against `git`, and gives the number of `git` processes that we started.
#[track_caller]
fn agrees(folder: &Path, range: &str, dialect: Dialect) -> usize {
    let repo = open(folder);
    let (commits, mut patch) = (resolve_range(&repo, range).unwrap(), Vec::new());
    repo.write_patch(&commits, dialect, &mut patch).unwrap();
    let oracle = Oracle { folder: repo.work_tree().unwrap_or(folder), range: &commits, dialect };
    oracle
        .compare(&repo, &patch, usize::MAX)
        .unwrap_or_else(|difference| panic!("{range} ({dialect}): {difference}"));
    repo.git_processes()
}
