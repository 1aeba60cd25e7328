//! Reading the evidence of a verdict block: pointers, each with a fenced or an inline snippet.

use std::ops::Range;

use crate::assessment::form::FormField;
use crate::citation::Citation;
use crate::citation::scan::FileLines;
use crate::markdown::{self, Line, Span};
use crate::prose::Block;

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
    let mut masked = text.to_owned();
    let mut lines = markdown::all_lines(text).filter(|line| !line.is_blank()).peekable();
    while let Some(line) = lines.next() {
        let opens = |next: &Line<'_>| next.is_fence() && next.indent() > line.indent();
        let Some(opening) = line.item().and_then(|_| lines.next_if(opens)) else { continue };
        let below = std::iter::from_fn(|| lines.next_if(|next| next.indent() >= opening.indent()));
        let fences: Vec<_> = below.filter(Line::is_fence).collect();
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
    rest: Vec<Span<'a>>,
}

/// Each claim about a file, with the line of its pointer. Remarks are passed over.
pub(super) fn read_evidence(
    texts: Texts<'_>,
    entry: &FormField<'_, '_>,
) -> Vec<(Range<usize>, Citation)> {
    let is_fenced = |block: &Block<'_>| matches!(block, Block::Fenced(_));
    let mut pointers = Vec::from_iter(Pointer::read(entry.field.value, entry.first));
    for blocks in entry.below.chunk_by(|one, next| is_fenced(one) && is_fenced(next)) {
        match (blocks, pointers.last_mut()) {
            ([block @ Block::Item(item)], _) => pointers.extend(Pointer::read(item.text, block)),
            ([Block::Prose(line)], Some(pointer)) if line.indent() > 0 => {
                pointer.rest.extend(markdown::spans(line.text));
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
        let first = text.split_whitespace().next()?;
        let word = first.trim_matches(['*', ',', '.', '(', ')', '_']);
        let is_pointer = word.contains(['/', '.', ':']) && !word.eq_ignore_ascii_case("n/a");
        let bare = place(word.trim_end_matches(':')).filter(|_| !word.contains('`'));
        let (cited, mut rest) = match (bare, &markdown::spans(text)[..]) {
            (Some(cited), _) => (cited, markdown::spans(text.split_once(first)?.1)),
            (None, [_, Span::Code(code), rest @ ..]) => (Citation::from_text(code), rest.to_vec()),
            (None, _) => (Citation::from_text(is_pointer.then_some(word)?), Vec::new()),
        };
        if let Block::Item(item) = block {
            rest.extend(item.continuation.iter().flat_map(|it| markdown::spans(it.text)));
        }
        Some(Self { line: block.line().span(), cited, fenced: Vec::new(), rest })
    }

    /// Without a fenced snippet, a code span may be a snippet or a further pointer.
    fn claims(self) -> Vec<(Range<usize>, Citation)> {
        let further =
            |span: &Span<'_>| if let Span::Code(code) = span { place(code) } else { None };
        let claims: Vec<_> = if self.fenced.is_empty() {
            let pointers = [self.cited].into_iter().chain(self.rest.iter().filter_map(further));
            let snippets = self.rest.split(|span| further(span).is_some()).map(inline_snippets);
            pointers.zip(snippets).flat_map(|(cited, snippets)| quoting(cited, snippets)).collect()
        } else {
            quoting(self.cited, self.fenced)
        };
        claims.into_iter().map(|cited| (self.line.clone(), cited)).collect()
    }
}

/// The code of `spans` if it stands alone. Among words it is a remark, which may name anything.
fn inline_snippets(spans: &[Span<'_>]) -> Vec<String> {
    let mut snippets = Vec::new();
    for span in spans {
        match *span {
            Span::Code(code) if code.is_empty() || is_file_name(code) => {}
            Span::Code(code) => snippets.push(code.to_owned()),
            Span::Text(text) => {
                let words = text.trim_matches(|c: char| !c.is_alphanumeric() && c != '(');
                if !matches!(words, "" | "and") {
                    return Vec::new();
                }
            }
        }
    }
    snippets
}

/// `cited` with the first of `snippets`. Each other is a further claim about its file.
fn quoting(cited: Citation, snippets: Vec<String>) -> Vec<Citation> {
    let (path, mut quotes) = (cited.path.clone(), snippets.into_iter());
    let first = Citation { quote: quotes.next(), ..cited };
    let others = quotes.map(|it| Citation { path: path.clone(), lines: None, quote: Some(it) });
    [first].into_iter().chain(others).collect()
}

fn is_path(text: &str) -> bool {
    text.contains(['/', '.']) && text.chars().all(|c| c.is_alphanumeric() || "/._-@".contains(c))
}

fn is_file_name(text: &str) -> bool {
    is_path(text) && text.rsplit_once('/').is_some_and(|(_, name)| name.contains('.'))
}

/// `text` as a path with lines. `127.0.0.1:80` is none.
fn place(text: &str) -> Option<Citation> {
    let is_named = |it: &FileLines<'_>| is_path(it.path) && it.path.contains(char::is_alphabetic);
    FileLines::whole(text.trim()).filter(is_named)?.citations()?.into_iter().next()
}

fn unindented(block: &str, indent: usize) -> String {
    let lines = block.lines().map(|line| {
        let spaces = line.bytes().take(indent).take_while(|byte| *byte == b' ').count();
        &line[spaces..]
    });
    lines.collect::<Vec<_>>().join("\n")
}
