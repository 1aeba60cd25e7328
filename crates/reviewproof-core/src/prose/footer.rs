//! The footer that says which models wrote a document.

use super::lists::starts_gherkin;
use super::outline::Block;
use crate::markdown::{self, Line};

const CREATED: &str = "Created with LLM:";
const MARKS: [&str; 5] =
    [CREATED, "Updated with LLM:", "Validated with LLM:", "LLM:", "Generated with"];

/// The final `---`, and the signatures under it.
pub(crate) struct Footer<'a> {
    /// Where its rule starts.
    pub(crate) start: usize,
    /// Where its last signature ends. A URL may follow.
    pub(crate) end: usize,
    signatures: Vec<Line<'a>>,
}

impl<'a> Footer<'a> {
    /// A rule that prose follows is not the footer's.
    pub(crate) fn find(body: &'a str) -> Option<Self> {
        let rule = markdown::lines(body).filter(|line| line.text.trim() == "---").last()?;
        let mut below = markdown::all_lines(body)
            .filter(|line| line.number > rule.number && !line.is_blank())
            .peekable();
        let signatures: Vec<_> = std::iter::from_fn(|| below.next_if(is_signature)).collect();
        let is_final = if signatures.is_empty() {
            below.next().is_none()
        } else {
            below.all(|line| line.is_fenced || line.heading().is_none())
        };
        let end = signatures.last().unwrap_or(&rule).span().end;
        is_final.then_some(Self { start: rule.start, end, signatures })
    }

    pub(crate) fn has(&self, signature: &str) -> bool {
        self.signatures.iter().any(|line| line.text.trim() == signature)
    }

    pub(crate) fn says_created(&self) -> bool {
        self.signatures.iter().any(|line| line.text.contains(CREATED))
    }
}

fn is_signature(line: &Line<'_>) -> bool {
    let text = line.text.trim_start_matches(|c: char| !c.is_alphabetic());
    !line.is_fenced && MARKS.iter().any(|mark| text.starts_with(mark))
}

/// The `blocks` of `text` without its footer, which ends every section. So does a last rule that
/// only prose follows, since that is how people sign off.
pub(super) fn set_apart<'a>(text: &str, mut blocks: Vec<Block<'a>>) -> Vec<Block<'a>> {
    let is_plain = |it: &Block<'_>| matches!(it, Block::Prose(line) if !starts_gherkin(line.text));
    let taken = match Footer::find(text) {
        Some(Footer { start, end, .. }) => {
            let index = |offset| blocks.partition_point(|block| block.line().start < offset);
            Some(index(start)..index(end))
        }
        None => (blocks.iter().rposition(|block| block.line().is_rule()))
            .filter(|rule| blocks[*rule..].iter().all(is_plain))
            .map(|rule| rule..rule + 1),
    };
    if let Some(taken) = taken.filter(|taken| !taken.is_empty()) {
        let end = Block::end_of(1, blocks[taken.start].line());
        blocks.splice(taken, [end]);
    }
    blocks
}
