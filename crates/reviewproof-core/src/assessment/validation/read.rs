//! Reading a validation file.

use std::collections::{HashMap, HashSet, VecDeque};

use super::pointers::{Texts, read_evidence, without_inner_fences};
use super::{CountTable, Freshness, Validation, VerdictBlock};
use crate::assessment::form::{Chapter, FormField, FormText, parts, plain};
use crate::assessment::risk::{AssessedRisk, RiskKind, split_severity};
use crate::assessment::risks::Assessment;
use crate::assessment::telemetry::TelemetryWorkspace;
use crate::assessment::verdict::{GroundedVerdict, RiskVerdict};
use crate::prose::{Block, Table, form_outline};

/// What may stand between a title and its verdict. The first is ours.
const SEPARATORS: [&str; 5] = ["—", "–", " -- ", " - ", ": "];

impl<'a> Validation<'a> {
    pub(super) fn read(page: FormText<'a>, assessment: &Assessment) -> Option<Self> {
        let before = page.source.faults.count();
        let masked = without_inner_fences(page.text);
        let blocks = form_outline(&masked);
        let parts = parts(page.text, &blocks);
        let header = &parts[..parts.iter().take_while(|part| part.level() < 2).count()];
        page.require_assessment(header, &assessment.id);
        FormText { text: &masked, ..page }.require_closed_fences(masked.len());

        let entry = |key| header.iter().find_map(|part| part.entry(key));
        let titled = |title| {
            parts
                .iter()
                .find(|part| part.level() == 2 && part.is_titled(title) && !is_verdict(part))
        };
        let summary = titled("summary");
        let table = summary.into_iter().flat_map(|part| part.body).find_map(|block| match block {
            Block::Table(table) => read_table(table),
            _ => None,
        });
        let texts = Texts { original: page.text, masked: &masked };
        let header_end = header.last().map_or(0, |part| part.span.end);
        (page.source.faults.count() == before).then(|| Self {
            page,
            run_id: entry("run_id").and_then(|entry| entry.word()?.parse().ok()),
            ran_at: entry("ran_at").and_then(|entry| entry.word()?.parse().ok()),
            is_completed: entry("completed_at").is_some(),
            workspace: entry("workspace").map(read_workspace).unwrap_or_default(),
            blocks: read_blocks(texts, &parts[header.len()..], assessment),
            table,
            run_field: match entry("run_id") {
                Some(entry) => entry.line().span(),
                None => page.text[..header_end].trim_end().len()..header_end,
            },
            header_end,
            summary_part: summary.map(|part| part.span.clone()),
            verdicts_part: titled("verdicts").map(|part| part.span.clone()),
        })
    }
}

/// `{ repo: …, branch: topic, dirty: true }`, with or without quotes.
fn read_workspace(entry: &FormField<'_, '_>) -> TelemetryWorkspace {
    let text = entry.paragraph().unwrap_or_default();
    let inner = text.trim_matches('`').trim_start_matches('{');
    let inner = inner.strip_suffix('}').unwrap_or(inner);
    let value = |name: &str| {
        let mut pairs = inner.split(", ").filter_map(|pair| pair.split_once(": "));
        let (_, value) = pairs.find(|(key, _)| key.trim_matches([' ', '"']) == name)?;
        Some(value.trim_matches([' ', '"', '`'])).filter(|value| *value != "null")
    };
    TelemetryWorkspace::new(value("branch"), value("dirty").and_then(|dirty| dirty.parse().ok()))
}

/// `table`, if it is the one of the counts.
fn read_table(table: &Table<'_>) -> Option<CountTable> {
    let span = table.header.line.start..table.rows.last()?.line.span().end;
    let rows: Vec<_> =
        table.rows.iter().map(|row| (bare(row.cell(0)), bare(row.cell(1)))).collect();
    rows.iter().any(|(name, _)| name == "pass").then_some(CountTable { span, rows })
}

/// A word in lower case, without emphasis or emoji.
fn bare(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}

/// Splits `title — verdict` at its last dash.
fn split_verdict(heading: &str) -> (&str, Option<RiskVerdict>) {
    let mut splits = SEPARATORS.iter().filter_map(|separator| heading.rsplit_once(separator));
    let first = splits.clone().next().map_or(heading, |(title, _)| title);
    let judged = splits.find_map(|(title, word)| Some((title, Some(bare(word).parse().ok()?))));
    judged.unwrap_or((first, None))
}

/// The verdict of the heading or of a `verdict` field, unless the two disagree.
fn verdict(part: &Chapter<'_, '_>) -> Option<RiskVerdict> {
    let (_, headed) = split_verdict(part.title());
    let Some(entry) = part.entry("verdict") else { return headed };
    bare(entry.field.value).parse().ok().filter(|stated| headed.is_none_or(|it| it == *stated))
}

fn id(part: &Chapter<'_, '_>) -> Option<String> {
    part.entry("abuse_case_id").or(part.entry("risk_id"))?.word()
}

fn is_verdict(part: &Chapter<'_, '_>) -> bool {
    let keys = ["risk_id", "abuse_case_id", "verdict", "evidence", "gap"];
    split_verdict(part.title()).1.is_some() || keys.iter().any(|key| part.entry(key).is_some())
}

fn title_key(title: &str) -> String {
    title.to_lowercase().replace(['`', '*'], "")
}

/// A block of ours that is older than `risk_digest` still has the title and the severity.
fn freshness(part: &Chapter<'_, '_>, risk: &AssessedRisk) -> Freshness {
    let has_same_heading = || {
        let (_, title) = RiskKind::of_title(split_verdict(part.title()).0.trim());
        let severity = part.entry("severity").and_then(FormField::label);
        let key = |text: Option<&str>| text.map(title_key);
        title_key(&plain(title)) == title_key(&risk.title)
            && key(severity.as_deref()) == key(risk.severity.as_deref())
    };
    let is_current = match (part.entry("risk_digest"), part.entry("recorded_at")) {
        (Some(digest), _) => digest.word() == Some(risk.digest()),
        (None, Some(_)) => has_same_heading(),
        (None, None) => return Freshness::Unknown,
    };
    if is_current { Freshness::Current } else { Freshness::Stale }
}

/// Matches blocks to risks by id. Those without one take, in order, the risks of their title that
/// no other block has.
fn read_blocks(
    texts: Texts<'_>,
    parts: &[Chapter<'_, '_>],
    assessment: &Assessment,
) -> Vec<VerdictBlock> {
    let parts: Vec<_> = parts.iter().filter(|part| is_verdict(part)).collect();
    let risks = || assessment.risks.iter().enumerate();
    let by_id: HashMap<_, _> = risks().map(|(index, risk)| (&risk.id, index)).collect();
    let claimed: HashSet<_> = parts.iter().filter_map(|part| id(part)).collect();
    let mut by_title: HashMap<_, VecDeque<_>> = HashMap::new();
    let (taken, free): (Vec<_>, Vec<_>) = risks().partition(|(_, risk)| claimed.contains(&risk.id));
    for (index, risk) in free.into_iter().chain(taken) {
        by_title.entry((risk.kind, title_key(&risk.title))).or_default().push_back(index);
    }

    let mut by_heading = |part: &Chapter<'_, '_>| {
        let (kind, title) = RiskKind::of_title(split_verdict(part.title()).0.trim());
        let titles = [title, split_severity(title).0, part.title()];
        let keys = [kind, RiskKind::AbuseCase]
            .into_iter()
            .flat_map(|kind| titles.map(|title| (kind, title_key(&plain(title)))));
        let key = { keys }.find(|key| by_title.contains_key(key))?;
        let namesakes = by_title.get_mut(&key)?;
        // The last stays, so that a block too many shows as a repeat.
        if namesakes.len() > 1 { namesakes.pop_front() } else { namesakes.front().copied() }
    };
    let block = |part: &&Chapter<'_, '_>| {
        let cited = part.entry("evidence").map(|entry| read_evidence(texts, entry));
        let (evidence_lines, evidence) = cited.into_iter().flatten().unzip();
        let paragraph = |key| part.entry(key)?.paragraph();
        let words = |key| {
            paragraph(key).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
        };
        let risk = id(part).map_or_else(|| by_heading(part), |id| by_id.get(&id).copied());
        VerdictBlock {
            risk,
            freshness: risk.map_or(Freshness::Unknown, |it| freshness(part, &assessment.risks[it])),
            judgement: verdict(part).map(|verdict| GroundedVerdict {
                verdict,
                rationale: paragraph("rationale"),
                gap: paragraph("gap"),
                evidence,
                fingerprints: words("fingerprints"),
                anchors: words("anchors"),
            }),
            heading: part.place(),
            evidence_lines,
            recorded_at: part.entry("recorded_at").and_then(|entry| entry.word()?.parse().ok()),
            span: part.span.clone(),
        }
    };
    parts.iter().map(block).collect()
}
