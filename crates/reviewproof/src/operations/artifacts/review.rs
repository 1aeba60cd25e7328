//! `validate-diff-anchors` and `compare-approved-payload`

use schemars::JsonSchema;
use serde::Deserialize;

use super::ValidateScopeDecisionRequest;
use crate::artifacts::{
    self, ArtifactKind, FindingsSchema, ReviewDraft, ReviewEvent, ReviewPayload, ReviewScope,
};
use crate::context::Context;
use crate::{Input, Report, Result, Warnings};

/// Checks a pull request's scope, and that each inline finding lies in one hunk of the reviewed diff.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ValidateDiffAnchorsRequest {
    /// The scope decision, and what it is held to.
    pub scope: ValidateScopeDecisionRequest,
    /// The findings.
    pub findings: Input,
    /// The one version that the findings may have. The default is any.
    pub findings_schema: Option<FindingsSchema>,
    /// What to do about an anchor that GitHub would refuse.
    #[serde(default)]
    pub warnings: Warnings,
}

impl ValidateDiffAnchorsRequest {
    /// A check of `findings` in `scope`.
    pub fn new(scope: ValidateScopeDecisionRequest, findings: Input) -> Self {
        Self { scope, findings, findings_schema: None, warnings: Warnings::default() }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<ReviewScope>> {
        self.scope.require_pull_request()?;
        self.scope.with_check(context, |git, scope| {
            let findings = context.artifact(ArtifactKind::Findings, &self.findings)?;
            artifacts::validate_diff_anchors(
                git,
                scope,
                &findings,
                self.findings_schema,
                self.warnings,
            )
        })
    }
}

/// Checks a pull request's scope and anchors, and that an approved payload is the review that the
/// findings give.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CompareApprovedPayloadRequest {
    /// The scope decision, and what it is held to.
    pub scope: ValidateScopeDecisionRequest,
    /// The findings.
    pub findings: Input,
    /// The review's text.
    pub review_body: Input,
    /// What the review does.
    pub review_event: ReviewEvent,
    /// The payload that was approved.
    pub review_payload: Input,
    /// The one version that the findings may have. The default is any.
    pub findings_schema: Option<FindingsSchema>,
    /// What to do about a review that GitHub would refuse.
    #[serde(default)]
    pub warnings: Warnings,
}

impl CompareApprovedPayloadRequest {
    /// A check that `review_payload` is the review that the other arguments give.
    pub fn new(
        scope: ValidateScopeDecisionRequest,
        findings: Input,
        review_body: Input,
        review_event: ReviewEvent,
        review_payload: Input,
    ) -> Self {
        Self {
            scope,
            findings,
            review_body,
            review_event,
            review_payload,
            findings_schema: None,
            warnings: Warnings::default(),
        }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<ReviewPayload>> {
        self.scope.require_pull_request()?;
        self.scope.with_check(context, |git, scope| {
            let findings = context.artifact(ArtifactKind::Findings, &self.findings)?;
            let body = context.artifact(ArtifactKind::ReviewBody, &self.review_body)?;
            let approved = context.artifact(ArtifactKind::ReviewPayload, &self.review_payload)?;
            let mut review = ReviewDraft::new(&findings, &body, self.review_event);
            review.findings_schema = self.findings_schema;
            artifacts::compare_approved_payload(git, scope, &review, &approved, self.warnings)
        })
    }
}
