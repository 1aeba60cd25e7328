//! The command line, as a function.
//!
//! ```
//! let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
//! let status = reviewproof::cli::run(["--version"], ".", &mut std::io::empty(), &mut stdout, &mut stderr);
//! assert_eq!((status, stdout), (0, format!("reviewproof {}\n", reviewproof::VERSION).into()));
//! ```

mod assess;
mod check;
mod command;
mod conform;
mod derive;
mod diff;
mod issue;
mod json;
mod output;
mod parser;
mod reference;
mod render;
mod stdio;
mod strict;

use std::ffi::OsString;
use std::io::{Read, Write};
use std::path::Path;

pub(crate) use check::level;
pub(crate) use command::Entry;
use output::Output;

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
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let mut output = Output::new(stdout, stderr);
    let status = guard(|| Ok(parser::dispatch(&args, folder.as_ref(), stdin, &mut output)))
        .unwrap_or_else(|panic| output.conclude(&panic.into_report::<()>(), false));
    output.finish(status)
}

/// [`run`] in the process's own folder and on its own streams, however slow or closed they are.
pub fn main(args: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    use std::io::{stderr, stdin, stdout};
    use stdio::Patient;

    run(args, ".", &mut Patient(stdin()), &mut Patient(stdout()), &mut Patient(stderr()))
}
