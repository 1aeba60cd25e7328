//! `validate-scope-decision`

use schemars::JsonSchema;
use serde::Deserialize;

use crate::artifacts::{
    self, ArtifactKind, PriorContextKind, ReviewScope, ScopeInputs, ScopePolicy, Surface,
    SurfaceInputs,
};
use crate::context::Context;
use crate::git::{CommitId, GitFacts, is_repository_path};
use crate::{Diagnostic, Error, Input, Pattern, Report, Result, codes};

/// Checks a scope decision, and on a pull request its provider evidence, against Git and a policy.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ValidateScopeDecisionRequest {
    /// What is being reviewed.
    pub surface: Surface,
    /// The commit under review.
    pub head_sha: CommitId,
    /// The scope decision.
    pub scope_decision: Input,
    /// For a branch, the base that the range must start from. For a pull request, which needs it, the
    /// full id of the merge base.
    pub base_ref: Option<String>,
    /// The provider evidence, which a pull request needs.
    pub provider_scope_evidence: Option<Input>,
    /// The kind of prior context that the decision must name.
    #[serde(default)]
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

/// Branch review's policy, with whatever the caller sets in its place.
pub(crate) fn policy(
    governed: Option<&Pattern>,
    configured: Option<&Pattern>,
    max_files: Option<u64>,
    allow_ambiguous: Option<bool>,
) -> ScopePolicy {
    let mut policy = governed.cloned().map(ScopePolicy::new).unwrap_or_default();
    policy.configured_path_pattern = configured.cloned();
    policy.max_narrow_changed_files = max_files.unwrap_or(policy.max_narrow_changed_files);
    policy.allow_ambiguous_full_escalation =
        allow_ambiguous.unwrap_or(policy.allow_ambiguous_full_escalation);
    policy
}

impl ValidateScopeDecisionRequest {
    /// A check under the default policy, with no prior context.
    pub fn new(surface: Surface, head_sha: CommitId, scope_decision: Input) -> Self {
        Self {
            surface,
            head_sha,
            scope_decision,
            base_ref: None,
            provider_scope_evidence: None,
            expected_prior_context_kind: PriorContextKind::None,
            expected_prior_context_path: None,
            governed_path_pattern: None,
            configured_path_pattern: None,
            max_narrow_changed_files: None,
            allow_ambiguous_full_escalation: None,
        }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<ReviewScope>> {
        self.with_check(context, artifacts::validate_scope_decision)
    }

    /// The fields that do not go together.
    pub(crate) fn conflicts(&self) -> Vec<Diagnostic> {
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

    /// Reads the files, and lends `check` all that the core needs.
    pub(super) fn with_check<T>(
        &self,
        context: &Context<'_>,
        check: impl FnOnce(&dyn GitFacts, &ScopeInputs<'_>) -> Result<T>,
    ) -> Result<T> {
        Error::any(self.conflicts())?;
        let git = context.git()?;
        let decision = context.artifact(ArtifactKind::ScopeDecision, &self.scope_decision)?;
        let evidence =
            self.provider_scope_evidence.as_ref().filter(|_| self.surface == Surface::PrReview);
        let evidence = evidence
            .map(|input| context.artifact(ArtifactKind::ProviderScopeEvidence, input))
            .transpose()?;
        let surface = match (self.base_ref.as_deref(), &evidence) {
            (Some(base_ref), Some(evidence)) => SurfaceInputs::PullRequest { base_ref, evidence },
            (base_ref, _) => SurfaceInputs::Branch { base_ref },
        };
        let policy = policy(
            self.governed_path_pattern.as_ref(),
            self.configured_path_pattern.as_ref(),
            self.max_narrow_changed_files,
            self.allow_ambiguous_full_escalation,
        );
        let mut scope = ScopeInputs::new(&decision, &self.head_sha, surface, &policy);
        scope.prior_context.kind = self.expected_prior_context_kind;
        scope.prior_context.path.clone_from(&self.expected_prior_context_path);
        check(git, &scope)
    }

    /// Only a pull request takes inline comments.
    pub(super) fn require_pull_request(&self) -> Result<()> {
        if self.surface == Surface::PrReview {
            return Ok(());
        }
        Err(Error::argument(
            "surface",
            "only a pull request has anchors and a payload",
            "use the surface `pr-review`",
        ))
    }
}
