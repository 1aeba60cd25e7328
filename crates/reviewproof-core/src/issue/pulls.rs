//! The pull requests that refer to an issue, and whether each is a fix.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::reference::RepoName;
use super::reverts::is_reverted;
use crate::Result;
use crate::git::revision::{is_ancestor, require_full_history};
use crate::git::{CommitId, GitFacts};
use crate::json::{Json, Node, Read, malformed};

keywords! {
    /// Where a linked pull request stands.
    pub enum PullStanding {
        /// It is merged, and in the baseline. Only this one is a fix.
        Fix = "fix",
        /// It is open, which is a concern.
        Open = "open",
        /// It was closed without being merged.
        Closed = "closed",
        /// It is merged, but into another branch or repository, or after the baseline.
        Elsewhere = "elsewhere",
        /// It was merged into the baseline, and then reverted.
        Reverted = "reverted",
        /// It is merged, and its merge commit has not been looked up.
        Unconfirmed = "unconfirmed",
    }
}

/// A pull request that refers to the issue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LinkedPull {
    /// Its page.
    pub url: String,
    /// Where it stands.
    pub standing: PullStanding,
}

impl LinkedPull {
    pub(super) fn name(&self) -> Option<(RepoName, u64)> {
        RepoName::from_page(&self.url, "pull")
    }
}

impl Read<'_> for LinkedPull {
    fn read(node: Node<'_>) -> Option<Self> {
        node.open(|pull| {
            let (url, standing) = (pull.value("url"), pull.value("standing"));
            Some(Self { url: url?, standing: standing? })
        })?
    }
}

/// A pull request as a timeline shows it.
pub(super) struct Mention {
    repo: RepoName,
    number: u64,
    is_open: bool,
    merged_at: Option<jiff::Timestamp>,
}

/// The objects of one or more pages, which `gh` prints one after another or, with `--slurp`, in a list.
fn objects<'a>(node: Node<'a>, visit: &mut dyn FnMut(Node<'a>)) {
    if node.is_list() {
        node.children().for_each(|child| objects(child, visit))
    } else {
        visit(node)
    }
}

/// What refers to an issue.
pub(super) struct Timeline {
    pub(super) mentions: Vec<Mention>,
    /// Whether a pull request is linked by hand. Such an event does not say which.
    pub(super) has_unnamed_link: bool,
}

/// Reads a timeline. A page that is GitHub's error object has no `event`, and so fails the lookup.
pub(super) fn read_timeline<'a>(json: &'a Json<'a>, host: &str) -> Option<Timeline> {
    let mut links = 0_usize;
    let (mut mentions, mut seen) = (Vec::new(), HashSet::new());
    let mut visit = |event: Node<'a>| {
        let kind = event.open(|event| event.value::<&str>("event")).flatten();
        match kind {
            Some("connected") => links += 1,
            Some("disconnected") => links = links.saturating_sub(1),
            _ => {}
        }
        let issue = event.get("source").and_then(|source| source.get("issue"));
        let pull = issue.filter(|issue| issue.get("pull_request").is_some_and(Node::is_object));
        let mention = pull.filter(|_| kind == Some("cross-referenced"));
        let mention = mention.and_then(|pull| read_mention(pull, host));
        mentions.extend(mention.filter(|pull| seen.insert(pull.repo.pull_url(pull.number))));
    };
    json.roots().for_each(|page| objects(page, &mut visit));
    Some(Timeline { mentions, has_unnamed_link: links > 0 })
}

fn read_mention(node: Node<'_>, host: &str) -> Option<Mention> {
    node.open(|issue| {
        let (number, state) = (issue.value("number"), issue.value::<&str>("state"));
        let url = issue.required::<&str>("repository_url")?;
        let slug = url.value.split_once("/repos/").map(|(_, slug)| format!("{host}/{slug}"));
        let repo = slug.and_then(|slug| RepoName::parse(&slug));
        let repo = repo.or_else(|| malformed(url.node, url.value, "a repository's API URL"))?;
        let merged = issue.member("pull_request")?.get("merged_at").filter(|at| !at.is_null());
        let merged_at = match merged {
            Some(at) => Some(
                at.read::<&str>()
                    .and_then(|text| text.parse().ok().or_else(|| malformed(at, text, "a time")))?,
            ),
            None => None,
        };
        Some(Mention {
            repo,
            number: number?,
            is_open: state?.eq_ignore_ascii_case("open"),
            merged_at,
        })
    })?
}

/// Reads the merge commits of any number of `gh pr view` outputs, by pull request.
pub(super) fn read_merges<'a>(json: &'a Json<'a>) -> Option<HashMap<u64, CommitId>> {
    let mut merges = HashMap::new();
    let mut visit = |pull: Node<'a>| {
        let merge = pull.open(|pull| {
            let (number, commit) = (pull.value("number"), pull.member("mergeCommit"));
            Some((number?, commit?.get("oid")?.as_str()?.parse().ok()?))
        });
        merges.extend(merge.flatten());
    };
    json.roots().for_each(|root| objects(root, &mut visit));
    Some(merges)
}

impl Mention {
    pub(super) fn classify(
        &self,
        git: &dyn GitFacts,
        (repo, base): (&RepoName, Option<&CommitId>),
        merges: &HashMap<u64, CommitId>,
    ) -> Result<LinkedPull> {
        let standing = match (self.merged_at, merges.get(&self.number).zip(base)) {
            (None, _) if self.is_open => PullStanding::Open,
            (None, _) => PullStanding::Closed,
            (Some(_), _) if !self.repo.is(repo) => PullStanding::Elsewhere,
            (Some(_), None) => PullStanding::Unconfirmed,
            (Some(_), Some((merge, base))) if !contains(git, base, merge)? => {
                PullStanding::Elsewhere
            }
            (Some(at), Some((merge, base)))
                if is_reverted(&git.log(base, at.as_second(), &[])?, repo, self.number, merge) =>
            {
                PullStanding::Reverted
            }
            (Some(_), Some(_)) => PullStanding::Fix,
        };
        Ok(LinkedPull { url: self.repo.pull_url(self.number), standing })
    }
}

/// Whether `merge` is in the history of `base`.
pub(super) fn contains(git: &dyn GitFacts, base: &CommitId, merge: &CommitId) -> Result<bool> {
    let is_in = is_ancestor(git, merge, base)?;
    if !is_in {
        require_full_history(git, || format!("the merge commit `{merge}` is not in the baseline"))?;
    }
    Ok(is_in)
}
