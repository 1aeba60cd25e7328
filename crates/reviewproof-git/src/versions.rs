//! Reading two versions of a file at about the cost of one.
//!
//! A pack stores versions as chains of deltas that start at one whole blob. gix inflates that blob
//! again for each version, and inflating is the largest part of a diff. This is only a short cut:
//! whatever it cannot read is left to gix, which also reports any damage.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use gix::objs::Kind;
use gix::odb::pack::Bundle;
use gix::odb::pack::cache::{DecodeEntry, Never, lru::StaticLinkedList};
use gix::odb::pack::data::decode::entry::ResolvedBase;
use gix::odb::pack::data::entry::Header;
use gix::odb::pack::data::{Entry, File};
use gix::zlib::Inflate;
use gix::{ObjectId, oid};
use reviewproof_core::limits;

use crate::packs;

/// Opening a pack takes time, and the small ones that fetches leave hold few pairs.
const MOST_PACKS: usize = 4;
/// Git writes no longer chain.
const MOST_DELTAS: usize = 4095;

/// The largest packs of a repository.
pub(crate) struct Packs(Vec<Bundle>);

impl Packs {
    pub(crate) fn open(objects_folder: &Path, hash: gix::hash::Kind) -> Self {
        let mut indices: Vec<_> = packs::index_paths(objects_folder)
            .into_iter()
            .filter_map(|path| Some((Reverse(path.metadata().ok()?.len()), path)))
            .collect();
        indices.sort_unstable();
        let open = |(_, path): &(_, PathBuf)| {
            let Bundle { pack, index } = packs::open(path, hash)?;
            Some(Bundle { pack: pack.with_alloc_limit_bytes(Some(limits::BLOB_BYTES)), index })
        };
        Self(indices.iter().take(MOST_PACKS).filter_map(open).collect())
    }

    /// Both blobs, if one pack derives them from the same blob.
    pub(crate) fn read_both(&self, ids: [&oid; 2], inflate: &mut Inflate) -> Option<[Vec<u8>; 2]> {
        self.0.iter().find_map(|bundle| {
            let (one, other) = (chain(bundle, ids[0])?, chain(bundle, ids[1])?);
            let is_same = |(one, other): &(&Entry, &Entry)| one.data_offset == other.data_offset;
            let shared = one.iter().zip(&other).take_while(is_same).count();
            let mut decoder = Decoder { pack: &bundle.pack, inflate };
            let fork = decoder.decode(one[..shared].last()?.clone(), &[], &mut Never)?;
            let mut version = |deltas: &[Entry]| decoder.apply(&fork, deltas);
            Some(match (&one[shared..], &other[shared..]) {
                ([], deltas) => {
                    let other = version(deltas)?;
                    [fork, other]
                }
                (deltas, []) => [version(deltas)?, fork],
                (one, other) => [version(one)?, version(other)?],
            })
        })
    }
}

impl std::fmt::Debug for Packs {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.0.iter().map(|bundle| bundle.pack.path())).finish()
    }
}

/// The entries that make the blob `id`: a whole blob, then its deltas in order.
fn chain(Bundle { pack, index }: &Bundle, id: &oid) -> Option<Vec<Entry>> {
    let mut offset = index.pack_offset_at_index(index.lookup(id)?);
    let mut chain = Vec::new();
    while chain.len() <= MOST_DELTAS {
        let entry = pack.entry(offset).ok()?;
        chain.push(entry.clone());
        match entry.header {
            Header::OfsDelta { base_distance } => {
                offset = entry.checked_base_pack_offset(base_distance)?
            }
            Header::Blob => {
                chain.reverse();
                return Some(chain);
            }
            _ => break,
        }
    }
    None
}

struct Decoder<'a> {
    pack: &'a File,
    inflate: &'a mut Inflate,
}

impl Decoder<'_> {
    /// What `deltas` make of `base`.
    fn apply(&mut self, base: &[u8], deltas: &[Entry]) -> Option<Vec<u8>> {
        let Some((first, rest)) = deltas.split_first() else { return Some(base.to_vec()) };
        // gix takes a base from its caller only for a delta that names it by id.
        let header = Header::RefDelta { base_id: ObjectId::null(self.pack.object_hash()) };
        let first = Entry { header, ..first.clone() };
        let Some(last) = rest.last() else { return self.decode(first, base, &mut Never) };
        // From the last delta, gix goes back only as far as the result that it has cached.
        let mut cache = StaticLinkedList::<1>::default();
        self.decode(first, base, &mut cache)?;
        self.decode(last.clone(), &[], &mut cache)
    }

    fn decode(
        &mut self,
        entry: Entry,
        base: &[u8],
        cache: &mut dyn DecodeEntry,
    ) -> Option<Vec<u8>> {
        let give_base = |_: &oid, out: &mut Vec<u8>| {
            out.extend_from_slice(base);
            Ok(Some(ResolvedBase::OutOfPack { kind: Kind::Blob, end: base.len() }))
        };
        let mut blob = Vec::new();
        self.pack.decode_entry(entry, &mut blob, self.inflate, &give_base, cache).ok()?;
        Some(blob)
    }
}

#[cfg(test)]
mod tests {
    use reviewproof_testkit::Scratch;

    use super::*;

    #[test]
    fn any_two_versions_in_a_pack_are_read_as_git_has_them() {
        let (repo, mut random) = (Scratch::repository(), fastrand::Rng::with_seed(1));
        let mut lines: Vec<_> = (0..200).map(|_| format!("{}\n", random.u128(..))).collect();
        let mut versions = Vec::new();
        for _ in 0..12 {
            (0..8).for_each(|_| lines[random.usize(..200)] = format!("{}\n", random.u128(..)));
            repo.commit(&[("file", &lines.concat())]);
            let id: ObjectId = repo.git(&["rev-parse", "HEAD:file"]).parse().unwrap();
            versions.push((id, lines.concat().into_bytes()));
        }
        repo.git(&["repack", "-adf", "--quiet"]);
        let fifo = repo.path().join(".git/objects/pack/stray.idx");
        assert!(!cfg!(unix) || repo.command("mkfifo").arg(fifo).status().unwrap().success());
        let packs = Packs::open(&repo.path().join(".git/objects"), gix::hash::Kind::Sha1);
        assert!(versions.iter().any(|(id, _)| chain(&packs.0[0], id).unwrap().len() > 3));

        let mut inflate = Inflate::default();
        for (one, other) in versions.iter().flat_map(|one| versions.iter().map(move |it| (one, it)))
        {
            let read = packs.read_both([&one.0, &other.0], &mut inflate);
            assert_eq!(read, Some([one.1.clone(), other.1.clone()]));
        }
        let commit: ObjectId = repo.git(&["rev-parse", "HEAD"]).parse().unwrap();
        assert_eq!(packs.read_both([&commit, &commit], &mut inflate), None);
    }
}
