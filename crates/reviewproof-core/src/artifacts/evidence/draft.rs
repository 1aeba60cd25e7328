//! The shape of provider evidence: as much of it as can be read.

use std::num::NonZeroU64;

use super::format::{DigestSource, EvidenceSchema, ProvenanceSchema, Provider};
use crate::artifacts::shared::unfit;
use crate::git::{CommitId, FileStatus, RepoPath};
use crate::json::{At, List, Node, NonBlank, Object};
use crate::{Diagnostic, Digest, codes};

#[derive(Default)]
pub(in crate::artifacts) struct PartialEvidence<'a> {
    pub(super) base_tip: Option<At<'a, CommitId>>,
    pub(super) head: Option<At<'a, CommitId>>,
    pub(in crate::artifacts) diff_base: Option<At<'a, CommitId>>,
    pub(super) local_head: Option<At<'a, CommitId>>,
    pub(super) range: Option<At<'a, &'a str>>,
    pub(super) provider_source: Option<At<'a, DigestSource>>,
    pub(super) provider_files: Option<List<'a, ClaimedFile<'a>>>,
    pub(super) local_files: Option<List<'a, ClaimedFile<'a>>>,
    pub(super) provider_digest: Option<At<'a, Digest>>,
    pub(super) local_digest: Option<At<'a, Digest>>,
}

/// One changed file as somebody reports it.
pub(in crate::artifacts) struct ClaimedFile<'a> {
    pub(in crate::artifacts) path: &'a str,
    pub(in crate::artifacts) status: Option<At<'a, FileStatus>>,
    pub(in crate::artifacts) previous_path: Option<At<'a, Option<&'a str>>>,
    pub(in crate::artifacts) additions: Option<At<'a, u64>>,
    pub(in crate::artifacts) deletions: Option<At<'a, u64>>,
    /// The digest of its patch, or `None` if that is not available.
    pub(in crate::artifacts) patch: Option<At<'a, Option<Digest>>>,
}

impl<'a> PartialEvidence<'a> {
    pub(in crate::artifacts) fn read(root: Option<Node<'a>>) -> Self {
        let mut draft = Self::default();
        root.and_then(|root| root.closed(|object| draft.read_keys(object)));
        draft
    }

    fn read_keys(&mut self, object: &mut Object<'a>) {
        object.value::<EvidenceSchema>("schema");
        object.value::<Provider>("provider");
        object.value::<NonBlank<'_>>("repository");
        object.value::<NonZeroU64>("pr_number");
        self.base_tip = object.required("baseRefOid");
        self.head = object.required("headRefOid");
        self.diff_base = object.required("provider_pr_diff_base_sha");
        self.local_head = object.required("local_review_head_sha");
        self.range = object.filled("full_pr_diff_range");
        object.affirmed("evidence_complete");
        object.closed_member("digest_provenance", |provenance| {
            provenance.value::<ProvenanceSchema>("schema");
            self.provider_source = provenance.required("provider_diff");
            for key in ["local_diff", "provider_patches", "local_patches"] {
                provenance.literal(key, DigestSource::CanonicalGitDiff.as_str());
            }
        });
        let mut files = |key| object.member(key)?.list(|entry| entry.closed(ClaimedFile::read)?);
        (self.provider_files, self.local_files) = (files("provider_files"), files("local_files"));
        self.provider_digest = object.required("provider_diff_sha256");
        self.local_digest = object.required("local_diff_sha256");
    }
}

impl<'a> ClaimedFile<'a> {
    fn read(object: &mut Object<'a>) -> Option<Self> {
        let path = object.value::<RepoPath<'_>>("path");
        let status = object.required("status");
        let previous_path = object.required::<Option<RepoPath<'_>>>("previous_path");
        let (additions, deletions) =
            (object.required::<u64>("additions"), object.required::<u64>("deletions"));
        if let Some(((changes, added), deleted)) =
            object.required::<u64>("changes").zip(additions).zip(deletions)
            && changes.value != added.value + deleted.value
        {
            let fault = Diagnostic::new(
                codes::INVALID_VALUE,
                "`changes` is not the sum of `additions` and `deletions`",
            );
            let fault = fault.expected(added.value + deleted.value).actual(changes.value);
            changes.node.report(fault.help("mend whichever of the three is wrong"));
        }
        let is_available = object.value::<bool>("patch_available");
        let patch = object.required::<Option<Digest>>("patch_sha256").zip(is_available).and_then(
            |(patch, is_available)| match (patch.value, is_available) {
                (Some(digest), false) => {
                    unfit(patch.node, digest, "null", "`patch_available` is false")
                }
                (None, true) => unfit(patch.node, "null", "a digest", "`patch_available` is true"),
                _ => Some(patch),
            },
        );
        let previous_path = previous_path.map(|path| path.map(|path| path.map(|path| path.0)));
        Some(Self { path: path?.0, status, previous_path, additions, deletions, patch })
    }
}
