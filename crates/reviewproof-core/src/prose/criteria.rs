//! The requirements in a section that asks for something.

use std::collections::HashSet;

use super::labels::{introduces, looks_like_label};
use super::lists::{listed, sentences, starts_gherkin, unlisted};
use super::numbering::{is_numbered, states_requirement};
use super::outline::Block;
use super::passage::Passage;
use super::sections::{Part, subsections};
use super::vocabulary::{Topic, is_nothing, is_sentence};
use super::words::{ends_in_colon, is_named, labelled};
use crate::markdown::{Heading, Item};
use crate::order::Order;
use crate::text::quoted;
use crate::{Diagnostic, codes};

pub(crate) struct Requirement {
    pub(crate) passage: Passage,
    /// Whether the document calls it an acceptance criterion, so that nobody may set it aside.
    pub(crate) is_binding: bool,
}

/// The fault of dismissing the binding requirement `text`.
pub(crate) fn undismissible(text: &str) -> Diagnostic {
    let message =
        format!("{} is a stated criterion or scenario, and cannot be dismissed", quoted(text));
    Diagnostic::new(codes::CRITERION_DISMISSED, message)
        .help("judge it; only those who asked for it can take it back, in its document")
}

/// How finely a list is cut.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grain {
    /// An item with the details nested in it is one requirement, and so is a paragraph beside it.
    Entry,
    /// Each item is one, however deep, and a paragraph beside the list is none.
    Bullet,
}

/// The requirements of `part`, in order.
pub(crate) fn requirements(part: &Part<'_, '_>, grain: Grain) -> Vec<Requirement> {
    let mut body = if grain == Grain::Bullet { unnested(part.body) } else { part.body.to_vec() };
    body.retain(|block| !block.line().is_rule());
    let (mut stated, mut remarks) = (Vec::new(), Vec::new());
    for group in subsections(&body) {
        let listed = listed(group);
        if listed.is_empty() {
            stated.extend(unlisted(group));
        } else {
            stated.extend(listed);
            remarks.extend(sentences(&beside_list(group, grain)));
        }
    }
    let read: HashSet<_> = stated.iter().map(|passage| passage.line).collect();
    let own = part.heading.filter(|heading| states_requirement(heading.title));
    let subheadings = body.iter().filter_map(Block::as_heading).filter(is_statement);
    let titles = own.into_iter().chain(subheadings).filter(|it| !read.contains(&it.line.number));
    stated.extend(titles.map(Passage::of_heading));

    let is_acceptance = part.kind == Some(Topic::Acceptance);
    let stated =
        stated.into_iter().map(|passage| Requirement { passage, is_binding: is_acceptance });
    let remarks = remarks.into_iter().map(|passage| Requirement {
        is_binding: is_acceptance && starts_gherkin(&passage.text),
        passage,
    });
    let mut all: Vec<_> = stated.chain(remarks).filter(|it| asks_something(&it.passage)).collect();
    all.order_by_key(|it| it.passage.line);
    all
}

/// Each item of `body` that has a checkbox, and whether that is ticked.
pub(crate) fn boxes(body: &[Block<'_>]) -> impl Iterator<Item = (Passage, bool)> {
    let items = body.iter().filter_map(Block::as_item);
    let boxes = items.filter_map(|item| item.checkbox.map(|it| (Passage::of_item(item), it)));
    boxes.filter(|(passage, _)| passage.says_something())
}

/// `body` with its items at one depth, and without those that only lead in to deeper ones.
fn unnested<'a>(body: &[Block<'a>]) -> Vec<Block<'a>> {
    let unnest = |(index, block): (usize, &Block<'a>)| match (block, body.get(index + 1)) {
        (Block::Item(item), Some(Block::Item(next)))
            if next.depth > item.depth && ends_in_colon(item.text) =>
        {
            None
        }
        (Block::Item(item), _) => Some(Block::Item(Item { depth: 0, ..item.clone() })),
        _ => Some(block.clone()),
    };
    body.iter().enumerate().filter_map(unnest).collect()
}

/// The Gherkin and the paragraphs of `group`, without other code and the labels that lead in.
fn beside_list<'a>(group: &[Block<'a>], grain: Grain) -> Vec<Block<'a>> {
    let (mut kept, mut in_gherkin) = (Vec::new(), false);
    for (index, block) in group.iter().enumerate() {
        in_gherkin = match block {
            Block::Fenced(line) if line.is_fence() => {
                is_named(line.text, "gherkin|feature|cucumber")
            }
            Block::Fenced(line) | Block::Prose(line) => {
                in_gherkin || (starts_gherkin(line.text) && !looks_like_label(block))
            }
            _ => false,
        };
        let is_paragraph = grain == Grain::Entry && matches!(block, Block::Prose(_));
        if (in_gherkin || is_paragraph) && !introduces(block, group.get(index + 1)) {
            kept.push(block.clone());
        }
    }
    kept
}

/// Whether `heading` says something of its own, unlike one that only groups what is below it.
fn is_statement(heading: &Heading<'_>) -> bool {
    let is_long = heading.title.split_whitespace().count() > 3;
    states_requirement(heading.title)
        || (is_numbered(heading.title) && is_long)
        || is_sentence(heading.title)
}

/// Not `Security: N/A` or `Out of scope: tax`. After a longer key, `N/A` may be what must be shown,
/// and `Downtime: none` is a demand.
fn asks_something(passage: &Passage) -> bool {
    let text = &passage.text;
    let is_void = labelled(text).or_else(|| text.split_once(" — ")).is_some_and(|(key, value)| {
        let word = value.split(" (").next().unwrap_or_default();
        let is_unfilled = !word.is_empty() && is_nothing(word) && !is_named(word, "none|없음");
        (is_unfilled && !key.trim().contains(' ') && !value.contains(';'))
            || Topic::named(key) == Some(Topic::Excluded)
    });
    passage.says_something() && !is_void
}
