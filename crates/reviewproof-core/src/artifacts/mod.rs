//! Review artifacts: the files that a review pipeline gates on, and their rules.
//!
//! Each `validate_…` function takes documents as bytes and facts from a
//! [`GitFacts`](crate::git::GitFacts), and reports every fault. Each `derive_…` function writes an
//! artifact that is valid by construction. The structs of the formats are read and written with
//! serde, and gain fields when a format gains a version.

mod anchors;
mod derive;
mod evidence;
pub(crate) mod findings;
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

pub use anchors::validate_diff_anchors;
pub use derive::*;
pub use evidence::format::*;
pub use findings::check_record::CheckRecord;
pub use findings::format::*;
pub use findings::format_v3::*;
pub use findings::{FindingCounts, validate_findings};
pub use gate::{GateInputs, GateVerdict, OpenBlocker, gate};
#[doc(hidden)]
pub use gate::{NewReview, records_to_write};
pub use names::{ARTIFACT_FOLDER, ArtifactKind};
pub use payload::{ReviewDraft, compare_approved_payload};
pub use scope::format::*;
pub use scope::{ReviewScope, ScopeInputs, ScopePolicy, SurfaceInputs, validate_scope_decision};
pub use signals::format::*;
pub use signals::validate_risk_signals;
pub use summary::format::*;
pub use summary::{Approval, LinkedFiles, SummaryInputs, validate_approval_summary};
pub use threads::format::*;
pub use threads::validate_prior_threads;

pub use crate::forge::github::review::{ReviewComment, ReviewEvent, ReviewPayload, Side};
