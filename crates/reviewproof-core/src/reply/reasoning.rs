//! The reasoning that an open model writes before its reply. It can hold a draft, fences and all.

use std::ops::Range;

use super::unfinished;
use crate::document::Source;
use crate::markdown::lines;

const TAGS: [(&str, &str); 3] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("<reasoning>", "</reasoning>")];
/// A tag whose name ends so holds the reply itself.
#[rustfmt::skip]
const WRAPPERS: [&str; 10] = [
    "answer", "reply", "response", "result", "output", "json", "review", "findings", "judgement", "details",
];

/// The byte at which the reply starts. Gives nothing if the reasoning never ends.
pub(crate) fn after_reasoning(source: Source<'_>, text: &str) -> Option<usize> {
    let mut end = 0;
    loop {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        let Some((opening, closing)) = TAGS.iter().find(|(it, _)| rest.starts_with(it)) else {
            return Some(if end == 0 { unopened(text).unwrap_or(0) } else { end });
        };
        let Some(at) = rest.find(closing) else {
            let fault = unfinished(Some("its reasoning has no end"));
            source.report_in(text, start..start + opening.len(), fault);
            return None;
        };
        end = start + at + closing.len();
    }
}

/// A chat template may write the opening tag itself, so that the model only closes it. A review can
/// also quote that tag, and so it counts only at the start of a line of prose.
fn unopened(text: &str) -> Option<usize> {
    let (opening, closing) = TAGS[0];
    if !text.contains(closing) {
        return None;
    }
    let line = lines(text).find(|line| line.text.starts_with(closing))?;
    (!text[..line.start].contains(opening)).then_some(line.start + closing.len())
}

/// The element that opens the reply at the byte `start`, if it could be reasoning under another name.
/// It runs to the end of `text` if it is not closed.
pub(super) fn unknown_element(text: &str, start: usize) -> Option<Range<usize>> {
    let rest = text[start..].trim_start();
    let (name, _) = rest.strip_prefix('<')?.split_once('>')?;
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-:".contains(&byte));
    if !is_name || WRAPPERS.iter().any(|it| name.to_ascii_lowercase().ends_with(it)) {
        return None;
    }
    let start = text.len() - rest.len();
    Some(start..rest.find(&format!("</{name}>")).map_or(text.len(), |end| start + end))
}
