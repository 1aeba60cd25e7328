//! The finding's path leads to no text at the head.

use super::{Ruling, absent, pre_existing};
use crate::findings::locate::case::Case;
use crate::findings::locate::subject::Subject;
use crate::git::FileStatus;
use crate::text::quoted;
use crate::{Result, codes};

pub(super) fn check(case: &Case<'_>) -> Result<Option<Ruling>> {
    let change = case.call.change;
    let path = case.subject.file().unwrap_or(&case.location.path.path);
    let name = || quoted(path);
    let doubt = |reason| Ruling::valid(codes::UNCONFIRMED, reason);
    let is_removed = || change.file(path).is_some_and(|it| it.status == FileStatus::Removed);
    Ok(Some(match (case.file, case.subject) {
        (Some(file), _) if file.text.is_whole() && file.text.text().is_empty() => {
            Ruling::invalid(codes::FILE_EMPTY, format!("{} is empty at the head.", name()))
        }
        (Some(_), _) => return Ok(None),
        (None, Subject::WholeChange) => {
            Ruling::valid(codes::WHOLE_CHANGE, "It is about the change as a whole.")
        }
        (None, Subject::Folder) => {
            doubt(format!("It is about the folder {}, which the change touches.", name()))
        }
        (None, Subject::Doubtful(paths)) => Ruling::valid(
            codes::AMBIGUOUS_PATH,
            format!("Its path is ambiguous: it could mean {paths}."),
        ),
        (None, Subject::File(_)) if is_removed() => {
            Ruling::invalid(codes::FILE_REMOVED, format!("The change removes {}.", name()))
        }
        (None, Subject::File(_)) => {
            doubt(format!("{} is changed, and is not a file that can be read.", name()))
        }
        (None, Subject::Unknown) if change.knows_absent(path) => {
            absent::warn_if_uncommitted(case, path)?;
            Ruling::invalid(
                codes::FILE_MISSING,
                format!("There is no file {} at the head.", name()),
            )
        }
        (None, Subject::Unknown) if change.lists_every_file() => {
            pre_existing::untouched(case, path)
        }
        (None, Subject::Unknown) => {
            doubt(format!("The list of files may be cut short, and so lack {}.", name()))
        }
    }))
}

#[test]
fn a_file_that_is_removed_or_missing_has_no_findings() {
    crate::findings::tests::expect(
        &[("gone.js", "-gone();\n")],
        "
        {path: gone.js, quote: gone()}   invalid file-removed
        {path: never.js}                 invalid file-missing
        {path: ../../etc/hosts}          invalid file-missing
        {path: pr}                       valid whole-change
        {path: null, title: Too big}     valid whole-change
    ",
    );
}
