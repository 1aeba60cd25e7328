//! Reading `.seezo/<id>.md`, which a model wrote from a layout that is only recommended.
//!
//! A risk that is overlooked would pass unseen, so whatever may hide one is a fault.

use std::collections::HashSet;

use super::form::{Chapter, FormField, FormText, parts, plain};
use super::overlooked;
use super::regions::{Region, ids, is_risk, looks_like_risk, ranked_block, regions};
use super::risk::{AssessedRisk, REFRESH, RiskKind, split_severity, without_heading};
use crate::document::Source;
use crate::markdown;
use crate::order::Order;
use crate::prose;
use crate::prose::{Block, form_outline, is_nothing};
use crate::text::{listed, quoted};
use crate::{Diagnostic, Result, codes};

/// A finished assessment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Assessment {
    pub(super) id: String,
    pub(super) feature: Option<String>,
    pub(super) project_id: Option<String>,
    pub(super) url: Option<String>,
    /// The risks, then the abuse cases.
    pub(super) risks: Vec<AssessedRisk>,
}

impl Assessment {
    pub(super) fn read(source: Source<'_>, id: &str) -> Result<Option<Self>> {
        let Some(text) = prose::text_of(source)? else { return Ok(None) };
        let (page, faults) = (FormText { source, text: &text }, source.faults.count());
        let blocks = form_outline(&text);
        let parts = parts(&text, &blocks);
        let placed: Vec<_> = parts.iter().zip(regions(&parts)).collect();

        let in_header = |(part, region): &&(&Chapter<'_, '_>, Region)| {
            !matches!(region, Region::List(_) | Region::Failures) && !is_risk(part, *region)
        };
        let header = &parts[..placed.iter().take_while(in_header).count()];
        let stated = stated_states(header);
        if let Some((place, state)) = stated.iter().find(|(_, state)| !is_completed(state)) {
            page.report(place.clone(), unfinished(state));
            return Ok(None);
        }
        page.require_assessment(header, id);
        let listing = placed.iter().rfind(|(_, region)| matches!(region, Region::List(_)));
        let failures = placed.iter().find(|(_, region)| *region == Region::Failures);
        page.require_closed_fences(match (listing, failures) {
            (Some((list, _)), Some((failures, _))) => list.span.end.max(failures.span.start),
            _ => text.len(),
        });

        let mut risks = read_risks(page, &placed);
        if source.faults.count() == faults {
            overlooked::refuse(page, &placed, &risks);
        }
        risks.order_by_key(|risk| risk.kind);
        if risks.is_empty() && stated.is_empty() && source.faults.count() == faults {
            let message = "the assessment has no risks, and does not say that it is completed";
            source.report(Diagnostic::new(codes::ASSESSMENT_UNFINISHED, message).help(REFRESH));
        }
        let field = |key| header.iter().find_map(|part| part.entry(key)?.word());
        Ok((source.faults.count() == faults).then(|| Self {
            id: id.to_owned(),
            feature: feature(&text),
            project_id: field("project_id"),
            url: field("assessment_url"),
            risks,
        }))
    }

    pub(super) fn position(&self, risk_id: &str) -> Option<usize> {
        self.risks.iter().position(|risk| risk.id == risk_id.trim())
    }

    /// The risk whose id the request's field `input` gives.
    pub(super) fn require_risk(&self, input: &'static str, id: &str) -> Result<&AssessedRisk> {
        let position = self.position(id).ok_or_else(|| self.unknown_risk(id).input(input))?;
        Ok(&self.risks[position])
    }

    pub(super) fn unknown_risk(&self, id: &str) -> Diagnostic {
        Diagnostic::new(codes::UNKNOWN_RISK, format!("the assessment has no risk {}", quoted(id)))
            .help(format!("its ids are {}", listed(self.risks.iter().map(|risk| &risk.id))))
    }
}

/// `text` with the `blocks` of further risks: at the end of its list, or else in a new one, which
/// must stand before any failures.
pub(super) fn with_blocks(text: &str, blocks: &str) -> String {
    let outline = form_outline(text);
    let parts = parts(text, &outline);
    let placed: Vec<_> = parts.iter().zip(regions(&parts)).collect();
    let list = placed.iter().rfind(|(_, region)| *region == Region::List(RiskKind::Risk));
    let failures = placed.iter().find(|(_, region)| *region == Region::Failures);
    let (at, heading) = match (list, failures) {
        (Some((last, _)), _) => (last.span.end, ""),
        (None, Some((first, _))) => (first.span.start, "\n## Risks\n"),
        (None, None) => (text.len(), "\n## Risks\n"),
    };
    let gap = if at < text.len() { "\n" } else { "" };
    let added = format!("\n{heading}{blocks}{gap}");
    let added = if text.contains("\r\n") { added.replace('\n', "\r\n") } else { added };
    [text[..at].trim_end(), &added, &text[at..]].concat()
}

/// The name in the first-level heading.
pub(super) fn feature(text: &str) -> Option<String> {
    const LABEL: &str = "Seezo Assessment";

    let title = markdown::lines(text).find_map(|line| line.heading().filter(|it| it.level == 1))?;
    let name = match title.title.split_at_checked(LABEL.len()) {
        Some((label, rest)) if label.eq_ignore_ascii_case(LABEL) => {
            rest.trim_start().trim_start_matches(['—', '–', '-', ':'])
        }
        _ => title.title,
    };
    Some(plain(name)).filter(|name| !name.is_empty())
}

pub(super) fn is_completed(state: &str) -> bool {
    state.trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case("completed")
}

pub(super) fn unfinished(state: &str) -> Diagnostic {
    let message = format!("the assessment is {}, so its risks are not known", quoted(state));
    let fault = Diagnostic::new(codes::ASSESSMENT_UNFINISHED, message).expected("completed");
    fault.actual(state).help("wait for it to finish, or run start-assessment again")
}

pub(super) fn repeated_id(id: &str) -> Diagnostic {
    Diagnostic::new(codes::ASSESSMENT_STALE, format!("two risks have the id {}", quoted(id)))
        .help(REFRESH)
}

/// Every `state` or `Status:` of the header, as a field, a heading or a line of its own.
fn stated_states(header: &[Chapter<'_, '_>]) -> Vec<(std::ops::Range<usize>, String)> {
    let is_decoration = |c: char| !c.is_alphanumeric();
    let lines = header.iter().flat_map(|part| {
        let body = part.body.iter().map(Block::line).filter(|line| !line.is_fenced);
        part.heading.map(|heading| heading.line).into_iter().chain(body)
    });
    let state = |line: markdown::Line<'_>| {
        let (key, value) = line.text.split_once(':')?;
        let key = key.rsplit(['—', '–']).next()?.trim_matches(is_decoration);
        let is_state = ["state", "status"].iter().any(|word| key.eq_ignore_ascii_case(word));
        is_state.then(|| (line.span(), value.trim_matches(is_decoration).to_owned()))
    };
    lines.filter_map(state).collect()
}

fn read_risks(page: FormText<'_>, placed: &[(&Chapter<'_, '_>, Region)]) -> Vec<AssessedRisk> {
    let (mut risks, mut seen) = (Vec::new(), HashSet::new());
    let mut rest = placed;
    while let [(part, region), after @ ..] = rest {
        rest = after;
        let is_deeper = |next: &Chapter<'_, '_>| next.level() > part.level();
        if !is_risk(part, *region) {
            let has_no_blocks = after.first().is_none_or(|(next, _)| !is_deeper(next));
            if matches!(region, Region::List(_)) && has_no_blocks {
                refuse_other_layouts(page, part);
            } else if let Some(block) = ranked_block(part).filter(|_| *region != Region::Failures) {
                page.report(block.line().span(), without_heading());
            }
            continue;
        }
        let is_group = part.entries.is_empty()
            && after.first().is_some_and(|(next, _)| is_deeper(next) && ids(next).next().is_some());
        if is_group {
            continue;
        }
        // A subheading, such as `#### Notes`, is part of its risk.
        let is_own = |(next, _): &&(&Chapter<'_, '_>, Region)| {
            part.level() > 2 && is_deeper(next) && !looks_like_risk(next)
        };
        rest = &after[after.iter().take_while(is_own).count()..];
        let Some(risk) = read_risk(page, part, *region) else { continue };
        if !seen.insert(risk.id.clone()) {
            page.report(part.place(), repeated_id(&risk.id));
        }
        risks.push(risk);
    }
    risks
}

/// A section of risks that has a list or a table in place of headings.
fn refuse_other_layouts(page: FormText<'_>, part: &Chapter<'_, '_>) {
    let says_none = |text: &str| {
        let word = text.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty());
        word.is_none_or(|word| ["no", "none"].contains(&&*word.to_lowercase()))
    };
    let listed = part.body.iter().find(|block| match block {
        Block::Item(item) => !says_none(item.text),
        Block::Table(table) => !table.rows.is_empty(),
        Block::Prose(line) | Block::Fenced(line) => line.text.trim_start().starts_with("##"),
        Block::Heading(_) => false,
    });
    if let Some(block) = listed.or_else(|| ranked_block(part)) {
        page.report(block.line().span(), without_heading());
    }
}

fn read_risk(page: FormText<'_>, part: &Chapter<'_, '_>, region: Region) -> Option<AssessedRisk> {
    let heading = markdown::one_line(part.title());
    let (title, ranking) = split_severity(&heading);
    let (announced, title) = RiskKind::of_title(title);
    let is_abuse_case =
        part.entry("abuse_case_id").is_some() || region == Region::List(RiskKind::AbuseCase);
    let kind = if is_abuse_case { RiskKind::AbuseCase } else { announced };

    // An abuse case may also name the risk that it belongs to.
    let mut own_ids = ids(part).filter(|entry| entry.field.is(kind.id_key()));
    let first = own_ids.next();
    if let Some(stray) = own_ids.next().or(first.filter(|_| part.level() < 2)) {
        page.report(stray.line().span(), without_heading());
        return None;
    }
    let Some(id) = first.and_then(FormField::word) else {
        let message = format!("{} has no `{}`", quoted(title), kind.id_key());
        page.report(part.place(), Diagnostic::new(codes::ASSESSMENT_STALE, message).help(REFRESH));
        return None;
    };
    let label = |key| part.entry(key)?.label();
    let paragraph = |key| part.entry(key)?.paragraph();
    Some(AssessedRisk {
        id,
        kind,
        title: plain(title),
        severity: label("severity").or(ranking.map(plain)),
        category: label("category"),
        rationale: paragraph("rationale"),
        recommended_mitigation: paragraph("recommended_mitigation"),
        hints: part.entry("validation_hints").map(hints).unwrap_or_default(),
    })
}

fn hints(entry: &FormField<'_, '_>) -> Vec<String> {
    let wrapped = match entry.first {
        Block::Item(item) => &item.continuation[..],
        _ => &[],
    };
    let first = wrapped.iter().fold(entry.field.value.to_owned(), |text, it| text + " " + it.text);
    let listed = entry.below.iter().filter_map(|block| match block {
        Block::Item(item) => Some(item.whole_text().into_owned()),
        _ => None,
    });
    let hints = [first].into_iter().chain(listed).map(|hint| markdown::one_line(&hint));
    hints.filter(|hint| !is_nothing(hint)).collect()
}
