//! `derive-payload`

use schemars::JsonSchema;
use serde::Deserialize;

use crate::artifacts::{
    self, ArtifactKind, Derived, NewReview, PayloadScope, ReviewDraft, ReviewEvent, ReviewPayload,
};
use crate::context::Context;
use crate::{Error, Input, Report, Result, Warnings};

/// Writes the review to post from findings, a body and an event, unless GitHub would refuse it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DerivePayloadRequest {
    /// `APPROVE`, `REQUEST_CHANGES` or `COMMENT`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "EVENT", visible_alias = "event"))]
    pub review_event: ReviewEvent,
    /// The review's text. The default is `.ephemeral/<branch>-<head>-review-body.md`.
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "FILE", visible_alias = "body", alias = "review-body-file")
    )]
    pub review_body: Option<Input>,
    /// The findings, or the JSON report of `check`. The default is those in `.ephemeral/`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", alias = "findings-file"))]
    pub findings: Option<Input>,
    /// The scope decision whose range the comments must lie in. The default is the one in `.ephemeral/`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", alias = "scope-decision-file"))]
    pub scope_decision: Option<Input>,
    /// In place of a scope decision: the range from the merge base with this revision.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub base: Option<String>,
    /// The commit under review. The default is `HEAD`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub head: Option<String>,
    /// What to do about a review that GitHub would refuse: `deny`, which is the default, `report` or `ignore`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "POLICY"))]
    pub warnings: Option<Warnings>,
    /// Save it, with the findings and the body, under its canonical name in `.ephemeral/`.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub write: bool,
}

impl DerivePayloadRequest {
    /// A review with `review_event`, from the artifacts in `.ephemeral/`.
    pub fn new(review_event: ReviewEvent) -> Self {
        Self {
            review_event,
            review_body: None,
            findings: None,
            scope_decision: None,
            base: None,
            head: None,
            warnings: None,
            write: false,
        }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<Derived<ReviewPayload>>> {
        let (git, head) = (context.git()?, context.head(self.head.as_deref())?);
        let decision;
        let scope = match (self.base.as_deref(), self.scope_decision.as_ref()) {
            (Some(_), Some(_)) => {
                return Err(Error::argument(
                    "base",
                    "`base` and `scope_decision` both name the range",
                    "give one of them",
                ));
            }
            (Some(base), None) => PayloadScope::Base(base),
            (None, given) => {
                (_, decision) = context.given_or_filed(
                    "scope_decision",
                    given,
                    ArtifactKind::ScopeDecision,
                    &head,
                )?;
                PayloadScope::Decision(&decision)
            }
        };
        let (body_path, body) = context.given_or_filed(
            "review_body",
            self.review_body.as_ref(),
            ArtifactKind::ReviewBody,
            &head,
        )?;
        context.with_findings(self.findings.as_ref(), &head, |findings_path, findings| {
            let review = ReviewDraft::new(findings, &body, self.review_event);
            let warnings = self.warnings.unwrap_or(Warnings::Deny);
            let report = artifacts::derive_payload(git, &head, scope, &review, warnings)?;
            let review = NewReview { head: &head, findings, is_invalid: false };
            let companions = [(findings_path, findings), (body_path, &body)];
            context.save_review(report, self.write, Some(review), &companions)
        })
    }
}
