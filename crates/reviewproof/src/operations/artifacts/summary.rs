//! `validate-approval-summary`

use reviewproof_core::Document;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::artifacts::{self, Approval, ArtifactKind, FindingsSchema, SummaryInputs};
use crate::context::Context;
use crate::git::CommitId;
use crate::{Error, Input, Pattern, Report, Result, Warnings};

/// Checks a branch's approval summary with the scope decision and the findings that it links. A valid
/// summary can still be blocking.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ValidateApprovalSummaryRequest {
    /// The commit under review.
    pub head_sha: CommitId,
    /// The approval summary.
    pub approval_summary: Input,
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
    #[serde(default)]
    pub warnings: Warnings,
}

/// Reads a summary's links from the work tree, unless the caller gave that document.
fn linked_files<'a>(
    context: &'a Context<'_>,
    scope_decision: Option<&'a Input>,
    findings: Option<&'a Input>,
) -> impl Fn(ArtifactKind, &str) -> Result<Document> {
    move |kind, path| match if kind == ArtifactKind::Findings { findings } else { scope_decision } {
        Some(stand_in) => context.artifact(kind, stand_in),
        None => context.artifact_at(kind, path),
    }
}

impl ValidateApprovalSummaryRequest {
    /// A check of `approval_summary` at `head_sha`.
    pub fn new(head_sha: CommitId, approval_summary: Input) -> Self {
        Self {
            head_sha,
            approval_summary,
            scope_decision: None,
            findings: None,
            expected_scope_decision_file: None,
            expected_findings_file: None,
            configured_path_pattern: None,
            findings_schema: None,
            warnings: Warnings::default(),
        }
    }

    pub(in crate::operations) fn execute(&self, context: &Context<'_>) -> Result<Report<Approval>> {
        let expected = [
            ("expected_findings_file", ArtifactKind::Findings, &self.expected_findings_file),
            (
                "expected_scope_decision_file",
                ArtifactKind::ScopeDecision,
                &self.expected_scope_decision_file,
            ),
        ];
        let faults = expected.into_iter().filter_map(|(field, kind, path)| {
            Some(kind.path_fault(path.as_deref()?)?.input(field))
        });
        Error::any(faults.collect())?;

        let summary = context.artifact(ArtifactKind::ApprovalSummary, &self.approval_summary)?;
        let mut check = SummaryInputs::new(&summary, &self.head_sha);
        check.expected_scope_decision_file = self.expected_scope_decision_file.as_deref();
        check.expected_findings_file = self.expected_findings_file.as_deref();
        check.configured_path_pattern = self.configured_path_pattern.clone();
        check.findings_schema = self.findings_schema;
        check.warnings = self.warnings;
        let linked = linked_files(context, self.scope_decision.as_ref(), self.findings.as_ref());
        artifacts::validate_approval_summary(context.git()?, &check, &linked)
    }
}
