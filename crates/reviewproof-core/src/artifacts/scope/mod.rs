//! Scope decisions. Each field is compared with what Git says, never with another field, so one
//! mistake gives one diagnostic.

pub(super) mod draft;
mod escalation;
pub(super) mod format;
pub(super) mod mechanics;
mod policy;
mod prior;
pub(super) mod ranges;
pub(super) mod request;

use schemars::JsonSchema;
use serde::Serialize;

use super::{evidence, shared};
use crate::faults::Faults;
use crate::git::{CommitId, CommitRange, GitFacts};
use crate::json::{Json, List};
use crate::{Diagnostic, Document, Result, codes};
use draft::PartialScope;
use format::{EscalationReason, PriorContext, Surface};
use mechanics::{Mechanics, ScopeRange};
pub(super) use policy::ScopePolicy;

pub(super) const INPUT: &str = "scope_decision";

/// The surface that a scope decision must be for, with what that surface needs.
#[derive(Clone, Copy)]
pub(super) enum Reviewed<'a> {
    /// The full range must start from `base_ref`, if the caller knows it.
    Branch { base_ref: Option<&'a str> },
    /// `base_ref` is the full id of its merge base.
    PullRequest { base_ref: &'a str, evidence: &'a Document },
}

impl Reviewed<'_> {
    pub(super) fn surface(self) -> Surface {
        match self {
            Self::Branch { .. } => Surface::BranchReview,
            Self::PullRequest { .. } => Surface::PrReview,
        }
    }
}

/// What a valid scope decision selects.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewScope {
    /// The commits to review.
    pub selected: CommitRange,
    /// The commits of the whole branch or pull request.
    pub full: CommitRange,
    /// Whether only what is new since the last review is reviewed.
    pub narrow: bool,
}

/// What the rules of a scope decision draw on.
pub(super) struct Rules<'a> {
    pub(super) git: &'a dyn GitFacts,
    pub(super) faults: &'a Faults,
    pub(super) head: &'a CommitId,
    pub(super) surface: Reviewed<'a>,
    pub(super) policy: &'a ScopePolicy,
}

impl Rules<'_> {
    /// Gives the scope whenever it can be told, faults or not, so that later checks can go on.
    pub(super) fn run(
        &self,
        decision: &Document,
        prior: &PriorContext,
    ) -> Result<Option<ReviewScope>> {
        if self.surface.surface() == Surface::PrReview {
            self.git.require_canonical()?;
        }
        shared::require_head(self.git, self.head)?;
        let json = Json::exactly(decision.open(INPUT, self.faults))?;
        let draft =
            PartialScope::read(json.as_ref().and_then(Json::root_object), self.surface.surface());
        self.check(&draft, Some(prior))
    }

    /// The order of the checks is the order of the diagnostics, which callers match the first of.
    pub(super) fn check(
        &self,
        draft: &PartialScope<'_>,
        prior_context: Option<&PriorContext>,
    ) -> Result<Option<ReviewScope>> {
        let surface = self.surface.surface();
        if let Some(schema) = draft.schema {
            schema.must_be(
                surface.scope_schema(),
                codes::INVALID_VALUE,
                "the format of this surface",
            );
        }
        if let Some(claimed) = draft.surface {
            claimed.must_be(surface, codes::SURFACE_MISMATCH, "the surface being checked");
        }
        shared::check_head(draft.head.as_ref(), self.head);
        let proven = match self.surface {
            Reviewed::PullRequest { base_ref, evidence } => evidence::check(
                self.git,
                self.faults,
                self.head,
                evidence,
                Some(evidence::Link { scope: draft, base_ref }),
            )?,
            Reviewed::Branch { .. } => None,
        };
        let reasons = draft.reasons.as_ref().map(escalation::known_reasons);
        if let Some(checked) = draft.is_checked.filter(|checked| !checked.value) {
            let fault = Diagnostic::new(
                codes::SEMANTICS_UNCHECKED,
                "the change was not judged for reasons to escalate",
            );
            checked.node.report(
                fault
                    .expected(true)
                    .actual(false)
                    .help("judge it, list any reason, then set `checked` to true"),
            );
        }
        let full = self.full_range(draft, proven)?;

        let last_reviewed = draft.last_reviewed.as_ref().map(|last| last.value.as_ref());
        let mechanics = last_reviewed
            .map(|last| Mechanics::of(self.git, surface, self.head, last, self.policy))
            .transpose()?;
        let selected = match &mechanics {
            Some(mechanics) => {
                self.check_choice(draft, mechanics, reasons.as_ref(), full.as_ref())?
            }
            // Whatever was last reviewed, a decision that selects the full range has its files.
            None => {
                let is_selected = |full: &&ScopeRange| {
                    draft.selected_range.is_some_and(|range| range.value == full.text)
                };
                let selected = full.as_ref().filter(is_selected);
                self.check_files(draft, selected, None, None)?;
                selected
            }
        };
        let scope = selected.zip(full.as_ref()).map(|(selected, full)| ReviewScope {
            selected: selected.commits.clone(),
            full: full.commits.clone(),
            narrow: selected.text != full.text,
        });
        prior::check(draft, surface, mechanics.map(|mechanics| mechanics.mode), prior_context);
        Ok(scope)
    }

    /// Checks the choice between narrow and full, and all that follows from it. Gives the chosen range.
    fn check_choice<'r, 'd>(
        &self,
        draft: &PartialScope<'d>,
        mechanics: &'r Mechanics,
        reasons: Option<&List<'d, EscalationReason>>,
        full: Option<&'r ScopeRange>,
    ) -> Result<Option<&'r ScopeRange>> {
        self.check_usability(draft, mechanics)?;
        if ranges::is_baselessly_narrow(draft, mechanics) {
            return Ok(None);
        }
        let narrow = ranges::check_selection(draft, mechanics, full);
        let escalation =
            escalation::Escalation { draft, mechanics, reasons, is_narrow: narrow.is_some() };
        escalation.check_against_selection(self.policy);
        self.check_files(draft, narrow.or(full), mechanics.narrow.as_ref(), full)?;
        escalation.check_against_mechanics();
        Ok(narrow.or(full))
    }
}
