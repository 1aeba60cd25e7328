//! The object folders of a repository. Whatever comes out of them has been hashed.
//!
//! gix trusts what it reads, and neither zlib's checksum nor a pack index protects all of it. An
//! object that hashes to its id is right, whatever state its file, pack or index is in.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use gix::objs::{Find, FindHeader, Kind};
use gix::odb::memory::Storage;
use gix::odb::pack::cache::lru::StaticLinkedList;
use gix::{ObjectId, oid};
use reviewproof_core::text::quoted;
use reviewproof_core::{Error, Result, codes, limits};
use sha1::{Digest, Sha1};

use crate::objects::{damaged, missing, unreadable};
use crate::{Environment, packs};

/// The repository's own object folder, then those that a hook was given. Each thread needs a clone.
#[derive(Clone)]
pub(crate) struct Objects {
    own: gix::OdbHandle,
    alternates: Vec<gix::OdbHandle>,
    /// The objects of work that is not committed.
    unwritten: Arc<Storage>,
    whole_indexes: Arc<OnceLock<Result<()>>>,
}

impl Objects {
    pub(crate) fn open(repo: &gix::Repository, environment: &Environment) -> Result<Self> {
        let open = |folder: &Path| open_folder(folder, repo.object_hash());
        // Git, too, goes on without an alternate that is not there.
        let alternates = environment.alternates.iter().filter(|folder| folder.is_dir());
        Ok(Self {
            own: environment.objects.as_deref().map_or_else(|| Ok(repo.objects.clone()), open)?,
            alternates: alternates.map(|folder| open(folder)).collect::<Result<_>>()?,
            unwritten: Arc::default(),
            whole_indexes: Arc::default(),
        })
    }

    pub(crate) fn with_unwritten(&self, objects: Storage) -> Self {
        Self { unwritten: objects.into(), ..self.clone() }
    }

    fn handles(&self) -> impl Iterator<Item = &gix::OdbHandle> {
        [&self.own].into_iter().chain(&self.alternates)
    }

    pub(crate) fn own_folder(&self) -> &Path {
        self.own.store_ref().path()
    }

    pub(crate) fn alternate_folders(&self) -> impl Iterator<Item = &Path> {
        self.alternates.iter().map(|handle| handle.store_ref().path())
    }

    pub(crate) fn hash(&self) -> gix::hash::Kind {
        self.own.store_ref().object_hash()
    }

    /// Leaves the object `id`, and nothing else, in `buffer`.
    pub(crate) fn find(&self, id: &oid, buffer: &mut Vec<u8>) -> Result<Option<Kind>> {
        if let Some((kind, content)) = self.unwritten.get(id) {
            buffer.clone_from(content);
            return Ok(Some(*kind));
        }
        for handle in self.handles() {
            match handle.try_find(id, buffer) {
                Ok(Some(object)) if has_id(object.kind, object.data, id) => {
                    return Ok(Some(object.kind));
                }
                Ok(Some(_)) => return Err(damaged(id, "its content has another id")),
                Ok(None) => {}
                Err(error) => return Err(self.explain(id, &error)?),
            }
        }
        Ok(None)
    }

    /// The size that the blob `id` claims to have. Only reading it proves that.
    pub(crate) fn claimed_size(&self, id: &oid) -> Result<u64> {
        if let Some((_, content)) = self.unwritten.get(id) {
            return Ok(content.len() as u64);
        }
        match self.handles().find_map(|handle| handle.try_header(id).transpose()) {
            Some(Ok(header)) => Ok(header.size),
            Some(Err(error)) => Err(unreadable(format_args!("the object `{id}`"), &error)),
            None if id.is_empty_blob() => Ok(0),
            None => Err(missing(id)),
        }
    }

    /// A diff calls a blob binary if it is too large to read, so a damaged size must not pass for that.
    fn explain(&self, id: &oid, error: &gix::Error) -> Result<Error> {
        let error = unreadable(format_args!("the object `{id}`"), error);
        if error.code() != codes::LIMIT_EXCEEDED {
            return Ok(error);
        }
        let is_large = self.claimed_size(id)? > limits::BLOB_BYTES as u64
            && self.all_folders()?.iter().all(|folder| packs::entries_are_intact(folder, id));
        Ok(if is_large { error } else { damaged(id, "its size is wrong") })
    }

    /// The ids that start with `prefix`.
    pub(crate) fn starting_with(&self, prefix: gix::hash::Prefix) -> Result<HashSet<ObjectId>> {
        let mut ids = HashSet::new();
        for handle in self.handles() {
            let found = handle.lookup_prefix(prefix, Some(&mut ids));
            found.map_err(|error| unreadable("the list of objects", &error))?;
        }
        Ok(ids)
    }

    /// Fails if damage could hide an object. The first call reads every pack index, so call it only before
    /// saying that an object does not exist.
    pub(crate) fn require_whole_indexes(&self) -> Result<()> {
        let check = |folder: &std::path::PathBuf| packs::check_indexes(folder, self.hash());
        self.whole_indexes.get_or_init(|| self.all_folders()?.iter().try_for_each(check)).clone()
    }

    /// With the folders that `info/alternates` files name.
    fn all_folders(&self) -> Result<Vec<std::path::PathBuf>> {
        let mut folders = Vec::new();
        for store in self.handles().map(|handle| handle.store_ref()) {
            let alternates = store.alternate_db_paths();
            folders.push(store.path().to_owned());
            folders.extend(alternates.map_err(|error| unreadable("the object folders", &error))?);
        }
        Ok(folders)
    }
}

impl std::fmt::Debug for Objects {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entry(&self.own_folder()).entries(self.alternate_folders()).finish()
    }
}

pub(crate) fn has_id(kind: Kind, content: &[u8], id: &oid) -> bool {
    if id.kind() != gix::hash::Kind::Sha1 {
        return gix::objs::compute_hash(id.kind(), kind, content).is_ok_and(|actual| actual == id);
    }
    // gix's SHA-1 also looks for forged collisions, which takes half as long again, and which Git did
    // when it stored the object.
    let header = gix::objs::encode::loose_header(kind, content.len() as u64);
    Sha1::new().chain_update(header).chain_update(content).finalize()[..] == *id.as_bytes()
}

fn open_folder(folder: &Path, hash: gix::hash::Kind) -> Result<gix::OdbHandle> {
    let options = gix::odb::store::init::Options {
        use_multi_pack_index: false,
        alloc_limit_bytes: Some(limits::BLOB_BYTES),
        ..Default::default()
    };
    let handle = gix::odb::at_opts(folder, hash, [], options).map_err(|error| {
        let message =
            format!("cannot open the object folder {}: {error}", quoted(folder.display()));
        let help = "mend or unset `GIT_OBJECT_DIRECTORY` and `GIT_ALTERNATE_OBJECT_DIRECTORIES`";
        Error::new(codes::UNREADABLE_REPOSITORY, message, help)
    })?;
    let handle = handle.with_pack_cache(|| Box::<StaticLinkedList<64>>::default());
    Ok(gix::odb::memory::Proxy::from(handle).with_write_passthrough())
}
