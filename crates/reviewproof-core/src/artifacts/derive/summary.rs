//! An approval summary from a scope decision and findings.

use super::Derived;
use crate::artifacts::scope::draft::{Draft, claimed_surface};
use crate::artifacts::scope::ranges::base_of_full_range;
use crate::artifacts::{
    ApprovalSummary, ArtifactKind, SummaryInputs, SummarySchema, Surface, TerminalState, findings,
    scope, shared,
};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts};
use crate::json::Json;
use crate::{Diagnostic, Document, Pattern, Report, Result, Warnings, codes};

/// What an approval summary is made from. It binds their bytes, so both must be strict artifacts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeriveSummaryInputs<'a> {
    /// The branch's scope decision.
    pub scope_decision: &'a Document,
    /// The findings.
    pub findings: &'a Document,
    /// The configured pattern that the scope was decided under.
    pub configured_path_pattern: Option<Pattern>,
    /// That the review itself cannot be trusted, whatever it found.
    pub invalid: bool,
}

impl<'a> DeriveSummaryInputs<'a> {
    /// The two documents.
    pub fn new(scope_decision: &'a Document, findings: &'a Document) -> Self {
        Self { scope_decision, findings, configured_path_pattern: None, invalid: false }
    }
}

/// Writes the approval summary of `head`. It links both documents by their canonical names.
pub fn derive_summary(
    git: &dyn GitFacts,
    head: &CommitId,
    sources: &DeriveSummaryInputs<'_>,
) -> Result<Report<Derived<ApprovalSummary>>> {
    Faults::collect(Warnings::Report, |faults| {
        shared::require_head(git, head)?;
        let DeriveSummaryInputs { scope_decision, findings, .. } = *sources;
        let scope_json = Json::strict(scope_decision.open(scope::INPUT, faults))?;
        let root = scope_json.as_ref().and_then(Json::root_object);
        if let Some(surface) =
            claimed_surface(root).filter(|surface| surface.value != Surface::BranchReview)
        {
            let fault = Diagnostic::new(
                codes::SURFACE_MISMATCH,
                "only a branch review has an approval summary",
            );
            let help =
                "derive the scope for `branch-review`; a pull request's review ends with a payload";
            surface
                .node
                .report(fault.expected(Surface::BranchReview).actual(surface.value).help(help));
            return Ok(None);
        }
        let scope = Draft::read(root, Surface::BranchReview);
        let base = scope.full_range.and_then(base_of_full_range);
        let findings_json = Json::strict(findings.open(findings::INPUT, faults))?;
        let found = findings::Draft::read_for(head, findings_json.as_ref(), None);
        let (scope_decision_file, findings_file) = (
            ArtifactKind::ScopeDecision.canonical_path(git, head)?,
            ArtifactKind::Findings.canonical_path(git, head)?,
        );
        let gaps = found.recorded_soundness().evidence().into_faults();
        let summary = found.counts().filter(|_| faults.count() == 0).and_then(|counts| {
            Some(ApprovalSummary {
                schema: SummarySchema::of(found.schema?.value),
                surface: Surface::BranchReview,
                review_head_sha: head.clone(),
                base_ref: base?.value.to_owned(),
                full_range: scope.full_range?.value.to_owned(),
                selected_range: scope.selected_range?.value.to_owned(),
                scope_decision_file,
                scope_decision_sha256: scope_decision.digest()?,
                findings_file,
                findings_sha256: findings.digest()?,
                terminal_state: match TerminalState::of(&counts) {
                    _ if sources.invalid => TerminalState::Invalid,
                    TerminalState::Blocked => TerminalState::Blocked,
                    approved if gaps.is_empty() => approved,
                    _ => TerminalState::Invalid,
                },
                blocker_count: counts.blocker_count,
                nit_count: counts.nit_count,
                carry_forward_count: counts.carry_forward_count,
                incomplete_topical_count: counts.incomplete_topical_count,
                verification_state: found.targeted.as_ref().and_then(|it| it.verification),
            })
        });
        let Some(summary) = summary else { return Ok(None) };
        let derived = Derived::new(git, ArtifactKind::ApprovalSummary, head, summary)?;
        let document = derived.document();
        let check = SummaryInputs {
            configured_path_pattern: sources.configured_path_pattern.clone(),
            ..SummaryInputs::new(&document, head)
        };
        let review = check.run(git, faults, &|kind, _| {
            Ok(if kind == ArtifactKind::Findings { findings } else { scope_decision }.clone())
        })?;
        if let Some((check, review)) = found.check.as_ref().zip(review) {
            check.require_range(&review.scope, true);
        }
        gaps.into_iter().for_each(|warning| faults.report(warning));
        found.resolutions(|entry, warning| entry.report(warning));
        if let Some(files) = git.files_of(head)? {
            findings::places::check(&found, &*files)?;
        }
        Ok(Some(derived))
    })
}
