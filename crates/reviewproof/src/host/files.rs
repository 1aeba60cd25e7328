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

use crate::{Error, Result, WorkTreeEntry, codes, limits};

/// A folder whose files are reached through no symbolic link.
pub(super) struct Folder(Dir);

impl Folder {
    pub(super) fn open(path: &Path) -> Result<Self> {
        Dir::open_ambient_dir(path, ambient_authority())
            .map(Self)
            .map_err(|error| unreadable(path.display(), &error))
    }

    /// Reads the document at `path`, which counts from this folder and has no `..`.
    pub(super) fn read(&self, path: &str) -> Result<WorkTreeEntry> {
        if !is_repository_path(path) {
            return Ok(WorkTreeEntry::Missing);
        }
        let failed = |error| unreadable(path, &error);
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
        let mut opened = None;
        for folder in folders.split_terminator('/') {
            let parent = opened.as_ref().unwrap_or(&self.0);
            match parent.open_dir_nofollow(folder) {
                Ok(next) => opened = Some(next),
                Err(_) if is_link(parent, folder) => return Ok(WorkTreeEntry::BehindLink),
                Err(error) if is_absence(&error) => return Ok(WorkTreeEntry::Missing),
                Err(error) => return Err(failed(error)),
            }
        }
        let parent = opened.as_ref().unwrap_or(&self.0);
        match parent.open_with(name, for_reading().follow(FollowSymlinks::No)) {
            Ok(file) => {
                Ok(read_regular(file, path)?.map_or(WorkTreeEntry::Missing, WorkTreeEntry::File))
            }
            Err(_) if is_link(parent, name) => Ok(WorkTreeEntry::Link),
            Err(error) if is_absence(&error) => Ok(WorkTreeEntry::Missing),
            Err(error) => Err(failed(error)),
        }
    }

    /// The names in `folder`, in byte order. Names that are not UTF-8 are left out.
    pub(super) fn names(&self, folder: &str) -> Result<Vec<String>> {
        let list = || {
            let Some(dir) = self.subfolder(folder)? else { return Ok(Vec::new()) };
            let names = dir.entries()?.map(|entry| Ok(entry?.file_name().into_string().ok()));
            names.filter_map(io::Result::transpose).collect()
        };
        let mut names: Vec<_> = list().map_err(|error| unreadable(folder, &error))?;
        names.sort_unstable();
        Ok(names)
    }

    /// Waits until no other thread or process holds `folder`, making it if need be. The system
    /// releases the lock when the file is closed, so a crash leaves none behind.
    ///
    /// All who write to such a folder hold its lock, so any draft in it is a dead writer's.
    pub(super) fn lock(&self, folder: &str) -> Result<std::fs::File> {
        let lock = || {
            let dir = self.made_subfolder(folder)?;
            // Only Unix can lock a folder itself.
            let file = match cfg!(unix) {
                true => dir.open(".")?,
                false => dir.open_with(".lock", OpenOptions::new().write(true).create(true))?,
            };
            let file = file.into_std();
            file.lock()?;
            for entry in dir.entries()?.flatten() {
                if entry.file_name().to_str().is_some_and(is_draft) {
                    // A draft that stays does no harm.
                    let _ = entry.remove_file();
                }
            }
            Ok(file)
        };
        lock().map_err(|error| unwritable(folder, &error))
    }

    /// Replaces `folder/name` with `bytes`, all at once, making `folder` if need be. After a failure
    /// or a crash the old file is whole.
    pub(super) fn write(&self, folder: &str, name: &str, bytes: &[u8]) -> Result<()> {
        let write = || {
            let dir = self.made_subfolder(folder)?;
            if is_link(&dir, name) {
                return Err(a_link());
            }
            replace(&dir, name, bytes)
        };
        write().map_err(|error| unwritable(&format!("{folder}/{name}"), &error))
    }

    fn subfolder(&self, name: &str) -> io::Result<Option<Dir>> {
        match self.0.open_dir_nofollow(name) {
            Ok(dir) => Ok(Some(dir)),
            Err(_) if is_link(&self.0, name) => Err(a_link()),
            Err(error) if is_absence(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn made_subfolder(&self, name: &str) -> io::Result<Dir> {
        self.0.create_dir(name).or_else(|error| {
            if error.kind() == ErrorKind::AlreadyExists { Ok(()) } else { Err(error) }
        })?;
        self.subfolder(name)?.ok_or_else(|| ErrorKind::NotADirectory.into())
    }
}

fn a_link() -> io::Error {
    io::Error::other("it, or its folder, is a symbolic link")
}

fn unwritable(path: &str, error: &io::Error) -> Error {
    let help = "make room on the disk, and make the folder a real, writable one";
    Error::new(codes::WRITE_FAILED, format!("cannot write {}: {error}", quoted(path)), help)
        .map_cause(|cause| cause.file(path))
}

/// Whether `name` is one that [`replace`] gives to a file while it writes it.
fn is_draft(name: &str) -> bool {
    let middle = name.strip_prefix('.').and_then(|name| name.strip_suffix(".tmp"));
    middle.is_some_and(|hex| hex.len() == 16 && hex.bytes().all(|byte| byte.is_ascii_hexdigit()))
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
pub(super) fn read_anywhere(path: &Path, name: &str) -> Result<Vec<u8>> {
    read_opened(File::open_ambient_with(path, &for_reading(), ambient_authority()), name)
}

pub(super) fn read_pipe(path: &Path) -> Result<Vec<u8>> {
    let name = path.to_string_lossy();
    read_stream(&mut std::fs::File::open(path).map_err(|error| unreadable(&name, &error))?, &name)
}

/// Reads the document at `path`, unless `..` or a link leads out of `folder` on the way.
pub(super) fn read_inside(folder: &Path, path: &Path) -> Result<Vec<u8>> {
    let inside = if path.is_absolute() { below(folder, path) } else { None };
    let file =
        Folder::open(folder)?.0.open_with(inside.as_ref().map_or(path, Path::new), &for_reading());
    let help = "name a regular file inside the served folder";
    read_opened(file, &path.to_string_lossy()).map_err(|error| {
        let is_unreadable = error.code() == codes::UNREADABLE_FILE;
        if is_unreadable { error.map_cause(|cause| cause.help(help)) } else { error }
    })
}

/// The part of the absolute `path` that is below `root`. Links are followed only on the way to the root.
pub(super) fn below(root: &Path, path: &Path) -> Option<String> {
    let root = root.canonicalize().ok()?;
    let ways_in = path.ancestors().filter(|it| it.canonicalize().is_ok_and(|real| real == root));
    with_slashes(path.strip_prefix(ways_in.last()?).ok()?)
}

/// A relative path as Git writes it, if it is UTF-8.
pub(super) fn with_slashes(path: &Path) -> Option<String> {
    let names = path.iter().map(|name| name.to_str());
    Some(names.collect::<Option<Vec<_>>>()?.join("/"))
}

fn read_opened(file: io::Result<File>, name: &str) -> Result<Vec<u8>> {
    read_regular(file.map_err(|error| unreadable(name, &error))?, name)?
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

pub(super) fn unreadable(name: impl Display, error: &io::Error) -> Error {
    let message = format!("cannot read {}: {error}", quoted(&name));
    Error::new(codes::UNREADABLE_FILE, message, "name a regular file that you may read")
        .map_cause(|cause| cause.file(name))
}
