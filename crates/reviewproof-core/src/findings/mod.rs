//! Checks any reviewer's findings against a change: drops what is provably false, and makes the rest
//! postable.
//!
//! Every finding gets one decision, in order. Only proof drops a finding, moves it off a line that
//! can be posted, or lets its suggestion be applied; doubt means valid. These checks catch invented
//! evidence and places. They do not say whether a comment is right.

pub(crate) mod decide;
mod locate;
#[cfg(test)]
mod properties;
mod read;
pub(crate) mod remember;
pub(crate) mod render;
mod result;
mod schema;
#[cfg(test)]
mod tests;

pub use crate::forge::Forge;
pub use crate::forge::gitlab::DiffRefs;
pub use crate::pass::ReviewGap;
pub use crate::publish::{
    HttpRequest, Publication, PublicationState, PublishInputs, PublishNext, publish_next,
};
pub use decide::brief::{Brief, Question, SourceWindow};
pub use decide::judge::{JudgeDecision, JudgeOutcome, JudgeReply};
pub use remember::history::{EarlierComment, EarlierState};
pub use remember::posted::{CommentId, CommentLink};
pub use result::{
    Adjustment, Anchor, CheckResult, Decision, Finding, FindingVerdict, Level, OutputFormat, Stream,
};
#[doc(hidden)]
pub use schema::{findings_schema, strict_findings_schema};

use crate::faults::Faults;
use crate::forge::github::review::ReviewEvent;
use crate::git::CommitId;
use crate::pass::{Conditions, Evidence, Soundness};
use crate::text::{counted, listed};
use crate::{Change, Diagnostic, Document, Report, Result, Warnings, codes};
use decide::{judge, merge, rules};
use locate::file::OpenFiles;
use read::Overview;
use remember::history;
use remember::posted::{self, Posted};

/// How findings are checked, and what is made of them. The default suits a model's code review.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions<'a> {
    /// Other reviewers' findings, to be checked with the first.
    pub more_findings: &'a [Document],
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
    /// The commits that GitLab's positions name. By default they are the change's own.
    pub diff_refs: Option<DiffRefs>,
    /// Give each valid finding a brief for a judge.
    pub briefs: bool,
    /// Fail if a valid finding is at least this severe, or the review has a [gap](ReviewGap).
    pub fail_on: Option<Level>,
    /// Refuse, and not only warn of, a part of the findings that could change the result and is not read.
    pub strict: bool,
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
    run(change, findings, options, Judge::None)
}

/// [`check`], then also drops what a judge calls invalid in `reply`, a [`JudgeReply`].
/// If there is no reply, or it has any fault, nothing more is dropped.
pub fn merge_decisions(
    change: &Change<'_>,
    findings: &Document,
    options: &CheckOptions<'_>,
    reply: Option<&Document>,
) -> Result<Report<CheckResult>> {
    run(change, findings, options, Judge::Asked(reply))
}

#[derive(Clone, Copy)]
pub(crate) enum Judge<'a> {
    None,
    Asked(Option<&'a Document>),
}

fn run(
    change: &Change<'_>,
    findings: &Document,
    options: &CheckOptions<'_>,
    judge: Judge<'_>,
) -> Result<Report<CheckResult>> {
    let check = |faults: &Faults| {
        let posted = posted::read(options.posted, faults)?;
        let forge = options.output.map(OutputFormat::forge).unwrap_or_default();
        let call = Call { change, options, forge, faults };
        call.check(findings, &posted, judge)?
            .map(|checked| render::result(checked, call))
            .transpose()
    };
    Faults::collect_with_gate(Warnings::Report, check, |result, faults| {
        require_pass(options.fail_on, result, faults);
    })
}

/// What every step of one check works with.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) change: &'a Change<'a>,
    pub(crate) options: &'a CheckOptions<'a>,
    /// Whose diff the anchors follow.
    pub(crate) forge: Forge,
    pub(crate) faults: &'a Faults,
}

/// A result, and what rendering it needs.
pub(crate) struct Checked<'a> {
    pub(crate) result: CheckResult,
    pub(crate) overview: Overview,
    pub(crate) files: OpenFiles<'a>,
}

impl<'a> Call<'a> {
    pub(crate) fn check(
        self,
        findings: &Document,
        posted: &[Posted],
        judge: Judge<'_>,
    ) -> Result<Option<Checked<'a>>> {
        let Self { change, options, faults, .. } = self;
        let stated_head = options.diff_refs.as_ref().map(|refs| &refs.head_sha);
        let known_head = change.head().or(options.head.as_ref()).or(stated_head);
        if let Some((stated, head)) =
            stated_head.zip(known_head).filter(|(stated, head)| stated != head)
        {
            let fault = Diagnostic::new(
                codes::HEAD_MOVED,
                "the merge request is at another commit than the one that is checked",
            );
            return Err(fault
                .input("diff_refs")
                .expected(head)
                .actual(stated)
                .help("review its head")
                .into());
        }
        let batch = read::read_all(findings, known_head, self)?;
        let policy = rules::Policy::read(self)?;
        let Some(read::Batch { findings, mut overview }) = batch.filter(|_| faults.count() == 0)
        else {
            return Ok(None);
        };
        if change.files().is_empty() && !findings.is_empty() {
            let fault = Diagnostic::new(
                codes::EMPTY_CHANGE,
                "the change has no files, so no finding is about it",
            );
            let help = "name the branch that the head will merge into, and commit the work";
            faults.report(fault.input("base").help(help));
            overview.gaps.insert(ReviewGap::EmptyChange);
        }

        let (mut decisions, files) = decide::all(self, findings, &policy, posted)?;
        let history = history::History::recall(posted, &mut decisions, &files)?;
        let judge = match judge {
            Judge::None => None,
            Judge::Asked(reply) => Some(judge::merge(&mut decisions, reply, faults)),
        };
        merge::within_input(&mut decisions);
        for decision in decisions.iter_mut().filter(|decision| decision.is_valid()) {
            decision.comment = Some(decision.on_its_own());
        }
        let result = CheckResult {
            summary: summary(&decisions),
            anything_to_post: decisions.iter().any(Decision::is_news),
            earlier: history.states(&decisions),
            wanted: files.wanted(),
            decisions,
            base_sha: change.repository().map(|(_, range)| range.base.clone()),
            head_sha: known_head
                .or(overview.head.as_ref().filter(|_| !change.is_uncommitted()))
                .cloned(),
            gaps: overview.gaps.iter().copied().collect(),
            tools: overview.tools.iter().cloned().collect(),
            resolved: overview.resolved.clone(),
            judge,
            ..CheckResult::empty()
        };
        Ok(Some(Checked { result, overview, files }))
    }
}

/// With `fail_on`, a check is a gate: the findings of that level or above are its blockers.
pub(crate) fn require_pass(fail_on: Option<Level>, result: &CheckResult, faults: &Faults) {
    let Some(least) = fail_on else { return };
    let severe = result.decisions.iter().filter(|it| it.is_valid() && it.finding.level >= least);
    let ids: Vec<_> = severe.map(|decision| &decision.id).collect();
    let blockers = (!ids.is_empty()).then(|| {
        let count = counted(ids.len(), "valid finding");
        let message = format!("{count} of level `{least}` or above: {}", listed(&ids));
        Diagnostic::new(codes::SEVERITY_REACHED, message).help("mend what they describe")
    });
    // A reviewer that did not finish has been refused, and it was the caller who gave it the change.
    let (review, given) = (Soundness::of(&result.gaps), Evidence::Shown);
    Conditions { review, given, unblocked: Evidence::unless(blockers) }.judge(faults);
}

fn summary(decisions: &[Decision]) -> String {
    let suppressed = decisions.iter().filter(|decision| !decision.is_valid()).count();
    format!(
        "{} validated; {} suppressed.",
        counted(decisions.len(), "finding"),
        counted(suppressed, "false positive")
    )
}
