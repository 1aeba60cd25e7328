//! The entries of the index that Git does not compare with the disk: those outside a sparse checkout,
//! and those marked `skip-worktree` or `assume-unchanged`.

use std::collections::HashSet;

use gix::bstr::{BStr, BString, ByteSlice};
use gix::index::entry::{Flags, Stat};
use gix::index::{Entry, File};
use reviewproof_core::Result;

use crate::Repo;
use crate::changes::{Changes, Pair};

const UNWATCHED: Flags = Flags::SKIP_WORKTREE.union(Flags::ASSUME_VALID);

impl Repo {
    /// In a sparse checkout, Git watches any file that is on disk again. gix does not.
    pub(crate) fn watch_present_files(
        &self,
        index: &mut File,
        config: &gix::config::Snapshot<'_>,
    ) -> Result<()> {
        let is_set = |key| config.boolean(key) == Some(true);
        if !is_set("core.sparseCheckout") || is_set("sparse.expectFilesOutsideOfPatterns") {
            return Ok(());
        }
        self.expand_present_folders(index)?;
        for (entry, path) in index.entries_mut_with_paths() {
            if entry.flags.contains(Flags::SKIP_WORKTREE) && self.on_disk(path).is_some() {
                entry.flags.remove(Flags::SKIP_WORKTREE);
            }
        }
        Ok(())
    }

    /// A sparse index has one entry for a whole folder.
    fn expand_present_folders(&self, index: &mut File) -> Result<()> {
        let mut folders = Vec::new();
        index.remove_entries(|_, path, entry| {
            let is_present = entry.mode.is_sparse() && self.on_disk(path).is_some();
            folders.extend(is_present.then(|| (path.to_owned(), entry.id)));
            is_present
        });
        for (folder, tree) in folders {
            let files = Changes::between_trees(&self.objects, (None, tree), false, &|_| true)?;
            for file in files.pairs.iter().filter_map(Pair::new_side) {
                let path = BString::from([&folder[..], &file.path].concat());
                let (flags, mode) =
                    (Flags::SKIP_WORKTREE, gix::objs::tree::EntryMode::from(file.kind));
                index.dangerously_push_entry(
                    Stat::default(),
                    file.id,
                    flags,
                    mode.into(),
                    path.as_bstr(),
                );
            }
        }
        index.sort_entries();
        Ok(())
    }
}

/// Takes the unwatched entries out of `index`, and gives their paths. gix would not look for new files
/// in a folder that has no others.
pub(crate) fn remove_unwatched(index: &mut File) -> HashSet<BString> {
    // Git reads these from the index when they are not on disk.
    let has_rules =
        |path: &BStr| path.ends_with(b".gitignore") || path.ends_with(b".gitattributes");
    let mut paths = HashSet::new();
    index.remove_entries(|_, path, entry: &mut Entry| {
        let is_removed = entry.flags.intersects(UNWATCHED) && !has_rules(path);
        paths.extend(is_removed.then(|| path.to_owned()));
        is_removed
    });
    paths
}
