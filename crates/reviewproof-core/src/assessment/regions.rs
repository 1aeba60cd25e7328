//! Which parts of an assessment may be risks. In doubt a part is one, and so needs an id.

use std::collections::HashSet;

use super::form::{Chapter, FormField};
use super::risk::{RiskKind, split_severity};
use crate::prose::{Block, has_word};

/// A section with one of these words in its title lists risks.
pub(super) const LIST_WORDS: &str =
    "risks|findings|requirements|threats|vulnerabilities|weaknesses|issues|concerns";
/// The titles of sections that describe the assessment.
const BACKGROUND: &str = "assessment|background|context|details|feature|metadata|next steps|notes|\
    overview|references|scope|source specs|sources|state|status|summary|workspace";
const RISK_KEYS: &str =
    "id|rationale|confidence|severity|validation_hints|recommended_mitigation|mitigation";
const SEVERITIES: &str = "critical|high|medium|moderate|low|info|informational";
const ASSESSMENT_STATES: &str = "initiated|evaluating|completed|failed|timeout";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Region {
    List(RiskKind),
    /// Free text from the server.
    Failures,
    /// A section that is known to be about something else.
    Background,
    Other,
}

/// The region of each part. The failures may hold any heading, so only a list that has not been
/// seen yet ends them.
pub(super) fn regions(parts: &[Chapter<'_, '_>]) -> Vec<Region> {
    let mut seen = HashSet::new();
    let mut region = Region::Other;
    let next = |part: &Chapter<'_, '_>| {
        if part.level() <= 2 && (region == Region::Failures || ids(part).next().is_none()) {
            region = match announced(part) {
                Region::List(kind) if seen.insert(kind) => Region::List(kind),
                _ if region == Region::Failures => region,
                other => other,
            };
        }
        region
    };
    parts.iter().map(next).collect()
}

fn announced(part: &Chapter<'_, '_>) -> Region {
    if part.is_titled("risks") {
        Region::List(RiskKind::Risk)
    } else if part.is_titled("abuse cases") {
        Region::List(RiskKind::AbuseCase)
    } else if part.is_titled("partial failures") {
        Region::Failures
    } else if part.level() == 2 && has_word(part.title(), LIST_WORDS) && !looks_like_risk(part) {
        Region::List(RiskKind::Risk)
    } else if is_background(part) {
        Region::Background
    } else {
        Region::Other
    }
}

pub(super) fn ids<'p, 'b, 'a>(
    part: &'p Chapter<'b, 'a>,
) -> impl Iterator<Item = &'p FormField<'b, 'a>> {
    part.entries.iter().filter(|entry| entry.field.is("risk_id") || entry.field.is("abuse_case_id"))
}

pub(super) fn is_risk(part: &Chapter<'_, '_>, region: Region) -> bool {
    match region {
        Region::Failures => false,
        _ if ids(part).next().is_some() => true,
        Region::List(_) => part.level() > 2,
        Region::Background => part.level() > 2 && looks_like_risk(part),
        Region::Other => {
            (part.level() > 2 && !is_background(part))
                || (part.level() > 1 && looks_like_risk(part))
        }
    }
}

/// Whether `part` has the heading or a field of a risk, wherever it stands.
pub(super) fn looks_like_risk(part: &Chapter<'_, '_>) -> bool {
    let state = part.entry("state").filter(|_| !is_background(part));
    ids(part).next().is_some()
        || RISK_KEYS.split('|').any(|key| part.entry(key).is_some())
        || state.is_some_and(|state| !has_word(state.field.value, ASSESSMENT_STATES))
        || RiskKind::of_title(part.title()).0 == RiskKind::AbuseCase
        || is_ranked(part.title())
}

/// The first line or table of `part` that gives something a severity.
pub(super) fn ranked_block<'b, 'a>(part: &Chapter<'b, 'a>) -> Option<&'b Block<'a>> {
    part.body.iter().find(|block| match block {
        Block::Item(item) => item.field().is_none() && is_ranked(item.text),
        Block::Prose(line) => line.text.starts_with("**") && is_ranked(line.text),
        Block::Table(table) => {
            let has_column = |names| table.header.cells.iter().any(|cell| has_word(cell, names));
            has_column("severity") && has_column("id|title|name|risk|finding|requirement")
        }
        Block::Heading(_) | Block::Fenced(_) => false,
    })
}

/// Whether `text` is like `title (high)`.
pub(super) fn is_ranked(text: &str) -> bool {
    let (_, group) = split_severity(text.trim_end_matches([' ', '*']));
    group.is_some_and(|group| is_one_of(group, SEVERITIES))
}

fn is_background(part: &Chapter<'_, '_>) -> bool {
    let name = part.title().split([':', '(']).next().unwrap_or_default();
    is_one_of(name.trim_matches(|c: char| !c.is_alphabetic()), BACKGROUND)
}

pub(super) fn is_one_of(text: &str, names: &str) -> bool {
    names.split('|').any(|name| name.eq_ignore_ascii_case(text))
}
