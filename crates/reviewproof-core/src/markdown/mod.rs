//! Reading the Markdown that people and models write, and writing users' text into it.
//!
//! Reading is by lines, which keep their numbers and bytes, so that a fault can be placed and an
//! edit can leave the rest of a document alone. [`lines`] gives them one by one, and
//! [`prose`](crate::prose) groups them into blocks.

mod autolink;
pub(crate) mod contain;
mod fence;
mod line;
#[cfg(test)]
mod rendered;
mod span;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use fence::{Fence, fence_marks, fences};
pub(crate) use line::{Field, Heading, Item, Line, all_lines, lines};
pub(crate) use span::{Span, code_spans, spans};
pub(crate) use write::{code_span, fenced, inline, one_line, table_row, unescaped};
