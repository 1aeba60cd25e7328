//! `pr-review/provider-scope-evidence/v2`.

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::git::PATH_PATTERN;

use crate::Digest;
use crate::git::{CommitId, FileStatus};

keywords! {
    /// The format of provider evidence.
    pub enum EvidenceSchema {
        /// The current one.
        V2 = "pr-review/provider-scope-evidence/v2",
    }
}

keywords! {
    /// The format of a digest provenance.
    pub enum ProvenanceSchema {
        /// The current one.
        V1 = "pr-review/digest-provenance/v1",
    }
}

keywords! {
    /// Who hosts the pull request.
    pub enum Provider {
        /// GitHub.
        Github = "github",
    }
}

keywords! {
    /// What a digest was taken of.
    pub enum DigestSource {
        /// The canonical diff, which `reviewproof diff` prints.
        CanonicalGitDiff = "canonical-git-diff/v1",
        /// The diff as GitHub serves it.
        GithubProviderDiff = "github-provider-diff/v1",
    }
}

/// The provider's account of a pull request's diff, beside the local one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ProviderEvidence {
    /// The format.
    pub schema: EvidenceSchema,
    /// Who hosts the pull request.
    pub provider: Provider,
    /// Its repository, as `owner/name`.
    #[schemars(pattern(r"\S"))]
    pub repository: String,
    /// Its number.
    pub pr_number: NonZeroU64,
    /// The tip of its base branch.
    #[serde(rename = "baseRefOid")]
    pub base_ref_oid: CommitId,
    /// Its head.
    #[serde(rename = "headRefOid")]
    pub head_ref_oid: CommitId,
    /// The only merge base of those two.
    pub provider_pr_diff_base_sha: CommitId,
    /// The checked-out commit, which is the head.
    pub local_review_head_sha: CommitId,
    /// `<provider_pr_diff_base_sha>..<headRefOid>`.
    #[schemars(length(min = 1))]
    pub full_pr_diff_range: String,
    /// That no file is left out. It must be true.
    #[schemars(extend("const" = true))]
    pub evidence_complete: bool,
    /// What each digest was taken of.
    pub digest_provenance: DigestProvenance,
    /// The changed files according to the provider.
    #[schemars(extend("uniqueItems" = true))]
    pub provider_files: Vec<EvidenceFile>,
    /// The changed files according to Git.
    #[schemars(extend("uniqueItems" = true))]
    pub local_files: Vec<EvidenceFile>,
    /// The digest of the provider's diff.
    pub provider_diff_sha256: Digest,
    /// The digest of the canonical diff.
    pub local_diff_sha256: Digest,
}

/// What each digest of the evidence was taken of.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DigestProvenance {
    /// The format.
    pub schema: ProvenanceSchema,
    /// The provider's whole diff. GitHub's own is allowed only when no patch is available.
    pub provider_diff: DigestSource,
    /// The local whole diff: always canonical.
    #[schemars(extend("const" = "canonical-git-diff/v1"))]
    pub local_diff: DigestSource,
    /// The provider's patches: always canonical.
    #[schemars(extend("const" = "canonical-git-diff/v1"))]
    pub provider_patches: DigestSource,
    /// The local patches: always canonical.
    #[schemars(extend("const" = "canonical-git-diff/v1"))]
    pub local_patches: DigestSource,
}

/// One changed file in the evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EvidenceFile {
    /// The new path; for a removed file, the old one.
    #[schemars(pattern(PATH_PATTERN))]
    pub path: String,
    /// What happened to it.
    pub status: FileStatus,
    /// The old path of a renamed file.
    #[schemars(with = "crate::json::Nullable<String>", pattern(PATH_PATTERN))]
    pub previous_path: Option<String>,
    /// The lines added; 0 for a binary file.
    pub additions: u64,
    /// The lines deleted; 0 for a binary file.
    pub deletions: u64,
    /// The sum of the two.
    pub changes: u64,
    /// Whether there is a digest of its patch. A binary file has none.
    pub patch_available: bool,
    /// That digest.
    #[schemars(with = "crate::json::Nullable<Digest>")]
    pub patch_sha256: Option<Digest>,
}
