//! A document as a flat list of blocks.
//!
//! CommonMark decides what is code, a table or an underlined heading. Lists are read more kindly,
//! since people indent them by eye: a bullet is an item wherever it stands outside a fence, and two
//! more spaces nest it. Every line that is not blank or a comment is in exactly one block.

use std::iter::Peekable;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::table::{Row, Table};
use crate::markdown::{Heading, Item, Line, all_lines};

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
    /// A heading with no title, which ends the sections of `level` and below.
    pub(super) fn end_of(level: usize, before: Line<'a>) -> Self {
        Self::Heading(Heading { line: before, level, title: "" })
    }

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

    pub(crate) fn as_heading(&self) -> Option<Heading<'a>> {
        if let Self::Heading(heading) = self { Some(*heading) } else { None }
    }

    pub(crate) fn as_item(&self) -> Option<&Item<'a>> {
        if let Self::Item(item) = self { Some(item) } else { None }
    }

    pub(crate) fn as_table(&self) -> Option<&Table<'a>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }
}

/// What CommonMark makes of a line, where the line alone cannot tell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineRole {
    Text,
    Code,
    TableHeader,
    TableRow,
    /// A heading of this level, by the line below it.
    Underlined(usize),
    /// The line below such a heading, or below the header of a table.
    Underline,
}

/// The blocks of `text`, in order.
pub(crate) fn outline(text: &str) -> Vec<Block<'_>> {
    let lines: Vec<_> = all_lines(text).collect();
    let roles = roles(text, &lines);
    let lines = lines.into_iter().zip(roles);
    blocks(
        text,
        lines.map(|(line, role)| (Line { is_fenced: role == LineRole::Code, ..line }, role)),
    )
}

/// The blocks of a form that a model fills in. It pastes code at the margin into a fence that is
/// nested in a list, which CommonMark would end there, so here only a fence ends a fence.
pub(crate) fn form_outline(text: &str) -> Vec<Block<'_>> {
    let lines: Vec<_> = all_lines(text).collect();
    let mut unfenced = String::with_capacity(text.len());
    for line in &lines {
        let blanked = line.is_fenced.then(|| " ".repeat(line.text.len()));
        unfenced.extend([blanked.as_deref().unwrap_or(line.text), line.ending]);
    }
    let roles = roles(&unfenced, &lines);
    blocks(text, lines.into_iter().zip(roles))
}

fn roles(text: &str, lines: &[Line<'_>]) -> Vec<LineRole> {
    let mut roles = vec![LineRole::Text; lines.len()];
    let line_at = |offset| lines.partition_point(|line| line.start <= offset).saturating_sub(1);
    for (event, span) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        let Event::Start(tag @ (Tag::CodeBlock(_) | Tag::Table(_) | Tag::Heading { .. })) = event
        else {
            continue;
        };
        let length = text.get(span.clone()).map_or(0, |block| block.trim_end().len());
        let (first, last) = (line_at(span.start), line_at(span.start + length.saturating_sub(1)));
        match (tag, roles.get_mut(first..=last).unwrap_or_default()) {
            (Tag::CodeBlock(CodeBlockKind::Fenced(_)), own) => own.fill(LineRole::Code),
            (Tag::Table(_), [header, underline, rows @ ..]) => {
                (*header, *underline) = (LineRole::TableHeader, LineRole::Underline);
                rows.fill(LineRole::TableRow);
            }
            // A sentence or a paragraph above `---` only lacks a blank line.
            (Tag::Heading { level, .. }, [title, underline])
                if !lines[first].text.trim_end().ends_with('.') =>
            {
                (*title, *underline) = (LineRole::Underlined(level as usize), LineRole::Underline);
            }
            _ => {}
        }
    }
    roles
}

fn blocks<'a>(text: &'a str, lines: impl Iterator<Item = (Line<'a>, LineRole)>) -> Vec<Block<'a>> {
    let mut lines = uncommented(text, lines).peekable();
    let mut blocks = Vec::new();
    // The indents of the items that the next one may be nested in.
    let mut open_items: Vec<usize> = Vec::new();
    while let Some((line, role)) = lines.next() {
        if role == LineRole::Underline || (line.is_blank() && !line.is_fenced) {
            continue;
        }
        let mut block = block(line, role, &mut lines);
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

fn block<'a>(
    line: Line<'a>,
    role: LineRole,
    rest: &mut Peekable<impl Iterator<Item = (Line<'a>, LineRole)>>,
) -> Block<'a> {
    if line.is_fenced {
        Block::Fenced(line)
    } else if let Some(heading) = line.heading() {
        Block::Heading(heading)
    } else if let Some(item) = line.item() {
        let wraps = |(next, role): &(Line<'_>, LineRole)| {
            *role == LineRole::Text && is_plain(next) && next.indent() > line.indent()
        };
        let continuation = std::iter::from_fn(|| Some(rest.next_if(wraps)?.0)).collect();
        Block::Item(Item { continuation, ..item })
    } else if let LineRole::Underlined(level) = role {
        Block::Heading(Heading { line, level, title: line.text.trim() })
    } else if let Some(header) = Row::parse(line).filter(|_| role == LineRole::TableHeader) {
        rest.next_if(|(_, role)| *role == LineRole::Underline);
        let row = |next: (Line<'a>, LineRole)| {
            Row::parse(next.0).filter(|_| next.1 == LineRole::TableRow).ok_or(next)
        };
        Block::Table(Table { header, rows: std::iter::from_fn(|| rest.next_if_map(row)).collect() })
    } else {
        Block::Prose(line)
    }
}

/// Whether `line` has text that starts no block of its own.
fn is_plain(line: &Line<'_>) -> bool {
    !(line.is_fenced || line.is_blank() || line.heading().is_some() || line.item().is_some())
}

/// `lines` without the HTML comments that start one. A comment that is never closed hides nothing,
/// so that a slip cannot make a document look empty.
fn uncommented<'a>(
    text: &'a str,
    lines: impl Iterator<Item = (Line<'a>, LineRole)>,
) -> impl Iterator<Item = (Line<'a>, LineRole)> {
    const CLOSE: &str = "-->";
    let last_close = text.rfind(CLOSE);
    let mut hidden_until = 0;
    lines.filter_map(move |(mut line, role)| {
        loop {
            if hidden_until > line.start {
                line = line.part(line.text.get(hidden_until - line.start..)?.trim_start());
                if line.text.is_empty() {
                    return None;
                }
            }
            let opens = !line.is_fenced && line.text.trim_start().starts_with("<!--");
            if !opens || last_close.is_none_or(|at| at < line.start) {
                return Some((line, role));
            }
            hidden_until = line.start + text[line.start..].find(CLOSE)? + CLOSE.len();
        }
    })
}
