//! Merge bases.

use std::cell::{Cell, RefCell};
use std::convert::Infallible;

use gix::objs::{CommitRefIter, Data, Find, Kind};
use gix::revision::plumbing::merge_base::Flags;
use gix::revwalk::graph::Commit;
use gix::{ObjectId, oid};
use reviewproof_core::git::CommitId;
use reviewproof_core::{Error, Result};

use crate::Repo;
use crate::objects::{self, commit_id, missing, object_id, unreadable};
use crate::store::Objects;

/// Verifying this many entries of a commit-graph takes about as long as reading one commit.
const GRAPH_ENTRIES_PER_READ: u32 = 32;

type Graph<'a> = gix::revwalk::Graph<'a, 'a, Commit<Flags>>;

impl Repo {
    pub(crate) fn find_merge_bases(
        &self,
        one: &CommitId,
        other: &CommitId,
    ) -> Result<Vec<CommitId>> {
        let tips = [object_id(one)?, object_id(other)?];
        let edge = self.shallow_commits()?;
        if !edge.is_empty() {
            // Not cached: the answer changes when the clone is deepened.
            let cut_off = self.parents_of(&edge)?;
            return Walk { cut_off: &cut_off, ..Walk::new(&self.objects) }.merge_bases(tips, None);
        }
        let bases = self.cache.get_or_compute(("merge bases", one, other), || {
            // The commit-graph only saves time, so one that cannot be trusted is done without.
            let Some(index) = self.gix.commit_graph_if_enabled().ok().flatten() else {
                return Walk::new(&self.objects).merge_bases(tips, None);
            };
            let short_walk = Walk::new(&self.objects);
            short_walk.reads_left.set(index.num_commits() / GRAPH_ENTRIES_PER_READ);
            short_walk.merge_bases(tips, None).or_else(|_| {
                let is_intact = index.verify_integrity(|_| Ok::<_, Infallible>(())).is_ok();
                Walk::new(&self.objects).merge_bases(tips, is_intact.then_some(&index))
            })
        })?;
        Ok(bases.to_vec())
    }

    /// The commits at the edge of a shallow clone.
    pub(crate) fn shallow_commits(&self) -> Result<Vec<ObjectId>> {
        let edge = self.gix.shallow_commits();
        let edge = edge.map_err(|error| unreadable("the list of shallow commits", &error))?;
        Ok(edge.iter().flat_map(|edge| edge.iter().copied()).collect())
    }

    fn parents_of(&self, commits: &[ObjectId]) -> Result<Vec<ObjectId>> {
        let (mut parents, mut buffer) = (Vec::new(), Vec::new());
        for id in commits {
            if self.objects.find(id, &mut buffer)? == Some(Kind::Commit) {
                parents.extend(CommitRefIter::from_bytes(&buffer, id.kind()).parent_ids());
            }
        }
        Ok(parents)
    }
}

/// Gives commits to gix, which would end a walk quietly at one that is absent. This keeps the first
/// failure, so that damage is never taken for an answer.
struct Walk<'a> {
    objects: &'a Objects,
    /// The commits that a shallow clone may lack.
    cut_off: &'a [ObjectId],
    reads_left: Cell<u32>,
    failure: RefCell<Option<Error>>,
}

impl<'a> Walk<'a> {
    fn new(objects: &'a Objects) -> Self {
        Self { objects, cut_off: &[], reads_left: Cell::new(u32::MAX), failure: RefCell::default() }
    }

    fn merge_bases(
        &self,
        [one, other]: [ObjectId; 2],
        index: Option<&gix::commitgraph::Graph>,
    ) -> Result<Vec<CommitId>> {
        let mut graph = Graph::new(self, index);
        let bases = match first_parent_ancestor(&mut graph, [one, other]) {
            Some(ancestor) => Ok(vec![ancestor]),
            None => gix::revision::plumbing::merge_base(one, &[other], &mut graph)
                .map(|bases| bases.into_iter().flatten().collect()),
        };
        self.failure.take().map_or(Ok(()), Err)?;
        let bases = bases.map_err(|error| unreadable("the history", &error))?;
        bases.iter().map(|id| commit_id(id)).collect()
    }

    fn read(&self, id: &oid, buffer: &mut Vec<u8>) -> Result<Option<Kind>> {
        let reads_left = self.reads_left.get().checked_sub(1);
        self.reads_left.set(reads_left.ok_or_else(|| objects::internal("the walk is too long"))?);
        match self.objects.find(id, buffer)? {
            None if !self.cut_off.iter().any(|absent| *absent == id) => Err(missing(id)),
            found => Ok(found),
        }
    }
}

impl Find for Walk<'_> {
    fn try_find<'b>(&self, id: &oid, buffer: &'b mut Vec<u8>) -> gix::Result<Option<Data<'b>>> {
        let kind = self.read(id, buffer).unwrap_or_else(|error| {
            self.failure.borrow_mut().get_or_insert(error);
            None
        });
        Ok(kind.map(|kind| Data { kind, object_hash: id.kind(), data: buffer }))
    }
}

/// The older tip, if the first parents of the newer lead to it. It is then the only merge base, and
/// no branch that was merged on the way need be read. If not, `graph` keeps what was read.
fn first_parent_ancestor(graph: &mut Graph<'_>, tips: [ObjectId; 2]) -> Option<ObjectId> {
    let mut read = |id| {
        let commit = graph.get_or_insert_full_commit(id, |_| ()).ok()??;
        Some((commit.commit_time, commit.parents.first().copied()))
    };
    let [one, other] = [(read(tips[0])?.0, tips[0]), (read(tips[1])?.0, tips[1])];
    let ((oldest, ancestor), (_, mut id)) =
        if one.0 <= other.0 { (one, other) } else { (other, one) };
    while id != ancestor {
        id = read(id).filter(|(time, _)| *time >= oldest)?.1?;
    }
    Some(ancestor)
}
