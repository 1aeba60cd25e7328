//! A narrow review covers only what is new, so it stands on the reviews before it.

use super::summaries::Summaries;
use crate::artifacts::summary::{Review, Rules};
use crate::faults::Faults;
use crate::git::CommitId;
use crate::pass::Evidence;
use crate::{Diagnostic, Result, Warnings, codes, limits};

const REVIEW_IN_FULL: &str = "review the whole branch: derive its scope without `--last-reviewed`";

pub(super) struct Chain<'a> {
    pub(super) summaries: &'a Summaries<'a>,
    /// What each of them is held to.
    pub(super) rules: Rules<'a>,
}

impl Chain<'_> {
    /// Whether `latest` is a full review, or leads back to one through sound reviews.
    pub(super) fn covers_the_branch(&self, latest: &Review) -> Result<Evidence> {
        let (mut commit, mut since) = (latest.scope.full.head.clone(), latest.narrow_since());
        for _ in 0..=limits::NARROW_REVIEWS {
            let Some(earlier) = since else { return Ok(Evidence::Shown) };
            if earlier == commit {
                return Ok(missing(format!(
                    "the narrow review of `{commit}` has replaced the one that it follows"
                )));
            }
            match self.sound_review_of(&earlier)? {
                Ok(review) => (commit, since) = (earlier, review.narrow_since()),
                Err(lacking) => return Ok(lacking),
            }
        }
        let limit = limits::NARROW_REVIEWS;
        Ok(missing(format!("the chain is past the limit of {limit} narrow reviews")))
    }

    fn sound_review_of(&self, commit: &CommitId) -> Result<Result<Review, Evidence>> {
        let Ok(summary) = self.summaries.of(commit, "it")? else {
            return Ok(Err(missing(format!(
                "a narrow review starts at `{commit}`, which has no single approval summary on this branch"
            ))));
        };
        let report = Faults::collect(Warnings::Ignore, |it| self.rules.run(&summary, commit, it))?;
        let faults = match report.result {
            Some(review) if review.soundness.is_shown() => return Ok(Ok(review)),
            Some(review) => {
                let gaps = review.soundness.evidence().into_faults().into_iter();
                gaps.map(|gap| gap.file(summary.path().unwrap_or_default())).collect()
            }
            None => report.diagnostics,
        };
        Ok(Err(Evidence::Lacking(faults.into_iter().map(|it| invalid(commit, it)).collect())))
    }
}

fn missing(message: String) -> Evidence {
    Evidence::Lacking(vec![
        Diagnostic::new(codes::EARLIER_REVIEW_MISSING, message).help(REVIEW_IN_FULL),
    ])
}

fn invalid(commit: &CommitId, fault: Diagnostic) -> Diagnostic {
    let message = format!("the earlier review of `{commit}` does not hold: {}", fault.message);
    Diagnostic { message, ..fault.recoded(codes::EARLIER_REVIEW_INVALID) }.help(REVIEW_IN_FULL)
}
