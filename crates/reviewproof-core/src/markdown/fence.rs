//! Fenced code blocks in Markdown and MDX.
//!
//! A fence may stand at any indentation, because MDX nests it in lists and components. CommonMark
//! parsers read those as indented code or as HTML, so they cannot be used here.

use std::ops::Range;

pub(crate) struct Fence<'a> {
    /// The text after the opening marks.
    pub(crate) info: &'a str,
    /// The bytes of the block with its fence lines. An unclosed block runs to the end.
    pub(crate) span: Range<usize>,
    /// The bytes between the fence lines.
    pub(crate) content: Range<usize>,
}

impl Fence<'_> {
    pub(crate) fn language(&self) -> &str {
        self.info.split_whitespace().next().unwrap_or_default()
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.content.end < self.span.end
    }
}

/// The run of three or more backticks or tildes that starts `line`, and the rest of the line.
pub(crate) fn fence_marks(line: &str) -> Option<(&str, &str)> {
    let line = without_indent(line);
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let (marks, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
    (marks.len() >= 3 && !(mark == '`' && rest.contains('`'))).then_some((marks, rest.trim()))
}

fn without_indent(line: &str) -> &str {
    line.trim_start_matches([' ', '\t'])
}

/// A block can open on the line of its list marker or quotation mark.
fn without_containers(mut line: &str) -> &str {
    loop {
        line = without_indent(line);
        let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let after_number =
            after_digits.strip_prefix(['.', ')']).filter(|_| after_digits.len() < line.len());
        let after_marker = line.strip_prefix(['-', '*', '+']).or(after_number);
        match line.strip_prefix('>').or(after_marker.filter(|rest| rest.starts_with(' '))) {
            Some(rest) => line = rest,
            None => return line,
        }
    }
}

/// The fenced blocks of `text`, in order.
pub(crate) fn fences(text: &str) -> impl Iterator<Item = Fence<'_>> {
    let mut lines = text.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        Some((*end - line.len()..*end, line))
    });
    std::iter::from_fn(move || {
        let (first, is_quoted, (opening, info)) = lines.find_map(|(span, line)| {
            Some((
                span,
                without_indent(line).starts_with('>'),
                fence_marks(without_containers(line))?,
            ))
        })?;
        let last = lines.find_map(|(span, line)| {
            let line = without_indent(line);
            if is_quoted && !line.starts_with('>') {
                // The end of a quotation ends the block inside it.
                return Some(span.start..span.start);
            }
            let line = if is_quoted { line.trim_start_matches(['>', ' ', '\t']) } else { line };
            fence_marks(line)
                .filter(|(marks, rest)| marks.starts_with(opening) && rest.is_empty())
                .map(|_| span)
        });
        let last = last.unwrap_or(text.len()..text.len());
        Some(Fence { info, span: first.start..last.end, content: first.end..last.start })
    })
}

#[cfg(test)]
mod tests {
    use super::fences;

    #[test]
    fn finds_the_content_of_each_block() {
        let cases: &[(&str, &[&str])] = &[
            ("a\n```js\nx\n```\nb\n~~~\ny\n~~~", &["x\n", "y\n"]),
            ("<Tabs>\n\t\t```html\r\n\t\tx\r\n\t\t```\r\n</Tabs>", &["\t\tx\r\n"]),
            ("````\n```\n~~~~\n```` no\n`````\n", &["```\n~~~~\n```` no\n"]),
            ("1. ```sh\n   x\n   ```\nb", &["   x\n"]),
            ("> ```\n> x\n> ```\n\n> ```\n> y\nprose", &["> x\n", "> y\n"]),
            ("```inline``` code\n``\n", &[]),
            ("```\nnever closed", &["never closed"]),
        ];
        for (text, expected) in cases {
            let found: Vec<_> = fences(text).map(|fence| &text[fence.content]).collect();
            assert_eq!(found, *expected, "{text:?}");
        }
    }
}
