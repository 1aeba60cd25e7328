//! The facts for validating an issue.

use gix::bstr::ByteSlice;
use gix::prelude::ObjectIdExt;
use reviewproof_core::Result;
use reviewproof_core::git::{CommitId, Tree};
use reviewproof_core::issue::{GrepHit, IssueFacts, LoggedCommit, Scan};

use crate::changes::Pair;
use crate::pathspec::Pathspecs;
use crate::{Repo, objects};

const ORIGIN: &str = "origin";

impl IssueFacts for Repo {
    fn origin_url(&self) -> Option<String> {
        self.remote_url(ORIGIN)
    }

    fn expanded_origin_url(&self) -> Option<String> {
        self.expanded_remote_url(ORIGIN)
    }

    fn origin_head(&self) -> Result<Option<String>> {
        self.remote_head(ORIGIN)
    }

    fn abbreviate(&self, commit: &CommitId) -> Result<String> {
        Ok(objects::object_id(commit)?.attach(&self.gix).shorten_or_id().to_string())
    }

    fn files(&self, commit: &CommitId) -> Result<Box<dyn Tree + '_>> {
        Ok(Box::new(self.tree(commit)?))
    }

    fn scan(
        &self,
        commit: &CommitId,
        paths: &[String],
        scan: &Scan<'_>,
    ) -> Result<Vec<Vec<GrepHit>>> {
        let store = &self.objects;
        let selected =
            Pathspecs::new(paths)?.changes(store, (None, objects::root_tree(store, commit)?))?;
        let files: Vec<_> =
            selected.iter().filter_map(Pair::new_side).filter(|file| file.is_regular()).collect();
        let mut hits = Vec::with_capacity(files.len());
        while hits.len() < files.len() {
            hits.extend(self.map_batch(&files[hits.len()..], |reader, file| {
                let content = reader.read(&file.id)?;
                let hits = scan(&file.path.to_str_lossy(), &content, file.is_binary(&content))?;
                let size = hits.iter().map(|hit| hit.text.len()).sum();
                Ok((hits, size))
            })?);
        }
        Ok(hits)
    }

    fn log(&self, tip: &CommitId, since: i64, paths: &[String]) -> Result<Vec<LoggedCommit>> {
        self.log_since(tip, since, paths)
    }
}
