//! Code blocks that hide more than their author meant them to.

use super::outline::Block;
use crate::markdown::{Line, fence_marks};

/// The first line of a code block that hides a heading or a list item for want of being closed: it
/// runs to the end, or into the next block.
pub(crate) fn unclosed_fence<'a>(blocks: &[Block<'a>]) -> Option<Line<'a>> {
    let runs = blocks.chunk_by(|one, next| one.line().is_fenced && next.line().is_fenced);
    runs.filter(|run| run[0].line().is_fenced).find_map(|run| {
        let mut lines = run.iter().map(Block::line);
        while let Some((opening, (marks, _))) =
            lines.find_map(|it| Some((it, fence_marks(it.text)?)))
        {
            let mut hides_structure = false;
            let is_closed = lines.find_map(|line| {
                hides_structure |= is_structure(line);
                let (own, info) = fence_marks(line.text)?;
                let closes = own.starts_with(marks) && info.is_empty();
                let is_aligned = line.indent() <= opening.indent();
                let opens = own == marks && is_aligned && info.starts_with(char::is_alphabetic);
                (closes || opens).then_some(closes)
            });
            if hides_structure && is_closed != Some(true) {
                return Some(opening);
            }
        }
        None
    })
}

fn is_structure(line: Line<'_>) -> bool {
    line.heading().is_some() || line.item().is_some()
}

#[test]
fn an_earlier_odd_block_hides_no_unclosed_one() {
    for (text, line) in [
        ("> ```\n> log\n\n```\nx\n- [ ] last\n", Some(4)),
        ("- ```sh\n  make\n```js\nx\n- [ ] last\n", Some(3)),
        ("```js\na\n```js\nb\n```js\nc\n- [ ] last\n", Some(5)),
        ("```md\n- [ ] shown\n```\n", None),
    ] {
        assert_eq!(unclosed_fence(&super::outline(text)).map(|it| it.number), line, "{text}");
    }
}
