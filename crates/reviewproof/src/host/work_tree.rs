//! A work tree as it is on disk. It need not be in a Git repository.

use std::any::Any;
use std::cell::OnceCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use reviewproof_git::Repo;

use super::files::{self, Folder};
use crate::git::Tree;
use crate::{RealPath, Result, WorkTree, WorkTreeEntry};

pub(super) struct OnDisk {
    root: PathBuf,
    repo: Option<Rc<Repo>>,
    takes_absolute_paths: bool,
    /// Most checks read no file of it, and so do not open it.
    folder: OnceCell<Folder>,
}

impl OnDisk {
    pub(super) fn new(root: &Path, repo: Option<Rc<Repo>>, takes_absolute_paths: bool) -> Self {
        Self { root: root.to_owned(), repo, takes_absolute_paths, folder: OnceCell::new() }
    }

    fn folder(&self) -> Result<&Folder> {
        if let Some(folder) = self.folder.get() {
            return Ok(folder);
        }
        let folder = Folder::open(&self.root)?;
        Ok(self.folder.get_or_init(|| folder))
    }
}

impl Tree for OnDisk {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(match self.entry(path)? {
            WorkTreeEntry::File(bytes) => Some(bytes),
            WorkTreeEntry::Missing | WorkTreeEntry::Link | WorkTreeEntry::BehindLink => None,
        })
    }

    fn paths(&self) -> Result<Vec<String>> {
        reviewproof_git::work_tree_paths(&self.root, self.repo.as_deref())
    }
}

impl WorkTree for OnDisk {
    fn root(&self) -> Option<&Path> {
        Some(&self.root)
    }

    fn entry(&self, path: &str) -> Result<WorkTreeEntry> {
        self.folder()?.read(path)
    }

    fn names(&self, folder: &str) -> Result<Vec<String>> {
        self.folder()?.names(folder)
    }

    fn relative_path(&self, path: &Path) -> Option<String> {
        if self.takes_absolute_paths { files::below(&self.root, path) } else { None }
    }

    fn real_path(&self, path: &Path) -> Result<RealPath> {
        let root = self.root.canonicalize();
        let root = root.map_err(|error| files::unreadable(self.root.display(), &error))?;
        match root.join(path).canonicalize() {
            Ok(real) => {
                let inside = real.strip_prefix(&root).ok().and_then(files::with_slashes);
                Ok(inside.map_or(RealPath::Outside, RealPath::Inside))
            }
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                Err(files::unreadable(path.display(), &error))
            }
            Err(_) => Ok(RealPath::Missing),
        }
    }

    fn filtered(&self, paths: &[&str]) -> Result<Vec<String>> {
        self.repo.as_ref().map_or(Ok(Vec::new()), |repo| repo.filtered(paths))
    }

    fn is_ignored(&self, path: &str) -> Result<bool> {
        reviewproof_git::is_ignored(&self.root, self.repo.as_deref(), path)
    }

    fn lock(&self, folder: &str) -> Result<Box<dyn Any>> {
        Ok(Box::new(self.folder()?.lock(folder)?))
    }

    fn write(&self, folder: &str, name: &str, bytes: &[u8]) -> Result<()> {
        self.folder()?.write(folder, name, bytes)
    }
}
