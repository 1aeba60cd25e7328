//! A review with a list of findings.

use super::keys::{self, Section};
use super::reported::{Reported, Version};
use super::status::{self, Standing};
use super::{Reader, clean, commit_id, filled, finding, nests_only, not_read, play_review, unread};
use crate::Change;
use crate::findings::result::{Finding, Level};
use crate::findings_format::resolved;
use crate::forge::github::review::ReviewEvent;
use crate::json::Node;
use crate::reply::unfinished;
use crate::text::quoted;

fn sections(node: Node<'_>) -> impl Iterator<Item = (Section, Node<'_>)> + Clone {
    node.children().filter_map(|member| Some((keys::section(member)?, member)))
}

pub(super) fn is_envelope(node: Node<'_>) -> bool {
    let is_telling = |(section, member): (_, Node<'_>)| match section {
        Section::Findings => true,
        Section::Wrapper => member.is_object() && is_envelope(member),
        Section::Concern => status::concern(member).is_some(),
        // Many documents name a commit. In a list or an object beside it, findings could go unread.
        Section::Commit => member.key() == Some("commit_id") && nests_only(node, &[]),
        _ => status::trouble(member).is_some(),
    };
    sections(node).any(is_telling) || objection(node).is_some()
}

fn objection(review: Node<'_>) -> Option<Node<'_>> {
    status::standings(review).find(|(it, _)| *it == Standing::Objects).map(|(_, member)| member)
}

/// What a review and those that it wraps come to.
#[derive(Default)]
struct Review {
    findings: Vec<Reported>,
    summaries: Vec<String>,
    /// A list was read, if only an empty one.
    has_list: bool,
}

pub(super) fn read(reader: &mut Reader<'_>, node: Node<'_>) -> Option<Vec<Reported>> {
    let mut review = gather(reader, node)?;
    if review.findings.is_empty() && !review.has_list {
        let fault = unfinished(Some("it has no list of findings"));
        node.report(fault.help("if it found nothing, have it give `\"findings\": []`"));
        return None;
    }
    reader.overview.summaries.append(&mut review.summaries);
    Some(review.findings)
}

fn gather(reader: &mut Reader<'_>, node: Node<'_>) -> Option<Review> {
    status::require_finished(node)?;
    let version = version(reader, node);
    let targeted = play_review::Targeted::of(node);
    targeted.as_ref().map_or(Some(()), play_review::Targeted::require_finished)?;

    let (mut review, mut stream, mut is_whole) = (Review::default(), None, true);
    for member in node.children() {
        match keys::section(member) {
            // Go writes an empty list as null. So does YAML that is cut short, which has no status.
            Some(Section::Findings) if member.is_null() && member.key() != Some("findings") => {
                review.has_list |= status::standings(node).next().is_some();
            }
            Some(Section::Findings) => {
                let list = member.list(|entry| {
                    let mut reported = finding::read(reader, entry, version)?;
                    if let Some(targeted) = &targeted {
                        let is_carried = member.key() == Some("carry_forward");
                        targeted.complete(reader, entry, is_carried, &mut reported.finding);
                    }
                    Some(reported)
                });
                let list = list.and_then(|it| it.into_whole());
                (is_whole, review.has_list) = (is_whole && list.is_some(), true);
                review.findings.extend(list.into_iter().flatten());
            }
            _ if member.is_null() => {}
            Some(Section::Resolved) if member.is_list() => {
                let entries = resolved::read(member, |entry, warning| entry.report(warning));
                reader.overview.resolved.extend(entries.into_iter().map(|entry| entry.value));
            }
            Some(Section::Wrapper) if is_envelope(member) => {
                let mut inner = gather(reader, member)?;
                review.findings.append(&mut inner.findings);
                review.summaries.append(&mut inner.summaries);
                review.has_list |= inner.has_list;
            }
            Some(Section::Summary) if member.as_str().is_some() => {
                reader.left_over.summary(member);
                review.summaries.extend(filled(member).map(str::to_owned));
            }
            Some(Section::Concern) if member.children().next().is_none() => {
                review.findings.extend(status::concern(member).map(on_whole_change));
            }
            Some(Section::Stream) => {
                stream = member.as_str().and_then(|it| it.trim().to_lowercase().parse().ok())
            }
            Some(Section::PrBody) if member.as_str().is_some() => {
                reader.overview.pr_body = member.as_str().map(str::to_owned);
            }
            Some(Section::PrTemplate) if member.as_str().is_some() => {
                reader.overview.pr_template = filled(member).map(str::to_owned);
            }
            Some(Section::Event) => note_event(reader, member.read()),
            Some(Section::Aside) => {}
            _ => unread::member(reader, member),
        }
    }
    if !is_whole {
        return None;
    }
    for Reported { finding, .. } in &mut review.findings {
        finding.details.stream = finding.details.stream.or(stream);
    }
    if review.findings.iter().all(|it| it.finding.level == Level::None) {
        weigh_verdict(node, &mut review, reader.change)?;
    }
    Some(review)
}

/// A review that has no finding may still object, and then its words are one.
fn weigh_verdict(node: Node<'_>, review: &mut Review, change: &Change<'_>) -> Option<()> {
    if let Some(verdict) = objection(node) {
        let mut words = std::mem::take(&mut review.summaries).join("\n\n");
        if words.is_empty() {
            let said = verdict.as_str().unwrap_or("false");
            words = format!("The reviewer objects: its {} is {}.", verdict.name(), quoted(said));
        }
        review.findings.push(on_whole_change(&words));
    } else if let Some(verdict) = status::unknown(node, Section::Verdict) {
        let message =
            format!("{} is not known to approve, and there is no finding", verdict.name());
        verdict.report(not_read(message, "write `approve` or `request_changes`, or leave it out"));
        return None;
    } else {
        clean::require(node, change)?;
    }
    Some(())
}

fn on_whole_change(words: &str) -> Reported {
    let finding = Finding { level: Level::Critical, text: words.to_owned(), ..Finding::default() };
    Reported { finding, ..Reported::default() }
}

/// One reviewer's approval does not speak for another's objection.
fn note_event(reader: &mut Reader<'_>, event: Option<ReviewEvent>) {
    let weight = |event: &ReviewEvent| {
        (*event == ReviewEvent::RequestChanges, *event == ReviewEvent::Comment)
    };
    reader.overview.event = reader.overview.event.into_iter().chain(event).max_by_key(weight);
}

/// The version that the lines of the review count in. Notes each commit that it names.
fn version(reader: &mut Reader<'_>, node: Node<'_>) -> Version {
    let mut version = Version::CheckedOut;
    for (section, member) in sections(node) {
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
    version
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
