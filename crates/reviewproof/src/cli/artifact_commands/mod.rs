//! The protocol of the six artifact commands: they run from the root, exit 1 on any failure, and
//! start stderr with a headline that existing callers match.

mod commands;
mod flags;
mod headline;

use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, ArgAction};
use reviewproof_core::text::{quoted, shell_word};

use super::Output;
use super::command::{CommandRow, Runner, with_example};
use crate::host::{Caller, FolderHost};
use crate::repository::guard;
use crate::{Error, Host, Operation, Report, Repository, Result, codes};
use flags::{FOLDER, FORMAT, Flag, Flags, HELP};

/// One of the six commands.
trait ArtifactCommand: Operation {
    const ABOUT: &str;
    const EXAMPLE: &str;
    /// The flags, in groups so that commands can share them.
    const REQUIRED: &[&[&Flag]];
    const OPTIONAL: &[&[&Flag]];

    /// Gives `None` only when a fault has been noted in `flags`.
    fn from_flags(flags: &mut Flags<'_>) -> Option<Self>;

    fn print(_result: &Self::Output, _flags: &Flags<'_>, _output: &mut Output<'_>) {}
}

const fn row<C: ArtifactCommand>() -> CommandRow {
    CommandRow { name: C::NAME, define: define::<C>, run: Runner::Unparsed(run::<C>) }
}

/// clap prints the help, and parses nothing.
fn define<C: ArtifactCommand>(command: clap::Command) -> clap::Command {
    let argument = |flag: &Flag, is_required| {
        let arg = Arg::new(flag.name)
            .long(flag.name.trim_start_matches('-'))
            .help(flag.help)
            .required(is_required);
        flag.value.map_or(arg.clone().action(ArgAction::SetTrue), |value| arg.value_name(value))
    };
    let required = C::REQUIRED.concat().into_iter().map(|flag| argument(flag, true));
    let optional =
        C::OPTIONAL.concat().into_iter().chain([FORMAT]).map(|flag| argument(flag, false));
    with_example(command.about(C::ABOUT).args(required).args(optional), C::EXAMPLE)
}

/// `args` are all but the command's name. Gives `None` if they ask for help.
fn run<C: ArtifactCommand>(
    args: &[&OsString],
    folder: &Path,
    output: &mut Output<'_>,
) -> Option<u8> {
    let mut flags = Flags::parse(args.iter().copied());
    if flags.get(HELP).is_some() {
        return None;
    }
    output.unchecked_status = 1;
    let as_json = flags.read(FORMAT, "must be text or json", |format| {
        ["text", "json"].contains(&format).then(|| format == "json")
    });
    let as_json = as_json.unwrap_or(false);
    let report = guard(|| check::<C>(&mut flags, folder)).unwrap_or_else(Error::into_report);
    match (report.errors().next(), &report.result) {
        (Some(first), _) => output.complain(&format!(
            "{}\n{}",
            headline::of(first),
            if as_json { "" } else { "\n" }
        )),
        (None, Some(result)) if !as_json => C::print(result, &flags, output),
        (None, _) => {}
    }
    Some(output.conclude(&report, as_json))
}

fn check<C: ArtifactCommand>(flags: &mut Flags<'_>, folder: &Path) -> Result<Report<C::Output>> {
    flags.require(&C::REQUIRED.concat());
    let request = C::from_flags(flags);
    Error::any(std::mem::take(&mut flags.faults))?;
    let request = request.ok_or_else(|| {
        Error::new(codes::INTERNAL, "a flag was refused without a reason", "report this")
    })?;

    let handle = Repository::open(folder.join(flags.get(FOLDER).unwrap_or(".")))?;
    let host: &dyn Host = &FolderHost::new(&handle, Caller::ArtifactCommand);
    if let Some(root) = host.require_work_tree()?.root()
        && root != host.folder()
        && root.canonicalize().ok().as_deref() != Some(host.folder())
    {
        let help = format!("add `-C {}`", shell_word(&root.to_string_lossy()));
        return Err(Error::new(
            codes::NOT_REPOSITORY_ROOT,
            format!("{} is not the repository's root", quoted(host.folder().display())),
            help,
        ));
    }
    request.run(host)
}
