//! What stands around findings: a review with a list of them, or a stream of events.

use super::keys::{self, Part, Section};
use super::reported::{Reported, Version};
use super::{Reader, commit_id, failed, filled, finding, nests_only, play_review};
use crate::findings_format::resolved;
use crate::forge::github::review::ReviewEvent;
use crate::json::{Node, Value};
use crate::text::quoted;

/// CodeRabbit's events, besides its findings and errors.
const PROGRESS: [&str; 4] = ["review_context", "status", "heartbeat", END];
const END: &str = "complete";
/// Only these statuses show that a review ran to its end. Any other is named to the caller.
const FINISHED: [&str; 6] = ["success", "succeeded", "ok", "done", "complete", "completed"];

fn sections(node: Node<'_>) -> impl Iterator<Item = (Section, Node<'_>)> + Clone {
    node.children().filter_map(|member| Some((keys::section(member)?, member)))
}

pub(super) fn is_envelope(node: Node<'_>) -> bool {
    sections(node).any(|(section, member)| match section {
        Section::Findings => true,
        Section::Wrapper => member.is_object() && is_envelope(member),
        Section::Error | Section::Status => failure(section, member).is_some(),
        // Many documents name a commit. In a list or an object beside it, findings could go unread.
        Section::Commit => member.key() == Some("commit_id") && nests_only(node, &[]),
        _ => false,
    })
}

/// What the reviewer says went wrong, if `member` says that anything did.
fn failure(section: Section, member: Node<'_>) -> Option<Option<&str>> {
    let is_bad = |status: &&str| {
        ["error", "fail", "timeout", "cancel"].iter().any(|it| status.to_lowercase().contains(it))
    };
    let first = if member.is_list() { member.children().next().unwrap_or(member) } else { member };
    let is_set = filled(member).is_some()
        || member.children().next().is_some()
        || *member.value() == Value::Bool(true);
    match section {
        Section::Error if is_set => Some(filled(first).or_else(|| first.get("message")?.as_str())),
        Section::Unfinished if is_set => Some(None),
        Section::Status => filled(member).filter(is_bad).map(Some),
        _ => None,
    }
}

pub(super) fn read(reader: &mut Reader<'_>, node: Node<'_>) -> Option<Vec<Reported>> {
    let sections = sections(node);
    let first = |wanted| {
        sections.clone().find(|(it, member)| *it == wanted && !member.is_null()).map(|(_, it)| it)
    };
    if let Some((member, said)) =
        sections.clone().find_map(|(it, member)| Some((member, failure(it, member)?)))
    {
        return failed(member, node.get("message").and_then(filled).or(said));
    }
    let mut version = Version::CheckedOut;
    for (section, member) in sections.clone() {
        match section {
            Section::Commit if version == Version::CheckedOut => version = reader.version(member),
            Section::Commit => drop(reader.version(member)),
            Section::Base => reader.bases.extend(commit_id(member)),
            _ => {}
        }
    }
    if version == Version::CheckedOut {
        note_unread_ids(reader, node);
    }
    let targeted = play_review::Targeted::of(node);
    targeted.as_ref().map_or(Some(()), |it| it.require_finished(reader))?;
    let stream =
        first(Section::Stream).and_then(|it| it.as_str()?.trim().to_lowercase().parse().ok());
    let event = first(Section::Event).and_then(Node::read);
    // One reviewer's approval does not speak for another's objection.
    let weight = |event: &ReviewEvent| {
        (*event == ReviewEvent::RequestChanges, *event == ReviewEvent::Comment)
    };
    reader.overview.event = reader.overview.event.into_iter().chain(event).max_by_key(weight);

    let mut lists = Vec::new();
    for (section, member) in sections {
        match section {
            // Go writes an empty list as null. A model that writes no `findings` has not answered.
            Section::Findings if member.is_null() && member.key() != Some("findings") => {}
            Section::Findings => {
                let list = member.list(|entry| {
                    let mut reported = finding::read(reader, entry, version)?;
                    if let Some(targeted) = &targeted {
                        let is_carried = member.key() == Some("carry_forward");
                        targeted.complete(reader, entry, is_carried, &mut reported.finding);
                    }
                    Some(reported)
                });
                lists.push(list.and_then(|it| it.into_whole()));
            }
            Section::Resolved if member.is_list() => {
                let entries = resolved::read(member, |entry, warning| entry.report(warning));
                reader.overview.resolved.extend(entries.into_iter().map(|entry| entry.value));
            }
            Section::Wrapper if is_envelope(member) => lists.push(read(reader, member)),
            // PR-Agent answers `No` where it has no concern.
            Section::Summary => reader
                .overview
                .summaries
                .extend(filled(member).filter(|it| it.trim() != "No").map(str::to_owned)),
            Section::Status if !member.is_null() && !is_finished(member) => {
                let message = "the status does not show that the review ran to its end".to_owned();
                member.report(
                    reader.not_read(message, "if it did, write `success`, or leave the status out"),
                );
            }
            _ => {}
        }
    }
    warn_of_other_lists(reader, node);
    let mut findings: Vec<_> =
        lists.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    findings
        .iter_mut()
        .for_each(|it| it.finding.details.stream = it.finding.details.stream.or(stream));
    Some(findings)
}

/// A review can name its commit under any key. Where it also names the head, the others are history.
fn note_unread_ids(reader: &mut Reader<'_>, envelope: Node<'_>) {
    let ids = envelope.children().filter_map(|member| Some((member, commit_id(member)?)));
    let heads = || reader.overview.head.iter().chain(reader.trial_merge);
    if ids.clone().any(|(_, id)| heads().any(|head| head.as_str().starts_with(&id))) {
        return;
    }
    let unread = ids.filter(|(member, _)| keys::section(*member).is_none());
    reader.unread_ids.extend(unread.filter_map(|(member, id)| Some((id, quoted(member.key()?)))));
}

fn is_finished(status: Node<'_>) -> bool {
    filled(status)
        .is_some_and(|word| FINISHED.iter().any(|it| it.eq_ignore_ascii_case(word.trim())))
}

fn warn_of_other_lists(reader: &mut Reader<'_>, envelope: Node<'_>) {
    let has_words = |item: Node<'_>| {
        item.children()
            .any(|it| matches!(keys::part(it), Some(Part::Body | Part::Text(_) | Part::Title)))
    };
    let looks_like_findings =
        |list: &Node<'_>| list.children().any(|item| finding::has_place(item) && has_words(item));
    for list in
        envelope.children().filter(|it| keys::section(*it).is_none()).filter(looks_like_findings)
    {
        let message = format!(
            "the key {} is not read, and seems to hold findings",
            quoted(list.key().unwrap_or_default())
        );
        list.report_key(reader.not_read(message, "put them under `findings`"));
    }
}

fn event_type(node: Node<'_>) -> Option<&str> {
    let kind = node.get("type")?.as_str()?;
    ((PROGRESS.contains(&kind) || kind == "error") && !finding::has_place(node)).then_some(kind)
}

pub(super) fn is_event(node: Node<'_>) -> bool {
    event_type(node).is_some()
}

pub(super) fn event(_: &mut Reader<'_>, node: Node<'_>) -> Option<Vec<Reported>> {
    let trouble = sections(node).find_map(|(section, member)| failure(section, member));
    if trouble.is_some() || event_type(node) == Some("error") {
        return failed(node, node.get("message").and_then(filled).or(trouble.flatten()));
    }
    Some(Vec::new())
}

/// A stream that reports its progress and never its end was cut short.
pub(super) fn require_end_of_stream(items: &[Node<'_>]) -> Option<()> {
    let mut types = items.iter().filter_map(|item| event_type(*item)).peekable();
    if types.peek().is_none() || types.any(|it| it == END) {
        Some(())
    } else {
        failed(*items.last()?, None)
    }
}
