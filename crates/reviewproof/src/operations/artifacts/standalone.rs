//! `validate-prior-threads` and `validate-risk-signals`, whose artifacts link no other.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::artifacts::{self, ArtifactKind};
use crate::context::Context;
use crate::git::{CommitId, CommitRange};
use crate::{Input, Report, Result};

/// Checks the review threads that a pull request already has.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ValidatePriorThreadsRequest {
    /// The commit under review.
    pub head_sha: CommitId,
    /// The prior threads.
    pub prior_threads: Input,
}

impl ValidatePriorThreadsRequest {
    /// A check of `prior_threads` at `head_sha`.
    pub fn new(head_sha: CommitId, prior_threads: Input) -> Self {
        Self { head_sha, prior_threads }
    }

    pub(in crate::operations) fn execute(&self, context: &Context<'_>) -> Result<Report<()>> {
        let threads = context.artifact(ArtifactKind::PriorThreads, &self.prior_threads)?;
        artifacts::validate_prior_threads(context.git()?, &threads, &self.head_sha)
    }
}

/// Checks an implementer's risk signals against Git.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ValidateRiskSignalsRequest {
    /// The commit under review, which must be checked out.
    pub head_sha: CommitId,
    /// The risk signals.
    pub risk_signals: Input,
    /// The range that they must be about: `BASE..HEAD` or `BASE...HEAD`.
    pub expected_reviewed_range: String,
}

impl ValidateRiskSignalsRequest {
    /// A check that `risk_signals` are about `expected_reviewed_range` at `head_sha`.
    pub fn new(
        head_sha: CommitId,
        risk_signals: Input,
        expected_reviewed_range: impl Into<String>,
    ) -> Self {
        Self { head_sha, risk_signals, expected_reviewed_range: expected_reviewed_range.into() }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<CommitRange>> {
        let signals = context.artifact(ArtifactKind::RiskSignals, &self.risk_signals)?;
        artifacts::validate_risk_signals(
            context.git()?,
            &signals,
            &self.head_sha,
            &self.expected_reviewed_range,
        )
    }
}
