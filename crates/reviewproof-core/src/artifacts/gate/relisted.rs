//! Which earlier blockers a review lists again.

use std::collections::HashSet;
use std::hash::Hash;

use super::blocker::Blocker;
use super::listing::Listing;
use super::resolutions;
use crate::git::CommitId;

/// For each of the `listings` of a review of `commit`, the earlier blocker that it stands for. It
/// stands for one at most, by the surest rule that fits.
pub(super) fn same_blockers(
    blockers: &[Blocker],
    listings: &[Listing],
    commit: &CommitId,
) -> Vec<Option<usize>> {
    let mut pairs =
        Pairs { blockers, listings, found: vec![None; listings.len()], taken: HashSet::new() };
    // Two reviewers of one commit may give one id to different findings, which then only their words tell apart.
    let named = resolutions::index(blockers, |it| it.name.as_ref());
    let is_of_earlier =
        |it: &Listing| it.is_carried || it.name.as_ref().is_some_and(|name| name.1 != *commit);
    pairs.by(
        |it| it.name.as_ref().filter(|name| named[name].len() == 1),
        |it| it.name.as_ref().filter(|_| is_of_earlier(it)),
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
