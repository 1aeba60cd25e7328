//! Reading blobs, so that one that two steps need is inflated once.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use gix::objs::Kind;
use gix::zlib::Inflate;
use gix::{ObjectId, oid};
use reviewproof_core::{Result, limits};

use crate::objects;
use crate::store::{Objects, has_id};
use crate::versions::Packs;

/// What the readers of one call share.
#[derive(Debug, Default)]
pub(crate) struct Kept {
    shelf: Mutex<Shelf>,
    packs: OnceLock<Packs>,
}

/// The blobs that a later step is likely to want, up to [`limits::CACHE_BYTES`].
#[derive(Debug, Default)]
struct Shelf {
    blobs: HashMap<ObjectId, Vec<u8>>,
    bytes: usize,
}

impl Kept {
    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's way to the blobs.
pub(crate) struct Reader<'a> {
    objects: &'a Objects,
    kept: &'a Kept,
    inflate: RefCell<Option<Inflate>>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(objects: &'a Objects, kept: &'a Kept) -> Self {
        Self { objects, kept, inflate: RefCell::default() }
    }

    /// Its content. One that was kept is handed over, not copied, and is no longer kept.
    pub(crate) fn read(&self, id: &oid) -> Result<Vec<u8>> {
        let mut shelf = self.kept.shelf();
        if let Some(blob) = shelf.blobs.remove(id) {
            shelf.bytes -= blob.len();
            return Ok(blob);
        }
        drop(shelf);
        let mut blob = Vec::new();
        objects::read(self.objects, id, Kind::Blob, &mut blob)?;
        Ok(blob)
    }

    /// Two versions of a file, if that is faster than reading each.
    pub(crate) fn read_both(&self, ids: [&oid; 2]) -> Option<[Vec<u8>; 2]> {
        if ids.iter().any(|id| self.kept.shelf().blobs.contains_key(*id)) {
            return None;
        }
        let open = || Packs::open(self.objects.own_folder(), self.objects.hash());
        let packs = self.kept.packs.get_or_init(open);
        let blobs = packs.read_both(ids, self.inflate.borrow_mut().get_or_insert_default())?;
        blobs.iter().zip(ids).all(|(blob, id)| has_id(Kind::Blob, blob, id)).then_some(blobs)
    }

    /// Leaves `blob` for the next step that reads `id`, if there is room.
    pub(crate) fn keep(&self, id: &oid, mut blob: Vec<u8>) {
        // Applying a delta leaves room for two.
        blob.shrink_to_fit();
        let (mut shelf, size) = (self.kept.shelf(), blob.len());
        if shelf.bytes + size <= limits::CACHE_BYTES
            && shelf.blobs.insert(id.to_owned(), blob).is_none()
        {
            shelf.bytes += size;
        }
    }

    /// The size that it claims to have, without reading it.
    pub(crate) fn claimed_size(&self, id: &oid) -> Result<u64> {
        self.objects.claimed_size(id)
    }
}
