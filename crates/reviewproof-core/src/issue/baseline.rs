//! The repository, branch and commit that an issue is validated against.

use super::body::Demands;
use super::evidence::{Proof, proofs};
use super::gh::{Snapshot, lookup, tracking_ref};
use super::origin::{origin, require_origin};
use super::pinned::{Branch, IssueBaseline, IssueCitation, PinnedCommit, blocked};
use super::reference::{RepoName, broken_target_rule, is_branch_name, parse_issue};
use super::{IssueCommand, IssueStep, LinkedPull, PullStanding, pulls};
use crate::citation::{Absence, Resolution, Resolver};
use crate::faults::Faults;
use crate::git::GitFacts;
use crate::git::revision::is_revision;
use crate::markdown::{self, code_span};
use crate::text::quoted;
use crate::{Diagnostic, Document, Error, Host, Input, Report, Result, Warnings, codes};

request! {
    /// Pins the commit that an issue is validated against, and sorts its linked pull requests.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct IssueBaselineRequest {
        /// The issue: a URL, `owner/repo#N`, `#N` or `N`.
        pub reference: String,
    } optional {
        /// The merge target, which replaces the default branch.
        #[arg(long, value_name = "BRANCH")]
        pub target: Option<String>,
        /// The default branch as you know it, for when GitHub cannot be asked.
        #[arg(long, value_name = "BRANCH")]
        pub default_branch: Option<String>,
        /// What the `repo-view` command printed.
        #[arg(long, value_name = "FILE")]
        pub repo_view: Option<Input>,
        /// What the `remote-heads` command printed.
        #[arg(long, value_name = "FILE")]
        pub remote_heads: Option<Input>,
        /// The `fetch` command succeeded.
        #[arg(long)]
        pub fetched: bool,
        /// What the `timeline` command printed, if it succeeded.
        #[arg(long, value_name = "FILE")]
        pub timeline: Option<Input>,
        /// What the `read-pull` commands printed, one after another or in a list.
        #[arg(long, value_name = "FILE")]
        pub pulls: Option<Input>,
        /// What the `read-issue` command printed, to list its criteria and check its citations.
        #[arg(long, value_name = "FILE")]
        pub issue: Option<Input>,
        /// Further commits that claims may cite.
        #[arg(long = "pin", value_name = "COMMIT")]
        pub pins: Vec<String>,
        /// The repository does without `[C<score>]` titles.
        #[arg(long)]
        pub unscored_titles: bool,
    }
}

/// Runs `issue-baseline`. A lookup that is absent counts as skipped, and is stated as a limitation.
///
/// Without a commit the report fails, and its result still lists the commands that would bring one.
pub fn baseline(request: &IssueBaselineRequest, host: &dyn Host) -> Result<Report<IssueBaseline>> {
    let (git, target) = (host.git()?, request.target.as_deref());
    let repo_view = host.read_optional("repo_view", &request.repo_view)?;
    let remote_heads = host.read_optional("remote_heads", &request.remote_heads)?;
    let timeline = host.read_optional("timeline", &request.timeline)?;
    let pulls = host.read_optional("pulls", &request.pulls)?;
    let issue = host.read_optional("issue", &request.issue)?;
    let Some((repo, number)) = parse_issue(&request.reference, origin(git).as_ref()) else {
        let message = format!("{} names no issue", quoted(&request.reference));
        let help = "give its URL, `owner/repo#N`, `#N` or `N`";
        return Err(Error::argument("reference", message, help));
    };
    let repo = require_origin(git, repo.as_ref())?;
    let check = |faults: &Faults| {
        if let Some((name, rule)) = target.zip(target.and_then(broken_target_rule)) {
            let message = format!("{} cannot be a target branch", quoted(name));
            let fault = Diagnostic::new(codes::INVALID_TARGET_BRANCH, message).input("target");
            faults.report(fault.actual(name).help(format!("its name must {rule}")));
            return Ok(None);
        }
        let mut baseline = IssueBaseline {
            repository: repo.to_string(),
            number,
            branch: target.map(str::to_owned),
            is_target: target.is_some(),
            commit: None,
            blocked: None,
            pins: Vec::new(),
            pulls: None,
            limitations: Vec::new(),
            unscored_titles: request.unscored_titles,
            criteria: None,
            unread: None,
            citations: None,
            commands: Vec::new(),
        };
        match target {
            Some(target) => baseline.confirm_target(target, remote_heads.as_ref(), faults)?,
            None => baseline.find_default(
                git,
                &repo,
                request.default_branch.as_deref(),
                repo_view.as_ref(),
                faults,
            )?,
        }
        baseline.pin_branch(git, request.fetched)?;
        request.pins.iter().try_for_each(|pin| baseline.pin_evidence(git, pin, faults))?;
        baseline.link_pulls(git, &repo, timeline.as_ref(), pulls.as_ref(), faults)?;
        match Snapshot::look_up(issue.as_ref(), Some((&repo, number)), faults)? {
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
        git: &dyn GitFacts,
        repo: &RepoName,
        stated: Option<&str>,
        repo_view: Option<&Document>,
        faults: &Faults,
    ) -> Result<()> {
        if let Some(name) = stated.filter(|name| !is_branch_name(name)) {
            let message = format!("{} is not a branch name", quoted(name));
            return Err(Error::argument("default_branch", message, "give a name such as `main`"));
        }
        self.branch = lookup(repo_view, "repo_view", faults, |json| {
            let branch = json.root_object()?.open(|view| view.member("defaultBranchRef"))??;
            branch.open(|branch| branch.value::<Branch>("name"))?.map(|Branch(name)| name)
        })?;
        if self.branch.is_none() {
            let source = match stated {
                Some(_) => "the caller",
                None => "the local `origin/HEAD`",
            };
            let known = stated.map(str::to_owned);
            self.branch = known.or(git.origin_head()?).filter(|name| is_branch_name(name));
            let view = ["gh", "repo", "view", &repo.with_host(), "--json", "defaultBranchRef"];
            let limitation = format!("the default branch comes from {source}, not from GitHub");
            self.skip(IssueCommand::new(IssueStep::RepoView, &view), limitation);
        }
        Ok(())
    }

    fn pin_branch(&mut self, git: &dyn GitFacts, is_fetched: bool) -> Result<()> {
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

    fn pin_evidence(&mut self, git: &dyn GitFacts, revision: &str, faults: &Faults) -> Result<()> {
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

    fn read_issue(&mut self, git: &dyn GitFacts, issue: &Snapshot, faults: &Faults) -> Result<()> {
        let Demands { criteria, unread, .. } = Demands::of(issue);
        (self.criteria, self.unread) = (Some(criteria), Some(unread));
        let Some(commit) = &self.commit else { return Ok(()) };
        let tree = git.files_of(commit)?;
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
        git: &dyn GitFacts,
        repo: &RepoName,
        timeline: Option<&Document>,
        merges: Option<&Document>,
        faults: &Faults,
    ) -> Result<()> {
        let timeline =
            lookup(timeline, "timeline", faults, |json| pulls::read_timeline(json, &repo.host))?;
        let Some(timeline) = timeline else {
            let path = format!("issues/{}/timeline", self.number);
            self.commands.push(IssueCommand::api(IssueStep::Timeline, repo, &path, &[]));
            return Ok(());
        };
        if timeline.has_unnamed_link {
            let limitation = "a pull request was linked to the issue by hand, and the timeline does not say which";
            self.limitations.push(limitation.to_owned());
        }
        let merges = lookup(merges, "pulls", faults, pulls::read_merges)?.unwrap_or_default();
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
