//! The files that differ between two commits, before renames are looked for.

use std::cmp::Ordering;

use gix::ObjectId;
use gix::bstr::{BStr, BString, ByteSlice, ByteVec};
use gix::objs::tree::{EntryKind, EntryRef};
use reviewproof_core::git::{CommitRange, FileChange, FileStatus};
use reviewproof_core::text::quoted;
use reviewproof_core::{Error, Result, codes};

use crate::attributes::{AttributeFiles, DiffAttribute};
use crate::cache::Weigh;
use crate::objects;
use crate::store::Objects;

/// Git calls a file binary if it has a NUL this early.
const SNIFFED_BYTES: usize = 8000;

/// One version of a file.
#[derive(Clone, Debug)]
pub(crate) struct Side {
    pub(crate) path: BString,
    pub(crate) kind: EntryKind,
    pub(crate) id: ObjectId,
    pub(crate) attribute: DiffAttribute,
}

impl Side {
    pub(crate) fn is_binary(&self, content: &[u8]) -> bool {
        match self.attribute {
            DiffAttribute::Binary => true,
            DiffAttribute::Text => false,
            DiffAttribute::Unspecified | DiffAttribute::Driver(_) => {
                memchr::memchr(0, &content[..content.len().min(SNIFFED_BYTES)]).is_some()
            }
        }
    }

    pub(crate) fn is_regular(&self) -> bool {
        matches!(self.kind, EntryKind::Blob | EntryKind::BlobExecutable)
    }
}

/// One entry of a diff.
#[derive(Clone, Debug)]
pub(crate) enum Pair {
    Added(Side),
    Removed(Side),
    Modified { old: Side, new: Side },
    Renamed { old: Side, new: Side, percent: u8 },
}

impl Pair {
    pub(crate) fn old(&self) -> Option<&Side> {
        match self {
            Self::Added(_) => None,
            Self::Removed(old) | Self::Modified { old, .. } | Self::Renamed { old, .. } => {
                Some(old)
            }
        }
    }

    pub(crate) fn new_side(&self) -> Option<&Side> {
        match self {
            Self::Removed(_) => None,
            Self::Added(new) | Self::Modified { new, .. } | Self::Renamed { new, .. } => Some(new),
        }
    }

    /// The path that it is listed and sorted by.
    pub(crate) fn path(&self) -> &BStr {
        let (Self::Added(side)
        | Self::Removed(side)
        | Self::Modified { new: side, .. }
        | Self::Renamed { new: side, .. }) = self;
        side.path.as_bstr()
    }

    pub(crate) fn old_path(&self) -> &BStr {
        self.old().map_or(self.path(), |old| old.path.as_bstr())
    }

    pub(crate) fn describe(&self) -> Result<FileChange> {
        let (status, previous) = match self {
            Self::Added(_) => (FileStatus::Added, None),
            Self::Removed(_) => (FileStatus::Removed, None),
            Self::Modified { .. } => (FileStatus::Modified, None),
            Self::Renamed { old, .. } => (FileStatus::Renamed, Some(utf8(old.path.as_bstr())?)),
        };
        Ok(FileChange::new(utf8(self.path())?, status, previous))
    }
}

fn utf8(path: &BStr) -> Result<String> {
    path.to_str().map(str::to_owned).map_err(|_| {
        let message = format!("the changed path {} is not UTF-8", quoted(path.escape_ascii()));
        Error::new(codes::PATH_NOT_UTF8, message, "rename the file")
    })
}

impl Weigh for Pair {
    fn weight(&self) -> usize {
        self.path().len() + self.old_path().len()
    }
}

/// Additions, removals and modifications, sorted by path.
#[derive(Debug)]
pub(crate) struct Changes {
    pub(crate) pairs: Vec<Pair>,
    /// The new side's, which are those that shape a patch.
    pub(crate) attributes: AttributeFiles,
    pub(crate) old_attributes: AttributeFiles,
}

impl Weigh for Changes {
    fn weight(&self) -> usize {
        self.pairs.weight()
    }
}

impl Changes {
    pub(crate) fn between(
        objects: &Objects,
        range: &CommitRange,
        ignore_case: bool,
    ) -> Result<Self> {
        let (old, new) =
            (objects::root_tree(objects, &range.base)?, objects::root_tree(objects, &range.head)?);
        Self::between_trees(objects, (Some(old), new), ignore_case, &|_| true)
    }

    /// One walk over the folders that differ, and that `enters` allows, also finds the
    /// `.gitattributes` that can apply. With no old tree, every file is added.
    pub(crate) fn between_trees(
        objects: &Objects,
        (old, new): (Option<ObjectId>, ObjectId),
        ignore_case: bool,
        enters: &dyn Fn(&BStr) -> bool,
    ) -> Result<Self> {
        let mut walk = Walk {
            objects,
            enters,
            folder: BString::default(),
            pairs: Vec::new(),
            attributes: Default::default(),
            visited: 0,
        };
        walk.compare(old, Some(new), 0)?;
        let mut pairs = walk.pairs;
        let [old_attributes, attributes] =
            walk.attributes.map(|files| AttributeFiles { files, ignore_case });
        let sides = pairs.iter_mut().flat_map(|pair| match pair {
            Pair::Added(side) | Pair::Removed(side) => [Some(side), None],
            Pair::Modified { old, new } | Pair::Renamed { old, new, .. } => [Some(old), Some(new)],
        });
        attributes.assign(objects, sides.flatten())?;
        Ok(Self { pairs, attributes, old_attributes })
    }

    /// The changes that Git's literal pathspec `path` selects: that file, and all below that folder.
    pub(crate) fn selected_by<'a>(&'a self, path: &'a BStr) -> impl Iterator<Item = &'a Pair> {
        let from =
            |first: &[u8]| &self.pairs[self.pairs.partition_point(|pair| **pair.path() < *first)..];
        let folder = [path.as_bytes(), b"/"].concat();
        let itself = from(path).first().filter(|pair| pair.path() == path);
        itself
            .into_iter()
            .chain(from(&folder).iter().take_while(move |pair| pair.path().starts_with(&folder)))
    }
}

struct Walk<'a> {
    objects: &'a Objects,
    enters: &'a dyn Fn(&BStr) -> bool,
    /// Empty, or ending in `/`.
    folder: BString,
    pairs: Vec<Pair>,
    /// Of the old side and of the new.
    attributes: [Vec<(BString, ObjectId)>; 2],
    visited: usize,
}

impl Walk<'_> {
    fn compare(
        &mut self,
        old: Option<ObjectId>,
        new: Option<ObjectId>,
        depth: usize,
    ) -> Result<()> {
        let (mut old_buffer, mut new_buffer) = (Vec::new(), Vec::new());
        let old = old
            .map(|id| objects::entries(self.objects, &id, &mut old_buffer))
            .transpose()?
            .unwrap_or_default();
        let new = new
            .map(|id| objects::entries(self.objects, &id, &mut new_buffer))
            .transpose()?
            .unwrap_or_default();
        for (entries, found) in [&old, &new].into_iter().zip(&mut self.attributes) {
            let file = entries.iter().find(|entry| {
                entry.filename == ".gitattributes" && entry.mode.is_blob_or_symlink()
            });
            found.extend(file.map(|file| (self.folder.clone(), file.oid.to_owned())));
        }
        let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
        loop {
            let order = match (old.peek(), new.peek()) {
                (Some(old), Some(new)) => old.cmp(new),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return Ok(()),
            };
            self.visit(old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge()), depth)?;
        }
    }

    /// Two entries that sort alike are both folders, or neither is.
    fn visit(
        &mut self,
        old: Option<&EntryRef<'_>>,
        new: Option<&EntryRef<'_>>,
        depth: usize,
    ) -> Result<()> {
        let identity = |entry: Option<&EntryRef<'_>>| {
            entry.map(|entry| (entry.oid.to_owned(), entry.mode.kind()))
        };
        let Some(entry) = old.or(new).filter(|_| identity(old) != identity(new)) else {
            return Ok(());
        };
        self.visited += 1;
        objects::check_tree_size(depth, self.visited)?;
        if entry.mode.is_tree() {
            let length = self.folder.len();
            self.folder.push_str(entry.filename);
            if (self.enters)(self.folder.as_bstr()) {
                self.folder.push(b'/');
                let id = |entry: &EntryRef<'_>| entry.oid.to_owned();
                self.compare(old.map(id), new.map(id), depth + 1)?;
            }
            self.folder.truncate(length);
            return Ok(());
        }
        self.pairs.push(match (old, new) {
            (Some(old), Some(new)) => Pair::Modified { old: self.side(old), new: self.side(new) },
            (Some(_), None) => Pair::Removed(self.side(entry)),
            (None, _) => Pair::Added(self.side(entry)),
        });
        Ok(())
    }

    fn path_of(&self, entry: &EntryRef<'_>) -> BString {
        [self.folder.as_slice(), entry.filename].concat().into()
    }

    fn side(&self, entry: &EntryRef<'_>) -> Side {
        Side {
            path: self.path_of(entry),
            kind: entry.mode.kind(),
            id: entry.oid.to_owned(),
            attribute: DiffAttribute::Unspecified,
        }
    }
}
