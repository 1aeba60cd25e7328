//! Writing a validation file.

use std::collections::BTreeMap;
use std::ops::Range;

use jiff::Timestamp;

use super::{Validation, counts};
use crate::assessment::fingerprint::NO_ANCHOR;
use crate::assessment::form::push_field;
use crate::assessment::pick::assessment_name;
use crate::assessment::risk::AssessedRisk;
use crate::assessment::risks::Assessment;
use crate::assessment::telemetry::Uuid;
use crate::assessment::verdict::{GroundedVerdict, RiskCounts};
use crate::assessment::workspace::{Checkout, path_of};
use crate::markdown::{code_span, fenced, inline};
use crate::order::Order;
use crate::secrets;

/// The file of a run that has no verdict yet.
pub(in crate::assessment) fn fresh(
    assessment: &Assessment,
    run_id: &Uuid,
    ran_at: Timestamp,
    checkout: &Checkout,
) -> String {
    let feature = assessment.feature.as_ref().unwrap_or(&assessment.id);
    let mut text = format!("# Seezo Validation — {}\n\n", inline(feature));
    push_field(&mut text, "assessment_id", Some(&assessment.id));
    push_field(&mut text, "project_id", assessment.project_id.as_deref());
    push_field(&mut text, "assessment_url", assessment.url.as_deref());
    push_field(&mut text, "assessment_file", Some(&path_of(&assessment_name(&assessment.id))));
    push_field(&mut text, "run_id", Some(&run_id.to_string()));
    push_field(&mut text, "ran_at", Some(&format!("{ran_at:.3}")));
    push_field(&mut text, "workspace", describe(checkout).as_deref());
    text + "\n## Summary\n\n" + &table(RiskCounts::default()) + "\n\n## Verdicts\n"
}

fn describe(checkout: &Checkout) -> Option<String> {
    let facts = [
        ("repo", checkout.remote.as_deref().and_then(secrets::without_credentials)),
        ("branch", checkout.branch.clone()),
        ("commit", checkout.commit.as_ref().map(ToString::to_string)),
        ("dirty", checkout.dirty.map(|dirty| dirty.to_string())),
    ];
    let known: Vec<_> =
        facts.into_iter().filter_map(|(key, value)| Some(format!("{key}: {}", value?))).collect();
    (!known.is_empty()).then(|| format!("{{ {} }}", known.join(", ")))
}

fn table(RiskCounts { pass, fail, unclear, total }: RiskCounts) -> String {
    format!(
        "| Verdict | Count |\n| --- | --- |\n\
         | pass | {pass} |\n| fail | {fail} |\n| unclear | {unclear} |\n| **total** | {total} |"
    )
}

fn block(risk: &AssessedRisk, judgement: &GroundedVerdict, now: Timestamp) -> String {
    let mut text = format!("### {} — {}\n", risk.heading(), judgement.verdict);
    push_field(&mut text, risk.kind.id_key(), Some(&risk.id));
    push_field(&mut text, "severity", risk.severity.as_deref());
    push_field(&mut text, "category", risk.category.as_deref());
    push_field(&mut text, "recorded_at", Some(&format!("{now:.3}")));
    push_field(&mut text, "risk_digest", Some(&risk.digest()));
    let fingerprints = Some(judgement.fingerprints.join(" ")).filter(|it| !it.is_empty());
    push_field(&mut text, "fingerprints", fingerprints.as_deref());
    if judgement.anchors.iter().any(|anchor| anchor != NO_ANCHOR) {
        push_field(&mut text, "anchors", Some(&judgement.anchors.join(" ")));
    }
    push_field(&mut text, "rationale", judgement.rationale.as_deref());
    text +=
        if judgement.evidence.is_empty() { "- **evidence**: none\n" } else { "- **evidence**:\n" };
    for evidence in &judgement.evidence {
        let lines = evidence.lines.map(|lines| format!(":L{}-L{}", lines.start(), lines.end()));
        let pointer = code_span(&format!("{}{}", evidence.path, lines.unwrap_or_default()));
        text.extend(["  - ", &pointer, "\n"]);
        for line in evidence.quote.iter().map(|quote| fenced("", quote)).collect::<String>().lines()
        {
            text.extend([if line.is_empty() { "" } else { "    " }, line, "\n"]);
        }
    }
    push_field(&mut text, "gap", judgement.gap.as_deref());
    text
}

/// Text that takes the place of some bytes.
enum Replacement {
    /// Within a paragraph or a table.
    Lines(Range<usize>, String),
    /// Set off by blank lines.
    Apart(Range<usize>, String),
}

impl Validation<'_> {
    /// The file with `run_id` in its header.
    pub(in crate::assessment) fn with_run_id(&self, run_id: &Uuid) -> String {
        let (place, field) = (self.run_field.clone(), format!("- **run_id**: {run_id}"));
        let is_new = self.page.text[place.clone()].trim().is_empty();
        self.edited(vec![Replacement::Lines(
            place,
            if is_new { format!("\n{field}\n\n") } else { field },
        )])
    }

    /// The file with each of `new` as the one verdict on the risk at its position, and the counts to match.
    /// If that `completes` the run, the header says when.
    pub(in crate::assessment) fn with_verdicts(
        &self,
        assessment: &Assessment,
        new: &BTreeMap<usize, &GroundedVerdict>,
        now: Timestamp,
        completes: bool,
    ) -> String {
        let mut judgements = self.judgements(assessment);
        new.iter().for_each(|(position, judgement)| judgements[*position] = Some(judgement));
        let table = table(counts(&judgements));
        let at = |offset: usize| offset..offset;
        let summary = match (&self.table, &self.summary_part) {
            (Some(old), _) => Replacement::Lines(old.span.clone(), table),
            (None, Some(part)) => Replacement::Apart(at(part.end), table + "\n"),
            (None, None) => {
                Replacement::Apart(at(self.header_end), format!("## Summary\n\n{table}\n"))
            }
        };

        let mut edits = vec![summary];
        if completes && self.run_id.is_some() {
            let field = format!("\n- **completed_at**: {now:.3}");
            edits.push(Replacement::Lines(at(self.run_field.end), field));
        }
        let last = self.blocks.last().map(|block| &block.span).or(self.verdicts_part.as_ref());
        let end = last.map_or(self.page.text.len(), |last| last.end);
        edits.extend(
            last.is_none().then(|| Replacement::Apart(at(end), "## Verdicts\n".to_owned())),
        );
        for (&position, judgement) in new {
            let mut old = self.blocks.iter().filter(|block| block.risk == Some(position));
            let before_later = || {
                let later = self.blocks.iter().find(|block| block.risk > Some(position));
                at(later.map_or(end, |later| later.span.start))
            };
            let place = old.next().map_or_else(before_later, |old| old.span.clone());
            edits.push(Replacement::Apart(
                place,
                block(&assessment.risks[position], judgement, now),
            ));
            edits.extend(old.map(|repeat| Replacement::Lines(repeat.span.clone(), String::new())));
        }
        self.edited(edits)
    }

    /// The text after `edits`, which do not overlap, with the line ends that it had.
    fn edited(&self, mut edits: Vec<Replacement>) -> String {
        let old = self.page.text;
        let ending =
            if old.find('\n').is_some_and(|at| old[..at].ends_with('\r')) { "\r\n" } else { "\n" };
        edits.order_by_key(|(Replacement::Lines(place, _) | Replacement::Apart(place, _))| {
            (place.start, place.end)
        });
        let (mut new, mut copied) = (String::with_capacity(old.len()), 0);
        for edit in &edits {
            let (Replacement::Lines(place, text) | Replacement::Apart(place, text)) = edit;
            let is_part = matches!(edit, Replacement::Apart(..));
            new += &old[copied..place.start];
            if is_part && !new.is_empty() {
                new.truncate(new.trim_end_matches(['\r', '\n']).len());
                new.extend([ending, ending]);
            }
            new += &text.replace('\n', ending);
            if is_part && place.end < old.len() {
                new += ending;
            }
            copied = place.end;
        }
        new + &old[copied..]
    }
}
