//! What `prepare` said of the change that the reviewer was given.

use serde::Deserialize;

use super::Overview;
use crate::change::{OmissionReason, OmittedFile};
use crate::findings::Call;
use crate::git::CommitId;
use crate::json::read_lenient;
use crate::pass::ReviewGap;
use crate::text::listed;
use crate::{Diagnostic, Result, codes};

const INPUT: &str = "prepared";

#[derive(Deserialize)]
struct Prepared {
    omitted: Vec<OmittedFile>,
    head_sha: Option<CommitId>,
    base_sha: Option<CommitId>,
}

/// Adds to `overview` what was left out, and any gap that this makes.
pub(super) fn read(call: Call<'_>, overview: &mut Overview) -> Result<()> {
    if let Some(omitted) = &call.given.omitted {
        note(omitted.clone(), call, overview);
    }
    let Some(document) = &call.given.prepared else { return Ok(()) };
    let prepared = read_lenient(document.open(INPUT, call.faults), |json| {
        let result = json.root_object().map(|root| root.get("result").unwrap_or(root));
        Ok(result.and_then(|it| it.typed("parts", "give the JSON of `prepare` as it was printed")))
    })?;
    let Some(Prepared { omitted, head_sha, base_sha }) = prepared else { return Ok(()) };

    if let Some((shown, head)) =
        head_sha.zip(overview.head.clone()).filter(|(shown, head)| shown != head)
    {
        let fault =
            Diagnostic::new(codes::OTHER_COMMIT, "another commit than the head was prepared");
        call.faults
            .report(fault.input(INPUT).expected(head).actual(shown).help("give it as `head`"));
        overview.gaps.insert(ReviewGap::OtherCommit);
    }
    if let Some((shown, base)) = base_sha.zip(call.change.base())
        && shown != *base
    {
        let fault = Diagnostic::new(codes::OTHER_COMMIT, "it was prepared against another base");
        let help = "give both the same `base`";
        call.faults.report(fault.input(INPUT).expected(base).actual(shown).help(help));
        overview.gaps.insert(ReviewGap::OtherBase);
    }
    note(omitted, call, overview);
    Ok(())
}

fn note(mut omitted: Vec<OmittedFile>, call: Call<'_>, overview: &mut Overview) {
    if omitted.iter().any(|file| file.reason == OmissionReason::ModelFailed) {
        overview.gaps.insert(ReviewGap::Unfinished);
    }
    let unseen = omitted.iter().filter(|file| file.reason == OmissionReason::NotShown);
    let mut unseen = Vec::from_iter(unseen.map(|file| file.path.as_str()));
    unseen.extend((!call.change.lists_every_file()).then_some("any that the list of files lacks"));
    if !unseen.is_empty() {
        let message = format!("the reviewer was not shown {}", listed(unseen));
        let help = "give `prepare` a `base` in place of a diff, or `exclude` those files";
        call.faults
            .report(Diagnostic::new(codes::CHANGE_NOT_SHOWN, message).input(INPUT).help(help));
        overview.gaps.insert(ReviewGap::NotShown);
    }
    omitted.retain(|file| file.reason != OmissionReason::Unchanged);
    // A long file is in several parts.
    omitted.dedup();
    overview.omitted = omitted;
}
