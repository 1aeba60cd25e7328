//! Code blocks that hide more than their author meant them to.

use super::entries::is_fence;
use crate::markdown::{Fence, Line, all_lines, fences};

/// A code block that runs to the end, or into the next block, and so hides some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OpenFence {
    pub(super) line: u32,
    /// Whether that text has a heading or a list item.
    pub(super) hides_structure: bool,
}

/// `text`, line for line, without the marks that only look like a fence: those that underline a
/// traceback, and those of an indented block inside an example of Markdown.
pub(super) fn without_false_fences(text: &str) -> String {
    let marked = all_lines(text).filter(|line| is_fence(line.text));
    let (mut false_ones, marked): (Vec<_>, Vec<_>) =
        marked.partition(|line| info(line).starts_with('^'));
    let mut marked = marked.into_iter().peekable();
    while let Some(outer) = marked.find(|line| matches!(info(line), "md" | "markdown" | "mdx")) {
        let inner = std::iter::from_fn(|| marked.next_if(|line| line.indent() > outer.indent()));
        let inner: Vec<_> = inner.collect();
        if inner.len() % 2 == 0 && marked.peek().is_some_and(|line| info(line).is_empty()) {
            false_ones.extend(inner);
        }
    }
    let mut masked = text.to_owned();
    for line in false_ones {
        masked.replace_range(line.span(), &line.text.replace(['`', '~'], "^"));
    }
    masked
}

fn info<'a>(line: &Line<'a>) -> &'a str {
    line.text.trim().trim_start_matches(['`', '~']).trim_start()
}

/// The first open block of `text` that hides a heading or an item, or else the first of all.
pub(super) fn unclosed_fence(text: &str) -> Option<OpenFence> {
    let open = fences(text).filter_map(|fence| {
        let hidden = hidden_by(&fence, text).filter(|it| it.contains(char::is_alphanumeric))?;
        let is_structure = |line: Line<'_>| line.heading().is_some() || line.item().is_some();
        Some((fence.span.start, all_lines(hidden).any(is_structure)))
    });
    let (start, hides_structure) = open.min_by_key(|(_, hides_structure)| !hides_structure)?;
    let line = all_lines(text).find(|line| line.start == start)?.number;
    Some(OpenFence { line, hides_structure })
}

/// What `fence` takes in for want of being closed.
fn hidden_by<'a>(fence: &Fence<'_>, text: &'a str) -> Option<&'a str> {
    let content = &text[fence.content.clone()];
    if fence.content.end == text.len() {
        return Some(content);
    }
    let first = &text[fence.span.start..fence.content.start];
    let marks = first.find(['`', '~']).map_or("", |at| first[at..].trim_end());
    let marks = marks.strip_suffix(fence.info).unwrap_or(marks).trim_end();
    let opens_another = |line: &Line<'_>| {
        let info = line.text.trim().strip_prefix(marks);
        info.is_some_and(|it| it.starts_with(char::is_alphabetic) && !it.contains('`'))
    };
    all_lines(content).find(opens_another).map(|line| &content[..line.start])
}
