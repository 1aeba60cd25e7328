//! Inline code spans.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Span<'a> {
    Text(&'a str),
    /// Without its backticks and the spaces inside them.
    Code(&'a str),
}

/// The code of each code span in `text`.
pub(crate) fn code_spans(text: &str) -> impl Iterator<Item = &str> {
    spans(text).into_iter().filter_map(|span| match span {
        Span::Code(code) => Some(code),
        Span::Text(_) => None,
    })
}

/// `text` cut at its code spans. From a backtick that is never closed, the rest is text.
pub(crate) fn spans(mut text: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    while let Some((before, marks, inside)) = next_backticks(text) {
        let mut rest = inside;
        let closing = std::iter::from_fn(|| {
            let (_, closing, after) = next_backticks(rest)?;
            rest = after;
            Some(closing)
        });
        if !{ closing }.any(|closing| closing == marks) {
            break;
        }
        let code = &inside[..inside.len() - rest.len() - marks.len()];
        spans.extend([Span::Text(before), Span::Code(code.trim())]);
        text = rest;
    }
    spans.push(Span::Text(text));
    spans
}

/// What stands before the first run of backticks, the run, and what follows it.
fn next_backticks(text: &str) -> Option<(&str, &str, &str)> {
    let (before, from) = text.split_at(text.find('`')?);
    let (marks, after) = from.split_at(from.len() - from.trim_start_matches('`').len());
    Some((before, marks, after))
}

#[cfg(test)]
mod tests {
    use super::Span::{Code, Text};

    #[test]
    fn a_span_ends_at_a_run_of_its_own_length() {
        let expected = [Text("a "), Code("b"), Text(" "), Code("c`d"), Text(" `e")];
        assert_eq!(super::spans("a `b` `` c`d `` `e"), expected);
    }
}
