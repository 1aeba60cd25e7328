//! A name for a finding that survives a push, so that it is posted once.

use std::collections::HashSet;

use serde_json::Value;

use super::file::File;
use super::model::{Decision, Finding};
use super::place::Place;
use crate::faults::Faults;
use crate::{Change, Document, Result};

/// Posted comments carry the fingerprint between these. Neither they nor what is hashed may ever
/// change: old comments stay.
const OPENING: &str = "<!-- reviewproof:v1:";
const CLOSING: &str = " -->";
const DIGITS: usize = 16;
/// No more of the flagged lines is hashed than this.
const CONTENT_BYTES: usize = 1024;
/// Ends each part of what is hashed. UTF-8 has no such byte.
const PART_END: u8 = 0xff;

/// What a fingerprint is made from.
pub(super) struct Identity {
    hash: [u8; 32],
    place: Option<Place>,
}

impl Identity {
    /// It leaves out all that a push can change while the finding stays: line numbers, in its text
    /// too, white space, and the file's present name.
    pub(super) fn of(
        change: &Change<'_>,
        finding: &Finding,
        path: Option<&str>,
        found: Option<(&File<'_>, Place)>,
        cited: Option<Place>,
    ) -> Result<Self> {
        let lasting_path = match path.and_then(|path| change.file(path)) {
            // A file that the change adds has no lasting name.
            Some(changed) => changed.old_path().unwrap_or_default(),
            None => path.unwrap_or(&finding.path),
        };
        let place = found.map(|(_, place)| place);
        let version = found.map_or(Ok(None), |(file, place)| file.version(place.side))?;
        let content = version.as_ref().zip(place).map_or("", |(text, at)| text.slice(at.lines));
        let is_visible = |byte: &u8| !byte.is_ascii_whitespace();

        let mut bytes = Vec::with_capacity(256);
        bytes.extend(lasting_path.bytes().chain([PART_END]));
        bytes.extend(finding.rule.as_deref().unwrap_or_default().bytes().chain([PART_END]));
        bytes.extend(finding.text.bytes().filter(is_visible).filter(|it| !it.is_ascii_digit()));
        bytes.push(PART_END);
        bytes.extend(content.bytes().take(CONTENT_BYTES).filter(is_visible));
        Ok(Self { hash: blake3::hash(&bytes).into(), place: place.or(cited) })
    }
}

/// Findings that are alike in all that is hashed are numbered in the order of their places, and only
/// those that are also worded alike, at one place, share a fingerprint.
pub(super) fn assign(decisions: &mut [Decision], identities: Vec<Identity>) {
    fn key<'a>((identity, decision): &'a (Identity, &mut Decision)) -> impl Ord + 'a {
        let Finding { text, suggestion, quote, level, .. } = &decision.finding;
        (&identity.hash, &decision.path, identity.place, text, suggestion, quote, level)
    }
    let mut pairs: Vec<_> = identities.into_iter().zip(decisions).collect();
    pairs.sort_by(|one, other| key(one).cmp(&key(other)));
    for alike in pairs.chunk_by_mut(|(one, _), (other, _)| one.hash == other.hash) {
        let groups = alike.chunk_by_mut(|one, other| key(one) == key(other));
        for (ordinal, same) in (0_u64..).zip(groups) {
            for (identity, decision) in same {
                let hash = blake3::keyed_hash(&identity.hash, &ordinal.to_le_bytes());
                decision.fingerprint = hash.to_hex()[..DIGITS].to_owned();
            }
        }
    }
}

/// The hidden comment that records that `decision` was posted.
pub(super) fn marker(decision: &Decision) -> String {
    format!("{OPENING}{}{CLOSING}", decision.fingerprint)
}

/// `text` with a zero-width space in whatever would pass for a marker.
pub(super) fn without_markers(text: &str) -> String {
    text.replace(OPENING, &OPENING.replacen(':', "\u{200b}:", 1))
}

/// The fingerprints in earlier comments, which are JSON or plain text.
pub(super) fn posted(documents: &[Document], faults: &Faults) -> Result<HashSet<String>> {
    let mut found = HashSet::new();
    for document in documents {
        let text = document.open("posted", faults).lossy_text()?.unwrap_or_default();
        let pages = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
        match pages.collect::<Result<Vec<_>, _>>() {
            Ok(pages) => pages.iter().for_each(|page| in_bodies(page, &mut found)),
            Err(_) => found.extend(in_text(&text)),
        }
    }
    Ok(found)
}

/// Of an object's texts only `body` counts: others, such as `diff_hunk`, are the change's author's.
fn in_bodies(value: &Value, found: &mut HashSet<String>) {
    match value {
        Value::String(text) => found.extend(in_text(text)),
        Value::Array(items) => items.iter().for_each(|item| in_bodies(item, found)),
        Value::Object(members) => members
            .iter()
            .filter(|(key, member)| *key == "body" || !member.is_string())
            .for_each(|(_, member)| in_bodies(member, found)),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}

fn in_text(text: &str) -> impl Iterator<Item = String> {
    text.split(OPENING).skip(1).filter_map(|rest| rest.get(..DIGITS)).map(str::to_owned)
}

pub(super) fn mark_repeats(decisions: &mut [Decision], mut seen: HashSet<String>) {
    for decision in decisions.iter_mut().filter(|decision| decision.is_valid()) {
        decision.repeat = !seen.insert(decision.fingerprint.clone());
    }
}
