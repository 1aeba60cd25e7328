//! The repository, branch and commit that an issue is validated against.

use super::body::Demands;
use super::evidence::{Proof, proofs};
use super::gh::{Snapshot, lookup, tracking_ref};
use super::origin::{origin, require_origin};
use super::pinned::{Branch, IssueBaseline, IssueCitation, PinnedCommit, blocked};
use super::reference::{RepoName, broken_target_rule, is_branch_name, parse_issue};
use super::{IssueCommand, IssueFacts, IssueStep, LinkedPull, PullStanding, pulls};
use crate::citation::{Absence, Resolution, Resolver};
use crate::faults::Faults;
use crate::git::revision::is_revision;
use crate::markdown::{self, code_span};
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
    /// What the `read-issue` command printed, to list its criteria and check its citations.
    pub issue: Option<&'a Document>,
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
            issue: None,
            pins: &[],
            unscored_titles: false,
        }
    }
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
            criteria: None,
            unread: None,
            citations: None,
            commands: Vec::new(),
        };
        match inputs.target {
            Some(target) => baseline.confirm_target(target, inputs.remote_heads, faults)?,
            None => baseline.find_default(git, &repo, inputs, faults)?,
        }
        baseline.pin_branch(git, inputs.fetched)?;
        inputs.pins.iter().try_for_each(|pin| baseline.pin_evidence(git, pin, faults))?;
        baseline.link_pulls(git, &repo, inputs, faults)?;
        match Snapshot::look_up(inputs.issue, Some((&repo, number)), faults)? {
            Some(issue) => baseline.read_issue(git, &issue, faults)?,
            None => {
                let fields = ["--json", "title,body,comments,updatedAt"];
                let (step, issue) = (IssueStep::ReadIssue, (&repo, number));
                baseline.commands.push(IssueCommand::on(step, ["issue", "view"], issue, &fields));
            }
        }
        Ok(Some(baseline))
    };
    Faults::collect_with_gate(Warnings::Report, check, |baseline, faults| {
        baseline.blocked.iter().for_each(|missing| faults.report(blocked(missing)));
    })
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
            let view = ["gh", "repo", "view", &repo.with_host(), "--json", "defaultBranchRef"];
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

    fn read_issue(
        &mut self,
        git: &dyn IssueFacts,
        issue: &Snapshot,
        faults: &Faults,
    ) -> Result<()> {
        let Demands { criteria, unread, .. } = Demands::of(issue);
        (self.criteria, self.unread) = (Some(criteria), Some(unread));
        let Some(commit) = &self.commit else { return Ok(()) };
        let tree = git.files(commit)?;
        let (resolver, mut citations) = (Resolver::new(&*tree), Vec::new());
        // A fenced block is most often output, which names files of its own.
        let found = markdown::lines(&issue.body)
            .flat_map(|line| proofs(line.text).into_iter().map(move |proof| (line.number, proof)));
        for (line, proof) in found {
            let is_sure = matches!(proof, Proof::Citation(_));
            let (Proof::Citation(citation) | Proof::Lookalike(citation)) = proof else { continue };
            // People leave out folders. Only a warning rests on this, so the likely file will do.
            let citation = resolver.in_likely_file(citation)?;
            let (_, resolution) = resolver.resolve_repaired(&citation)?;
            if !is_sure && resolution == Resolution::Absent(Absence::File) {
                continue;
            }
            let fault = resolution.diagnostic(&citation).map(|fault| fault.message);
            if let Some(why) = &fault {
                let message =
                    format!("line {line} of the issue cites {}, but {why}", quoted(&citation));
                let warning = Diagnostic::new(codes::ISSUE_CITATION_STALE, message).input("issue");
                faults
                    .report(warning.help("trace the claim at the baseline, and correct the issue"));
            }
            citations.push(IssueCitation { citation, line, fault });
        }
        self.citations = Some(citations);
        Ok(())
    }

    fn link_pulls(
        &mut self,
        git: &dyn IssueFacts,
        repo: &RepoName,
        inputs: &BaselineInputs<'_>,
        faults: &Faults,
    ) -> Result<()> {
        let timeline = lookup(inputs.timeline, "timeline", faults, |json| {
            pulls::read_timeline(json, &repo.host)
        })?;
        let Some(timeline) = timeline else {
            let path = format!("issues/{}/timeline", self.number);
            self.commands.push(IssueCommand::api(IssueStep::Timeline, repo, &path, &[]));
            return Ok(());
        };
        if timeline.has_unnamed_link {
            let limitation = "a pull request was linked to the issue by hand, and the timeline does not say which";
            self.limitations.push(limitation.to_owned());
        }
        let merges = lookup(inputs.pulls, "pulls", faults, pulls::read_merges)?.unwrap_or_default();
        let at = (repo, self.commit.as_ref());
        let pulls = timeline.mentions.iter().map(|mention| mention.classify(git, at, &merges));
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
