//! Review artifacts: the files that a review pipeline gates on, and their rules.
//!
//! Each `validate_…` function reports every fault of an artifact, and each `derive_…` function writes
//! one that is valid by construction.

mod anchors;
mod derive;
mod evidence;
mod files;
mod findings;
mod gate;
mod names;
mod payload;
mod scope;
mod shared;
mod signals;
mod summary;
#[cfg(test)]
mod tests;
mod threads;

pub use anchors::{ValidateDiffAnchorsRequest, validate_diff_anchors};
pub(crate) use derive::ThreadOverride;
pub use derive::{
    DeriveEvidenceRequest, DerivePayloadRequest, DerivePriorThreadsRequest,
    DeriveRiskSignalsRequest, DeriveScopeRequest, DeriveSummaryRequest, Derived, derive_evidence,
    derive_payload, derive_prior_threads, derive_risk_signals, derive_scope, derive_summary,
};
pub use evidence::format::*;
use files::LinkedFiles;
pub use findings::{FindingCounts, validate_findings};
pub(crate) use gate::open_blockers;
pub use gate::{GateRequest, GateVerdict, OpenBlocker, gate};
pub use names::ARTIFACT_FOLDER;
use names::ArtifactKind;
pub(crate) use names::is_artifact_path;
pub use payload::{CompareApprovedPayloadRequest, compare_approved_payload};
pub use scope::ReviewScope;
pub use scope::format::*;
pub use scope::request::{ValidateScopeDecisionRequest, validate_scope_decision};
pub use signals::format::*;
pub use signals::{ValidateRiskSignalsRequest, validate_risk_signals};
pub use summary::Approval;
pub use summary::format::*;
pub use summary::request::{ValidateApprovalSummaryRequest, validate_approval_summary};
pub use threads::format::*;
pub use threads::{ValidatePriorThreadsRequest, validate_prior_threads};

pub use crate::findings_format::v3::VerificationState;
pub use crate::findings_format::{AnchorKind, FindingsSchema, ResolvedFinding};
pub use crate::forge::github::review::{ReviewComment, ReviewEvent, ReviewPayload, Side};
