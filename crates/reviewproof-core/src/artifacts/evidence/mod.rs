//! Provider evidence: the proof that a pull request's diff is the one under review.

pub(super) mod draft;
pub(super) mod files;
pub(super) mod format;

use super::{ArtifactKind, shared};
use crate::artifacts::scope::draft::PartialScope;
use crate::faults::Faults;
use crate::git::{CommitId, CommitRange, Dialect, GitFacts, revision};
use crate::json::{At, Json, Node};
use crate::text::listed;
use crate::{Diagnostic, Document, Result, codes};
use draft::PartialEvidence;

pub(super) const INPUT: &str = "provider_scope_evidence";

/// What a scope decision and its caller say of the evidence.
#[derive(Clone, Copy)]
pub(super) struct Link<'r, 'a> {
    pub(super) scope: &'r PartialScope<'a>,
    pub(super) base_ref: &'r str,
}

/// Checks provider evidence, and gives the range that it proves.
pub(super) fn check(
    git: &dyn GitFacts,
    faults: &Faults,
    head: &CommitId,
    evidence: &Document,
    link: Option<Link<'_, '_>>,
) -> Result<Option<CommitRange>> {
    let source = evidence.open(INPUT, faults);
    shared::not_checked_out(git, head, codes::HEAD_NOT_CHECKED_OUT)?
        .into_iter()
        .for_each(|fault| faults.report(fault));
    let name = ArtifactKind::ProviderScopeEvidence.canonical_path(git, head)?;
    let path = evidence.filed_as().unwrap_or(&name);
    // A file that was refused for its path has had its fault.
    let is_refused = evidence.bytes().is_none()
        && ArtifactKind::ProviderScopeEvidence.path_fault(path).is_some();
    if path != name && !is_refused {
        source.report(ArtifactKind::misnamed(path, &name));
    }
    if let Some(Link { scope, .. }) = link.filter(|_| evidence.bytes().is_some()) {
        if let Some(linked) = scope.evidence_file.filter(|linked| linked.value != path) {
            linked.must_be(&*name, codes::LINKED_FILE_MISMATCH, "the evidence being checked");
        }
        shared::check_digest(scope.evidence_digest.as_ref(), evidence);
    }

    let json = Json::exactly(source)?;
    let draft = PartialEvidence::read(json.as_ref().and_then(Json::root_object));
    shared::check_head(draft.head.as_ref(), head);
    shared::check_head(draft.local_head.as_ref(), head);
    let Some(range) = check_range(git, faults, head, &draft, link.map(|link| link.base_ref))?
    else {
        return Ok(None);
    };
    let diff = git
        .diff(&range, Dialect::Canonical)
        .map_err(|error| error.map_cause(|cause| cause.input(INPUT)))?;
    files::check(&draft, &diff);
    Ok(Some(range))
}

/// The range that the files are compared with is the one that was meant, so that a wrong base is
/// one fault and not one for every file.
fn check_range(
    git: &dyn GitFacts,
    faults: &Faults,
    head: &CommitId,
    draft: &PartialEvidence<'_>,
    base_ref: Option<&str>,
) -> Result<Option<CommitRange>> {
    let exists = |commit: &At<'_, CommitId>| {
        Ok::<_, crate::Error>(
            shared::found_at(commit.node, revision::find_exact(git, &commit.value))?.is_some(),
        )
    };
    let merge_base = |place: Node<'_>| match &draft.base_tip {
        Some(tip) if exists(tip)? => {
            shared::found_at(place, sole_merge_base(git, &tip.value, head))
        }
        _ => Ok(None),
    };
    let to_head = |base| CommitRange { base, head: head.clone() };
    let Some(claimed) = &draft.diff_base else {
        let Some(tip) = &draft.base_tip else { return Ok(None) };
        return Ok(merge_base(tip.node)?.map(to_head));
    };
    let base_ref = base_ref.unwrap_or(claimed.value.as_str());
    let range_from = |base: &dyn std::fmt::Display| format!("{base}..{head}");
    if let Some(range) = draft.range.filter(|range| range.value != range_from(&base_ref)) {
        range.must_be(
            &*range_from(&claimed.value),
            codes::RANGE_MISMATCH,
            "the range from the diff base to the head",
        );
    }
    let is_callers = claimed.value.as_str() == base_ref;
    if !is_callers {
        let fault = Diagnostic::new(
            codes::BASE_MISMATCH,
            "the caller's base is not the evidence's diff base",
        );
        let help = "both must be the full id of the merge base, not a branch or the base's tip";
        faults.report(fault.input("base_ref").expected(&claimed.value).actual(base_ref).help(help));
    }
    let merge_base = merge_base(claimed.node)?;
    let has_claimed = exists(claimed)?;
    if let Some(merge_base) = merge_base.as_ref().filter(|_| has_claimed) {
        claimed.must_be(
            merge_base,
            codes::NOT_THE_MERGE_BASE,
            "the merge base of the base and the head",
        );
    }
    let claimed = has_claimed.then(|| claimed.value.clone());
    let base = if is_callers { claimed.or(merge_base) } else { merge_base.or(claimed) };
    Ok(base.map(to_head))
}

/// The commit that a pull request's diff starts from.
pub(super) fn sole_merge_base(
    git: &dyn GitFacts,
    tip: &CommitId,
    head: &CommitId,
) -> revision::Found<CommitId> {
    let (problem, help) = match revision::merge_bases(git, tip, head)?.as_slice() {
        [only] if only != head => return Ok(Ok(only.clone())),
        [_] => ("the head is already in the base".to_owned(), "there is nothing to review"),
        [] => (
            "the base and the head share no history".to_owned(),
            "check the pull request's base branch",
        ),
        several => (
            format!("there are several merge bases: {}", listed(several)),
            "merge the base branch into the head",
        ),
    };
    Ok(Err(Box::new(Diagnostic::new(codes::NOT_THE_MERGE_BASE, problem).help(help))))
}
