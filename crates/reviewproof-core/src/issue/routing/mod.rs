//! Which model runs each stage of the work on an issue, and at what effort.

mod execution;
mod review;
mod stages;
mod table;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Serialize;

use review::Trigger;
use stages::Router;
pub(super) use table::RoutingTable;

pub(super) use execution::Execution;

use super::body::{spliced, title_score};
use super::grades::band;
use super::{GradeAxis, Grades};
use crate::faults::Faults;
use crate::json::{self, Json};
use crate::keyword::Keyword;
use crate::prose::Amount;
use crate::{Diagnostic, Error, Host, Input, Report, Result, Warnings};

keywords! {
    /// How hard a model works.
    pub enum StageEffort {
        /// The least.
        Low = "low",
        /// More than `low`.
        Medium = "medium",
        /// More than `medium`.
        High = "high",
        /// More than `high`.
        Xhigh = "xhigh",
        /// The most.
        Max = "max",
    }
}

impl StageEffort {
    /// The effort that `text` starts with, and its word.
    pub(super) fn leading(text: &str) -> Option<(Self, &str)> {
        let word =
            text.trim_start_matches([' ', '*', '`']).split(|c: char| !c.is_alphabetic()).next()?;
        Some((Self::find(|tier| tier.eq_ignore_ascii_case(word))?, word))
    }
}

keywords! {
    /// What runs a model.
    pub enum StageRunner {
        /// Claude itself.
        Claude = "claude",
        /// The Codex CLI.
        Codex = "codex",
        /// The Cursor CLI.
        Cursor = "cursor",
    }
}

keywords! {
    /// The bot that reviews a pull request.
    pub enum ReviewBot {
        /// `@claude`
        Claude = "claude",
        /// `@codex`
        Codex = "codex",
    }
}

/// The model of one stage, after every override and clamp.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Stage {
    /// Its name, such as `Opus 5.5`.
    pub model: String,
    /// The effort that it runs at.
    pub effort: StageEffort,
    /// What runs it.
    pub runner: StageRunner,
    /// The id that a Codex or Cursor stamp gives. It is the issue's text: keep it from a shell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_id: Option<String>,
}

/// Who runs each stage.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueRouting {
    /// Validating the issue.
    pub validate: Stage,
    /// Whether a plan comes before the build.
    pub plan_first: bool,
    /// Planning, when `plan_first` or a user asks for it.
    pub plan: Stage,
    /// Building.
    pub build: Stage,
    /// The first review; null when Codex makes it.
    pub review: Option<Stage>,
    /// The comment that starts the first review.
    pub review_trigger: String,
    /// The comment that starts a re-review after a blocking finding: a `Needs Fixing` or `Requires
    /// Human Review` item, a confirmed inline defect, or any CI failure, even a refuted one.
    pub blocking_rereview_trigger: String,
    /// The comment that starts a re-review after no blocking finding.
    pub rereview_trigger: String,
}

/// The complexity of an issue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueScore {
    /// `25 × capability + volume`
    pub score: u8,
    /// From 0 to 3: what the riskiest or least certain part needs.
    pub capability: u8,
    /// From 0 to 24: `(scope + coupling + verification) × 2`.
    pub volume: u8,
    /// From 0 to 3.
    pub band: u8,
    /// The axis that sets the capability.
    pub driver: GradeAxis,
    /// The routing of an issue with this score and no `## Execution` block.
    pub routing: IssueRouting,
}

request! {
    /// Scores the complexity of an issue from five grades.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct IssueScoreRequest {
        /// How much is touched.
        #[schemars(range(max = 4))]
        #[arg(long, value_name = "0-4")]
        pub scope: u8,
        /// How much else must agree with it.
        #[schemars(range(max = 4))]
        #[arg(long, value_name = "0-4")]
        pub coupling: u8,
        /// What a mistake costs.
        #[schemars(range(max = 4))]
        #[arg(long, value_name = "0-4")]
        pub risk: u8,
        /// How much is unsettled.
        #[schemars(range(max = 4))]
        #[arg(long, value_name = "0-4")]
        pub uncertainty: u8,
        /// How hard it is to prove right.
        #[schemars(range(max = 4))]
        #[arg(long, value_name = "0-4")]
        pub verification: u8,
    } optional {
        /// A table of models in place of the default one.
        #[arg(long, value_name = "FILE")]
        pub routing: Option<Input>,
    }
}

/// Runs `issue-score`.
pub fn score(request: &IssueScoreRequest, host: &dyn Host) -> Result<Report<IssueScore>> {
    let IssueScoreRequest { scope, coupling, risk, uncertainty, verification, routing } =
        request.clone();
    let grades = Grades::new(scope, coupling, risk, uncertainty, verification)?;
    let score = grades.score();
    let routed =
        route(&IssueRouteRequest { score: Some(score), routing, ..Default::default() }, host)?;
    Ok(routed.map(|routing| IssueScore {
        score,
        capability: grades.capability(),
        volume: grades.volume(),
        band: band(score),
        driver: grades.driver(),
        routing,
    }))
}

request! {
    /// Says which model validates, plans, builds and reviews an issue, and at what effort.
    #[derive(Default)]
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct IssueRouteRequest {} optional {
        /// The issue's `title` and `body`, as `gh` prints them.
        #[arg(long, value_name = "FILE")]
        pub issue: Option<Input>,
        /// The validator's score. Without `issue`, it stands for the title's.
        #[arg(long)]
        pub score: Option<u8>,
        /// Ignore a `score` above the title's.
        #[arg(long)]
        pub keep_stamps: bool,
        /// The review bot, `claude` or `codex`, if not the one that the issue names.
        #[arg(long)]
        pub bot: Option<ReviewBot>,
        /// The pull request's `comments`, as `gh` prints them, for the re-review.
        #[arg(long, value_name = "FILE")]
        pub comments: Option<Input>,
        /// A table of models in place of the default one.
        #[arg(long, value_name = "FILE")]
        pub routing: Option<Input>,
    }
}

/// Runs `issue-route`. It routes each stage by the issue's score and its `## Execution` block.
pub fn route(request: &IssueRouteRequest, host: &dyn Host) -> Result<Report<IssueRouting>> {
    let issue = host.read_optional("issue", &request.issue)?;
    let comments = host.read_optional("comments", &request.comments)?;
    let routing = host.read_optional("routing", &request.routing)?;
    if let Some(score) = request.score.filter(|score| *score > 100) {
        return Err(Error::argument(
            "score",
            format!("{score} is no score"),
            "give one from 0 to 100",
        ));
    }
    Faults::collect(Warnings::Report, |faults| {
        let Some(table) = RoutingTable::load(routing.as_ref(), faults)? else { return Ok(None) };
        let posted = comments.map(|comments| {
            json::read_lenient(comments.open("comments", faults), |json| {
                Ok(Trigger::posted(json, &table))
            })
        });
        let posted = posted.transpose()?.flatten().unwrap_or_default();
        let routed = |title_score: Option<u8>, body: &str, complain: &dyn Fn(Diagnostic)| {
            let raised =
                request.score.filter(|score| !request.keep_stamps && Some(*score) > title_score);
            let block = Execution::find(body);
            block.iter().flat_map(|it| it.unread(&table)).for_each(complain);
            // A higher score routes as the issue will once it is restamped.
            let splices =
                block.zip(raised).map(|(block, new)| block.restamp(&table, title_score, new));
            let body = spliced(body, splices.unwrap_or_default());
            let stamps = Execution::find(&body);
            Router { table: &table, stamps, title_score, raised, complain }
                .route(request.bot, &posted)
        };
        let Some(issue) = issue else { return Ok(Some(routed(request.score, "", &drop))) };
        json::read_lenient(issue.open("issue", faults), |json| {
            let Some((title, body)) = title_and_body(json) else { return Ok(None) };
            let text = body.value.unwrap_or_default();
            Amount::default().add(body.node.source(), text)?;
            Ok(Some(routed(title_score(title), text, &|fault| body.node.report(fault))))
        })
    })
}

fn title_and_body<'a>(json: &'a Json<'a>) -> Option<(&'a str, json::At<'a, Option<&'a str>>)> {
    json.root_object()?.open(|issue| issue.value("title").zip(issue.required("body")))?
}
