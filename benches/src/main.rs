//! Measures reviewproof against `git`, and compares their diffs over a real history.
//!
//! Run it through `cargo xtask bench`, `differential`, `accuracy` and `masks`, which build what it needs.

mod accuracy;
mod differential;
mod masks;
mod publishing;
mod review;
mod synthetic;
mod table;
mod timing;

use std::path::PathBuf;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Prints one table of times, each as a ratio to `git` in the same run.
    Bench(table::Options),
    /// Measures what `check` decides on the pull requests of AACR-Bench, and on real edits.
    Accuracy(accuracy::Options),
    /// Counts the changed lines of real histories in which `prepare` masks something.
    Masks(masks::Options),
    /// Compares patches, counts and digests with `git` over ranges of a repository's history.
    Differential {
        /// The repository.
        repository: PathBuf,
        /// How many ranges to compare, each in both dialects.
        #[arg(long, default_value_t = 700)]
        ranges: usize,
        /// Picks the ranges.
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(options) => table::print(&options),
        Task::Accuracy(options) => accuracy::print(&options),
        Task::Masks(options) => masks::print(&options),
        Task::Differential { repository, ranges, seed } => {
            differential::run(&repository.canonicalize()?, ranges, seed)
        }
    }
}
