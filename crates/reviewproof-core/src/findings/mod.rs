//! Checks any reviewer's findings against a change: drops what is provably false, and makes the rest
//! postable.
//!
//! Every finding gets one decision, in order. Only proof drops a finding, moves it off a line that
//! can be posted, or lets its suggestion be applied; doubt means valid. These checks catch invented
//! evidence and places. They do not say whether a comment is right.

pub(crate) mod asking;
mod brief;
mod conceal;
pub(crate) mod decide;
pub(crate) mod gate;
pub(crate) mod locate;
mod next;
#[cfg(test)]
mod properties;
mod read;
pub(crate) mod remember;
pub(crate) mod render;
mod request;
mod result;
mod schema;
#[cfg(test)]
pub(crate) mod tests;

pub use crate::forge::Forge;
pub use crate::pass::ReviewGap;
pub use asking::CheckQuestion;
pub use brief::{Brief, BriefName, Question, SourceExcerpt, SourceWindow};
pub use decide::judge::JudgeOutcome;
pub(crate) use decide::judge::JudgeReply;
pub use decide::replaced::SuggestionFault;
pub use next::{CheckNext, CheckNextRequest, check_next};
pub use remember::earlier::{EarlierComment, EarlierFinding, EarlierState, EarlierStatus};
pub use remember::posted::{CommentId, CommentLink};
pub use request::{CheckRequest, InputFormat, MergeDecisionsRequest};
pub use result::{
    Adjustment, Anchor, CheckResult, Decision, Finding, FindingVerdict, Level, OutputFormat, Stream,
};
#[doc(hidden)]
pub use schema::{findings_schema, strict_findings_schema};

use crate::faults::Faults;
use crate::text::counted;
use crate::{Change, Diagnostic, Document, Host, Report, Result, Warnings, codes};
use decide::{judge, merge, rules};
use locate::file::OpenFiles;
pub(crate) use read::Overview;
use remember::memory::Memory;
use remember::posted::Discussion;
use remember::settle::Reviewed;
pub(crate) use request::Given;

/// Runs `check`. A finding that is dropped is a result, not a fault.
pub fn check(request: &CheckRequest, host: &dyn Host) -> Result<Report<CheckResult>> {
    let request = &request.clone().with_settings(host)?;
    request.open(host, request.forge(), |change, given| run(&change, request, &given, Judge::None))
}

/// Runs `merge-decisions`.
pub fn merge_decisions(
    request: &MergeDecisionsRequest,
    host: &dyn Host,
) -> Result<Report<CheckResult>> {
    // A judge that left no file has failed like any other.
    let reply = host.read_optional("decisions", &request.decisions).unwrap_or_else(|error| {
        let cause = error.cause();
        Some(Document::refused(cause.file.clone().unwrap_or_default(), cause.clone()))
    });
    let (request, judge) = (
        &request.check.clone().with_settings(host)?,
        reply.as_ref().map_or(Judge::Silent(None), Judge::Replied),
    );
    request.open(host, request.forge(), |change, given| run(&change, request, &given, judge))
}

#[derive(Clone, Copy)]
pub(crate) enum Judge<'a> {
    None,
    Replied(&'a Document),
    /// It was asked and gave no reply, perhaps for a known reason.
    Silent(Option<&'a str>),
}

fn run(
    change: &Change<'_>,
    request: &CheckRequest,
    given: &Given<'_>,
    judge: Judge<'_>,
) -> Result<Report<CheckResult>> {
    let check = |faults: &Faults| {
        let call = Call { change, request, given, forge: request.forge(), faults };
        call.check(&call.discussion()?, judge)?
            .map(|checked| render::result(checked, call))
            .transpose()
    };
    Faults::collect_with_gate(Warnings::Report, check, |result, faults| {
        gate::require_pass(request.fail_on, result, faults);
    })
}

/// What every step of one check works with.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    pub(crate) change: &'a Change<'a>,
    pub(crate) request: &'a CheckRequest,
    pub(crate) given: &'a Given<'a>,
    /// Whose diff the anchors follow.
    pub(crate) forge: Forge,
    pub(crate) faults: &'a Faults,
}

/// A result, and what rendering it needs.
pub(crate) struct Checked<'a> {
    pub(crate) result: CheckResult,
    pub(crate) overview: Overview,
    pub(crate) files: OpenFiles<'a>,
    pub(crate) memory: Memory,
}

impl<'a> Call<'a> {
    /// The comments that the caller gives.
    pub(crate) fn discussion(self) -> Result<Discussion> {
        let CheckRequest { posted_by, maintainers, .. } = self.request;
        Discussion::read(&self.given.posted, posted_by.as_deref(), maintainers, self.faults)
    }

    pub(crate) fn check(
        self,
        discussion: &Discussion,
        judge: Judge<'_>,
    ) -> Result<Option<Checked<'a>>> {
        let Self { change, given, faults, .. } = self;
        let stated_head = given.diff_refs.as_ref().map(|refs| &refs.head_sha);
        let known_head = change.head().or(given.head.as_ref()).or(stated_head);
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
        let batch = read::read_all(known_head, self)?;
        let baseline =
            batch.as_ref().map(|it| read::BaseRun::read(self, &it.overview.tools)).transpose()?;
        let policy = rules::Policy::read(self, baseline.flatten())?;
        let (Some(read::Batch { findings, mut overview, left_over }), 0) = (batch, faults.count())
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

        let (mut decisions, files) = decide::all(self, findings, &policy, &discussion.comments)?;
        left_over.settle(&decisions);
        brief::complete(&mut decisions, &files, self, &overview)?;
        if self.request.strict {
            faults.deny_warnings();
        }
        if faults.count() > 0 {
            return Ok(None);
        }
        let blocks_from = self.request.blocks_from();
        let mut memory = Memory::recall(discussion, &mut decisions, &files, blocks_from)?;
        let judge = match judge {
            Judge::None => None,
            Judge::Replied(reply) => Some(judge::merge(&mut decisions, reply, faults)),
            Judge::Silent(cause) => Some(judge::silence(&decisions, cause, faults)),
        };
        merge::within_input(&mut decisions);
        conceal::all(&mut decisions, &mut overview, &files, given.root)?;
        for decision in decisions.iter_mut().filter(|decision| decision.is_valid()) {
            decision.comment = Some(decision.on_its_own());
        }
        // A review of work that is not committed names the commit below it.
        let named_head = if change.is_uncommitted() { None } else { overview.head.as_ref() };
        let head = known_head.or(named_head);
        memory.settle(discussion, &mut decisions, Reviewed { head, overview: &overview }, faults);
        let result = CheckResult {
            summary: summary(&decisions),
            anything_to_post: decisions.iter().any(Decision::is_news)
                || memory.news().next().is_some(),
            earlier: memory.earlier_comments(discussion),
            earlier_findings: memory.earlier_findings(),
            wanted: files.wanted(),
            decisions,
            base_sha: change.base().cloned(),
            head_sha: head.cloned(),
            notes: overview.summaries.clone(),
            gaps: overview.gaps.iter().copied().collect(),
            omitted: overview.omitted.clone(),
            tools: overview.tools.iter().cloned().collect(),
            resolved: overview.resolved.clone(),
            judge,
            ..CheckResult::default()
        };
        Ok(Some(Checked { result, overview, files, memory }))
    }
}

fn summary(decisions: &[Decision]) -> String {
    let suppressed = decisions.iter().filter(|decision| !decision.is_valid()).count();
    format!(
        "{} validated; {} suppressed.",
        counted(decisions.len(), "finding"),
        counted(suppressed, "false positive")
    )
}
