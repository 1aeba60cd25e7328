//! Putting untrusted text into messages and terminals, where it must stay text.

use std::borrow::Cow;
use std::fmt::Display;

/// Longer input is cut in messages; the diagnostic's place leads to the rest.
const QUOTED_CHARS: usize = 240;
const LISTED_ITEMS: usize = 20;

/// Whether a terminal would act on `c` instead of showing it.
pub(crate) fn is_control(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(
    text: &str,
    must_escape: impl Fn(char) -> bool,
    write: fn(&mut String, char),
) -> Cow<'_, str> {
    if !text.chars().any(&must_escape) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        if must_escape(c) { write(&mut escaped, c) } else { escaped.push(c) }
    }
    Cow::Owned(escaped)
}

fn write_escape(out: &mut String, c: char) {
    out.extend(c.escape_default());
}

/// Indented `json` with the same value, no control character but the line feeds of its layout, and no
/// command for a CI runner.
pub fn escaped_json(json: &str) -> Cow<'_, str> {
    // JSON has escaped the controls below the space, and each of the others starts with one of these bytes.
    let mut starts = memchr::memchr3_iter(0x7f, 0xc2, 0xe2, json.as_bytes());
    let write = |out: &mut String, c| *out += &format!("\\u{:04x}", u32::from(c));
    let json = match starts.any(|at| json[at..].starts_with(is_control)) {
        true => escape(json, |c| is_control(c) && c != '\n', write),
        false => json.into(),
    };
    let has = |command: &str| memchr::memmem::find(json.as_bytes(), command.as_bytes()).is_some();
    if !has("##[") && !has("##vso[") {
        return json;
    }
    json.replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b").into()
}

/// Writes control characters, line breaks included, as escapes such as `\n` and `\u{1b}`.
pub fn printable_line(text: &str) -> Cow<'_, str> {
    escape(
        text,
        |c| is_control(c) || matches!(c, '\u{feff}' | '\u{2028}' | '\u{2029}'),
        write_escape,
    )
}

/// Like [`printable_line`], but keeps line feeds and tabs.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |c| is_control(c) && c != '\n' && c != '\t', write_escape)
}

/// Whether `c` breaks a line or takes no room. Ordinary text has joiners and the selectors of emoji.
fn is_unseen(c: char) -> bool {
    (is_control(c) && c != '\t')
        || matches!(
            c,
            '\u{200b}' | '\u{2028}' | '\u{2029}' | '\u{2060}'
                ..='\u{2064}' | '\u{3164}' | '\u{feff}'
        )
        || matches!(c, '\u{fe00}'..='\u{fe0d}' | '\u{ffa0}' | '\u{e0000}'..='\u{e01ef}')
}

/// One line of code, with an escape for each character that cannot be seen.
pub(crate) fn visible(line: &str) -> Cow<'_, str> {
    let is_plain = line.bytes().fold(true, |all, byte| all & matches!(byte, b'\t' | b' '..=b'~'));
    if is_plain { line.into() } else { escape(line, is_unseen, write_escape) }
}

/// A path among other words. One that could be read as more than a path is quoted, as Git quotes it.
pub(crate) fn path_word(path: &str) -> Cow<'_, str> {
    if !path.contains(|c: char| c.is_whitespace() || c == '"' || is_unseen(c)) {
        return path.into();
    }
    let write = |out: &mut String, c: char| match c {
        '"' | '\\' => out.extend(['\\', c]),
        _ => out.extend(c.to_string().bytes().map(|byte| format!("\\{byte:03o}"))),
    };
    format!("\"{}\"", escape(path, |c| "\"\\\t".contains(c) || is_unseen(c), write)).into()
}

/// `text` with a backslash in whatever a CI runner would take for a command: `::` at the start of a line,
/// and `##[` or `##vso[` anywhere. Markdown does not show it outside code.
pub fn inert(text: &str) -> Cow<'_, str> {
    let is_command = |line: &str| line.trim_start().starts_with("::");
    if !(text.contains("##[") || text.contains("##vso[") || text.lines().any(is_command)) {
        return text.into();
    }
    let lines = text.split_inclusive('\n').map(|line| match is_command(line) {
        true => Cow::from(line.replacen("::", "\\::", 1)),
        false => line.into(),
    });
    String::from_iter(lines).replace("##[", "##\\[").replace("##vso[", "##vso\\[").into()
}

/// How many lines `old` and `new` both start with, and how many others they both end with.
pub(crate) fn shared_ends<A: PartialEq<B>, B>(old: &[A], new: &[B]) -> (usize, usize) {
    let is_same = |(old, new): &(&A, &B)| old == new;
    let start = old.iter().zip(new).take_while(is_same).count();
    let rest = old[start..].iter().rev().zip(new[start..].iter().rev());
    (start, rest.take_while(is_same).count())
}

/// The first `chars` characters of `text`, with `…` in place of any others.
pub fn shortened(text: &str, chars: usize) -> Cow<'_, str> {
    if text.len() <= chars {
        return text.into();
    }
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Like [`shortened`], but no word of ASCII is cut: a sender could not mask a part of its token.
pub(crate) fn abridged(text: &str, chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(chars) {
        Some((end, next)) => {
            let is_cut = |c: char| c.is_ascii_graphic() && next.is_ascii_graphic();
            format!("{}…", text[..end].trim_end_matches(is_cut)).into()
        }
        None => text.into(),
    }
}

/// The runs of letters and digits in `text`. Stored ids and markers depend on it.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether `word` is among `known`, in any letter case.
pub(crate) fn is_any(word: &str, known: &[&str]) -> bool {
    known.iter().any(|it| word.eq_ignore_ascii_case(it))
}

/// What `look_up` makes of `name` in small letters, and without `_`, `-` and spaces.
pub(crate) fn folded<T>(name: &str, look_up: fn(&str) -> Option<T>) -> Option<T> {
    /// No name that is looked up is longer.
    const LONGEST: usize = 32;

    let (mut key, mut length) = ([0; LONGEST], 0);
    for byte in name.bytes().filter(|byte| !b"_- ".contains(byte)) {
        *key.get_mut(length)? = byte.to_ascii_lowercase();
        length += 1;
    }
    look_up(str::from_utf8(&key[..length]).ok()?)
}

pub(crate) fn line_ends(text: impl AsRef<[u8]>) -> usize {
    memchr::memchr_iter(b'\n', text.as_ref()).count()
}

/// Input as a message shows it: in backticks, on one line, and of bounded length.
pub fn quoted(text: impl Display) -> String {
    format!("`{}`", brief(text))
}

pub(crate) fn brief(text: impl Display) -> String {
    printable_line(&shortened(&text.to_string(), QUOTED_CHARS)).into_owned()
}

/// "`a`, `b` and 3 more".
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(LISTED_ITEMS).map(quoted).collect();
    match (shown.is_empty(), items.count()) {
        (true, _) => "none".to_owned(),
        (false, 0) => shown.join(", "),
        (false, more) => format!("{} and {more} more", shown.join(", ")),
    }
}

/// "`a`, `b` or `c`".
pub(crate) fn one_of(words: &[&str]) -> String {
    match words {
        [rest @ .., last] if !rest.is_empty() => {
            let rest: Vec<_> = rest.iter().map(quoted).collect();
            format!("{} or {}", rest.join(", "), quoted(last))
        }
        _ => listed(words),
    }
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The word that `typed` is a slip for, if any: another letter case or separator, or a small typo.
pub(crate) fn closest<'a>(typed: &str, words: &[&'a str]) -> Option<&'a str> {
    if typed.len() > QUOTED_CHARS {
        return None;
    }
    let fold = |word: &str| word.to_lowercase().replace(['_', '-', ' '], "");
    let typed = fold(typed);
    let distances = words.iter().map(|word| (strsim::osa_distance(&typed, &fold(word)), *word));
    let near = distances.filter(|(distance, word)| *distance <= (word.len() / 4).min(2));
    near.min_by_key(|(distance, _)| *distance).map(|(_, word)| word)
}

/// "did you mean `word`?", if `typed` is a slip for one of `words`.
pub fn did_you_mean(typed: &str, words: &[&str]) -> Option<String> {
    closest(typed, words).map(|word| format!("did you mean {}?", quoted(word)))
}

/// `word` as one argument of a shell command that a message suggests.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:@+=,".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_escapes() {
        assert_eq!(quoted("a\x1b[2J\n\u{9b}\u{202e}é"), r"`a\u{1b}[2J\n\u{9b}\u{202e}é`");
        assert_eq!(printable("a\tb\r\n"), "a\tb\\r\n");
    }

    #[test]
    fn no_control_character_slips_past_the_search_for_first_bytes() {
        for c in (char::MIN..=char::MAX).filter(|c| is_control(*c)) {
            let json = serde_json::to_string(&c).unwrap();
            let escaped = escaped_json(&json);
            assert!(!escaped.contains(c), "{c:?}");
            assert_eq!(serde_json::from_str::<char>(&escaped).unwrap(), c);
        }
    }

    #[test]
    fn long_input_and_long_lists_are_cut() {
        assert_eq!(quoted("é".repeat(1000)).chars().count(), QUOTED_CHARS + 3);
        assert_eq!([6, 7, 12].map(|chars| abridged("one two-three", chars)), ["one …"; 3]);
        assert_eq!(abridged(&abridged("one two three", 7), 7), "one two…");
        assert!(listed(0..25).ends_with("`19` and 5 more"));
    }

    #[test]
    fn slips_are_recognised_and_other_words_are_not() {
        let words = ["head_sha", "Nit", "Blocking"];
        assert_eq!(closest("headSha", &words), Some("head_sha"));
        assert_eq!(closest("blokcing", &words), Some("Blocking"));
        assert_eq!(closest("Not", &words), None);
    }

    #[test]
    fn shell_words_cannot_end_their_quotes() {
        assert_eq!(shell_word("origin/main"), "origin/main");
        assert_eq!(shell_word("a'; rm x"), r"'a'\''; rm x'");
    }
}
