//! The hidden comments in which we keep state. Their form may never change.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::sync::LazyLock;

use memchr::memmem::Finder;
use percent_encoding::percent_decode_str;

use super::people::{COMMAND, dismissal};

const OPENING: &str = "<!-- reviewproof:";
const CLOSING: &str = " -->";
/// It opens a summary.
pub(crate) const SUMMARY: &str = "summary";
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// One marker of a text.
pub(crate) struct Marker<'a> {
    /// The text since the marker before it.
    pub(crate) above: &'a str,
    /// Its kind and its fields, such as `by:style`.
    pub(crate) content: &'a str,
}

pub(crate) fn hidden(content: impl Display) -> String {
    format!("{OPENING}{content}{CLOSING}")
}

pub(crate) fn markers(text: &str) -> impl Iterator<Item = Marker<'_>> {
    static FINDER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(OPENING));

    let (mut starts, mut done) = (FINDER.find_iter(text.as_bytes()).peekable(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = starts.next()?;
            let rest = &text[start + OPENING.len()..starts.peek().map_or(text.len(), |it| *it)];
            let Some((content, _)) = rest.split_once(CLOSING) else { continue };
            let above = &text[done..start];
            done = start + OPENING.len() + content.len() + CLOSING.len();
            return Some(Marker { above, content });
        }
    })
}

/// What follows `kind`, such as `by:`, in the first marker of `text` that starts with it.
pub(crate) fn hidden_after<'a>(kind: &str, text: &'a str) -> Option<&'a str> {
    markers(text).find_map(|it| it.content.strip_prefix(kind))
}

pub(crate) fn is_summary(text: &str) -> bool {
    text.strip_prefix(OPENING)
        .and_then(|rest| rest.strip_prefix(SUMMARY))
        .is_some_and(|rest| rest.starts_with(CLOSING))
}

/// A reviewer's `text`, with a zero-width space in whatever would pass for a marker or a dismissal.
pub(crate) fn without_markers(mut text: String) -> String {
    if text.contains(OPENING) {
        text = text.replace(OPENING, &format!("<!-- reviewproof{ZERO_WIDTH_SPACE}:"));
    }
    if dismissal(&text).is_some() {
        let lower = text.to_ascii_lowercase();
        for (at, _) in lower.rmatch_indices(COMMAND[0]) {
            text.insert(at + 1, ZERO_WIDTH_SPACE);
        }
    }
    text
}

/// Adds `;key=value` to a marker's content, unless `value` is empty.
///
/// Marks are escaped as in a URL, so that nothing can end the comment. One inside a word is not, so that a
/// sender still finds its token to mask it.
pub(crate) fn push_field(content: &mut String, key: &str, value: &str) {
    if value.is_empty() {
        return;
    }
    content.extend([";", key, "="]);
    let mut is_in_word = false;
    for c in value.chars() {
        if c.is_alphanumeric() || " ,".contains(c) || is_in_word && "-_./:+=".contains(c) {
            content.push(c);
        } else {
            for byte in c.encode_utf8(&mut [0; 4]).bytes() {
                let _ = write!(content, "%{byte:02X}");
            }
        }
        is_in_word = c.is_alphanumeric();
    }
}

/// What stands before the fields of a marker's `content`, and those fields.
pub(crate) fn fields(content: &str) -> (&str, impl Iterator<Item = (&str, Cow<'_, str>)>) {
    let (start, rest) = content.split_once(';').unwrap_or((content, ""));
    let pairs = rest.split(';').filter_map(|field| field.split_once('='));
    (start, pairs.map(|(key, value)| (key, percent_decode_str(value).decode_utf8_lossy())))
}

#[test]
fn any_words_stay_inside_their_marker_and_come_back_whole() {
    let mut random = fastrand::Rng::with_seed(1);
    let pieces = ["a", "é", "名", " ", "-", "->", "<!--", ";", "=", "%41", "\n", "@", "`", OPENING];
    for _ in 0..500 {
        let words = String::from_iter((0..8).map(|_| pieces[random.usize(..pieces.len())]));
        let mut content = "kind".to_owned();
        push_field(&mut content, "words", &words);
        let text = format!("Above.{}", hidden(&content));

        let [marker] = &Vec::from_iter(markers(&text))[..] else { panic!("{text}") };
        let (kind, read) = fields(marker.content);

        assert_eq!((marker.above, kind), ("Above.", "kind"));
        assert_eq!(Vec::from_iter(read), [("words", words.into())]);
        assert!(!content.contains(['<', '>', '@', '`', '\n']) && !content.contains("--"));
    }
}
