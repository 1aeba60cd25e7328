//! Design decisions, as rows of a table, bullets, or sections of their own.

use crate::markdown::{Field, Heading};
use crate::prose::{
    Block, Passage, Topic, entries, folded, is_named, labelled, parts, rows, subsections,
};

const DECISION: &str = "decision|choice|결정";
const TIER: &str = "tier|switching cost";

pub(crate) struct DesignDecision {
    pub(crate) passage: Passage,
    pub(crate) tier: Option<String>,
}

#[derive(Clone, Copy)]
enum Holds {
    One,
    Many,
}

pub(super) fn decisions(blocks: &[Block<'_>]) -> Vec<DesignDecision> {
    let classify = |heading: &Heading<'_>, _| {
        let many = || (Topic::of(heading) == Some(Topic::Decisions)).then_some(Holds::Many);
        titles_one(heading.title).then_some(Holds::One).or_else(many)
    };
    let mut decisions = Vec::new();
    for part in parts(blocks, classify) {
        match (part.kind, part.heading) {
            (Some(Holds::One), Some(heading)) => decisions.push(titled(heading, part.body)),
            (Some(Holds::Many), _) => decisions.extend(subsections(part.body).flat_map(listed)),
            _ => {}
        }
    }
    decisions.retain(|decision| decision.passage.says_something());
    decisions
}

/// Whether `title` is like `Auto-Decision: <title>` or `AD-1: <title>`.
fn titles_one(title: &str) -> bool {
    let Some((label, _)) = title.split_once([':', '—']).filter(|(_, rest)| !rest.is_empty())
    else {
        return false;
    };
    let label = folded(label);
    let name = label.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    matches!(name, "ad" | "adr" | "decision" | "auto decision" | "architecture decision")
}

fn titled(heading: Heading<'_>, body: &[Block<'_>]) -> DesignDecision {
    let field = |names| {
        body.iter().filter_map(Passage::of_text).find_map(|mut line| {
            line.text = labelled(&line.text).filter(|(key, _)| is_named(key, names))?.1.to_owned();
            Some(line)
        })
    };
    let mut passage = Passage::of_heading(heading);
    if let Some(choice) = field(DECISION).filter(|choice| !choice.text.is_empty()) {
        passage.append(" — ", choice);
    } else {
        let details = entries(body).into_iter().filter(|it| Field::parse(&it.text).is_none());
        details.for_each(|detail| passage.append(" — ", detail));
    }
    DesignDecision { passage, tier: field(TIER).and_then(|cost| first_word(&cost.text)) }
}

fn listed(group: &[Block<'_>]) -> Vec<DesignDecision> {
    let tables: Vec<_> = group.iter().filter_map(Block::as_table).collect();
    if let [Block::Heading(heading), body @ ..] = group
        && tables.iter().all(|table| table.column(DECISION).is_none())
    {
        return vec![titled(*heading, body)];
    }
    // Prose above a list of decisions only introduces it.
    if tables.is_empty() && group.iter().any(|block| block.as_item().is_some()) {
        return entries(group)
            .into_iter()
            .map(|passage| DesignDecision { passage, tier: None })
            .collect();
    }
    let of_tables = tables.into_iter().flat_map(|table| {
        let tier = table.column(TIER);
        rows(table).map(move |(passage, row)| DesignDecision {
            passage,
            tier: tier.and_then(|tier| first_word(row.cell(tier))),
        })
    });
    of_tables.collect()
}

fn first_word(text: &str) -> Option<String> {
    let is_gap = |c: char| !c.is_alphanumeric();
    text.split(is_gap).find(|word| !word.is_empty()).map(str::to_lowercase)
}
