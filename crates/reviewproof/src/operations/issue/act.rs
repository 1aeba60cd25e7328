//! Acting on a verdict: each gives commands, and runs none.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::issue::{
    self, CloseInputs, IssueClosing, IssueEdit, IssueSplit, RestampInputs, Signature,
};
use crate::{Input, Report, Result};

/// Gives an issue its verdict's score, in the title, rationale line and Execution block.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct IssueRestampRequest {
    /// The report or the result of `issue baseline`, in JSON.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub baseline: Input,
    /// The verdict, in Markdown.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub verdict: Input,
    /// The issue as it was validated.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub issue: Input,
    /// The issue as it was read again, just now.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub current: Input,
    /// The model that validated the issue, for the footer.
    #[cfg_attr(feature = "cli", arg(long))]
    pub model: String,
    /// Its effort.
    #[cfg_attr(feature = "cli", arg(long))]
    pub effort: String,
    /// What ran it.
    #[cfg_attr(feature = "cli", arg(long))]
    pub harness: String,
    /// A new title, in place of the issue's.
    #[cfg_attr(feature = "cli", arg(long))]
    pub title: Option<String>,
    /// The body with its prose edited, in place of the issue's.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub body: Option<Input>,
    /// A table of models in place of the default one.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub routing: Option<Input>,
}

impl IssueRestampRequest {
    /// A restamp that leaves the prose alone.
    pub fn new(
        baseline: Input,
        verdict: Input,
        issue: Input,
        current: Input,
        model: impl Into<String>,
        effort: impl Into<String>,
        harness: impl Into<String>,
    ) -> Self {
        Self {
            baseline,
            verdict,
            issue,
            current,
            model: model.into(),
            effort: effort.into(),
            harness: harness.into(),
            title: None,
            body: None,
            routing: None,
        }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<IssueEdit>> {
        let baseline = context.read("baseline", &self.baseline)?;
        let verdict = context.read("verdict", &self.verdict)?;
        let issue = context.read("issue", &self.issue)?;
        let current = context.read("current", &self.current)?;
        let body = context.read_optional("body", self.body.as_ref())?;
        let signature = Signature::new(&self.model, &self.effort, &self.harness)?;
        let routing = context.read_optional("routing", self.routing.as_ref())?;

        let mut inputs = RestampInputs::new(&baseline, &verdict, &issue, &current, &signature);
        inputs.title = self.title.as_deref();
        inputs.body = body.as_ref();
        inputs.routing = routing.as_ref();
        issue::restamp(&inputs)
    }
}

/// Checks the children of a divided issue, and says what to file and what the parent gains.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct IssueSplitRequest {
    /// The report or the result of `issue baseline`, in JSON.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub baseline: Input,
    /// The judgement, whose `scope` lists the parts.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub judgement: Input,
    /// A draft or a number for each part that is filed; see `reviewproof schema issue-children`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub children: Option<Input>,
}

impl IssueSplitRequest {
    /// A division with no children yet.
    pub fn new(baseline: Input, judgement: Input) -> Self {
        Self { baseline, judgement, children: None }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<IssueSplit>> {
        issue::split(
            &context.read("baseline", &self.baseline)?,
            &context.read("judgement", &self.judgement)?,
            context.read_optional("children", self.children.as_ref())?.as_ref(),
        )
    }
}

/// Gives the next command for closing an issue, or the reason to stop.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct IssueCloseRequest {
    /// The report or the result of `issue baseline`, in JSON.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub baseline: Input,
    /// The verdict that recommends closing, in Markdown.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub verdict: Input,
    /// The model that validated the issue, for the footer.
    #[cfg_attr(feature = "cli", arg(long))]
    pub model: String,
    /// Its effort.
    #[cfg_attr(feature = "cli", arg(long))]
    pub effort: String,
    /// What ran it.
    #[cfg_attr(feature = "cli", arg(long))]
    pub harness: String,
    /// The issue as it was validated. Nothing closes without it.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub issue: Option<Input>,
    /// What came of each command of this attempt: `step`, `status`, `stdout` and `stderr`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub replies: Option<Input>,
    /// An earlier attempt closed the issue and posted no comment.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub closed_earlier: bool,
    /// The comment that such an attempt kept.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub comment: Option<Input>,
    /// Fail on a warning about the input too.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
}

impl IssueCloseRequest {
    /// The first step of a first attempt.
    pub fn new(
        baseline: Input,
        verdict: Input,
        model: impl Into<String>,
        effort: impl Into<String>,
        harness: impl Into<String>,
    ) -> Self {
        Self {
            baseline,
            verdict,
            model: model.into(),
            effort: effort.into(),
            harness: harness.into(),
            issue: None,
            replies: None,
            closed_earlier: false,
            comment: None,
            strict: false,
        }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<IssueClosing>> {
        let git = context.git()?;
        let baseline = context.read("baseline", &self.baseline)?;
        let verdict = context.read("verdict", &self.verdict)?;
        let issue = context.read_optional("issue", self.issue.as_ref())?;
        let replies = context.read_optional("replies", self.replies.as_ref())?;
        let comment = context.read_optional("comment", self.comment.as_ref())?;
        let signature = Signature::new(&self.model, &self.effort, &self.harness)?;

        let mut inputs = CloseInputs::new(&baseline, &verdict, &signature);
        inputs.issue = issue.as_ref();
        inputs.replies = replies.as_ref();
        inputs.comment = comment.as_ref();
        inputs.closed_earlier = self.closed_earlier;
        Ok(issue::close(git, &inputs)?.failing_on_warnings(self.strict))
    }
}
