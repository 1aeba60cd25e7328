//! A name for a finding that survives a push, so that it is posted once.
//!
//! What is hashed may never change: old comments stay.

use crate::Result;
use crate::findings::locate::case::Case;
use crate::findings::locate::place::Place;
use crate::findings::result::{Decision, Finding};
use crate::git::FileChange;
use crate::order::Order;

/// No more of the flagged lines is hashed than this.
const CONTENT_BYTES: usize = 1024;
/// Ends each part of what is hashed. UTF-8 has no such byte.
const PART_END: u8 = 0xff;

/// What a fingerprint is made from.
pub(crate) struct Identity {
    hash: [u8; 32],
    place: Option<Place>,
}

impl Identity {
    /// It leaves out all that a push can change while the finding stays: line numbers, in its text
    /// too, white space, and the file's present name. `found` is the likeliest place, proved or not.
    pub(crate) fn of(case: &Case<'_>, found: Option<Place>) -> Result<Self> {
        let Case { finding, file, .. } = *case;
        let (change, path, cited) = (case.call.change, case.subject.file(), case.cited.place);
        let changed = path.and_then(|path| change.file(path));
        let old_path =
            changed.map_or(path.or(Some(&case.location.path.path)), FileChange::old_path);
        // A file that the change adds has no lasting name. Its lines stand for it, even unconfirmed.
        let place = if old_path.is_none() { found.or(cited) } else { found };
        let version = file.zip(place).map_or(Ok(None), |(file, place)| file.version(place.side))?;
        let content = version.as_ref().zip(place).map_or("", |(text, at)| text.slice(at.lines));
        let name = if content.trim_ascii_start().is_empty() { old_path.or(path) } else { old_path };
        let content = &content.as_bytes()[..content.len().min(CONTENT_BYTES)];

        let mut bytes = Vec::with_capacity(256);
        for part in [name, finding.rule.as_deref()] {
            bytes.extend_from_slice(part.unwrap_or_default().as_bytes());
            bytes.push(PART_END);
        }
        push_if(&mut bytes, finding.lead().as_bytes(), |byte| {
            !(byte.is_ascii_whitespace() | byte.is_ascii_digit())
        });
        bytes.push(PART_END);
        push_if(&mut bytes, content, |byte| !byte.is_ascii_whitespace());
        Ok(Self { hash: blake3::hash(&bytes).into(), place: found.or(cited) })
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

/// Findings that are alike in all that is hashed are numbered in the order of their places, and only
/// those that are also worded alike, at one place, share a fingerprint.
pub(crate) fn assign(decisions: &mut [Decision], identities: Vec<Identity>) {
    fn key<'a>((identity, decision): &'a (Identity, &mut Decision)) -> impl Ord + 'a {
        let Finding { text, suggestion, quote, level, .. } = &decision.finding;
        (&identity.hash, &decision.path, identity.place, text, suggestion, quote, level)
    }
    let mut pairs: Vec<_> = identities.into_iter().zip(decisions).collect();
    pairs.order_by(|one, other| key(one).cmp(&key(other)));
    for alike in pairs.chunk_by_mut(|(one, _), (other, _)| one.hash == other.hash) {
        let groups = alike.chunk_by_mut(|one, other| key(one) == key(other));
        for (ordinal, same) in (0_u64..).zip(groups) {
            for (identity, decision) in same {
                decision.fingerprint = numbered(&identity.hash, ordinal);
                decision.ties.identity = identity.hash;
            }
        }
    }
}

/// The fingerprint of the one with this `ordinal` among findings that have one `identity`.
pub(crate) fn numbered(identity: &[u8; 32], ordinal: u64) -> String {
    let hash = blake3::keyed_hash(identity, &ordinal.to_le_bytes());
    format!("{:016x}", hash.as_bytes().first_chunk().copied().map_or(0, u64::from_be_bytes))
}
