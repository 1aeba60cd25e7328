//! `git log --since`, with Git's default simplification of history.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use gix::ObjectId;
use gix::objs::{CommitRef, Kind};
use reviewproof_core::git::CommitId;
use reviewproof_core::git::LoggedCommit;
use reviewproof_core::{Error, Result, codes};

use crate::Repo;
use crate::objects::{self, commit_id, damaged, object_id};
use crate::pathspec::Pathspecs;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Commit {
    id: ObjectId,
    time: i64,
    tree: ObjectId,
    parents: Vec<ObjectId>,
    message: String,
}

impl Repo {
    fn commit(&self, id: ObjectId) -> Result<Commit> {
        let mut buffer = Vec::new();
        let data = objects::read(&self.objects, &id, Kind::Commit, &mut buffer)?;
        let commit = CommitRef::from_bytes(data, id.kind()).map_err(|error| damaged(&id, error))?;
        // Git reads a broken date as 1970, too.
        let time = commit.time().map_or(0, |time| time.seconds);
        let (parents, message) = (commit.parents().collect(), commit.message.to_string());
        Ok(Commit { id, time, tree: commit.tree(), parents, message })
    }

    pub(crate) fn first_line_of(&self, commit: &CommitId) -> Result<String> {
        let Commit { message, .. } = self.commit(object_id(commit)?)?;
        Ok(message.lines().next().unwrap_or_default().to_owned())
    }

    pub(crate) fn time_of(&self, commit: &CommitId) -> Result<i64> {
        Ok(self.commit(object_id(commit)?)?.time)
    }

    pub(crate) fn log_since(
        &self,
        tip: &CommitId,
        since: i64,
        paths: &[String],
    ) -> Result<Vec<LoggedCommit>> {
        let mut pathspecs = (!paths.is_empty()).then(|| Pathspecs::new(paths)).transpose()?;
        let shallow = self.shallow_commits()?;
        let tip = self.commit(object_id(tip)?)?;
        let (mut seen, mut log) = (HashSet::from([tip.id]), Vec::new());
        // The newest comes first, and among equals the one that was found first.
        let mut queue = BinaryHeap::from([(tip.time, Reverse(0), tip)]);
        while let Some((_, _, commit)) = queue.pop().filter(|(time, ..)| *time >= since) {
            if shallow.contains(&commit.id) {
                let message = "this shallow clone ends within the time that was asked about";
                return Err(Error::new(
                    codes::SHALLOW_CLONE,
                    message,
                    "run `git fetch --unshallow`",
                ));
            }
            let parents =
                commit.parents.iter().map(|id| self.commit(*id)).collect::<Result<_>>()?;
            let (is_shown, followed) = match &mut pathspecs {
                Some(pathspecs) => self.simplify(&commit, parents, pathspecs)?,
                None => (true, parents),
            };
            for parent in followed {
                if seen.insert(parent.id) {
                    queue.push((parent.time, Reverse(seen.len()), parent));
                }
            }
            if is_shown {
                log.push(LoggedCommit::new(commit_id(&commit.id)?, commit.time, commit.message));
            }
        }
        Ok(log)
    }

    /// Whether `commit` is shown, and the parents to follow. If it has the files of one parent, it is
    /// not shown, and only that parent is followed.
    fn simplify(
        &self,
        commit: &Commit,
        mut parents: Vec<Commit>,
        pathspecs: &mut Pathspecs,
    ) -> Result<(bool, Vec<Commit>)> {
        let mut differs_from = |tree| {
            Ok::<_, Error>(!pathspecs.changes(&self.objects, (tree, commit.tree))?.is_empty())
        };
        for index in 0..parents.len() {
            if !differs_from(Some(parents[index].tree))? {
                return Ok((false, vec![parents.swap_remove(index)]));
            }
        }
        Ok((!parents.is_empty() || differs_from(None)?, parents))
    }
}
