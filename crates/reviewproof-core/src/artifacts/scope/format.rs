//! `pr-review/scope-decision/v1` and `branch-review/scope-decision/v1`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Digest;
use crate::git::{CommitId, PATH_PATTERN};

keywords! {
    /// What is being reviewed.
    pub enum Surface {
        /// A pull request, whose diff the provider vouches for.
        PrReview = "pr-review",
        /// A local branch.
        BranchReview = "branch-review",
    }
}

keywords! {
    /// The format of a scope decision.
    pub enum ScopeSchema {
        /// For a pull request.
        PrReviewV1 = "pr-review/scope-decision/v1",
        /// For a branch.
        BranchReviewV1 = "branch-review/scope-decision/v1",
    }
}

impl Surface {
    /// The format of this surface's scope decisions.
    pub fn scope_schema(self) -> ScopeSchema {
        match self {
            Self::PrReview => ScopeSchema::PrReviewV1,
            Self::BranchReview => ScopeSchema::BranchReviewV1,
        }
    }
}

keywords! {
    /// Whether there was an earlier review.
    pub enum ScopeMode {
        /// There was none.
        Initial = "initial",
        /// There was one.
        FollowUp = "follow-up",
    }
}

keywords! {
    /// A reason to review the full range. The first five follow from Git and the policy; the others
    /// are the reviewer's judgement.
    pub enum EscalationReason {
        /// This is the first review.
        NotFollowup = "not-followup",
        /// The last-reviewed commit is not in the head's history.
        LastReviewedUnusable = "last-reviewed-unusable",
        /// More files changed since the last review than the policy allows.
        FileCount = "file-count",
        /// A governed path changed since the last review.
        GovernancePath = "governance-path",
        /// A configured path changed since the last review.
        ConfiguredPath = "configured-path",
        /// A public API changed.
        PublicApi = "public-api",
        /// The rules that route reviews changed.
        ReviewerRoutingPolicy = "reviewer-routing-policy",
        /// An output schema changed.
        OutputSchema = "output-schema",
        /// Installing or syncing changed.
        InstallSync = "install-sync",
        /// What renders generated output changed.
        GeneratedOutputRenderer = "generated-output-renderer",
        /// What generated output promises changed.
        GeneratedOutputContract = "generated-output-contract",
        /// The architecture changed.
        ArchitectureSurface = "architecture-surface",
        /// Logic was restructured.
        LogicRestructure = "logic-restructure",
        /// A check on paths changed.
        PathValidationGuard = "path-validation-guard",
        /// A check on running other programs changed.
        ExternalInvocationGuard = "external-invocation-guard",
        /// A contract that the source owns changed.
        SourceOwnedContract = "source-owned-contract",
        /// A safety boundary changed.
        SafetyBoundary = "safety-boundary",
        /// The change reaches widely.
        BroadScope = "broad-scope",
        /// A policy that several workflows share changed.
        SharedWorkflowPolicy = "shared-workflow-policy",
        /// The reviewer could not classify the change.
        AmbiguousClassification = "ambiguous-classification",
    }
}

keywords! {
    /// A class of escalation reasons.
    pub enum ScopeReasonCode {
        /// There is no usable earlier review.
        RangeValidation = "range_validation",
        /// Too many files changed.
        FileCount = "file_count",
        /// A governed or configured path changed.
        GovernedPath = "governed_path",
        /// Something that others build on changed.
        LanguageOrSurfaceChange = "language_or_surface_change",
        /// The meaning of the code may have changed.
        SemanticContractRisk = "semantic_contract_risk",
        /// There is no reason to escalate.
        NarrowAllowed = "narrow_allowed",
    }
}

impl EscalationReason {
    /// Whether it follows from Git and the policy, without judgement.
    pub(crate) fn is_mechanical(self) -> bool {
        use ScopeReasonCode::{FileCount, GovernedPath, RangeValidation};
        matches!(self.code(), RangeValidation | FileCount | GovernedPath)
    }

    /// The class that it belongs to.
    pub fn code(self) -> ScopeReasonCode {
        match self {
            Self::NotFollowup | Self::LastReviewedUnusable => ScopeReasonCode::RangeValidation,
            Self::FileCount => ScopeReasonCode::FileCount,
            Self::GovernancePath | Self::ConfiguredPath => ScopeReasonCode::GovernedPath,
            Self::PublicApi
            | Self::ReviewerRoutingPolicy
            | Self::OutputSchema
            | Self::InstallSync
            | Self::GeneratedOutputRenderer
            | Self::GeneratedOutputContract
            | Self::ArchitectureSurface => ScopeReasonCode::LanguageOrSurfaceChange,
            Self::LogicRestructure
            | Self::PathValidationGuard
            | Self::ExternalInvocationGuard
            | Self::SourceOwnedContract
            | Self::SafetyBoundary
            | Self::BroadScope
            | Self::SharedWorkflowPolicy
            | Self::AmbiguousClassification => ScopeReasonCode::SemanticContractRisk,
        }
    }
}

keywords! {
    /// What a follow-up knows of the earlier review.
    #[derive(Default)]
    pub enum PriorContextKind {
        /// Nothing.
        #[default]
        None = "none",
        /// The pull request's review threads.
        GithubPriorThreads = "github-prior-threads",
        /// The findings of the earlier branch review.
        BranchFindings = "branch-findings",
    }
}

impl PriorContextKind {
    /// The one surface that can have it, if only one can.
    pub fn surface(self) -> Option<Surface> {
        match self {
            Self::None => None,
            Self::GithubPriorThreads => Some(Surface::PrReview),
            Self::BranchFindings => Some(Surface::BranchReview),
        }
    }
}

/// What a review covers, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend(
    "if" = {"properties": {"surface": {"const": "pr-review"}}},
    "then" = {"required": ["artifacts"], "properties": {"scope_reason_codes": false, "scope_explanation": false}},
    "else" = {"required": ["scope_reason_codes", "scope_explanation"], "properties": {"artifacts": false}},
))]
#[non_exhaustive]
pub struct ScopeDecision {
    /// The format, which goes with the surface.
    pub schema: ScopeSchema,
    /// What is being reviewed.
    pub surface: Surface,
    /// Whether there was an earlier review.
    pub mode: ScopeMode,
    /// The commit under review.
    pub head_sha: CommitId,
    /// The commit that was last reviewed.
    #[schemars(with = "crate::json::Nullable<CommitId>")]
    pub last_reviewed_sha: Option<CommitId>,
    /// `<base>...HEAD` for a branch; `<merge base>..<head>` for a pull request.
    #[schemars(length(min = 1))]
    pub full_range: String,
    /// `<last_reviewed_sha>..HEAD` if that commit is usable, else the full range.
    #[schemars(length(min = 1))]
    pub candidate_narrow_range: String,
    /// The range to review: the candidate if the review is narrow, else the full range.
    #[schemars(length(min = 1))]
    pub selected_range: String,
    /// Whether only what is new since the last review is reviewed.
    pub is_followup_narrow: bool,
    /// Why that range was selected.
    #[schemars(length(min = 1))]
    pub selection_reason: String,
    /// Every mechanical reason that holds, and the reviewer's own.
    pub escalation_reasons: Vec<EscalationReason>,
    /// The files that the selected range changes.
    #[schemars(extend("uniqueItems" = true), inner(pattern(PATH_PATTERN)))]
    pub changed_files: Vec<String>,
    /// Their lower-cased endings.
    pub language_hints: Vec<String>,
    /// What is known of the earlier review.
    pub prior_context: PriorContext,
    /// What Git and the policy say.
    pub mechanical_facts: MechanicalFacts,
    /// What the reviewer says.
    pub semantic_decision: SemanticDecision,
    /// For a branch: the classes of the escalation reasons.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "std::collections::BTreeSet<ScopeReasonCode>")]
    pub scope_reason_codes: Option<Vec<ScopeReasonCode>>,
    /// For a branch: the decision in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", pattern(r"\S"))]
    pub scope_explanation: Option<String>,
    /// For a pull request: the provider's evidence.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "EvidenceLink")]
    pub artifacts: Option<EvidenceLink>,
}

/// What a follow-up knows of the earlier review.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PriorContext {
    /// What kind of file that is.
    pub kind: PriorContextKind,
    /// The file, directly in `.ephemeral/`; null for the kind `none`.
    #[schemars(with = "crate::json::Nullable<String>")]
    pub path: Option<String>,
}

/// What Git and the policy say about a scope.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MechanicalFacts {
    /// How many files the candidate range changes.
    pub changed_file_count: u64,
    /// Whether the last-reviewed commit is the head or one of its ancestors.
    pub followup_sha_usable: bool,
    /// Whether any mechanical reason holds.
    pub mechanical_escalate_full: bool,
    /// Those that hold, joined by commas.
    pub mechanical_escalation_reason: String,
}

/// What the reviewer says about a scope.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SemanticDecision {
    /// That the change was judged for reasons to escalate. It must be true.
    pub checked: bool,
    /// Whether that judgement was inconclusive.
    pub ambiguous: bool,
    /// Free text.
    pub notes: String,
}

/// Binds a scope decision to the exact bytes of its provider evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EvidenceLink {
    /// The evidence's path.
    #[schemars(length(min = 1))]
    pub provider_scope_evidence_file: String,
    /// The digest of its bytes.
    pub provider_scope_evidence_sha256: Digest,
}
