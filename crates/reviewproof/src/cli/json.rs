//! JSON that is safe to show on a terminal.

use std::io::{Result, Write};

use reviewproof_core::text::is_control;
use serde::Serialize;

/// Writes `value` with two-space indent. JSON asks only for the controls below the space to be
/// escaped, and this escapes the others too.
pub(super) fn write(out: impl Write, value: &impl Serialize) -> Result<()> {
    Ok(serde_json::to_writer_pretty(Escaping(out), value)?)
}

/// Takes whole characters, as `serde_json` writes them. Those that it escapes stand only in strings.
struct Escaping<W>(W);

impl<W: Write> Escaping<W> {
    #[cold]
    fn write_escaped(&mut self, bytes: &[u8]) -> Result<()> {
        let text = String::from_utf8_lossy(bytes);
        for piece in text.split_inclusive(is_control) {
            match piece.char_indices().next_back().filter(|(_, last)| is_control(*last)) {
                Some((end, control)) => {
                    write!(self.0, "{}\\u{:04x}", &piece[..end], u32::from(control))?
                }
                None => self.0.write_all(piece.as_bytes())?,
            }
        }
        Ok(())
    }
}

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        const DELETE: u8 = 0x7f;

        if bytes.iter().fold(0, |highest, byte| highest.max(*byte)) < DELETE {
            self.0.write_all(bytes)
        } else {
            self.write_escaped(bytes)
        }
    }

    fn flush(&mut self) -> Result<()> {
        self.0.flush()
    }
}
