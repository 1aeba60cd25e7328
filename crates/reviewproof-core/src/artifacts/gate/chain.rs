//! A narrow review covers only what is new, so it stands on the reviews before it.

use super::blockers::OpenBlockers;
use super::summaries::Summaries;
use crate::artifacts::summary::Review;
use crate::artifacts::{LinkedFiles, SummaryInputs, TerminalState};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts};
use crate::{Diagnostic, Pattern, Result, Warnings, codes, limits};

const REVIEW_IN_FULL: &str = "review the whole branch: derive its scope without `--last-reviewed`";

pub(super) struct Chain<'a> {
    pub(super) git: &'a dyn GitFacts,
    pub(super) faults: &'a Faults,
    pub(super) summaries: &'a Summaries<'a>,
    pub(super) files: LinkedFiles<'a>,
    pub(super) configured_path_pattern: Option<&'a Pattern>,
}

impl Chain<'_> {
    /// Warns of a link that is missing or invalid, and of each blocker that a later review dropped.
    pub(super) fn check(&self, latest: &Review) -> Result<()> {
        let mut earlier: Vec<Review> = Vec::new();
        while let Some(review) = self.review_before(earlier.last().unwrap_or(latest), latest)? {
            if earlier.len() == limits::NARROW_REVIEWS {
                let limit = limits::NARROW_REVIEWS;
                self.missing(format!("the chain is past the limit of {limit} narrow reviews"));
                break;
            }
            earlier.push(review);
        }
        if earlier.is_empty() {
            return Ok(());
        }
        let mut open = OpenBlockers::default();
        for review in earlier.iter().rev().chain([latest]) {
            open.follow(review, self.faults)?;
        }
        open.into_faults().for_each(|fault| self.faults.report(fault));
        Ok(())
    }

    /// The sound review that `later` follows up. There is none if `later` is full, or after a warning.
    fn review_before(&self, later: &Review, latest: &Review) -> Result<Option<Review>> {
        let Some(commit) = &later.narrow_since else { return Ok(None) };
        if *commit == later.head {
            self.missing(format!(
                "the narrow review of `{commit}` has replaced the one that it follows"
            ));
            return Ok(None);
        }
        let Ok(summary) = self.summaries.of(commit, "it")? else {
            self.missing(format!(
                "a narrow review starts at `{commit}`, which has no single approval summary on this branch"
            ));
            return Ok(None);
        };
        let inputs = SummaryInputs {
            base_ref: Some(&latest.base_ref),
            configured_path_pattern: self.configured_path_pattern.cloned(),
            ..SummaryInputs::new(&summary, commit)
        };
        let report = Faults::collect(Warnings::Ignore, |it| inputs.run(self.git, it, self.files))?;
        for fault in report.diagnostics {
            self.faults.report(invalid(commit, fault));
        }
        let Some(review) = report.result else { return Ok(None) };
        let Some(gap) = gap_in(&review) else { return Ok(Some(review)) };
        let fault = Diagnostic::new(codes::EARLIER_REVIEW_INVALID, gap);
        self.faults.report(invalid(commit, fault.file(summary.path().unwrap_or_default())));
        Ok(None)
    }

    fn missing(&self, message: String) {
        let fault = Diagnostic::new(codes::EARLIER_REVIEW_MISSING, message);
        self.faults.report(fault.help(REVIEW_IN_FULL));
    }
}

/// Why a review whose files are valid does not vouch for all of its range.
fn gap_in(Review { approval, .. }: &Review) -> Option<&'static str> {
    match (approval.terminal_state, approval.counts.incomplete_topical_count) {
        (TerminalState::Invalid, _) => Some("it is marked as invalid"),
        (_, Some(1..)) => Some("one of its topical reviews did not finish"),
        _ => None,
    }
}

fn invalid(commit: &CommitId, fault: Diagnostic) -> Diagnostic {
    let message = format!("the earlier review of `{commit}` does not hold: {}", fault.message);
    Diagnostic { message, ..fault.recoded(codes::EARLIER_REVIEW_INVALID) }.help(REVIEW_IN_FULL)
}
