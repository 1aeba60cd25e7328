//! What a finding's prose points at. Evidence describes; only parts of it are in the file.

use crate::markdown;
use crate::order::Order;

/// Past this many, a text is a listing and not a pointer.
const MOST_CLUES: usize = 16;

/// The code spans of `text`, and the openings of the tags that it names, longest first.
pub(crate) fn clues(text: &str) -> Vec<&str> {
    if !text.contains(['`', '<']) {
        return Vec::new();
    }
    let lines = markdown::lines(text).map(|line| line.text);
    let spans = |line| markdown::code_spans(line).filter(|it| it.contains(char::is_alphanumeric));
    let mut clues: Vec<_> =
        lines.flat_map(|line| spans(line).chain(tags(line))).take(MOST_CLUES).collect();
    clues.order_by_key(|clue| (std::cmp::Reverse(clue.len()), *clue));
    clues.dedup();
    clues
}

/// `<video` for `<video>`, since the file has the tag with its attributes.
fn tags(line: &str) -> impl Iterator<Item = &str> {
    line.match_indices('<').filter_map(|(start, _)| {
        let rest = &line[start + 1..];
        let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '-');
        let is_generic = line[..start].ends_with(char::is_alphanumeric);
        let has_attribute = after.strip_prefix(' ').is_some_and(|attribute| {
            attribute.trim_start_matches(|c: char| c.is_ascii_alphabetic()).starts_with("=\"")
        });
        let is_tag = rest.starts_with(|c: char| c.is_ascii_alphabetic())
            && (has_attribute || [">", "/>", " />"].iter().any(|end| after.starts_with(end)));
        (is_tag && !is_generic).then(|| &line[start..line.len() - after.len()])
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_spans_and_tags_outside_fences() {
        let text =
            "The <video> tag, ``a `b` c`` and `load(...)`, not Vec<T>, `;` or `open\n```\n`x`\n```";
        assert_eq!(super::clues(text), ["load(...)", "a `b` c", "<video"]);
        assert_eq!(super::clues(r#"A raw <img src="…">, if a <b and c"#), ["<img"]);
    }
}
