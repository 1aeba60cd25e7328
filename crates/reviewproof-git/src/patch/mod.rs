//! The patch of one file, as `git diff` prints it.

mod content;
mod fallback;
mod header;
mod lines;
mod slider;

use reviewproof_core::Result;
use reviewproof_core::git::{Dialect, Hunk};

use crate::Repo;
use crate::attributes::DiffAttribute;
use crate::blobs::Reader;
use crate::changes::{Pair, Side};
use content::Content;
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
            let mut batch = self.map_batch(pairs, |reader, pair| {
                let (patch, job) = render(reader, pair, dialect, detail)?;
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

/// The patch, and what is left for `git` to add to it.
fn render(
    reader: &Reader<'_>,
    pair: &Pair,
    dialect: Dialect,
    detail: Detail,
) -> Result<(FilePatch, Option<Job>)> {
    let [old, new] = Content::load_both(reader, pair)?;
    let mut patch = FilePatch::default();
    let job = match pair {
        // A change of type is printed as a removal and an addition, but counted as one diff.
        Pair::Modified { old: from, new: to }
            if from.kind != to.kind && !(from.is_regular() && to.is_regular()) =>
        {
            section(
                &mut patch,
                &Pair::Removed(from.clone()),
                old.texts(&Content::Absent),
                dialect,
                detail,
            );
            section(
                &mut patch,
                &Pair::Added(to.clone()),
                Content::Absent.texts(&new),
                dialect,
                detail,
            );
            patch.lines =
                old.texts(&new).map(|(old, new)| counts(&LineDiff::new(old, new, dialect).hunks));
            None
        }
        _ => section(&mut patch, pair, old.texts(&new), dialect, detail),
    };
    // Whoever asks for the hunks of some files is likely to read those files next.
    if let (Detail::Hunks, Some(side), Content::Text(text)) = (detail, pair.new_side(), new)
        && side.is_regular()
    {
        reader.keep(&side.id, text);
    }
    Ok((patch, job))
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
        // An empty file does not differ from an absent one.
        let content =
            |side: Option<&Side>| side.map(|side| side.id).filter(|id| !id.is_empty_blob());
        if content(pair.old()) != content(pair.new_side()) {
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
