//! Keeping keys, tokens and passwords out of what is stored and reported.

mod rules;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use self::rules::find_by;
use crate::text::line_ends;
use crate::{Diagnostic, codes};

const HIDDEN: &str = "[hidden]";
/// More than the longest private key in PEM form.
const KEY_BYTES: usize = 16 << 10;

/// The rules as they stood when a fingerprint was taken, which hashes a line without its secrets.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Edition {
    Current,
    Second,
    First,
}

impl Edition {
    pub(super) const ALL: [Self; 3] = [Self::Current, Self::Second, Self::First];
}

pub(super) struct Secret {
    kind: &'static str,
    pub(super) span: Range<usize>,
}

impl Secret {
    /// Its line in `text`, where it was found, from 1.
    pub(super) fn line_in(&self, text: &str) -> usize {
        line_ends(&text.as_bytes()[..self.span.start]) + 1
    }

    /// Says that `holder` has it, without repeating it.
    pub(super) fn fault(&self, holder: &str) -> Diagnostic {
        let message = format!("{holder} holds what looks like {}", self.kind);
        Diagnostic::new(codes::SECRET_IN_VERDICT, message)
            .help("write `...` in its place, and change it if it is real")
    }
}

/// The secrets in `text`, rule by rule.
pub(super) fn find(text: &str) -> impl Iterator<Item = Secret> {
    find_by(Edition::Current, text)
}

/// The secrets that touch the bytes `span` of `file`: the middle of a private key shows only by
/// what comes before it.
pub(super) fn find_in(file: &str, span: Range<usize>) -> Vec<Secret> {
    let start = file.floor_char_boundary(span.start.saturating_sub(KEY_BYTES));
    let end = file.ceil_char_boundary(span.end.saturating_add(KEY_BYTES));
    find(&file[start..end])
        .map(|found| Secret { span: start + found.span.start..start + found.span.end, ..found })
        .filter(|found| found.span.start < span.end && span.start < found.span.end)
        .collect()
}

/// The bytes `span` of `text`, with a mark in place of each of `secrets`.
pub(super) fn without(text: &str, span: Range<usize>, mut secrets: Vec<Secret>) -> String {
    secrets.sort_by_key(|secret| secret.span.start);
    let (mut shown, mut at) = (String::new(), span.start);
    for secret in secrets {
        if secret.span.end > at {
            shown.extend([&text[at..secret.span.start.max(at)], HIDDEN]);
            at = secret.span.end.min(span.end);
        }
    }
    shown + &text[at..span.end]
}

pub(super) fn hidden(text: &str) -> Cow<'_, str> {
    let secrets: Vec<_> = find(text).collect();
    if secrets.is_empty() { text.into() } else { without(text, 0..text.len(), secrets).into() }
}

/// [`hidden`] as it was in `edition`.
pub(super) fn hidden_in(edition: Edition, text: &str) -> String {
    without(text, 0..text.len(), find_by(edition, text).collect())
}

/// An excerpt may show any part of a secret that is beside the fault, so it goes.
pub(super) fn conceal(fault: Diagnostic) -> Diagnostic {
    let hide = |text: String| hidden(&text).into_owned();
    Diagnostic {
        message: hide(fault.message),
        pointer: fault.pointer.map(hide),
        actual: fault.actual.map(hide),
        help: fault.help.map(hide),
        excerpt: None,
        ..fault
    }
}

/// A remote's URL without its user, password and query, or `None` if that cannot be told apart.
pub(super) fn without_credentials(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + "://".len()));
    let (user, place) = rest.rsplit_once('@').unwrap_or(("", rest));
    let url = format!("{scheme}{}", place.split(['?', '#']).next()?);
    let is_plain = !user.contains(['?', '#'])
        && !scheme.contains('@')
        && !url.contains(char::is_whitespace)
        && find(&url).next().is_none();
    is_plain.then_some(url)
}
