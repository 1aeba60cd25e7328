//! Code blocks that hide more than their author meant them to.

use super::outline::Block;
use crate::markdown::{Line, fences_among};

/// The first line of a code block that hides a heading or a list item for want of being closed: it
/// runs to the end, or into the next block.
pub(crate) fn unclosed_fence<'a>(blocks: &[Block<'a>]) -> Option<Line<'a>> {
    let runs = blocks.chunk_by(|one, next| one.line().is_fenced && next.line().is_fenced);
    runs.filter(|run| run[0].line().is_fenced).find_map(|run| {
        let lines = run.iter().map(Block::line).map(|line| (line.span(), line.text));
        let index_of = |byte| run.partition_point(|block| block.line().start < byte);
        fences_among(lines, usize::MAX).find_map(|fence| {
            let (opening, inside) =
                run[index_of(fence.span.start)..index_of(fence.content.end)].split_first()?;
            let (opening, inside) = (opening.line(), inside.iter().map(Block::line));
            let is_next_block = |line: &Line<'_>| {
                line.indent() <= opening.indent() && fence.is_opened_again_by(line.text)
            };
            let runs_on = !fence.is_closed() || inside.clone().any(|line| is_next_block(&line));
            (runs_on && inside.take_while(|line| !is_next_block(line)).any(is_structure))
                .then_some(opening)
        })
    })
}

fn is_structure(line: Line<'_>) -> bool {
    line.heading().is_some() || line.item().is_some()
}
