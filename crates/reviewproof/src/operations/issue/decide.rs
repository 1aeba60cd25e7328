//! Deriving a verdict, and checking one.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::issue::{self, IssueVerdict};
use crate::{Input, Report, Result};

/// Checks an agent's claims at the baseline, and derives and renders the verdict.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct IssueVerdictRequest {
    /// The report or the result of `issue baseline`, in JSON.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub baseline: Input,
    /// What the `read-issue` command printed. Without it the validation is blocked.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub issue: Option<Input>,
    /// The claims, grades and reasons; see `reviewproof schema issue-judgement`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub judgement: Option<Input>,
    /// Fail on a warning about the input too.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
}

impl IssueVerdictRequest {
    /// The verdict at `baseline`, which is blocked until `issue` is set.
    pub fn new(baseline: Input) -> Self {
        Self { baseline, issue: None, judgement: None, strict: false }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<IssueVerdict>> {
        let report = issue::verdict(
            context.git()?,
            &context.read("baseline", &self.baseline)?,
            context.read_optional("issue", self.issue.as_ref())?.as_ref(),
            context.read_optional("judgement", self.judgement.as_ref())?.as_ref(),
        )?;
        Ok(report.failing_on_warnings(self.strict))
    }
}

/// Checks a verdict that an agent wrote against the arithmetic, the rules and the code.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct IssueCheckRequest {
    /// The verdict, in Markdown.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub verdict: Input,
    /// The report or the result of `issue baseline`, in JSON.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub baseline: Input,
    /// What the `read-issue` command printed. Without it the validation is blocked.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub issue: Option<Input>,
    /// Fail on a warning about the input too.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
}

impl IssueCheckRequest {
    /// A check of `verdict`. Set `issue` too, unless the verdict is blocked.
    pub fn new(baseline: Input, verdict: Input) -> Self {
        Self { verdict, baseline, issue: None, strict: false }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<IssueVerdict>> {
        let report = issue::check(
            context.git()?,
            &context.read("baseline", &self.baseline)?,
            context.read_optional("issue", self.issue.as_ref())?.as_ref(),
            &context.read("verdict", &self.verdict)?,
        )?;
        Ok(report.failing_on_warnings(self.strict))
    }
}
