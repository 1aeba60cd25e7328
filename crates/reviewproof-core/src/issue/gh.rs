//! GitHub's side: the commands that the caller is asked to run, and the issue as `gh` prints it.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::reference::RepoName;
use crate::document::Source;
use crate::faults::Faults;
use crate::json::{self, Json, NonBlank, Object};
use crate::prose::{Amount, comments_of};
use crate::text::shell_word;
use crate::{Diagnostic, Document, Result, codes};

keywords! {
    /// What a command is for.
    pub enum IssueStep {
        /// Asks for the default branch.
        RepoView = "repo-view",
        /// Asks whether the remote has the target branch.
        RemoteHeads = "remote-heads",
        /// Fetches the baseline branch.
        Fetch = "fetch",
        /// Reads the issue.
        ReadIssue = "read-issue",
        /// Lists what refers to the issue.
        Timeline = "timeline",
        /// Reads a merged pull request.
        ReadPull = "read-pull",
        /// Saves a new title and body.
        Edit = "edit",
        /// Files a child issue.
        Create = "create",
        /// Reads whether the issue is open, and when it last changed.
        ReadState = "read-state",
        /// Reads the fetched tip of the baseline branch.
        ReadTip = "read-tip",
        /// Lists the files of a merged pull request.
        ListFiles = "list-files",
        /// Closes the issue.
        Close = "close",
        /// Reads whether it did close.
        ReadBack = "read-back",
        /// Looks for the evidence comment.
        ListComments = "list-comments",
        /// Posts the evidence comment.
        Comment = "comment",
    }
}

/// An issue or a pull request: its repository and its number.
pub(super) type Numbered<'a> = (&'a RepoName, u64);

/// A command for the caller to run in the checkout, with no shell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueCommand {
    /// What it is for.
    pub step: IssueStep,
    /// The program, `gh` or `git`, and its arguments.
    pub argv: Vec<String>,
    /// Its standard input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stdin: Option<String>,
}

impl IssueCommand {
    pub(super) fn new(step: IssueStep, argv: &[&str]) -> Self {
        Self { step, argv: argv.iter().map(|&word| word.to_owned()).collect(), stdin: None }
    }

    /// `gh <noun> <verb> N --repo R <flags>`
    pub(super) fn on(
        step: IssueStep,
        [noun, verb]: [&str; 2],
        (repo, number): Numbered<'_>,
        flags: &[&str],
    ) -> Self {
        let head = ["gh", noun, verb, &number.to_string(), "--repo", &repo.with_host()];
        Self::new(step, &[&head, flags].concat())
    }

    /// Every page of `repos/R/<path>`.
    pub(super) fn api(step: IssueStep, repo: &RepoName, path: &str, flags: &[&str]) -> Self {
        let path = format!("repos/{}/{path}", repo.slug);
        Self::new(
            step,
            &[&["gh", "api", "--paginate", &path, "--hostname", &repo.host], flags].concat(),
        )
    }

    pub(super) fn read_pull(repo: &RepoName, number: u64) -> Self {
        let fields = ["--json", "number,mergeCommit,changedFiles"];
        Self::on(IssueStep::ReadPull, ["pr", "view"], (repo, number), &fields)
    }

    /// The refspec is whole because a single-branch clone would not otherwise store the branch.
    pub(super) fn fetch(branch: &str) -> Self {
        let refspec = format!("+refs/heads/{branch}:{}", tracking_ref(branch));
        Self::new(IssueStep::Fetch, &["git", "fetch", "origin", &refspec])
    }

    /// A body goes through standard input, where no length limit applies.
    pub(super) fn with_body(mut self, body: &str) -> Self {
        self.argv.extend(["--body-file", "-"].map(str::to_owned));
        Self { stdin: Some(body.to_owned()), ..self }
    }
}

/// The arguments, quoted for a POSIX shell.
impl fmt::Display for IssueCommand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.argv.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" "))
    }
}

pub(super) fn tracking_ref(branch: &str) -> String {
    format!("refs/remotes/origin/{branch}")
}

/// An issue as one `gh issue view` saw it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Snapshot {
    pub(super) title: String,
    pub(super) body: String,
    pub(super) updated_at: String,
    /// The text of each comment.
    pub(super) comments: Vec<String>,
}

impl Snapshot {
    /// Reads the issue that is `wanted`.
    pub(super) fn read(source: Source<'_>, wanted: Option<Numbered<'_>>) -> Result<Option<Self>> {
        let issue = json::read_lenient(source, |json| Ok(Self::from_json(json, wanted)))?;
        issue.map(|issue| issue.bounded(source)).transpose()
    }

    /// [`read`](Self::read), as a [`lookup`].
    pub(super) fn look_up(
        issue: Option<&Document>,
        wanted: Option<Numbered<'_>>,
        faults: &Faults,
    ) -> Result<Option<Self>> {
        let snapshot = lookup(issue, "issue", faults, |json| Self::from_json(json, wanted))?;
        snapshot.zip(issue).map(|(it, issue)| it.bounded(issue.open("issue", faults))).transpose()
    }

    fn bounded(self, source: Source<'_>) -> Result<Self> {
        let mut amount = Amount::default();
        [&self.body].into_iter().chain(&self.comments).try_for_each(|it| amount.add(source, it))?;
        Ok(self)
    }

    /// Its `updatedAt`, as one word that a verdict can hold.
    pub(super) fn read_at(&self) -> String {
        time_word(&self.updated_at)
    }

    fn from_json<'a>(json: &'a Json<'a>, wanted: Option<Numbered<'_>>) -> Option<Self> {
        json.root_object()?.open(|issue| {
            wanted.into_iter().for_each(|wanted| require_identity(issue, wanted));
            let title = issue.value::<NonBlank<'_>>("title");
            let body = issue.value::<Option<String>>("body");
            let updated_at = issue.value::<NonBlank<'_>>("updatedAt");
            let comments = comments_of(issue);
            Some(Self {
                comments,
                title: title?.0.to_owned(),
                body: body?.unwrap_or_default(),
                updated_at: updated_at?.0.to_owned(),
            })
        })?
    }
}

/// Reports a snapshot whose `number` or `url`, if it has one, is that of another issue.
fn require_identity(issue: &mut Object<'_>, (repo, number): Numbered<'_>) {
    let is_own = |url: &str| {
        RepoName::from_page(url, "issues").is_some_and(|page| page.0.is(repo) && page.1 == number)
    };
    let by_number = issue.optional::<u64>("number").filter(|stated| stated.value != number);
    let by_url = issue.optional::<&str>("url").filter(|url| !is_own(url.value));
    let other = by_number.map(|at| at.map(|number| format!("#{number}")));
    if let Some(other) = other.or(by_url.map(|at| at.map(str::to_owned))) {
        let message = format!("the snapshot is of another issue than {repo}#{number}");
        let fault = Diagnostic::new(codes::INVALID_VALUE, message).actual(other.value);
        other.node.report(fault.help("pass what the baseline's `read-issue` command prints"));
    }
}

/// Whether two `updatedAt` values are the same moment, however each is spelled.
pub(super) fn is_same_time(one: &str, other: &str) -> bool {
    time_word(one) == time_word(other)
}

fn time_word(time: &str) -> String {
    match time.trim().parse::<jiff::Timestamp>() {
        Ok(moment) => moment.to_string(),
        Err(_) => time.trim().replace(|c: char| !c.is_ascii_alphanumeric(), "-"),
    }
}

/// Reads what a lookup printed. Output that is absent or cannot be used is a failed lookup, which
/// limits a validation and is no fault of the call.
pub(super) fn lookup<T>(
    document: Option<&Document>,
    input: &'static str,
    faults: &Faults,
    read: impl for<'a> FnOnce(&'a Json<'a>) -> Option<T>,
) -> Result<Option<T>> {
    let Some(document) = document else { return Ok(None) };
    let report = Faults::collect(crate::Warnings::Ignore, |own| {
        json::read_lenient(document.open(input, own), |json| Ok(read(json)))
    })?;
    if let Some(cause) = report.diagnostics.into_iter().next() {
        let message = format!("the lookup counts as failed: {}", cause.message);
        let warning = Diagnostic::new(codes::LOOKUP_FAILED, message).help("run the command again");
        let Diagnostic { input, file, pointer, line, column, excerpt, .. } = cause;
        faults.report(Diagnostic { input, file, pointer, line, column, excerpt, ..warning });
    }
    Ok(report.result)
}
