//! Searching the files of a commit.

use gix::bstr::ByteSlice;
use reviewproof_core::Result;
use reviewproof_core::git::{CommitId, GrepHit, Scan};

use crate::changes::Pair;
use crate::pathspec::Pathspecs;
use crate::{Repo, objects};

impl Repo {
    pub(crate) fn scan_files(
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
}
