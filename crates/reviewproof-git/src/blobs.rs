//! Reading blobs, so that one that two steps need is inflated once.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use gix::objs::{FindHeader, Kind};
use gix::{ObjectId, oid};
use reviewproof_core::{Result, limits};

use crate::objects::{self, Objects};

/// The blobs that a later step of the same call is likely to want, up to [`limits::CACHE_BYTES`].
#[derive(Debug, Default)]
pub(crate) struct Kept(Mutex<Shelf>);

#[derive(Debug, Default)]
struct Shelf {
    blobs: HashMap<ObjectId, Vec<u8>>,
    bytes: usize,
}

impl Kept {
    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One thread's way to the blobs.
pub(crate) struct Reader<'a> {
    objects: &'a Objects,
    kept: &'a Kept,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(objects: &'a Objects, kept: &'a Kept) -> Self {
        Self { objects, kept }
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
        // gix leaves nothing but the object in the buffer.
        objects::read(self.objects, id, Kind::Blob, &mut blob)?;
        Ok(blob)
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

    /// Its size, without reading it.
    pub(crate) fn size(&self, id: &oid) -> Result<u64> {
        match self.objects.try_header(id) {
            Ok(Some(header)) => Ok(header.size),
            Ok(None) if id.is_empty_blob() => Ok(0),
            Ok(None) => Err(objects::missing(id)),
            Err(error) => Err(objects::unreadable(format_args!("the object `{id}`"), &error)),
        }
    }
}
