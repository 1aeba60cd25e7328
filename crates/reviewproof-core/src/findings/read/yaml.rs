//! Tells findings in YAML from others.

use std::ops::Range;

use crate::json::is_bare;
use crate::markdown::{Fence, unindented_fences};

/// The part of `text` that is YAML: its one YAML block, or all of it if it starts with a key.
pub(super) fn span(text: &str) -> Option<Range<usize>> {
    if is_bare(text) {
        return None;
    }
    let first = text
        .lines()
        .map(str::trim_end)
        .find(|it| !it.is_empty() && !it.starts_with('#') && *it != "---")?;
    let (key, value) =
        first.strip_prefix("- ").unwrap_or(first).split_once(':').unwrap_or_default();
    let is_key = key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let mut blocks = unindented_fences(text);
    if is_key
        && (value.is_empty() || value.starts_with(' '))
        && !unindented_fences(text).any(|it| is_json(&it))
    {
        // A prompt may open the fence, so that the model only closes it.
        let closing = blocks
            .last()
            .filter(|it| it.info.is_empty() && text[it.content.start..].trim().is_empty());
        return Some(0..closing.map_or(text.len(), |it| it.span.start));
    }
    let first = blocks.next().filter(is_yaml)?;
    (!blocks.any(|it| is_json(&it) || is_yaml(&it))).then_some(first.content)
}

fn is_json(block: &Fence<'_>) -> bool {
    block.language().starts_with("json")
}

fn is_yaml(block: &Fence<'_>) -> bool {
    ["yaml", "yml"].iter().any(|name| block.language().eq_ignore_ascii_case(name))
}
