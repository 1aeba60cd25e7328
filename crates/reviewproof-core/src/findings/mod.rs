//! Checks any reviewer's findings against a change: drops what is provably false, and makes the rest
//! postable.
//!
//! Every finding gets one decision, in order. Doubt means valid. These checks catch invented
//! evidence and places; they do not say whether a comment is right.

mod brief;
mod decide;
mod evidence;
mod file;
mod fingerprint;
mod input;
mod judge;
mod locate;
mod model;
mod offset;
mod output;
mod paths;
mod place;
mod posted;
mod quotation;
mod rules;
mod ruling;
mod schema;

pub use brief::{Brief, Question, SourceWindow};
pub use judge::{JudgeDecision, JudgeOutcome, JudgeReply};
pub use model::{
    Adjustment, Anchor, CheckResult, Decision, Finding, FindingVerdict, Level, OutputFormat, Stream,
};
#[doc(hidden)]
pub use schema::findings_schema;

use crate::artifacts::ReviewEvent;
use crate::faults::Faults;
use crate::git::CommitId;
use crate::json::read_lenient;
use crate::text::{counted, listed};
use crate::{Change, Diagnostic, Document, Report, Result, Warnings, codes};

/// How findings are checked, and what is made of them. The default suits a model's code review.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions<'a> {
    /// The stream of every finding, in place of what the input or the ids say.
    pub stream: Option<Stream>,
    /// Whether a line number alone locates a finding. By default it does for SARIF and rdjson.
    pub trust_lines: Option<bool>,
    /// Keep findings about code that the change does not touch.
    pub keep_pre_existing: bool,
    /// The rules that conventions findings may cite.
    pub rules: Option<&'a Document>,
    /// Phrases for what CI catches. A code finding whose rule has one is invalid.
    pub ci_catches: &'a [String],
    /// Phrases for the style rules that are about code blocks, and so apply inside fences.
    pub code_block_rules: &'a [String],
    /// Comments and reviews that were posted earlier, in any form.
    pub posted: &'a [Document],
    /// The work tree's own path, which absolute paths may start with.
    pub root: Option<&'a str>,
    /// The subfolder that the reviewer ran in, which relative paths may count from.
    pub folder: Option<&'a str>,
    /// The commit to pin a review to when the change is only a diff.
    pub head: Option<CommitId>,
    /// Give each valid finding a brief for a judge.
    pub briefs: bool,
    /// Fail if a valid finding is at least this severe.
    pub fail_on: Option<Level>,
    /// Also render the valid findings in this format.
    pub output: Option<OutputFormat>,
    /// The event of a rendered review. By default it is the input's, or `COMMENT`.
    pub review_event: Option<ReviewEvent>,
}

/// Decides on each of `findings`, and anchors the valid ones. A finding that is dropped is a result,
/// not a fault.
pub fn check(
    change: &Change<'_>,
    findings: &Document,
    options: &CheckOptions<'_>,
) -> Result<Report<CheckResult>> {
    run(change, findings, options, |_, _| None)
}

/// [`check`], then also drops what a judge calls invalid in `reply`, a [`JudgeReply`].
/// If there is no reply, or it has any fault, nothing more is dropped.
pub fn merge_decisions(
    change: &Change<'_>,
    findings: &Document,
    options: &CheckOptions<'_>,
    reply: Option<&Document>,
) -> Result<Report<CheckResult>> {
    run(change, findings, options, |decisions, faults| Some(judge::merge(decisions, reply, faults)))
}

fn run(
    change: &Change<'_>,
    findings: &Document,
    options: &CheckOptions<'_>,
    judge: impl FnOnce(&mut [Decision], &Faults) -> Option<JudgeOutcome>,
) -> Result<Report<CheckResult>> {
    let check = |faults: &Faults| {
        let source = findings.open("findings", faults);
        let batch = read_lenient(source, |json| Ok(input::read(json)))?;
        let rules = rules::Rules::read(change, options, faults)?;
        let posted = posted::fingerprints(options.posted, faults)?;
        let Some(input::Batch { findings, about }) = batch.filter(|_| faults.count() == 0) else {
            return Ok(None);
        };

        let head = change
            .range()
            .map(|range| &range.head)
            .or(options.head.as_ref())
            .or(about.head.as_ref())
            .cloned();
        if let Some((named, head)) =
            about.head.as_ref().zip(head.as_ref()).filter(|(named, head)| named != head)
        {
            let fault = Diagnostic::new(
                codes::OTHER_COMMIT,
                "the findings are about another commit than the head",
            );
            source.report(
                fault
                    .expected(head)
                    .actual(named)
                    .help("check them against the commit that was reviewed"),
            );
        }
        if change.files().is_empty() && !findings.is_empty() {
            let fault = Diagnostic::new(
                codes::EMPTY_CHANGE,
                "the change has no files, so no finding is about it",
            );
            faults.report(
                fault
                    .input("base")
                    .help("name the branch that the head will merge into, and commit the work"),
            );
        }
        let mut decisions = decide::all(change, findings, &rules, options)?;
        let judge = judge(&mut decisions, faults);
        posted::mark_repeats(&mut decisions, &posted);
        let mut result = CheckResult {
            summary: summary(&decisions),
            decisions,
            base_sha: change.range().map(|range| range.base.clone()),
            head_sha: head,
            judge,
            github_review: None,
            rdjson: None,
        };
        match options.output {
            Some(OutputFormat::GithubReview) => {
                result.github_review =
                    Some(output::github::review(&result, &about, options.review_event)?)
            }
            Some(OutputFormat::Rdjson) => {
                result.rdjson = Some(output::rdjson::diagnostics(&result))
            }
            None => {}
        }
        Ok(Some(result))
    };
    Faults::collect_with_gate(Warnings::Report, check, |result, faults| {
        let Some(least) = options.fail_on else { return };
        let severe: Vec<_> = result
            .decisions
            .iter()
            .filter(|decision| decision.is_valid() && decision.finding.level >= least)
            .collect();
        if !severe.is_empty() {
            let ids = listed(severe.iter().map(|decision| &decision.id));
            let message = format!(
                "{} of level `{least}` or above: {ids}",
                counted(severe.len(), "valid finding")
            );
            faults.report(
                Diagnostic::new(codes::SEVERITY_REACHED, message).help("mend what they describe"),
            );
        }
    })
}

fn summary(decisions: &[Decision]) -> String {
    let suppressed = decisions.iter().filter(|decision| !decision.is_valid()).count();
    format!(
        "{} validated; {} suppressed.",
        counted(decisions.len(), "finding"),
        counted(suppressed, "false positive")
    )
}
