//! The files that a document names: those that it expects to change, and all the others.

use crate::citation::scan::has_file_name;
use crate::markdown::code_spans;
use crate::order::Order;
use crate::prose::{Block, Passage, Topic, about, is_named, values_of};

const WRITES: [&str; 3] = ["INSERT", "UPDATE", "DELETE"];

/// `text` without `./` before it, or `:12-40`, `:symbol` or `(NEW)` after it.
fn undecorated(text: &str) -> &str {
    let text = text.trim().trim_matches('*');
    let text = text.rsplit_once('(').filter(|_| text.ends_with(')')).map_or(text, |(path, _)| path);
    text.split([':', '#']).next().unwrap_or_default().trim().trim_start_matches("./")
}

/// The path that `text` is, if it is one. In a list of files, any name with a dot is.
fn as_path(text: &str, is_listed: bool) -> Option<&str> {
    let path = undecorated(text).trim_end_matches([',', ';']);
    let name = path.rsplit('/').next()?;
    let is_file = name.rsplit_once('.').is_some_and(|(_, extension)| {
        let is_word = extension.starts_with(|c: char| c.is_ascii_alphabetic())
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_word && (is_listed || (path.contains('/') && !path.contains(' ')))
    });
    let is_odd = path.starts_with(['/', '~', '$'])
        || path.contains(['*', '<', '{', '=', '→'])
        || (path.contains(' ') && !is_listed);
    ((is_file || has_file_name(path)) && !is_odd).then_some(path)
}

fn paths_in(entry: &Passage, is_listed: bool) -> Vec<Passage> {
    let text = entry.text.as_str();
    // What follows a dash describes the file, and may name members or other files.
    let names = if is_listed { text.split(" — ").next().unwrap_or_default() } else { text };
    let candidates: Vec<_> = match names.contains('`') || !is_listed {
        true => code_spans(names).collect(),
        false => names.split(',').filter_map(|name| name.split_whitespace().next()).collect(),
    };
    let paths = candidates.into_iter().enumerate();
    let paths = paths.filter_map(|(index, name)| as_path(name, is_listed && index == 0));
    paths.map(|path| entry.reworded(path)).collect()
}

/// The text of each item, line of prose and table row; of a row, the cell under one of `columns`.
fn texts(body: &[Block<'_>], columns: &str) -> Vec<Passage> {
    let mut texts = Vec::new();
    for block in body {
        texts.extend(Passage::of_text(block));
        if let Block::Table(table) = block {
            let column = table.column(columns);
            texts.extend(table.rows.iter().map(|row| {
                Passage::new(column.map_or(row.line.text, |column| row.cell(column)), row.line)
            }));
        }
    }
    texts
}

/// The files that are expected to change.
pub(super) fn mapped_files(blocks: &[Block<'_>]) -> Vec<Passage> {
    let under =
        |topic| about(blocks, topic).flat_map(|part| texts(part.body, "file|path|file path"));
    let listed = under(Topic::FileMap).chain(values_of(blocks, Topic::FileMap));
    let is_write = |entry: &Passage| WRITES.iter().any(|write| entry.text.contains(write));
    let written = under(Topic::SideEffects).filter(is_write);
    let mut files: Vec<_> = listed.flat_map(|entry| paths_in(&entry, true)).collect();
    files.extend(written.flat_map(|entry| paths_in(&entry, false)));
    files.order_by_key(|file| file.line);
    files
}

/// Every path in a code span.
pub(super) fn cited_files(blocks: &[Block<'_>]) -> Vec<Passage> {
    texts(blocks, "\0").iter().flat_map(|entry| paths_in(entry, false)).collect()
}

/// Every word and code span of `text` that could be a path, inside fences too.
pub(crate) fn mentioned_paths(text: &str) -> impl Iterator<Item = &str> {
    let is_gap = |c: char| !(c.is_alphanumeric() || "/._-@+".contains(c));
    let words = text.split(is_gap).map(|word| word.trim_end_matches('.'));
    words.chain(text.lines().flat_map(code_spans)).map(undecorated).filter(|it| !it.is_empty())
}

/// The paths that `text` gives as its own documents: `Spec: docs/cards/spec.md`.
pub(crate) fn labelled_paths(text: &str) -> impl Iterator<Item = &str> {
    const LABELS: &str = "spec|specification|stv spec|spec file|trace|stv trace|trace file|스펙";
    let fields = text.split(['\n', '\r', '|']).filter_map(|field| field.split_once(':'));
    fields.filter(|(key, _)| is_named(key, LABELS)).flat_map(|(_, value)| mentioned_paths(value))
}

/// The ways to name `path`: whole, and from each of its last folders down.
pub(crate) fn suffixes(path: &str) -> impl Iterator<Item = &str> {
    const MOST_NAMES: usize = 32;
    path.rmatch_indices('/').take(MOST_NAMES).map(|(at, _)| &path[at + 1..]).chain([path])
}
