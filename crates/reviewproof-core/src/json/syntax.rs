//! Names the usual reasons why a text is not JSON, and finds JSON inside Markdown.

use std::ops::Range;

use crate::document::Source;
use crate::markdown::{Fence, fences};
use crate::{Diagnostic, codes};

/// Reports the parser's complaint `cause` about the byte `offset`, by name where it has one.
pub(super) fn report(source: Source<'_>, text: &str, offset: usize, cause: &str) {
    let offset = text.floor_char_boundary(offset);
    let (before, rest) = text.split_at(offset);
    let fence = if is_bare(text) { None } else { json_fences(text).into_iter().next() };

    let (span, fault) = match fence {
        Some(fence) if offset < fence.content.start => {
            let fault =
                Diagnostic::new(codes::JSON_IN_FENCE, "the JSON is inside a Markdown fence");
            (fence.span, fault.help("save only the JSON, without the fence lines or any prose"))
        }
        _ if rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#') => {
            let fault = Diagnostic::new(codes::JSON_COMMENT, "JSON has no comments");
            (offset..text.len(), fault.help("remove the comment"))
        }
        _ if rest.starts_with([']', '}']) && before.trim_end().ends_with(',') => {
            let comma = before.trim_end().len() - 1;
            let fault = Diagnostic::new(codes::TRAILING_COMMA, "JSON has no trailing commas");
            (comma..comma + 1, fault.help("remove the comma after the last item"))
        }
        _ => {
            let fault =
                Diagnostic::new(codes::INVALID_JSON, format!("the document is not JSON: {cause}"));
            (offset..text.ceil_char_boundary(offset + 1), fault.help(advice(source, text, rest)))
        }
    };
    source.report_in(text, span, fault);
}

fn advice(source: Source<'_>, text: &str, rest: &str) -> &'static str {
    let is_file_name = source.path().is_none() && !is_bare(text) && text.ends_with(".json");
    match rest.trim_start().chars().next() {
        _ if is_file_name => "a string is the document itself; to name a file, pass `{ path: … }`",
        _ if text.trim().is_empty() => "the document is empty; check the step that wrote it",
        None => "the document is cut short; write it again, whole",
        Some('\'' | '“' | '”') => "put strings and keys in straight double quotes",
        Some(_) => "mend the syntax here; inside a string, write a line break as `\\n`",
    }
}

/// Whether the text starts as JSON does, and not as prose that opens with a link.
pub(crate) fn is_bare(text: &str) -> bool {
    let text = text.trim_start();
    let in_list = text.strip_prefix('[').map(|rest| rest.trim_start().chars().next());
    text.starts_with('{') || in_list.is_some_and(|next| !next.is_some_and(char::is_alphabetic))
}

fn json_fences(text: &str) -> Vec<Fence<'_>> {
    let holds_json = |fence: &Fence<'_>| match fence.language().to_ascii_lowercase().as_str() {
        "json" | "jsonc" | "jsonl" | "sarif" => true,
        "" => is_bare(&text[fence.content.clone()]),
        _ => false,
    };
    fences(text).filter(holds_json).collect()
}

/// The part of `text` that is JSON: all of it, or its one fenced JSON block.
pub(super) fn json_span(source: Source<'_>, text: &str) -> Option<Range<usize>> {
    if is_bare(text) {
        return Some(0..text.len());
    }
    match json_fences(text).as_slice() {
        [] => Some(0..text.len()),
        [only] => Some(only.content.clone()),
        all @ [_, second, ..] => {
            let message = format!("the text has {} fenced JSON blocks", all.len());
            let fault = Diagnostic::new(codes::SEVERAL_JSON_BLOCKS, message);
            source.report_in(
                text,
                second.span.clone(),
                fault.help("keep only the block to be read"),
            );
            None
        }
    }
}
