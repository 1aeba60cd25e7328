//! The review payload from findings, a body and an event.

use super::Derived;
use crate::artifacts::scope::draft::{Draft, claimed_surface};
use crate::artifacts::{
    ArtifactKind, ReviewDraft, ReviewEvent, ReviewPayload, ReviewScope, Surface, anchors, findings,
    scope, shared,
};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts, resolve_from_merge_base};
use crate::json::Json;
use crate::{Document, Report, Result, Warnings};

/// The diff that a payload's comments must lie in.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PayloadScope<'a> {
    /// The range that this scope decision selects.
    Decision(&'a Document),
    /// The range from the merge base with this revision.
    Base(&'a str),
}

/// Writes the review of `head` that `review` gives. With [`Warnings::Deny`], a review that GitHub
/// would refuse is refused here. The findings are read as strictly as the payload's check reads them.
pub fn derive_payload(
    git: &dyn GitFacts,
    head: &CommitId,
    scope: PayloadScope<'_>,
    review: &ReviewDraft<'_>,
    warnings: Warnings,
) -> Result<Report<Derived<ReviewPayload>>> {
    Faults::collect(warnings, |faults| {
        shared::require_head(git, head)?;
        let scope = match scope {
            PayloadScope::Decision(decision) => selected_by(git, faults, head, decision)?,
            PayloadScope::Base(base) => {
                let full = resolve_from_merge_base(git, base, head.as_str())?;
                Some(ReviewScope { selected: full.clone(), full, narrow: false })
            }
        };
        let json = Json::strict(review.findings.open(findings::INPUT, faults))?;
        let draft = findings::Draft::read_for(head, json.as_ref(), review.findings_schema);
        if let Some(scope) = &scope {
            if let Some(check) = &draft.check {
                check.require_range(scope, review.event == ReviewEvent::Approve);
            }
            anchors::check_anchors(git, faults, &draft, scope, false)?;
        }
        let payload = review.payload(faults, head, &draft)?;
        payload
            .map(|payload| Derived::new(git, ArtifactKind::ReviewPayload, head, payload))
            .transpose()
    })
}

/// Only the ranges are taken from the decision. Whether it is right depends on a policy.
fn selected_by(
    git: &dyn GitFacts,
    faults: &Faults,
    head: &CommitId,
    decision: &Document,
) -> Result<Option<ReviewScope>> {
    let json = Json::strict(decision.open(scope::INPUT, faults))?;
    let root = json.as_ref().and_then(Json::root_object);
    let draft =
        Draft::read(root, claimed_surface(root).map_or(Surface::PrReview, |surface| surface.value));
    shared::check_head(draft.head.as_ref(), head);
    let resolve = |range| {
        Option::map(range, |range| shared::resolve_range(git, range, head))
            .transpose()
            .map(Option::flatten)
    };
    let Some(full) = resolve(draft.full_range)? else { return Ok(None) };
    Ok(resolve(draft.selected_range)?.map(|selected| ReviewScope {
        narrow: selected != full,
        selected,
        full,
    }))
}
