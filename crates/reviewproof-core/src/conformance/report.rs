//! The report in Markdown. Everything that a user wrote goes through `inline`.

use super::{
    ConformanceResult, ConformanceVerdict, Dimension, DimensionMark, DimensionScore, Gap,
    IssueStatement, ItemStatus, JudgedItem,
};
use crate::citation::Citation;
use crate::text::{counted, shortened};
use crate::{markdown, secrets};

/// An unread entry can fill pages. The report gives its start, and its place leads to the rest.
const SHOWN_CHARS: usize = 300;
const WITHDRAWN: &str = "deleted or rewritten by this change";
const MET: &str = "✅";
const PARTIAL: &str = "⚠️";
const UNMET: &str = "❌";

pub(super) fn markdown(
    result: &ConformanceResult,
    issue: &IssueStatement,
    change: Option<&str>,
) -> String {
    let (title, change) = (inline(&issue.title), inline(change.unwrap_or("the given diff")));
    let ConformanceResult { verdict, alignment, .. } = result;
    let gaps = list(result.gaps.iter().map(gap), "  ");
    let dimensions: String =
        result.dimensions.iter().map(|score| dimension_row(score, result.gaps.len())).collect();
    let items: String = result.items.iter().map(item_row).collect();
    let (dismissed, uncovered, scope) = (dismissed(result), uncovered(result), scope(result));
    let actions = list(actions(result), "");
    format!(
        "## STV Verify Report\n\n\
         ### Issue: {title}\n\n\
         ### PR: {change}\n\n\
         {scope}\
         ### Gap Analysis\n\n\
         - **Gaps Found**:{gaps}\n\
         - **Intent Alignment**: {alignment}\n\n\
         ### Dimensional Assessment\n\n\
         | Dimension | Score | Notes |\n\
         |-----------|-------|-------|\n\
         {dimensions}\n\
         ### Spec Coverage\n\n\
         | Spec Item | Status | Notes |\n\
         |-----------|--------|-------|\n\
         {items}\n\
         {uncovered}\
         {dismissed}\
         ### Verdict: {verdict}\n\n\
         ### Action Required:{actions}\n"
    )
}

fn inline(text: &str) -> String {
    markdown::inline(&secrets::masked(text))
}

fn table_row(cells: [&str; 3]) -> String {
    let cells = cells.map(secrets::masked);
    markdown::table_row(&cells.each_ref().map(|cell| &**cell))
}

/// What follows a colon: bullets on lines of their own, or `None`.
fn list(entries: impl Iterator<Item = String>, indent: &str) -> String {
    let bullets: String = entries.map(|entry| format!("\n{indent}- {entry}")).collect();
    if bullets.is_empty() { " None".to_owned() } else { bullets }
}

/// The section of the texts that count for nothing, each with its place and its reason.
fn dismissed(result: &ConformanceResult) -> String {
    let bullets = result.dismissed.iter().map(|it| {
        // A secret that is cut would not be found.
        let (text, place) = (secrets::masked(&it.text), it.place.describe());
        let fate = if it.withdrawn { format!(", {WITHDRAWN}") } else { String::new() };
        format!("“{}” ({place}{fate}): {}", shortened(&text, SHOWN_CHARS), it.reason)
    });
    section("Dismissed", bullets)
}

fn uncovered(result: &ConformanceResult) -> String {
    section("Changed Files That No Item Covers", result.uncovered_files.iter().cloned())
}

fn scope(result: &ConformanceResult) -> String {
    let Some(left_out) = result.left_out else { return String::new() };
    format!(
        "### Scope: the tasks that this change ticks, and what they name\n\n\
         Other items and texts of the documents, which are not judged: {left_out}\n\n"
    )
}

/// A heading over bullets of plain text, if there are any.
fn section(title: &str, texts: impl Iterator<Item = String>) -> String {
    let bullets: String = texts.map(|text| format!("- {}\n", inline(&text))).collect();
    if bullets.is_empty() { bullets } else { format!("### {title}\n\n{bullets}\n") }
}

fn places(citations: &[Citation]) -> Option<String> {
    let places: Vec<_> = citations.iter().map(ToString::to_string).collect();
    (!places.is_empty()).then(|| places.join(", "))
}

fn gap(gap: &Gap) -> String {
    let [expected, actual, correction] =
        [&gap.expected, &gap.actual, &gap.correction].map(|it| inline(it));
    let places = places(&gap.citations).map(|places| format!(" ({})", inline(&places)));
    format!("`{}`: {expected} → {actual}{} → {correction}", gap.kind, places.unwrap_or_default())
}

fn dimension_row(score: &DimensionScore, gaps: usize) -> String {
    let (name, counts, needs) = match score.dimension {
        Dimension::Completeness => ("Completeness", "requirements covered", "an issue"),
        Dimension::Correctness => ("Correctness", "criteria and scenarios met", "spec.md"),
        Dimension::Coherence => ("Coherence", "design items reflected", "spec.md and trace.md"),
    };
    let counts = format!("{}/{} {counts}", score.met, score.total);
    let (mark, mut notes) = match score.mark {
        DimensionMark::Met => (MET, counts),
        DimensionMark::Partial => (PARTIAL, counts),
        DimensionMark::Unmet => (UNMET, counts),
        DimensionMark::NothingToCheck => ("N/A", "nothing to check".to_owned()),
        DimensionMark::NotApplicable => ("N/A", format!("needs {needs}")),
    };
    if score.dimension == Dimension::Correctness && gaps > 0 {
        notes += &format!("; {} found", counted(gaps, "gap"));
    }
    table_row([name, mark, &notes])
}

fn item_row(JudgedItem { item, judgement }: &JudgedItem) -> String {
    let mark = match judgement.status {
        ItemStatus::Met => MET,
        ItemStatus::Partial => PARTIAL,
        ItemStatus::Unmet => UNMET,
    };
    let notes = [
        Some(format!("{}{}", if item.core { "core " } else { "" }, item.kind)),
        item.withdrawn.then(|| WITHDRAWN.to_owned()),
        judgement.already_satisfied.then(|| "already satisfied".to_owned()),
        judgement.documentation.then(|| "documentation as evidence".to_owned()),
        judgement.note.clone(),
        places(&judgement.citations),
        places(&judgement.removed).map(|places| format!("removed {places}")),
    ];
    let notes: Vec<_> = notes.into_iter().flatten().collect();
    table_row([&item.text, mark, &notes.join("; ")])
}

/// The corrections of the gaps first, then what falls short.
fn actions(result: &ConformanceResult) -> impl Iterator<Item = String> {
    let open = || result.items.iter().filter(|judged| judged.judgement.status != ItemStatus::Met);
    let corrections =
        result.gaps.iter().map(|gap| format!("`{}`: {}", gap.kind, inline(&gap.correction)));
    let omissions = open().map(|JudgedItem { item, judgement }| {
        let state =
            if judgement.status == ItemStatus::Unmet { "missing from" } else { "only partly in" };
        let note = judgement.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
        let (kind, source) = (item.kind, item.place.source);
        inline(&format!("The {kind} “{}” is in the {source} but {state} the PR{note}", item.text))
    });
    let is_buggy = matches!(result.verdict, ConformanceVerdict::Fail | ConformanceVerdict::Partial)
        && open().any(|judged| judged.judgement.suspected_bug);
    let debugging = is_buggy.then(|| "A bug is suspected: switch to `stv:debug`".to_owned());
    corrections.chain(omissions).chain(debugging)
}
