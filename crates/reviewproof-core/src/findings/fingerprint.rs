//! A name for a finding that survives a push, so that it is posted once.

use std::collections::HashSet;

use super::locate::File;
use super::model::{Decision, Finding};
use super::place::Place;
use crate::artifacts::Side;
use crate::citation::Lines;
use crate::faults::Faults;
use crate::{Change, Document, Result};

/// Posted comments carry this before the fingerprint. Neither may ever change: old comments stay.
pub(super) const MARK: &str = "reviewproof:v1:";
const DIGITS: usize = 16;
/// No more of the flagged lines is hashed than this.
const CONTENT_BYTES: usize = 1024;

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
    ) -> Result<Self> {
        // A file that the change adds has no lasting name.
        let changed = path.and_then(|path| change.file(path));
        let lasting_path = changed
            .map_or(path.unwrap_or(&finding.path), |file| file.old_path().unwrap_or_default());
        let version = match found {
            Some((file, place)) if place.side == Side::Left => change.old_text(file.path)?,
            _ => found.map(|(file, _)| file.text.clone()),
        };
        let content =
            version.as_ref().zip(found).map_or("", |(text, (_, place))| text.slice(place.lines));

        let mut bytes = Vec::with_capacity(256);
        bytes.extend(
            [lasting_path, finding.rule.as_deref().unwrap_or_default()]
                .into_iter()
                .flat_map(|part| part.bytes().chain([0xff])),
        );
        bytes.extend(
            finding
                .text
                .bytes()
                .filter(|byte| !byte.is_ascii_whitespace() && !byte.is_ascii_digit())
                .chain([0xff]),
        );
        bytes
            .extend(content.bytes().take(CONTENT_BYTES).filter(|byte| !byte.is_ascii_whitespace()));
        let cited = finding.lines.map(|lines: Lines| Place { side: Side::Right, lines });
        Ok(Self {
            hash: blake3::hash(&bytes).into(),
            place: found.map(|(_, place)| place).or(cited),
        })
    }
}

/// Findings that are alike in all that is hashed are numbered in the order of their places, and only
/// those that are also worded alike, at one place, share a fingerprint.
pub(super) fn assign(decisions: &mut [Decision], identities: Vec<Identity>) {
    let mut pairs: Vec<_> = identities.into_iter().zip(decisions).collect();
    fn key<'a>((identity, decision): &'a (Identity, &mut Decision)) -> impl Ord + 'a {
        (
            &identity.hash,
            &decision.path,
            identity.place,
            &decision.finding.text,
            &decision.finding.suggestion,
        )
    }
    pairs.sort_by(|one, other| key(one).cmp(&key(other)));
    for alike in pairs.chunk_by_mut(|(one, _), (other, _)| one.hash == other.hash) {
        for (ordinal, same) in
            (0_u64..).zip(alike.chunk_by_mut(|one, other| key(one) == key(other)))
        {
            for (identity, decision) in same {
                decision.fingerprint = blake3::keyed_hash(&identity.hash, &ordinal.to_le_bytes())
                    .to_hex()[..DIGITS]
                    .to_owned();
            }
        }
    }
}

/// The fingerprints in earlier comments, whatever JSON or text holds them.
pub(super) fn posted(documents: &[Document], faults: &Faults) -> Result<HashSet<String>> {
    let mut found = HashSet::new();
    for document in documents {
        let text = document.open("posted", faults).lossy_text()?.unwrap_or_default();
        found.extend(
            text.split(MARK).skip(1).filter_map(|rest| rest.get(..DIGITS)).map(str::to_owned),
        );
    }
    Ok(found)
}

pub(super) fn mark_repeats(decisions: &mut [Decision], mut seen: HashSet<String>) {
    for decision in decisions.iter_mut().filter(|decision| decision.is_valid()) {
        decision.repeat = !seen.insert(decision.fingerprint.clone());
    }
}
