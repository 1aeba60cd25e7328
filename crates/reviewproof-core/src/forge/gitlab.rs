//! The documents of GitLab's API.

use crate::faults::Faults;
use crate::git::{CommitId, CommitRange, FileChange, FileStatus, RepoPath};
use crate::json::{At, Node, Read, read_lenient};
use crate::{Document, Result, Warnings};

/// The three commits that a position in a merge request names: its `diff_refs`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DiffRefs {
    /// The merge base.
    pub base_sha: CommitId,
    /// The target branch's commit.
    pub start_sha: CommitId,
    /// The head.
    pub head_sha: CommitId,
}

impl DiffRefs {
    /// The refs of `range`, on a target branch that is at `target`.
    pub(crate) fn new(range: &CommitRange, target: CommitId) -> Self {
        Self { base_sha: range.base.clone(), start_sha: target, head_sha: range.head.clone() }
    }

    /// Reads them from a merge request, from its `diff_refs`, or from the list of its versions.
    pub(crate) fn from_document(document: &Document) -> Result<Self> {
        let read = |faults: &Faults| {
            read_lenient(document.open("diff_refs", faults), |json| {
                Ok(json.root().and_then(Node::read))
            })
        };
        Faults::collect(Warnings::Ignore, read)?.into_result()
    }
}

/// They themselves, a merge request that has them, or the list of its versions.
impl Read<'_> for DiffRefs {
    fn read(node: Node<'_>) -> Option<Self> {
        let newest = if node.is_list() { node.children().next() } else { node.get("diff_refs") };
        newest.unwrap_or(node).open(|refs| {
            let mut commit = |key, in_version| match refs.node.get(in_version) {
                Some(_) => refs.value(in_version),
                None => refs.value(key),
            };
            let base = commit("base_sha", "base_commit_sha");
            let (start, head) =
                (commit("start_sha", "start_commit_sha"), commit("head_sha", "head_commit_sha"));
            Some(Self { base_sha: base?, start_sha: start?, head_sha: head? })
        })?
    }
}

/// One entry of the list of a merge request's diffs.
pub(crate) struct ListedDiff<'a> {
    pub(crate) change: FileChange,
    /// The hunks, unless GitLab left them out.
    pub(crate) diff: Option<At<'a, &'a str>>,
    /// The old and the new one.
    pub(crate) modes: [Option<&'a str>; 2],
}

impl<'a> Read<'a> for ListedDiff<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        node.open(|entry| {
            let (old, new) =
                (entry.value::<RepoPath<'_>>("old_path"), entry.value::<RepoPath<'_>>("new_path"));
            let diff = entry.optional::<&str>("diff");
            let modes = ["a_mode", "b_mode"].map(|key| entry.optional_value(key));
            let mut is = |key| entry.optional_value(key).unwrap_or(false);
            let statuses = [
                ("new_file", FileStatus::Added),
                ("deleted_file", FileStatus::Removed),
                ("renamed_file", FileStatus::Renamed),
            ];
            let status = statuses
                .into_iter()
                .find(|(key, _)| is(key))
                .map_or(FileStatus::Modified, |(_, it)| it);
            let is_left_out = is("too_large") || is("collapsed");
            let previous = (status == FileStatus::Renamed).then_some(old?.0.to_owned());
            // Only a pure rename is known to have no hunks.
            let is_shown = |diff: &At<'_, &str>| {
                !diff.value.is_empty() || (previous.is_some() && !is_left_out)
            };
            let diff = diff.filter(is_shown);
            Some(Self { change: FileChange::new(new?.0, status, previous), diff, modes })
        })?
    }
}
