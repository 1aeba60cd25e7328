//! The project's own tasks.

mod archive;
mod bench;
mod c;
mod catalog;
mod codegen;
mod compat;
mod dist;
mod installs;
mod layers;
mod ledger;
mod lint;
mod sample;
mod test;
mod wasm;
mod workspace;

use std::path::PathBuf;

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
    /// Runs the last release's manual and examples, from Git's history, on today's build.
    Compat,
    /// Writes the TypeScript types, the Node wrappers, the C header and the table of codes.
    Codegen {
        /// Write nothing, and fail if a file is out of date.
        #[arg(long)]
        check: bool,
    },
    /// Lays out a prefix with the C library and the binary, and packs the binary and the npm tarball, in target/packages.
    Dist {
        /// Where to lay out the prefix instead, such as `/usr/local`.
        #[arg(long, value_name = "DIR")]
        prefix: Option<PathBuf>,
    },
    /// Prints one table of times, each as a ratio to git in the same run.
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Compares patches, counts and digests with git over a repository's history.
    #[command(disable_help_flag = true)]
    Differential {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Measures what `check` decides on the pull requests of AACR-Bench.
    #[command(disable_help_flag = true)]
    Accuracy {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Counts the changed lines of real histories in which `prepare` masks something.
    #[command(disable_help_flag = true)]
    Masks {
        #[arg(allow_hyphen_values = true)]
        arguments: Vec<String>,
    },
    /// Installs the last commit in every documented way, validates a review with each, and prints the times.
    Installs {
        /// The routes to try. The default is all of them.
        routes: Vec<installs::Route>,
    },
}

fn main() -> anyhow::Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(workspace::root()?);
    match Task::parse() {
        Task::Test => test::run(&shell),
        Task::Lint => lint::run(&shell),
        Task::Compat => compat::run(&shell),
        Task::Codegen { check } => {
            cmd!(shell, "cargo build --package reviewproof").run()?;
            let binary = workspace::target(&shell)?.join("debug/reviewproof");
            codegen::run(&shell, &catalog::Catalog::ask(&shell, &binary)?, check)
        }
        Task::Dist { prefix } => dist::run(&shell, prefix.as_deref()).map(drop),
        Task::Bench { arguments } => bench::run(&shell, "bench", &arguments),
        Task::Differential { arguments } => bench::run(&shell, "differential", &arguments),
        Task::Accuracy { arguments } => bench::accuracy(&shell, &arguments),
        Task::Masks { arguments } => bench::run(&shell, "masks", &arguments),
        Task::Installs { routes } => installs::run(&shell, &routes),
    }
}
