//! A baseline as the later steps get it back.

use super::baseline::require_origin;
use super::reference::{RepoName, is_branch_name};
use super::{IssueBaseline, IssueFacts, PinnedCommit};
use crate::faults::Faults;
use crate::git::CommitId;
use crate::json::{self, Node, Read, malformed};
use crate::{Document, Result};

/// A baseline that was kept and has been read again.
pub(super) struct Pinned {
    pub(super) repo: RepoName,
    pub(super) baseline: IssueBaseline,
}

impl Pinned {
    /// Reads the result of [`baseline`](super::baseline()), alone or in its report.
    pub(super) fn read(document: &Document, faults: &Faults) -> Result<Option<Self>> {
        json::read_lenient(document.open("baseline", faults), |json| {
            Ok(json.root_object().and_then(|root| root.get("result").unwrap_or(root).read()))
        })
    }

    /// [`read`](Self::read), for a step that cites the code of `git`.
    pub(super) fn read_in(
        git: &dyn IssueFacts,
        document: &Document,
        faults: &Faults,
    ) -> Result<Option<Self>> {
        let pinned = Self::read(document, faults)?;
        pinned.iter().try_for_each(|pinned| require_origin(git, Some(&pinned.repo)).map(drop))?;
        Ok(pinned)
    }

    pub(super) fn issue(&self) -> (&RepoName, u64) {
        (&self.repo, self.baseline.number)
    }

    pub(super) fn target(&self) -> Option<&str> {
        self.baseline.branch.as_deref().filter(|_| self.baseline.is_target)
    }

    /// Why there is no commit to read, if there is none.
    pub(super) fn missing(&self) -> Option<&str> {
        let IssueBaseline { commit, blocked, .. } = &self.baseline;
        commit.is_none().then(|| blocked.as_deref().unwrap_or("there is no baseline commit"))
    }
}

impl Read<'_> for Pinned {
    fn read(node: Node<'_>) -> Option<Self> {
        node.open(|object| {
            let repo = object.required::<&str>("repository").and_then(|name| {
                RepoName::parse(name.value)
                    .or_else(|| malformed(name.node, name.value, "`owner/repo`"))
            });
            let (number, commit) =
                (object.value("number"), object.value::<Option<Commit>>("commit"));
            let baseline = IssueBaseline {
                branch: object.optional_value("branch").map(|Branch(name)| name),
                is_target: object.optional_value("is_target").unwrap_or_default(),
                blocked: object.optional_value("blocked"),
                pins: object.optional_value("pins").unwrap_or_default(),
                pulls: object.optional_value("pulls"),
                limitations: object.optional_value("limitations").unwrap_or_default(),
                unscored_titles: object.optional_value("unscored_titles").unwrap_or_default(),
                commands: Vec::new(),
                repository: repo.as_ref()?.to_string(),
                number: number?,
                commit: commit?.map(|Commit(id)| id),
            };
            Some(Self { repo: repo?, baseline })
        })?
    }
}

impl Read<'_> for PinnedCommit {
    fn read(node: Node<'_>) -> Option<Self> {
        node.open(|pin| {
            let commit = pin.optional_value("commit").map(|Commit(id)| id);
            Some(Self { revision: pin.value("revision")?, commit })
        })?
    }
}

pub(super) struct Branch(pub(super) String);

impl Read<'_> for Branch {
    fn read(node: Node<'_>) -> Option<Self> {
        let name: &str = node.read()?;
        let branch = is_branch_name(name).then(|| Self(name.to_owned()));
        branch.or_else(|| malformed(node, name, "a branch name"))
    }
}

/// An id of either length.
struct Commit(CommitId);

impl Read<'_> for Commit {
    fn read(node: Node<'_>) -> Option<Self> {
        let id: &str = node.read()?;
        id.parse().ok().map(Self).or_else(|| malformed(node, id, "a full commit id"))
    }
}
