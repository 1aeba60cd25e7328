//! The key `reviewproof_check`: what `check` knew of the review that an envelope was made from.

use schemars::JsonSchema;
use serde::Serialize;

use crate::Digest;
use crate::git::CommitId;
use crate::json::Nullable;
use crate::pass::ReviewGap;

/// The check that findings come from. `derive` writes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CheckRecord {
    /// The commit that was checked.
    pub head_sha: CommitId,
    /// The merge base that it was checked against; null if there was only a diff.
    #[schemars(with = "Nullable<CommitId>")]
    pub base_sha: Option<CommitId>,
    /// Why the review approves nothing, if it does not.
    pub gaps: Vec<ReviewGap>,
    /// The tools that ran. Each closes the earlier blockers that it no longer reports.
    pub tools: Vec<String>,
    /// What they reported as critical and the check dropped, which they have so not cleared. Each is the
    /// SHA-256 of the tool, the path and the text, with a NUL between them.
    pub dropped: Vec<Digest>,
    /// Every critical finding that the check or its judge dropped, for whoever doubts the review.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped_findings: Vec<DroppedFinding>,
}

/// A finding that would have blocked, and the ground on which it does not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DroppedFinding {
    /// Its file, or the path that it gave.
    pub path: String,
    /// What it quoted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quote: Option<String>,
    /// What it said.
    pub text: String,
    /// The ground, as a code that `reviewproof explain` describes.
    pub code: String,
    /// The ground, in a sentence.
    pub reason: String,
}

impl CheckRecord {
    pub(crate) fn digest_of(tool: &str, path: &str, text: &str) -> Digest {
        Digest::of([tool, path, text].join("\0").as_bytes())
    }
}
