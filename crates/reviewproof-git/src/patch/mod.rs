//! The patch of one file, as `git diff` prints it.

mod fallback;
mod header;
mod lines;
mod slider;

use gix::objs::Kind;
use gix::objs::tree::EntryKind;
use reviewproof_core::git::{Dialect, Hunk};
use reviewproof_core::{Result, codes};

use crate::attributes::DiffAttribute;
use crate::changes::{Pair, Side};
use crate::objects::{self, Objects};
use crate::{Repo, parallel};
use fallback::Job;
use lines::LineDiff;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Only counts and hunks are wanted, so a diff driver makes no difference.
    Hunks,
    Text,
}

#[derive(Default)]
pub(crate) struct FilePatch {
    pub(crate) text: Vec<u8>,
    /// The additions and deletions, unless it is binary.
    pub(crate) lines: Option<(u64, u64)>,
    pub(crate) hunks: Vec<Hunk>,
}

impl Repo {
    /// Hands the patch of each pair to `take`, in order.
    pub(crate) fn each_patch(
        &self,
        mut pairs: &[&Pair],
        dialect: Dialect,
        detail: Detail,
        mut take: impl FnMut(&Pair, FilePatch) -> Result<()>,
    ) -> Result<()> {
        while !pairs.is_empty() {
            let mut batch = parallel::map_batch(&self.gix.objects, pairs, |objects, pair| {
                let (patch, job) = render(objects, pair, dialect, detail)?;
                let size = patch.text.len() + job.as_ref().map_or(0, Job::size);
                Ok(((patch, job), size))
            })?;
            let unfinished = batch.iter_mut().filter_map(|(patch, job)| Some((patch, job.take()?)));
            self.finish_with_git(unfinished.collect(), dialect)?;
            let (done, rest) = pairs.split_at(batch.len());
            done.iter().zip(batch).try_for_each(|(pair, (patch, _))| take(pair, patch))?;
            pairs = rest;
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Text(&'a [u8]),
    Binary,
}

impl<'a> Content<'a> {
    const EMPTY: Self = Self::Text(&[]);

    fn load(objects: &Objects, side: Option<&Side>, buffer: &'a mut Vec<u8>) -> Result<Self> {
        let Some(side) = side else { return Ok(Self::EMPTY) };
        if side.kind == EntryKind::Commit {
            *buffer = format!("Subproject commit {}\n", side.id).into();
            return Ok(Self::Text(buffer));
        }
        if side.attribute == DiffAttribute::Binary {
            return Ok(Self::Binary);
        }
        let may_be_binary = side.attribute != DiffAttribute::Text;
        match objects::read(objects, &side.id, Kind::Blob, buffer) {
            Ok(bytes) if side.is_binary(bytes) => Ok(Self::Binary),
            Ok(bytes) => Ok(Self::Text(bytes)),
            Err(error)
                if may_be_binary
                    && error.code() == codes::LIMIT_EXCEEDED
                    && is_huge(objects, side) =>
            {
                Ok(Self::Binary)
            }
            Err(error) => Err(error),
        }
    }

    /// Both texts, unless either side is binary.
    fn texts(self, other: Self) -> Option<(&'a [u8], &'a [u8])> {
        match (self, other) {
            (Self::Text(old), Self::Text(new)) => Some((old, new)),
            _ => None,
        }
    }
}

/// Whether the file is past `core.bigFileThreshold`, which makes it binary.
fn is_huge(objects: &Objects, side: &Side) -> bool {
    let header = gix::objs::FindHeader::try_header(objects, &side.id).ok().flatten();
    header.is_some_and(|header| header.size > reviewproof_core::limits::BLOB_BYTES as u64)
}

/// The patch, and what is left for `git` to add to it.
fn render(
    objects: &Objects,
    pair: &Pair,
    dialect: Dialect,
    detail: Detail,
) -> Result<(FilePatch, Option<Job>)> {
    let (mut old_buffer, mut new_buffer) = (Vec::new(), Vec::new());
    let old = Content::load(objects, pair.old(), &mut old_buffer)?;
    let new = if pair.old().map(|old| (old.id, old.kind, old.attribute))
        == pair.new_side().map(|new| (new.id, new.kind, new.attribute))
    {
        old
    } else {
        Content::load(objects, pair.new_side(), &mut new_buffer)?
    };
    let mut patch = FilePatch::default();
    match pair {
        // A change of type is printed as a removal and an addition, but counted as one diff.
        Pair::Modified { old: from, new: to }
            if from.kind != to.kind && !(from.is_regular() && to.is_regular()) =>
        {
            section(
                &mut patch,
                &Pair::Removed(from.clone()),
                old.texts(Content::EMPTY),
                dialect,
                detail,
            );
            section(
                &mut patch,
                &Pair::Added(to.clone()),
                Content::EMPTY.texts(new),
                dialect,
                detail,
            );
            patch.lines =
                old.texts(new).map(|(old, new)| counts(&LineDiff::new(old, new, dialect).hunks));
            Ok((patch, None))
        }
        _ => {
            let job = section(&mut patch, pair, old.texts(new), dialect, detail);
            Ok((patch, job))
        }
    }
}

/// Appends one `diff --git` section. An addition or a removal never leaves a job.
fn section(
    patch: &mut FilePatch,
    pair: &Pair,
    texts: Option<(&[u8], &[u8])>,
    dialect: Dialect,
    detail: Detail,
) -> Option<Job> {
    let out = &mut patch.text;
    header::write(out, pair);
    let Some((old, new)) = texts else {
        if pair.old().map(|old| old.id) != pair.new_side().map(|new| new.id) {
            header::write_binary_notice(out, pair);
        }
        return None;
    };
    let diff = LineDiff::new(old, new, dialect);
    patch.lines = Some(counts(&diff.hunks));
    if diff.hunks.is_empty() {
        return None;
    }
    header::write_labels(out, pair);
    let driver =
        [pair.old(), pair.new_side()].into_iter().flatten().find_map(|side| match side.attribute {
            DiffAttribute::Driver(name) => Some(name),
            _ => None,
        });
    let has_headings = detail == Detail::Text && diff.hunks.iter().any(|hunk| hunk.old_start > 1);
    if !diff.is_exact() || (has_headings && driver.is_some()) {
        return Some(Job { old: old.to_vec(), new: new.to_vec(), driver });
    }
    if detail == Detail::Text {
        diff.write(out);
    }
    patch.hunks.extend(diff.hunks);
    None
}

fn counts(hunks: &[Hunk]) -> (u64, u64) {
    let edits = hunks.iter().flat_map(|hunk| &hunk.edits);
    edits.fold((0, 0), |(added, deleted), edit| {
        (added + edit.new.end - edit.new.start, deleted + edit.old.end - edit.old.start)
    })
}
