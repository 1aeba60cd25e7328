//! What a change does to its own documents. It may not lower its own bar unseen.

use std::collections::HashSet;

use super::Given;
use super::feature::Feature;
use super::item::{Dimension, ItemSource};
use super::layout::{role_of_given, split};
use super::read::Role;
use super::stated::StatedDocument;
use crate::citation::{FileText, Lines};
use crate::faults::Faults;
use crate::git::{FileChange, Hunk};
use crate::prose::{Amount, Passage};
use crate::{Change, Document, Result};

#[derive(Default)]
pub(super) struct Revisions {
    /// The positions of the documents that the change adds or edits.
    pub(super) touched: HashSet<usize>,
    /// Each document that it edits, moves or deletes, as that was at the base.
    pub(super) before: Vec<StatedDocument>,
}

impl Revisions {
    pub(super) fn find(
        given: &Given<'_>,
        feature: &Feature,
        documents: &[StatedDocument],
        dimensions: &[Dimension],
    ) -> Result<Self> {
        let (mut revisions, mut amount) = (Self::default(), Amount::default());
        for file in given.change.files() {
            let position = position_of(file, given.change, feature, documents)?;
            revisions.touched.extend(position);
            let now = position.map(|position| &documents[position]);
            let Some(old_path) = file.old_path() else { continue };
            let Some(role) = now.map(|it| it.role).or_else(|| feature.role_of(old_path)) else {
                continue;
            };
            let Some(bytes) = old_bytes(file, given.change, now)? else { continue };
            // The change may be what mends a fault of the old version.
            let (document, ignored) = (Document::from_file(old_path, bytes), Faults::default());
            let source = ItemSource::of(role);
            let opened = document.open(source.as_str(), &ignored);
            let Some(text) = opened.lossy_text()? else { continue };
            amount.add(opened, &text)?;
            revisions.before.push(StatedDocument::new(
                (source, opened),
                role,
                text.into_owned(),
                dimensions,
            ));
        }
        Ok(revisions)
    }

    /// Of each unread entry at the base, the text that `documents` do not have any more.
    pub(super) fn lost_text(
        &self,
        documents: &[StatedDocument],
    ) -> Vec<(&StatedDocument, Passage)> {
        let readings = documents.iter().filter(|it| it.source != ItemSource::Issue);
        let kept = readings.flat_map(|StatedDocument { reading, .. }| {
            let unread = reading.unread.iter();
            reading.passages().chain(unread.flat_map(|it| it.pieces.iter().chain(&it.titled)))
        });
        let kept: HashSet<_> = kept.map(|passage| &passage.text).collect();
        let entries =
            self.before.iter().flat_map(|old| old.reading.unread.iter().map(move |it| (old, it)));
        let lost = entries.filter_map(|(old, entry)| {
            let pieces = if entry.pieces.is_empty() { &entry.titled } else { &entry.pieces };
            let mut lost = pieces.iter().filter(|piece| !kept.contains(&piece.text)).cloned();
            let mut passage = lost.next()?;
            lost.for_each(|piece| passage.append("; ", piece));
            Some((old, passage))
        });
        lost.collect()
    }
}

/// Which of `documents` the changed `file` is. One that the caller gave is known by its content.
fn position_of(
    file: &FileChange,
    change: &Change<'_>,
    feature: &Feature,
    documents: &[StatedDocument],
) -> Result<Option<usize>> {
    if feature.owns(&file.path)
        && let Some(position) = documents.iter().rposition(|it| it.is_file(&file.path))
    {
        return Ok(Some(position));
    }
    let role = match split(&file.path).1 {
        "trace.md" => Role::Trace,
        "spec.md" | "requirements.md" => role_of_given(Some(&file.path)),
        _ => return Ok(None),
    };
    let is_kin = |it: &StatedDocument| it.role == role || (it.role.is_spec() && role.is_spec());
    let (Some(position), Some(shown)) =
        (documents.iter().position(is_kin), change.new_text(&file.path)?)
    else {
        return Ok(None);
    };
    let lines = Vec::from_iter(documents[position].text.lines());
    let is_same = |(number, line): (u64, &str)| {
        let line = line.trim_start_matches('\u{feff}').trim_end();
        lines.get(number as usize - 1).is_some_and(|given| given.trim_end() == line)
    };
    let all = Lines::new(1, shown.line_count());
    Ok(all.is_some_and(|all| shown.numbered(all).all(is_same)).then_some(position))
}

/// The content of `file` at the base. A diff shows only its edits, which are taken back from `now`.
fn old_bytes(
    file: &FileChange,
    change: &Change<'_>,
    now: Option<&StatedDocument>,
) -> Result<Option<Vec<u8>>> {
    if !change.is_only_diff() {
        return change.old_bytes(&file.path);
    }
    let (Some(shown), hunks) = (change.old_text(&file.path)?, change.hunks(&[&file.path])?) else {
        return Ok(None);
    };
    Ok(match now.zip(hunks.get(&*file.path)) {
        Some((now, hunks)) => Some(unedited(&now.text, hunks, &shown).into()),
        None => shown.is_whole().then(|| shown.text().into()),
    })
}

fn unedited(text: &str, hunks: &[Hunk], deleted: &FileText) -> String {
    let (mut lines, mut old) = ((1..).zip(text.lines()).peekable(), String::new());
    for edit in hunks.iter().flat_map(|hunk| &hunk.edits) {
        while let Some((_, kept)) = lines.next_if(|(number, _)| *number < edit.new.start) {
            old.extend([kept, "\n"]);
        }
        while lines.next_if(|(number, _)| *number < edit.new.end).is_some() {}
        old.extend(Lines::new(edit.old.start, edit.old.end - 1).map(|it| deleted.slice(it)));
    }
    old.extend(lines.flat_map(|(_, kept)| [kept, "\n"]));
    old
}
