//! The texts around the findings, and the hidden lines by which a later run knows them.

use super::author::{Author, Note};
use crate::Result;
use crate::findings::Decision;
use crate::findings::remember::posted::{hidden, hidden_after};
use crate::findings::render::body::{self, BodyEntry};
use crate::findings::render::comment::PARAGRAPH;
use crate::findings::render::review::{ALIKE, Comment, OUTSIDE, Review};
use crate::findings::render::{joined, reported};
use crate::forge::github::review::ReviewEvent;
use crate::git::CommitId;
use crate::markdown::code_span;
use crate::text::counted;

const SUMMARY: &str = "summary";
const EVENT: &str = "event:";

fn findings<'a>(comments: &[Comment<'a>]) -> Vec<&'a Decision> {
    comments.iter().flat_map(|it| it.findings.iter().copied()).collect()
}

/// The characters that are left in a text which starts with `opening` and a blank line.
fn room_after(opening: &str, review: &Review<'_>) -> usize {
    review.call.forge.body_chars().saturating_sub(opening.len() + PARAGRAPH.len())
}

/// The body of the review that carries `batch`.
pub(super) fn over_comments(review: &Review<'_>, batch: &[Comment<'_>]) -> String {
    let count = format!("{}.", counted(findings(batch).len(), "new finding"));
    joined(&[&count, review.signature], PARAGRAPH)
}

/// The findings of `batch` as one text, with their markers, so that they count as posted.
pub(super) fn in_place_of(review: &Review<'_>, batch: &[Comment<'_>]) -> Result<String> {
    let entries = review.entries(&findings(batch))?;
    let sections = [("Findings that could not be posted on their lines", &entries[..])];
    body::compose(review.signature, &sections, review.call.forge.body_chars())
}

/// The state of the review: every finding that has no comment of its own. The next run replaces it,
/// so it has no markers.
pub(super) fn summary(
    review: &Review<'_>,
    author: &Author<'_>,
    unposted: &[&[Comment<'_>]],
) -> Result<String> {
    let count = match reported(&review.checked.result).count() {
        0 => "No findings".to_owned(),
        count => counted(count, "finding"),
    };
    let name = author.name.map(|it| format!(" from {}", code_span(it))).unwrap_or_default();
    let state = format!("{count}{name} at {}.", review.head()?);
    let opening = joined(&[&hidden(SUMMARY), review.signature, &state], PARAGRAPH);

    let unposted: Vec<_> = unposted.iter().flat_map(|batch| findings(batch)).collect();
    let [outside, alike, unposted] = [&review.outside, &review.alike, &unposted]
        .map(|decisions| Vec::from_iter(decisions.iter().map(|it| BodyEntry::unmarked(it))));
    let sections = [(OUTSIDE, &*outside), (ALIKE, &*alike), ("Not yet posted", &*unposted)];
    let rest = review.text("", &sections, room_after(&opening, review))?;
    Ok(joined(&[opening, rest], PARAGRAPH))
}

pub(super) fn is_summary(note: &Note) -> bool {
    note.body().starts_with(&hidden(SUMMARY))
}

/// The body of the review that approves `head`, or requests changes to it.
pub(super) fn event(event: ReviewEvent, head: &CommitId, author: &Author<'_>) -> String {
    let words = if event == ReviewEvent::Approve { "Approved" } else { "Changes requested" };
    let record = hidden(format_args!("{EVENT}{event}:{head}"));
    joined(&[format!("{words} at {head}."), record, author.signature()], PARAGRAPH)
}

pub(super) fn is_last_event(event: ReviewEvent, head: &CommitId, own: &[Note]) -> bool {
    let last = own.iter().rev().find_map(|it| hidden_after(EVENT, it.body()));
    last == Some(&format!("{event}:{head}"))
}
