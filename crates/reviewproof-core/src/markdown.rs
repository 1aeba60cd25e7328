//! Writing users' text into Markdown so that it stays text.

use crate::text::printable;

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
    let text = crate::text::printable_line(text);
    let marks = backticks_around(&text, 1);
    let pad = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{marks}{pad}{text}{pad}{marks}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_line_or_its_span() {
        assert_eq!(one_line("a\r\n# b\u{2028}c\x1b"), r"a # b c\u{1b}");
        assert_eq!(code_span("`a``b"), "``` `a``b ```");
    }
}
