//! Which commit a revision names. It is never cached.
//!
//! gix would follow `~` and `^` through objects that it has not hashed, and knows only one object
//! folder. So names and steps to parents are resolved here, and gix gets the rarer forms.

use gix::bstr::ByteSlice;
use gix::hash::Prefix;
use gix::objs::{CommitRefIter, Kind, TagRefIter};
use gix::revision::plumbing::Spec;
use gix::{ObjectId, oid};
use reviewproof_core::Result;
use reviewproof_core::git::CommitId;
use reviewproof_core::text::quoted;

use crate::Repo;
use crate::objects::{self, commit_id, damaged, missing, unreadable};

/// Take the parent with this number, from 1, so many times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Step {
    parent: usize,
    times: usize,
}

/// `main~2^2` as a name and its steps. With any other suffix, all of `revision` is the name.
fn split_steps(revision: &str) -> (&str, Vec<Step>) {
    let (name, mut rest) = revision.split_at(revision.find(['~', '^']).unwrap_or(revision.len()));
    let mut steps = Vec::new();
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix("^{}").or(rest.strip_prefix("^{commit}")) {
            rest = after;
            continue;
        }
        let Some(after) = rest.strip_prefix(['~', '^']) else { return (revision, Vec::new()) };
        let (digits, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len()));
        let number = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(usize::MAX) };
        steps.push(match rest.starts_with('~') || number == 0 {
            true => Step { parent: 1, times: number },
            false => Step { parent: number, times: 1 },
        });
        rest = after;
    }
    (name, steps)
}

impl Repo {
    pub(crate) fn resolve_revision(&self, revision: &str) -> Result<Option<CommitId>> {
        let searches_messages = revision.starts_with(":/") || revision.contains("^{/");
        let (name, steps) =
            if searches_messages { (revision, Vec::new()) } else { split_steps(revision) };
        let is_full_id = name.len() == self.objects.hash().len_in_hex();
        let commit = match ObjectId::from_hex(name.as_bytes()).ok().filter(|_| is_full_id) {
            Some(id) => self.commit_with_id(id)?,
            None if name == "HEAD" && self.empty_root.is_some() => self.empty_root,
            None if searches_messages || self.has_reftable() => self.commit_from_git(name)?,
            None => self.commit_named(name)?,
        };
        let Some(mut commit) = commit else { return Ok(None) };
        for Step { parent, times } in steps {
            for _ in 0..times {
                let Some(next) = self.parents(&commit)?.get(parent - 1).copied() else {
                    return Ok(None);
                };
                commit = next;
            }
        }
        commit_id(&commit).map(Some)
    }

    fn commit_with_id(&self, id: ObjectId) -> Result<Option<ObjectId>> {
        match self.objects.find(&id, &mut Vec::new())? {
            Some(Kind::Commit) => Ok(Some(id)),
            Some(_) => self.peel(id),
            None => self.no_id_like(id.into()),
        }
    }

    fn commit_from_git(&self, name: &str) -> Result<Option<ObjectId>> {
        let why = format!("to resolve {}", quoted(name));
        let id =
            self.ask_git(&why, &["rev-parse", "--verify", "--quiet", "--end-of-options", name])?;
        id.and_then(|id| ObjectId::from_hex(id.trim()).ok())
            .map_or_else(|| self.nothing_found(), |id| self.peel(id))
    }

    fn commit_named(&self, name: &str) -> Result<Option<ObjectId>> {
        if let Some(id) = self.ref_target(name) {
            return self.peel(id);
        }
        if name.len() < self.objects.hash().len_in_hex()
            && let Ok(prefix) = Prefix::from_hex(name)
        {
            let peeled = self.objects.starting_with(prefix)?.into_iter().map(|id| self.peel(id));
            let commits = peeled.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
            return if let [only] = *commits { Ok(Some(only)) } else { self.no_id_like(prefix) };
        }
        match self.gix.rev_parse(name).map(|spec| spec.detach()) {
            Ok(Spec::Include(id)) => self.peel(id),
            Err(error)
                if error.is_corrupted()
                    || error.is_permission_denied()
                    || error.is_resource_exhausted() =>
            {
                Err(unreadable(quoted(name), &error))
            }
            Ok(_) | Err(_) => self.nothing_found(),
        }
    }

    /// Anyone can make up an id, so its absence is damage only if something else shows that.
    fn no_id_like(&self, prefix: Prefix) -> Result<Option<ObjectId>> {
        if let Some(id) = self.ref_target_like(prefix)? {
            self.peel(id)?;
        }
        self.nothing_found()
    }

    fn nothing_found(&self) -> Result<Option<ObjectId>> {
        self.objects.require_whole_indexes().map(|()| None)
    }

    /// The commit that `id`, which must exist, is or tags.
    fn peel(&self, mut id: ObjectId) -> Result<Option<ObjectId>> {
        let mut buffer = Vec::new();
        loop {
            match self.objects.find(&id, &mut buffer)?.ok_or_else(|| missing(&id))? {
                Kind::Commit => return Ok(Some(id)),
                Kind::Tag => {
                    let target = TagRefIter::from_bytes(&buffer, id.kind()).target_id();
                    id = target.map_err(|error| damaged(&id, error))?;
                }
                Kind::Tree | Kind::Blob => return Ok(None),
            }
        }
    }

    /// As in Git, a commit at the edge of a shallow clone has none.
    fn parents(&self, commit: &oid) -> Result<Vec<ObjectId>> {
        let mut buffer = Vec::new();
        let data = objects::read(&self.objects, commit, Kind::Commit, &mut buffer)?;
        if self.shallow_commits()?.iter().any(|edge| *edge == commit) {
            return Ok(Vec::new());
        }
        Ok(CommitRefIter::from_bytes(data, commit.kind()).parent_ids().collect())
    }
}
