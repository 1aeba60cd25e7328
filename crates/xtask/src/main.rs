//! The project's own tasks.

mod codegen;
mod lint;
mod test;
mod workspace;

use clap::Parser;
use xshell::{Shell, cmd};

/// The project's own tasks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Builds everything and runs every test.
    Test,
    /// Runs every formatter check and linter.
    Lint,
    /// Writes the TypeScript types, the Node wrappers, the C header and the table of codes.
    Codegen {
        /// Write nothing, and fail if a file is out of date.
        #[arg(long)]
        check: bool,
    },
}

fn main() -> anyhow::Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(workspace::root()?);
    match Task::parse() {
        Task::Test => test::run(&shell),
        Task::Lint => lint::run(&shell),
        Task::Codegen { check } => {
            cmd!(shell, "cargo build --package reviewproof").run()?;
            codegen::run(&shell, check)
        }
    }
}
