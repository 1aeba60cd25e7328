//! The project's own tasks.

mod lint;
mod test;

use clap::Parser;
use xshell::Shell;

/// The project's own tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Runs every test.
    Test,
    /// Runs every formatter check and linter.
    Lint,
}

fn main() -> anyhow::Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    match Task::parse() {
        Task::Test => test::run(&shell),
        Task::Lint => lint::run(&shell),
    }
}
