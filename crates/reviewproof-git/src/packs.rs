//! The pack files of an object folder, and checks of what hashing an object cannot show.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use gix::odb::pack::Bundle;
use gix::oid;
use reviewproof_core::text::quoted;
use reviewproof_core::{Error, Result, codes};

/// The path of each pack's index, even if only one of the two files is there.
pub(crate) fn index_paths(objects_folder: &Path) -> BTreeSet<PathBuf> {
    let entries = std::fs::read_dir(objects_folder.join("pack")).into_iter().flatten().flatten();
    entries
        // Git gives a pack such a name while it writes it.
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".tmp-"))
        .map(|entry| entry.path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "idx" || ending == "pack"))
        .map(|path| path.with_extension("idx"))
        .collect()
}

pub(crate) fn open(index: &Path, hash: gix::hash::Kind) -> Option<Bundle> {
    // Opening a FIFO would wait for a writer.
    let is_whole = index.is_file() && index.with_extension("pack").is_file();
    is_whole.then(|| Bundle::at(index, hash).ok())?
}

/// Fails unless each pack has an index that is intact and is its own.
pub(crate) fn check_indexes(objects_folder: &Path, hash: gix::hash::Kind) -> Result<()> {
    let is_intact = |Bundle { pack, index }: Bundle| {
        index.pack_checksum() == pack.checksum()
            && index.verify_checksum(&mut gix::progress::Discard, &AtomicBool::new(false)).is_ok()
    };
    // `git gc` may remove a pack at any moment, and that is no damage.
    let is_gone = |index: &Path| !index.exists() && !index.with_extension("pack").exists();
    let is_damaged = |index: &PathBuf| !open(index, hash).is_some_and(is_intact) && !is_gone(index);
    index_paths(objects_folder).into_iter().find(is_damaged).map_or(Ok(()), |index| {
        let pack = quoted(index.with_extension("pack").file_name().unwrap_or_default().display());
        let message = format!("the pack {pack} or its index is damaged or missing");
        let help = "rebuild the index with `git index-pack`, or clone the repository again";
        Err(Error::new(codes::UNREADABLE_REPOSITORY, message, help)
            .map_cause(|cause| cause.file(index.display())))
    })
}

/// Whether every packed copy of `id` has the checksum that its index records.
pub(crate) fn entries_are_intact(objects_folder: &Path, id: &oid) -> bool {
    let mut bundles = index_paths(objects_folder).into_iter().filter_map(|it| open(&it, id.kind()));
    bundles.all(|Bundle { pack, index }| {
        let Some(position) = index.lookup(id) else { return true };
        let (start, pack_end) = (index.pack_offset_at_index(position), pack.pack_end() as u64);
        let later = index.iter().map(|entry| entry.pack_offset).filter(|offset| *offset > start);
        let size = later.fold(pack_end, u64::min).checked_sub(start);
        size.is_some_and(|size| {
            index
                .crc32_at_index(position)
                .is_none_or(|it| it == pack.entry_crc32(start, size as usize))
        })
    })
}
