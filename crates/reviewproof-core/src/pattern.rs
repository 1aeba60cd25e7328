//! Extended regular expressions, on an engine that runs in linear time.

use std::fmt;
use std::str::{Chars, FromStr};

use regex::{Regex, RegexBuilder};

use crate::text::quoted;
use crate::{ParseError, limits};

/// Shorthands are ASCII, as they are for `grep -E` in the C locale.
const ESCAPES: &[(char, &str)] = &[
    ('d', "[0-9]"),
    ('D', "[^0-9]"),
    ('w', "[0-9A-Za-z_]"),
    ('W', "[^0-9A-Za-z_]"),
    ('s', "[[:space:]]"),
    ('S', "[^[:space:]]"),
    ('b', r"(?-u:\b)"),
    ('B', r"(?-u:\B)"),
    ('<', r"(?-u:\<)"),
    ('>', r"(?-u:\>)"),
];

/// An unanchored extended regular expression with POSIX classes, `\<`, `\>` and Perl's shorthands.
/// Look-around and back-references are refused.
#[derive(Clone, Debug)]
pub struct Pattern {
    source: String,
    regex: Regex,
}

impl Pattern {
    /// Whether it matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }
}

impl FromStr for Pattern {
    type Err = ParseError;

    fn from_str(source: &str) -> Result<Self, ParseError> {
        let refuse =
            |why: &str| ParseError(format!("{} is not a usable pattern: {why}", quoted(source)));
        if source.len() > limits::PATTERN_BYTES {
            return Err(refuse(&format!(
                "it is past the limit of {} bytes",
                limits::PATTERN_BYTES
            )));
        }
        let regex = RegexBuilder::new(&translate(source))
            .size_limit(limits::COMPILED_PATTERN_BYTES)
            .build()
            .map_err(|error| {
                // The lines above the last one draw the translated pattern, which nobody wrote.
                let text = error.to_string();
                refuse(text.lines().last().unwrap_or_default().trim_start_matches("error: "))
            })?;
        Ok(Self { source: source.to_owned(), regex })
    }
}

/// Rewrites the places where the `regex` crate reads the same characters in another way.
fn translate(source: &str) -> String {
    let mut out = String::with_capacity(source.len());
    let mut chars = source.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => translate_escape(&mut chars, &mut out),
            '[' => translate_bracket(&mut chars, &mut out),
            '{' if !starts_with_bound(chars.as_str()) => out.push_str(r"\{"),
            '{' if chars.as_str().starts_with(',') => out.push_str("{0"),
            c => out.push(c),
        }
    }
    out
}

fn starts_with_bound(rest: &str) -> bool {
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',');
    after.len() < rest.len() && after.starts_with('}')
}

fn translate_escape(chars: &mut Chars<'_>, out: &mut String) {
    let next = chars.next();
    match ESCAPES.iter().find(|(letter, _)| Some(*letter) == next) {
        Some((_, replacement)) => out.push_str(replacement),
        None => out.extend(['\\'].into_iter().chain(next)),
    }
}

/// Inside brackets, `[`, `&&` and `~~` are plain characters, not set operations.
fn translate_bracket(chars: &mut Chars<'_>, out: &mut String) {
    out.push('[');
    for (leading, translated) in [('^', "^"), (']', r"\]")] {
        if let Some(rest) = chars.as_str().strip_prefix(leading) {
            out.push_str(translated);
            *chars = rest.chars();
        }
    }
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let class = rest.strip_prefix(':').and_then(|rest| rest.split_once(":]"));
        match (c, class) {
            (']', _) => return out.push(']'),
            ('[', Some((name, rest))) if name.bytes().all(|b| b.is_ascii_lowercase()) => {
                out.extend(["[:", name, ":]"]);
                *chars = rest.chars();
            }
            ('\\', _) if rest.starts_with(['<', '>']) => {}
            ('\\', _) => translate_escape(chars, out),
            ('-', _) if out.ends_with('-') => out.push_str(r"\-"),
            ('[' | '&' | '~', _) => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source)
    }
}

json_string!(Pattern, {
    "description": "An unanchored extended regular expression, without look-around or back-references.",
    "type": "string",
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_as_an_extended_regular_expression() {
        let cases = [
            (r"\<icon\>", "a/icon.svg", "a/icons.svg"),
            (r"^[[:upper:]]\d\w+$", "A1b_", "A1é"),
            ("^[[]x[]]$", "[x]", "x"),
            ("^[a&&b]$", "&", "c"),
            ("^[^]a]$", "b", "]"),
            ("^a{b}$", "a{b}", "ab"),
            ("^a{,2}$", "aa", "aaa"),
            (r"^(?:é|x).\/$", "é修/", "e修/"),
        ];
        for (source, hit, miss) in cases {
            let pattern: Pattern = source.parse().unwrap();
            assert!(pattern.is_match(hit) && !pattern.is_match(miss), "{source}");
        }
    }

    #[test]
    fn nested_repetition_does_not_backtrack() {
        let pattern: Pattern = "^(a+)+$".parse().unwrap();
        assert!(!pattern.is_match(&("a".repeat(100_000) + "b")));
    }

    #[test]
    fn refusals_name_their_cause() {
        let long = "a".repeat(limits::PATTERN_BYTES + 1);
        let cases = [
            ("a(?=b)", "look-around"),
            (r"(a)\1", "backreferences"),
            ("[z-a]", "range"),
            ("(a{1000}){1000}", "size limit"),
            (&long, "past the limit"),
        ];
        for (source, cause) in cases {
            let error = source.parse::<Pattern>().unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
