//! Work that is not committed, as a commit that exists only in memory.

use std::collections::BTreeMap;

use gix::ObjectId;
use gix::bstr::{BStr, BString, ByteSlice};
use gix::index::entry::{Flags, Stage};
use gix::objs::tree::{Editor, EntryKind};
use gix::objs::{Kind, WriteTo};
use gix::odb::memory::Storage;
use gix::status::UntrackedFiles;
use reviewproof_core::git::{GitFacts, PendingCommit, Uncommitted};
use reviewproof_core::text::quoted;
use reviewproof_core::{Error, Result, codes, limits};

use crate::objects::{commit_id, internal, object_id, unreadable};
use crate::{Repo, sparse};

type Files = BTreeMap<BString, (EntryKind, ObjectId)>;

/// All that goes into the commit.
#[derive(Default)]
struct Gathered {
    files: Files,
    /// The blobs that are new.
    objects: Storage,
    filtered: Vec<String>,
    dirty_submodules: Vec<String>,
}

impl Repo {
    /// The commit that `work` would make. Nothing is written.
    pub(crate) fn commit_in_memory(&self, work: Uncommitted) -> Result<PendingCommit<'static>> {
        if self.work_tree().is_none() {
            let (message, help) = ("the repository is bare", "run from a checkout of it");
            return Err(Error::new(codes::NOT_A_REPOSITORY, message, help));
        }
        let index = self.gix.index_or_empty().map_err(|error| unreadable("the index", &error))?;
        let Gathered { files, mut objects, filtered, dirty_submodules } = match work {
            Uncommitted::Staged => {
                Gathered { files: staged_files(&index, work)?, ..Gathered::default() }
            }
            Uncommitted::WorkTree => self.add_all(gix::index::File::clone(&index))?,
        };
        let (head, empty_root) = match self.resolve("HEAD")? {
            Some(head) => (object_id(&head)?, None),
            None => {
                let root = self.store_commit(&Files::new(), Vec::new(), &mut objects)?;
                (root, Some(root))
            }
        };
        let merged = self.resolve("MERGE_HEAD")?.as_ref().map(object_id).transpose()?;
        let parents = [head].into_iter().chain(merged).collect();
        let id = commit_id(&self.store_commit(&files, parents, &mut objects)?)?;

        let objects = self.objects.with_unwritten(objects);
        let git = Self { empty_root, ..Self::new(self.gix.clone(), objects, self.cache.clone()) };
        let is_first = empty_root.is_some();
        Ok(PendingCommit { git: Box::new(git), id, is_first, filtered, dirty_submodules })
    }

    /// The files of `index`, brought up to date with the disk.
    fn add_all(&self, mut index: gix::index::File) -> Result<Gathered> {
        let fail = |error| unreadable("the work tree", &error);
        let (repo, filters) = self.without_filters()?;
        let mut repo = repo.with_object_memory();
        self.watch_present_files(&mut index, &repo.config_snapshot())?;
        let mut files = staged_files(&index, Uncommitted::WorkTree)?;
        let mut paths = self.paths_to_add(&repo, index.clone()).map_err(fail)?;
        let filtered = self.filtered_files(&paths, &filters, (&repo, &index)).map_err(fail)?;
        paths.retain(|path| filtered.binary_search(&path.to_string()).is_err());
        self.require_room(&paths)?;

        let disk = repo.filesystem_options().map_err(fail)?;
        let disk = Disk { has_links: disk.symlink, has_modes: disk.executable_bit };
        let (mut pipeline, _) = repo.filter_pipeline(None).map_err(fail)?;
        let staged: Vec<_> = paths.iter().map(|path| files.remove(path)).collect();
        let mut without_commit = Vec::new();
        for (path, staged) in paths.into_iter().zip(staged) {
            if self.is_behind_link(path.as_bstr()) {
                continue;
            }
            match pipeline.worktree_file_to_object(path.as_bstr(), &index) {
                Ok(Some((id, found, _))) => {
                    files.insert(path, (disk.kind_to_add(found, staged.map(|(kind, _)| kind)), id));
                }
                Ok(None) => without_commit.push(path),
                Err(error) => return Err(unconvertible(&path, &error)),
            }
        }
        let submodules = files.iter().filter(|(_, (kind, _))| *kind == EntryKind::Commit);
        let nested = submodules.map(|(path, _)| path).chain(&without_commit);
        let dirty = nested.filter(|path| self.has_dirty_repository_at(path.as_bstr()));
        let dirty_submodules = dirty.map(ToString::to_string).collect();
        let objects = repo.objects.take_object_memory().unwrap_or_default();
        Ok(Gathered { files, objects, filtered, dirty_submodules })
    }

    /// The paths at which the disk differs from `index`, untracked files among them.
    fn paths_to_add(
        &self,
        repo: &gix::Repository,
        mut index: gix::index::File,
    ) -> gix::Result<Vec<BString>> {
        let (unwatched, mut paths) = (sparse::remove_unwatched(&mut index), Vec::new());
        let status = self.status(repo, UntrackedFiles::Files)?.index(index.into());
        for item in status.into_index_worktree_iter([])? {
            let item = item?;
            if item.summary().is_some() && !unwatched.contains(item.rela_path()) {
                paths.push(item.rela_path().to_owned());
            }
        }
        paths.sort_unstable();
        paths.dedup();
        Ok(paths)
    }

    /// Whether a repository at `path`, or one inside it, has uncommitted work or cannot be asked.
    fn has_dirty_repository_at(&self, path: &BStr) -> bool {
        let is_dirty = |folder: &std::path::Path| -> Result<bool> {
            let repo = Self::discover(folder, self.cache.clone())?;
            let index = repo.gix.index_or_empty().map_err(internal)?;
            let mut inner = index.entries().iter().filter(|entry| entry.mode.is_submodule());
            Ok(repo.is_dirty()?
                || (repo.work_tree() != self.work_tree()
                    && inner.any(|entry| repo.has_dirty_repository_at(entry.path(&index)))))
        };
        let git_dir = [path.as_bytes(), b"/.git"].concat();
        let is_there = self.on_disk(&git_dir).is_some() && !self.is_behind_link(git_dir.as_bstr());
        let folder = self.work_tree().zip(path.to_path().ok()).map(|(root, path)| root.join(path));
        is_there && folder.is_none_or(|folder| is_dirty(&folder).unwrap_or(true))
    }

    pub(crate) fn on_disk(&self, path: &[u8]) -> Option<std::fs::Metadata> {
        self.work_tree()?.join(path.to_path().ok()?).symlink_metadata().ok()
    }

    /// A tracked file is gone if a folder above it has become a link, whatever is found through that.
    pub(crate) fn is_behind_link(&self, path: &BStr) -> bool {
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

    fn store_commit(
        &self,
        files: &Files,
        parents: Vec<ObjectId>,
        objects: &mut Storage,
    ) -> Result<ObjectId> {
        let commit = gix::objs::Commit {
            tree: self.store_trees(files, objects).map_err(internal)?,
            parents: parents.into(),
            author: Default::default(),
            committer: Default::default(),
            encoding: None,
            message: BString::default(),
            extra_headers: Vec::new(),
        };
        self.store(&commit, objects).map_err(internal)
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

fn unconvertible(path: &BString, error: &gix::Error) -> Error {
    let message = format!("cannot take in {}: {}", quoted(path), error.probable_cause());
    let help = "make it readable, in the `working-tree-encoding` that it has; or stage it";
    Error::new(codes::UNREADABLE_FILE, message, help)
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
