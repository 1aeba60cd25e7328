//! The blockers that are open after a branch's reviews.
//!
//! A blocker closes when its code is gone, when a review resolves it with a reason or a critic's
//! verdict, or when the tool that reported it no longer does. A later review's silence closes nothing.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use super::blocker::{Blocker, Listing, OpenBlocker, Reviewed};
use super::flagged::{self, Target};
use super::history::{History, Recorded};
use super::resolutions::{self, Named};
use crate::artifacts::findings::{self, Draft};
use crate::citation::Resolver;
use crate::faults::Faults;
use crate::git::revision::is_ancestor;
use crate::git::{CommitId, CommitRange, GitFacts};
use crate::json::Json;
use crate::pass::Evidence;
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
        faults: &Faults,
    ) -> Result<Self> {
        let mut known = Known { git, base: &change.base, blockers: Vec::new() };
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
        open.sort_by_key(|blocker| blocker.place());
        Ok(Self {
            open: open.iter().map(|blocker| blocker.describe(&change.head)).collect(),
            doubts,
        })
    }
}

/// The blockers that no judgement has closed. One whose code is gone stays, since that can come back.
struct Known<'a> {
    git: &'a dyn GitFacts,
    base: &'a CommitId,
    blockers: Vec<Blocker>,
}

impl Known<'_> {
    fn apply(&mut self, review: &Recorded, faults: &Faults) -> Result<()> {
        let json = Json::strict(review.findings.open(findings::INPUT, faults))?;
        let draft = Draft::read(json.as_ref(), None);
        let is_trusted =
            review.is_trusted && matches!(draft.recorded_soundness().evidence(), Evidence::Shown);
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

        let tree = match !listings.is_empty() && flagged::has(self.git, commit)? {
            true => flagged::if_readable(self.git.files_of(commit))?.flatten(),
            false => None,
        };
        let files = tree.as_deref().map(Resolver::new);
        let file = review.findings.path().unwrap_or(findings::INPUT);
        let review = Reviewed { commit, files: files.as_ref(), file };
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
    /// where the answer is `needed`.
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
    fn closed_by_tools(&self, draft: &Draft<'_>, commit: &CommitId) -> Result<Vec<usize>> {
        let Some(check) = draft.check.as_ref().filter(|it| !it.tools.is_empty()) else {
            return Ok(Vec::new());
        };
        // A check of a narrower range drops what the tool reports outside it.
        let checked_from = check.base.as_ref().and_then(|base| base.value.as_ref());
        if !checked_from.map_or(Ok(false), |from| is_ancestor(self.git, from, self.base))? {
            return Ok(Vec::new());
        }
        let tools: HashSet<_> = check.tools.iter().copied().collect();
        let has_run_again = |blocker: &Blocker| {
            blocker.listed_at != *commit
                && blocker.listing.tool.as_deref().is_some_and(|it| tools.contains(it))
        };
        Ok((0..self.blockers.len()).filter(|index| has_run_again(&self.blockers[*index])).collect())
    }
}

/// The `Blocking` entries of both lists, those that say the same of one place once.
fn listings(draft: &Draft<'_>) -> Vec<Listing> {
    let [findings, carried] = draft.whole_lists().unwrap_or_default();
    let entries = carried.iter().map(|it| (it, true)).chain(findings.iter().map(|it| (it, false)));
    let mut listings =
        Vec::from_iter(entries.filter_map(|(entry, is_carried)| Listing::of(entry, is_carried)));
    let mut seen = HashSet::new();
    listings.retain(|it| seen.insert((it.identity(), it.is_overruled)));
    listings
}

/// For each of the `listings` of a review of `commit`, the earlier blocker that it stands for. It
/// stands for one at most, by the surest rule that fits.
fn same_blockers(
    blockers: &[Blocker],
    listings: &[Listing],
    commit: &CommitId,
) -> Vec<Option<usize>> {
    let mut pairs =
        Pairs { blockers, listings, found: vec![None; listings.len()], taken: HashSet::new() };
    // Two reviewers of one commit may give one id to different findings.
    pairs.by(
        |it| it.name.as_ref(),
        |it| it.name.as_ref().filter(|(_, origin)| it.is_carried || origin != commit),
    );
    pairs.by(|it| Some((it.place_if_open()?, &it.listing.body)), |it| Some((&it.place, &it.body)));

    // A carried entry may have its old line, a new one, or new words.
    pairs.by(
        |it| Some((&it.listing.place, &it.listing.body)),
        |it| it.is_carried.then_some((&it.place, &it.body)),
    );
    let paths: [fn(&Blocker) -> &String; 2] = [|it| &it.place().path, |it| &it.listing.place.path];
    for path in paths {
        pairs.by(
            |it| Some((path(it), &it.listing.body)),
            |it| (it.is_carried && !it.body.is_empty()).then_some((&it.place.path, &it.body)),
        );
    }
    for place in [Blocker::place_if_open, Blocker::listed_place_if_recent] {
        pairs.by(place, |it| (it.is_carried && it.name.is_none()).then_some(&it.place));
    }
    pairs.found
}

struct Pairs<'a> {
    blockers: &'a [Blocker],
    listings: &'a [Listing],
    /// For each listing, the index of its blocker.
    found: Vec<Option<usize>>,
    taken: HashSet<usize>,
}

impl<'a> Pairs<'a> {
    /// Pairs up the blockers and the listings that are left and have the same key.
    fn by<K: Eq + Hash>(
        &mut self,
        of_blocker: impl Fn(&'a Blocker) -> Option<K>,
        of_listing: impl Fn(&'a Listing) -> Option<K>,
    ) {
        let mut candidates = resolutions::index(self.blockers, of_blocker);
        for (listing, found) in
            self.listings.iter().zip(&mut self.found).filter(|(_, it)| it.is_none())
        {
            let Some(same) = of_listing(listing).and_then(|key| candidates.get_mut(&key)) else {
                continue;
            };
            *found =
                std::iter::from_fn(|| same.pop_first()).find(|index| self.taken.insert(*index));
        }
    }
}

fn ambiguous() -> Diagnostic {
    Diagnostic::new(
        codes::INVALID_RESOLUTION,
        "the entry could mean different blockers, so it closes none",
    )
    .help("give the `id` that the gate names for the blocker")
}
