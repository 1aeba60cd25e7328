//! Scenarios, with the flow and the transformations of each.

use std::collections::HashSet;

use crate::markdown::Heading;
use crate::order::Order;
use crate::prose::{
    Block, Passage, Section, Topic, about, entries, folded, has_word, labelled, listed,
    scenario_number, sections, values_of,
};
use crate::text::shortened;

/// A call tree can fill pages. An item gives its start, and its place leads to the rest.
const FLOW_CHARS: usize = 400;

pub(crate) struct Scenario {
    pub(crate) passage: Passage,
    /// Whether its form shows it to be one, so that nobody may set it aside.
    pub(crate) is_stated: bool,
    /// What a reference to it has in common with its heading: `2`, or `m1-2`.
    pub(crate) key: Option<String>,
    pub(crate) flow: Option<Passage>,
    pub(crate) transformations: Vec<Passage>,
    last_line: u32,
}

impl Scenario {
    /// One that has no section of its own.
    pub(super) fn bare(passage: Passage) -> Self {
        let key = scenario_number(&passage.text).map(|(key, _)| key);
        let (flow, transformations) = Default::default();
        Self { last_line: passage.line, passage, is_stated: true, key, flow, transformations }
    }

    /// Those that have a heading among `blocks`, in order. Failing any, those that are listed
    /// among `labelled`: beside headed ones, a list is most often their index.
    pub(super) fn all(blocks: &[Block<'_>], labelled: &[Block<'_>]) -> Vec<Self> {
        let mut headed: Vec<Self> = Vec::new();
        for section in sections(blocks) {
            let Section { heading, body } = section;
            let holds_numbered = || sections(body).any(|inner| is_numbered(&inner.heading));
            if headed.last().is_none_or(|above| above.last_line < heading.line.number)
                && (is_numbered(&heading) || (is_named(&heading) && !holds_numbered()))
            {
                headed.push(Self {
                    flow: flow(body),
                    transformations: transformations(body),
                    last_line: body.last().map_or(heading.line, Block::last_line).number,
                    ..Self::bare(Passage::of_heading(heading))
                });
            }
        }
        if !headed.is_empty() {
            return headed;
        }
        let mut found = Vec::new();
        for section in about(labelled, Topic::Scenarios) {
            // A sentence there may as well be a note on the scenarios.
            let items: HashSet<_> = listed(section.body).iter().map(|it| it.line).collect();
            found.extend(entries(section.body).into_iter().map(|passage| Self {
                is_stated: items.contains(&passage.line) || has_word(&passage.text, "then"),
                ..Self::bare(passage)
            }));
        }
        found
    }

    /// The index of the one among `all` whose section has `line`.
    pub(crate) fn around(all: &[Self], line: u32) -> Option<usize> {
        let index = all.partition_point(|scenario| scenario.passage.line < line).checked_sub(1)?;
        (line <= all[index].last_line).then_some(index)
    }
}

/// `S3 buckets` is no scenario: a short label needs a mark after it.
fn is_numbered(heading: &Heading<'_>) -> bool {
    scenario_number(heading.title).is_some_and(|(_, rest)| {
        heading.title.to_lowercase().contains("scenario")
            || !rest.trim_start().starts_with(char::is_alphanumeric)
    })
}

/// `Trace: <name>` or `Scenario: <name>`.
fn is_named(heading: &Heading<'_>) -> bool {
    let label = labelled(heading.title).or_else(|| heading.title.split_once(['—', '–', '·']));
    let names_one = |key: &str| {
        matches!(
            folded(key).split(' ').collect::<Vec<_>>()[..],
            ["trace" | "scenario"] | ["scenario", _]
        )
    };
    heading.level > 1 && label.is_some_and(|(key, name)| !name.is_empty() && names_one(key))
}

/// The layer flow, a section that stands for it, or the one line of a compact scenario.
fn flow(body: &[Block<'_>]) -> Option<Passage> {
    let topics = [Topic::LayerFlow, Topic::OtherFlow];
    let section = topics.into_iter().find_map(|topic| {
        sections(body).find(|section| Topic::of(&section.heading) == Some(topic))
    });
    let mut flow = match section {
        Some(section) => summed_up(section)?,
        None => topics
            .into_iter()
            .find_map(|topic| values_of(body, topic).into_iter().next())
            .or_else(|| compact_flow(body))?,
    };
    flow.text = shortened(&flow.text, FLOW_CHARS).into_owned();
    Some(flow)
}

/// The layers of a flow in order, or else its text without the drawing.
fn summed_up(Section { heading, body }: Section<'_, '_>) -> Option<Passage> {
    let layers: Vec<_> = sections(body).map(|layer| layer.heading.title).collect();
    if !layers.is_empty() {
        return Some(Passage::new(&layers.join(" → "), heading.line));
    }
    let lines = body.iter().map(Block::line).filter(|line| !line.is_fence());
    let text = lines.map(|line| line.text.trim()).collect::<Vec<_>>().join(" ");
    let mut flow = Passage::new(&text.replace(|c| matches!(c, '─'..='╿'), " "), heading.line);
    // What the item does not show in full is left for the ledger.
    let is_whole = |block: &Block<'_>| block.line() == block.last_line();
    if flow.text.chars().count() <= FLOW_CHARS && body.iter().all(is_whole) {
        flow.cover(body);
    }
    flow.text.contains(char::is_alphanumeric).then_some(flow)
}

fn compact_flow(body: &[Block<'_>]) -> Option<Passage> {
    body.first().filter(|first| first.line().text.contains("Compact trace"))?;
    let is_flow = |block: &&Block<'_>| matches!(block, Block::Prose(line) if has_arrow(line.text));
    Passage::of_text(body.iter().skip(1).find(is_flow)?)
}

fn has_arrow(text: &str) -> bool {
    text.contains('→') || text.contains(" -> ")
}

/// The chains after a label such as `Mapping:`. An arrow elsewhere may be a call or a result.
pub(super) fn transformations(body: &[Block<'_>]) -> Vec<Passage> {
    let mut chains = values_of(body, Topic::Transformations);
    chains.extend(drawn_chains(body));
    chains.order_by_key(|chain| chain.line);
    chains.retain(|chain| has_arrow(&chain.text));
    chains.iter_mut().for_each(|chain| chain.text.retain(|c| c != '`'));
    chains
}

/// The lines of code or prose that follow a bare label such as `Mapping:`.
fn drawn_chains(body: &[Block<'_>]) -> Vec<Passage> {
    let mut chains: Vec<Passage> = Vec::new();
    // The last label, and whether items have come since: then only what is indented is its own.
    let mut open = None;
    for block in body {
        let line = block.line();
        let text = block.as_item().map_or(line.text.trim(), |item| item.text);
        let label = labelled(text).filter(|_| !line.is_fenced);
        if label.is_some_and(|(key, value)| {
            value.is_empty() && Topic::named(key) == Some(Topic::Transformations)
        }) {
            open = Some((line, false));
            continue;
        }
        let Some((above, has_items)) = open else { continue };
        let is_indented = line.indent() > above.indent() || line.is_blank();
        let is_drawn = line.is_fenced || (label.is_none() && has_arrow(text));
        match block {
            Block::Item(_) if is_indented => open = Some((above, true)),
            Block::Fenced(_) | Block::Prose(_) if is_drawn && (is_indented || !has_items) => {
                match chains.last_mut().filter(|last| last.line > above.number) {
                    Some(last) if text.starts_with('→') || text.starts_with("-> ") => {
                        last.append(" ", Passage::of_line(line))
                    }
                    _ if line.is_blank() || line.is_fence() => {}
                    _ => chains.push(Passage::of_line(line)),
                }
            }
            _ => open = None,
        }
    }
    chains
}
