//! The requests that [`Repository::run`](crate::Repository::run) takes, and their results.
//!
//! Make a request with its `new`, which takes what is required, then set any other field.

mod artifacts;
mod assess;
mod check;
mod conform;
mod derive;
mod diff;
mod explain;
mod formats;
mod issue;
mod prepare;
mod publish;
mod schema;

pub use artifacts::{
    CompareApprovedPayloadRequest, ValidateApprovalSummaryRequest, ValidateDiffAnchorsRequest,
    ValidatePriorThreadsRequest, ValidateRiskSignalsRequest, ValidateScopeDecisionRequest,
};
pub use assess::{
    AssessLocateRequest, AssessRecordRequest, AssessStartRequest, AssessStatusRequest,
    AssessSummaryRequest, AssessTelemetryRequest,
};
pub use check::{CheckRequest, MergeDecisionsRequest};
pub use conform::{ConformPlanRequest, ConformVerdictRequest};
pub use derive::{
    DeriveEvidenceRequest, DerivePayloadRequest, DerivePriorThreadsRequest,
    DeriveRiskSignalsRequest, DeriveScopeRequest, DeriveSummaryRequest, GateRequest,
};
pub use diff::{DiffRequest, DiffResult};
pub use explain::{CodeExplanation, ExplainRequest, ExplainResult};
pub use issue::{
    IssueBaselineRequest, IssueCheckRequest, IssueCloseRequest, IssueRestampRequest,
    IssueRouteRequest, IssueScoreRequest, IssueSplitRequest, IssueTraceRequest,
    IssueVerdictRequest,
};
pub use prepare::PrepareRequest;
pub use publish::PublishNextRequest;
pub use schema::{SchemaEntry, SchemaKind, SchemaRequest, SchemaResult};

use crate::artifacts::{
    Approval, ApprovalSummary, Derived, GateVerdict, PriorThreads, ProviderEvidence, ReviewPayload,
    ReviewScope, RiskSignals, ScopeDecision,
};
use crate::conformance::{ConformancePlan, ConformanceResult};
use crate::context::Context;
use crate::findings::{CheckResult, PublishNext};
use crate::git::CommitRange;
use crate::issue::{
    IssueBaseline, IssueClosing, IssueEdit, IssueRouting, IssueScore, IssueSplit, IssueTrace,
    IssueVerdict,
};
use crate::prepare::Prepared;
use crate::{Operation, OperationInfo, Report, Result, assessment};

/// Registers each operation once: `"name" => Request -> Output, kind of command;`. The request has a
/// method `execute`. Dispatch, the command line, schemas and the bindings all come from these rows.
macro_rules! operations {
    ($($name:literal => $request:ident -> $output:ty, $command:ident;)+) => {
        $(impl Operation for $request {
            const NAME: &str = $name;
            type Output = $output;

            fn run_in(&self, context: &Context<'_>) -> Result<Report<$output>> {
                self.execute(context)
            }
        })+

        pub(crate) const TABLE: &[OperationInfo] = &[$(
            OperationInfo::of::<$request>(#[cfg(feature = "cli")] crate::cli::Entry::$command::<$request>()),
        )+];
    };
}

operations! {
    "validate-scope-decision" => ValidateScopeDecisionRequest -> ReviewScope, strict;
    "validate-diff-anchors" => ValidateDiffAnchorsRequest -> ReviewScope, strict;
    "compare-approved-payload" => CompareApprovedPayloadRequest -> ReviewPayload, strict;
    "validate-prior-threads" => ValidatePriorThreadsRequest -> (), strict;
    "validate-approval-summary" => ValidateApprovalSummaryRequest -> Approval, strict;
    "validate-risk-signals" => ValidateRiskSignalsRequest -> CommitRange, strict;
    "derive-evidence" => DeriveEvidenceRequest -> Derived<ProviderEvidence>, standard;
    "derive-scope" => DeriveScopeRequest -> Derived<ScopeDecision>, standard;
    "derive-payload" => DerivePayloadRequest -> Derived<ReviewPayload>, standard;
    "derive-summary" => DeriveSummaryRequest -> Derived<ApprovalSummary>, standard;
    "derive-risk-signals" => DeriveRiskSignalsRequest -> Derived<RiskSignals>, standard;
    "derive-prior-threads" => DerivePriorThreadsRequest -> Derived<PriorThreads>, standard;
    "gate" => GateRequest -> GateVerdict, standard;
    "prepare" => PrepareRequest -> Prepared, standard;
    "check" => CheckRequest -> CheckResult, standard;
    "merge-decisions" => MergeDecisionsRequest -> CheckResult, standard;
    "publish-next" => PublishNextRequest -> PublishNext, standard;
    "diff" => DiffRequest -> DiffResult, standard;
    "issue-baseline" => IssueBaselineRequest -> IssueBaseline, standard;
    "issue-trace" => IssueTraceRequest -> IssueTrace, standard;
    "issue-score" => IssueScoreRequest -> IssueScore, standard;
    "issue-route" => IssueRouteRequest -> IssueRouting, standard;
    "issue-verdict" => IssueVerdictRequest -> IssueVerdict, standard;
    "issue-check" => IssueCheckRequest -> IssueVerdict, standard;
    "issue-restamp" => IssueRestampRequest -> IssueEdit, standard;
    "issue-split" => IssueSplitRequest -> IssueSplit, standard;
    "issue-close" => IssueCloseRequest -> IssueClosing, standard;
    "conform-plan" => ConformPlanRequest -> ConformancePlan, standard;
    "conform-verdict" => ConformVerdictRequest -> ConformanceResult, standard;
    "assess-status" => AssessStatusRequest -> assessment::AssessmentStatus, standard;
    "assess-start" => AssessStartRequest -> assessment::AssessmentStatus, standard;
    "assess-locate" => AssessLocateRequest -> assessment::RiskLocations, standard;
    "assess-record" => AssessRecordRequest -> assessment::RecordedVerdict, standard;
    "assess-summary" => AssessSummaryRequest -> assessment::AssessmentSummary, standard;
    "assess-telemetry" => AssessTelemetryRequest -> assessment::CheckedEvents, standard;
    "schema" => SchemaRequest -> SchemaResult, standard;
    "explain" => ExplainRequest -> ExplainResult, standard;
}
