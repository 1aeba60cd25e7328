//! Which blockers the resolutions of one review name.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use super::blocker::Blocker;
use crate::artifacts::ResolvedFinding;
use crate::flagged::Place;

/// The indices of some blockers.
type Indices = BTreeSet<usize>;

/// What one resolution comes to.
pub(super) enum Named {
    These(Indices),
    /// It could mean different blockers, and so closes none.
    Ambiguous,
}

/// What each of `resolutions` names of `blockers`.
///
/// A line may count in the reviewed commit, in the one reviewed before, where the last refusal gave
/// it, or in the review that listed the blocker. One list counts in one way, so the ways that fit all
/// of it are taken, and an entry closes only what they agree on.
pub(super) fn named(blockers: &[Blocker], resolutions: &[&ResolvedFinding]) -> Vec<Named> {
    let ways: [fn(&Blocker) -> Option<&Place>; 3] =
        [Blocker::place_if_open, Blocker::place_before, Blocker::listed_place_if_recent];
    let ways = ways.map(|way| index(blockers, |blocker| way(blocker).cloned()));
    let by_id = index(blockers, |it| {
        [Some(it.id.as_str()), it.name.as_ref().map(|(id, _)| &**id)].into_iter().flatten()
    });

    let with_id = |resolution: &ResolvedFinding| {
        let mut named = by_id.get(resolution.id.as_deref()?)?.clone();
        if let Some(origin) = &resolution.origin_head_sha {
            named.retain(|index| blockers[*index].origin() == origin);
        }
        (!named.is_empty()).then_some(named)
    };
    let place = |it: &ResolvedFinding| Some(Place { path: it.path.clone()?, line: it.line?.get() });
    let places = resolutions.iter().filter(|it| with_id(it).is_none()).filter_map(|it| place(it));
    let places = Vec::from_iter(places);
    let mut fitting =
        Vec::from_iter(ways.iter().filter(|way| places.iter().all(|it| way.contains_key(it))));
    if fitting.is_empty() {
        fitting.extend(&ways);
    }

    let name = |resolution: &&ResolvedFinding| match (with_id(resolution), place(resolution)) {
        // Reviewers use their ids again.
        (Some(named), _) if named.len() > 1 && named.iter().any(|it| blockers[*it].is_open()) => {
            Named::Ambiguous
        }
        (Some(named), _) => Named::These(named),
        (None, Some(place)) => {
            let readings = fitting.iter().filter_map(|way| way.get(&place)).cloned();
            match readings.reduce(|one, other| &one & &other) {
                Some(agreed) if agreed.is_empty() => Named::Ambiguous,
                agreed => Named::These(agreed.unwrap_or_default()),
            }
        }
        (None, None) => Named::These(Indices::new()),
    };
    resolutions.iter().map(name).collect()
}

/// The blockers that have each key.
pub(super) fn index<'b, K: Eq + Hash, Keys: IntoIterator<Item = K>>(
    blockers: &'b [Blocker],
    keys: impl Fn(&'b Blocker) -> Keys,
) -> HashMap<K, Indices> {
    let mut index = HashMap::<K, Indices>::new();
    for (number, blocker) in blockers.iter().enumerate() {
        for key in keys(blocker) {
            index.entry(key).or_default().insert(number);
        }
    }
    index
}
