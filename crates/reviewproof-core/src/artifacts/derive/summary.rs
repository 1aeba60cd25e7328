//! An approval summary from a scope decision and findings.

use super::store::Filed;
use super::{Derived, named_head};
use crate::artifacts::findings::PartialFindings;
use crate::artifacts::gate::NewReview;
use crate::artifacts::scope::draft::{PartialScope, claimed_surface};
use crate::artifacts::scope::ranges::base_of_full_range;
use crate::artifacts::summary::Rules;
use crate::artifacts::{
    ApprovalSummary, ArtifactKind, SummarySchema, Surface, TerminalState, findings, scope, shared,
};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts};
use crate::json::Json;
use crate::{Diagnostic, Host, Input, Pattern, Report, Result, Warnings, codes};

request! {
    /// Writes a branch's approval summary, with its counts, digests and terminal state.
    #[derive(Default)]
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct DeriveSummaryRequest {} optional {
        /// The findings, or the JSON report of `check`. The default is those in `.ephemeral/`.
        #[arg(long, value_name = "FILE")]
        pub findings: Option<Input>,
        /// The scope decision. The default is the one in `.ephemeral/`.
        #[arg(long, value_name = "FILE")]
        pub scope_decision: Option<Input>,
        /// The commit under review. The default is `HEAD`.
        #[arg(long, value_name = "REV")]
        pub head: Option<String>,
        /// The configured pattern that the scope was decided under.
        #[arg(long, value_name = "REGEX")]
        pub configured_path_pattern: Option<Pattern>,
        /// Record that the review itself cannot be trusted, which blocks the gate.
        #[arg(long)]
        pub invalid: bool,
        /// Save it, with what it links, in `.ephemeral/`. It adds to any earlier review of the commit.
        #[arg(long)]
        pub write: bool,
    }
}

/// Runs `derive-summary`. It links both documents by their canonical names.
pub fn derive_summary(
    request: &DeriveSummaryRequest,
    host: &dyn Host,
) -> Result<Report<Derived<ApprovalSummary>>> {
    let git = host.git()?;
    let head = &named_head(git, &request.head)?;
    let scope = Filed::read(
        host,
        ("scope_decision", &request.scope_decision),
        ArtifactKind::ScopeDecision,
        head,
    )?;
    Filed::findings(host, &request.findings, head)?.and_then(|findings| {
        let report = summarize(git, head, request, &scope, &findings)?;
        let review = NewReview { head, findings: &findings.document, is_invalid: request.invalid };
        report.saved(host, request.write, Some(review), &[&scope, &findings])
    })
}

/// It binds the bytes of both documents, so neither is read leniently.
fn summarize(
    git: &dyn GitFacts,
    head: &CommitId,
    request: &DeriveSummaryRequest,
    Filed { path: scope_decision_file, document: scope_decision }: &Filed,
    Filed { path: findings_file, document: findings }: &Filed,
) -> Result<Report<Derived<ApprovalSummary>>> {
    Faults::collect(Warnings::Report, |faults| {
        shared::require_head(git, head)?;
        let scope_json = Json::exactly(scope_decision.open(scope::INPUT, faults))?;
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
        let scope = PartialScope::read(root, Surface::BranchReview);
        let base = scope.full_range.and_then(base_of_full_range);
        let findings_json = Json::exactly(findings.open(findings::INPUT, faults))?;
        let found = PartialFindings::read_for(head, findings_json.as_ref(), None);
        let gaps = found.recorded_soundness().evidence().into_faults();
        let summary = found.counts().and_then(|counts| {
            Some(ApprovalSummary {
                schema: SummarySchema::of(found.schema?.value),
                surface: Surface::BranchReview,
                review_head_sha: head.clone(),
                base_ref: base?.value.to_owned(),
                full_range: scope.full_range?.value.to_owned(),
                selected_range: scope.selected_range?.value.to_owned(),
                scope_decision_file: scope_decision_file.clone(),
                scope_decision_sha256: scope_decision.digest()?,
                findings_file: findings_file.clone(),
                findings_sha256: findings.digest()?,
                terminal_state: match TerminalState::of(&counts) {
                    _ if request.invalid => TerminalState::Invalid,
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
        let (Some(summary), 0) = (summary, faults.count()) else { return Ok(None) };
        let derived = Derived::new(git, ArtifactKind::ApprovalSummary, head, summary)?;
        let linked = &|kind, _: &str| {
            Ok(if kind == ArtifactKind::Findings { findings } else { scope_decision }.clone())
        };
        let configured_path_pattern = request.configured_path_pattern.as_ref();
        let rules = Rules { git, linked, base_ref: None, configured_path_pattern, caller: None };
        let review = rules.run(&derived.document(), head, faults)?;
        if let Some((check, review)) = found.check.as_ref().zip(review) {
            check.require_range(&review.scope, true);
        }
        gaps.into_iter().for_each(|warning| faults.report(warning));
        found.resolutions(|entry, warning| entry.report(warning));
        findings::places::check(&found, &*git.files_of(head)?)?;
        Ok(Some(derived))
    })
}
