//! The repository, branch and commit that an issue is validated against.

use schemars::JsonSchema;
use serde::Serialize;

use super::gh::{lookup, tracking_ref};
use super::pinned::Branch;
use super::reference::{RepoName, broken_target_rule, is_branch_name, parse_issue};
use super::{IssueCommand, IssueFacts, IssueStep, LinkedPull, PullStanding, pulls};
use crate::faults::Faults;
use crate::git::CommitId;
use crate::git::revision::is_revision;
use crate::markdown::code_span;
use crate::text::quoted;
use crate::{Diagnostic, Document, Error, Report, Result, Warnings, codes};

/// What [`baseline`] takes. A lookup that is absent counts as skipped, and is stated as a limitation.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BaselineInputs<'a> {
    /// A URL, `owner/repo#N`, `#N` or `N`.
    pub reference: &'a str,
    /// The merge target, which replaces the default branch.
    pub target: Option<&'a str>,
    /// The default branch as the caller knows it, for when GitHub cannot be asked.
    pub default_branch: Option<&'a str>,
    /// What the `repo-view` command printed.
    pub repo_view: Option<&'a Document>,
    /// What the `remote-heads` command printed.
    pub remote_heads: Option<&'a Document>,
    /// Whether the `fetch` command succeeded.
    pub fetched: bool,
    /// What the `timeline` command printed.
    pub timeline: Option<&'a Document>,
    /// What the `read-pull` commands printed.
    pub pulls: Option<&'a Document>,
    /// Further commits that claims may cite.
    pub pins: &'a [String],
    /// Whether the repository does without `[C<score>]` titles.
    pub unscored_titles: bool,
}

impl<'a> BaselineInputs<'a> {
    /// The baseline of the issue `reference`, with no lookup made yet.
    pub fn new(reference: &'a str) -> Self {
        Self {
            reference,
            target: None,
            default_branch: None,
            repo_view: None,
            remote_heads: None,
            fetched: false,
            timeline: None,
            pulls: None,
            pins: &[],
            unscored_titles: false,
        }
    }
}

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
    /// The lookups that have not been answered, in order, then the one that reads the issue.
    pub commands: Vec<IssueCommand>,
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

/// Pins the commit that an issue is validated against, and sorts its linked pull requests.
///
/// Without a commit the report fails, and its result still lists the commands that would bring one.
pub fn baseline(
    git: &dyn IssueFacts,
    inputs: &BaselineInputs<'_>,
) -> Result<Report<IssueBaseline>> {
    let Some((repo, number)) = parse_issue(inputs.reference, origin(git).as_ref()) else {
        let message = format!("{} names no issue", quoted(inputs.reference));
        let help = "give its URL, `owner/repo#N`, `#N` or `N`";
        return Err(Error::argument("reference", message, help));
    };
    let repo = require_origin(git, repo.as_ref())?;
    let check = |faults: &Faults| {
        if let Some((name, rule)) = inputs.target.zip(inputs.target.and_then(broken_target_rule)) {
            let message = format!("{} cannot be a target branch", quoted(name));
            let fault = Diagnostic::new(codes::INVALID_TARGET_BRANCH, message).input("target");
            faults.report(fault.actual(name).help(format!("its name must {rule}")));
            return Ok(None);
        }
        let mut baseline = IssueBaseline {
            repository: repo.to_string(),
            number,
            branch: inputs.target.map(str::to_owned),
            is_target: inputs.target.is_some(),
            commit: None,
            blocked: None,
            pins: Vec::new(),
            pulls: None,
            limitations: Vec::new(),
            unscored_titles: inputs.unscored_titles,
            commands: Vec::new(),
        };
        match inputs.target {
            Some(target) => baseline.confirm_target(target, inputs.remote_heads, faults)?,
            None => baseline.find_default(git, &repo, inputs, faults)?,
        }
        baseline.pin_branch(git, inputs.fetched)?;
        inputs.pins.iter().try_for_each(|pin| baseline.pin_evidence(git, pin, faults))?;
        baseline.link_pulls(git, &repo, inputs, faults)?;
        let fields = ["--json", "title,body,comments,updatedAt"];
        let read =
            IssueCommand::on(IssueStep::ReadIssue, ["issue", "view"], (&repo, number), &fields);
        baseline.commands.push(read);
        Ok(Some(baseline))
    };
    Faults::collect_with_gate(Warnings::Report, check, |baseline, faults| {
        baseline.blocked.iter().for_each(|missing| faults.report(blocked(missing)));
    })
}

pub(super) fn blocked(missing: &str) -> Diagnostic {
    Diagnostic::new(codes::VALIDATION_BLOCKED, format!("validation is blocked: {missing}"))
        .help("supply what is missing, and validate again")
}

fn origin(git: &dyn IssueFacts) -> Option<RepoName> {
    RepoName::from_remote(&git.origin_url()?)
}

/// The repository of `origin`, which must be `wanted`. Its URL is never shown: it may hold a token.
pub(super) fn require_origin(git: &dyn IssueFacts, wanted: Option<&RepoName>) -> Result<RepoName> {
    let message = match (origin(git), wanted) {
        (Some(origin), Some(wanted)) if origin.is(wanted) => return Ok(wanted.clone()),
        (Some(origin), Some(wanted)) => format!("`origin` is `{origin}`, not `{wanted}`"),
        _ => "`origin` is missing, or is no repository on GitHub".to_owned(),
    };
    let name = wanted.map_or("OWNER/REPO".to_owned(), RepoName::to_string);
    let help = format!("run `gh repo clone {name} DIR` outside this checkout, then pass `-C DIR`");
    Err(Error::new(codes::WRONG_REPOSITORY, message, help))
}

impl IssueBaseline {
    fn skip(&mut self, command: IssueCommand, limitation: String) {
        self.commands.push(command);
        self.limitations.push(limitation);
    }

    fn confirm_target(
        &mut self,
        target: &str,
        heads: Option<&Document>,
        faults: &Faults,
    ) -> Result<()> {
        let (name, shown) = (format!("refs/heads/{target}"), code_span(target));
        let Some(heads) = heads else {
            let list = ["git", "ls-remote", "--heads", "origin", &name];
            let limitation = format!("the remote was not asked whether it has {shown}");
            self.skip(IssueCommand::new(IssueStep::RemoteHeads, &list), limitation);
            return Ok(());
        };
        let text = heads.open("remote_heads", faults).lenient_text()?.unwrap_or_default();
        let listed = text.lines().filter(|line| line.split_whitespace().nth(1) == Some(&name));
        if listed.count() != 1 {
            self.blocked = Some(format!("the remote does not list exactly one branch {shown}"));
        }
        Ok(())
    }

    fn find_default(
        &mut self,
        git: &dyn IssueFacts,
        repo: &RepoName,
        inputs: &BaselineInputs<'_>,
        faults: &Faults,
    ) -> Result<()> {
        if let Some(name) = inputs.default_branch.filter(|name| !is_branch_name(name)) {
            let message = format!("{} is not a branch name", quoted(name));
            return Err(Error::argument("default_branch", message, "give a name such as `main`"));
        }
        self.branch = lookup(inputs.repo_view, "repo_view", faults, |json| {
            let branch = json.root_object()?.open(|view| view.member("defaultBranchRef"))??;
            branch.open(|branch| branch.value::<Branch>("name"))?.map(|Branch(name)| name)
        })?;
        if self.branch.is_none() {
            let source = match inputs.default_branch {
                Some(_) => "the caller",
                None => "the local `origin/HEAD`",
            };
            let known = inputs.default_branch.map(str::to_owned);
            self.branch = known.or(git.origin_head()?).filter(|name| is_branch_name(name));
            let view = ["gh", "repo", "view", &repo.to_string(), "--json", "defaultBranchRef"];
            let limitation = format!("the default branch comes from {source}, not from GitHub");
            self.skip(IssueCommand::new(IssueStep::RepoView, &view), limitation);
        }
        Ok(())
    }

    fn pin_branch(&mut self, git: &dyn IssueFacts, is_fetched: bool) -> Result<()> {
        let Some(branch) = self.branch.clone().filter(|_| self.blocked.is_none()) else {
            self.blocked.get_or_insert_with(|| "the default branch is not known".to_owned());
            return Ok(());
        };
        let shown = code_span(&format!("origin/{branch}"));
        if !is_fetched {
            let limitation = format!("{shown} was not fetched, and may be behind the remote");
            self.skip(IssueCommand::fetch(&branch), limitation);
        }
        self.commit = git.resolve(&tracking_ref(&branch))?;
        self.blocked = self.commit.is_none().then(|| format!("there is no local ref {shown}"));
        Ok(())
    }

    fn pin_evidence(
        &mut self,
        git: &dyn IssueFacts,
        revision: &str,
        faults: &Faults,
    ) -> Result<()> {
        if !is_revision(revision) {
            let message = format!("{} is not one revision", quoted(revision));
            return Err(Error::argument("pins", message, "give a commit id"));
        }
        let commit = git.resolve(revision)?;
        if commit.is_none() {
            let message = format!("the pinned commit {} is not in this clone", code_span(revision));
            let warning = Diagnostic::new(codes::PINNED_COMMIT_MISSING, &message).input("pins");
            faults.report(
                warning.help("fetch it; until then, claims that rest on it are Unverified"),
            );
            self.limitations.push(message);
        }
        self.pins.push(PinnedCommit { revision: revision.to_owned(), commit });
        Ok(())
    }

    fn link_pulls(
        &mut self,
        git: &dyn IssueFacts,
        repo: &RepoName,
        inputs: &BaselineInputs<'_>,
        faults: &Faults,
    ) -> Result<()> {
        let mentions = lookup(inputs.timeline, "timeline", faults, |json| {
            pulls::read_timeline(json, &repo.host)
        })?;
        let Some(mentions) = mentions else {
            let path = format!("issues/{}/timeline", self.number);
            self.commands.push(IssueCommand::api(IssueStep::Timeline, repo, &path, &[]));
            return Ok(());
        };
        let merges = lookup(inputs.pulls, "pulls", faults, pulls::read_merges)?.unwrap_or_default();
        let at = (repo, self.commit.as_ref());
        let pulls = mentions.iter().map(|mention| mention.classify(git, at, &merges));
        let pulls = pulls.collect::<Result<Vec<_>>>()?;
        let unconfirmed = pulls.iter().filter(|pull| pull.standing == PullStanding::Unconfirmed);
        for (repo, number) in unconfirmed.filter_map(LinkedPull::name) {
            let limitation = format!("the merge commit of #{number} was not looked up");
            self.skip(IssueCommand::read_pull(&repo, number), limitation);
        }
        self.pulls = Some(pulls);
        Ok(())
    }
}
