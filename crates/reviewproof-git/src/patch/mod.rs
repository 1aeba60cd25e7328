//! The patch of one file, as `git diff` prints it.

mod content;
mod fallback;
mod header;
mod lines;
mod slider;

use reviewproof_core::git::{Dialect, Hunk};
use reviewproof_core::{Digest, Result};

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
    /// The text, and its digest, which the thread that wrote the text has at hand.
    Digest,
}

#[derive(Default)]
pub(crate) struct FilePatch {
    pub(crate) text: Vec<u8>,
    /// The additions and deletions, unless it is binary.
    pub(crate) lines: Option<(u64, u64)>,
    pub(crate) hunks: Vec<Hunk>,
    known_digest: Option<Digest>,
}

impl FilePatch {
    pub(crate) fn digest(&self) -> Digest {
        self.known_digest.unwrap_or_else(|| Digest::of(&self.text))
    }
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

    /// What `git diff --text` finds, in GitHub's dialect.
    pub(crate) fn hunks_between(&self, old: &[u8], new: &[u8]) -> Result<Vec<Hunk>> {
        if !lines::are_too_many(old, new) {
            return Ok(LineDiff::new(old, new, Dialect::Github).hunks);
        }
        let mut patch = FilePatch::default();
        let job = Job { old: old.to_vec(), new: new.to_vec(), driver: None };
        self.finish_with_git(vec![(&mut patch, job)], Dialect::Github)?;
        Ok(patch.hunks)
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
    let progress = match pair {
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
            Progress::Done
        }
        _ => section(&mut patch, pair, old.texts(&new), dialect, detail),
    };
    match (progress, old, new) {
        (Progress::HunksNeedGit, Content::Text(old), Content::Text(new)) => {
            return Ok((patch, Some(Job { old, new, driver: driver(pair) })));
        }
        // Whoever asks for the hunks of some files is likely to read those files next.
        (_, old, new) if detail == Detail::Hunks => {
            for version in [(new, pair.new_side()), (old, pair.old())] {
                if let (Content::Text(text), Some(side)) = version
                    && side.is_regular()
                {
                    reader.keep(&side.id, text);
                }
            }
        }
        _ => {}
    }
    patch.known_digest = (detail == Detail::Digest).then(|| Digest::of(&patch.text));
    Ok((patch, None))
}

enum Progress {
    Done,
    HunksNeedGit,
}

fn driver(pair: &Pair) -> Option<&'static str> {
    [pair.old(), pair.new_side()].into_iter().flatten().find_map(|side| match side.attribute {
        DiffAttribute::Driver(name) => Some(name),
        _ => None,
    })
}

/// Appends one `diff --git` section. An addition or a removal never needs `git`.
fn section(
    patch: &mut FilePatch,
    pair: &Pair,
    texts: Option<(&[u8], &[u8])>,
    dialect: Dialect,
    detail: Detail,
) -> Progress {
    let out = &mut patch.text;
    header::write(out, pair);
    let Some((old, new)) = texts else {
        // An empty file does not differ from an absent one.
        let content =
            |side: Option<&Side>| side.map(|side| side.id).filter(|id| !id.is_empty_blob());
        if content(pair.old()) != content(pair.new_side()) {
            header::write_binary_notice(out, pair);
        }
        return Progress::Done;
    };
    if old != new {
        header::write_labels(out, pair);
    }
    if lines::are_too_many(old, new) {
        return Progress::HunksNeedGit;
    }
    let diff = LineDiff::new(old, new, dialect);
    let has_headings = detail != Detail::Hunks && diff.hunks.iter().any(|hunk| hunk.old_start > 1);
    if !diff.is_exact() || (has_headings && driver(pair).is_some()) {
        return Progress::HunksNeedGit;
    }
    if detail != Detail::Hunks {
        diff.write(out);
    }
    patch.lines = Some(counts(&diff.hunks));
    patch.hunks.extend(diff.hunks);
    Progress::Done
}

fn counts(hunks: &[Hunk]) -> (u64, u64) {
    let edits = hunks.iter().flat_map(|hunk| &hunk.edits);
    edits.fold((0, 0), |(added, deleted), edit| {
        (added + edit.new.end - edit.new.start, deleted + edit.old.end - edit.old.start)
    })
}
