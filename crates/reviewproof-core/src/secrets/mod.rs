//! Keeping keys, tokens and passwords out of all that is stored or leaves the machine.
//!
//! A mask takes the place of the value alone, and never of a line's end. So a reader still sees that
//! there is a secret, and each line keeps its number.

mod cues;
mod harmless;
mod private_key;
mod rules;
#[cfg(test)]
mod tests;
mod values;

use std::borrow::Cow;
use std::ops::Range;

use cues::Cue;
use private_key::KEY_BYTES;

use crate::order::Order;

/// What stands in place of a secret. No code has it, as it might `[hidden]`.
pub(crate) const MASK: &str = "[secret-hidden]";

/// The rules as they stood when a fingerprint was taken, which hashes a line without its secrets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Edition {
    First,
    Second,
    Third,
    Fourth,
}

impl Edition {
    const CURRENT: Self = Self::Fourth;
    /// The current one first.
    pub(crate) const ALL: [Self; 4] = [Self::Fourth, Self::Third, Self::Second, Self::First];

    /// `text` as a fingerprint of this edition hashes it.
    pub(crate) fn hashed(self, text: &str) -> String {
        let secrets =
            if self == Self::CURRENT { find(text) } else { rules::find(self, text, None) };
        Masks::new(secrets).replace(text, 0..text.len(), "[hidden]").into_owned()
    }
}

pub(crate) struct Secret {
    /// Such as "an access token".
    pub(crate) kind: &'static str,
    pub(crate) span: Range<usize>,
}

/// The secrets in `text`. They may overlap.
pub(crate) fn find(text: &str) -> Vec<Secret> {
    find_in(text, 0..text.len())
}

/// The secrets that touch the bytes `span` of `file`. What makes one may stand on the lines around it.
pub(crate) fn find_in(file: &str, span: Range<usize>) -> Vec<Secret> {
    let start = file.floor_char_boundary(span.start.saturating_sub(KEY_BYTES));
    let near = &file[start..file.ceil_char_boundary(span.end.saturating_add(KEY_BYTES))];
    let lines = cues::widened(near, span.start - start..span.end - start, cues::REACH_LINES);

    let shifted = |secrets: Vec<Secret>, by: usize| {
        secrets
            .into_iter()
            .map(move |it| Secret { span: by + it.span.start..by + it.span.end, ..it })
    };
    let (text, mut secrets) = (&near[lines.clone()], Vec::new());
    let regions = cues::regions(text);
    // The middle of a key shows only by its header, which is looked for if these lines could be Base64.
    if regions.iter().any(|(_, cues)| cues.has(Cue::Generated)) || private_key::may_start_in(text) {
        secrets.extend(shifted(private_key::find(&near[..lines.end]), start));
    }
    for (region, cues) in regions {
        let found = rules::find(Edition::CURRENT, &text[region.clone()], Some(cues));
        secrets.extend(shifted(found, start + lines.start + region.start));
    }
    secrets.retain(|found| found.span.start < span.end && span.start < found.span.end);
    if secrets.iter().any(|found| found.kind == rules::RANDOM) {
        let data = harmless::data(near);
        let is_data = |at: usize| {
            data.get(data.partition_point(|it| it.end <= at)).is_some_and(|it| it.start <= at)
        };
        secrets.retain(|found| found.kind != rules::RANDOM || !is_data(found.span.start - start));
    }
    secrets
}

/// The same for each of `spans`, which are in order. Those that are near each other share a search.
pub(crate) fn find_in_each(file: &str, spans: impl Iterator<Item = Range<usize>>) -> Vec<Secret> {
    const NEAR_BYTES: usize = 256;

    let (mut secrets, mut spans) = (Vec::new(), spans.peekable());
    while let Some(mut span) = spans.next() {
        while let Some(next) = spans.next_if(|next| next.start <= span.end + NEAR_BYTES) {
            span.end = span.end.max(next.end);
        }
        secrets.append(&mut find_in(file, span));
    }
    secrets
}

/// `text` with a mask in place of each secret.
pub(crate) fn masked(text: &str) -> Cow<'_, str> {
    Masks::new(find(text)).apply(text, 0..text.len())
}

/// The same, with `values` masked wherever they stand, unless there is nothing to mask.
pub(crate) fn masked_with(text: &str, values: &[String]) -> Option<String> {
    let copies = values.iter().flat_map(|value| text.match_indices(value));
    let copies = copies
        .map(|(at, value)| Secret { kind: "a secret of the file", span: at..at + value.len() });
    let masks = Masks::new(find(text).into_iter().chain(copies));
    (!masks.0.is_empty()).then(|| masks.apply(text, 0..text.len()).into_owned())
}

/// [`masked`], in place.
pub(crate) fn mask(text: &mut String) {
    if let Cow::Owned(masked) = masked(text) {
        *text = masked;
    }
}

/// The bytes of one text that are to be masked, in order. None lies within another.
#[derive(Default)]
pub(crate) struct Masks(Vec<Range<usize>>);

impl Masks {
    pub(crate) fn new(secrets: impl IntoIterator<Item = Secret>) -> Self {
        let mut spans = Vec::from_iter(secrets.into_iter().map(|secret| secret.span));
        spans.order_by_key(|span| span.start);
        spans.dedup_by(|later, earlier| later.end <= earlier.end);
        Self(spans)
    }

    /// The bytes `span` of that text.
    pub(crate) fn apply<'a>(&self, text: &'a str, span: Range<usize>) -> Cow<'a, str> {
        self.replace(text, span, MASK)
    }

    fn replace<'a>(&self, text: &'a str, span: Range<usize>, mask: &str) -> Cow<'a, str> {
        let later = &self.0[self.0.partition_point(|secret| secret.end <= span.start)..];
        let (mut shown, mut at) = (String::new(), span.start);
        for secret in later.iter().take_while(|secret| secret.start < span.end) {
            shown.extend([&text[at..secret.start.max(at)], mask]);
            at = secret.end.min(span.end);
        }
        if shown.is_empty() { text[span].into() } else { (shown + &text[at..span.end]).into() }
    }
}

/// A remote's URL without its user, password and query, or `None` if that cannot be told apart.
pub(crate) fn without_credentials(url: &str) -> Option<String> {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + "://".len()));
    let (user, place) = rest.rsplit_once('@').unwrap_or(("", rest));
    let url = format!("{scheme}{}", place.split(['?', '#']).next()?);
    let is_plain = !user.contains(['?', '#'])
        && !scheme.contains('@')
        && !url.contains(char::is_whitespace)
        && find(&url).is_empty();
    is_plain.then_some(url)
}
