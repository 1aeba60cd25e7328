//! The ranges of a scope decision, and the files in them.

use super::draft::PartialScope;
use super::format::{ScopeMode, Surface};
use super::mechanics::{Mechanics, ScopeRange, language_hints};
use super::{Reviewed, Rules};
use crate::artifacts::shared;
use crate::git::CommitRange;
use crate::git::revision::{self, RangeText};
use crate::json::At;
use crate::text::{listed, quoted};
use crate::{Code, Diagnostic, Result, codes};

impl Rules<'_> {
    /// Checks `full_range`, and gives the true one. `proven` is the range of the provider's evidence.
    pub(super) fn full_range(
        &self,
        draft: &PartialScope<'_>,
        proven: Option<CommitRange>,
    ) -> Result<Option<ScopeRange>> {
        let Reviewed::Branch { base_ref } = self.surface else {
            let full = proven
                .map(|commits| ScopeRange::new(commits.to_string(), commits, Surface::PrReview));
            if let Some((claimed, full)) = draft.full_range.zip(full.as_ref()) {
                claimed.must_be(
                    &*full.text,
                    codes::RANGE_MISMATCH,
                    "the range that the provider's evidence proves",
                );
            }
            return Ok(full);
        };
        if let Some(Err(fault)) = base_ref.map(|base| revision::find(self.git, base)).transpose()? {
            self.faults.report(fault.input("base_ref"));
            return Ok(None);
        }
        let claimed_base = draft.full_range.and_then(base_of_full_range);
        if let Some((claimed, base)) =
            claimed_base.zip(base_ref).filter(|(claimed, base)| claimed.value != *base)
        {
            let fault = Diagnostic::new(
                codes::BASE_MISMATCH,
                "the full range does not start from the caller's base",
            );
            claimed.node.report(
                fault
                    .expected(base)
                    .actual(claimed.value)
                    .help(format!("write {}", quoted(branch_range(base)))),
            );
        }
        let Some(base) = base_ref.or(claimed_base.map(|base| base.value)) else { return Ok(None) };
        let text = RangeText { base, head: "HEAD", from_merge_base: true };
        let commits =
            text.resolve(self.git, Some(self.head))?.map_err(|fault| match draft.full_range {
                Some(place) => place.node.report(*fault),
                None => self.faults.report(fault.input("base_ref")),
            });
        Ok(commits
            .ok()
            .map(|commits| ScopeRange::new(branch_range(base), commits, Surface::BranchReview)))
    }

    pub(super) fn check_usability(
        &self,
        draft: &PartialScope<'_>,
        mechanics: &Mechanics,
    ) -> Result<()> {
        let is_usable = mechanics.narrow.is_some();
        let relies_on_it =
            [draft.is_usable, draft.is_narrow].iter().flatten().any(|claim| claim.value);
        if !is_usable && relies_on_it && mechanics.mode == ScopeMode::FollowUp {
            revision::require_full_history(self.git, || {
                "the way back to the last-reviewed commit is not".to_owned()
            })?;
        }
        if let Some(claimed) = draft.is_usable {
            claimed.must_be(
                is_usable,
                codes::USABILITY_MISMATCH,
                if is_usable {
                    "true, though the last-reviewed commit is in the head's history"
                } else {
                    "false, though the head's history has no last-reviewed commit"
                },
            );
        }
        Ok(())
    }

    pub(super) fn check_files(
        &self,
        draft: &PartialScope<'_>,
        selected: Option<&ScopeRange>,
        narrow: Option<&ScopeRange>,
        full: Option<&ScopeRange>,
    ) -> Result<()> {
        let files = selected.map(|range| range.files(self.git)).transpose()?;
        if let Some(((claimed, files), range)) =
            draft.changed_files.as_ref().zip(files.as_ref()).zip(selected)
        {
            shared::check_changed_files(claimed, files, &range.text);
        }
        if let Some((claimed, candidate)) = draft.file_count.zip(narrow.or(full)) {
            let (code, count) = match files
                .as_ref()
                .filter(|_| selected.is_some_and(|selected| selected.text == candidate.text))
            {
                Some(files) => (codes::COUNT_MISMATCH, files.len()),
                None => (codes::CANDIDATE_COUNT_MISMATCH, candidate.files(self.git)?.len()),
            };
            let range = quoted(&candidate.text);
            let what = match narrow.is_some() {
                true => format!("the number of files since the last review, in {range}"),
                false => format!("the number of files that {range} changes"),
            };
            claimed.must_be(count as u64, code, &what);
        }
        if let Some((claimed, files)) = draft.language_hints.as_ref().zip(files) {
            let hints = language_hints(&files);
            if let Some(difference) = shared::set_difference(
                claimed.values().copied(),
                hints.iter().map(String::as_str),
                !claimed.is_whole,
            ) {
                let message =
                    format!("the hints are not the endings of the changed files: {difference}");
                let fault = Diagnostic::new(codes::LANGUAGE_HINTS_MISMATCH, message)
                    .expected(listed(&hints))
                    .actual(listed(claimed.values()));
                claimed
                    .node
                    .report(fault.help("list what follows each path's last `.`, in lower case"));
            }
        }
        Ok(())
    }
}

pub(in crate::artifacts) fn branch_range(base: &str) -> String {
    format!("{base}...HEAD")
}

/// The base in a branch's `BASE...HEAD`.
pub(in crate::artifacts) fn base_of_full_range<'a>(
    range: At<'a, &'a str>,
) -> Option<At<'a, &'a str>> {
    let Some(base) = range.value.strip_suffix("...HEAD") else {
        range.node.report(shared::invalid_range(range.value, "`BASE...HEAD`"));
        return None;
    };
    shared::check_base_form(range.node, base).then_some(range.map(|_| base))
}

/// Reports a narrow review that has no commit to start from. Gives whether the rest of the decision
/// is narrow too: then it must be made again, and its other fields are not worth a word.
pub(super) fn is_baselessly_narrow(draft: &PartialScope<'_>, mechanics: &Mechanics) -> bool {
    let Some(claim) = draft.is_narrow.filter(|claim| claim.value && mechanics.narrow.is_none())
    else {
        return false;
    };
    let code = match mechanics.mode {
        ScopeMode::Initial => codes::NARROW_WITHOUT_LAST_REVIEW,
        ScopeMode::FollowUp => codes::NARROW_FROM_UNUSABLE_COMMIT,
    };
    let grounds: String = mechanics.reasons.iter().map(|(_, grounds)| grounds.as_str()).collect();
    let fault = Diagnostic::new(code, format!("the review cannot be narrow: {grounds}"));
    let help = "review the full range; `reviewproof derive scope` writes that decision";
    claim.node.report(fault.expected(false).actual(true).help(help));
    draft
        .selected_range
        .zip(draft.full_range)
        .is_some_and(|(selected, full)| selected.value != full.value)
}

/// Checks the mode and the selected and candidate ranges. Gives the narrow range if that is reviewed.
pub(super) fn check_selection<'m>(
    draft: &PartialScope<'_>,
    mechanics: &'m Mechanics,
    full: Option<&ScopeRange>,
) -> Option<&'m ScopeRange> {
    let claims_narrow = draft.is_narrow.filter(|claim| claim.value);
    let is_first = mechanics.mode == ScopeMode::Initial;
    // A decision that is narrow in all but this flag has one fault, not one in every other field.
    let looks_narrow = |narrow: &ScopeRange| {
        draft.selected_range.is_some_and(|selected| selected.value == narrow.text)
            && draft.reasons.as_ref().is_none_or(|reasons| reasons.items.is_empty())
    };
    let narrow =
        mechanics.narrow.as_ref().filter(|narrow| claims_narrow.is_some() || looks_narrow(narrow));

    if let Some(mode) = draft.mode {
        let code =
            if narrow.is_some() { codes::NARROW_IN_INITIAL_MODE } else { codes::MODE_MISMATCH };
        mode.must_be(mechanics.mode, code, "the mode that `last_reviewed_sha` gives");
    }
    let must_be_full = |claimed: Option<At<'_, &str>>, code: Code| {
        // Repeating a faulty `full_range` is the same mistake, and has been reported.
        let claimed = claimed
            .filter(|claimed| draft.full_range.is_none_or(|full| full.value != claimed.value));
        if let Some((claimed, full)) = claimed.zip(full) {
            claimed.must_be(&*full.text, code, "the full range");
        }
    };
    let must_be_narrow = |claimed: Option<At<'_, &str>>, narrow: &ScopeRange| {
        if let Some(claimed) = claimed {
            claimed.must_be(
                &*narrow.text,
                codes::NARROW_RANGE_MISMATCH,
                "the range since the last review",
            );
        }
    };
    match (narrow, draft.is_narrow, draft.selected_range) {
        (Some(_), Some(At { value: false, .. }), Some(selected)) => {
            let fault = Diagnostic::new(
                codes::RANGE_MISMATCH,
                "the narrow range is selected, but `is_followup_narrow` is false",
            );
            selected.node.report(
                fault
                    .actual(selected.value)
                    .help("set `is_followup_narrow` to true, or review the full range"),
            );
        }
        (Some(narrow), ..) => must_be_narrow(draft.selected_range, narrow),
        (None, ..) => must_be_full(draft.selected_range, codes::RANGE_MISMATCH),
    }
    match &mechanics.narrow {
        Some(narrow) => must_be_narrow(draft.candidate_range, narrow),
        None if is_first => must_be_full(draft.candidate_range, codes::INITIAL_CANDIDATE_MISMATCH),
        None => must_be_full(draft.candidate_range, codes::UNUSABLE_CANDIDATE_MISMATCH),
    }
    narrow
}
