//! The review payload from findings, a body and an event.

use super::store::Filed;
use super::{Derived, named_head};
use crate::artifacts::findings::PartialFindings;
use crate::artifacts::gate::NewReview;
use crate::artifacts::scope::draft::{PartialScope, claimed_surface};
use crate::artifacts::{
    ArtifactKind, ReviewEvent, ReviewPayload, ReviewScope, Surface, anchors, findings, payload,
    scope, shared,
};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts, resolve_from_merge_base};
use crate::json::Json;
use crate::{Document, Error, Host, Input, Report, Result, Warnings};

request! {
    /// Writes the review to post from findings, a body and an event, unless GitHub would refuse it.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct DerivePayloadRequest {
        /// `APPROVE`, `REQUEST_CHANGES` or `COMMENT`.
        #[arg(long, value_name = "EVENT", visible_alias = "event")]
        pub review_event: ReviewEvent,
    } optional {
        /// The review's text. The default is `.ephemeral/<branch>-<head>-review-body.md`.
        #[arg(long, value_name = "FILE", visible_alias = "body")]
        pub review_body: Option<Input>,
        /// The findings, or the JSON report of `check`. The default is those in `.ephemeral/`.
        #[arg(long, value_name = "FILE")]
        pub findings: Option<Input>,
        /// The scope decision whose range the comments must lie in. The default is the one in `.ephemeral/`.
        #[arg(long, value_name = "FILE")]
        pub scope_decision: Option<Input>,
        /// In place of a scope decision: the range from the merge base with this revision.
        #[arg(long, value_name = "REV")]
        pub base: Option<String>,
        /// The commit under review. The default is `HEAD`.
        #[arg(long, value_name = "REV")]
        pub head: Option<String>,
        /// What to do about a review that GitHub would refuse: `deny`, which is the default, `report` or `ignore`.
        #[arg(long, value_name = "POLICY")]
        pub warnings: Option<Warnings>,
        /// Save it, with the findings and the body, under its canonical name in `.ephemeral/`.
        #[arg(long)]
        pub write: bool,
    }
}

/// The diff that a payload's comments must lie in.
enum Range<'a> {
    SelectedBy(Document),
    FromMergeBaseWith(&'a str),
}

/// Runs `derive-payload`. The findings are read as strictly as the payload's check reads them.
pub fn derive_payload(
    request: &DerivePayloadRequest,
    host: &dyn Host,
) -> Result<Report<Derived<ReviewPayload>>> {
    let (git, event) = (host.git()?, request.review_event);
    let head = &named_head(git, &request.head)?;
    let read = |field, kind| Filed::read(host, field, kind, head);
    let range = match (&request.base, &request.scope_decision) {
        (Some(_), Some(_)) => {
            let message = "`base` and `scope_decision` both name the range";
            return Err(Error::argument("base", message, "give one of them"));
        }
        (Some(base), None) => Range::FromMergeBaseWith(base),
        (None, given) => Range::SelectedBy(
            read(("scope_decision", given), ArtifactKind::ScopeDecision)?.document,
        ),
    };
    let body = read(("review_body", &request.review_body), ArtifactKind::ReviewBody)?;
    Filed::findings(host, &request.findings, head)?.and_then(|file| {
        let findings = &file.document;
        let report = Faults::collect(request.warnings.unwrap_or(Warnings::Deny), |faults| {
            shared::require_head(git, head)?;
            let scope = match &range {
                Range::SelectedBy(decision) => selected_by(git, faults, head, decision)?,
                Range::FromMergeBaseWith(base) => {
                    let full = resolve_from_merge_base(git, base, head.as_str())?;
                    Some(ReviewScope { selected: full.clone(), full, narrow: false })
                }
            };
            let json = Json::exactly(findings.open(findings::INPUT, faults))?;
            let draft = PartialFindings::read_for(head, json.as_ref(), None);
            if let Some(scope) = &scope {
                if let Some(check) = &draft.check {
                    check.require_range(scope, event == ReviewEvent::Approve);
                }
                anchors::check_anchors(git, faults, &draft, scope, false)?;
            }
            payload::review(faults, head, event, &body.document, (findings, &draft))?
                .map(payload::without_secrets)
                .map(|payload| Derived::new(git, ArtifactKind::ReviewPayload, head, payload))
                .transpose()
        })?;
        let review = NewReview { head, findings, is_invalid: false };
        report.saved(host, request.write, Some(review), &[&file, &body])
    })
}

/// Only the ranges are taken from the decision. Whether it is right depends on a policy.
fn selected_by(
    git: &dyn GitFacts,
    faults: &Faults,
    head: &CommitId,
    decision: &Document,
) -> Result<Option<ReviewScope>> {
    let json = Json::exactly(decision.open(scope::INPUT, faults))?;
    let root = json.as_ref().and_then(Json::root_object);
    let draft = PartialScope::read(
        root,
        claimed_surface(root).map_or(Surface::PrReview, |surface| surface.value),
    );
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
