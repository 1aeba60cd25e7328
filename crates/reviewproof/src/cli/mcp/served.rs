//! What the agent has been shown of each change. An approval rests on this, not on its word.

use std::collections::{BTreeMap, BTreeSet};

use reviewproof_core::text::listed;
use serde::{Deserialize, Serialize};

/// One listing of a committed change.
#[derive(Serialize, Deserialize)]
pub(super) struct Listing {
    /// The ids of its merge base and its head.
    pub(super) range: (String, String),
    /// The commit before which it shows nothing.
    pub(super) since: Option<String>,
    /// The files that may be source, and that it lacks though the base does not leave them out.
    pub(super) unseen: BTreeSet<String>,
}

/// How much of a change has been served.
#[derive(Serialize, Deserialize)]
pub(super) enum Coverage {
    Whole,
    Since(String),
    /// Too little, for this reason.
    Lacking(String),
}

/// By range and by `since`: the files that every listing has lacked.
#[derive(Default)]
pub(super) struct Served(BTreeMap<(String, String), BTreeMap<Option<String>, BTreeSet<String>>>);

impl Served {
    /// Notes that the last page of `listing` is served. Only the page before names a page, so all are.
    pub(super) fn add(&mut self, Listing { range, since, unseen }: Listing) {
        let earlier = self.0.entry(range).or_default().entry(since);
        earlier.and_modify(|earlier| earlier.retain(|it| unseen.contains(it))).or_insert(unseen);
    }

    pub(super) fn coverage(&self, range: &(String, String)) -> Coverage {
        let listings = || self.0.get(range).into_iter().flatten();
        match (listings().find(|(_, unseen)| unseen.is_empty()), listings().next()) {
            (Some((None, _)), _) => Coverage::Whole,
            (Some((Some(since), _)), _) => Coverage::Since(since.clone()),
            (None, Some((_, unseen))) => {
                Coverage::Lacking(format!("`prepare` has not shown {}", listed(unseen)))
            }
            (None, None) => Coverage::Lacking(
                "`prepare` had not served every page of this head and base when it was checked"
                    .to_owned(),
            ),
        }
    }
}
