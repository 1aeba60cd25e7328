//! The entries of a section, whether it is a list, a table, subsections or bare lines.

use std::borrow::Cow;

use super::topic::{Topic, folded, is_named, labelled};
use crate::markdown::{Block, Item, Line, Row, Table, one_line};

/// Columns that say something about an entry, not what it is. A bare `#` folds to nothing.
const ASIDES: &str =
    "|no|id|status|done|priority|tier|switching cost|rationale|reason|why|note|근거|이유";
const PLACEHOLDERS: [&str; 6] = ["", "none", "n a", "tbd", "no response", "없음"];

/// A text on one line, and the line of its document where it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) text: String,
    pub(crate) line: u32,
}

impl Entry {
    pub(super) fn new(text: &str, line: Line<'_>) -> Self {
        Self { text: one_line(text), line: line.number }
    }

    pub(super) fn append(&mut self, separator: &str, text: &str) {
        let is_lead_in = self.text.ends_with([':', ';', ',', '.']);
        self.text.extend([if is_lead_in { " " } else { separator }, &one_line(text)]);
    }

    pub(super) fn says_something(&self) -> bool {
        self.text.contains(char::is_numeric) || !PLACEHOLDERS.contains(&&*folded(&self.text))
    }
}

/// The entries of `body`. Under each subheading, prose counts only where there is no list or table.
pub(super) fn entries(body: &[Block<'_>]) -> Vec<Entry> {
    entries_with(body, listed)
}

/// Like [`entries`], with another reader of lists.
pub(super) fn entries_with(
    body: &[Block<'_>],
    listed: impl Fn(&[Block<'_>]) -> Vec<Entry>,
) -> Vec<Entry> {
    let mut entries = Vec::new();
    for group in subsections(body) {
        let listed = listed(group);
        match group {
            _ if !listed.is_empty() => entries.extend(listed),
            [Block::Heading(heading), rest @ ..] if !heading.title.is_empty() => {
                let mut entry = Entry::new(heading.title, heading.line);
                sentences(rest).iter().for_each(|sentence| entry.append(": ", &sentence.text));
                entries.push(entry);
            }
            _ => entries.extend(sentences(group)),
        }
    }
    entries.retain(Entry::says_something);
    entries
}

/// `body` cut before each heading, without the headings that only hold deeper ones.
pub(super) fn subsections<'b, 'a>(body: &'b [Block<'a>]) -> impl Iterator<Item = &'b [Block<'a>]> {
    let mut groups = body.chunk_by(|_, next| !matches!(next, Block::Heading(_))).peekable();
    std::iter::from_fn(move || {
        loop {
            match (groups.next()?, groups.peek()) {
                ([Block::Heading(outer)], Some([Block::Heading(inner), ..]))
                    if inner.level > outer.level => {}
                (group, _) => return Some(group),
            }
        }
    })
}

/// List items and table rows. A nested item is a detail of the one above, unless it has a checkbox.
pub(super) fn listed(body: &[Block<'_>]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for block in body {
        match (block, entries.last_mut()) {
            (Block::Item(item), Some(outer)) if item.depth > 0 && item.checkbox.is_none() => {
                outer.append("; ", &item.whole_text());
            }
            (Block::Item(item), _) => entries.push(Entry::new(&item.whole_text(), item.line)),
            (Block::Table(table), _) => entries.extend(rows(table).map(|(entry, _)| entry)),
            _ => {}
        }
    }
    entries
}

/// Each row of `table` as an entry.
pub(super) fn rows<'b, 'a>(table: &'b Table<'a>) -> impl Iterator<Item = (Entry, &'b Row<'a>)> {
    let mut is_kept: Vec<_> = table.header.cells.iter().map(|it| !is_named(it, ASIDES)).collect();
    if !is_kept.contains(&true) {
        is_kept.fill(true);
    }
    table.rows.iter().map(move |row| {
        let kept = row.cells.iter().zip(&is_kept).filter(|(cell, kept)| **kept && !cell.is_empty());
        let cells: Vec<&str> = kept.map(|(cell, _)| &**cell).collect();
        (Entry::new(&cells.join(" — "), row.line), row)
    })
}

/// The lines of `body` above any footer, each joined with those that go on with it.
pub(super) fn sentences(body: &[Block<'_>]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut previous = 0;
    for block in body {
        let (Block::Prose(line) | Block::Fenced(line)) = *block else { continue };
        let text = line.text.trim();
        if line.is_rule() && !entries.is_empty() {
            break;
        }
        if !text.contains(char::is_alphanumeric) || is_fence(text) {
            continue;
        }
        match entries.last_mut() {
            Some(entry) if line.number == previous + 1 && goes_on(&entry.text, text) => {
                entry.append(" ", text);
            }
            _ => entries.push(Entry::new(text, line)),
        }
        previous = line.number;
    }
    entries
}

pub(super) fn is_fence(line: &str) -> bool {
    ["```", "~~~"].iter().any(|marks| line.trim_start().starts_with(marks))
}

/// Whether `line` is a further step of the Gherkin in `text`, or the rest of a wrapped sentence.
fn goes_on(text: &str, line: &str) -> bool {
    match line.split(' ').next().unwrap_or_default() {
        "Given" => text.starts_with("Scenario"),
        "When" => text.starts_with("Scenario") || text.starts_with("Given "),
        "Then" | "And" | "But" => true,
        word => {
            word.starts_with(char::is_lowercase)
                && text.starts_with(char::is_uppercase)
                && !text.ends_with('.')
        }
    }
}

/// The text of a list item or a line of prose.
pub(super) fn text_of<'a>(block: &Block<'a>) -> Option<Cow<'a, str>> {
    match block {
        Block::Item(item) => Some(item.whole_text()),
        Block::Prose(line) => Some(line.text.trim().into()),
        _ => None,
    }
}

/// What follows each label of `topic`, such as `Mapping:`: on its line, and in the items below it.
pub(super) fn values_of(body: &[Block<'_>], topic: Topic) -> Vec<Entry> {
    let mut values = Vec::new();
    // The least depth of the items that belong to the last label.
    let mut under: Option<usize> = None;
    for block in body {
        let depth = if let Block::Item(Item { depth, .. }) = block { Some(*depth) } else { None };
        under = under.filter(|least| depth.is_some_and(|depth| depth >= *least));
        let line = block.line();
        let (text, wrapped) = match block {
            Block::Item(item) => (item.text, &item.continuation[..]),
            Block::Prose(line) => (line.text, &[][..]),
            _ => continue,
        };
        match labelled(text).filter(|(key, _)| Topic::named(key) == Some(topic)) {
            // Under a bare label, each line is a value of its own.
            Some((_, "")) => {
                values.extend(wrapped.iter().map(|line| Entry::new(line.text, *line)));
                under = Some(depth.map_or(0, |depth| depth + 1));
            }
            Some((_, value)) => {
                let mut entry = Entry::new(value, line);
                wrapped.iter().for_each(|line| entry.append(" ", line.text));
                values.push(entry);
                under = depth.map(|depth| depth + 1);
            }
            None if under.is_some() => {
                values.extend(text_of(block).map(|it| Entry::new(&it, line)))
            }
            None => {}
        }
    }
    values.retain(Entry::says_something);
    values
}
