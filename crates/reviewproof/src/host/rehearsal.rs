//! A host that keeps what is written to itself, to learn what would follow from it.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use crate::git::{GitFacts, Tree};
use crate::{Document, Host, RealPath, Result, WorkTree, WorkTreeEntry};

pub(crate) struct Rehearsal<'a> {
    host: &'a dyn Host,
    tree: &'a dyn WorkTree,
    written: RefCell<BTreeMap<String, Vec<u8>>>,
}

impl<'a> Rehearsal<'a> {
    pub(crate) fn on(host: &'a dyn Host) -> Result<Self> {
        Ok(Self { host, tree: host.require_work_tree()?, written: RefCell::default() })
    }

    fn own(&self, path: &str) -> Option<Vec<u8>> {
        self.written.borrow().get(path).cloned()
    }

    /// `known` with the written paths that start with `prefix`, which is cut off.
    fn with_own(&self, mut known: Vec<String>, prefix: &str) -> Vec<String> {
        let written = self.written.borrow();
        known.extend(written.keys().filter_map(|path| Some(path.strip_prefix(prefix)?.into())));
        known.sort_unstable();
        known.dedup();
        known
    }
}

impl Host for Rehearsal<'_> {
    fn document(&self, path: &Path) -> Result<Document> {
        self.host.document(path)
    }

    fn folder(&self) -> &Path {
        self.host.folder()
    }

    fn git(&self) -> Result<&dyn GitFacts> {
        self.host.git()
    }

    fn work_tree(&self) -> Result<Option<&dyn WorkTree>> {
        Ok(Some(self))
    }

    fn workspace(&self) -> Result<&dyn WorkTree> {
        Ok(self)
    }

    fn checkout_with(&self, paths: &[&str]) -> Option<&Path> {
        self.host.checkout_with(paths)
    }

    fn now(&self) -> SystemTime {
        self.host.now()
    }

    fn random(&self) -> Result<[u8; 16]> {
        self.host.random()
    }

    fn wants_telemetry(&self) -> bool {
        false
    }
}

impl Tree for Rehearsal<'_> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.own(path).map_or_else(|| self.tree.read(path), |bytes| Ok(Some(bytes)))
    }

    fn paths(&self) -> Result<Vec<String>> {
        Ok(self.with_own(self.tree.paths()?, ""))
    }
}

impl WorkTree for Rehearsal<'_> {
    fn root(&self) -> Option<&Path> {
        self.tree.root()
    }

    fn entry(&self, path: &str) -> Result<WorkTreeEntry> {
        self.own(path).map_or_else(|| self.tree.entry(path), |it| Ok(WorkTreeEntry::File(it)))
    }

    fn names(&self, folder: &str) -> Result<Vec<String>> {
        Ok(self.with_own(self.tree.names(folder)?, &format!("{folder}/")))
    }

    fn relative_path(&self, path: &Path) -> Option<String> {
        self.tree.relative_path(path)
    }

    fn real_path(&self, path: &Path) -> Result<RealPath> {
        self.tree.real_path(path)
    }

    fn filtered(&self, paths: &[&str]) -> Result<Vec<String>> {
        self.tree.filtered(paths)
    }

    fn is_ignored(&self, path: &str) -> Result<bool> {
        self.tree.is_ignored(path)
    }

    /// Nobody else can see what it writes.
    fn lock(&self, _: &str) -> Result<Box<dyn Any>> {
        Ok(Box::new(()))
    }

    fn write(&self, folder: &str, name: &str, bytes: &[u8]) -> Result<()> {
        self.written.borrow_mut().insert(format!("{folder}/{name}"), bytes.to_owned());
        Ok(())
    }
}
