//! A severity that is written in front of a finding's words.

use crate::findings::result::Level;

/// The severity that opens `text`, as `[P0]`, `**Critical**` or `CRITICAL:`, and the rest.
pub(super) fn opening(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let unstarred = text.trim_start_matches('*');
    let (word, rest) = if let Some(inside) = unstarred.strip_prefix('[') {
        inside.split_once(']').filter(|(_, rest)| !rest.starts_with('('))?
    } else if let Some(inside) = text.strip_prefix("**") {
        inside.split_once("**")?
    } else {
        text.split_once(':').filter(|(word, _)| !word.contains(char::is_lowercase))?
    };
    let word = word.trim().trim_end_matches(':');
    Level::from_word(word).map(|_| (word, rest.trim_start_matches(['*', ':']).trim_start()))
}

/// `line` without the marks of a heading or a list item, and without a label such as `L20:`.
pub(super) fn unmarked(line: &str) -> &str {
    let text = line.trim_start_matches(|c: char| !c.is_alphabetic() && c != '[' && c != '*');
    let text = text.strip_prefix("* ").unwrap_or(text).trim_start();
    let is_label =
        |label: &str| label.starts_with('L') && label.ends_with(|c: char| c.is_ascii_digit());
    text.split_once(':').filter(|(label, _)| is_label(label)).map_or(text, |(_, rest)| rest)
}

#[test]
fn only_a_severity_that_is_marked_as_one_counts() {
    for (line, severity) in [
        ("1. [P0] It runs its input", Some("P0")),
        ("* **[HIGH]** It runs its input", Some("HIGH")),
        ("#### L20: **CRITICAL** It runs its input", Some("CRITICAL")),
        ("🔴 **Blocker:** it runs its input", Some("Blocker")),
        ("> CRITICAL: it runs its input", Some("CRITICAL")),
        ("Critical: paths are unchanged", None),
        ("- [Error](errors.md) is the page", None),
        ("**Summary** of the change", None),
    ] {
        assert_eq!(opening(unmarked(line)).map(|(word, _)| word), severity, "{line}");
    }
}
