//! Bounds the Markdown that is cut into blocks, which take up many times its size.

use std::borrow::Cow;

use crate::document::Source;
use crate::text::line_ends;
use crate::{Error, Result, limits};

/// How much Markdown a reader has been given so far.
#[derive(Default)]
pub(crate) struct Amount {
    bytes: usize,
    lines: usize,
}

impl Amount {
    /// Counts `text`, which is in `source`, and refuses it past a limit.
    pub(crate) fn add(&mut self, source: Source<'_>, text: &str) -> Result<()> {
        self.bytes += text.len();
        self.lines += 1 + line_ends(text);
        let (limit, unit) = if self.bytes > limits::PROSE_BYTES {
            (limits::PROSE_BYTES, "bytes")
        } else if self.lines > limits::PROSE_LINES {
            (limits::PROSE_LINES, "lines")
        } else {
            return Ok(());
        };
        Err(source.named(Error::limit("the text", limit, unit, "leave out its logs and data")))
    }
}

/// The text of a document that is all Markdown.
pub(crate) fn text_of(source: Source<'_>) -> Result<Option<Cow<'_, str>>> {
    let text = source.lenient_text()?;
    Amount::default().add(source, text.as_deref().unwrap_or_default())?;
    Ok(text)
}
