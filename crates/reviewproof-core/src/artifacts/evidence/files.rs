//! The file lists and digests of provider evidence, against Git's.

use std::collections::HashMap;
use std::fmt::Display;

use super::draft::{ClaimedFile, PartialEvidence};
use super::format::DigestSource;
use crate::artifacts::shared::{set_difference, with_file_counts};
use crate::git::{Diff, FileDiff};
use crate::json::{List, Node};
use crate::text::quoted;
use crate::{Code, Diagnostic, codes};

/// Git's files by path.
pub(in crate::artifacts) struct Truth<'a> {
    diff: &'a Diff,
    by_path: HashMap<&'a str, &'a FileDiff>,
}

pub(super) fn check(draft: &PartialEvidence<'_>, diff: &Diff) {
    let truth = Truth::new(diff);
    let lists = || [&draft.provider_files, &draft.local_files].into_iter().flatten();
    lists().for_each(|list| list.forbid_repeats(|entry| Some(entry.path)));

    let local: HashMap<_, _> =
        draft.local_files.iter().flat_map(List::values).map(|entry| (entry.path, entry)).collect();
    let provider = || draft.provider_files.iter().flat_map(List::values);
    let has_twin = |entry: &ClaimedFile<'_>| {
        local.get(entry.path).is_some_and(|twin| twin.facts() == entry.facts())
    };
    let agree = provider().count() == local.len() && provider().all(has_twin);
    let code = if agree { codes::FILE_EVIDENCE_MISMATCH } else { codes::FILE_LISTS_DISAGREE };
    lists()
        .for_each(|list| truth.check_list(list, code, "derive the evidence again, for this head"));

    for (entry, twin) in provider().filter_map(|entry| Some((entry, local.get(entry.path)?))) {
        if let Some((patch, _)) = entry
            .patch
            .zip(twin.patch)
            .filter(|(one, other)| one.value.is_some() != other.value.is_some())
        {
            let message = format!(
                "the patch of {} is available in only one of the lists",
                quoted(entry.path)
            );
            patch.node.report(
                Diagnostic::new(codes::PATCH_EVIDENCE_MISMATCH, message)
                    .help("give both lists its digest, or neither"),
            );
        }
    }
    lists().flat_map(List::values).for_each(|entry| truth.check_patch(entry));

    let has_patches = lists()
        .flat_map(List::values)
        .any(|entry| entry.patch.is_some_and(|patch| patch.value.is_some()));
    check_whole_digests(draft, diff, has_patches);
}

impl ClaimedFile<'_> {
    fn facts(&self) -> impl PartialEq {
        let counts = [self.additions, self.deletions].map(|count| count.map(|count| count.value));
        (self.status.map(|status| status.value), self.previous_path.map(|path| path.value), counts)
    }
}

impl<'a> Truth<'a> {
    pub(in crate::artifacts) fn new(diff: &'a Diff) -> Self {
        Self {
            diff,
            by_path: diff.files.iter().map(|file| (file.change.path.as_str(), file)).collect(),
        }
    }

    /// Reports, under `code`, each file and each field in which `list` differs from Git.
    pub(in crate::artifacts) fn check_list(
        &self,
        list: &List<'_, ClaimedFile<'_>>,
        code: Code,
        help: &str,
    ) {
        let paths = self.diff.files.iter().map(|file| file.change.path.as_str());
        if let Some(difference) =
            set_difference(list.values().map(|entry| entry.path), paths, !list.is_whole)
        {
            let fault = Diagnostic::new(
                code,
                format!("the files are not those of Git's diff: {difference}"),
            );
            let fault = with_file_counts(fault, self.diff.files.len(), list.items.len());
            list.node.report(fault.help(help));
        }
        for (entry, file) in
            list.values().filter_map(|entry| Some((entry, self.by_path.get(entry.path)?)))
        {
            let differs =
                |node: Node<'_>, field: &str, actual: &dyn Display, expected: &dyn Display| {
                    let fault = Diagnostic::new(
                        code,
                        format!("`{field}` of {} is not what Git has", quoted(entry.path)),
                    );
                    node.report(fault.expected(expected).actual(actual).help(help));
                };
            if let Some(status) = entry.status.filter(|status| status.value != file.change.status) {
                differs(status.node, "status", &status.value, &file.change.status);
            }
            let previous = file.change.previous_path.as_deref();
            if let Some(path) = entry.previous_path.filter(|path| path.value != previous) {
                differs(
                    path.node,
                    "previous_path",
                    &path.value.unwrap_or("null"),
                    &previous.unwrap_or("null"),
                );
            }
            for (field, claimed, count) in [
                ("additions", entry.additions, file.additions),
                ("deletions", entry.deletions, file.deletions),
            ] {
                if let Some(claimed) = claimed.filter(|claimed| claimed.value != count) {
                    differs(claimed.node, field, &claimed.value, &count);
                }
            }
        }
    }

    fn check_patch(&self, entry: &ClaimedFile<'_>) {
        let (Some(patch), Some(file)) = (entry.patch, self.by_path.get(entry.path)) else { return };
        let Some(digest) = patch.value.filter(|digest| file.binary || *digest != file.patch_sha256)
        else {
            return;
        };
        if file.binary {
            let fault = Diagnostic::new(
                codes::PATCH_EVIDENCE_MISMATCH,
                format!("{} is binary, so it has no patch", quoted(entry.path)),
            );
            patch.node.report(
                fault
                    .expected("null")
                    .actual(digest)
                    .help("make the patch unavailable in both lists"),
            );
        } else {
            let what = format!("the digest of Git's patch for {}", quoted(entry.path));
            patch.map(|_| digest).must_be(file.patch_sha256, codes::PATCH_EVIDENCE_MISMATCH, &what);
        }
    }
}

fn check_whole_digests(draft: &PartialEvidence<'_>, diff: &Diff, has_patches: bool) {
    let githubs_own =
        draft.provider_source.filter(|source| source.value == DigestSource::GithubProviderDiff);
    if let Some(source) = githubs_own.filter(|_| has_patches) {
        source.must_be(
            DigestSource::CanonicalGitDiff,
            codes::DIFF_DIGESTS_DISAGREE,
            "the dialect that available patches need",
        );
    }
    let may_differ =
        draft.provider_source.is_none() || (githubs_own.is_some() && !diff.files.is_empty());
    let provider = draft.provider_digest.filter(|_| !may_differ);
    let disagree = provider
        .zip(draft.local_digest)
        .is_some_and(|(provider, local)| provider.value != local.value);
    let code = if disagree { codes::DIFF_DIGESTS_DISAGREE } else { codes::DIFF_DIGEST_MISMATCH };
    for digest in [draft.local_digest, provider].into_iter().flatten() {
        digest.must_be(diff.sha256, code, "the digest of the canonical diff");
    }
}
