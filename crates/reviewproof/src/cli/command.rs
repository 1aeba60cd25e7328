//! How an operation becomes a command.

use std::ffi::OsString;
use std::path::Path;

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgMatches, FromArgMatches};

use super::Output;
use crate::repository::guard;
use crate::{Error, Host, Operation, Result, codes};

/// The format for an agent, which is `text` with nothing cut short.
pub(super) const WHOLE_TEXT: &str = "whole-text";

/// How much of an unread entry `format` shows. The JSON has all of it.
pub(super) fn unread_chars(format: &str) -> usize {
    if format == WHOLE_TEXT { usize::MAX } else { 200 }
}

/// The flags of a command are the fields of its request. This says the rest.
pub(super) trait Command: Operation + clap::Args + FromArgMatches {
    /// A whole command line, for `--help`.
    const EXAMPLE: &str;
    /// Values of `--format` besides `text` and `json`.
    const FORMATS: &[&str] = &[];

    /// Prints the result in `format`, which is `text` or one of [`FORMATS`](Self::FORMATS).
    fn print(&self, result: &Self::Output, format: &str, output: &mut Output<'_>);

    /// Runs it and prints everything, giving the exit status.
    fn execute(&self, host: &dyn Host, format: &str, output: &mut Output<'_>) -> Result<u8> {
        run_and_print(self, host, format, output)
    }
}

pub(super) fn run_and_print<C: Command>(
    command: &C,
    host: &dyn Host,
    format: &str,
    output: &mut Output<'_>,
) -> Result<u8> {
    let report = command.run(host)?;
    if let Some(result) = &report.result
        && format != "json"
    {
        command.print(result, format, output);
    }
    Ok(output.conclude(&report, format == "json"))
}

/// One operation on the command line.
#[derive(Clone, Copy)]
pub(super) struct CommandRow {
    pub(super) name: &'static str,
    /// Adds its description and flags.
    pub(super) define: fn(clap::Command) -> clap::Command,
    pub(super) run: Runner,
}

#[derive(Clone, Copy)]
pub(super) enum Runner {
    Parsed(fn(&ArgMatches, &dyn Host, &str, &mut Output<'_>) -> Result<u8>),
    /// It parses its own arguments, and gives no status if they ask for help.
    Unparsed(fn(&[&OsString], &Path, &mut Output<'_>) -> Option<u8>),
}

/// Every operation is a [`Command`], or one of the six artifact commands.
pub(super) trait HasRow {
    const ROW: CommandRow;
}

macro_rules! rows {
    ($($name:literal => $module:ident::$function:ident($request:ident) -> $output:ty;)+) => {
        pub(super) const COMMANDS: &[CommandRow] = &[$(crate::operations::$request::ROW),+];
    };
}

reviewproof_core::each_operation!(rows);

impl<C: Command> HasRow for C {
    const ROW: CommandRow = CommandRow {
        name: C::NAME,
        define: |command| {
            with_example(C::augment_args(command).arg(format_flag(C::FORMATS)), C::EXAMPLE)
        },
        run: Runner::Parsed(|flags, host, format, output| {
            let command = C::from_arg_matches(flags).map_err(|error| {
                Error::new(codes::INVALID_ARGUMENT, error.to_string(), "see `--help`")
            })?;
            guard(|| command.execute(host, format, output))
        }),
    };
}

pub(super) fn format_flag(others: &'static [&'static str]) -> Arg {
    Arg::new("format")
        .long("format")
        .value_name("FORMAT")
        .value_parser(PossibleValuesParser::new(["text", "json"].iter().chain(others)))
        .default_value("text")
        .help("What to print; `json` is one report on stdout, pass or fail")
}

pub(super) fn with_example(command: clap::Command, example: &str) -> clap::Command {
    command.after_help(format!("Example:\n  {example}"))
}
