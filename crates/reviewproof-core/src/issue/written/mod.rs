//! A verdict as its text has it: what is written, what is read back, and the rules of its layout.

mod read;
mod rules;
mod syntax;
#[cfg(test)]
mod tests;
mod write;

use std::ops::Range;

pub(super) use read::VerdictText;
pub(super) use rules::{GOAL_WORDS, too_many_words};
pub(super) use syntax::{after_word, first_word};

use super::body::Stated;
use super::evidence::{Proof, proofs, split_statement};
use super::{GradeAxis, GradeDifference, Grades, ScopeDisposition};

// In each of the three, the order is that of the symbols of older verdicts: ✅ ⚠️ ❌ ❓.
keywords! {
    /// What became of a claim.
    pub(in crate::issue) enum ClaimStatus {
        Verified = "verified",
        Conditional = "conditional",
        Refuted = "refuted",
        Unverified = "unverified",
    }
}

keywords! {
    /// Whether the proposal fits the architecture.
    pub(in crate::issue) enum Viability {
        Viable = "viable",
        Underspecified = "underspecified",
        Infeasible = "infeasible",
    }
}

keywords! {
    /// Whether the proposal agrees with itself.
    pub(in crate::issue) enum Consistency {
        Consistent = "consistent",
        Gaps = "gaps",
        Contradicts = "contradicts",
    }
}

keywords! {
    /// Why no work is left.
    pub(in crate::issue) enum CloseAs {
        Completed = "Completed",
        Invalid = "Invalid",
    }
}

/// Where a line was read. It is no part of what the line says, so all places are equal.
#[derive(Clone, Debug, Default, Eq)]
pub(super) struct Extent(pub(super) Range<usize>);

impl PartialEq for Extent {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// One line: what it starts with, and the rest of it as Markdown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Note<M = ()> {
    pub(super) mark: M,
    pub(super) text: String,
    pub(super) place: Extent,
}

impl<M> Note<M> {
    pub(super) fn new(mark: M, text: impl Into<String>) -> Self {
        Self { mark, text: text.into(), place: Extent::default() }
    }

    /// What follows the dash. A statement may itself cite a line that does not exist.
    pub(super) fn evidence(&self) -> &str {
        split_statement(&self.text).1
    }

    pub(super) fn has_unrecorded_search(&self) -> bool {
        proofs(self.evidence()).iter().any(|proof| matches!(proof, Proof::Search(_, None, _)))
    }
}

/// The verdict line. Its text is the missing input, the reason for closing, or the driver.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Headline {
    Blocked,
    Close(CloseAs),
    Review { update: bool, stated: Stated, size: ScopeDisposition },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct WrittenVerdict {
    pub(super) number: u64,
    pub(super) headline: Note<Headline>,
    pub(super) parts: Parts,
}

/// Everything but the verdict line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Parts {
    pub(super) baseline: Option<Note>,
    pub(super) target: Option<Note>,
    pub(super) limitations: Vec<Note>,
    /// The issue's `updatedAt` when it was read. A verdict that an agent wrote may lack it.
    pub(super) read_at: Option<Note>,
    pub(super) claims: Vec<Note<ClaimStatus>>,
    pub(super) architecture: Vec<Note<Viability>>,
    pub(super) optimal: Option<Note>,
    pub(super) concerns: Vec<Note>,
    pub(super) goal: Option<Note>,
    pub(super) consistency: Vec<Note<Consistency>>,
    pub(super) scope: Option<Note<ScopeDisposition>>,
    pub(super) axes: Vec<Note<(GradeAxis, u8)>>,
    pub(super) differs: Vec<Note<GradeDifference>>,
    pub(super) edits: Vec<Note>,
    pub(super) evidence: Vec<Note>,
    /// Each starts with the id of what it sets aside.
    pub(super) dismissed: Vec<Note>,
    pub(super) next_step: Option<Note>,
}

impl Parts {
    /// The grades under `Axes:`, if all five are there.
    pub(super) fn grades(&self) -> Option<Grades> {
        Grades::gather(|axis| {
            self.axes.iter().find(|note| note.mark.0 == axis).map(|note| note.mark.1)
        })
    }

    pub(super) fn disposition(&self) -> ScopeDisposition {
        self.scope.as_ref().map_or(ScopeDisposition::Ok, |scope| scope.mark)
    }

    pub(super) fn has_architecture_gap(&self) -> bool {
        self.architecture.iter().any(|note| note.mark != Viability::Viable)
    }
}

impl Headline {
    /// The line that ends a verdict with this headline.
    pub(super) fn next_step(&self) -> Option<String> {
        const PLAN: &str = r#""issueplan" to plan first"#;
        const BUILD: &str = r#""work on issue" to build as-is"#;
        const EDIT: &str = r#""update issue" to edit"#;

        let (update, plan, size) = match self {
            Self::Blocked => return None,
            Self::Close(_) => {
                let close = r#""close issue" to close it with the evidence above"#;
                return Some(format!("→ Recommend {close}; or {BUILD}."));
            }
            Self::Review { update, stated, size } => (*update, stated.plan == Some(true), *size),
        };
        let option = if plan { format!(", {PLAN}") } else { String::new() };
        Some(if size.files_children() {
            format!(r#"→ Recommend "split issue" to restructure; or {EDIT}, {BUILD}{option}."#)
        } else if update {
            format!(r#"→ Recommend "update issue" to apply the edits above; or {BUILD}{option}."#)
        } else if plan {
            format!(r#"→ Reply "work on issue" to proceed, {EDIT}, or {PLAN}."#)
        } else {
            format!(r#"→ Reply "work on issue" to proceed, or {EDIT}."#)
        })
    }
}
