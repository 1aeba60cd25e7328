//! The tests that a trace plans: rows of a table, bullets, or fenced code.

use crate::markdown::Line;
use crate::prose::{Block, Passage, Table, Topic, about, scenario_number};

/// What comes before a test's name in code.
const DECLARATIONS: [&str; 8] = ["it(", "test(", "fn ", "def ", "func ", "fun ", "void ", "it "];

pub(crate) struct ListedTest {
    pub(crate) name: Passage,
    pub(crate) category: Option<String>,
    /// The key of the scenario that its row refers to.
    pub(crate) reference: Option<String>,
}

pub(super) fn listed_tests(blocks: &[Block<'_>]) -> Vec<ListedTest> {
    let bare = |name, line| ListedTest { name: named(name, line), category: None, reference: None };
    let mut tests = Vec::new();
    for block in about(blocks, Topic::Tests).flat_map(|part| part.body) {
        match block {
            Block::Table(table) => tests.extend(rows(table)),
            Block::Item(item) if item.depth == 0 => tests.push(bare(item.text, item.line)),
            Block::Fenced(line) => tests.extend(declared(line.text).map(|name| bare(name, *line))),
            _ => {}
        }
    }
    tests.retain(|test| test.name.says_something());
    tests
}

fn rows(table: &Table<'_>) -> impl Iterator<Item = ListedTest> {
    let name = table.column("test name|test|name|test case").unwrap_or_default();
    let category = table.column("category|type");
    let reference = table.column("trace reference|trace ref|reference|trace|scenario");
    table.rows.iter().map(move |row| ListedTest {
        name: named(row.cell(name), row.line),
        category: category.map(|at| row.cell(at).to_owned()).filter(|cell| !cell.is_empty()),
        reference: reference.and_then(|at| scenario_number(row.cell(at))).map(|(key, _)| key),
    })
}

/// A name is the code span that `text` starts with, or all of it.
fn named(text: &str, line: Line<'_>) -> Passage {
    let span = text.strip_prefix('`').and_then(|rest| rest.split_once('`'));
    Passage::new(span.map_or(text.trim_matches('"'), |(name, _)| name), line)
}

/// The name of the test that a line of code declares.
fn declared(code: &str) -> Option<&str> {
    let code = ["pub ", "public ", "async "]
        .iter()
        .fold(code.trim(), |it, word| it.trim_start_matches(word));
    let rest = DECLARATIONS.iter().find_map(|start| code.strip_prefix(start))?;
    match rest.chars().next().filter(|c| matches!(c, '\'' | '"' | '`')) {
        Some(quote) => rest.split(quote).nth(1),
        None => rest.split_once('(').map(|(name, _)| name),
    }
}
