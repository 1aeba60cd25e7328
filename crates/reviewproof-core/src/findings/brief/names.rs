//! The names that a finding turns on, and the lines that show them to a judge.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::search::{self, Hit, Query};
use super::{Brief, SourceWindow};
use crate::citation::{FileText, Lines};
use crate::code::{Language, each_word};
use crate::findings::decide::reindent::indent;
use crate::findings::locate::clues::clues;
use crate::findings::locate::file::OpenFiles;
use crate::findings::result::Decision;
use crate::git::Side;
use crate::order::Order;
use crate::{Change, Result, limits};

/// So many are searched for, since some turn out to be no names of the code.
const SEARCHED_NAMES: usize = 8;
const SHORTEST_NAME: usize = 3;
/// No more of the flagged code is read for the names that it calls.
const FLAGGED_BYTES: usize = 1024;
const DEFINITION_LINES: u64 = 12;
/// Words of a language, which any file has.
const KEYWORDS: &str = "None True False and async await bool break case catch class const def defer elif else enum \
    err error except false finally for from func function import int let match mut new nil not null pub raise \
    return self static str string struct super switch this throw true try type typeof undefined var void while with yield";

/// Where a name stands at the head, outside comments, strings and the lines that the brief already has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BriefName {
    /// The name.
    pub name: String,
    /// What seems to define it, the nearest first. No type is known, so it may be a namesake.
    pub definitions: Vec<SourceExcerpt>,
    /// A few other lines that have it.
    pub uses: Vec<SourceExcerpt>,
}

/// Some lines of any file at the head.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SourceExcerpt {
    /// The file.
    pub path: String,
    /// Each line as `12: text`.
    pub text: String,
}

/// Gives each brief its names, from one search of the head. A diff has no other files to search.
pub(super) fn add(decisions: &mut [Decision], files: &OpenFiles<'_>) -> Result<()> {
    let Some((git, range)) = files.change.repository() else { return Ok(()) };
    let (mut queries, mut indices, mut asked) = (Vec::new(), HashMap::new(), Vec::new());
    for (number, decision) in decisions.iter().enumerate() {
        let file = decision.path.as_deref().and_then(|path| files.get(path));
        let (Some(brief), Some(file)) = (&decision.brief, file) else { continue };
        let flagged = match decision.ties.flagged {
            Some(place) => file.version(place.side)?.map(|text| start_of(text.slice(place.lines))),
            None => None,
        };
        let is_deleted = decision.ties.flagged.is_some_and(|it| it.side == Side::Left);
        let shown = brief.head.as_ref().filter(|_| !is_deleted).map(|window| window.lines);
        let language = Language::of(&file.path, file.text.text());
        for name in names(decision.finding.lead(), &flagged.unwrap_or_default()) {
            let query = Query { name, path: file.path.clone(), language, shown };
            let key = (query.name.clone(), &file.path, shown);
            if queries.len() < limits::BRIEF_SEARCHES && !indices.contains_key(&key) {
                indices.insert(key.clone(), queries.len());
                queries.push(query);
            }
            asked.extend(indices.get(&key).map(|index| (number, *index)));
        }
    }
    let found = search::run(git, &range.head, &queries)?;
    for same in asked.chunk_by(|one, other| one.0 == other.0) {
        if let Some(brief) = &mut decisions[same[0].0].brief {
            fill(
                brief,
                same.iter().map(|(_, index)| (&queries[*index], &found[*index])),
                files.change,
            )?;
        }
    }
    Ok(())
}

fn start_of(code: &str) -> String {
    code[..code.floor_char_boundary(FLAGGED_BYTES)].to_owned()
}

/// Those in the code spans of its `text`, and then those that its `flagged` code calls or has in common with that text.
fn names(text: &str, flagged: &str) -> Vec<String> {
    let mut names = Vec::<String>::new();
    let mut add = |name: &str| {
        let is_name = name.len() >= SHORTEST_NAME
            && !name.starts_with(|c: char| c.is_ascii_digit())
            && !KEYWORDS.split(' ').any(|keyword| keyword == name);
        if is_name && names.len() < SEARCHED_NAMES && !names.iter().any(|known| known == name) {
            names.push(name.to_owned());
        }
    };
    for span in clues(text) {
        each_word(None, span, |_, line, word| add(&line[word]));
    }
    each_word(None, flagged, |_, line, word| {
        if line[word.end..].starts_with('(') || text.contains(&line[word.clone()]) {
            add(&line[word]);
        }
    });
    names
}

/// Definitions come before any use, as far as the budget goes.
fn fill<'a>(
    brief: &mut Brief,
    found: impl Iterator<Item = (&'a Query, &'a search::Found)>,
    change: &Change<'_>,
) -> Result<()> {
    let mut found =
        Vec::from_iter(found.filter(|(_, it)| !it.definitions.is_empty() || !it.uses.is_empty()));
    // A name that the project does not define is a library's, and its uses tell little.
    found.order_by_key(|(_, it)| it.definitions.is_empty());
    found.truncate(limits::BRIEF_NAMES);
    let mut room = limits::BRIEF_NAME_BYTES;
    let mut excerpts = |hits: &[Hit], extent: fn(&FileText, Lines) -> Lines| -> Result<_> {
        let mut excerpts = Vec::new();
        for Hit { path, line, .. } in hits {
            let (Some(text), Some(line)) = (change.new_text(path)?, Lines::one(*line)) else {
                continue;
            };
            let Some(window) = SourceWindow::of(&text, extent(&text, line)) else { continue };
            let excerpt = SourceExcerpt { path: path.clone(), text: window.text };
            if let Some(left) = room.checked_sub(excerpt.path.len() + excerpt.text.len()) {
                room = left;
                excerpts.push(excerpt);
            }
        }
        Ok(excerpts)
    };
    for (query, found) in &found {
        let definitions = excerpts(&query.meant(&found.definitions), with_body)?;
        brief.names.push(BriefName { name: query.name.clone(), definitions, uses: Vec::new() });
    }
    for (entry, (_, found)) in brief.names.iter_mut().zip(&found) {
        entry.uses = excerpts(&found.uses, |_, line| line)?;
    }
    brief.names.retain(|it| !it.definitions.is_empty() || !it.uses.is_empty());
    Ok(())
}

/// `line`, and the first of those that are indented below it or that go on with its brackets.
fn with_body(text: &FileText, line: Lines) -> Lines {
    let depth = indent(text.slice(line)).len();
    let below = Lines::new(line.start() + 1, line.start() + DEFINITION_LINES - 1);
    let filled =
        below.into_iter().flat_map(|it| text.numbered(it)).filter(|(_, it)| !it.trim().is_empty());
    let body = filled.take_while(|(_, it)| {
        indent(it).len() > depth
            || (indent(it).len() == depth && it.trim_start().starts_with([')', ']', '{', '}']))
    });
    body.last().and_then(|(last, _)| Lines::new(line.start(), last)).unwrap_or(line)
}
