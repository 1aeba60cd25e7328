//! The reasons that a scope decision gives for a full review.

use std::collections::BTreeSet;

use super::ScopePolicy;
use super::draft::PartialScope;
use super::format::{EscalationReason, ScopeMode, ScopeReasonCode};
use super::mechanics::{Mechanics, reason_codes};
use crate::json::{At, List};
use crate::keyword::Keyword;
use crate::text::{did_you_mean, listed, one_of, quoted};
use crate::{Diagnostic, codes};

/// The listed reasons that are known words. Each other one is reported.
pub(super) fn known_reasons<'a>(words: &List<'a, &str>) -> List<'a, EscalationReason> {
    let known = |word: &At<'a, &str>| {
        let reason = EscalationReason::find(|known| known == word.value);
        if reason.is_none() {
            let help = did_you_mean(word.value, EscalationReason::WORDS)
                .unwrap_or("use one of the known reasons".to_owned());
            let fault = Diagnostic::new(
                codes::UNKNOWN_ESCALATION_REASON,
                format!("{} is not a reason to escalate", quoted(word.value)),
            );
            word.node.report(
                fault.expected(one_of(EscalationReason::WORDS)).actual(word.value).help(help),
            );
        }
        Some(At { value: reason?, node: word.node })
    };
    let items: Vec<_> = words.items.iter().filter_map(known).collect();
    List { node: words.node, is_whole: words.is_whole && items.len() == words.items.len(), items }
}

pub(super) struct Escalation<'r, 'a> {
    pub(super) draft: &'r PartialScope<'a>,
    pub(super) mechanics: &'r Mechanics,
    pub(super) reasons: Option<&'r List<'a, EscalationReason>>,
    pub(super) is_narrow: bool,
}

impl Escalation<'_, '_> {
    /// A narrow review has no reason, a full follow-up has one, and ambiguity is one.
    pub(super) fn check_against_selection(&self, policy: &ScopePolicy) {
        let is_warranted = self.mechanics.reasons.is_empty();
        if let Some(claim) =
            self.draft.escalates.filter(|claim| self.is_narrow && is_warranted && claim.value)
        {
            claim.must_be(false, codes::NARROW_WITH_ESCALATION, "what a narrow review has");
        }
        match self.reasons {
            Some(reasons) if self.is_narrow && !reasons.items.is_empty() => {
                let fault = Diagnostic::new(
                    codes::NARROW_WITH_ESCALATION,
                    "a narrow review lists reasons to escalate",
                );
                reasons.node.report(
                    fault
                        .expected("none")
                        .actual(listed(reasons.values()))
                        .help("review the full range, or remove them"),
                );
            }
            Some(reasons) if self.lacks_any_reason() => {
                let fault =
                    Diagnostic::new(codes::FULL_WITHOUT_REASON, "a full follow-up gives no reason");
                reasons.node.report(match is_warranted {
                    true => fault.help("list why, or make the review narrow"),
                    false => fault
                        .expected(listed(self.mechanics.reasons()))
                        .help("list the reasons that hold"),
                });
            }
            _ => {}
        }

        let Some(ambiguous) = self.draft.is_ambiguous else { return };
        let refusal = if self.is_narrow {
            Some((
                codes::AMBIGUOUS_BUT_NARROW,
                "an ambiguous change is reviewed narrowly",
                "review the full range",
            ))
        } else if !policy.allow_ambiguous_full_escalation {
            Some((
                codes::AMBIGUITY_NOT_ALLOWED,
                "the caller does not allow an ambiguous decision",
                "classify the change",
            ))
        } else {
            None
        };
        if let Some((code, message, help)) = refusal.filter(|_| ambiguous.value) {
            ambiguous
                .node
                .report(Diagnostic::new(code, message).expected(false).actual(true).help(help));
        } else if !self.is_narrow {
            let grounds = ambiguous.value.then_some("the semantic decision is ambiguous");
            self.check_listing(EscalationReason::AmbiguousClassification, grounds);
        }
    }

    fn lacks_any_reason(&self) -> bool {
        let is_empty =
            self.reasons.is_some_and(|reasons| reasons.is_whole && reasons.items.is_empty());
        is_empty && !self.is_narrow && self.mechanics.mode == ScopeMode::FollowUp
    }

    /// `reason` must be listed exactly when there are `grounds` for it.
    fn check_listing(&self, reason: EscalationReason, grounds: Option<&str>) {
        let Some(reasons) = self.reasons.filter(|_| !self.lacks_any_reason()) else { return };
        match (grounds, reasons.items.iter().find(|listed| listed.value == reason)) {
            (Some(grounds), None) if reasons.is_whole => {
                let fault = Diagnostic::new(
                    codes::ESCALATION_REASON_MISSING,
                    format!("`{reason}` holds and is not listed: {grounds}"),
                );
                reasons.node.report(fault.expected(reason).help(format!("add `{reason}`")));
            }
            (None, Some(listed)) => {
                let is_misplaced =
                    self.mechanics.mode == ScopeMode::Initial && reason.is_mechanical();
                let code = if is_misplaced {
                    codes::FOLLOW_UP_REASON_IN_FIRST_REVIEW
                } else {
                    codes::ESCALATION_REASON_UNFOUNDED
                };
                let fault =
                    Diagnostic::new(code, format!("`{reason}` is listed and does not hold"));
                listed.node.report(
                    fault.actual(reason).help(
                        "remove it, or check with the policy that the decision was made under",
                    ),
                );
            }
            _ => {}
        }
    }

    pub(super) fn check_against_mechanics(&self) {
        let Self { draft, mechanics, .. } = *self;
        if self.is_narrow && !mechanics.reasons.is_empty() {
            // The whole decision must be made again, so its other fields are not worth a word.
            for (reason, grounds) in &mechanics.reasons {
                let fault = Diagnostic::new(
                    codes::FULL_REVIEW_REQUIRED,
                    format!("the review cannot be narrow: {grounds}"),
                );
                let fault = fault
                    .expected(reason)
                    .help(format!("review the full range, with the reason `{reason}`"));
                draft.is_narrow.iter().for_each(|claim| claim.node.report(fault.clone()));
            }
            return;
        }
        for reason in EscalationReason::VALUES
            .iter()
            .filter(|reason| !self.is_narrow && reason.is_mechanical())
        {
            let grounds = mechanics.reasons.iter().find(|(holding, _)| holding == reason);
            self.check_listing(*reason, grounds.map(|(_, grounds)| grounds.as_str()));
        }
        if let Some(claim) = draft.escalates.filter(|_| !self.is_narrow) {
            claim.must_be(
                !mechanics.reasons.is_empty(),
                codes::MECHANICAL_FACT_MISMATCH,
                "what Git and the policy give",
            );
        }
        if let Some(claim) = draft.mechanical_reasons {
            claim.must_be(
                &*mechanics.joined_reasons(),
                codes::MECHANICAL_FACT_MISMATCH,
                "the list of the mechanical reasons that hold",
            );
        }
        self.check_reason_codes();
    }

    fn check_reason_codes(&self) {
        let (Some(claimed), Some(reasons)) = (&self.draft.reason_codes, self.reasons) else {
            return;
        };
        if !claimed.is_whole || !reasons.is_whole || self.lacks_any_reason() {
            return;
        }
        let judged =
            reasons.values().copied().filter(|reason| !self.is_narrow && !reason.is_mechanical());
        let expected = reason_codes(self.mechanics.reasons().chain(judged));
        let actual: BTreeSet<_> = claimed.values().copied().collect();
        // Codes that fit a faulty list of reasons are the same mistake, which has been reported.
        if actual == expected || actual == reason_codes(reasons.values().copied()) {
            return;
        }
        let code = if !self.is_narrow && actual.contains(&ScopeReasonCode::NarrowAllowed) {
            codes::NARROW_CODE_ON_FULL_REVIEW
        } else if self.mechanics.mode == ScopeMode::Initial
            && !actual.contains(&ScopeReasonCode::RangeValidation)
        {
            codes::INITIAL_REASON_CODE_MISSING
        } else {
            codes::REASON_CODES_MISMATCH
        };
        let fault = Diagnostic::new(code, "the codes are not those that the reasons map to");
        claimed.node.report(
            fault
                .expected(listed(&expected))
                .actual(listed(&actual))
                .help("list exactly the expected codes"),
        );
    }
}
