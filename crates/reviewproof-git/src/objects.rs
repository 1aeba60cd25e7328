//! Reading objects, and saying why one cannot be read.

use std::fmt::Display;

use gix::error::{Class, ResourceExhaustionKind};
use gix::objs::{Kind, TreeRefIter};
use gix::{ObjectId, oid};
use reviewproof_core::git::CommitId;
use reviewproof_core::{Error, Result, codes, limits};

use crate::store::Objects;

/// The error for a failure of gix while it read `what`.
pub(crate) fn unreadable(what: impl Display, error: &gix::Error) -> Error {
    let is_past_limit = Class::ResourceExhaustion(ResourceExhaustionKind::AllocationLimit);
    if error.classify().any(|cause| cause.class() == is_past_limit) {
        return Error::limit(what, limits::BLOB_BYTES, "bytes", "keep so large a file in Git LFS");
    }
    let message = format!("cannot read {what}: {}", error.probable_cause());
    let help = match error.is_resource_exhausted() {
        true => "give the process more memory, or more address space (`ulimit -v`)",
        false => "run `git fsck`, or clone the repository again",
    };
    Error::new(codes::UNREADABLE_REPOSITORY, message, help)
}

pub(crate) fn missing(id: &oid) -> Error {
    let help =
        "in a partial clone, run `git fetch --refetch --no-filter`; otherwise run `git fsck`";
    Error::new(codes::MISSING_OBJECT, format!("the object `{id}` is not stored here"), help)
}

pub(crate) fn damaged(id: &oid, why: impl Display) -> Error {
    let message = format!("the object `{id}` is damaged: {why}");
    Error::new(
        codes::UNREADABLE_REPOSITORY,
        message,
        "run `git fsck`, or clone the repository again",
    )
}

pub(crate) fn read<'a>(
    objects: &Objects,
    id: &oid,
    kind: Kind,
    buffer: &'a mut Vec<u8>,
) -> Result<&'a [u8]> {
    match objects.find(id, buffer)? {
        Some(found) if found == kind => Ok(buffer),
        Some(found) => Err(damaged(id, format_args!("it is a {found}, not a {kind}"))),
        // Git knows these two without storing them.
        None if id.is_empty_tree() || id.is_empty_blob() => Ok(&[]),
        None => Err(missing(id)),
    }
}

/// The entries of the tree `id`, in Git's order.
pub(crate) fn entries<'a>(
    objects: &Objects,
    id: &oid,
    buffer: &'a mut Vec<u8>,
) -> Result<Vec<gix::objs::tree::EntryRef<'a>>> {
    let data = read(objects, id, Kind::Tree, buffer)?;
    TreeRefIter::from_bytes(data, id.kind())
        .map(|entry| entry.map_err(|error| damaged(id, error)))
        .collect()
}

pub(crate) fn root_tree(objects: &Objects, commit: &CommitId) -> Result<ObjectId> {
    let (id, mut buffer) = (object_id(commit)?, Vec::new());
    let data = read(objects, &id, Kind::Commit, &mut buffer)?;
    gix::objs::CommitRefIter::from_bytes(data, id.kind())
        .tree_id()
        .map_err(|error| damaged(&id, error))
}

pub(crate) fn object_id(commit: &CommitId) -> Result<ObjectId> {
    ObjectId::from_hex(commit.as_str().as_bytes()).map_err(internal)
}

pub(crate) fn commit_id(id: &oid) -> Result<CommitId> {
    id.to_string().parse().map_err(internal)
}

pub(crate) fn internal(error: impl Display) -> Error {
    Error::new(codes::INTERNAL, error.to_string(), "report this, with the repository if you can")
}

/// Refuses folders that nest, or multiply, beyond reason.
pub(crate) fn check_tree_size(depth: usize, entries: usize) -> Result<()> {
    if depth > limits::TREE_DEPTH {
        return Err(Error::limit("a commit", limits::TREE_DEPTH, "nested folders", "flatten it"));
    }
    if entries > limits::FILES {
        return Err(Error::limit(
            "the change or commit",
            limits::FILES,
            "files and folders",
            "split it",
        ));
    }
    Ok(())
}
