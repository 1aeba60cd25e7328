//! What the two sides of a diff hold.

use gix::objs::tree::EntryKind;
use reviewproof_core::{Result, codes};

use crate::attributes::DiffAttribute;
use crate::blobs::Reader;
use crate::changes::{Pair, Side};

#[derive(Clone)]
pub(super) enum Content {
    Absent,
    Text(Vec<u8>),
    Binary,
}

impl Content {
    /// The old and the new content.
    pub(super) fn load_both(reader: &Reader<'_>, pair: &Pair) -> Result<[Self; 2]> {
        if let (Some(old), Some(new)) = (pair.old(), pair.new_side()) {
            if (old.id, old.attribute) == (new.id, new.attribute) {
                return Self::load(reader, Some(new)).map(|content| [content.clone(), content]);
            }
            let is_read =
                |side: &Side| side.is_regular() && side.attribute != DiffAttribute::Binary;
            if is_read(old)
                && is_read(new)
                && let Some([from, to]) = reader.read_both([&old.id, &new.id])
            {
                return Ok([Self::of(old, from), Self::of(new, to)]);
            }
        }
        Ok([Self::load(reader, pair.old())?, Self::load(reader, pair.new_side())?])
    }

    fn of(side: &Side, bytes: Vec<u8>) -> Self {
        if side.is_binary(&bytes) { Self::Binary } else { Self::Text(bytes) }
    }

    fn load(reader: &Reader<'_>, side: Option<&Side>) -> Result<Self> {
        let Some(side) = side else { return Ok(Self::Absent) };
        if side.kind == EntryKind::Commit {
            return Ok(Self::Text(format!("Subproject commit {}\n", side.id).into_bytes()));
        }
        if side.attribute == DiffAttribute::Binary {
            return Ok(Self::Binary);
        }
        // Past `core.bigFileThreshold`, a file is binary without being read.
        let may_be_binary = side.attribute != DiffAttribute::Text;
        match reader.read(&side.id) {
            Ok(bytes) => Ok(Self::of(side, bytes)),
            Err(error) if error.code() == codes::LIMIT_EXCEEDED && may_be_binary => {
                Ok(Self::Binary)
            }
            Err(error) => Err(error),
        }
    }

    /// Both texts, unless either side is binary.
    pub(super) fn texts<'a>(&'a self, other: &'a Self) -> Option<(&'a [u8], &'a [u8])> {
        let [old, new] = [self, other].map(|content| match content {
            Self::Absent => Some(&[][..]),
            Self::Text(text) => Some(&**text),
            Self::Binary => None,
        });
        old.zip(new)
    }
}
