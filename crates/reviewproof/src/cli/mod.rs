//! The command line, as a function.
//!
//! ```
//! let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
//! let status = reviewproof::cli::run(["--version"], ".", &mut std::io::empty(), &mut stdout, &mut stderr);
//! assert_eq!((status, stdout), (0, format!("reviewproof {}\n", reviewproof::VERSION).into()));
//! ```

mod artifact_commands;
mod assess;
mod check;
mod command;
mod conform;
mod derive;
mod diff;
mod issue;
#[cfg(feature = "review")]
mod live;
#[cfg(feature = "mcp")]
mod mcp;
mod output;
mod parser;
mod prepare;
mod publish;
mod reference;
mod render;
mod review;
mod stdio;
mod stop_hook;
mod tool_help;

use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::Path;

use output::Output;
use parser::Start;

use crate::repository::guard;

/// Runs the command line `args`, without the program's name, in `folder`, and gives its exit status.
///
/// The status is 0 for fine, 1 for faults, and 2 for a wrong call or a check that could not be made.
/// The six artifact commands give 1 for any failure.
pub fn run(
    args: impl IntoIterator<Item = impl Into<OsString>>,
    folder: impl AsRef<Path>,
    stdin: &mut dyn Read,
    stdout: &mut dyn Write,
    stderr: &mut dyn Write,
) -> u8 {
    run_at(args, Start::Named(folder.as_ref()), stdin, Output::new(stdout, stderr))
}

/// [`run`] in the process's own folder and on its own streams, however slow or closed they are.
///
/// As for `git`, `GIT_DIR` and its like name the repository, unless `-C` does. The six artifact
/// commands ignore them.
pub fn main(args: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    use std::io::{stderr, stdin, stdout};
    use stdio::Patient;

    let (mut stdout, mut stderr) = (Patient(stdout()), Patient(stderr()));
    run_at(args, Start::Inherited, &mut Patient(stdin()), Output::new(&mut stdout, &mut stderr))
}

fn run_at(
    args: impl IntoIterator<Item = impl Into<OsString>>,
    start: Start<'_>,
    stdin: &mut dyn Read,
    mut output: Output<'_>,
) -> u8 {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let status = guard(|| Ok(parser::dispatch(&args, start, stdin, &mut output)))
        .unwrap_or_else(|panic| output.conclude(&panic.into_report::<()>(), false));
    output.finish(status)
}
