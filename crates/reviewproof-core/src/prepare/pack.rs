//! Packs files into parts. A file is split only if no part could hold it.

use schemars::JsonSchema;
use serde::Serialize;

use super::rows::split_gutter;
use crate::text::quoted;
use crate::{Error, Result};

/// A part has room for this much beside a title: the widest gutter, and some text.
const LEAST_ROOM: usize = 64;

/// As much of a change as one call to a model takes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PreparedPart {
    /// Each file under a title, with its lines numbered.
    pub text: String,
    /// The files that it shows, whole or in part.
    pub paths: Vec<String>,
}

pub(super) struct Packer {
    max_bytes: usize,
    full: Vec<PreparedPart>,
    open: PreparedPart,
}

impl Packer {
    pub(super) fn new(max_bytes: Option<usize>) -> Result<Self> {
        let max_bytes = max_bytes.unwrap_or(usize::MAX);
        let packer = Self { max_bytes, full: Vec::new(), open: PreparedPart::default() };
        packer.room_beside("", "any file").map(|_| packer)
    }

    fn room_beside(&self, title: &str, what: &str) -> Result<usize> {
        let room = self.max_bytes.checked_sub(title.len()).filter(|room| *room >= LEAST_ROOM);
        room.ok_or_else(|| {
            let message = format!("a part of {} bytes is too small for {what}", self.max_bytes);
            let help = format!("give at least {}", title.len() + LEAST_ROOM);
            Error::argument("max_bytes", message, help)
        })
    }

    /// Adds the `rows` of one file. Each part that has some of them has `title` too.
    pub(super) fn add(&mut self, path: &str, title: &str, rows: &str) -> Result<()> {
        let room = self.room_beside(title, &quoted(path))?;
        if self.open.text.len() + "\n".len() + title.len() + rows.len() > self.max_bytes {
            self.close();
        }
        self.start(path, title);
        if rows.len() <= room {
            self.open.text += rows;
            return Ok(());
        }
        for [gutter, text] in rows.split_terminator('\n').flat_map(|row| pieces(row, room)) {
            if self.open.text.len() + gutter.len() + text.len() + "\n".len() > self.max_bytes {
                self.close();
                self.start(path, title);
            }
            self.open.text.extend([gutter, text, "\n"]);
        }
        Ok(())
    }

    fn start(&mut self, path: &str, title: &str) {
        let blank_line = if self.open.text.is_empty() { "" } else { "\n" };
        self.open.text.extend([blank_line, title]);
        self.open.paths.push(path.to_owned());
    }

    fn close(&mut self) {
        if !self.open.text.is_empty() {
            self.full.push(std::mem::take(&mut self.open));
        }
    }

    pub(super) fn finish(mut self) -> Vec<PreparedPart> {
        self.close();
        self.full
    }
}

/// `row`, or if it is longer than `room`, its text in pieces that each have its gutter.
fn pieces(row: &str, room: usize) -> impl Iterator<Item = [&str; 2]> {
    let (gutter, text) = split_gutter(row);
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let (piece, more) = text.split_at(text.floor_char_boundary(room - gutter.len() - 1));
        rest = Some(more).filter(|more| !more.is_empty());
        Some([gutter, piece])
    })
}
