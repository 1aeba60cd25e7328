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
use crate::{Diagnostic, Document, Error, Report, Result, Warnings};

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

/// Scores five grades. `routing` replaces the default table of models.
pub fn score(grades: Grades, routing: Option<&Document>) -> Result<Report<IssueScore>> {
    let score = grades.score();
    let routed = route(&RouteInputs { score: Some(score), routing, ..RouteInputs::default() })?;
    Ok(routed.map(|routing| IssueScore {
        score,
        capability: grades.capability(),
        volume: grades.volume(),
        band: band(score),
        driver: grades.driver(),
        routing,
    }))
}

/// What [`route`] takes.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RouteInputs<'a> {
    /// The issue's `title` and `body`, as `gh` prints them.
    pub issue: Option<&'a Document>,
    /// The validator's score. Without `issue`, it stands for the title's.
    pub score: Option<u8>,
    /// Whether to ignore a `score` above the title's.
    pub keep_stamps: bool,
    /// The review bot, if not the one that the issue names, or else Claude.
    pub bot: Option<ReviewBot>,
    /// The pull request's `comments`, as `gh` prints them.
    pub comments: Option<&'a Document>,
    /// A table of models in place of the default one.
    pub routing: Option<&'a Document>,
}

/// Routes each stage by the issue's score and its `## Execution` block.
pub fn route(inputs: &RouteInputs<'_>) -> Result<Report<IssueRouting>> {
    if let Some(score) = inputs.score.filter(|score| *score > 100) {
        return Err(Error::argument(
            "score",
            format!("{score} is no score"),
            "give one from 0 to 100",
        ));
    }
    Faults::collect(Warnings::Report, |faults| {
        let Some(table) = RoutingTable::load(inputs.routing, faults)? else { return Ok(None) };
        let posted = inputs.comments.map(|comments| {
            json::read_lenient(comments.open("comments", faults), |json| {
                Ok(Trigger::posted(json, &table))
            })
        });
        let posted = posted.transpose()?.flatten().unwrap_or_default();
        let routed = |title_score: Option<u8>, body: &str, complain: &dyn Fn(Diagnostic)| {
            let raised =
                inputs.score.filter(|score| !inputs.keep_stamps && Some(*score) > title_score);
            let block = Execution::find(body);
            block.iter().flat_map(|it| it.unread(&table)).for_each(complain);
            // A higher score routes as the issue will once it is restamped.
            let splices =
                block.zip(raised).map(|(block, new)| block.restamp(&table, title_score, new));
            let body = spliced(body, splices.unwrap_or_default());
            let stamps = Execution::find(&body);
            Router { table: &table, stamps, title_score, raised, complain }
                .route(inputs.bot, &posted)
        };
        let Some(issue) = inputs.issue else { return Ok(Some(routed(inputs.score, "", &drop))) };
        json::read_lenient(issue.open("issue", faults), |json| {
            Ok(title_and_body(json).map(|(title, body)| {
                routed(title_score(title), body.value.unwrap_or_default(), &|fault| {
                    body.node.report(fault)
                })
            }))
        })
    })
}

fn title_and_body<'a>(json: &'a Json<'a>) -> Option<(&'a str, json::At<'a, Option<&'a str>>)> {
    json.root_object()?.open(|issue| issue.value("title").zip(issue.required("body")))?
}
