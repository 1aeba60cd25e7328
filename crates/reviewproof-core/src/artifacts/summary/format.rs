//! `branch-review/approval-summary/v1` and `/v2`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Digest;
use crate::artifacts::{FindingCounts, FindingsSchema, Surface, VerificationState};
use crate::git::CommitId;

keywords! {
    /// The format of an approval summary.
    pub enum SummarySchema {
        /// For findings of versions 1 and 2.
        V1 = "branch-review/approval-summary/v1",
        /// For findings of version 3.
        V2 = "branch-review/approval-summary/v2",
    }
}

impl SummarySchema {
    /// The one that goes with `findings`.
    pub(in crate::artifacts) fn of(findings: FindingsSchema) -> Self {
        match findings {
            FindingsSchema::V1 | FindingsSchema::V2 => Self::V1,
            FindingsSchema::V3 => Self::V2,
        }
    }
}

keywords! {
    /// How a branch review ended.
    pub enum TerminalState {
        /// With nothing to mend.
        Approved = "approved",
        /// With nits or carried findings, but no blocker.
        ApprovedWithNits = "approved_with_nits",
        /// With a blocker, or a part of the review that did not finish.
        Blocked = "blocked",
        /// The review itself cannot be trusted.
        Invalid = "invalid",
    }
}

keywords! {
    /// Whether a review lets its branch through.
    pub enum GateResult {
        /// It does.
        Passing = "passing",
        /// It does not.
        Blocking = "blocking",
    }
}

impl TerminalState {
    /// The state that findings with these counts give.
    pub fn of(counts: &FindingCounts) -> Self {
        if counts.blocker_count + counts.incomplete_topical_count.unwrap_or(0) > 0 {
            Self::Blocked
        } else if counts.nit_count + counts.carry_forward_count > 0 {
            Self::ApprovedWithNits
        } else {
            Self::Approved
        }
    }

    /// Whether it lets the branch through.
    pub fn gate_result(self) -> GateResult {
        match self {
            Self::Approved | Self::ApprovedWithNits => GateResult::Passing,
            Self::Blocked | Self::Invalid => GateResult::Blocking,
        }
    }
}

/// The outcome of a branch review, bound to its scope decision and its findings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend(
    "if" = {"properties": {"schema": {"const": "branch-review/approval-summary/v2"}}},
    "then" = {"required": ["incomplete_topical_count", "verification_state"]},
    "else" = {"properties": {"verification_state": false}},
))]
#[non_exhaustive]
pub struct ApprovalSummary {
    /// The format.
    pub schema: SummarySchema,
    /// Always `branch-review`.
    #[schemars(extend("const" = "branch-review"))]
    pub surface: Surface,
    /// The reviewed commit.
    pub review_head_sha: CommitId,
    /// The base of the branch.
    #[schemars(length(min = 1))]
    pub base_ref: String,
    /// `<base_ref>...HEAD`.
    #[schemars(length(min = 1))]
    pub full_range: String,
    /// The range that was reviewed.
    #[schemars(length(min = 1))]
    pub selected_range: String,
    /// The scope decision's path.
    #[schemars(length(min = 1))]
    pub scope_decision_file: String,
    /// The digest of its bytes.
    pub scope_decision_sha256: Digest,
    /// The findings' path, which is named for the branch and the head.
    #[schemars(length(min = 1))]
    pub findings_file: String,
    /// The digest of their bytes.
    pub findings_sha256: Digest,
    /// How the review ended.
    pub terminal_state: TerminalState,
    /// Distinct blocking findings that a critic has not refuted or downgraded.
    pub blocker_count: u64,
    /// Distinct nits and downgraded findings.
    pub nit_count: u64,
    /// Carried findings that a critic has not refuted.
    pub carry_forward_count: u64,
    /// Parts of the review that did not finish. It is there unless the findings are version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "u64")]
    pub incomplete_topical_count: Option<u64>,
    /// In version 2: the state of the findings' verification.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "VerificationState")]
    pub verification_state: Option<VerificationState>,
}
