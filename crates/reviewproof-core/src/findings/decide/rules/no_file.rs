//! The finding's path leads to no text at the head.

use std::ops::ControlFlow;

use super::{absent, pre_existing};
use crate::findings::decide::ruling::{Ground, Ruling};
use crate::findings::locate::case::Case;
use crate::findings::locate::facts::{NoContent, Untouched};
use crate::findings::locate::file::File;
use crate::findings::locate::subject::Subject;
use crate::findings::read::reported::may_be_filler;
use crate::text::quoted;
use crate::{Result, codes};

/// The ruling on a finding that has no text to search, or else its file.
pub(super) fn check<'c>(case: &Case<'c>) -> Result<ControlFlow<Ruling, &'c File<'c>>> {
    if case.call.change.is_filtered(case.path()) {
        let reason =
            format!("Git stores {} through a filter, so it is not read.", quoted(case.path()));
        return Ok(ControlFlow::Break(Ruling::in_doubt(reason)));
    }
    let is_placed = case.location.lines.is_some()
        || case.location.quote.is_some()
        || case.finding.details.is_from_tool;
    if matches!(case.subject, Subject::Unknown) && !is_placed && may_be_filler(case.path()) {
        let reason = format!("Its path, {}, may only say that it has none.", quoted(case.path()));
        return Ok(ControlFlow::Break(Ruling::in_doubt(reason)));
    }
    if let Some(fact) = NoContent::of(case) {
        if fact.code() == codes::FILE_MISSING {
            absent::warn_if_uncommitted(case)?;
        }
        return Ok(ControlFlow::Break(Ruling::Dropped(Ground::NoContent(fact))));
    }
    if let Some(file) = case.file {
        return Ok(ControlFlow::Continue(file));
    }
    let name = quoted(case.path());
    Ok(ControlFlow::Break(match case.subject {
        Subject::WholeChange => {
            Ruling::Kept(codes::WHOLE_CHANGE, "It is about the change as a whole.".into())
        }
        Subject::Folder => {
            Ruling::in_doubt(format!("It is about the folder {name}, which the change touches."))
        }
        Subject::Doubtful(paths) => Ruling::Kept(
            codes::AMBIGUOUS_PATH,
            format!("Its path is ambiguous: it could mean {paths}."),
        ),
        Subject::File(_) => {
            Ruling::in_doubt(format!("{name} is changed, and is not a file that can be read."))
        }
        Subject::InSubmodule { .. } => match Untouched::of(case) {
            Some(fact) => pre_existing::ruling(case, fact),
            None => {
                Ruling::in_doubt(format!("{name} is in a submodule, whose files are not known."))
            }
        },
        Subject::Unknown => match Untouched::of(case) {
            Some(fact) => pre_existing::ruling(case, fact),
            None => {
                Ruling::in_doubt(format!("The list of files may be cut short, and so lack {name}."))
            }
        },
    }))
}

#[test]
fn a_file_that_is_gone_has_findings_only_on_its_deleted_lines() {
    crate::findings::tests::expect(
        &[("gone.js", "-gone();\n")],
        "
        {path: gone.js, quote: gone()}   valid located old 1
        {path: gone.js, quote: here()}   invalid file-removed
        {path: gone.js, line: 1}         invalid file-removed
        {path: never.js}                 invalid file-missing
        {path: ../../etc/hosts}          invalid file-missing
        {path: N/A, title: Too big}      valid whole-change
        {path: unknown, title: Too big}  valid unconfirmed
        {path: Makefile, line: 1}        invalid file-missing
        {path: pr}                       valid whole-change
        {path: null, title: Too big}     valid whole-change
    ",
    );
}
