//! The valid findings as one review that GitHub will take.

use super::{MARK, contained};
use crate::artifacts::{ReviewComment, ReviewEvent, ReviewPayload};
use crate::findings::input::About;
use crate::findings::model::{CheckResult, Decision};
use crate::github::review::BODY_CHARS;
use crate::markdown::code_span;
use crate::text::{counted, shortened};
use crate::{Diagnostic, Error, Result, codes};

const HEADING: &str = "## Findings outside the diff";
const CUT_NOTE: &str = "\n\n*(cut to fit)*";
const SEPARATOR: &str = "\n\n";

pub(in crate::findings) fn review(
    result: &CheckResult,
    about: &About,
    event: Option<ReviewEvent>,
) -> Result<ReviewPayload> {
    let commit_id = result.head_sha.clone().ok_or_else(|| {
        let fault = Diagnostic::new(
            codes::MISSING_ARGUMENT,
            "a review must be pinned to a commit, and a diff names none",
        );
        fault.input("head").help("give `head`, the full id of the pull request's head")
    })?;
    let comments: Vec<_> = result.to_post().filter_map(comment).collect();
    let unanchored: Vec<_> =
        result.to_post().filter(|decision| decision.anchor.is_none()).collect();
    let room = if unanchored.is_empty() { BODY_CHARS } else { BODY_CHARS / 2 };
    let opening = match (&about.body, comments.len() + unanchored.len()) {
        (Some(body), _) => fitted(contained(body, false, unanchored.is_empty()), room),
        (None, 0) => "No new findings.".to_owned(),
        (None, count) => format!("{}.", counted(count, "finding")),
    };
    let body = if unanchored.is_empty() {
        opening
    } else {
        with_unanchored([opening.as_str(), HEADING].join(SEPARATOR), &unanchored)?
    };
    Ok(ReviewPayload {
        commit_id,
        event: event.or(about.event).unwrap_or(ReviewEvent::Comment),
        body,
        comments,
    })
}

fn marker(decision: &Decision) -> String {
    format!("<!-- {MARK}{} -->", decision.fingerprint)
}

fn joined(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(SEPARATOR)
}

fn chars(text: &str) -> usize {
    text.chars().count()
}

fn comment(decision: &Decision) -> Option<ReviewComment> {
    let anchor = decision.anchor.as_ref()?;
    let title = if decision.finding.traits.is_comment { String::new() } else { decision.title() };
    let text = Some(joined(&[&title, &decision.prose(true)]))
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| code_span(&decision.id));
    let marker = marker(decision);
    Some(ReviewComment {
        path: anchor.path.clone(),
        line: anchor.line,
        side: anchor.side,
        body: joined(&[&fitted(text, BODY_CHARS - marker.len() - SEPARATOR.len()), &marker]),
        start_line: anchor.start_line,
        start_side: anchor.start_line.map(|_| anchor.side),
    })
}

/// `text` in at most `room` characters. Half a suggestion must not be applied, so a cut one is code.
fn fitted(text: String, room: usize) -> String {
    if text.len() <= room || chars(&text) <= room {
        return text;
    }
    let mut kept = room;
    loop {
        kept = kept * 9 / 10;
        let cut = contained(&shortened(&text, kept), false, false) + CUT_NOTE;
        if chars(&cut) <= room || kept == 0 {
            return cut;
        }
    }
}

/// Every finding is in the body: whole if there is room, else cut, else by its id alone.
fn with_unanchored(opening: String, decisions: &[&Decision]) -> Result<String> {
    let room = BODY_CHARS.saturating_sub(chars(&opening));
    let mut entries: Vec<_> = decisions
        .iter()
        .map(|decision| (heading(decision), decision.prose(false), marker(decision)))
        .collect();
    let frames: usize = entries
        .iter()
        .map(|(heading, _, marker)| chars(heading) + marker.len() + 3 * SEPARATOR.len())
        .sum();
    let lengths: Vec<_> = entries.iter().map(|(_, prose, _)| chars(prose)).collect();
    if let Some(share) = room
        .checked_sub(frames)
        .map(|room| fair_share(lengths, room))
        .filter(|share| *share > 2 * CUT_NOTE.len())
    {
        let entries = entries
            .drain(..)
            .map(|(heading, prose, marker)| joined(&[&heading, &fitted(prose, share), &marker]));
        return Ok([opening].into_iter().chain(entries).collect::<Vec<_>>().join(SEPARATOR));
    }
    let ids: Vec<_> = decisions.iter().map(|decision| code_span(&decision.id)).collect();
    let body = joined(&[&opening, "There is room only for their ids:", &ids.join(" ")]);
    if chars(&body) > BODY_CHARS {
        let what =
            format!("a review body with {} outside the diff", counted(decisions.len(), "finding"));
        return Err(Error::limit(
            what,
            BODY_CHARS,
            "characters",
            "check the findings in several batches, or post them as rdjson",
        ));
    }
    Ok(body)
}

/// The greatest length to which the longer of `lengths` can be cut so that all fit in `room`.
fn fair_share(mut lengths: Vec<usize>, mut room: usize) -> usize {
    lengths.sort_unstable();
    for (index, length) in lengths.iter().enumerate() {
        let share = room / (lengths.len() - index);
        if *length > share {
            return share;
        }
        room -= length;
    }
    usize::MAX
}

fn heading(decision: &Decision) -> String {
    let path = decision.path.as_deref().unwrap_or(&decision.finding.path);
    let lines = decision.finding.lines.map(|lines| format!(":{lines}")).unwrap_or_default();
    let place = (decision.code != codes::WHOLE_CHANGE)
        .then(|| code_span(&format!("{}{lines}", shortened(path, 200))));
    let parts = [Some(code_span(&shortened(&decision.id, 80))), place, Some(decision.title())];
    format!(
        "### {}",
        parts.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
    )
}
