//! Design decisions, as rows of a table, bullets, or sections of their own.

use super::entries::{Entry, entries, rows, subsections, text_of};
use super::topic::{Topic, column, folded, is_named, labelled, parts};
use crate::markdown::{Block, Field, Heading};

const DECISION: &str = "decision|choice|결정";
const TIER: &str = "tier|switching cost";

pub(crate) struct Decision {
    pub(crate) entry: Entry,
    pub(crate) tier: Option<String>,
}

#[derive(Clone, Copy)]
enum Holds {
    One,
    Many,
}

pub(super) fn decisions(blocks: &[Block<'_>]) -> Vec<Decision> {
    let classify = |heading: &Heading<'_>| match Topic::of(heading) {
        _ if titles_one(heading.title) => Some(Holds::One),
        topic => (topic == Some(Topic::Decisions)).then_some(Holds::Many),
    };
    let mut decisions = Vec::new();
    for part in parts(blocks, classify) {
        match (part.kind, part.heading) {
            (Some(Holds::One), Some(heading)) => decisions.push(titled(heading, part.body)),
            (Some(Holds::Many), _) => decisions.extend(subsections(part.body).flat_map(listed)),
            _ => {}
        }
    }
    decisions.retain(|decision| decision.entry.says_something());
    decisions
}

/// Whether `title` is like `Auto-Decision: <title>` or `AD-1: <title>`.
pub(super) fn titles_one(title: &str) -> bool {
    let Some((label, _)) = title.split_once([':', '—']).filter(|(_, rest)| !rest.is_empty())
    else {
        return false;
    };
    let label = folded(label);
    let name = label.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    matches!(name, "ad" | "adr" | "decision" | "auto decision" | "architecture decision")
}

fn titled(heading: Heading<'_>, body: &[Block<'_>]) -> Decision {
    let field = |names| {
        body.iter().filter_map(text_of).find_map(|text| {
            labelled(&text).filter(|(key, _)| is_named(key, names)).map(|(_, it)| it.to_owned())
        })
    };
    let mut entry = Entry::new(heading.title, heading.line);
    if let Some(choice) = field(DECISION).filter(|choice| !choice.is_empty()) {
        entry.append(" — ", &choice);
    } else {
        let details = entries(body).into_iter().filter(|it| Field::parse(&it.text).is_none());
        details.for_each(|detail| entry.append(" — ", &detail.text));
    }
    Decision { entry, tier: field(TIER).and_then(|cost| first_word(&cost)) }
}

fn listed(group: &[Block<'_>]) -> Vec<Decision> {
    let tables = || {
        group.iter().filter_map(|block| match block {
            Block::Table(table) => Some(table),
            _ => None,
        })
    };
    match group {
        [Block::Heading(heading), body @ ..]
            if tables().all(|table| column(&table.header, DECISION).is_none()) =>
        {
            vec![titled(*heading, body)]
        }
        _ if tables().next().is_some() => tables()
            .flat_map(|table| {
                let tier = column(&table.header, TIER);
                rows(table).map(move |(entry, row)| Decision {
                    entry,
                    tier: tier.and_then(|tier| first_word(row.cell(tier))),
                })
            })
            .collect(),
        // Prose above a list of decisions only introduces it.
        _ if group.iter().any(|block| matches!(block, Block::Item(_))) => {
            entries(group).into_iter().map(|entry| Decision { entry, tier: None }).collect()
        }
        _ => Vec::new(),
    }
}

fn first_word(text: &str) -> Option<String> {
    let is_gap = |c: char| !c.is_alphanumeric();
    text.split(is_gap).find(|word| !word.is_empty()).map(str::to_lowercase)
}
