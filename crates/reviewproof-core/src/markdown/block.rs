//! A document as a flat list of blocks, and the sections that its headings make.

use std::iter::Peekable;

use super::{Heading, Item, Line, Row, Table, all_lines};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Block<'a> {
    Heading(Heading<'a>),
    /// A list item. The items nested in it follow it, each with a greater depth.
    Item(Item<'a>),
    Table(Table<'a>),
    /// One line of a fenced block, or one of its fence lines.
    Fenced(Line<'a>),
    /// Any other line that is not blank.
    Prose(Line<'a>),
}

impl<'a> Block<'a> {
    /// Its first line.
    pub(crate) fn line(&self) -> Line<'a> {
        match self {
            Self::Heading(Heading { line, .. })
            | Self::Item(Item { line, .. })
            | Self::Table(Table { header: Row { line, .. }, .. })
            | Self::Fenced(line)
            | Self::Prose(line) => *line,
        }
    }

    pub(crate) fn last_line(&self) -> Line<'a> {
        let later = match self {
            Self::Item(item) => item.continuation.last().copied(),
            Self::Table(table) => table.rows.last().map(|row| row.line),
            _ => None,
        };
        later.unwrap_or(self.line())
    }
}

/// The blocks of `text`, in order, without the lines that an HTML comment takes up.
pub(crate) fn blocks(text: &str) -> Vec<Block<'_>> {
    let mut lines = uncommented_lines(text).peekable();
    let mut blocks = Vec::new();
    // The indents of the items that the next one may be nested in.
    let mut open_items: Vec<usize> = Vec::new();
    while let Some(line) = lines.next() {
        if line.is_blank() && !line.is_fenced {
            continue;
        }
        let mut block = block(line, &mut lines);
        let indent = line.indent();
        if let Block::Item(item) = &mut block {
            // One stray space is a slip, not a level.
            while open_items.pop_if(|outer| *outer + 2 > indent).is_some() {}
            item.depth = open_items.len();
            open_items.push(indent);
        } else if indent == 0 && !line.is_blank() {
            open_items.clear();
        }
        blocks.push(block);
    }
    blocks
}

fn block<'a>(line: Line<'a>, rest: &mut Peekable<impl Iterator<Item = Line<'a>>>) -> Block<'a> {
    let row = |line: &Line<'a>| Row::parse(*line).filter(|_| is_plain(line));
    if line.is_fenced {
        Block::Fenced(line)
    } else if let Some(heading) = line.heading() {
        Block::Heading(heading)
    } else if let Some(item) = line.item() {
        let indent = line.indent();
        let wraps = |next: &Line<'_>| {
            is_plain(next) && next.indent() > indent && !next.text.trim_start().starts_with('|')
        };
        let continuation = std::iter::from_fn(|| rest.next_if(wraps)).collect();
        Block::Item(Item { continuation, ..item })
    } else if rest.next_if(|next| row(next).is_some_and(|row| starts_table(line, &row))).is_some()
        && let Some(header) = Row::parse(line)
    {
        let rows = std::iter::from_fn(|| rest.next_if_map(|next| row(&next).ok_or(next))).collect();
        Block::Table(Table { header, rows })
    } else {
        Block::Prose(line)
    }
}

fn starts_table(header: Line<'_>, below: &Row<'_>) -> bool {
    below.is_delimiter() && Row::parse(header).is_some()
}

/// Whether `line` has text that starts no block of its own.
fn is_plain(line: &Line<'_>) -> bool {
    !(line.is_fenced || line.is_blank() || line.heading().is_some() || line.item().is_some())
}

/// A comment that is never closed hides nothing, so that a slip cannot make a document look empty.
fn uncommented_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let last_close = text.rfind("-->");
    let mut hidden_until = 0;
    all_lines(text).filter(move |line| {
        let opens = !line.is_fenced && line.text.trim_start().starts_with("<!--");
        if opens && line.start >= hidden_until && last_close.is_some_and(|at| at > line.start) {
            hidden_until = line.start + text[line.start..].find("-->").map_or(0, |at| at + 1);
        }
        line.start >= hidden_until
    })
}

/// A heading, and the blocks up to the next heading that is no deeper.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Section<'b, 'a> {
    pub(crate) heading: Heading<'a>,
    pub(crate) body: &'b [Block<'a>],
}

/// The section of every heading among `blocks`, outer before inner.
pub(crate) fn sections<'b, 'a>(blocks: &'b [Block<'a>]) -> impl Iterator<Item = Section<'b, 'a>> {
    blocks.iter().enumerate().filter_map(|(index, block)| {
        let Block::Heading(heading) = *block else { return None };
        let ends =
            |next: &Block<'_>| matches!(next, Block::Heading(next) if next.level <= heading.level);
        let rest = &blocks[index + 1..];
        Some(Section { heading, body: &rest[..rest.iter().position(ends).unwrap_or(rest.len())] })
    })
}
