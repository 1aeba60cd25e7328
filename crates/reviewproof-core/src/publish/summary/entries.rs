//! Every finding of the pull request once: the earlier ones, and those of this review.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use crate::findings::locate::place::Place;
use crate::findings::remember::memory::Remembered;
use crate::findings::remember::older;
use crate::findings::remember::record::{Record, Version};
use crate::findings::remember::status::{Closure, Event, Turn};
use crate::findings::remember::whereabouts::present_name;
use crate::findings::render::reported;
use crate::findings::render::row::Row;
use crate::findings::{Checked, Level};
use crate::git::CommitId;
use crate::order::Order;
use crate::publish::writer::View;
use crate::text::abridged;
use crate::{Result, limits};

pub(super) struct Entry<'v> {
    pub(super) record: Cow<'v, Record>,
    pub(super) path: String,
    pub(super) place: Option<Place>,
    url: Option<&'v str>,
    /// A comment of its own shows it.
    pub(super) has_comment: bool,
    /// No such comment has its record, or all of that.
    pub(super) needs_record: bool,
    pub(super) turn: Option<&'v Turn>,
    /// The finding that it seems to repeat.
    pub(super) like: Option<&'v Remembered>,
    /// A later run will know it singly. Of any other, it cannot be said whether it is new.
    pub(super) is_kept: bool,
}

/// The most severe come first, and then they are in the order of their places.
pub(super) fn all<'v>(view: View<'v>, displaced: &BTreeSet<usize>) -> Result<Vec<Entry<'v>>> {
    let Checked { result, memory, files, .. } = view.review.checked;
    let mut entries =
        Vec::from_iter(memory.findings.iter().map(|it| Entry::earlier(it, view, displaced)));
    let planned = view.planned.iter().flat_map(|it| &it.findings);
    let planned: HashSet<_> = planned.map(|it| &it.fingerprint).collect();

    for decision in reported(result) {
        let (record, is_planned) =
            (view.review.record(decision)?, planned.contains(&decision.fingerprint));
        if let Some(entry) = decision.ties.same.map(|number| &mut entries[number]) {
            let says_more = record.level > entry.record.level || record.tool > entry.record.tool;
            if !entry.has_comment || says_more {
                (entry.record, entry.needs_record) = (Cow::Owned(record), !is_planned);
            }
            entry.has_comment |= is_planned;
        } else if !decision.repeat {
            entries.push(Entry {
                path: present_name(&record.mark.path, files.change).to_owned(),
                place: record.mark.place,
                record: Cow::Owned(record),
                url: None,
                has_comment: is_planned,
                needs_record: !is_planned,
                turn: None,
                like: decision.ties.like.map(|number| &memory.findings[number]),
                is_kept: true,
            });
        }
    }
    // A tool's tally is made anew by each of its runs.
    entries.retain(|it| it.record.tally.is_none() || it.closure() != Some(&Closure::Cleared));
    entries.order_by(|one, other| one.order().cmp(&other.order()));
    Ok(entries)
}

impl<'v> Entry<'v> {
    fn earlier(finding: &'v Remembered, view: View<'v>, displaced: &BTreeSet<usize>) -> Self {
        let mut record = Cow::Borrowed(&finding.record);
        let mut home = finding.home.as_ref();
        let leaving = home.take_if(|home| displaced.contains(&home.comment));
        if let Some(leaving) = leaving.filter(|_| record.is_abridged()) {
            let shown = older::words_of(&view.reading.discussion.comments[leaving.comment].body);
            let words = abridged(shown, limits::REMEMBERED_CHARS).into();
            record = Cow::Owned(Record { words, is_plain: false, ..record.into_owned() });
        }
        Self {
            needs_record: (finding.needs_summary || home.is_none())
                && record.version == Version::V3,
            record,
            path: finding.path.clone(),
            place: finding.place(),
            url: home.and_then(|home| home.link.url.as_deref()),
            has_comment: home.is_some(),
            turn: finding.turn.as_ref(),
            like: finding.like.map(|number| &view.review.checked.memory.findings[number]),
            is_kept: true,
        }
    }

    fn order(&self) -> impl Ord {
        (
            Reverse(self.record.level()),
            self.record.tool.is_some(),
            &self.path,
            self.place,
            &self.record.id,
        )
    }

    pub(super) fn row(&self) -> Row<'_> {
        Row { record: &self.record, path: &self.path, place: self.place, url: self.url }
    }

    pub(super) fn closure(&self) -> Option<&'v Closure> {
        self.turn?.closure()
    }

    pub(super) fn is_open(&self) -> bool {
        self.closure().is_none()
    }

    pub(super) fn blocks(&self, least: Level) -> bool {
        self.is_open() && self.record.level() >= least
    }

    pub(super) fn is_new(&self, head: &CommitId) -> bool {
        let Record { commit, is_older, tally, .. } = &*self.record;
        self.is_open()
            && self.is_kept
            && commit.as_ref() == Some(head)
            && !is_older
            && tally.is_none()
    }

    pub(super) fn is_back(&self, head: &CommitId) -> bool {
        self.event_at(head) == Some(&Event::Back) && !self.is_new(head)
    }

    pub(super) fn is_dismissed(&self, head: &CommitId) -> bool {
        matches!(self.event_at(head), Some(Event::Closed(Closure::Dismissed(_))))
    }

    pub(super) fn is_fixed(&self, head: &CommitId) -> bool {
        matches!(self.event_at(head), Some(Event::Closed(_))) && !self.is_dismissed(head)
    }

    fn event_at(&self, head: &CommitId) -> Option<&'v Event> {
        self.turn.filter(|turn| self.is_kept && turn.is_at(head)).map(|turn| &turn.event)
    }
}
