//! Reading blobs, so that one that two steps need is inflated once.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gix::objs::{FindHeader, Kind};
use gix::{ObjectId, oid};
use reviewproof_core::{Result, limits};

use crate::objects::{self, Objects};

/// The blobs that a later step of the same call is likely to want, up to [`limits::CACHE_BYTES`].
#[derive(Debug, Default)]
pub(crate) struct Kept(Mutex<Shelf>);

#[derive(Debug, Default)]
struct Shelf {
    blobs: HashMap<ObjectId, Arc<[u8]>>,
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
    buffer: Vec<u8>,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(objects: &'a Objects, kept: &'a Kept) -> Self {
        Self { objects, kept, buffer: Vec::new() }
    }

    pub(crate) fn read(&mut self, id: &oid) -> Result<Arc<[u8]>> {
        let known = self.kept.shelf().blobs.get(id).cloned();
        known.map_or_else(
            || Ok(objects::read(self.objects, id, Kind::Blob, &mut self.buffer)?.into()),
            Ok,
        )
    }

    pub(crate) fn read_and_keep(&mut self, id: &oid) -> Result<Arc<[u8]>> {
        let blob = self.read(id)?;
        let mut shelf = self.kept.shelf();
        if shelf.bytes + blob.len() <= limits::CACHE_BYTES
            && shelf.blobs.insert(id.to_owned(), blob.clone()).is_none()
        {
            shelf.bytes += blob.len();
        }
        Ok(blob)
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
