//! Comparing what people write with a name, whatever decorates it.

use crate::markdown::Field;
use crate::text::words;

/// No name is longer, and prose need not be folded to see that.
pub(super) const LONGEST_NAME: usize = 200;
const LONGEST_LABEL: usize = 60;

/// The words of `text` in lower case, without punctuation, emphasis or a leading `3a.`.
pub(crate) fn folded(text: &str) -> String {
    let words = words(text).skip_while(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// `text` [`folded`], without any note in parentheses, if it is short enough to be a name.
pub(super) fn name_of(text: &str) -> Option<String> {
    (text.len() <= LONGEST_NAME).then(|| folded(text.split('(').next().unwrap_or_default()))
}

/// Whether `text` is one of `names`, which are joined by `|`. A final `s` is optional.
pub(crate) fn is_named(text: &str, names: &str) -> bool {
    name_of(text).is_some_and(|text| {
        names.split('|').any(|name| matches!(text.strip_prefix(name), Some("" | "s")))
    })
}

/// Whether a word of `text` is one of `words`, which are joined by `|`.
pub(crate) fn has_word(text: &str, words: &str) -> bool {
    let is_listed = |word: &str| words.split('|').any(|it| it.eq_ignore_ascii_case(word));
    text.split(|c: char| !c.is_alphabetic()).any(is_listed)
}

/// The key and the value of `Key: value`, with or without bold.
pub(crate) fn labelled(text: &str) -> Option<(&str, &str)> {
    let field = Field::parse(text).map(|field| (field.key, field.value));
    field.or_else(|| text.split_once([':', '：']).map(|(key, value)| (key, value.trim())))
}

/// Whether `text` is set off as a label: short, and in bold or ending in a colon.
pub(super) fn is_marked(text: &str) -> bool {
    let text = text.trim();
    let is_bold = text.starts_with("**") && text.ends_with("**");
    text.len() <= LONGEST_LABEL && (text.ends_with(':') || is_bold)
}

pub(super) fn ends_in_colon(text: &str) -> bool {
    text.trim_end_matches(['*', ' ']).ends_with(':')
}
