//! Safe file access: bounded reads that never block or follow a link, and atomic writes.
//!
//! What is checked is always the open file, so nothing can be swapped between a check and the read.

use std::fmt::Display;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::ambient_authority;
use cap_std::fs::{Dir, File, OpenOptions};
use reviewproof_core::git::is_repository_path;
use reviewproof_core::text::quoted;

use crate::{Error, Result, codes, limits};

/// A folder whose files are reached through no symbolic link.
pub(crate) struct Folder(Dir);

/// What stands at a path.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    File(Vec<u8>),
    /// Nothing, or something that is no regular file.
    Missing,
    /// The path is a symbolic link.
    Link,
    /// A folder on the way is a symbolic link.
    BehindLink,
}

impl Folder {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Dir::open_ambient_dir(path, ambient_authority())
            .map(Self)
            .map_err(|error| unreadable(path.display(), &error))
    }

    /// Reads the document at `path`, which counts from this folder and has no `..`.
    pub(crate) fn read(&self, path: &str) -> Result<Entry> {
        if !is_repository_path(path) {
            return Ok(Entry::Missing);
        }
        let failed = |error| unreadable(path, &error);
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let mut opened = None;
        for folder in folders.split_terminator('/') {
            let parent = opened.as_ref().unwrap_or(&self.0);
            match parent.open_dir_nofollow(folder) {
                Ok(next) => opened = Some(next),
                Err(_) if is_link(parent, folder) => return Ok(Entry::BehindLink),
                Err(error) if is_absence(&error) => return Ok(Entry::Missing),
                Err(error) => return Err(failed(error)),
            }
        }
        let parent = opened.as_ref().unwrap_or(&self.0);
        match parent.open_with(name, for_reading().follow(FollowSymlinks::No)) {
            Ok(file) => Ok(read_regular(file, path)?.map_or(Entry::Missing, Entry::File)),
            Err(_) if is_link(parent, name) => Ok(Entry::Link),
            Err(error) if is_absence(&error) => Ok(Entry::Missing),
            Err(error) => Err(failed(error)),
        }
    }

    /// Replaces `folder/name` with `bytes`, all at once, making `folder` if need be. After a failure
    /// or a crash the old file is whole.
    pub(crate) fn write(&self, folder: &str, name: &str, bytes: &[u8]) -> Result<()> {
        let write = || {
            self.0.create_dir(folder).or_else(|error| {
                if error.kind() == ErrorKind::AlreadyExists { Ok(()) } else { Err(error) }
            })?;
            let a_link = || io::Error::other("it, or its folder, is a symbolic link");
            let dir = self
                .0
                .open_dir_nofollow(folder)
                .map_err(|error| if is_link(&self.0, folder) { a_link() } else { error })?;
            if is_link(&dir, name) {
                return Err(a_link());
            }
            replace(&dir, name, bytes)
        };
        write().map_err(|error| {
            let path = format!("{folder}/{name}");
            let help = "make room on the disk, and make the folder a real, writable one";
            Error::new(
                codes::WRITE_FAILED,
                format!("cannot write {}: {error}", quoted(&path)),
                help,
            )
            .map_cause(|cause| cause.file(path))
        })
    }
}

fn replace(dir: &Dir, name: &str, bytes: &[u8]) -> io::Result<()> {
    let draft = format!(".{:016x}.tmp", RandomState::new().hash_one(name));
    let mut file = dir.open_with(&draft, OpenOptions::new().write(true).create_new(true))?;
    let renamed = file
        .write_all(bytes)
        .and_then(|()| file.sync_all())
        .and_then(|()| dir.rename(&draft, dir, name));
    if renamed.is_err() {
        // The first error is the one worth reporting.
        let _ = dir.remove_file(&draft);
    }
    renamed?;
    // The rename is durable only once the folder is synced, which only Unix can do.
    if cfg!(unix) { dir.open(".")?.sync_all() } else { Ok(()) }
}

/// Opening a FIFO would otherwise wait for a writer.
fn for_reading() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true).nonblock(true);
    options
}

fn is_link(parent: &Dir, name: &str) -> bool {
    parent.symlink_metadata(name).is_ok_and(|entry| entry.is_symlink())
}

fn is_absence(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound
            | ErrorKind::NotADirectory
            | ErrorKind::IsADirectory
            | ErrorKind::InvalidFilename
    )
}

/// Reads the document at `path`, which messages call `name`.
pub(crate) fn read_anywhere(path: &Path, name: &str, may_be_pipe: bool) -> Result<Vec<u8>> {
    if may_be_pipe {
        return read_stream(
            &mut std::fs::File::open(path).map_err(|error| unreadable(name, &error))?,
            name,
        );
    }
    let file = File::open_ambient_with(path, &for_reading(), ambient_authority())
        .map_err(|error| unreadable(name, &error))?;
    read_regular(file, name)?
        .ok_or_else(|| unreadable(name, &io::Error::other("it is not a regular file")))
}

fn read_regular(mut file: File, name: &str) -> Result<Option<Vec<u8>>> {
    let metadata = file.metadata().map_err(|error| unreadable(name, &error))?;
    metadata.is_file().then(|| read_bounded(&mut file, metadata.len(), name)).transpose()
}

pub(crate) fn read_stream(stream: &mut dyn Read, name: &str) -> Result<Vec<u8>> {
    read_bounded(stream, 0, name)
}

fn read_bounded(source: &mut dyn Read, expected_size: u64, name: &str) -> Result<Vec<u8>> {
    const LIMIT: u64 = limits::DOCUMENT_BYTES as u64;

    if expected_size <= LIMIT {
        let mut bytes = Vec::with_capacity(expected_size as usize + 1);
        source.take(LIMIT + 1).read_to_end(&mut bytes).map_err(|error| unreadable(name, &error))?;
        if bytes.len() <= limits::DOCUMENT_BYTES {
            return Ok(bytes);
        }
    }
    Err(Error::limit(quoted(name), limits::DOCUMENT_BYTES, "bytes", "split it")
        .map_cause(|cause| cause.file(name)))
}

pub(crate) fn unreadable(name: impl Display, error: &io::Error) -> Error {
    let message = format!("cannot read {}: {error}", quoted(&name));
    Error::new(codes::UNREADABLE_FILE, message, "name a regular file that you may read")
        .map_cause(|cause| cause.file(name))
}
