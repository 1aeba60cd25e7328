//! `diff`: the patch of a range, and what it says.

use base64::Engine as _;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::git::{CommitId, CommitRange, Dialect, FileDiff, GitFacts, resolve_range};
use crate::{Digest, Report, Result};

/// Diffs two commits, byte for byte as Git does.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DiffRequest {
    /// `A..B`, or `A...B` to start from their merge base.
    pub range: String,
    /// `canonical` for the patch that digests are taken of, or `github` for the hunks that GitHub shows.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, default_value_t))]
    pub dialect: Dialect,
    /// Put the patch itself into the JSON result.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub include_patch: bool,
}

/// The files, counts, digests and hunks of a range.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DiffResult {
    /// The old side: the merge base, for `A...B`.
    pub base: CommitId,
    /// The new side.
    pub head: CommitId,
    /// The settings that shaped the hunks.
    pub dialect: Dialect,
    /// The digest of the whole patch.
    pub sha256: Digest,
    /// The changed files, in the patch's order.
    pub files: Vec<FileDiff>,
    /// The patch, if it was asked for and is UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// The patch in Base64, if it was asked for and is not UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch_base64: Option<String>,
}

impl DiffRequest {
    /// The canonical diff of `range`.
    pub fn new(range: impl Into<String>) -> Self {
        Self { range: range.into(), dialect: Dialect::default(), include_patch: false }
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<DiffResult>> {
        let git = context.git()?;
        let range = resolve_range(git, &self.range)?;
        let diff = git.diff(&range, self.dialect)?;
        let (mut patch, mut patch_base64) = (None, None);
        if self.include_patch {
            let mut bytes = Vec::new();
            git.write_patch(&range, self.dialect, &mut bytes)?;
            match String::from_utf8(bytes) {
                Ok(text) => patch = Some(text),
                Err(error) => {
                    patch_base64 = Some(base64::prelude::BASE64_STANDARD.encode(error.as_bytes()))
                }
            }
        }
        let CommitRange { base, head } = range;
        let (dialect, sha256, files) = (self.dialect, diff.sha256, diff.files.clone());
        Ok(Report::valid(DiffResult { base, head, dialect, sha256, files, patch, patch_base64 }))
    }
}
