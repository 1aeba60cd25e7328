//! JSON with two-space indent that is safe to show on a terminal.

use std::io::{Result, Write};

use reviewproof_core::text::is_control;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

pub(super) fn write(out: impl Write, value: &impl Serialize) -> Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, Layout::default()))?)
}

/// The layout of `serde_json`'s pretty printer, which would write each level of an indent by itself.
#[derive(Default)]
struct Layout {
    depth: usize,
    has_items: bool,
    /// A comma, a line feed and the deepest indent so far.
    separator: Vec<u8>,
}

impl Layout {
    fn open(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> Result<()> {
        (self.depth, self.has_items) = (self.depth + 1, false);
        if self.separator.len() < 2 + 2 * self.depth {
            self.separator = format!(",\n{}", "  ".repeat(self.depth)).into();
        }
        out.write_all(bracket)
    }

    fn new_line(&self, out: &mut (impl Write + ?Sized), is_first: bool) -> Result<()> {
        out.write_all(&self.separator[usize::from(is_first)..2 + 2 * self.depth])
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> Result<()> {
        self.depth -= 1;
        if self.has_items {
            self.new_line(out, true)?;
        }
        // It is itself an item of what holds it.
        self.has_items = true;
        out.write_all(bracket)
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"[")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> Result<()> {
        self.has_items = true;
        self.new_line(out, is_first)
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"]")
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.open(out, b"{")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> Result<()> {
        self.begin_array_value(out, is_first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        out.write_all(b": ")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> Result<()> {
        self.close(out, b"}")
    }

    /// JSON asks only for the controls below the space to be escaped.
    fn write_string_fragment<W: Write + ?Sized>(&mut self, out: &mut W, text: &str) -> Result<()> {
        if text.bytes().fold(0, u8::max) <= b'~' {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|c| match is_control(c) {
            true => write!(out, "\\u{:04x}", u32::from(c)),
            false => out.write_all(c.encode_utf8(&mut [0; 4]).as_bytes()),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn the_layout_is_that_of_the_pretty_printer() {
        let value =
            json!([{}, [], {"a": [1, [[]], {"b": {}}], "é\n": {"c": null}}, "\"", [[2], []]]);
        let mut written = Vec::new();
        super::write(&mut written, &value).unwrap();
        assert_eq!(String::from_utf8(written).unwrap(), format!("{value:#}"));
    }
}
