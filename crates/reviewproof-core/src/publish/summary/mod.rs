//! The one comment that says where the review stands, and keeps what no other comment has.
//!
//! A forge cannot say "write this unless it has changed", so an edit could undo another run's. Hence a summary is
//! edited only if that adds nothing that is open. Otherwise a new one is posted, and only older ones are ever deleted.

mod entries;
mod lists;
mod notes;
mod store;

use std::collections::BTreeSet;

use super::conversation::Refusal;
use super::note::Note;
use super::verdict::Verdict;
use super::writer::{Stop, View, Writer};
use crate::findings::remember::marker::{SUMMARY, hidden};
use crate::findings::remember::posted::Posted;
use crate::findings::render::comment::{PARAGRAPH, label};
use crate::findings::render::joined;
use crate::findings::render::row::excerpt;
use crate::forge::github::review::ReviewEvent;
use crate::order::Order;
use crate::text::counted;
use entries::Entry;
use store::Store;

const REASON_CHARS: usize = 200;
const HOW_TO_DISMISS: &str = "<sub>Someone who may write to the repository dismisses a finding by resolving its \
                              thread, or with the comment `reviewproof dismiss ID`.</sub>";

/// What a run has left.
pub(super) enum Written {
    /// Nothing that another run could have doubled.
    Settled,
    Posted,
    /// The summary that it was to edit is not there.
    Vanished(Refusal),
}

impl Writer<'_, '_> {
    /// From the oldest.
    pub(super) fn own_summaries<'v>(&self, view: View<'v>) -> Vec<(&'v Note, &'v Posted)> {
        let own =
            view.reading.each().filter(|(_, note, it)| it.is_summary() && self.author.wrote(note));
        let mut summaries = Vec::from_iter(own.map(|(_, note, comment)| (note, comment)));
        summaries.order_by_key(|(note, _)| note.id);
        summaries
    }

    /// The comments with the indices `displaced` are about to be deleted.
    pub(super) fn write_summary(
        &mut self,
        view: View<'_>,
        verdict: &Verdict,
        displaced: &BTreeSet<usize>,
    ) -> Result<Written, Stop> {
        let mut earlier = self.own_summaries(view);
        let mut entries = entries::all(view, displaced)?;
        let store = Store::fill(&mut entries, verdict.least, view.head);
        let notes = notes::all(view, self.stamp.is_repeat, earlier.iter().map(|(note, _)| *note));
        // A pull request on which there has never been anything to say gets none.
        if earlier.is_empty()
            && entries.is_empty()
            && !verdict.is_notable()
            && !notes::is_notable(view)
        {
            return Ok(Written::Settled);
        }
        let has_open = entries.iter().any(Entry::is_open);
        let parts: [&str; _] = [
            &hidden(SUMMARY),
            self.signature,
            &opening(&entries, verdict, view, self.author.name),
            &lists::all(&entries, verdict.least, view.head),
            &notes,
            if has_open { HOW_TO_DISMISS } else { "" },
            &joined(&[&verdict.marker(view.head), &store.markers], "\n"),
        ];
        let body = joined(&parts, PARAGRAPH);

        let has_all = |(_, it): &mut (&Note, &Posted)| displaced.is_empty() && !store.adds_to(it);
        let written = match earlier.pop_if(has_all) {
            Some((newest, _)) if newest.body().trim_end() == body => Written::Settled,
            newest => {
                let id = newest.map(|(note, _)| note.id);
                match self.forge.ask(self.api.summary(id, body))? {
                    Err(refusal) if id.is_some() && refusal.status == Some(404) => {
                        return Ok(Written::Vanished(refusal));
                    }
                    answer => answer?,
                };
                self.done.summary_written = true;
                if id.is_some() { Written::Settled } else { Written::Posted }
            }
        };
        self.delete_notes(&Vec::from_iter(earlier.into_iter().map(|(note, _)| note)))?;
        Ok(written)
    }
}

/// The verdict, the commit and the counts.
fn opening(entries: &[Entry<'_>], verdict: &Verdict, view: View<'_>, name: Option<&str>) -> String {
    let count = |is_counted: &dyn Fn(&Entry<'_>) -> bool| -> usize {
        entries.iter().filter(|it| is_counted(it)).map(|it| it.record.count()).sum()
    };
    let least = verdict.least;
    let (blockers, open) = (count(&|it| it.blocks(least)), count(&|it| it.is_open()));
    let (title, cause) = match &verdict.obstacle {
        _ if blockers > 0 => {
            (format!("Blocked by {}", counted(blockers, "finding")), String::new())
        }
        Some(cause) => (
            "Not passed".to_owned(),
            format!("No pass, since {}.", excerpt(&cause.message, REASON_CHARS)),
        ),
        None if verdict.objects() => ("Changes requested".to_owned(), String::new()),
        None => ("Nothing blocks".to_owned(), String::new()),
    };
    let by = name.map(|it| format!(" by {}", label(it))).unwrap_or_default();
    let open =
        if open == 0 { "no open findings".to_owned() } else { counted(open, "open finding") };
    let at_least = if entries.iter().all(|it| it.is_kept) { "" } else { ", at least" };
    let news = [
        (count(&|it| it.is_new(view.head)), "new"),
        (count(&|it| it.is_back(view.head)), "back"),
        (count(&|it| it.is_fixed(view.head)), "fixed"),
        (count(&|it| it.is_dismissed(view.head)), "dismissed"),
    ];
    let news = news
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, word)| format!("{count} {word}"));
    let news = Vec::from_iter(news).join(", ");
    let news =
        if news.is_empty() { news } else { format!(" Since the last push{at_least}: {news}.") };
    let left = verdict.left.as_ref().map(|(event, reason)| {
        let what = if *event == ReviewEvent::Approve { "approval" } else { "request for changes" };
        format!(
            "> **This account's {what} is no longer true.** Please dismiss it: {}.",
            excerpt(reason, REASON_CHARS)
        )
    });
    let state = format!("Reviewed{by} at {}: {open}.{news}", view.head);
    joined(&[format!("## {title}"), state, cause, left.unwrap_or_default()], PARAGRAPH)
}
