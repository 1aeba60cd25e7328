//! A name for a finding that survives a push, so that it is posted once.
//!
//! What is hashed may never change: old comments stay.

use super::file::File;
use super::model::{Decision, Finding};
use super::place::Place;
use crate::{Change, Result};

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
        file: Option<&File<'_>>,
        place: Option<Place>,
    ) -> Result<Self> {
        let version = file.zip(place).map_or(Ok(None), |(file, place)| file.version(place.side))?;
        let content = version.as_ref().zip(place).map_or("", |(text, at)| text.slice(at.lines));
        let lasting_path = match path.and_then(|path| change.file(path)) {
            // A file that the change adds has no lasting name, so its lines stand for it if they can.
            Some(changed) if content.trim_ascii_start().is_empty() => {
                changed.old_path().unwrap_or(&changed.path)
            }
            Some(changed) => changed.old_path().unwrap_or_default(),
            None => path.unwrap_or(&finding.path),
        };
        let content = &content.as_bytes()[..content.len().min(CONTENT_BYTES)];

        let mut bytes = Vec::with_capacity(256);
        for part in [lasting_path, finding.rule.as_deref().unwrap_or_default()] {
            bytes.extend_from_slice(part.as_bytes());
            bytes.push(PART_END);
        }
        push_if(&mut bytes, finding.text.as_bytes(), is_lasting());
        bytes.push(PART_END);
        push_if(&mut bytes, content, |byte| !byte.is_ascii_whitespace());
        Ok(Self { hash: blake3::hash(&bytes).into(), place })
    }
}

/// Filters without a branch, since white space comes at no place that a processor can predict.
fn push_if(out: &mut Vec<u8>, bytes: &[u8], mut is_kept: impl FnMut(u8) -> bool) {
    let mut end = out.len();
    out.extend_from_slice(bytes);
    for &byte in bytes {
        out[end] = byte;
        end += usize::from(is_kept(byte));
    }
    out.truncate(end);
}

/// Refuses white space, and each digit that may be of a line number: one that is not in a name that
/// starts with two letters, as `CVE-2025-1` does and `L12` does not.
fn is_lasting() -> impl FnMut(u8) -> bool {
    let mut letters = 0_usize;
    move |byte| {
        let is_loose_digit = byte.is_ascii_digit() && letters < 2;
        let is_in_name = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.');
        letters = if is_in_name && !is_loose_digit {
            letters + usize::from(byte.is_ascii_alphabetic())
        } else {
            0
        };
        !is_loose_digit && !byte.is_ascii_whitespace()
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
                let start = hash.as_bytes().first_chunk().copied().map_or(0, u64::from_be_bytes);
                decision.fingerprint = format!("{start:016x}");
            }
        }
    }
}
