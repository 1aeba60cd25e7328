//! `validate-approval-summary`

use super::{Approval, Rules};
use crate::artifacts::{ArtifactKind, FindingsSchema};
use crate::faults::Faults;
use crate::git::CommitId;
use crate::{Error, Host, Input, Pattern, Report, Result, Warnings};

request! {
    /// Checks a branch's approval summary with the scope decision and the findings that it links. A valid
    /// summary can still be blocking.
    pub struct ValidateApprovalSummaryRequest {
        /// The commit under review.
        pub head_sha: CommitId,
        /// The approval summary.
        pub approval_summary: Input,
    } optional {
        /// Stands in for the linked scope decision, which is otherwise read from its file.
        pub scope_decision: Option<Input>,
        /// Stands in for the linked findings, which are otherwise read from their file.
        pub findings: Option<Input>,
        /// The path that it must link as its scope decision.
        pub expected_scope_decision_file: Option<String>,
        /// The path that it must link as its findings.
        pub expected_findings_file: Option<String>,
        /// The configured pattern that the scope was decided under.
        pub configured_path_pattern: Option<Pattern>,
        /// The one version that the findings may have. The default is any.
        pub findings_schema: Option<FindingsSchema>,
        /// What to do if the head is no longer checked out.
        pub warnings: Warnings,
    }
}

/// Runs `validate-approval-summary`. A valid summary can still be blocking: gate on
/// [`Approval::gate_result`].
pub fn validate_approval_summary(
    request: &ValidateApprovalSummaryRequest,
    host: &dyn Host,
) -> Result<Report<Approval>> {
    let expected = [
        ("expected_findings_file", ArtifactKind::Findings, &request.expected_findings_file),
        (
            "expected_scope_decision_file",
            ArtifactKind::ScopeDecision,
            &request.expected_scope_decision_file,
        ),
    ];
    let faults = expected
        .into_iter()
        .filter_map(|(field, kind, path)| Some(kind.path_fault(path.as_deref()?)?.input(field)));
    Error::any(faults.collect())?;

    let summary = ArtifactKind::ApprovalSummary.read(host, &request.approval_summary)?;
    let linked = |kind: ArtifactKind, path: &str| {
        let is_findings = kind == ArtifactKind::Findings;
        match if is_findings { &request.findings } else { &request.scope_decision } {
            Some(stand_in) => kind.read(host, stand_in),
            None => kind.read_at(host, path),
        }
    };
    let rules = Rules {
        git: host.git()?,
        linked: &linked,
        base_ref: None,
        configured_path_pattern: request.configured_path_pattern.as_ref(),
        caller: Some(request),
    };
    Faults::collect(request.warnings, |faults| {
        Ok(rules.run(&summary, &request.head_sha, faults)?.map(|review| review.approval))
    })
}
