//! The forms in which documents give a citation.

use std::num::NonZeroU64;

use super::{Citation, Lines};
use crate::json::{Node, NonBlank, NonEmpty, Read};
use crate::{Diagnostic, codes};

impl Citation {
    /// Reads `path`, `path:12`, `path:12-20`, `path:L12-L20`, `path#L12` or a compiler's `path:12:5`,
    /// in backticks or not.
    pub(crate) fn from_text(text: &str) -> Self {
        fn split(text: &str) -> Option<(&str, Lines)> {
            let (path, lines) = text.rsplit_once([':', '#'])?;
            Some((path, lines.parse().ok()?))
        }
        let text = text.trim().trim_matches('`');
        let with_lines = split(text).map(|(rest, last)| split(rest).unwrap_or((rest, last)));
        let (path, lines) = with_lines.map_or((text, None), |(path, lines)| (path, Some(lines)));
        Self { path: path.trim_start_matches("./").to_owned(), lines, quote: None }
    }
}

/// A text, or an object with `path`, `lines` (or `line` and `start_line`) and `quote` (or `snippet`).
impl Read<'_> for Citation {
    fn read(node: Node<'_>) -> Option<Self> {
        if node.as_str().is_some() {
            return node.read().map(|NonEmpty(text)| Self::from_text(text));
        }
        node.closed(|object| {
            let path = object.value::<NonEmpty<'_>>("path");
            let lines = object.optional_value("lines").or(object.optional_value::<Lines>("line"));
            let start = object.optional::<NonZeroU64>("start_line");
            let quote = object.optional_value("quote").or(object.optional_value("snippet"));
            let lines = match (start, lines) {
                (Some(start), Some(last)) => {
                    Some(Lines::new(start.value.get(), last.end()).or_else(|| {
                        start.node.report(inverted(start.value, last.end()));
                        None
                    })?)
                }
                (start, lines) => lines.or(start.map(|start| start.value.into())),
            };
            let named = Self::from_text(path?.0);
            let quote = quote.map(|NonBlank(quote)| quote.to_owned());
            Some(Self { lines: lines.or(named.lines), quote, ..named })
        })?
    }
}

/// The fault of a range that starts after its last line.
pub(crate) fn inverted(start: NonZeroU64, last: u64) -> Diagnostic {
    Diagnostic::new(
        codes::INVERTED_LINES,
        format!("the range starts at line {start}, after its last line"),
    )
    .expected(format!("at most {last}"))
    .actual(start)
    .help("swap the two: the start is the first line of a range")
}
