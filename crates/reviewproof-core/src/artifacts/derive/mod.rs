//! Writing artifacts from Git facts and the caller's judgement.
//!
//! Facts come from the code that validation compares with, and each artifact is validated before it
//! is returned, so no rule stands here a second time.

mod checked;
mod evidence;
mod payload;
mod scope;
mod signals;
mod store;
mod summary;
mod threads;
mod threads_reply;

use schemars::JsonSchema;
use serde::Serialize;

pub use evidence::{DeriveEvidenceRequest, derive_evidence};
pub use payload::{DerivePayloadRequest, derive_payload};
pub use scope::{DeriveScopeRequest, derive_scope};
pub use signals::{DeriveRiskSignalsRequest, derive_risk_signals};
pub use summary::{DeriveSummaryRequest, derive_summary};
pub(crate) use threads::ThreadOverride;
pub use threads::{DerivePriorThreadsRequest, derive_prior_threads};

use super::ArtifactKind;
use crate::git::{CommitId, GitFacts, resolve_commit};
use crate::{Document, Result, json};

/// A valid artifact. The same input gives the same bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "Derived{T}")]
#[non_exhaustive]
pub struct Derived<T> {
    /// Its canonical name, from the repository's root.
    pub path: String,
    /// Its bytes: JSON with a two-space indent and a final newline.
    pub text: String,
    /// The same as a value.
    pub artifact: T,
}

impl<T: Serialize> Derived<T> {
    fn new(git: &dyn GitFacts, kind: ArtifactKind, head: &CommitId, artifact: T) -> Result<Self> {
        Ok(Self { path: kind.canonical_path(git, head)?, text: json::pretty(&artifact)?, artifact })
    }

    fn document(&self) -> Document {
        Document::new(self.text.as_str())
    }
}

/// The commit that a request's `head` names; by default, the checked-out one.
fn named_head(git: &dyn GitFacts, head: &Option<String>) -> Result<CommitId> {
    resolve_commit(git, head.as_deref().unwrap_or("HEAD"))
}
