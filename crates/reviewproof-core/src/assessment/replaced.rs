//! Keeping the validation file that a fresh run replaces.

use super::risks::Assessment;
use super::validation::{self, Stored};
use super::workspace::{FOLDER, Workspace, path_of};
use crate::faults::Faults;
use crate::text::counted;
use crate::{Diagnostic, Result, codes};

/// Copies the last run's file, if it may hold a verdict, and gives the warning that says where to.
pub(super) fn keep(
    workspace: &Workspace<'_>,
    assessment: &Assessment,
) -> Result<Option<Diagnostic>> {
    let Some(document) = workspace.document(&validation::file_name(assessment))? else {
        return Ok(None);
    };
    // A file that cannot be read must not keep a fresh run from replacing it.
    let count = validation::with_stored(workspace, assessment, &Faults::default(), |stored| {
        Ok(if let Stored::Present(old) = stored { Some(old.blocks.len()) } else { None })
    });
    let what = match count.ok().flatten() {
        Some(0) => return Ok(None),
        Some(count) => counted(count, "verdict"),
        None => "the unreadable file".to_owned(),
    };
    // The ending keeps it from being taken for an assessment.
    let (start, end) = (format!("{}.replaced-", assessment.id), ".validation.md");
    let number = |name: &String| name.strip_prefix(&start)?.strip_suffix(end)?.parse::<u32>().ok();
    let last = workspace.names.iter().filter_map(number).max().unwrap_or_default();
    let name = format!("{start}{}{end}", u64::from(last) + 1);
    workspace.files.write(FOLDER, &name, document.bytes().unwrap_or_default())?;

    let message = format!("the fresh run sets aside {what} of the last one, in this file");
    let warning = Diagnostic::new(codes::VERDICTS_DROPPED, message).file(path_of(&name));
    Ok(Some(warning.help("to go on with a run, start with `resume`")))
}
