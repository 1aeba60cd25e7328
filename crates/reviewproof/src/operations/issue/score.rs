//! Scoring and routing, which need no repository.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::context::Context;
use crate::issue::{self, Grades, IssueRouting, IssueScore, ReviewBot, RouteInputs};
use crate::{Input, Report, Result};

/// Scores the complexity of an issue from five grades.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct IssueScoreRequest {
    /// How much is touched.
    #[schemars(range(max = 4))]
    #[cfg_attr(feature = "cli", arg(long, value_name = "0-4"))]
    pub scope: u8,
    /// How much else must agree with it.
    #[schemars(range(max = 4))]
    #[cfg_attr(feature = "cli", arg(long, value_name = "0-4"))]
    pub coupling: u8,
    /// What a mistake costs.
    #[schemars(range(max = 4))]
    #[cfg_attr(feature = "cli", arg(long, value_name = "0-4"))]
    pub risk: u8,
    /// How much is unsettled.
    #[schemars(range(max = 4))]
    #[cfg_attr(feature = "cli", arg(long, value_name = "0-4"))]
    pub uncertainty: u8,
    /// How hard it is to prove right.
    #[schemars(range(max = 4))]
    #[cfg_attr(feature = "cli", arg(long, value_name = "0-4"))]
    pub verification: u8,
    /// A table of models in place of the default one.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub routing: Option<Input>,
}

impl IssueScoreRequest {
    /// The score of these grades, each from 0 to 4.
    pub fn new(scope: u8, coupling: u8, risk: u8, uncertainty: u8, verification: u8) -> Self {
        Self { scope, coupling, risk, uncertainty, verification, routing: None }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<IssueScore>> {
        let grades =
            Grades::new(self.scope, self.coupling, self.risk, self.uncertainty, self.verification)?;
        issue::score(grades, context.read_optional("routing", self.routing.as_ref())?.as_ref())
    }
}

/// Says which model validates, plans, builds and reviews an issue, and at what effort.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct IssueRouteRequest {
    /// The issue's `title` and `body`, as `gh` prints them.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub issue: Option<Input>,
    /// The validator's score. Without `issue`, it stands for the title's.
    #[cfg_attr(feature = "cli", arg(long))]
    pub score: Option<u8>,
    /// Ignore a `score` above the title's.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub keep_stamps: bool,
    /// The review bot, `claude` or `codex`, if not the one that the issue names.
    #[cfg_attr(feature = "cli", arg(long))]
    pub bot: Option<ReviewBot>,
    /// The pull request's `comments`, as `gh` prints them, for the re-review.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub comments: Option<Input>,
    /// A table of models in place of the default one.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub routing: Option<Input>,
}

impl IssueRouteRequest {
    /// The routing of an issue that has no score and no stamps.
    pub fn new() -> Self {
        Self::default()
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<IssueRouting>> {
        let issue = context.read_optional("issue", self.issue.as_ref())?;
        let comments = context.read_optional("comments", self.comments.as_ref())?;
        let routing = context.read_optional("routing", self.routing.as_ref())?;

        let mut inputs = RouteInputs::default();
        inputs.issue = issue.as_ref();
        inputs.comments = comments.as_ref();
        inputs.routing = routing.as_ref();
        inputs.score = self.score;
        inputs.keep_stamps = self.keep_stamps;
        inputs.bot = self.bot;
        issue::route(&inputs)
    }
}
