//! The markers that a summary keeps, within its room. An open finding that has none for its own record is kept
//! in a tally, which counts like the findings that it stands for.

use std::collections::{BTreeMap, HashSet};

use super::entries::Entry;
use crate::findings::Level;
use crate::findings::remember::posted::Posted;
use crate::findings::remember::record::{EXCERPT_CHARS, Record};
use crate::findings::remember::status::{Closure, Event, Turn};
use crate::findings::render::comment::chars;
use crate::findings::render::joined;
use crate::git::CommitId;
use crate::limits::{REMEMBERED_CHARS, SUMMARY_RECORD_CHARS};
use crate::order::Order;

const TALLY_ROOM: usize = 2500;
/// Those findings that only the summary shows keep as many of their words as fit in this.
const WORDS_ROOM: usize = SUMMARY_RECORD_CHARS / 2;
const WORD_LIMITS: [usize; 4] = [REMEMBERED_CHARS, 1500, 500, EXCERPT_CHARS];
/// Closed findings take no more than this from open ones.
const JUDGEMENT_ROOM: usize = SUMMARY_RECORD_CHARS / 3;

pub(super) struct Store {
    pub(super) markers: String,
    /// The id and the level of each open finding that no other comment has at that level.
    findings: Vec<(String, Option<Level>)>,
    /// The turns that open a finding again.
    returns: Vec<Turn>,
}

/// What is kept first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    /// It blocks, or its comment says less than is true.
    Blocker,
    /// It was closed on somebody's word, without which it would be open again.
    Judgement,
    Open,
    /// A later run can tell again that it is closed, or need not know of it.
    Fact,
}

impl Priority {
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
    pub(super) fn fill(entries: &mut Vec<Entry<'_>>, least: Level, head: &CommitId) -> Self {
        let mut markers = keep_singly(entries, least);
        let tallies = tallies(entries, head);
        markers.extend(tallies.iter().map(|it| it.marker(EXCERPT_CHARS)));

        let kept = || entries.iter().filter(|it| it.is_open() && it.is_kept && !is_open_tally(it));
        // What an older marker lacks, its reviewer can say again.
        let only_here =
            kept().filter(|it| it.needs_record && !it.record.is_older).map(|it| &*it.record);
        Self {
            markers: joined(&markers, "\n"),
            findings: only_here.chain(&tallies).map(|it| (it.id.clone(), it.level)).collect(),
            returns: kept()
                .filter_map(|it| it.turn)
                .filter(|it| it.event == Event::Back)
                .cloned()
                .collect(),
        }
    }

    /// Whether it holds anything open that `summary` does not.
    pub(super) fn adds_to(&self, summary: &Posted) -> bool {
        let held: HashSet<_> = summary.records.iter().map(|it| (&it.id, it.level)).collect();
        self.findings.iter().any(|(id, level)| !held.contains(&(id, *level)))
            || self.returns.iter().any(|turn| !summary.turns.contains(turn))
    }
}

fn is_open_tally(entry: &Entry<'_>) -> bool {
    entry.record.tally.is_some() && entry.is_open()
}

/// The markers of as many `entries` as there is room for.
fn keep_singly(entries: &mut [Entry<'_>], least: Level) -> Vec<String> {
    let words = word_limit(entries);
    let mut ranked = Vec::from_iter(entries.iter_mut().filter(|it| !is_open_tally(it)));
    ranked.order_by_key(|it| Priority::of(it, least));

    let (mut room, mut judgement_room) = (SUMMARY_RECORD_CHARS - TALLY_ROOM, JUDGEMENT_ROOM);
    let mut kept = Vec::new();
    for entry in ranked {
        let markers = markers_of(entry, words);
        let size = if markers.is_empty() { 0 } else { chars(&markers) + "\n".len() };
        let is_judgement = Priority::of(entry, least) == Priority::Judgement;
        entry.is_kept = size <= room && (!is_judgement || size <= judgement_room);
        if entry.is_kept {
            room -= size;
            judgement_room -= if is_judgement { size } else { 0 };
            kept.push(markers);
        }
    }
    kept
}

/// The earlier tallies, and new ones for the open findings that nothing else records.
fn tallies(entries: &mut Vec<Entry<'_>>, head: &CommitId) -> Vec<Record> {
    let unrecorded = entries.iter().filter(|it| it.is_open() && !it.is_kept && !it.has_comment);
    let mut tallies = tallied(unrecorded.map(|it| &*it.record), head, |it| it.tool.as_deref());
    let renewed: HashSet<_> = tallies.iter().map(|it| &it.id).collect();
    entries.retain(|it| !renewed.contains(&it.record.id));
    tallies
        .extend(entries.iter().filter(|it| is_open_tally(it)).map(|it| Record::clone(&it.record)));
    if tallies.iter().map(|it| chars(&it.marker(EXCERPT_CHARS))).sum::<usize>() > TALLY_ROOM {
        tallies = tallied(tallies.iter(), head, |_| None);
    }
    tallies.order_by(|one, other| one.id.cmp(&other.id));
    tallies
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
