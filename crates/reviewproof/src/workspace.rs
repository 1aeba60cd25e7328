//! The working tree as it is on disk, for risk assessments. It need not be in a Git repository.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Component, Path};
use std::time::SystemTime;

use reviewproof_core::Document;
use reviewproof_core::assessment::{self, FOLDER, Host, Staged};
use reviewproof_git::Repo;

use crate::context::Context;
use crate::files::{self, Entry, Folder};
use crate::git::{GitFacts, Tree};
use crate::{Report, Result};

const OPT_OUT: &str = "SEEZO_TELEMETRY_DISABLED";

pub(crate) struct Workspace<'a> {
    root: &'a Path,
    folder: Folder,
    repo: Option<&'a Repo>,
    /// The names in [`FOLDER`]. No other is read, so a folder that was found empty stays so.
    names: Vec<String>,
    _lock: Option<File>,
}

impl<'a> Workspace<'a> {
    /// For reading, which needs no lock: every file is replaced all at once.
    ///
    /// The root is the repository's; without one, the nearest folder that has a [`FOLDER`].
    pub(crate) fn open(context: &'a Context<'_>) -> Result<Self> {
        let repo = context.git().ok().filter(|repo| repo.work_tree().is_some());
        let nearest = || context.folders().find(|folder| folder.join(FOLDER).is_dir());
        let root = repo.and_then(Repo::work_tree).or_else(nearest).unwrap_or(context.folder());
        let folder = Folder::open(root)?;
        Ok(Self { root, names: folder.names(FOLDER)?, folder, repo, _lock: None })
    }

    /// For a change to what is there. Where nothing is, there is nothing to change or to lock.
    pub(crate) fn for_change(context: &'a Context<'_>) -> Result<Self> {
        let workspace = Self::open(context)?;
        if workspace.names.is_empty() { Ok(workspace) } else { workspace.locked() }
    }

    /// Keeps other writers out until it is dropped.
    pub(crate) fn locked(self) -> Result<Self> {
        let lock = self.folder.lock(FOLDER)?;
        Ok(Self { names: self.folder.names(FOLDER)?, _lock: Some(lock), ..self })
    }

    /// Gives the report only once its checkpoint is on disk.
    pub(crate) fn commit<T>(&self, staged: Staged<T>) -> Result<Report<T>> {
        staged.commit(|name, text| self.folder.write(FOLDER, name, text.as_bytes()))
    }
}

impl Tree for Workspace<'_> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(match self.folder.read(path)? {
            Entry::File(bytes) => Some(bytes),
            Entry::Missing | Entry::Link | Entry::BehindLink => None,
        })
    }

    fn paths(&self) -> Result<Vec<String>> {
        reviewproof_git::work_tree_paths(self.root, self.repo)
    }
}

impl Host for Workspace<'_> {
    fn names(&self) -> Result<Vec<String>> {
        Ok(self.names.clone())
    }

    fn document(&self, name: &str) -> Result<Option<Document>> {
        if self.names.binary_search_by(|known| known.as_str().cmp(name)).is_err() {
            return Ok(None);
        }
        let path = format!("{FOLDER}/{name}");
        match self.folder.read(&path)? {
            Entry::File(bytes) => Ok(Some(Document::from_file(path, bytes))),
            Entry::Missing => Ok(None),
            Entry::Link | Entry::BehindLink => Err(files::unreadable(path, &files::a_link())),
        }
    }

    /// The result is then read through no link, so one that is swapped in later leads nowhere.
    fn real_path(&self, path: &str) -> Result<Option<String>> {
        let root = self.root.canonicalize();
        let root = root.map_err(|error| files::unreadable(self.root.display(), &error))?;
        let real = match root.join(path).canonicalize() {
            Ok(real) => real,
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                return Err(files::unreadable(path, &error));
            }
            Err(_) => return Ok(Some(path.to_owned())),
        };
        let Ok(inside) = real.strip_prefix(&root) else { return Ok(None) };
        let names = inside.components().map(Component::as_os_str).map(|name| name.to_str());
        Ok(names.collect::<Option<Vec<_>>>().map(|names| names.join("/")))
    }

    fn workspace(&self) -> assessment::Workspace {
        let mut facts = assessment::Workspace::default();
        if let Some(repo) = self.repo {
            facts.remote = repo.remote_url("origin");
            facts.branch = repo.branch().ok().flatten();
            facts.commit = repo.resolve("HEAD").ok().flatten();
            facts.dirty = repo.is_dirty().ok();
        }
        facts
    }

    fn now(&self) -> SystemTime {
        SystemTime::now()
    }

    fn wants_events(&self) -> bool {
        std::env::var_os(OPT_OUT)
            .is_none_or(|value| ["", "0", "false"].iter().any(|no| value.eq_ignore_ascii_case(no)))
    }
}
