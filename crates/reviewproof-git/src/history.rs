//! Merge bases.

use reviewproof_core::Result;
use reviewproof_core::git::{CommitId, GitFacts};

use crate::Repo;
use crate::objects::{Watched, commit_id, object_id, unreadable};

impl Repo {
    pub(crate) fn find_merge_bases(
        &self,
        one: &CommitId,
        other: &CommitId,
    ) -> Result<Vec<CommitId>> {
        let (first, others) = (object_id(one)?, [object_id(other)?]);
        if self.is_shallow()? {
            // Not cached: the answer changes when the clone is deepened.
            let bases = self
                .gix
                .merge_bases_many(first, &others)
                .map_err(|error| unreadable("the history", &error))?;
            return bases.iter().map(|id| commit_id(id)).collect();
        }
        let bases = self.cache.get_or_compute(("merge bases", one, other), || {
            // The commit-graph only saves time, so one that cannot be read is done without.
            let index = self.gix.commit_graph_if_enabled().ok().flatten();
            let objects = Watched::new(&self.gix.objects);
            let mut graph = gix::revwalk::Graph::new(&objects, index.as_ref());
            let bases = gix::revision::plumbing::merge_base(first, &others, &mut graph);
            objects
                .conclude("the history", bases)?
                .iter()
                .flatten()
                .map(|id| commit_id(id))
                .collect::<Result<Vec<_>>>()
        })?;
        Ok(bases.to_vec())
    }
}
