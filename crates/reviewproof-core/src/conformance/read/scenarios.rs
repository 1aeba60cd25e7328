//! Scenarios, with the flow and the transformations of each.

use super::entries::{Entry, entries, text_of, values_of};
use super::topic::{Topic, about, folded, labelled};
use crate::markdown::{Block, Heading, Section, sections};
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
    pub(super) fn read(Section { heading, body }: Section<'_, '_>) -> Self {
        Self {
            entry: Entry::new(heading.title, heading.line),
            key: numbered(heading.title).map(|(key, _)| key),
            flow: flow(body),
            transformations: transformations(body),
        }
    }

    /// The scenarios of a document that only lists them.
    pub(super) fn listed(blocks: &[Block<'_>]) -> Vec<Self> {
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
    let is_fence = |text: &&str| text.starts_with("```") || text.starts_with("~~~");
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
    chains.retain(|chain| has_arrow(&chain.text));
    chains.iter_mut().for_each(|chain| chain.text.retain(|c| c != '`'));
    chains
}
