//! A verdict as data.

use schemars::JsonSchema;
use serde::Serialize;

use crate::faults::Faults;
use crate::issue::pinned::blocked;
use crate::issue::written::{ClaimStatus, CloseAs, Headline, WrittenVerdict};
use crate::issue::{GradeDifference, Grades, ScopeDisposition};
use crate::markdown::unescaped;

keywords! {
    /// What a verdict decides.
    pub enum IssueDecision {
        /// The issue could not be validated.
        Blocked = "blocked",
        /// Close it: its goal already holds.
        Completed = "completed",
        /// Close it: its central claim is false, and no corrected issue leaves work.
        Invalid = "invalid",
        /// Its description needs an update.
        Update = "update",
        /// Its description needs none.
        NoUpdate = "no-update",
    }
}

keywords! {
    /// Why an issue needs an update.
    pub enum UpdateReason {
        /// A material claim is Refuted.
        RefutedClaim = "refuted-claim",
        /// A material claim is Conditional.
        ConditionalClaim = "conditional-claim",
        /// The architecture is Underspecified or Infeasible.
        ArchitectureGap = "architecture-gap",
        /// The proposal has gaps, or contradicts itself.
        ConsistencyGap = "consistency-gap",
        /// A concern is material.
        Concern = "concern",
        /// The issue omits a site that the work needs.
        MissingScope = "missing-scope",
        /// Closing was proposed, and work is left.
        WorkRemains = "work-remains",
        /// The body lacks the checklist of its parts.
        Restructure = "restructure",
        /// The title has no score.
        MissingPrefix = "missing-prefix",
        /// The title or the rationale line has another score.
        ScoreDiffers = "score-differs",
        /// The rationale line has other grades.
        GradesDiffer = "grades-differ",
    }
}

impl UpdateReason {
    pub(in crate::issue) fn for_claim(status: ClaimStatus) -> Option<Self> {
        match status {
            ClaimStatus::Refuted => Some(Self::RefutedClaim),
            ClaimStatus::Conditional => Some(Self::ConditionalClaim),
            ClaimStatus::Verified | ClaimStatus::Unverified => None,
        }
    }

    /// Whether a restamp is all that it takes.
    pub fn is_rescore(self) -> bool {
        matches!(self, Self::MissingPrefix | Self::ScoreDiffers | Self::GradesDiffer)
    }
}

/// A verdict for a loop that has a fixed vocabulary.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LoopAnswer {
    /// `INVALID` for a verdict that is blocked or closes, at which a loop stops; otherwise `VALID`.
    pub verdict: &'static str,
    /// Why it is `INVALID`.
    pub reason: Option<String>,
    /// The score, or 0 if it is `INVALID`.
    pub complexity: u8,
}

/// The verdict on an issue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueVerdict {
    /// What it decides.
    pub decision: IssueDecision,
    /// Why, for `update`. Of a verdict that was read, only those that its text shows.
    pub reasons: Vec<UpdateReason>,
    /// The traced grades, unless it is blocked or closes.
    pub grades: Option<Grades>,
    /// The score that they give.
    pub score: Option<u8>,
    /// The grades that the issue has wrong.
    pub differs: Vec<GradeDifference>,
    /// Whether the title's score or the recomputed one calls for a plan.
    pub plan: bool,
    /// What to do about the issue's size.
    pub scope: ScopeDisposition,
    /// The line of `markdown` that decides.
    pub headline: String,
    /// The edits that an update must make, each a line of Markdown.
    pub edits: Vec<String>,
    /// The line that offers the next step, unless it is blocked.
    pub next_step: Option<String>,
    /// The same for a loop.
    pub loop_answer: LoopAnswer,
    /// The verdict in its fixed layout. `restamp` and `close` take this text.
    pub markdown: String,
}

impl IssueVerdict {
    pub(in crate::issue) fn of(written: &WrittenVerdict, mut reasons: Vec<UpdateReason>) -> Self {
        let WrittenVerdict { headline, parts, .. } = written;
        let text = unescaped(&headline.text);
        let (decision, failure) = match headline.mark {
            Headline::Blocked => (IssueDecision::Blocked, Some(text.into_owned())),
            Headline::Close(close_as) => {
                let decision = match close_as {
                    CloseAs::Completed => IssueDecision::Completed,
                    CloseAs::Invalid => IssueDecision::Invalid,
                };
                (decision, Some(format!("Close recommended ({close_as}): {text}")))
            }
            Headline::Review { update: true, .. } => (IssueDecision::Update, None),
            Headline::Review { update: false, .. } => (IssueDecision::NoUpdate, None),
        };
        reasons.sort();
        reasons.dedup();
        let score = parts.grades().map(Grades::score);
        Self {
            decision,
            reasons,
            grades: parts.grades(),
            score,
            differs: parts.differs.iter().map(|note| note.mark).collect(),
            plan: matches!(&headline.mark, Headline::Review { stated, .. } if stated.plan == Some(true)),
            scope: parts.disposition(),
            headline: written.headline_line(),
            edits: parts.edits.iter().map(|note| note.text.clone()).collect(),
            next_step: headline.mark.next_step(),
            loop_answer: LoopAnswer {
                verdict: if failure.is_some() { "INVALID" } else { "VALID" },
                reason: failure,
                complexity: score.unwrap_or_default(),
            },
            markdown: written.to_string(),
        }
    }

    /// A blocked verdict never passes.
    pub(in crate::issue) fn gate(&self, faults: &Faults) {
        if self.decision == IssueDecision::Blocked {
            faults.report(blocked(&crate::text::brief(
                self.loop_answer.reason.as_deref().unwrap_or_default(),
            )));
        }
    }
}
