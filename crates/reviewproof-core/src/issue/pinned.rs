//! A baseline as data, and as the later steps get it back.

use schemars::JsonSchema;
use serde::Serialize;

use super::body::IssuePassage;
use super::origin::require_origin;
use super::reference::{RepoName, is_branch_name};
use super::{IssueCommand, LinkedPull};
use crate::citation::Citation;
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts};
use crate::json::{self, Node, Read, malformed};
use crate::{Diagnostic, Document, Result, codes};

/// What one validation is pinned to. Keep it, and pass it to the later steps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueBaseline {
    /// The repository, as `gh --repo` takes it.
    pub repository: String,
    /// The issue.
    pub number: u64,
    /// The target branch, or else the default one, if it is known.
    pub branch: Option<String>,
    /// Whether `branch` is a target that the caller named.
    pub is_target: bool,
    /// The commit that everything is read at; null when the validation is blocked.
    pub commit: Option<CommitId>,
    /// Why there is no commit.
    pub blocked: Option<String>,
    /// Further commits that claims may cite.
    pub pins: Vec<PinnedCommit>,
    /// The pull requests that refer to the issue; null, not empty, if the lookup failed or was skipped.
    pub pulls: Option<Vec<LinkedPull>>,
    /// The checks that were not made.
    pub limitations: Vec<String>,
    /// Whether the repository does without `[C<score>]` titles.
    pub unscored_titles: bool,
    /// The acceptance criteria that closing must prove; null if the issue was not given.
    pub criteria: Option<Vec<IssuePassage>>,
    /// All the other text of the issue, to be proved or dismissed; null if it was not given.
    pub unread: Option<Vec<IssuePassage>>,
    /// Each `file:line` in the issue's prose; null without the issue or a commit.
    pub citations: Option<Vec<IssueCitation>>,
    /// The lookups that have not been answered, in order.
    pub commands: Vec<IssueCommand>,
}

/// A `file:line` that an issue gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueCitation {
    /// What it cites.
    pub citation: Citation,
    /// The line of the issue's body that has it, from 1.
    pub line: u32,
    /// Why it does not hold at the baseline as it is written; null if it does.
    pub fault: Option<String>,
}

/// A commit, other than the baseline, that claims may cite.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PinnedCommit {
    /// As the caller named it.
    pub revision: String,
    /// Null if this clone lacks it.
    pub commit: Option<CommitId>,
}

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
        git: &dyn GitFacts,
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

pub(super) fn blocked(missing: &str) -> Diagnostic {
    Diagnostic::new(codes::VALIDATION_BLOCKED, format!("validation is blocked: {missing}"))
        .help("supply what is missing, and validate again")
}

impl Read<'_> for Pinned {
    fn read(node: Node<'_>) -> Option<Self> {
        node.open(|object| {
            let repo = object.required::<&str>("repository").and_then(|name| {
                RepoName::parse(name.value)
                    .or_else(|| malformed(name.node, name.value, "`owner/repo`"))
            });
            let (number, commit) =
                (object.value("number"), object.value::<Option<FullId>>("commit"));
            let baseline = IssueBaseline {
                branch: object.optional_value("branch").map(|Branch(name)| name),
                is_target: object.optional_value("is_target").unwrap_or_default(),
                blocked: object.optional_value("blocked"),
                pins: object.optional_value("pins").unwrap_or_default(),
                pulls: object.optional_value("pulls"),
                limitations: object.optional_value("limitations").unwrap_or_default(),
                unscored_titles: object.optional_value("unscored_titles").unwrap_or_default(),
                criteria: None,
                unread: None,
                citations: None,
                commands: Vec::new(),
                repository: repo.as_ref()?.to_string(),
                number: number?,
                commit: commit?.map(|FullId(id)| id),
            };
            Some(Self { repo: repo?, baseline })
        })?
    }
}

impl Read<'_> for PinnedCommit {
    fn read(node: Node<'_>) -> Option<Self> {
        node.open(|pin| {
            let commit = pin.optional_value("commit").map(|FullId(id)| id);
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
struct FullId(CommitId);

impl Read<'_> for FullId {
    fn read(node: Node<'_>) -> Option<Self> {
        let id: &str = node.read()?;
        id.parse().ok().map(Self).or_else(|| malformed(node, id, "a full commit id"))
    }
}
