//! Work that is not committed, as a commit that exists only in memory.

use std::collections::BTreeMap;

use gix::ObjectId;
use gix::bstr::{BStr, BString, ByteSlice};
use gix::index::entry::{Flags, Stage};
use gix::objs::tree::{Editor, EntryKind};
use gix::objs::{Kind, WriteTo};
use gix::odb::memory::Storage;
use gix::status::UntrackedFiles;
use reviewproof_core::git::{CommitId, GitFacts, Uncommitted, resolve_commit};
use reviewproof_core::text::quoted;
use reviewproof_core::{Error, Result, codes, limits};

use crate::Repo;
use crate::objects::{commit_id, internal, object_id, unreadable};

type Files = BTreeMap<BString, (EntryKind, ObjectId)>;

impl Repo {
    /// The commit that `work` would make, and this repository as if it had it. Nothing is written.
    pub(crate) fn commit_in_memory(&self, work: Uncommitted) -> Result<(Self, CommitId)> {
        if self.work_tree().is_none() {
            let (message, help) = ("the repository is bare", "run from a checkout of it");
            return Err(Error::new(codes::NOT_A_REPOSITORY, message, help));
        }
        let index = self.gix.index_or_empty().map_err(|error| unreadable("the index", &error))?;
        let mut files = staged_files(&index, work)?;
        let mut objects = match work {
            Uncommitted::Staged => Storage::default(),
            Uncommitted::WorkTree => self.add_all(&index, &mut files)?,
        };
        let merged = self.resolve("MERGE_HEAD")?;
        let parents = [resolve_commit(self, "HEAD")?].into_iter().chain(merged);
        let commit = gix::objs::Commit {
            tree: self.store_trees(&files, &mut objects).map_err(internal)?,
            parents: parents.map(|parent| object_id(&parent)).collect::<Result<_>>()?,
            author: Default::default(),
            committer: Default::default(),
            encoding: None,
            message: BString::default(),
            extra_headers: Vec::new(),
        };
        let id = self.store(&commit, &mut objects).map_err(internal)?;
        let objects = self.objects.with_unwritten(objects);
        Ok((Self::new(self.gix.clone(), objects, self.cache.clone()), commit_id(&id)?))
    }

    /// Brings `files` up to date with the disk, and gives the blobs that are new.
    fn add_all(&self, index: &gix::index::State, files: &mut Files) -> Result<Storage> {
        let fail = |error| unreadable("the work tree", &error);
        let mut repo = self.without_filters().map(gix::Repository::with_object_memory)?;
        let paths = self.paths_to_add(&repo).map_err(fail)?;
        self.require_room(&paths)?;

        let disk = repo.filesystem_options().map_err(fail)?;
        let disk = Disk { has_links: disk.symlink, has_modes: disk.executable_bit };
        let (mut pipeline, _) = repo.filter_pipeline(None).map_err(fail)?;
        let staged: Vec<_> = paths.iter().map(|path| files.remove(path)).collect();
        for (path, staged) in paths.into_iter().zip(staged) {
            if self.is_behind_link(path.as_bstr()) {
                continue;
            }
            let found = pipeline.worktree_file_to_object(path.as_bstr(), index);
            let found = found.map_err(|error| unreadable(quoted(&path), &error))?;
            let kind = |found| disk.kind_to_add(found, staged.map(|(kind, _)| kind));
            files.extend(found.map(|(id, found, _)| (path, (kind(found), id))));
        }
        Ok(repo.objects.take_object_memory().unwrap_or_default())
    }

    /// The paths at which the disk differs from the index, untracked files among them.
    fn paths_to_add(&self, repo: &gix::Repository) -> gix::Result<Vec<BString>> {
        let mut paths = Vec::new();
        for item in self.status(repo, UntrackedFiles::Files)?.into_index_worktree_iter([])? {
            let item = item?;
            paths.extend(item.summary().map(|_| item.rela_path().to_owned()));
        }
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
    }

    fn on_disk(&self, path: &[u8]) -> Option<std::fs::Metadata> {
        self.work_tree()?.join(path.to_path().ok()?).symlink_metadata().ok()
    }

    /// A tracked file is gone if a folder above it has become a link, whatever is found through that.
    fn is_behind_link(&self, path: &BStr) -> bool {
        let mut folders = path.find_iter("/").map(|slash| self.on_disk(&path[..slash]));
        folders.any(|folder| folder.is_none_or(|folder| !folder.is_dir()))
    }

    fn require_room(&self, paths: &[BString]) -> Result<()> {
        let size = |path: &BString| self.on_disk(path).map_or(0, |file| file.len());
        if paths.iter().map(size).sum::<u64>() <= limits::UNCOMMITTED_BYTES as u64 {
            return Ok(());
        }
        let largest = paths.iter().max_by_key(|path| size(path)).map(quoted).unwrap_or_default();
        let help = format!("list large files such as {largest} in `.gitignore`, or stage them");
        Err(Error::limit("the work that is not staged", limits::UNCOMMITTED_BYTES, "bytes", &help))
    }

    fn store_trees(&self, files: &Files, objects: &mut Storage) -> gix::Result<ObjectId> {
        let mut editor = Editor::new(Default::default(), &self.gix.objects, self.objects.hash());
        for (path, (kind, id)) in files {
            // A sparse index ends the name of a folder with a slash.
            let names = path.split_str("/").filter(|name| !name.is_empty());
            editor.upsert(names.map(ByteSlice::as_bstr), *kind, *id)?;
        }
        editor.write(|tree| self.store(tree, objects))
    }

    fn store(&self, object: &dyn WriteTo, objects: &mut Storage) -> gix::Result<ObjectId> {
        let (kind, mut content): (Kind, _) = (object.kind(), Vec::new());
        object.write_to(&mut content).map_err(gix::Error::from_error)?;
        let id = gix::objs::compute_hash(self.objects.hash(), kind, &content)?;
        objects.insert(id, (kind, content));
        Ok(id)
    }
}

/// The files of the index. One that is in conflict has a version only on disk.
fn staged_files(index: &gix::index::State, work: Uncommitted) -> Result<Files> {
    let mut files = Files::new();
    for entry in index.entries().iter().filter(|it| !it.flags.contains(Flags::INTENT_TO_ADD)) {
        let path = entry.path(index);
        if entry.stage() != Stage::Unconflicted && work == Uncommitted::Staged {
            let message = format!("{} is in conflict, so no version is staged", quoted(path));
            return Err(Error::argument("staged", message, "resolve it, and run `git add`"));
        }
        let kind = entry.mode.to_tree_entry_mode().map(|mode| mode.kind());
        files.extend(kind.map(|kind| (path.to_owned(), (kind, entry.id))));
    }
    Ok(files)
}

/// `core.symlinks` and `core.fileMode`.
struct Disk {
    has_links: bool,
    has_modes: bool,
}

impl Disk {
    /// Where it cannot tell a link or a program from a plain file, the index does.
    fn kind_to_add(&self, found: EntryKind, staged: Option<EntryKind>) -> EntryKind {
        use EntryKind::{Blob, BlobExecutable, Link};

        match (found, staged) {
            (Blob | BlobExecutable, Some(Link)) if !self.has_links => Link,
            (Blob | BlobExecutable, Some(BlobExecutable)) if !self.has_modes => BlobExecutable,
            (BlobExecutable, _) if !self.has_modes => Blob,
            _ => found,
        }
    }
}
