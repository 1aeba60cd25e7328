//! The entries of a section, whether it is a list, a table, subsections or bare lines.

use super::outline::Block;
use super::passage::Passage;
use super::sections::subsections;
use super::table::{Row, Table};
use super::vocabulary::Topic;
use super::words::{is_named, labelled};

/// Columns that say something about an entry, not what it is. A bare `#` folds to nothing.
const ASIDES: &str =
    "|no|id|status|done|priority|tier|switching cost|rationale|reason|why|note|근거|이유";

/// The entries of `body`. Under each subheading, prose counts only where there is no list or table.
pub(crate) fn entries(body: &[Block<'_>]) -> Vec<Passage> {
    let mut entries = Vec::new();
    for group in subsections(body) {
        let listed = listed(group);
        entries.extend(if listed.is_empty() { unlisted(group) } else { listed });
    }
    entries.retain(Passage::says_something);
    entries
}

/// The entries of a subsection that has no list: its heading with its prose, or else each sentence.
pub(super) fn unlisted(group: &[Block<'_>]) -> Vec<Passage> {
    match group {
        [Block::Heading(heading), rest @ ..] if !heading.title.is_empty() => {
            let mut entry = Passage::of_heading(*heading);
            sentences(rest).into_iter().for_each(|sentence| entry.append(": ", sentence));
            vec![entry]
        }
        _ => sentences(group),
    }
}

/// List items and table rows. A nested item is a detail of the one above, unless it has a checkbox.
pub(crate) fn listed(body: &[Block<'_>]) -> Vec<Passage> {
    let mut entries: Vec<Passage> = Vec::new();
    for block in body {
        match (block, entries.last_mut()) {
            (Block::Item(item), Some(outer)) if item.depth > 0 && item.checkbox.is_none() => {
                outer.append("; ", Passage::of_item(item));
            }
            (Block::Item(item), _) => entries.push(Passage::of_item(item)),
            (Block::Table(table), _) => entries.extend(rows(table).map(|(entry, _)| entry)),
            _ => {}
        }
    }
    entries
}

/// Each row of `table` as an entry.
pub(crate) fn rows<'b, 'a>(table: &'b Table<'a>) -> impl Iterator<Item = (Passage, &'b Row<'a>)> {
    let mut is_kept: Vec<_> = table.header.cells.iter().map(|it| !is_named(it, ASIDES)).collect();
    if !is_kept.contains(&true) {
        is_kept.fill(true);
    }
    table.rows.iter().map(move |row| {
        let kept = row.cells.iter().zip(&is_kept).filter(|(cell, kept)| **kept && !cell.is_empty());
        let cells: Vec<&str> = kept.map(|(cell, _)| &**cell).collect();
        (Passage::new(&cells.join(" — "), row.line), row)
    })
}

/// The lines of prose and code above any rule, each joined with those that go on with it.
pub(super) fn sentences(body: &[Block<'_>]) -> Vec<Passage> {
    let mut sentences: Vec<Passage> = Vec::new();
    let mut previous = 0;
    for block in body {
        let (Block::Prose(line) | Block::Fenced(line)) = *block else { continue };
        if line.is_rule() && !sentences.is_empty() {
            break;
        }
        if !line.text.contains(char::is_alphanumeric) || line.is_fence() {
            continue;
        }
        match sentences.last_mut() {
            Some(last) if line.number == previous + 1 && goes_on(&last.text, line.text.trim()) => {
                last.append(" ", Passage::of_line(line));
            }
            _ => sentences.push(Passage::of_line(line)),
        }
        previous = line.number;
    }
    sentences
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

pub(super) fn starts_gherkin(line: &str) -> bool {
    ["Given ", "Scenario: ", "Scenario Outline: "].iter().any(|it| line.trim().starts_with(it))
}

/// What follows each label of `topic`, such as `Mapping:`: on its line, and in the items below it.
pub(crate) fn values_of(body: &[Block<'_>], topic: Topic) -> Vec<Passage> {
    let mut values = Vec::new();
    // The least depth of the items that belong to the last label.
    let mut under: Option<usize> = None;
    for block in body {
        let depth = block.as_item().map(|item| item.depth);
        under = under.filter(|least| depth.is_some_and(|depth| depth >= *least));
        let (text, wrapped) = match block {
            Block::Item(item) => (item.text, &item.continuation[..]),
            Block::Prose(line) => (line.text, &[][..]),
            _ => continue,
        };
        let wrapped = wrapped.iter().copied().map(Passage::of_line);
        match labelled(text).filter(|(key, _)| Topic::named(key) == Some(topic)) {
            // Under a bare label, each line is a value of its own.
            Some((_, "")) => {
                values.extend(wrapped);
                under = Some(depth.map_or(0, |depth| depth + 1));
            }
            Some((_, value)) => {
                let value = values.push_mut(Passage::new(value, block.line()));
                wrapped.for_each(|line| value.append(" ", line));
                under = depth.map(|depth| depth + 1);
            }
            None => values.extend(under.and_then(|_| Passage::of_text(block))),
        }
    }
    values.retain(Passage::says_something);
    values
}
