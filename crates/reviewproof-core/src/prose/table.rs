//! Pipe tables.

use std::borrow::Cow;

use super::words::is_named;
use crate::markdown::Line;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Table<'a> {
    pub(crate) header: Row<'a>,
    pub(crate) rows: Vec<Row<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row<'a> {
    pub(crate) line: Line<'a>,
    /// Trimmed, with `\|` read as `|`.
    pub(crate) cells: Vec<Cow<'a, str>>,
}

impl Table<'_> {
    /// The first column that has one of `names`, which are joined by `|`.
    pub(crate) fn column(&self, names: &str) -> Option<usize> {
        self.header.cells.iter().position(|cell| is_named(cell, names))
    }
}

impl<'a> Row<'a> {
    /// The cells of `line`, if it has a pipe that is not escaped. The outer pipes are optional.
    pub(super) fn parse(line: Line<'a>) -> Option<Self> {
        let text = line.text.trim();
        let pipes = text.match_indices('|').filter(|(at, _)| !text[..*at].ends_with('\\'));
        let mut cells = Vec::new();
        let mut start = 0;
        for (end, _) in pipes {
            cells.extend((end > 0).then(|| cell(&text[start..end])));
            start = end + 1;
        }
        (start > 0).then(|| {
            cells.extend((start < text.len()).then(|| cell(&text[start..])));
            Self { line, cells }
        })
    }

    /// The cell in `column`; empty if the row is short.
    pub(crate) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }
}

fn cell(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if text.contains(r"\|") { text.replace(r"\|", "|").into() } else { text.into() }
}
