//! Extended regular expressions, on an engine that runs in linear time.

mod translate;

use std::fmt;
use std::str::FromStr;

use regex::Regex;
use regex_automata::meta;

pub(crate) use translate::{Flavor, translate};

use crate::text::quoted;
use crate::{ParseError, limits};

/// Compiles a pattern of our own.
pub(crate) fn constant(pattern: &'static str) -> Regex {
    #[expect(clippy::expect_used, reason = "each pattern is a constant, and tested")]
    Regex::new(pattern).expect("a pattern")
}

/// For short texts, where looking for a pattern's literals takes longer to set up than it saves.
pub(crate) fn quick_to_compile() -> meta::Config {
    meta::Config::new().auto_prefilter(false)
}

/// An unanchored extended regular expression with POSIX classes, `\<`, `\>` and Perl's shorthands.
/// Look-around and back-references are refused.
#[derive(Clone, Debug)]
pub struct Pattern {
    source: String,
    regex: meta::Regex,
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
        let regex = compile(source, || {
            // It is matched with paths, if at all, so a table of states would not pay either.
            let limit = limits::COMPILED_PATTERN_BYTES;
            let config = quick_to_compile().hybrid(false).nfa_size_limit(Some(limit));
            let translated = translate(source, Flavor::Shorthand)?;
            meta::Builder::new().configure(config).build(&translated).map_err(|error| {
                match error.syntax_error() {
                    Some(cause) => regex::Error::Syntax(cause.to_string()),
                    None => regex::Error::CompiledTooBig(limit),
                }
            })
        })?;
        Ok(Self { source: source.to_owned(), regex })
    }
}

/// Runs `build`, which compiles `source`, and words its refusal.
pub(crate) fn compile<R>(
    source: &str,
    build: impl FnOnce() -> Result<R, regex::Error>,
) -> Result<R, ParseError> {
    let refuse =
        |why: &str| ParseError(format!("{} is not a usable pattern: {why}", quoted(source)));
    if source.len() > limits::PATTERN_BYTES {
        return Err(refuse(&format!("it is past the limit of {} bytes", limits::PATTERN_BYTES)));
    }
    build().map_err(|error| {
        // The lines above the last one draw the translated pattern, which nobody wrote.
        let text = error.to_string();
        refuse(text.lines().last().unwrap_or_default().trim_start_matches("error: "))
    })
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
