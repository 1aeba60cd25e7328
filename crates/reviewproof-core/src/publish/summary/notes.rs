//! What each run has to say of itself: its reviewer's own words, what was not reviewed, and what was dropped.
//! Those of the other reviewers of this commit are carried over as they are.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::findings::remember::marker::{hidden, markers};
use crate::findings::render::comment::{PARAGRAPH, chars, fitted, label};
use crate::findings::render::joined;
use crate::findings::render::row::{demoted, excerpt};
use crate::findings::{Decision, Overview};
use crate::order::Order;
use crate::publish::note::Note;
use crate::publish::verdict::Stated;
use crate::publish::writer::View;
use crate::text::counted;

/// One with no key stands before all notes, and one with its reviewer's key after each.
const KIND: &str = "notes:";
const ROOM: usize = 11_500;
const WORDS_ROOM: usize = 5000;
const OMITTED_ROOM: usize = 2500;
const DROPPED_ROOM: usize = 3500;
const EXCERPT_CHARS: usize = 120;

/// Whether this run's notes are worth a summary by themselves.
pub(super) fn is_notable(view: View<'_>) -> bool {
    let Overview { summaries, omitted, .. } = &view.review.checked.overview;
    !summaries.is_empty() || !omitted.is_empty()
}

/// `is_repeat` if this reviewer's earlier notes on the commit stand.
pub(super) fn all<'n>(
    view: View<'_>,
    is_repeat: bool,
    summaries: impl Iterator<Item = &'n Note>,
) -> String {
    let is_of_head =
        |it: &&Note| Stated::in_summary(it).is_some_and(|it| it.head == view.head.as_str());
    let earlier = summaries.filter(is_of_head).flat_map(|summary| markers(summary.body()));
    let mut others: BTreeMap<_, _> =
        earlier.filter_map(|it| Some((it.content.strip_prefix(KIND)?, it.above.trim()))).collect();

    let key = view.reviewer();
    let own = match others.remove(&*key) {
        Some(earlier) if is_repeat => earlier.to_owned(),
        _ => own(view),
    };
    others.remove("");
    let mut room = ROOM;
    let mut fits = |(_, text): &(&str, &str)| {
        let left = room.checked_sub(chars(text) + hidden(KIND).len() * 2);
        room = left.unwrap_or(room);
        !text.is_empty() && left.is_some()
    };
    let kept: BTreeMap<_, _> =
        [(&*key, &*own)].into_iter().chain(others).filter(&mut fits).collect();
    if kept.is_empty() {
        return String::new();
    }
    let parts = kept
        .into_iter()
        .flat_map(|(key, text)| [text.to_owned(), hidden(format_args!("{KIND}{key}"))]);
    joined(&Vec::from_iter([hidden(KIND)].into_iter().chain(parts)), PARAGRAPH)
}

fn own(View { review, .. }: View<'_>) -> String {
    let words = fitted(demoted(&review.summaries(WORDS_ROOM, false)), WORDS_ROOM);
    let words =
        if words.is_empty() { words } else { format!("### From the reviewer{PARAGRAPH}{words}") };
    let omitted = fitted(review.omitted(), OMITTED_ROOM);
    joined(&[words, omitted, dropped(&review.checked.result.decisions)], PARAGRAPH)
}

/// A dismissed finding that is reported again as it was is among the closed ones.
fn dropped(decisions: &[Decision]) -> String {
    let is_dropped =
        |it: &&Decision| !it.is_valid() || (it.dismissed_by.is_some() && it.ties.same.is_none());
    let mut dropped = Vec::from_iter(decisions.iter().filter(is_dropped));
    if dropped.is_empty() {
        return String::new();
    }
    dropped.order_by_key(|it| Reverse(it.finding.level));
    let item = |it: &&Decision| {
        let why = match &it.dismissed_by {
            Some(login) => format!("It is like one that {} dismissed.", label(login)),
            None => excerpt(&it.reason, 2 * EXCERPT_CHARS),
        };
        format!(
            "- {}: {} **Dropped:** {why}",
            it.heading(),
            excerpt(&it.finding.text, EXCERPT_CHARS)
        )
    };
    let fitting = dropped.iter().map(item).scan(DROPPED_ROOM, |room, item| {
        *room = room.checked_sub(chars(&item) + "\n".len())?;
        Some(item)
    });
    let mut items = Vec::from_iter(fitting);
    if items.len() < dropped.len() {
        items.push(format!("- and {} more", dropped.len() - items.len()));
    }
    let (title, items) = (counted(dropped.len(), "dropped finding"), items.join("\n"));
    format!("<details><summary>{title}</summary>{PARAGRAPH}{items}{PARAGRAPH}</details>")
}
