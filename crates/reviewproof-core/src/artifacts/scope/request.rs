//! `validate-scope-decision`

use super::{ReviewScope, Reviewed, Rules, ScopePolicy};
use crate::artifacts::{ArtifactKind, PriorContext, PriorContextKind, Surface};
use crate::faults::Faults;
use crate::git::{CommitId, is_repository_path};
use crate::{Diagnostic, Error, Host, Input, Pattern, Report, Result, Warnings, codes};

request! {
    /// Checks a scope decision, and on a pull request its provider evidence, against Git and a policy.
    pub struct ValidateScopeDecisionRequest {
        /// What is being reviewed.
        pub surface: Surface,
        /// The commit under review.
        pub head_sha: CommitId,
        /// The scope decision.
        pub scope_decision: Input,
    } optional {
        /// For a branch, the base that the range must start from. For a pull request, which needs it, the
        /// full id of the merge base.
        pub base_ref: Option<String>,
        /// The provider evidence, which a pull request needs.
        pub provider_scope_evidence: Option<Input>,
        /// The kind of prior context that the decision must name.
        pub expected_prior_context_kind: PriorContextKind,
        /// The path of that context.
        pub expected_prior_context_path: Option<String>,
        /// A follow-up that changes a matching path must be full. The default is branch review's own.
        pub governed_path_pattern: Option<Pattern>,
        /// So must one that changes a path that matches this.
        pub configured_path_pattern: Option<Pattern>,
        /// So must one that changes more files than this. The default is 5.
        pub max_narrow_changed_files: Option<u64>,
        /// Whether a reviewer may escalate because it could not classify the change. The default is true.
        pub allow_ambiguous_full_escalation: Option<bool>,
    }
}

/// Runs `validate-scope-decision`.
pub fn validate_scope_decision(
    request: &ValidateScopeDecisionRequest,
    host: &dyn Host,
) -> Result<Report<ReviewScope>> {
    Faults::collect(Warnings::Report, |faults| request.check(host, faults))
}

impl ValidateScopeDecisionRequest {
    pub(in crate::artifacts) fn check(
        &self,
        host: &dyn Host,
        faults: &Faults,
    ) -> Result<Option<ReviewScope>> {
        Error::any(self.conflicts())?;
        let git = host.git()?;
        let decision = ArtifactKind::ScopeDecision.read(host, &self.scope_decision)?;
        let surface = match (self.surface, self.base_ref.as_deref(), &self.provider_scope_evidence)
        {
            (Surface::PrReview, Some(base_ref), Some(evidence)) => Reviewed::PullRequest {
                base_ref,
                evidence: &ArtifactKind::ProviderScopeEvidence.read(host, evidence)?,
            },
            (_, base_ref, _) => Reviewed::Branch { base_ref },
        };
        let policy = &ScopePolicy::new(
            self.governed_path_pattern.as_ref(),
            self.configured_path_pattern.as_ref(),
            self.max_narrow_changed_files,
            self.allow_ambiguous_full_escalation,
        );
        let (kind, path) =
            (self.expected_prior_context_kind, self.expected_prior_context_path.clone());
        Rules { git, faults, head: &self.head_sha, surface, policy }
            .run(&decision, &PriorContext { kind, path })
    }

    /// The fields that do not go together.
    pub fn conflicts(&self) -> Vec<Diagnostic> {
        let kind = self.expected_prior_context_kind;
        let mut conflicts = Vec::new();
        if let Some(only) = kind.surface().filter(|only| *only != self.surface) {
            let fault = Diagnostic::new(
                codes::INVALID_ARGUMENT,
                format!("{kind} prior context is {only} only"),
            );
            conflicts.push(
                fault
                    .input("expected_prior_context_kind")
                    .help("name this surface's kind of prior context"),
            );
        }
        let path_fault = match self.expected_prior_context_path.as_deref() {
            Some(path) if !is_repository_path(path) => {
                Some((codes::INVALID_PATH, "the prior context's path does not count from the root"))
            }
            Some(_) if kind == PriorContextKind::None => {
                Some((codes::INVALID_ARGUMENT, "none prior context requires null path"))
            }
            _ => None,
        };
        conflicts.extend(path_fault.map(|(code, message)| {
            Diagnostic::new(code, message)
                .input("expected_prior_context_path")
                .help("give a path such as `.ephemeral/NAME`, or null for the kind `none`")
        }));
        let needed = [
            ("provider_scope_evidence", self.provider_scope_evidence.is_some()),
            ("base_ref", self.base_ref.is_some()),
        ];
        let missing = needed
            .into_iter()
            .filter(|(_, is_given)| !is_given && self.surface == Surface::PrReview);
        conflicts.extend(missing.map(|(field, _)| {
            Diagnostic::new(codes::MISSING_ARGUMENT, format!("a pull request needs `{field}`"))
                .input(field)
                .help("add it")
        }));
        conflicts
    }
}
