//! Finds the command that the arguments name, and runs it.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use clap::{Arg, ArgMatches, value_parser};
use reviewproof_git::Environment;

use super::Output;
use super::command::{COMMANDS, CommandRow, Runner, with_example};
use crate::host::{Caller, FolderHost, files};
use crate::repository::guard;
use crate::{Error, OperationInfo, Repository, Result, codes};

/// The operation `derive-scope` is the command `derive scope`, and likewise for these.
const FAMILIES: &[(&str, &str)] = &[
    ("derive", "Writes a review artifact from Git facts and your judgement"),
    ("issue", "Validates a GitHub issue against the code"),
    ("assess", "Records a verdict, with evidence, for each risk of an assessment"),
    ("conform", "Checks a change against its issue and its spec"),
];

// The commands that are no operation.
const CALL: &str = "call";
const STOP_HOOK: &str = "stop-hook";
#[cfg(feature = "mcp")]
const MCP: &str = "mcp";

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
    let first_word = |operation: &CommandRow| {
        let (family, rest) = words(operation.name);
        family.unwrap_or(rest)
    };
    let word = word.filter(|word| COMMANDS.iter().any(|operation| first_word(operation) == *word));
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
        .arg(folder.help("Run as if started in DIR, whatever `GIT_DIR` says"));
    #[cfg(feature = "review")]
    if word.is_none() {
        root = root.subcommands(super::live::commands());
    }
    for operation in
        COMMANDS.iter().filter(|operation| word.is_none_or(|word| first_word(operation) == word))
    {
        let (family, name) = words(operation.name);
        let command = (operation.define)(clap::Command::new(name));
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
    let stop_hook = clap::Command::new(STOP_HOOK)
        .about("Claude Code's Stop hook: objects while the active assessment has a failing or pending risk");
    root = root.subcommands([call, with_example(stop_hook, "echo '{}' | reviewproof stop-hook")]);
    #[cfg(feature = "mcp")]
    let root = {
        let mcp = clap::Command::new(MCP).about(
            "Serves the repository to an agent, over stdio, with the Model Context Protocol",
        );
        root.subcommand(with_example(mcp, "claude mcp add reviewproof -- reviewproof mcp"))
    };
    with_example(root, "reviewproof check findings.json --base main")
}

/// Where a command line starts to look for its repository.
#[derive(Clone, Copy)]
pub(super) enum Start<'a> {
    /// In the folder that the caller named.
    Named(&'a Path),
    /// Where `git` would, from the process's folder and variables.
    Inherited,
}

impl<'a> Start<'a> {
    fn folder(self) -> &'a Path {
        match self {
            Self::Named(folder) => folder,
            Self::Inherited => Path::new("."),
        }
    }

    /// A library call has no streams, variables or signals of its own, and sends nothing.
    #[cfg(any(feature = "mcp", feature = "review"))]
    fn require_process(self, command: &str) -> Result<()> {
        let message = format!("`{command}` needs a process of its own");
        let help = format!("start `reviewproof {command}` as a program");
        match self {
            Self::Named(_) => Err(Error::new(codes::INVALID_ARGUMENT, message, help)),
            Self::Inherited => Ok(()),
        }
    }

    /// `inner` is the value of `-C`.
    fn open(self, inner: Option<&PathBuf>) -> Result<Repository> {
        match (self, inner) {
            (_, Some(inner)) => Repository::open(self.folder().join(inner)),
            (Self::Named(folder), None) => Repository::open(folder),
            (Self::Inherited, None) => Repository::open(self.folder()).map(|handle| Repository {
                environment: Environment::of_process(&handle.folder),
                ..handle
            }),
        }
    }
}

pub(super) fn dispatch(
    args: &[OsString],
    start: Start<'_>,
    stdin: &mut dyn Read,
    output: &mut Output<'_>,
) -> u8 {
    let position = args.iter().step_by(2).position(|arg| arg != "-C").map(|pairs| 2 * pairs);
    let word = position.and_then(|position| args[position].to_str());
    let own = COMMANDS.iter().find(|operation| Some(operation.name) == word);
    let parsed = match own.map(|operation| (operation.name, operation.run)) {
        Some((name, Runner::Unparsed(run))) => {
            let others = args.iter().enumerate().filter(|(index, _)| Some(*index) != position);
            match run(&others.map(|(_, arg)| arg).collect::<Vec<_>>(), start.folder(), output) {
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
    let is_json = flags.try_get_one("json").ok().flatten() == Some(&true);
    let format = if is_json { "json" } else { text_flag(flags, "format") };
    let status = start.open(flags.get_one("folder")).and_then(|handle| {
        match names[..] {
            [CALL] => return call(text_flag(flags, "operation"), &handle, stdin, output),
            [STOP_HOOK] => return super::stop_hook::run(&handle, stdin, output),
            #[cfg(feature = "mcp")]
            [MCP] => return serve(start, &handle),
            #[cfg(feature = "review")]
            [name] if super::live::NAMES.contains(&name) => {
                start.require_process(name)?;
                let host =
                    FolderHost::new(&handle, Caller::Shell(Some(stdin as _).into())).remembering();
                return super::live::run(name, flags, &host, format, output);
            }
            _ => {}
        }
        let name = names.join("-");
        // A command that parses its own arguments comes here only if `-C` hid its name.
        let Some(Runner::Parsed(run)) = COMMANDS.iter().find(|it| it.name == name).map(|it| it.run)
        else {
            return Err(Error::argument("folder", "`-C` is joined to its value", "write `-C DIR`"));
        };
        run(
            flags,
            &FolderHost::new(&handle, Caller::Shell(Some(stdin as _).into())),
            format,
            output,
        )
    });
    status.unwrap_or_else(|error| output.conclude(&error.into_report::<()>(), format == "json"))
}

fn text_flag<'a>(flags: &'a ArgMatches, name: &str) -> &'a str {
    flags.try_get_one::<String>(name).ok().flatten().map_or("", String::as_str)
}

/// Git's variables could name another repository than the served folder's, so they are dropped.
#[cfg(feature = "mcp")]
fn serve(start: Start<'_>, handle: &Repository) -> Result<u8> {
    start.require_process(MCP)?;
    super::mcp::serve(Repository::open(&handle.folder)?).map(|()| 0)
}

fn call(
    operation: &str,
    handle: &Repository,
    stdin: &mut dyn Read,
    output: &mut Output<'_>,
) -> Result<u8> {
    let operation = OperationInfo::find(operation)?;
    let request = files::read_stream(stdin, "stdin")?;
    Ok(output.conclude(
        &guard(|| operation.call(&request, &FolderHost::new(handle, Caller::Library)))?,
        true,
    ))
}

fn wants_json(args: &[OsString]) -> bool {
    args.iter().any(|arg| arg == "--format=json" || arg == "--json")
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
