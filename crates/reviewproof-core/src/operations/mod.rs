//! The table of operations. Each is one request, one function of it and a [`Host`], and one result.
//!
//! Make a request with its `new`, which takes what is required, then set any other field.

mod diff;
mod explain;
mod formats;
mod request_faults;
mod row;
mod schema;
#[cfg(test)]
mod tests;

pub use diff::{DiffRequest, DiffResult, diff};
pub use explain::{CodeExplanation, ExplainRequest, ExplainResult, explain};
#[doc(hidden)]
pub use request_faults::{FieldReader, request_faults};
pub use row::{Operation, OperationInfo};
#[doc(hidden)]
pub use row::{call, parse};
pub use schema::{SchemaEntry, SchemaKind, SchemaRequest, SchemaResult, schema};

pub use crate::artifacts::{
    CompareApprovedPayloadRequest, DeriveEvidenceRequest, DerivePayloadRequest,
    DerivePriorThreadsRequest, DeriveRiskSignalsRequest, DeriveScopeRequest, DeriveSummaryRequest,
    GateRequest, ValidateApprovalSummaryRequest, ValidateDiffAnchorsRequest,
    ValidatePriorThreadsRequest, ValidateRiskSignalsRequest, ValidateScopeDecisionRequest,
};
pub use crate::assessment::{
    AssessLocateRequest, AssessRecordRequest, AssessStartRequest, AssessStatusRequest,
    AssessSummaryRequest, AssessTelemetryRequest,
};
pub use crate::conformance::{ConformPlanRequest, ConformVerdictRequest};
pub use crate::findings::{CheckNextRequest, CheckRequest, MergeDecisionsRequest};
pub use crate::issue::{
    IssueBaselineRequest, IssueCheckRequest, IssueCloseRequest, IssueRestampRequest,
    IssueRouteRequest, IssueScoreRequest, IssueSplitRequest, IssueTraceRequest,
    IssueVerdictRequest,
};
pub use crate::prepare::PrepareRequest;
pub use crate::publish::PublishNextRequest;
pub use crate::review::ReviewNextRequest;

use crate::artifacts::{
    self, Approval, ApprovalSummary, Derived, GateVerdict, PriorThreads, ProviderEvidence,
    ReviewPayload, ReviewScope, RiskSignals, ScopeDecision,
};
use crate::assessment::{
    self, AssessmentStatus, AssessmentSummary, CheckedEvents, RecordedVerdict, RiskLocations,
};
use crate::conformance::{self, ConformancePlan, ConformanceResult};
use crate::findings::{self, CheckNext, CheckResult};
use crate::git::CommitRange;
use crate::issue::{
    self, IssueBaseline, IssueClosing, IssueEdit, IssueRouting, IssueScore, IssueSplit, IssueTrace,
    IssueVerdict,
};
use crate::prepare::{self, Prepared};
use crate::publish::{self, PublishNext};
use crate::review::{self, ReviewNext};
use crate::{Host, Report, Result};

/// Hands the macro `$with` one row for each operation. Dispatch, schemas, the command line and the
/// bindings all come from these rows.
#[doc(hidden)]
#[macro_export]
macro_rules! each_operation {
    ($with:ident) => {
        $with! {
            "validate-scope-decision" => artifacts::validate_scope_decision(ValidateScopeDecisionRequest) -> ReviewScope;
            "validate-diff-anchors" => artifacts::validate_diff_anchors(ValidateDiffAnchorsRequest) -> ReviewScope;
            "compare-approved-payload" => artifacts::compare_approved_payload(CompareApprovedPayloadRequest) -> ReviewPayload;
            "validate-prior-threads" => artifacts::validate_prior_threads(ValidatePriorThreadsRequest) -> ();
            "validate-approval-summary" => artifacts::validate_approval_summary(ValidateApprovalSummaryRequest) -> Approval;
            "validate-risk-signals" => artifacts::validate_risk_signals(ValidateRiskSignalsRequest) -> CommitRange;
            "derive-evidence" => artifacts::derive_evidence(DeriveEvidenceRequest) -> Derived<ProviderEvidence>;
            "derive-scope" => artifacts::derive_scope(DeriveScopeRequest) -> Derived<ScopeDecision>;
            "derive-payload" => artifacts::derive_payload(DerivePayloadRequest) -> Derived<ReviewPayload>;
            "derive-summary" => artifacts::derive_summary(DeriveSummaryRequest) -> Derived<ApprovalSummary>;
            "derive-risk-signals" => artifacts::derive_risk_signals(DeriveRiskSignalsRequest) -> Derived<RiskSignals>;
            "derive-prior-threads" => artifacts::derive_prior_threads(DerivePriorThreadsRequest) -> Derived<PriorThreads>;
            "gate" => artifacts::gate(GateRequest) -> GateVerdict;
            "prepare" => prepare::prepare(PrepareRequest) -> Prepared;
            "check" => findings::check(CheckRequest) -> CheckResult;
            "merge-decisions" => findings::merge_decisions(MergeDecisionsRequest) -> CheckResult;
            "check-next" => findings::check_next(CheckNextRequest) -> CheckNext;
            "publish-next" => publish::next(PublishNextRequest) -> PublishNext;
            "review-next" => review::next(ReviewNextRequest) -> ReviewNext;
            "diff" => diff::diff(DiffRequest) -> DiffResult;
            "issue-baseline" => issue::baseline(IssueBaselineRequest) -> IssueBaseline;
            "issue-trace" => issue::trace(IssueTraceRequest) -> IssueTrace;
            "issue-score" => issue::score(IssueScoreRequest) -> IssueScore;
            "issue-route" => issue::route(IssueRouteRequest) -> IssueRouting;
            "issue-verdict" => issue::verdict(IssueVerdictRequest) -> IssueVerdict;
            "issue-check" => issue::check(IssueCheckRequest) -> IssueVerdict;
            "issue-restamp" => issue::restamp(IssueRestampRequest) -> IssueEdit;
            "issue-split" => issue::split(IssueSplitRequest) -> IssueSplit;
            "issue-close" => issue::close(IssueCloseRequest) -> IssueClosing;
            "conform-plan" => conformance::plan(ConformPlanRequest) -> ConformancePlan;
            "conform-verdict" => conformance::verdict(ConformVerdictRequest) -> ConformanceResult;
            "assess-status" => assessment::status(AssessStatusRequest) -> AssessmentStatus;
            "assess-start" => assessment::start(AssessStartRequest) -> AssessmentStatus;
            "assess-locate" => assessment::locate(AssessLocateRequest) -> RiskLocations;
            "assess-record" => assessment::record(AssessRecordRequest) -> RecordedVerdict;
            "assess-summary" => assessment::summary(AssessSummaryRequest) -> AssessmentSummary;
            "assess-telemetry" => assessment::telemetry(AssessTelemetryRequest) -> CheckedEvents;
            "schema" => schema::schema(SchemaRequest) -> SchemaResult;
            "explain" => explain::explain(ExplainRequest) -> ExplainResult;
        }
    };
}

macro_rules! register {
    ($($name:literal => $module:ident::$function:ident($request:ident) -> $output:ty;)+) => {
        $(impl row::Sealed for $request {}

        impl Operation for $request {
            const NAME: &str = $name;
            type Output = $output;

            fn run(&self, host: &dyn Host) -> Result<Report<$output>> {
                $module::$function(self, host)
            }
        })+

        const TABLE: &[OperationInfo] = &[$(OperationInfo::of::<$request>()),+];
    };
}

each_operation!(register);
