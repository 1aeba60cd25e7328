//! A host over values in memory.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::time::SystemTime;

use super::{Host, RealPath, WorkTree, WorkTreeEntry, no_history};
use crate::git::{GitFacts, Tree};
use crate::text::quoted;
use crate::{Document, Error, Result, codes};

/// A host whose work tree is a map from paths to bytes. A request's `path` names one of them, and
/// what an operation writes is added to them.
///
/// With no [`git`](Self::git), it serves every operation that a diff and documents can. One that
/// needs history fails, and passes nothing.
#[non_exhaustive]
pub struct MemoryHost {
    /// The work tree, by paths from its root.
    pub files: RefCell<BTreeMap<String, Vec<u8>>>,
    /// The repository.
    pub git: Option<Box<dyn GitFacts>>,
    /// The time that assessments record; at first, the start of 1970.
    pub now: SystemTime,
    /// What the id of an assessment's next run is made of. None can start without.
    pub random: Option<[u8; 16]>,
}

impl Default for MemoryHost {
    fn default() -> Self {
        Self { files: RefCell::default(), git: None, now: SystemTime::UNIX_EPOCH, random: None }
    }
}

impl MemoryHost {
    /// A host with no files, whose repository is `git`.
    pub fn with_git(git: impl GitFacts + 'static) -> Self {
        Self { git: Some(Box::new(git)), ..Self::default() }
    }

    /// Adds or replaces the file at `path`.
    pub fn insert(&self, path: impl Into<String>, content: impl Into<Vec<u8>>) {
        self.files.borrow_mut().insert(path.into(), content.into());
    }
}

impl Host for MemoryHost {
    fn document(&self, path: &Path) -> Result<Document> {
        let path = path.to_string_lossy();
        let Some(bytes) = Tree::read(self, &path)? else {
            let message = format!("cannot read {}: the host has no such file", quoted(&path));
            let error = Error::new(codes::UNREADABLE_FILE, message, "give its content instead");
            return Err(error.map_cause(|cause| cause.file(path)));
        };
        Ok(Document::from_file(path, bytes))
    }

    fn folder(&self) -> &Path {
        Path::new("")
    }

    fn git(&self) -> Result<&dyn GitFacts> {
        self.git.as_deref().ok_or_else(no_history)
    }

    fn work_tree(&self) -> Result<Option<&dyn WorkTree>> {
        Ok(Some(self))
    }

    fn workspace(&self) -> Result<&dyn WorkTree> {
        Ok(self)
    }

    fn checkout_with(&self, _: &[&str]) -> Option<&Path> {
        None
    }

    fn now(&self) -> SystemTime {
        self.now
    }

    fn random(&self) -> Result<[u8; 16]> {
        self.random.ok_or_else(|| {
            let message = "cannot make a run id: the host has no random bytes";
            Error::new(codes::MISSING_ARGUMENT, message, "set its `random`")
        })
    }

    fn wants_telemetry(&self) -> bool {
        true
    }
}

impl Tree for MemoryHost {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.files.borrow().get(path).cloned())
    }

    fn paths(&self) -> Result<Vec<String>> {
        Ok(self.files.borrow().keys().cloned().collect())
    }
}

impl WorkTree for MemoryHost {
    fn root(&self) -> Option<&Path> {
        None
    }

    fn entry(&self, path: &str) -> Result<WorkTreeEntry> {
        Ok(Tree::read(self, path)?.map_or(WorkTreeEntry::Missing, WorkTreeEntry::File))
    }

    fn names(&self, folder: &str) -> Result<Vec<String>> {
        let files = self.files.borrow();
        let below = files.keys().filter_map(|path| path.strip_prefix(folder)?.strip_prefix('/'));
        Ok(below.filter(|name| !name.contains('/')).map(str::to_owned).collect())
    }

    fn relative_path(&self, _: &Path) -> Option<String> {
        None
    }

    fn real_path(&self, path: &Path) -> Result<RealPath> {
        let path = path.to_string_lossy();
        let is_file = self.files.borrow().contains_key(&*path);
        Ok(if is_file { RealPath::Inside(path.into()) } else { RealPath::Missing })
    }

    fn filtered(&self, _: &[&str]) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn is_ignored(&self, _: &str) -> Result<bool> {
        Ok(false)
    }

    /// No other thread can have the host, so there is nobody to keep out.
    fn lock(&self, _: &str) -> Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }

    fn write(&self, folder: &str, name: &str, bytes: &[u8]) -> Result<()> {
        self.insert(format!("{folder}/{name}"), bytes);
        Ok(())
    }
}

impl fmt::Debug for MemoryHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let files = self.files.borrow();
        f.debug_struct("MemoryHost").field("files", &files.keys()).finish_non_exhaustive()
    }
}
