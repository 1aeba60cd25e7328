//! Names the usual reasons why a text is not JSON, and finds JSON inside Markdown.

use std::ops::Range;

use crate::document::Source;
use crate::markdown::{Fence, fences};
use crate::text::is_any;
use crate::{Diagnostic, codes};

/// Why a part of a text cannot be parsed. Whoever wanted that part reports it.
pub(crate) struct Malformed {
    pub(crate) span: Range<usize>,
    pub(crate) fault: Box<Diagnostic>,
}

impl Malformed {
    pub(crate) fn new(span: Range<usize>, fault: Diagnostic) -> Self {
        Self { span, fault: Box::new(fault) }
    }

    /// The parser's complaint `cause` about the byte `offset`, by name where it has one.
    pub(super) fn json(source: Source<'_>, text: &str, offset: usize, cause: &str) -> Self {
        let offset = text.floor_char_boundary(offset);
        let (before, rest) = text.split_at(offset);
        if rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#') {
            let fault = Diagnostic::new(codes::JSON_COMMENT, "JSON has no comments");
            return Self::new(offset..text.len(), fault.help("remove the comment"));
        }
        if rest.starts_with([']', '}']) && before.trim_end().ends_with(',') {
            let comma = before.trim_end().len() - 1;
            let fault = Diagnostic::new(codes::TRAILING_COMMA, "JSON has no trailing commas");
            return Self::new(comma..comma + 1, fault.help("remove the comma after the last item"));
        }
        let fault =
            Diagnostic::new(codes::INVALID_JSON, format!("the document is not JSON: {cause}"));
        let span = offset..text.ceil_char_boundary(offset + 1);
        Self::new(span, fault.help(advice(source, text, rest)))
    }

    pub(crate) fn report(&self, source: Source<'_>, text: &str) {
        source.report_in(text, self.span.clone(), (*self.fault).clone());
    }
}

/// Reports why all of `text` is not JSON.
pub(super) fn report(source: Source<'_>, text: &str, offset: usize, cause: &str) {
    let fence = if is_bare(text) { None } else { json_fences(text).next() };
    match fence {
        Some(fence) if offset < fence.content.start => {
            let fault =
                Diagnostic::new(codes::JSON_IN_FENCE, "the JSON is inside a Markdown fence");
            let help = "save only the JSON, without the fence lines or any prose";
            source.report_in(text, fence.span, fault.help(help));
        }
        _ => Malformed::json(source, text, offset, cause).report(source, text),
    }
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

/// Whether a fence's language says that it holds JSON.
pub(crate) fn is_json_language(language: &str) -> bool {
    is_any(language, &["json", "jsonc", "jsonl", "ndjson", "sarif"])
}

fn json_fences(text: &str) -> impl Iterator<Item = Fence<'_>> {
    fences(text).filter(|fence| match fence.language() {
        "" => is_bare(&text[fence.content.clone()]),
        language => is_json_language(language),
    })
}

/// The part of `text` that is JSON: all of it, or its one fenced JSON block.
pub(super) fn json_span(source: Source<'_>, text: &str) -> Option<Range<usize>> {
    if is_bare(text) {
        return Some(0..text.len());
    }
    let mut blocks = json_fences(text);
    let Some(first) = blocks.next() else { return Some(0..text.len()) };
    let Some(second) = blocks.next() else { return Some(first.content) };
    let message = format!("the text has {} fenced JSON blocks", 2 + blocks.count());
    let fault = Diagnostic::new(codes::SEVERAL_JSON_BLOCKS, message);
    source.report_in(text, second.span, fault.help("keep only the block to be read"));
    None
}
