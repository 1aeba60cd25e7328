//! The valid findings as one review that GitHub will take.

use super::{Keep, LABEL_CHARS, contained, joined};
use crate::artifacts::{ReviewComment, ReviewEvent, ReviewPayload};
use crate::findings::input::About;
use crate::findings::model::{CheckResult, Decision};
use crate::findings::posted::{marker, without_markers};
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
        (Some(body), _) => {
            let keep = Keep { suggestions: false, html: unanchored.is_empty() };
            fitted(&contained(body, keep), room)
        }
        (None, 0) => "No new findings.".to_owned(),
        (None, count) => format!("{}.", counted(count, "finding")),
    };
    let body = if unanchored.is_empty() {
        opening
    } else {
        with_unanchored(&joined(&[&opening, HEADING], SEPARATOR), &unanchored)?
    };
    Ok(ReviewPayload {
        commit_id,
        event: event.or(about.event).unwrap_or(ReviewEvent::Comment),
        body,
        comments,
    })
}

fn chars(text: &str) -> usize {
    text.chars().count()
}

fn comment(decision: &Decision) -> Option<ReviewComment> {
    let anchor = decision.anchor.as_ref()?;
    let title = if decision.finding.traits.is_comment { String::new() } else { decision.title() };
    let text = Some(joined(&[title, decision.prose(true)], SEPARATOR))
        .filter(|text| !text.is_empty())
        .unwrap_or_else(|| label(&decision.id));
    let marker = marker(decision);
    let text = fitted(&text, BODY_CHARS - marker.len() - SEPARATOR.len());
    Some(ReviewComment {
        path: anchor.path.clone(),
        line: anchor.line,
        side: anchor.side,
        body: joined(&[text, marker], SEPARATOR),
        start_line: anchor.start_line,
        start_side: anchor.start_line.map(|_| anchor.side),
    })
}

/// `text` in at most `room` characters, with nothing that passes for a marker. Half a suggestion
/// must not be applied, so a cut one is code.
fn fitted(text: &str, room: usize) -> String {
    let text = without_markers(text);
    if chars(&text) <= room {
        return text;
    }
    // Closing and escaping what is kept adds to it, by an amount that only trying shows.
    let mut kept = room;
    loop {
        kept = kept * 9 / 10;
        let cut = contained(&shortened(&text, kept), Keep::default()) + CUT_NOTE;
        if chars(&cut) <= room || kept == 0 {
            return cut;
        }
    }
}

/// Every finding is in the body: whole if there is room, else cut, else without its text, else by its
/// id alone.
fn with_unanchored(opening: &str, decisions: &[&Decision]) -> Result<String> {
    let room = BODY_CHARS.saturating_sub(chars(opening));
    let listing =
        in_full(decisions, room).or_else(|| by_heading(decisions, room)).unwrap_or_else(|| {
            let ids: Vec<_> = decisions.iter().map(|decision| label(&decision.id)).collect();
            joined(&["There is room only for their ids:", &ids.join(" ")], SEPARATOR)
        });
    let body = joined(&[opening, &listing], SEPARATOR);
    if chars(&body) > BODY_CHARS {
        return Err(Error::limit(
            format!("a review body with {} outside the diff", counted(decisions.len(), "finding")),
            BODY_CHARS,
            "characters",
            "check the findings in several batches, or post them as rdjson",
        ));
    }
    Ok(body)
}

/// Each finding's heading, text and marker, unless there is no `room` for some of each text.
fn in_full(decisions: &[&Decision], room: usize) -> Option<String> {
    let entry = |it: &&Decision| {
        (format!("### {}", heading(it)), without_markers(&it.prose(false)), marker(it))
    };
    let entries: Vec<_> = decisions.iter().map(entry).collect();
    let frames = entries.iter().map(|(heading, _, marker)| chars(heading) + marker.len());
    let room = room.checked_sub(frames.sum::<usize>() + 3 * SEPARATOR.len() * entries.len())?;
    let share = fair_share(entries.iter().map(|(_, prose, _)| chars(prose)).collect(), room);
    (share > 2 * CUT_NOTE.len()).then(|| {
        let parts = entries
            .into_iter()
            .flat_map(|(heading, prose, marker)| [heading, fitted(&prose, share), marker]);
        joined(&parts.collect::<Vec<_>>(), SEPARATOR)
    })
}

/// A list of each finding's heading and marker, if there is `room`.
fn by_heading(decisions: &[&Decision], room: usize) -> Option<String> {
    let items = decisions.iter().map(|it| format!("\n- {} {}", heading(it), marker(it)));
    let list = format!("There is no room for their texts:\n{}", String::from_iter(items));
    (SEPARATOR.len() + chars(&list) <= room).then_some(list)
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
    let place = match decision.finding.lines {
        _ if decision.code == codes::WHOLE_CHANGE => String::new(),
        Some(lines) => label(&format!("{path}:{lines}")),
        None => label(path),
    };
    let title = without_markers(&decision.title());
    joined(&[label(&decision.id), place, title], " · ")
}

fn label(text: &str) -> String {
    without_markers(&code_span(&shortened(text, LABEL_CHARS)))
}
