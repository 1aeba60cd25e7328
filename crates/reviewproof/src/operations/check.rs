//! `check` and `merge-decisions`

use reviewproof_core::{Change, Document};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::artifacts::ReviewEvent;
use crate::context::Context;
use crate::findings::{self, CheckOptions, CheckResult, Level, OutputFormat, Stream};
use crate::{Error, Input, Report, Result};

/// Drops a reviewer's findings that are provably false, and anchors the rest where GitHub takes them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckRequest {
    /// Findings that have a `path`, as JSON or JSON Lines; a GitHub review; SARIF; or rdjson.
    pub findings: Input,
    /// The revision that the change will merge into. The change is from their merge base.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub base: Option<String>,
    /// The commit under review; by default `HEAD`. With `diff`, the full id to pin a review to.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub head: Option<String>,
    /// In place of `base` and a repository: a unified diff, or GitHub's list of the files.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub diff: Option<Input>,
    /// `code`, `style` or `conventions`. By default the input's `streamLabel` says, or each id's prefix.
    #[cfg_attr(feature = "cli", arg(long))]
    pub stream: Option<Stream>,
    /// Whether a line number alone locates a finding. By default it does for SARIF and rdjson.
    #[cfg_attr(feature = "cli", arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true"))]
    pub trust_lines: Option<bool>,
    /// Keep findings about code that the change does not touch.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub keep_pre_existing: bool,
    /// The rules that conventions findings may cite: Markdown, with a heading for each under `## Rules`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub rules: Option<Input>,
    /// Phrases for what CI catches, such as `type error`. A code finding whose rule has one is invalid.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PHRASE", value_delimiter = ','))]
    pub ci_catches: Vec<String>,
    /// Phrases for the style rules that are about code blocks, and so apply inside fences.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PHRASE", value_delimiter = ','))]
    pub code_block_rules: Vec<String>,
    /// Comments or reviews that were posted earlier, as `gh api` gives them. Repeats are not posted again.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub posted: Vec<Input>,
    /// Give each valid finding a brief for a judge, with the code around it, in the JSON report.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub briefs: bool,
    /// Fail if a valid finding is at least this severe: `suggestion`, `warning` or `critical`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "SEVERITY", value_parser = crate::cli::level))]
    pub fail_on: Option<Level>,
    /// Also render the valid findings for posting, in the result's `github_review` or `rdjson`.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub output: Option<OutputFormat>,
    /// The event of a rendered review. By default it is the input's, or `COMMENT`.
    #[cfg_attr(feature = "cli", arg(long, visible_alias = "event"))]
    pub review_event: Option<ReviewEvent>,
}

impl CheckRequest {
    /// A check of `findings`. Set `base` or `diff` to name the change.
    pub fn new(findings: Input) -> Self {
        Self {
            findings,
            base: None,
            head: None,
            diff: None,
            stream: None,
            trust_lines: None,
            keep_pre_existing: false,
            rules: None,
            ci_catches: Vec::new(),
            code_block_rules: Vec::new(),
            posted: Vec::new(),
            briefs: false,
            fail_on: None,
            output: None,
            review_event: None,
        }
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<CheckResult>> {
        self.with_inputs(context, findings::check)
    }

    fn with_inputs<T>(
        &self,
        context: &Context<'_>,
        check: impl FnOnce(&Change<'_>, &Document, &CheckOptions<'_>) -> Result<T>,
    ) -> Result<T> {
        let findings = context.read("findings", &self.findings)?;
        let rules = context.read_optional("rules", self.rules.as_ref())?;
        let posted: Vec<_> =
            self.posted.iter().map(|input| context.read("posted", input)).collect::<Result<_>>()?;
        context.with_change(
            self.base.as_deref(),
            self.head.as_deref(),
            self.diff.as_ref(),
            |change| {
                let mut options = CheckOptions::default();
                options.stream = self.stream;
                options.trust_lines = self.trust_lines;
                options.keep_pre_existing = self.keep_pre_existing;
                options.rules = rules.as_ref();
                options.ci_catches = &self.ci_catches;
                options.code_block_rules = &self.code_block_rules;
                options.posted = &posted;
                options.briefs = self.briefs;
                options.fail_on = self.fail_on;
                options.output = self.output;
                options.review_event = self.review_event;
                let root = context.checkout_of(change)?;
                options.root = root.and_then(|root| root.to_str());
                options.folder =
                    root.and_then(|root| context.folder().strip_prefix(root).ok()?.to_str());
                if change.range().is_none() {
                    let head = self.head.as_deref().map(str::parse).transpose();
                    options.head = head.map_err(|error: crate::ParseError| {
                        Error::argument(
                            "head",
                            error.to_string(),
                            "with only a diff, no name can be resolved",
                        )
                    })?;
                }
                check(change, &findings, &options)
            },
        )
    }
}

/// Checks findings as `check` does, then also drops those that a judge calls invalid.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MergeDecisionsRequest {
    /// The check that the judge was briefed from.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub check: CheckRequest,
    /// The judge's `{decisions, summary}`. If it is absent or has any fault, nothing more is dropped.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub decisions: Option<Input>,
}

impl MergeDecisionsRequest {
    /// `check`, with the judge's reply if it gave one.
    pub fn new(check: CheckRequest, decisions: Option<Input>) -> Self {
        Self { check, decisions }
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<CheckResult>> {
        // A judge that left no file has failed like any other.
        let reply =
            context.read_optional("decisions", self.decisions.as_ref()).unwrap_or_else(|error| {
                Some(Document::refused(
                    error.cause().file.clone().unwrap_or_default(),
                    error.cause().clone(),
                ))
            });
        self.check.with_inputs(context, |change, findings, options| {
            findings::merge_decisions(change, findings, options, reply.as_ref())
        })
    }
}
