//! Reading the evidence of a verdict block: pointers, each with a fenced snippet below it.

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

/// Each pointer, with its line and the fenced block that follows it. Remarks are passed over.
pub(super) fn read_evidence(
    texts: Texts<'_>,
    entry: &Entry<'_, '_>,
) -> Vec<(Range<usize>, Citation)> {
    let is_fenced = |block: &Block<'_>| matches!(block, Block::Fenced(_));
    let mut evidence =
        Vec::from_iter(pointer(entry.field.value).map(|it| (entry.line().span(), it)));
    for blocks in entry.below.chunk_by(|one, next| is_fenced(one) && is_fenced(next)) {
        match blocks {
            [Block::Item(item)] => {
                evidence.extend(pointer(item.text).map(|it| (item.line.span(), it)))
            }
            [Block::Fenced(first), .., Block::Fenced(last)] => {
                let span = first.start..last.span().end;
                for fence in markdown::fences(&texts.masked[span.clone()]) {
                    let snippet = &texts.original[span.clone()][fence.content];
                    let quote = Some(unindented(snippet, first.indent()));
                    let Some((line, cited)) = evidence.last_mut() else { continue };
                    // A second block under one pointer is a second claim about its file.
                    match cited.quote {
                        None => cited.quote = quote,
                        Some(_) => {
                            let path = cited.path.clone();
                            let again = (line.clone(), Citation { path, lines: None, quote });
                            evidence.push(again);
                        }
                    }
                }
            }
            _ => {}
        }
    }
    evidence
}

/// The first code span of `text`, or else its first word if that looks like a path.
fn pointer(text: &str) -> Option<Citation> {
    let word = || {
        let word = text.split_whitespace().next()?.trim_matches(['*', ',', '.', '(', ')', '_']);
        (word.contains(['/', '.', ':']) && !word.eq_ignore_ascii_case("n/a")).then_some(word)
    };
    markdown::code_spans(text).next().or_else(word).map(Citation::from_text)
}

fn unindented(block: &str, indent: usize) -> String {
    let lines = block.lines().map(|line| {
        let spaces = line.bytes().take(indent).take_while(|byte| *byte == b' ').count();
        &line[spaces..]
    });
    lines.collect::<Vec<_>>().join("\n")
}
