//! Code blocks that hide more than their author meant them to.

use super::outline::Block;
use crate::markdown::Line;

/// The first line of a code block that hides a heading or a list item for want of being closed: it
/// runs to the end, or into the next block.
pub(crate) fn unclosed_fence<'a>(blocks: &[Block<'a>]) -> Option<Line<'a>> {
    let runs = blocks.chunk_by(|one, next| one.line().is_fenced && next.line().is_fenced);
    runs.filter(|run| run[0].line().is_fenced).find_map(|run| {
        let mut lines = run.iter().map(Block::line);
        while let Some(opening) = lines.find(Line::is_fence) {
            let (marks, _) = split_marks(opening);
            let mut hides_structure = false;
            let ending = lines.find_map(|line| {
                let (own, info) = split_marks(line);
                let is_aligned = line.indent() <= opening.indent();
                let closes = own.starts_with(marks) && info.is_empty();
                let opens = own == marks && is_aligned && info.starts_with(char::is_alphabetic);
                hides_structure |= is_structure(line);
                (closes || opens).then_some(closes)
            });
            if hides_structure && ending != Some(true) {
                return Some(opening);
            }
        }
        None
    })
}

/// The backticks or tildes that start `line`, and the rest.
fn split_marks(line: Line<'_>) -> (&str, &str) {
    let text = line.text.trim();
    text.split_at(text.len() - text.trim_start_matches(['`', '~']).len())
}

fn is_structure(line: Line<'_>) -> bool {
    line.heading().is_some() || line.item().is_some()
}
