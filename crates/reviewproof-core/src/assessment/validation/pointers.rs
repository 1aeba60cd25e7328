//! Reading the evidence of a verdict block: pointers, each with a fenced or an inline snippet.

use std::ops::Range;

use crate::assessment::outline::Entry;
use crate::citation::Citation;
use crate::markdown::{self, Block, Line};

/// A validation file, and the same [without inner fences](without_inner_fences).
#[derive(Clone, Copy)]
pub(super) struct Texts<'a> {
    pub(super) original: &'a str,
    pub(super) masked: &'a str,
}

/// `text`, at the same offsets, with a letter for the first mark of each fence inside a snippet.
///
/// An agent puts three backticks around a snippet even if that has fences of its own. Then only the
/// indentation below the pointer tells where the snippet ends.
pub(super) fn without_inner_fences(text: &str) -> String {
    let is_fence =
        |line: &Line<'_>| ["```", "~~~"].iter().any(|it| line.text.trim().starts_with(it));
    let mut masked = text.to_owned();
    let mut lines = markdown::all_lines(text).filter(|line| !line.is_blank()).peekable();
    while let Some(line) = lines.next() {
        let opens = |next: &Line<'_>| is_fence(next) && next.indent() > line.indent();
        let Some(opening) = line.item().and_then(|_| lines.next_if(opens)) else { continue };
        let below = std::iter::from_fn(|| lines.next_if(|next| next.indent() >= opening.indent()));
        let fences: Vec<_> = below.filter(is_fence).collect();
        if let [inner @ .., closing] = &fences[..]
            && opening.text.starts_with(closing.text.trim_end())
        {
            for mark in inner.iter().map(|line| line.span_of(line.text.trim()).start) {
                masked.replace_range(mark..=mark, "x");
            }
        }
    }
    masked
}

/// A pointer, and what is said of it up to the next.
struct Pointer<'a> {
    line: Range<usize>,
    cited: Citation,
    fenced: Vec<String>,
    code_spans: Vec<&'a str>,
}

/// Each claim about a file, with the line of its pointer. Remarks are passed over.
pub(super) fn read_evidence(
    texts: Texts<'_>,
    entry: &Entry<'_, '_>,
) -> Vec<(Range<usize>, Citation)> {
    let is_fenced = |block: &Block<'_>| matches!(block, Block::Fenced(_));
    let mut pointers = Vec::from_iter(Pointer::read(entry.field.value, entry.first));
    for blocks in entry.below.chunk_by(|one, next| is_fenced(one) && is_fenced(next)) {
        match (blocks, pointers.last_mut()) {
            ([block @ Block::Item(item)], _) => pointers.extend(Pointer::read(item.text, block)),
            ([Block::Prose(line)], Some(pointer)) if line.indent() > 0 => {
                pointer.code_spans.extend(markdown::code_spans(line.text));
            }
            ([Block::Fenced(first), .., Block::Fenced(last)], Some(pointer)) => {
                let span = first.start..last.span().end;
                for fence in markdown::fences(&texts.masked[span.clone()]) {
                    let snippet = &texts.original[span.clone()][fence.content];
                    pointer.fenced.push(unindented(snippet, first.indent()));
                }
            }
            _ => {}
        }
    }
    pointers.into_iter().flat_map(Pointer::claims).collect()
}

impl<'a> Pointer<'a> {
    /// The first code span of `text`, or its first word if that looks like a path.
    fn read(text: &'a str, block: &Block<'a>) -> Option<Self> {
        let word = text.split_whitespace().next()?.trim_matches(['*', ',', '.', '(', ')', '_']);
        let is_pointer = word.contains(['/', '.', ':']) && !word.eq_ignore_ascii_case("n/a");
        let mut spans = markdown::code_spans(text);
        let cited = match place(word.trim_end_matches(':')).filter(|_| !word.contains('`')) {
            Some(cited) => cited,
            None => Citation::from_text(spans.next().or(is_pointer.then_some(word))?),
        };
        let mut code_spans: Vec<_> = spans.collect();
        if let Block::Item(item) = block {
            code_spans
                .extend(item.continuation.iter().flat_map(|it| markdown::code_spans(it.text)));
        }
        Some(Self { line: block.line().span(), cited, fenced: Vec::new(), code_spans })
    }

    /// Without a fenced snippet, each code span is a snippet or a further pointer.
    fn claims(self) -> Vec<(Range<usize>, Citation)> {
        let mut claims = vec![self.cited];
        let is_inline = self.fenced.is_empty();
        let inline = self.code_spans.into_iter().filter(|it| is_inline && !it.is_empty());
        for snippet in self.fenced.iter().map(String::as_str).chain(inline) {
            let quote = Some(snippet.to_owned());
            match (place(snippet).filter(|_| is_inline), claims.last_mut()) {
                (Some(other), _) => claims.push(other),
                _ if is_inline && is_file_name(snippet) => {}
                (None, Some(cited)) if cited.quote.is_none() => cited.quote = quote,
                // A second snippet under one pointer is a second claim about its file.
                (None, Some(cited)) => {
                    let path = cited.path.clone();
                    claims.push(Citation { path, lines: None, quote });
                }
                (None, None) => {}
            }
        }
        claims.into_iter().map(|cited| (self.line.clone(), cited)).collect()
    }
}

fn is_path(text: &str) -> bool {
    text.contains(['/', '.']) && text.chars().all(|c| c.is_alphanumeric() || "/._-@".contains(c))
}

fn is_file_name(text: &str) -> bool {
    is_path(text) && text.rsplit_once('/').is_some_and(|(_, name)| name.contains('.'))
}

/// `text` as a path with lines. `127.0.0.1:80` is none.
fn place(text: &str) -> Option<Citation> {
    let cited = Citation::from_text(text);
    let is_named = is_path(&cited.path) && cited.path.contains(char::is_alphabetic);
    (is_named && cited.lines.is_some()).then_some(cited)
}

fn unindented(block: &str, indent: usize) -> String {
    let lines = block.lines().map(|line| {
        let spaces = line.bytes().take(indent).take_while(|byte| *byte == b' ').count();
        &line[spaces..]
    });
    lines.collect::<Vec<_>>().join("\n")
}
