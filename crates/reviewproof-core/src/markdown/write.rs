//! Writing users' text into Markdown so that it stays text.

use std::borrow::Cow;

use super::autolink::push_contained;
use crate::text::{printable, printable_line};

/// An invisible character. After an `@`, it keeps a forge from notifying anybody.
pub(super) const NO_MENTION: &str = "&#8203;";

/// `text` on one line, with each run of white space as one space and controls escaped.
pub(crate) fn one_line(text: &str) -> String {
    printable(&text.split_whitespace().collect::<Vec<_>>().join(" ")).into_owned()
}

/// A run of backticks longer than any in `text`, and at least `least` long.
fn backticks_around(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

/// `text` as an inline code span.
pub(crate) fn code_span(text: &str) -> String {
    let text = printable_line(text);
    let marks = backticks_around(&text, 1);
    let pad = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{marks}{pad}{text}{pad}{marks}")
}

/// `text` as a fenced block that nothing in it can close. It ends with a line feed.
pub(crate) fn fenced(language: &str, text: &str) -> String {
    let marks = backticks_around(text, 3);
    let language: String =
        language.chars().filter(|&c| c.is_alphanumeric() || "+-#._".contains(c)).collect();
    let mut block = format!("{marks}{language}\n");
    for line in text.lines() {
        block.extend([&printable(line), "\n"]);
    }
    block + &marks + "\n"
}

/// `text` on one line, safe in a paragraph, heading, list item or table cell: it cannot start a
/// block, a link, emphasis, HTML or a command, mention anybody, or end its cell. Plain `` `code` `` spans are kept.
pub(crate) fn inline(text: &str) -> String {
    let is_word = |it: &str| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if text.split(' ').all(is_word) {
        return text.to_owned();
    }
    let text = one_line(text);
    let (mut safe, mut escaped) = (String::with_capacity(text.len()), String::new());
    let has_plain_spans = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    if has_plain_spans {
        for (part, is_code) in text.split('`').zip([false, true].into_iter().cycle()) {
            match is_code {
                true if part.contains(['|', '\\']) => escape(&format!("`{part}`"), &mut escaped),
                true => {
                    push_contained(&mut safe, &std::mem::take(&mut escaped), true);
                    safe.extend(["`", part, "`"]);
                }
                false => escape(part, &mut escaped),
            }
        }
    } else {
        escape(&text, &mut escaped);
    }
    push_contained(&mut safe, &escaped, false);
    if let Some(at) = block_mark(&safe) {
        safe.insert(at, '\\');
    }
    safe
}

fn escape(text: &str, into: &mut String) {
    let mut chars = text.char_indices().peekable();
    let (mut previous, mut mentions) = (None, mentions(text).peekable());
    while let Some((at, c)) = chars.next() {
        let next = chars.peek().map(|(_, next)| *next);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '|' | '~' => true,
            '_' => ![previous, next].into_iter().all(|c| c.is_some_and(char::is_alphanumeric)),
            '&' => next.is_some_and(|next| next == '#' || next.is_ascii_alphabetic()),
            '#' => next.is_none_or(|next| next == ' ' || next == '#'),
            _ => false,
        };
        into.extend(is_markup.then_some('\\').into_iter().chain([c]));
        if mentions.next_if_eq(&at).is_some() {
            into.push_str(NO_MENTION);
        }
        previous = Some(c);
    }
}

/// The byte of each `@` in `text` that could name somebody. In an address it cannot.
pub(super) fn mentions(text: &str) -> impl Iterator<Item = usize> {
    let mut word = 0;
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        if b" \t\n()<>".contains(&byte) {
            word = at + 1;
        }
        let (before, name) = (byte == b'@').then(|| (&text[word..at], &text[at + 1..]))?;
        let is_in_address = before.ends_with(|c: char| c.is_ascii_alphanumeric())
            || before.ends_with('/') && is_link(before);
        (!is_in_address && name.starts_with(|c: char| !c.is_whitespace())).then_some(at)
    })
}

/// Whether every forge makes a link of `word`.
fn is_link(word: &str) -> bool {
    let host =
        word.strip_prefix("https://").and_then(|rest| rest.split_once('/')).map(|(host, _)| host);
    let is_label = |it: &str| {
        it.starts_with(char::is_alphanumeric)
            && it.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
    };
    host.is_some_and(|host| host.contains('.') && host.split('.').all(is_label))
}

/// Where `text` has the mark that would make a block of it at the start of a line.
fn block_mark(text: &str) -> Option<usize> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = text.len() - rest.len();
    let is_marked = match rest.strip_prefix(['.', ')']) {
        Some(after) => digits > 0 && (after.is_empty() || after.starts_with(' ')),
        None => text.starts_with(['-', '+', '>', '=', '/']),
    };
    is_marked.then_some(digits)
}

/// `text` without the backslashes that escape punctuation. It undoes [`inline`].
pub(crate) fn unescaped(text: &str) -> Cow<'_, str> {
    if !text.contains(['\\', '@']) {
        return text.into();
    }
    let text = text.replace(&format!("@{NO_MENTION}"), "@");
    let mut chars = text.chars().peekable();
    let plain = std::iter::from_fn(|| {
        let c = chars.next()?;
        chars.next_if(|next| c == '\\' && next.is_ascii_punctuation()).or(Some(c))
    });
    plain.collect()
}

/// A table row of users' texts. It ends with a line feed.
pub(crate) fn table_row(cells: &[&str]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| inline(cell)).collect();
    format!("| {} |\n", cells.join(" | "))
}
