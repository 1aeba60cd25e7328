//! Scenarios, with the flow and the transformations of each.

use std::collections::HashSet;

use super::entries::{Entry, entries, is_fence, text_of, values_of};
use super::topic::{Topic, about, before_note, folded, labelled};
use crate::markdown::{Block, Heading, Line, Section, sections};
use crate::text::shortened;

/// A call tree can fill pages. An item gives its start, and its place leads to the rest.
const FLOW_CHARS: usize = 400;

pub(crate) struct Scenario {
    pub(crate) entry: Entry,
    /// What a reference to it has in common with its heading: `2`, or `m1-2`.
    pub(crate) key: Option<String>,
    pub(crate) flow: Option<Entry>,
    pub(crate) transformations: Vec<Entry>,
}

/// The key of the `Scenario 2`, `Scenario B`, `S2`, `M1-S2` or `T2` that starts `text`, and the rest.
pub(super) fn numbered(text: &str) -> Option<(String, &str)> {
    fn number<'a>(text: &'a str, words: &[&str]) -> Option<(&'a str, &'a str)> {
        let rest = words.iter().find_map(|word| {
            let (start, rest) = text.split_at_checked(word.len())?;
            start.eq_ignore_ascii_case(word).then_some(rest)
        })?;
        let end = rest.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(rest.len());
        let is_letter = end == 1 && text[..text.len() - rest.len()].ends_with(' ');
        let starts_key = |c: char| c.is_ascii_digit() || (is_letter && c.is_ascii_uppercase());
        rest.starts_with(starts_key).then(|| rest.split_at(end))
    }
    const WORDS: &[&str] = &["scenario #", "scenario s", "scenario ", "시나리오 ", "s-", "s", "t"];

    // The number of its section may come first.
    let text = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let milestone = number(text, &["m"]).and_then(|(it, rest)| Some((it, rest.strip_prefix('-')?)));
    let (number, rest) = number(milestone.map_or(text, |(_, rest)| rest), WORDS)?;
    let key =
        milestone.map_or(number.to_owned(), |(milestone, _)| format!("m{milestone}-{number}"));
    Some((key.to_lowercase(), rest))
}

/// `S3 buckets` is no scenario: a short label needs a mark after it.
fn is_numbered(heading: &Heading<'_>) -> bool {
    numbered(heading.title).is_some_and(|(_, rest)| {
        heading.title.to_lowercase().contains("scenario")
            || !rest.trim_start().starts_with(char::is_alphanumeric)
    })
}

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

pub(super) fn is_scenario(heading: &Heading<'_>) -> bool {
    is_numbered(heading) || is_named(heading)
}

/// The section of each scenario. `Trace: <name>` is one only if it holds no numbered ones.
pub(super) fn scenario_sections<'b, 'a>(blocks: &'b [Block<'a>]) -> Vec<Section<'b, 'a>> {
    let mut covered_to = 0;
    let found = sections(blocks).filter(|Section { heading, body }| {
        let holds_numbered = || sections(body).any(|inner| is_numbered(&inner.heading));
        let is_scenario = heading.line.number > covered_to
            && (is_numbered(heading) || (is_named(heading) && !holds_numbered()));
        if is_scenario {
            covered_to = body.last().map_or(0, |last| last.line().number);
        }
        is_scenario
    });
    found.collect()
}

impl Scenario {
    /// One for each of the sections `headed`, in order, then those that are only listed.
    pub(super) fn all(blocks: &[Block<'_>], headed: &[Section<'_, '_>]) -> Vec<Self> {
        let mut all: Vec<_> = headed.iter().copied().map(Self::read).collect();
        let mut listed = Self::listed(blocks);
        if !headed.is_empty() {
            let taken = lines_of_headed(blocks, headed);
            listed.retain(|it| !taken.contains(&it.entry.line));
            drop_index(&mut listed, &all, blocks);
        }
        all.extend(listed);
        all
    }

    fn read(Section { heading, body }: Section<'_, '_>) -> Self {
        Self {
            entry: Entry::new(heading.title, heading.line),
            key: numbered(heading.title).map(|(key, _)| key),
            flow: flow(body),
            transformations: transformations(body),
        }
    }

    fn listed(blocks: &[Block<'_>]) -> Vec<Self> {
        let entries = about(blocks, Topic::Scenarios).flat_map(|part| entries(part.body));
        let scenario = |entry: Entry| Self {
            key: numbered(&entry.text).map(|(key, _)| key),
            entry,
            flow: None,
            transformations: Vec::new(),
        };
        entries.map(scenario).collect()
    }
}

/// Removes from `listed` what only repeats one of `headed`, by its place, its number or its name.
fn drop_index(listed: &mut Vec<Scenario>, headed: &[Scenario], blocks: &[Block<'_>]) {
    let start = |it: &Scenario| name(&it.entry.text).split(' ').next().map(str::to_owned);
    if listed.iter().map(start).eq(headed.iter().map(start)) {
        listed.clear();
    }
    let keys: HashSet<_> = headed.iter().filter_map(|it| it.key.as_deref()).collect();
    let names: HashSet<_> = headed.iter().map(|it| name(&it.entry.text)).collect();
    // The number of an item or a row is no part of its text.
    let lines = blocks.iter().flat_map(|block| match block {
        Block::Table(table) => table.rows.iter().map(|row| row.line).collect(),
        _ => vec![block.line()],
    });
    let has_key = |line: &Line<'_>| {
        let number = line.text.trim_start_matches(['|', ' ']).split(['.', ')', '|']).next();
        number.is_some_and(|number| keys.contains(number.trim()))
    };
    let numbered: HashSet<_> = lines.filter(has_key).map(|line| line.number).collect();
    listed.retain(|Scenario { entry, key, .. }| {
        let is_keyed =
            key.as_deref().map_or(numbered.contains(&entry.line), |it| keys.contains(it));
        let texts = [&*entry.text, before_note(&entry.text)];
        !is_keyed && !texts.iter().any(|text| names.contains(&name(text)))
    });
}

/// The lines of the sections `headed`, of the headings that group them, and of prose around them.
fn lines_of_headed(blocks: &[Block<'_>], headed: &[Section<'_, '_>]) -> HashSet<u32> {
    let mut lines = HashSet::new();
    for Section { heading, body } in headed {
        let last = body.last().map_or(heading.line, Block::last_line);
        lines.extend(heading.line.number..=last.number);
    }
    let holds_one = |body: &[Block<'_>]| body.iter().any(|it| lines.contains(&it.line().number));
    let groups: Vec<_> = sections(blocks).filter(|it| holds_one(it.body)).collect();
    lines.extend(groups.iter().map(|group| group.heading.line.number));
    lines.extend(blocks.iter().filter_map(|block| match block {
        Block::Prose(line) | Block::Fenced(line) => {
            let first = line.text.trim_start().split([' ', ':']).next();
            (first != Some("Scenario")).then_some(line.number)
        }
        _ => None,
    }));
    lines
}

/// What a scenario is called, without its number and any remark or link.
fn name(text: &str) -> String {
    let text = numbered(text).map_or(text, |(_, rest)| rest);
    let mut pieces = text.split(['—', ']']).map(folded);
    pieces.find(|piece| !piece.is_empty()).unwrap_or_default()
}

/// The layer flow, a section that stands for it, or the one line of a compact scenario.
fn flow(body: &[Block<'_>]) -> Option<Entry> {
    let topics = [Topic::LayerFlow, Topic::OtherFlow];
    let section = topics.into_iter().find_map(|topic| {
        sections(body).find(|section| Topic::of(&section.heading) == Some(topic))
    });
    let mut entry = match section {
        Some(Section { heading, body }) => Entry::new(&outline(body)?, heading.line),
        None => topics
            .into_iter()
            .find_map(|topic| values_of(body, topic).into_iter().next())
            .or_else(|| compact_flow(body))?,
    };
    entry.text = shortened(&entry.text, FLOW_CHARS).into_owned();
    Some(entry)
}

/// The layers of a flow in order, or else its text without the drawing.
fn outline(body: &[Block<'_>]) -> Option<String> {
    let layers: Vec<_> = sections(body).map(|layer| layer.heading.title).collect();
    if !layers.is_empty() {
        return Some(layers.join(" → "));
    }
    let lines = body.iter().map(|block| block.line().text.trim()).filter(|text| !is_fence(text));
    let text = lines.collect::<Vec<_>>().join(" ").replace(|c| matches!(c, '─'..='╿'), " ");
    text.contains(char::is_alphanumeric).then_some(text)
}

fn compact_flow(body: &[Block<'_>]) -> Option<Entry> {
    body.first().filter(|first| first.line().text.contains("Compact trace"))?;
    let is_flow = |block: &&Block<'_>| matches!(block, Block::Prose(line) if has_arrow(line.text));
    let block = body.iter().skip(1).find(is_flow)?;
    Some(Entry::new(&text_of(block)?, block.line()))
}

fn has_arrow(text: &str) -> bool {
    text.contains('→') || text.contains(" -> ")
}

/// The chains after a label such as `Mapping:`. An arrow elsewhere may be a call or a result.
pub(super) fn transformations(body: &[Block<'_>]) -> Vec<Entry> {
    let mut chains = values_of(body, Topic::Transformations);
    chains.extend(drawn_chains(body));
    chains.sort_by_key(|chain| chain.line);
    chains.retain(|chain| has_arrow(&chain.text));
    chains.iter_mut().for_each(|chain| chain.text.retain(|c| c != '`'));
    chains
}

/// The lines of code or prose that follow a bare label such as `Mapping:`.
fn drawn_chains(body: &[Block<'_>]) -> Vec<Entry> {
    let mut chains: Vec<Entry> = Vec::new();
    // The last label, and whether items have come since: then only what is indented is its own.
    let mut open = None;
    for block in body {
        let line = block.line();
        let text = if let Block::Item(item) = block { item.text } else { line.text.trim() };
        let label = labelled(text).filter(|_| !line.is_fenced);
        if label.is_some_and(|(key, value)| {
            value.is_empty() && Topic::named(key) == Some(Topic::Transformations)
        }) {
            open = Some((line, false));
            continue;
        }
        let Some((above, has_items)) = open else { continue };
        let is_indented = line.indent() > above.indent() || line.is_blank();
        match block {
            Block::Item(_) if is_indented => open = Some((above, true)),
            _ if has_items && !is_indented => open = None,
            Block::Fenced(_) | Block::Prose(_)
                if line.is_fenced || (label.is_none() && has_arrow(text)) =>
            {
                match chains.last_mut().filter(|last| last.line > above.number) {
                    Some(last) if text.starts_with('→') || text.starts_with("-> ") => {
                        last.append(" ", text)
                    }
                    _ if line.is_blank() || is_fence(text) => {}
                    _ => chains.push(Entry::new(text, line)),
                }
            }
            _ => open = None,
        }
    }
    chains
}
