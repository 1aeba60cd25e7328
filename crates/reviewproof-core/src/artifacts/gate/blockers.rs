//! The blockers that are open after a branch's reviews.
//!
//! A blocker closes when its code is gone, when a review resolves it with a reason or a critic's
//! verdict, or when the tool that reported it no longer does. A later review's silence closes nothing.

use std::collections::{BTreeSet, HashSet};

use super::blocker::{Blocker, OpenBlocker, Reviewed};
use super::flagged_lines::Sources;
use super::history::{History, Recorded};
use super::listing::{Listing, listings};
use super::relisted::same_blockers;
use super::resolutions::{self, Named};
use crate::artifacts::LinkedFiles;
use crate::artifacts::findings::{self, PartialFindings};
use crate::citation::Resolver;
use crate::faults::Faults;
use crate::findings_format::CheckRecord;
use crate::flagged::{self, Target};
use crate::git::revision::is_ancestor;
use crate::git::{CommitId, CommitRange, GitFacts};
use crate::json::Json;
use crate::order::Order;
use crate::{Diagnostic, Result, Warnings, codes};

/// What is left of a branch's blockers at its head.
pub(super) struct Blockers {
    /// In the order of their places, each with its fault.
    pub(super) open: Vec<(OpenBlocker, Diagnostic)>,
    /// Why more may be open.
    pub(super) doubts: Vec<Diagnostic>,
}

impl Blockers {
    /// Applies each review of `history` in turn. Warns in `faults` of what an earlier one failed to resolve.
    pub(super) fn follow(
        git: &dyn GitFacts,
        change: &CommitRange,
        history: &History,
        files: LinkedFiles<'_>,
        faults: &Faults,
    ) -> Result<Self> {
        let mut known = Known { git, files, base: &change.base, blockers: Vec::new() };
        let mut doubts = history.lost.clone();
        for (number, review) in history.reviews.iter().enumerate() {
            let report =
                Faults::collect(Warnings::Report, |own| known.apply(review, own).map(Some))?;
            // A record cannot be mended, so only the latest review's faults can be refused for good.
            if number + 1 == history.reviews.len() && *review.commit() == change.head {
                doubts.extend(report.diagnostics);
            } else {
                report.diagnostics.into_iter().for_each(|warning| faults.report(warning));
            }
        }
        known.follow_code(&change.head, false, true)?;

        let mut open = Vec::from_iter(known.blockers.iter().filter(|blocker| blocker.is_open()));
        open.order_by_key(|blocker| blocker.place());
        Ok(Self {
            open: open.iter().map(|blocker| blocker.describe(&change.head)).collect(),
            doubts,
        })
    }
}

/// The blockers that no judgement has closed. One whose code is gone stays, since that can come back.
struct Known<'a> {
    git: &'a dyn GitFacts,
    files: LinkedFiles<'a>,
    base: &'a CommitId,
    blockers: Vec<Blocker>,
}

impl Known<'_> {
    fn apply(&mut self, review: &Recorded, faults: &Faults) -> Result<()> {
        let json = Json::exactly(review.findings.open(findings::INPUT, faults))?;
        let draft = PartialFindings::read(json.as_ref(), None);
        let is_trusted = review.is_trusted && draft.recorded_soundness().is_shown();
        let (commit, mut listings) = (review.commit(), listings(&draft));
        listings.retain(|listing| is_trusted || !listing.is_overruled);
        let resolutions = match is_trusted && !self.blockers.is_empty() {
            true => draft.resolutions(|entry, fault| entry.report(fault)),
            false => Vec::new(),
        };

        self.blockers.iter_mut().for_each(Blocker::remember_place);
        self.follow_code(commit, is_trusted, !(listings.is_empty() && resolutions.is_empty()))?;

        let mut closed = BTreeSet::new();
        let named = resolutions::named(
            &self.blockers,
            &Vec::from_iter(resolutions.iter().map(|it| &it.value)),
        );
        for (resolution, named) in resolutions.iter().zip(named) {
            match named {
                // The judgement was on code that is gone, and does not hold if that comes back.
                Named::These(these) => {
                    closed.extend(these.into_iter().filter(|it| self.blockers[*it].is_open()))
                }
                Named::Ambiguous => resolution.node.report(ambiguous()),
            }
        }
        if is_trusted {
            closed.extend(self.closed_by_tools(&draft, commit)?);
        }

        let tree = review.files(self.git)?;
        let sources = match &tree {
            Some(tree) => Sources::Commit(Resolver::new(&**tree)),
            None => Sources::kept(review.kept_lines(self.files)?.as_ref()),
        };
        let file = review.findings.path().unwrap_or(findings::INPUT);
        let review = Reviewed { commit, sources: &sources, file };
        let (mut new, earlier) = (Vec::new(), same_blockers(&self.blockers, &listings, commit));
        for (listing, earlier) in listings.into_iter().zip(earlier) {
            match (earlier, listing.is_overruled) {
                (Some(index), true) => drop(closed.insert(index)),
                (Some(index), false) => {
                    closed.remove(&index);
                    self.blockers[index].relist(listing, &review)?;
                }
                (None, true) => {}
                (None, false) => new.push(Blocker::new(listing, &review)?),
            }
        }

        let earlier = std::mem::take(&mut self.blockers).into_iter().enumerate();
        let kept = earlier.filter(|(index, _)| !closed.contains(index)).map(|(_, blocker)| blocker);
        self.blockers = kept.chain(new).collect();
        Ok(())
    }

    /// Looking for code that is gone costs a diff for each commit that it went in, so it is done only
    /// where the answer is needed.
    fn follow_code(
        &mut self,
        commit: &CommitId,
        is_reviewed: bool,
        is_gone_needed: bool,
    ) -> Result<()> {
        let code = self.blockers.iter_mut().flat_map(|blocker| &mut blocker.code);
        let code = code.filter(|code| is_gone_needed || !code.is_gone());
        flagged::follow(self.git, code, &Target { commit, is_reviewed, base: self.base })
    }

    /// The blockers of each tool that has run again, on another commit and for the whole branch. Those
    /// that it still reports are listed again.
    fn closed_by_tools(
        &self,
        draft: &PartialFindings<'_>,
        commit: &CommitId,
    ) -> Result<Vec<usize>> {
        let Some(check) = draft.check.as_ref().filter(|it| !it.tools.is_empty()) else {
            return Ok(Vec::new());
        };
        // For a narrower range, the tool may have read fewer files.
        let checked_from = check.base.as_ref().and_then(|base| base.value.as_ref());
        if !checked_from.map_or(Ok(false), |from| is_ancestor(self.git, from, self.base))? {
            return Ok(Vec::new());
        }
        let tools: HashSet<_> = check.tools.iter().copied().collect();
        let dropped: HashSet<_> = check.dropped.iter().collect();
        let is_cleared = |blocker: &Blocker| {
            let Listing { tool: Some(tool), why, place, .. } = &blocker.listing else {
                return false;
            };
            // It may have been dropped for a suppression that the change adds, or for a stale path.
            let is_reported = [place, blocker.place()]
                .iter()
                .any(|it| dropped.contains(&CheckRecord::digest_of(tool, &it.path, why)));
            blocker.listed_at != *commit && tools.contains(tool.as_str()) && !is_reported
        };
        Ok((0..self.blockers.len()).filter(|index| is_cleared(&self.blockers[*index])).collect())
    }
}

fn ambiguous() -> Diagnostic {
    Diagnostic::new(
        codes::INVALID_RESOLUTION,
        "the entry could mean different blockers, so it closes none",
    )
    .help("give the `id` that the gate names for the blocker")
}
