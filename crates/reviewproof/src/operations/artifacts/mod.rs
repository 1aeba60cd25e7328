//! The six operations that validate review artifacts. Their paths count from the repository's root.

mod review;
mod scope;
mod standalone;
mod summary;

pub use review::{CompareApprovedPayloadRequest, ValidateDiffAnchorsRequest};
pub use scope::ValidateScopeDecisionRequest;
pub(crate) use scope::policy;
pub use standalone::{ValidatePriorThreadsRequest, ValidateRiskSignalsRequest};
pub use summary::ValidateApprovalSummaryRequest;
