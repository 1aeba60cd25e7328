//! `check` and `merge-decisions`

use reviewproof_core::{Change, Document};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::artifacts::ReviewEvent;
use crate::change::NamedChange;
use crate::context::Context;
use crate::findings::{self, CheckOptions, CheckResult, DiffRefs, Level, OutputFormat, Stream};
use crate::git::{CommitId, resolve_commit};
use crate::{Error, Input, Report, Result};

/// Drops a reviewer's findings that are provably false, and anchors the rest where a forge takes them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct CheckRequest {
    /// A reviewer's findings, as it wrote them: JSON, YAML or text; a GitHub review; SARIF; or rdjson.
    pub findings: Input,
    /// Other reviewers' findings, to be checked with the first.
    #[serde(default)]
    pub more_findings: Vec<Input>,
    /// The revision that the change will merge into. The change is from their merge base.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub base: Option<String>,
    /// The commit under review; by default `HEAD`. With `diff`, the full id to pin a review to.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub head: Option<String>,
    /// End the change at the index. `base` is then `HEAD` by default.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub staged: bool,
    /// End the change at the files on disk, untracked ones too. `base` is then `HEAD` by default.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub worktree: bool,
    /// In place of `base` and a repository: a unified diff, or a forge's list of the files.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub diff: Option<Input>,
    /// With `diff`: a JSON object from each path in `wanted` to its text at the head.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub contents: Option<Input>,
    /// For GitLab: the merge request, or its `diff_refs`. The change is then between those commits.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub diff_refs: Option<Input>,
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
    /// Comments or reviews that were posted earlier, as the forge gives them. Repeats are not posted again.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub posted: Vec<Input>,
    /// Give each valid finding a brief for a judge, with the code around it, in the JSON report.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub briefs: bool,
    /// Fail if a valid finding is at least this severe: `suggestion`, `warning` or `critical`. A review that
    /// is not read whole, or is not of this change, fails too.
    #[cfg_attr(feature = "cli", arg(long, value_name = "SEVERITY", value_parser = crate::cli::level))]
    pub fail_on: Option<Level>,
    /// Refuse, and not only warn of, a part of the findings that could change the result and is not read.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
    /// Also render the valid findings for posting, in the result's field of that name.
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
            more_findings: Vec::new(),
            base: None,
            head: None,
            staged: false,
            worktree: false,
            diff: None,
            contents: None,
            diff_refs: None,
            stream: None,
            trust_lines: None,
            keep_pre_existing: false,
            rules: None,
            ci_catches: Vec::new(),
            code_block_rules: Vec::new(),
            posted: Vec::new(),
            briefs: false,
            fail_on: None,
            strict: false,
            output: None,
            review_event: None,
        }
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<CheckResult>> {
        self.with_inputs(context, findings::check)
    }

    pub(super) fn with_inputs<T>(
        &self,
        context: &Context<'_>,
        check: impl FnOnce(&Change<'_>, &Document, &CheckOptions<'_>) -> Result<T>,
    ) -> Result<T> {
        let read_all = |name, inputs: &[Input]| -> Result<Vec<_>> {
            inputs.iter().map(|input| context.read(name, input)).collect()
        };
        let findings = context.read("findings", &self.findings)?;
        let (more_findings, posted) =
            (read_all("more_findings", &self.more_findings)?, read_all("posted", &self.posted)?);
        let rules = context.read_optional("rules", self.rules.as_ref())?;
        let refs = context.read_optional("diff_refs", self.diff_refs.as_ref())?;
        let refs = refs.as_ref().map(DiffRefs::from_document).transpose()?;

        let stated_base =
            refs.as_ref().filter(|_| self.diff.is_none()).map(|refs| refs.base_sha.as_str());
        let named = NamedChange {
            base: stated_base.or(self.base.as_deref()),
            head: self.head.as_deref(),
            diff: self.diff.as_ref(),
            contents: self.contents.as_ref(),
            staged: self.staged,
            worktree: self.worktree,
        };
        context.with_change(named, |change| {
            let root = context.checkout_of(change)?;
            let mut options = CheckOptions::default();
            options.more_findings = &more_findings;
            options.stream = self.stream;
            options.trust_lines = self.trust_lines;
            options.keep_pre_existing = self.keep_pre_existing;
            options.rules = rules.as_ref();
            options.ci_catches = &self.ci_catches;
            options.code_block_rules = &self.code_block_rules;
            options.posted = &posted;
            options.briefs = self.briefs;
            options.fail_on = self.fail_on;
            options.strict = self.strict;
            options.output = self.output;
            options.review_event = self.review_event;
            options.root = root.and_then(|root| root.to_str());
            options.folder =
                root.and_then(|root| context.folder().strip_prefix(root).ok()?.to_str());
            options.head = self.pinned_head(change)?;
            options.diff_refs =
                refs.clone().map_or_else(|| self.own_refs(context, change), |it| Ok(Some(it)))?;
            check(change, &findings, &options)
        })
    }

    /// The commit that `head` names, when there is only a diff.
    fn pinned_head(&self, change: &Change<'_>) -> Result<Option<CommitId>> {
        let head = self.head.as_deref().filter(|_| change.is_only_diff());
        head.map(str::parse).transpose().map_err(|error: crate::ParseError| {
            Error::argument("head", error.to_string(), "with only a diff, no name can be resolved")
        })
    }

    /// What GitLab would name, if `base` is the target branch as it has it.
    fn own_refs(&self, context: &Context<'_>, change: &Change<'_>) -> Result<Option<DiffRefs>> {
        let named = self
            .base
            .as_ref()
            .zip(change.range())
            .filter(|_| self.output == Some(OutputFormat::Gitlab));
        named
            .map(|(base, range)| Ok(DiffRefs::new(range, resolve_commit(context.git()?, base)?)))
            .transpose()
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
