//! A spec or a trace. Their templates share sections, and real files mix them, so one reader has both.

use super::containers::unpacked;
use super::decisions::{Decision, decisions};
use super::entries::{Entry, entries, values_of};
use super::fences::{unclosed_fence, without_false_fences};
use super::labels::{Genre, is_marked, with_labels_as_headings};
use super::paths::{cited_files, mapped_files};
use super::planned_tests::{TestEntry, planned_tests};
use super::required::{Paragraphs, footer, required};
use super::scenarios::{Scenario, scenario_sections, transformations};
use super::sections::by_topic;
use super::topic::{Topic, about, column, folded, is_named, parts};
use super::unread::{self, Unread};
use crate::document::with_line_feeds;
use crate::markdown::{Block, Heading, blocks};

pub(crate) struct Design {
    pub(crate) criteria: Vec<Entry>,
    pub(crate) tasks: Vec<Entry>,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) trade_offs: Vec<Entry>,
    pub(crate) scenarios: Vec<Scenario>,
    /// The transformations that stand outside every scenario.
    pub(crate) transformations: Vec<Entry>,
    /// Each with the index of the scenario that it stands in.
    pub(crate) tests: Vec<(TestEntry, Option<usize>)>,
    pub(crate) mapped_files: Vec<Entry>,
    pub(crate) cited_files: Vec<Entry>,
    pub(crate) endpoints: Vec<Entry>,
    pub(crate) deviations: Vec<Entry>,
    pub(crate) unclosed_fence: Option<Unread>,
    /// What gives no item, if this is a spec.
    pub(crate) unread: Vec<Unread>,
}

impl Design {
    pub(crate) fn parse(text: &str) -> Self {
        let text = without_false_fences(&with_line_feeds(text));
        let blocks = without_indices(&unpacked(blocks(&text)));
        let listed = |topic| about(&blocks, topic).flat_map(|part| entries(part.body)).collect();
        let labelled = with_labels_as_headings(without_design_constraints(&blocks), Genre::Spec);
        let scopes = by_topic(&labelled, Topic::sets_scope);
        let footer = footer(&scopes);
        let asked = |topic| {
            let parts = scopes.iter().filter(|part| part.kind == Some(topic));
            parts.flat_map(|part| required(part, footer, Paragraphs::Count)).collect()
        };

        let sections = scenario_sections(&blocks);
        let scenario_at = |line: u32| {
            let index =
                sections.partition_point(|it| it.heading.line.number < line).checked_sub(1)?;
            (line <= sections[index].body.last()?.last_line().number).then_some(index)
        };
        let mut loose = transformations(&blocks);
        loose.retain(|chain| scenario_at(chain.line).is_none());
        let tests = planned_tests(&blocks).into_iter().map(|test| {
            let scenario = scenario_at(test.name.line);
            (test, scenario)
        });
        Self {
            criteria: asked(Topic::Criteria),
            tasks: asked(Topic::Tasks),
            decisions: decisions(&blocks),
            trade_offs: trade_offs(&blocks),
            scenarios: Scenario::all(&blocks, &sections),
            transformations: loose,
            tests: tests.collect(),
            mapped_files: mapped_files(&blocks),
            cited_files: cited_files(&blocks),
            endpoints: endpoints(&blocks),
            deviations: listed(Topic::Deviations),
            unclosed_fence: unclosed_fence(&text).map(Unread::Fence),
            unread: unread::in_spec(&scopes),
        }
    }
}

/// `blocks` without the bodies of the sections that only repeat or record the others.
fn without_indices<'a>(blocks: &[Block<'a>]) -> Vec<Block<'a>> {
    let classify = |heading: &_| Topic::of(heading).filter(|topic| *topic == Topic::Index);
    let mut kept = Vec::with_capacity(blocks.len());
    for part in parts(blocks, classify) {
        kept.extend(part.heading.map(Block::Heading));
        // Rarely, scenarios are a level deeper than usual, and so fall under a table of contents.
        let is_history = part.heading.is_some_and(|it| it.title.to_lowercase().contains("delta"));
        let is_own = |block: &&Block<'_>| {
            part.kind.is_some() && (is_history || !matches!(block, Block::Heading(_)))
        };
        kept.extend(part.body.iter().skip_while(is_own).cloned());
    }
    kept
}

/// `blocks` without the titles that announce constraints within the architecture, where they
/// describe a schema or a decision and ask for nothing.
fn without_design_constraints<'a>(blocks: &[Block<'a>]) -> Vec<Block<'a>> {
    let is_design = |heading: &Heading<'_>| match Topic::of(heading) {
        Some(topic) if topic.sets_scope() => Some(false),
        topic => {
            let is_known =
                topic == Some(Topic::Decisions) || is_named(heading.title, "architecture");
            (is_known && heading.level > 1).then_some(true)
        }
    };
    let names_them = |text: &str| folded(text).ends_with("constraints");
    let is_label =
        |text: &str| is_named(text, "constraint") || (is_marked(text) && names_them(text));
    let mut kept = Vec::with_capacity(blocks.len());
    for part in parts(blocks, is_design) {
        kept.extend(part.heading.map(Block::Heading));
        kept.extend(part.body.iter().filter_map(|block| match block {
            _ if part.kind != Some(true) => Some(block.clone()),
            Block::Heading(it) if names_them(it.title) => {
                Some(Block::Heading(Heading { title: "", ..*it }))
            }
            Block::Item(item) if is_label(item.text) => None,
            Block::Prose(line) if is_label(line.text) => None,
            _ => Some(block.clone()),
        }));
    }
    kept
}

/// The entries of a section on trade-offs, and what is labelled as one elsewhere.
fn trade_offs(blocks: &[Block<'_>]) -> Vec<Entry> {
    let classify = |heading: &_| Topic::of(heading).filter(|topic| *topic == Topic::TradeOffs);
    let found = parts(blocks, classify).into_iter().flat_map(|part| match part.kind {
        Some(_) => entries(part.body),
        None => values_of(part.body, Topic::TradeOffs),
    });
    found.collect()
}

fn endpoints(blocks: &[Block<'_>]) -> Vec<Entry> {
    let mut paths = Vec::new();
    for block in about(blocks, Topic::Endpoints).flat_map(|part| part.body) {
        if let Block::Table(table) = block
            && let Some(column) = column(&table.header, "path|endpoint|route")
        {
            let cells = table.rows.iter().map(|row| (row.cell(column).trim_matches('`'), row.line));
            paths.extend(cells.map(|(path, line)| Entry::new(path, line)));
        }
    }
    paths.retain(Entry::says_something);
    paths
}
