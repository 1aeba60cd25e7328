//! What is left of text without its looks: its names, values and operators.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::code::without_leader;

/// These stand around each word, so that a part of a word never matches.
const WORD_START: char = '\u{1}';
const WORD_END: char = '\u{2}';

/// What carries an expression on. Any other mark may start a remark, as `%` and `!` do in some languages.
const OPERATORS: [&str; 28] = [
    ".", "?.", "->", "(", "[", "+", "-", "*", "/", "**", "=", "==", "!=", "===", "!==", "<", ">",
    "<=", ">=", "&&", "||", "??", "?", "&", "|", "^", "<<", ">>",
];
/// What may stand between an operator and the first word of its operand.
const OPERAND_OPENERS: [char; 6] = ['"', '(', '[', '$', '!', WORD_START];
const ENTITIES: [(&str, char); 5] =
    [("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("nbsp", ' ')];
const LONGEST_ENTITY: usize = "#x10ffff;".len();

/// The substance of `text`.
pub(super) fn of(text: &str) -> String {
    let mut substance = String::new();
    text.lines().for_each(|line| push_line(line, &mut substance));
    substance
}

/// Whether `rest`, the substance behind some code on its line, starts with an operator and an operand.
pub(crate) fn continues_expression(rest: &str) -> bool {
    let rest = rest.trim_start_matches([')', ']', '}']);
    let mut operands = OPERATORS.iter().filter_map(|operator| rest.strip_prefix(operator));
    let starts_name = |c: char| c.is_alphanumeric() || c == '_';
    operands.any(|operand| operand.trim_start_matches(OPERAND_OPENERS).starts_with(starts_name))
}

/// Adds the substance of one line to `out`.
pub(super) fn push_line(line: &str, out: &mut String) {
    push_text(without_leader(line.trim()), out);
}

/// Like [`push_line`], but a comment's mark counts.
pub(super) fn push_text(line: &str, out: &mut String) {
    let line = line.trim_end();
    let line = line.strip_suffix('\\').unwrap_or(line);
    let line: Cow<'_, str> = if line.is_ascii() { line.into() } else { line.nfkc().collect() };
    let (mut rest, mut previous) = (&*line, ' ');
    while let Some((c, after)) = next_char(rest, previous) {
        match (is_word(previous), is_word(c)) {
            (false, true) => out.push(WORD_START),
            (true, false) => out.push(WORD_END),
            _ => {}
        }
        out.extend(plain(c));
        (rest, previous) = (after, c);
    }
    out.extend(is_word(previous).then_some(WORD_END));
}

/// Other scripts may have no spaces, so each of their characters stands alone.
fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The character that `text` starts with, however it is escaped, and the rest.
fn next_char(text: &str, previous: char) -> Option<(char, &str)> {
    let c = text.chars().next()?;
    let rest = &text[c.len_utf8()..];
    // Between two words or two spaces, `--` is a typed dash. Elsewhere it is an operator.
    let is_like_previous =
        |next: char| next == ' ' && previous == ' ' || is_word(next) && is_word(previous);
    Some(match c {
        '&' => entity(rest),
        '\\' if rest.starts_with(['"', '\'', '`']) => ('"', &rest[1..]),
        '-' if rest.starts_with('-') && rest[1..].starts_with(is_like_previous) => {
            ('-', &rest[1..])
        }
        _ => (c, rest),
    })
}

/// What an `&` before `rest` stands for.
fn entity(rest: &str) -> (char, &str) {
    let rest = rest.trim_start_matches("amp;");
    let decoded = rest.bytes().take(LONGEST_ENTITY).position(|byte| byte == b';').and_then(|end| {
        let name = &rest[..end];
        let number = match name.strip_prefix("#x") {
            Some(hex) => u32::from_str_radix(hex, 16).ok(),
            None => name.strip_prefix('#').and_then(|decimal| decimal.parse().ok()),
        };
        let named = ENTITIES.iter().find(|(known, _)| *known == name).map(|(_, c)| *c);
        Some((number.and_then(char::from_u32).or(named)?, &rest[end + 1..]))
    });
    decoded.unwrap_or(('&', rest))
}

/// The plainest character that looks like `c`, unless it only separates others.
fn plain(c: char) -> Option<char> {
    match c {
        '\'' | '`' | '‘'..='‟' | '«' | '»' | '′' => Some('"'),
        '‐'..='―' | '−' => Some('-'),
        ';' | ',' | '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{feff}' => None,
        _ if c.is_whitespace() || c.is_control() => None,
        _ => Some(c),
    }
}

#[cfg(test)]
mod tests {
    use super::of;

    #[test]
    fn looks_do_not_count() {
        for (one, other) in [
            ("ask(\n  'Pay?',\n  sum,\n)", "ask(\"Pay?\", sum);"),
            ("a && b < \"c\"", "a &amp;&amp; b &lt; &quot;c&#x22;"),
            ("&lt;b&gt;", "&amp;lt;b&amp;gt;"),
            ("can’t — “wait”…", "can't -- \\\"wait\\\"..."),
            ("// It never\n// blocks.", "It never blocks."),
            ("make \\\n  all", "make\u{a0}all"),
            ("gro\u{308}ße", "größe"),
        ] {
            assert_eq!(of(one), of(other), "{one}");
        }
    }

    #[test]
    fn names_values_and_operators_do() {
        for (quoted, written) in [
            ("a == b", "a === b"),
            ("f(ab)", "f(a, b)"),
            ("limit = 1", "limit = 10"),
            ("x = ''", "x = 5"),
            ("f(-i)", "f(--i)"),
            ("Count", "count"),
        ] {
            assert!(!of(written).contains(&of(quoted)), "{quoted}");
        }
    }
}
