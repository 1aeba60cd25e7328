//! A file's lines as a model is shown them: with no secret, and no character that cannot be seen.

use std::borrow::Cow;

use super::{FileText, Lines};
use crate::secrets::{self, MASK, Masks};
use crate::text::visible;

/// Some lines of one file, with their secrets found.
pub(crate) struct MaskedLines<'a> {
    text: &'a FileText,
    masks: Masks,
}

impl<'a> MaskedLines<'a> {
    /// Only these `runs` may be asked for.
    pub(crate) fn new(text: &'a FileText, runs: impl IntoIterator<Item = Lines>) -> Self {
        let spans = runs.into_iter().map(|lines| text.span(lines));
        Self { text, masks: Masks::new(secrets::find_in_each(text.text(), spans)) }
    }

    /// Those of `lines` that are held, one by one with their numbers and without their ends.
    pub(crate) fn numbered(&self, lines: Lines) -> impl Iterator<Item = (u64, Cow<'a, str>)> {
        let (whole, mut next) = (self.text.text(), self.text.span(lines).start);
        self.text.numbered(lines).map(move |(number, line)| {
            // A byte order mark is no part of the code.
            let mark =
                if next == 0 && line.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
            let span = next + mark..next + line.trim_end_matches(['\r', '\n']).len();
            next += line.len();
            let shown = match self.masks.apply(whole, span) {
                Cow::Borrowed(line) => visible(line),
                Cow::Owned(line) => visible(&line).into_owned().into(),
            };
            (number, shown)
        })
    }
}

/// Whether `text` has something that only [`MaskedLines`] may have put there.
pub(crate) fn may_be_masked(text: &str) -> bool {
    text.contains(MASK) || text.contains("\\u{") || text.contains("\\r")
}
