//! Pinning a baseline, and searching it.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::issue::{self, BaselineInputs, Grep, GrepSyntax, IssueBaseline, IssueTrace};
use crate::{Input, Report, Result};

/// Pins the commit that an issue is validated against, and sorts its linked pull requests.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct IssueBaselineRequest {
    /// The issue: a URL, `owner/repo#N`, `#N` or `N`.
    pub reference: String,
    /// The merge target, which replaces the default branch.
    #[cfg_attr(feature = "cli", arg(long, value_name = "BRANCH"))]
    pub target: Option<String>,
    /// The default branch as you know it, for when GitHub cannot be asked.
    #[cfg_attr(feature = "cli", arg(long, value_name = "BRANCH"))]
    pub default_branch: Option<String>,
    /// What the `repo-view` command printed.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub repo_view: Option<Input>,
    /// What the `remote-heads` command printed.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub remote_heads: Option<Input>,
    /// The `fetch` command succeeded.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub fetched: bool,
    /// What the `timeline` command printed, if it succeeded.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub timeline: Option<Input>,
    /// What the `read-pull` commands printed, one after another or in a list.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub pulls: Option<Input>,
    /// What the `read-issue` command printed, to list its criteria and check its citations.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub issue: Option<Input>,
    /// Further commits that claims may cite.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long = "pin", value_name = "COMMIT"))]
    pub pins: Vec<String>,
    /// The repository does without `[C<score>]` titles.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub unscored_titles: bool,
}

impl IssueBaselineRequest {
    /// The baseline of `reference` from local refs alone, with each lookup named as skipped.
    pub fn new(reference: impl Into<String>) -> Self {
        Self {
            reference: reference.into(),
            target: None,
            default_branch: None,
            repo_view: None,
            remote_heads: None,
            fetched: false,
            timeline: None,
            pulls: None,
            issue: None,
            pins: Vec::new(),
            unscored_titles: false,
        }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<IssueBaseline>> {
        let git = context.git()?;
        let repo_view = context.read_optional("repo_view", self.repo_view.as_ref())?;
        let remote_heads = context.read_optional("remote_heads", self.remote_heads.as_ref())?;
        let timeline = context.read_optional("timeline", self.timeline.as_ref())?;
        let pulls = context.read_optional("pulls", self.pulls.as_ref())?;
        let snapshot = context.read_optional("issue", self.issue.as_ref())?;

        let mut inputs = BaselineInputs::new(&self.reference);
        inputs.target = self.target.as_deref();
        inputs.default_branch = self.default_branch.as_deref();
        inputs.repo_view = repo_view.as_ref();
        inputs.remote_heads = remote_heads.as_ref();
        inputs.timeline = timeline.as_ref();
        inputs.pulls = pulls.as_ref();
        inputs.issue = snapshot.as_ref();
        inputs.fetched = self.fetched;
        inputs.unscored_titles = self.unscored_titles;
        inputs.pins = &self.pins;
        issue::baseline(git, &inputs)
    }
}

/// Searches the baseline as `git grep` does, and lists the last seven days of commits.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct IssueTraceRequest {
    /// The report or the result of `issue baseline`, in JSON.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub baseline: Input,
    /// Pathspecs, from the root; none means every file.
    #[serde(default)]
    pub paths: Vec<String>,
    /// What to search for. A line is a hit if any of them matches.
    #[serde(default)]
    #[cfg_attr(
        feature = "cli",
        arg(short = 'e', long = "pattern", value_name = "PATTERN", allow_hyphen_values = true)
    )]
    pub patterns: Vec<String>,
    /// `basic`, `extended` or `fixed`.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, default_value_t))]
    pub syntax: GrepSyntax,
    /// Ignore letter case.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(short, long))]
    pub ignore_case: bool,
    /// Match only whole words.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(short, long))]
    pub whole_words: bool,
    /// The time, such as `2026-01-31T12:00:00Z`, to list the commits of the week before it.
    #[cfg_attr(feature = "cli", arg(long, value_name = "TIME"))]
    pub now: Option<String>,
}

impl IssueTraceRequest {
    /// A trace at `baseline`. Set `patterns`, `now`, or both.
    pub fn new(baseline: Input) -> Self {
        Self {
            baseline,
            paths: Vec::new(),
            patterns: Vec::new(),
            syntax: GrepSyntax::default(),
            ignore_case: false,
            whole_words: false,
            now: None,
        }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<IssueTrace>> {
        let mut grep = Grep::default();
        (grep.patterns, grep.paths) = (self.patterns.clone(), self.paths.clone());
        (grep.syntax, grep.ignore_case, grep.whole_words) =
            (self.syntax, self.ignore_case, self.whole_words);
        issue::trace(
            context.git()?,
            &context.read("baseline", &self.baseline)?,
            &grep,
            self.now.as_deref(),
        )
    }
}
