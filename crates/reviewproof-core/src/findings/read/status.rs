//! What a review says of itself: whether it ran to its end, and whether it objects.

use super::keys::{self, Section};
use super::{filled, loose_number, not_read, tag, unread};
use crate::Diagnostic;
use crate::json::{Node, Value};
use crate::reply::{failure, unfinished};
use crate::text::folded;

/// What a word of a review's own status or verdict means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Finished,
    /// It has finished, and says that the change must not merge.
    Objects,
}

fn standing(member: Node<'_>) -> Option<Standing> {
    match member.value() {
        Value::Bool(true) => Some(Standing::Finished),
        Value::Bool(false) if keys::section(member) == Some(Section::Verdict) => {
            Some(Standing::Objects)
        }
        _ => meaning(member.as_str()?),
    }
}

#[rustfmt::skip]
pub(super) fn meaning(text: &str) -> Option<Standing> {
    folded(text.trim().trim_end_matches('.'), |word| Some(match word {
        "success" | "successful" | "succeeded" | "ok" | "done" | "finished" | "complete" | "completed"
        | "reviewcompleted" | "reviewed" | "stop" | "endturn" | "comment" | "commented" | "approve" | "approved"
        | "approvedwithnits" | "approvedwithcomments" | "pass" | "passed" | "clean" | "lgtm" | "looksgood"
        | "noissues" | "noissuesfound" | "nofindings" | "patchiscorrect" | "safetomerge"
        | "mergeable" => Standing::Finished,
        "requestchanges" | "changesrequested" | "needschanges" | "needswork" | "reject" | "rejected" | "block"
        | "blocked" | "donotmerge" | "issuesfound" | "patchisincorrect" => Standing::Objects,
        _ => return None,
    }))
}

/// Whether all of `text` is a verdict against the change.
pub(super) fn objects(text: &str) -> bool {
    meaning(text) == Some(Standing::Objects)
}

/// The standings that the members of `review` state.
pub(super) fn standings(review: Node<'_>) -> impl Iterator<Item = (Standing, Node<'_>)> {
    let states = |it: &Node<'_>| {
        matches!(keys::section(*it), Some(Section::Status | Section::Verdict | Section::Event))
    };
    review.children().filter(states).filter_map(|member| Some((standing(member)?, member)))
}

/// PR-Agent's concern, unless it says that there is none.
pub(super) fn concern(member: Node<'_>) -> Option<&str> {
    filled(member).map(str::trim).filter(|text| !tag::says_none(text))
}

/// The fault that `member` tells of, if it says that its review failed.
pub(super) fn trouble(member: Node<'_>) -> Option<Diagnostic> {
    let is_bad = |status: &&str| {
        ["error", "fail", "timeout", "cancel"].iter().any(|it| status.to_lowercase().contains(it))
    };
    let is_set = filled(member).is_some()
        || member.children().next().is_some()
        || *member.value() == Value::Bool(true);
    let sign = || unfinished(Some(&format!("see its {}", unread::key_of(member))));
    match keys::section(member)? {
        Section::Error if is_set => {
            let first = member.items().next()?;
            Some(failure(filled(first).or(first.text_at(&["message"]))))
        }
        Section::Status => filled(member).filter(is_bad).map(|status| failure(Some(status))),
        Section::Finished if flag(member) == Some(false) => Some(sign()),
        Section::Unfinished if flag(member) == Some(false) => None,
        Section::Unfinished if loose_number(member).map_or(is_set, |count| count > 0) => {
            Some(sign())
        }
        // Here a `status`, an `error` or a `failed` may be about the change.
        Section::Progress | Section::Summary => member
            .children()
            .filter(|it| {
                matches!(keys::section(*it), Some(Section::Finished | Section::Unfinished))
            })
            .filter(|it| it.key() != Some("failed"))
            .find_map(trouble),
        _ => None,
    }
}

/// Reports a review that says it failed, or whose status is not known to mean that it did not.
pub(super) fn require_finished(review: Node<'_>) -> Option<()> {
    if let Some((member, fault)) = review.children().find_map(|it| Some((it, trouble(it)?))) {
        member.report(
            review.get("message").and_then(filled).map_or(fault, |said| failure(Some(said))),
        );
        return None;
    }
    let status = unknown(review, Section::Status);
    status.map_or(Some(()), |status| {
        let message = format!("{} does not show that the review ran to its end", status.name());
        status.report(not_read(message, "if it did, write `success`, or leave the status out"));
        None
    })
}

/// The first member that is a `section` and has no known meaning.
pub(super) fn unknown(review: Node<'_>, section: Section) -> Option<Node<'_>> {
    review
        .children()
        .find(|it| keys::section(*it) == Some(section) && !it.is_null() && standing(*it).is_none())
}

/// A flag, which a model may write as a text.
fn flag(node: Node<'_>) -> Option<bool> {
    match node.value() {
        Value::Bool(value) => Some(*value),
        _ => node.as_str()?.trim().to_ascii_lowercase().parse().ok(),
    }
}
