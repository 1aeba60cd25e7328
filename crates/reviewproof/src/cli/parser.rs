//! Finds the command that the arguments name, and runs it.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, value_parser};

use super::Output;
use super::command::{Runner, with_example};
use crate::context::Context;
use crate::repository::guard;
use crate::{Error, OperationInfo, Repository, Result, codes, files};

/// The operation `derive-scope` is the command `derive scope`, and likewise for these.
const FAMILIES: &[(&str, &str)] = &[
    ("derive", "Writes a review artifact from Git facts and your judgement"),
    ("issue", "Validates a GitHub issue against the code"),
    ("assess", "Records a verdict, with evidence, for each risk of an assessment"),
    ("conform", "Checks a change against its issue and its spec"),
];

const CALL: &str = "call";

/// The family of an operation, if it has one, and the rest of its name.
fn words(operation: &'static str) -> (Option<&'static str>, &'static str) {
    match operation.split_once('-') {
        Some((family, rest)) if FAMILIES.iter().any(|(name, _)| *name == family) => {
            (Some(family), rest)
        }
        _ => (None, operation),
    }
}

/// The tree of commands. If `word` names one, the others are left out, which starts faster.
fn definition(word: Option<&str>) -> clap::Command {
    let first_word = |operation: &OperationInfo| {
        let (family, rest) = words(operation.name());
        family.unwrap_or(rest)
    };
    let word = word
        .filter(|word| OperationInfo::all().iter().any(|operation| first_word(operation) == *word));
    let folder = Arg::new("folder")
        .short('C')
        .value_name("DIR")
        .global(true)
        .value_parser(value_parser!(PathBuf));
    let mut root = clap::Command::new("reviewproof")
        .version(crate::VERSION)
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .no_binary_name(true)
        .bin_name("reviewproof")
        .args_override_self(true)
        .arg_required_else_help(true)
        .subcommand_required(true)
        .arg(folder.help("Run as if started in DIR"));
    for operation in OperationInfo::all()
        .iter()
        .filter(|operation| word.is_none_or(|word| first_word(operation) == word))
    {
        let (family, name) = words(operation.name());
        let command = (operation.command.define)(clap::Command::new(name));
        root = match FAMILIES.iter().find(|(name, _)| Some(*name) == family) {
            None => root.subcommand(command),
            Some((family, _)) if root.find_subcommand(family).is_some() => {
                root.mut_subcommand(family, |family| family.subcommand(command))
            }
            Some((family, about)) => {
                let family = clap::Command::new(*family)
                    .about(*about)
                    .subcommand_required(true)
                    .arg_required_else_help(true);
                root.subcommand(family.subcommand(command))
            }
        };
    }
    let call = clap::Command::new(CALL)
        .about("Runs an operation on the JSON request on stdin, and prints its report")
        .arg(
            Arg::new("operation")
                .value_name("OPERATION")
                .required(true)
                .help("Its name, such as `derive-scope`"),
        )
        .arg(
            Arg::new("format")
                .long("format")
                .value_name("FORMAT")
                .value_parser(["json"])
                .default_value("json")
                .help("What to print"),
        );
    let call = with_example(call, r#"echo '{"range": "main...HEAD"}' | reviewproof call diff"#);
    with_example(root.subcommand(call), "reviewproof check findings.json --base main")
}

pub(super) fn dispatch(
    args: &[OsString],
    folder: &Path,
    stdin: &mut dyn Read,
    output: &mut Output<'_>,
) -> u8 {
    let position = args.iter().step_by(2).position(|arg| arg != "-C").map(|pairs| 2 * pairs);
    let word = position.and_then(|position| args[position].to_str());
    let own = OperationInfo::all().iter().find(|operation| Some(operation.name()) == word);
    let parsed = match own.map(|operation| (operation.name(), operation.command.run)) {
        Some((name, Runner::Strict(run))) => {
            let others = args.iter().enumerate().filter(|(index, _)| Some(*index) != position);
            match run(&others.map(|(_, arg)| arg).collect::<Vec<_>>(), folder, output) {
                Some(status) => return status,
                None => definition(word).try_get_matches_from([name, "--help"]),
            }
        }
        _ => definition(word).try_get_matches_from(args),
    };
    let matches = match parsed {
        Ok(matches) => matches,
        Err(error) => return refuse(&error, wants_json(args), output),
    };
    let (mut names, mut flags) = (Vec::new(), &matches);
    while let Some((name, inner)) = flags.subcommand() {
        names.push(name);
        flags = inner;
    }
    let format = text_flag(flags, "format");
    let folder =
        flags.get_one::<PathBuf>("folder").map_or(folder.to_owned(), |inner| folder.join(inner));
    let status = Repository::open(folder).and_then(|handle| {
        if names == [CALL] {
            return call(text_flag(flags, "operation"), &handle, stdin, output);
        }
        match OperationInfo::find(&names.join("-"))?.command.run {
            Runner::Standard(run) => {
                run(flags, &Context::with_stdin(&handle, stdin), format, output)
            }
            Runner::Strict(_) => {
                Err(Error::argument("folder", "`-C` is joined to its value", "write `-C DIR`"))
            }
        }
    });
    status.unwrap_or_else(|error| output.conclude(&error.into_report::<()>(), format == "json"))
}

fn text_flag<'a>(flags: &'a ArgMatches, name: &str) -> &'a str {
    flags.get_one::<String>(name).map_or("", String::as_str)
}

fn call(
    operation: &str,
    handle: &Repository,
    stdin: &mut dyn Read,
    output: &mut Output<'_>,
) -> Result<u8> {
    let operation = OperationInfo::find(operation)?;
    let request = files::read_stream(stdin, "stdin")?;
    Ok(output.conclude(&guard(|| operation.call(&Context::new(handle), &request))?, true))
}

fn wants_json(args: &[OsString]) -> bool {
    args.iter().any(|arg| arg == "--format=json")
        || args.windows(2).any(|pair| pair == ["--format", "json"])
}

/// Prints help or the version, or why the arguments are wrong.
fn refuse(error: &clap::Error, as_json: bool, output: &mut Output<'_>) -> u8 {
    let text = error.to_string();
    if !error.use_stderr() {
        output.text(&text);
        return 0;
    }
    if !as_json {
        output.complain(&text);
        return output.unchecked_status;
    }
    let code = match error.kind() {
        ErrorKind::MissingRequiredArgument => codes::MISSING_ARGUMENT,
        ErrorKind::UnknownArgument => codes::UNKNOWN_ARGUMENT,
        ErrorKind::InvalidSubcommand | ErrorKind::MissingSubcommand => codes::UNKNOWN_OPERATION,
        _ => codes::INVALID_ARGUMENT,
    };
    let first_paragraph =
        text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let message = first_paragraph.split_whitespace().collect::<Vec<_>>().join(" ");
    output.conclude(&Error::new(code, message, "see `--help`").into_report::<()>(), true)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tree_of_commands_is_sound() {
        super::definition(None).debug_assert();
    }
}
