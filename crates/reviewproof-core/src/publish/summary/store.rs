//! The markers that a summary keeps, within its room. An open finding that has none for its own record is kept
//! in a tally, which counts like the findings that it stands for.

use std::collections::{BTreeMap, HashSet};

use super::entries::Entry;
use crate::findings::Level;
use crate::findings::remember::record::{EXCERPT_CHARS, Record};
use crate::findings::remember::status::{Closure, Turn};
use crate::findings::render::comment::chars;
use crate::findings::render::joined;
use crate::git::CommitId;
use crate::limits::{REMEMBERED_CHARS, SUMMARY_RECORD_CHARS};
use crate::publish::writer::View;

const TALLY_ROOM: usize = 2500;
/// Those findings that only the summary shows keep as many of their words as fit in this.
const WORDS_ROOM: usize = SUMMARY_RECORD_CHARS / 2;
const WORD_LIMITS: [usize; 4] = [REMEMBERED_CHARS, 1500, 500, EXCERPT_CHARS];
/// Closed findings take no more than this from open ones.
const JUDGEMENT_ROOM: usize = SUMMARY_RECORD_CHARS / 3;

pub(super) struct Store {
    pub(super) markers: String,
    /// The ids of the open findings that no other comment has.
    pub(super) only_here: Vec<String>,
}

/// What is kept first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// It blocks, or its comment says less than is true.
    Blocker,
    /// It was closed on somebody's word, without which it would be open again.
    Judgement,
    Open,
    /// A later run can tell again that it is closed, or need not know of it.
    Fact,
}

impl Worth {
    fn of(entry: &Entry<'_>, least: Level) -> Self {
        match entry.closure() {
            None if entry.blocks(least) || (entry.has_comment && !entry.record.is_older) => {
                Self::Blocker
            }
            None => Self::Open,
            Some(Closure::CodeGone) => Self::Fact,
            Some(Closure::Cleared) if !entry.has_comment => Self::Fact,
            Some(_) => Self::Judgement,
        }
    }
}

impl Store {
    /// Notes in `entries` which are kept, and takes out any tally that is made anew.
    pub(super) fn fill(entries: &mut Vec<Entry<'_>>, View { review, head, .. }: View<'_>) -> Self {
        let least = review.call.request.blocks_from();
        let is_tally = |it: &Entry<'_>| it.record.tally.is_some() && it.is_open();
        let words = word_limit(entries);
        let mut ranked = Vec::from_iter(entries.iter_mut().filter(|it| !is_tally(it)));
        ranked.sort_by_key(|it| Worth::of(it, least));

        let (mut kept, mut room, mut judgement_room) =
            (Vec::new(), SUMMARY_RECORD_CHARS - TALLY_ROOM, JUDGEMENT_ROOM);
        for entry in ranked {
            let markers = markers_of(entry, words);
            let size = if markers.is_empty() { 0 } else { chars(&markers) + "\n".len() };
            let is_judgement = Worth::of(entry, least) == Worth::Judgement;
            entry.is_kept = size <= room && (!is_judgement || size <= judgement_room);
            if entry.is_kept {
                room -= size;
                judgement_room -= if is_judgement { size } else { 0 };
                kept.push(markers);
            }
        }

        let is_only_here = |it: &&Entry<'_>| it.is_open() && !it.has_comment && !is_tally(it);
        let (stored, unstored): (Vec<_>, Vec<_>) =
            entries.iter().filter(is_only_here).partition(|it| it.is_kept);
        let mut only_here = Vec::from_iter(stored.into_iter().map(|it| it.record.id.clone()));
        let mut tallies =
            tallied(unstored.into_iter().map(|it| &*it.record), head, |it| it.tool.as_deref());
        let renewed: HashSet<_> = tallies.iter().map(|it| &it.id).collect();
        entries.retain(|it| !renewed.contains(&it.record.id));
        tallies.extend(
            entries.iter().filter(|it| is_tally(it)).map(|it| it.record.clone().into_owned()),
        );
        if tallies.iter().map(|it| chars(&it.marker(EXCERPT_CHARS))).sum::<usize>() > TALLY_ROOM {
            tallies = tallied(tallies.iter(), head, |_| None);
        }
        tallies.sort_by(|one, other| one.id.cmp(&other.id));

        kept.extend(tallies.iter().map(|it| it.marker(EXCERPT_CHARS)));
        only_here.extend(tallies.into_iter().map(|it| it.id));
        Self { markers: joined(&kept, "\n"), only_here }
    }
}

/// A tool says its words again in each run, and a comment shows its own.
fn needs_words(entry: &Entry<'_>) -> bool {
    entry.is_open()
        && !entry.has_comment
        && !(entry.record.tool.is_some() && entry.record.has_anchor)
}

fn word_limit(entries: &[Entry<'_>]) -> usize {
    let fits = |limit: &usize| {
        let mut sizes =
            entries.iter().filter(|it| needs_words(it)).map(|it| chars(&it.record.marker(*limit)));
        sizes.try_fold(WORDS_ROOM, usize::checked_sub).is_some()
    };
    WORD_LIMITS.into_iter().find(fits).unwrap_or(EXCERPT_CHARS)
}

fn markers_of(entry: &Entry<'_>, words: usize) -> String {
    let words = if needs_words(entry) { words } else { EXCERPT_CHARS };
    let record = if entry.needs_record { entry.record.marker(words) } else { String::new() };
    joined(&[record, entry.turn.map(Turn::marker).unwrap_or_default()], "\n")
}

/// One tally for those of `records` that have one level and one `tool`.
fn tallied<'r>(
    records: impl Iterator<Item = &'r Record>,
    head: &CommitId,
    tool: fn(&Record) -> Option<&str>,
) -> Vec<Record> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    records.for_each(|it| groups.entry((tool(it), it.level())).or_default().push(it));
    groups
        .into_iter()
        .map(|((tool, level), members)| Record::tally_of(&members, tool, level, head))
        .collect()
}
