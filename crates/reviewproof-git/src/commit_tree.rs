//! The files of one commit.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::objs::tree::EntryMode;
use reviewproof_core::Result;
use reviewproof_core::git::{CommitId, Tree};

use crate::Repo;
use crate::blobs::Reader;
use crate::objects;

/// A folder's entries by name. Names that are not UTF-8 are left out.
type Folder = HashMap<String, (EntryMode, ObjectId)>;

/// The files of one commit. A symbolic link reads as its target's name; a submodule is no file.
#[derive(Debug)]
pub struct CommitTree<'a> {
    repo: &'a Repo,
    root: ObjectId,
    folders: RefCell<HashMap<ObjectId, Rc<Folder>>>,
}

impl<'a> CommitTree<'a> {
    pub(crate) fn new(repo: &'a Repo, commit: &CommitId) -> Result<Self> {
        Ok(Self {
            repo,
            root: objects::root_tree(&repo.objects, commit)?,
            folders: RefCell::default(),
        })
    }

    fn folder(&self, id: ObjectId) -> Result<Rc<Folder>> {
        if let Some(known) = self.folders.borrow().get(&id) {
            return Ok(known.clone());
        }
        let mut buffer = Vec::new();
        let entries = objects::entries(&self.repo.objects, &id, &mut buffer)?;
        let named = entries.iter().filter_map(|entry| {
            Some((entry.filename.to_str().ok()?.to_owned(), (entry.mode, entry.oid.to_owned())))
        });
        let folder = Rc::new(named.collect::<Folder>());
        self.folders.borrow_mut().insert(id, folder.clone());
        Ok(folder)
    }
}

impl CommitTree<'_> {
    fn entry(&self, path: &str) -> Result<Option<(EntryMode, gix::ObjectId)>> {
        let (mut mode, mut id) = (gix::objs::tree::EntryKind::Tree.into(), self.root);
        for name in path.split('/') {
            let entry =
                if EntryMode::is_tree(&mode) { self.folder(id)?.get(name).copied() } else { None };
            let Some(entry) = entry else { return Ok(None) };
            (mode, id) = entry;
        }
        Ok(Some((mode, id)))
    }
}

impl Tree for CommitTree<'_> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let file = self.entry(path)?.filter(|(mode, _)| mode.is_blob_or_symlink());
        file.map(|(_, id)| Reader::new(&self.repo.objects, &self.repo.kept).read(&id)).transpose()
    }

    fn is_link(&self, path: &str) -> Result<bool> {
        Ok(self.entry(path)?.is_some_and(|(mode, _)| mode.is_link()))
    }

    fn is_submodule(&self, path: &str) -> Result<bool> {
        Ok(self.entry(path)?.is_some_and(|(mode, _)| mode.is_commit()))
    }

    fn paths(&self) -> Result<Vec<String>> {
        let (mut paths, mut pending, mut visited) =
            (Vec::new(), vec![(String::new(), self.root, 0)], 0);
        while let Some((prefix, id, depth)) = pending.pop() {
            for (name, (mode, id)) in self.folder(id)?.iter() {
                visited += 1;
                objects::check_tree_size(depth, visited)?;
                if mode.is_tree() {
                    pending.push((format!("{prefix}{name}/"), *id, depth + 1));
                } else if mode.is_blob_or_symlink() {
                    paths.push(format!("{prefix}{name}"));
                }
            }
        }
        paths.sort_unstable();
        Ok(paths)
    }
}
