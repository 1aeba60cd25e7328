//! The forms that the templates of Spec Kit, Kiro and OpenSpec fix.

use super::scenarios::Scenario;
use crate::conformance::item::ConformanceItemKind as Kind;
use crate::prose::{
    Block, Passage, Requirement, Section, Topic, chapters, folded, is_named, labelled, listed,
    parts, sections,
};

pub(super) fn task(passage: Passage) -> (Kind, Requirement) {
    (Kind::Task, Requirement { passage, is_binding: false })
}

fn criterion(passage: Passage) -> (Kind, Requirement) {
    (Kind::Criterion, Requirement { passage, is_binding: true })
}

/// Each checkbox of a `tasks.md`, with the plain bullets under it as its detail.
pub(super) fn tasks(blocks: &[Block<'_>]) -> Vec<(Kind, Requirement)> {
    let mut tasks: Vec<Passage> = Vec::new();
    // The depths of the boxes that the next item may be nested in, with their tasks.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for block in blocks {
        let Block::Item(item) = block else {
            open.retain(|_| block.line().indent() > 0 || block.line().is_blank());
            continue;
        };
        while open.pop_if(|(depth, _)| *depth >= item.depth).is_some() {}
        match (item.checkbox, open.last()) {
            (Some(_), _) => {
                open.push((item.depth, tasks.len()));
                tasks.push(Passage::of_item(item));
            }
            (None, Some((_, outer))) => tasks[*outer].append("; ", Passage::of_item(item)),
            (None, None) => {}
        }
    }
    tasks.into_iter().filter(Passage::says_something).map(task).collect()
}

/// Where a spec numbers its requirements as Spec Kit does, the lists beside them are notes.
pub(super) fn keep_numbered(requirements: &mut Vec<(Kind, Requirement)>) {
    let is_padded = |number: &str| number.bytes().take_while(u8::is_ascii_digit).count() == 3;
    if requirements.iter().any(|(_, it)| number_of(&it.passage).is_some_and(is_padded)) {
        requirements
            .iter_mut()
            .for_each(|(_, it)| it.is_binding |= number_of(&it.passage).is_some());
        requirements.retain(|(kind, requirement)| *kind == Kind::Task || requirement.is_binding);
    }
}

/// The `001` or `A1` of `**FR-001**: …` or `**SC-A1** …`.
fn number_of(passage: &Passage) -> Option<&str> {
    let word = passage.text.trim_start_matches('*').split([' ', '*', ':']).next()?;
    let (name, number) = word.split_once('-')?;
    (is_named(name, "fr|nfr|sc") && number.contains(|c: char| c.is_ascii_digit())).then_some(number)
}

/// The criteria of Kiro's `requirements.md`. Its headings are translated too, so a numbered list
/// under one of the fourth level counts, whatever that says.
pub(super) fn numbered_criteria(blocks: &[Block<'_>]) -> Vec<(Kind, Requirement)> {
    let mut criteria = Vec::new();
    for chapter in chapters(blocks) {
        let [Block::Heading(heading), body @ ..] = chapter else { continue };
        let first = body.iter().find_map(Block::as_item).map(|item| item.line.text.trim_start());
        let is_numbered = first.is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit()));
        if Topic::of(heading) == Some(Topic::Acceptance) || (heading.level == 4 && is_numbered) {
            criteria.extend(listed(body));
        }
    }
    criteria.into_iter().filter(Passage::says_something).map(criterion).collect()
}

/// What a heading such as `ADDED Requirements` does to the requirements under it.
fn operation(title: &str) -> Option<&'static str> {
    let title = folded(title);
    let word = title.strip_suffix(" requirements")?;
    ["added", "modified", "removed", "renamed"].into_iter().find(|known| *known == word)
}

/// Whether a spec is written as an OpenSpec change writes one.
pub(super) fn is_delta(blocks: &[Block<'_>]) -> bool {
    let titles = || blocks.iter().filter_map(Block::as_heading).map(|heading| heading.title);
    titles().any(|title| operation(title).is_some())
        && titles().any(|it| is_keyed(it, "requirement"))
}

fn is_keyed(title: &str, name: &str) -> bool {
    labelled(title).is_some_and(|(key, _)| folded(key) == name)
}

/// The requirements and the scenarios of an OpenSpec change.
pub(super) fn delta(blocks: &[Block<'_>]) -> (Vec<(Kind, Requirement)>, Vec<Scenario>) {
    let whole = |Section { heading, body }: Section<'_, '_>| {
        let mut passage = Passage::of_heading(heading);
        passage.append_all(body);
        passage
    };
    let (mut criteria, mut scenarios) = (Vec::new(), Vec::new());
    for part in parts(blocks, |heading, _| operation(heading.title)) {
        for section in sections(part.body) {
            let title = section.heading.title;
            match part.kind {
                // The scenarios of what is removed need no test, so they go with their requirement.
                Some("removed") if is_keyed(title, "requirement") => {
                    let mut passage = whole(section);
                    passage.text.insert_str(0, "REMOVED ");
                    criteria.push(criterion(passage));
                }
                Some("removed") => {}
                _ if is_keyed(title, "requirement") => {
                    let end = section.body.iter().position(|block| block.as_heading().is_some());
                    let body = &section.body[..end.unwrap_or(section.body.len())];
                    criteria.push(criterion(whole(Section { body, ..section })));
                }
                _ if is_keyed(title, "scenario") => scenarios.push(Scenario::bare(whole(section))),
                _ => {}
            }
        }
    }
    (criteria, scenarios)
}
