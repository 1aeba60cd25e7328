//! A forge makes a link of a bare address, up to the next space. That swallows any backslash or backtick
//! on the way, and so sets free what they hold.

use super::write::NO_MENTION;

/// What makes an address of a word, and how far into that its punctuation is.
const MARKS: [(&str, usize); 2] = [("://", 0), ("www.", "www".len())];

/// Adds `escaped`, with no address that a forge would carry over one of its escapes. `is_before_span` says
/// that a code span follows at once.
pub(super) fn push_contained(out: &mut String, escaped: &str, is_before_span: bool) {
    if !MARKS.iter().any(|(mark, _)| escaped.contains(mark)) {
        return out.push_str(escaped);
    }
    let is_space = |c: char| c == ' ' || c == '\t' || c == '\n';
    for word in escaped.split_inclusive(is_space) {
        let start = MARKS.iter().filter_map(|(mark, shift)| Some(word.find(mark)? + shift)).min();
        let is_open = is_before_span && !word.ends_with(is_space);
        match start.map(|start| word.split_at(start)) {
            Some((_, rest)) if is_open || rest.contains('\\') || rest.contains(NO_MENTION) => {
                push_unlinked(out, word);
            }
            _ => out.push_str(word),
        }
    }
}

fn push_unlinked(out: &mut String, word: &str) {
    let mut is_escaped = false;
    for (at, c) in word.char_indices() {
        let (before, rest) = word.split_at(at);
        if !is_escaped && (rest.starts_with("://") || (c == '.' && before.ends_with("www"))) {
            out.push('\\');
        }
        out.push(c);
        // What was a part of the address could now name somebody.
        if c == '@' && before.ends_with('/') && !rest[1..].starts_with(NO_MENTION) {
            out.push_str(NO_MENTION);
        }
        is_escaped = c == '\\' && !is_escaped;
    }
}
