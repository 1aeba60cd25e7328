//! Merges a judge's decisions. A judge can only drop findings, and one that fails drops none.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::model::{Decision, FindingVerdict};
use crate::faults::Faults;
use crate::json::{Node, Read, read_lenient};
use crate::text::listed;
use crate::{Diagnostic, Document, Error, Report, Warnings, codes};

/// What a judge replies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct JudgeReply {
    /// One for each finding.
    pub decisions: Vec<JudgeDecision>,
    /// The result in a sentence.
    pub summary: String,
}

/// A judge's decision on the findings with one id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct JudgeDecision {
    /// The id.
    pub id: String,
    /// In doubt, `valid`.
    pub verdict: FindingVerdict,
    /// Why, in a sentence.
    pub reason: String,
}

/// What became of a judge's reply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct JudgeOutcome {
    /// Whether there was no usable reply, so that nothing more was dropped.
    pub failed: bool,
    /// The ids of valid findings that it did not decide on.
    pub missing: Vec<String>,
    /// The ids that it decided on and no finding has.
    pub unknown: Vec<String>,
    /// The ids that it called both valid and invalid.
    pub conflicting: Vec<String>,
}

impl Read<'_> for JudgeDecision {
    fn read(node: Node<'_>) -> Option<Self> {
        node.open(|object| {
            let (id, verdict, reason) =
                (object.value("id"), object.value("verdict"), object.value("reason"));
            Some(Self { id: id?, verdict: verdict?, reason: reason? })
        })?
    }
}

/// The reply, or the first thing that is wrong with it.
fn read(reply: Option<&Document>) -> Result<JudgeReply, Option<Box<Diagnostic>>> {
    let reply = reply.ok_or(None)?;
    let report: Report<_> = Faults::collect(Warnings::Ignore, |faults| {
        read_lenient(reply.open("decisions", faults), |json| {
            let fields = json.root_object().and_then(|root| {
                root.open(|object| (object.value("decisions"), object.value("summary")))
            });
            Ok(fields.and_then(|(decisions, summary)| {
                Some(JudgeReply { decisions: decisions?, summary: summary? })
            }))
        })
    })
    .unwrap_or_else(Error::into_report);
    report.result.ok_or_else(|| report.diagnostics.into_iter().next().map(Box::new))
}

pub(super) fn merge(
    decisions: &mut [Decision],
    reply: Option<&Document>,
    faults: &Faults,
) -> JudgeOutcome {
    let reply = match read(reply) {
        Ok(reply) => reply,
        Err(cause) => {
            let code = codes::JUDGE_FAILED;
            let cause = cause.map_or_else(
                || Diagnostic::new(code, "it gave no reply").help("run it again"),
                |cause| *cause,
            );
            let message =
                format!("the judge failed, so nothing more is dropped: {}", cause.message);
            faults.report(Diagnostic { code, severity: code.severity(), message, ..cause });
            return JudgeOutcome { failed: true, ..JudgeOutcome::default() };
        }
    };
    let with = |verdict| reply.decisions.iter().filter(move |judged| judged.verdict == verdict);
    let kept: BTreeSet<_> = with(FindingVerdict::Valid).map(|judged| &judged.id).collect();
    let dropped: BTreeMap<_, _> =
        with(FindingVerdict::Invalid).rev().map(|judged| (&judged.id, &judged.reason)).collect();
    let known: BTreeSet<_> = decisions.iter().map(|decision| &decision.id).collect();
    let is_decided = |id| kept.contains(id) || dropped.contains_key(id);
    let distinct = |ids: &mut dyn Iterator<Item = &String>| {
        ids.collect::<BTreeSet<_>>().into_iter().cloned().collect()
    };
    let outcome = JudgeOutcome {
        failed: false,
        missing: distinct(
            &mut decisions
                .iter()
                .filter(|decision| decision.is_valid() && !is_decided(&decision.id))
                .map(|decision| &decision.id),
        ),
        unknown: distinct(
            &mut reply.decisions.iter().map(|judged| &judged.id).filter(|id| !known.contains(id)),
        ),
        conflicting: distinct(
            &mut kept.iter().copied().filter(|id| dropped.contains_key(id) && known.contains(id)),
        ),
    };
    for (ids, code, what) in [
        (
            &outcome.missing,
            codes::DECISION_MISSING,
            "did not decide on these findings, which are kept",
        ),
        (&outcome.unknown, codes::DECISION_UNKNOWN, "decided on ids that no finding has"),
        (
            &outcome.conflicting,
            codes::DECISION_CONFLICT,
            "called these findings both valid and invalid, so they are kept",
        ),
    ] {
        if !ids.is_empty() {
            faults.report(
                Diagnostic::new(code, format!("the judge {what}: {}", listed(ids)))
                    .input("decisions")
                    .help("ask for one decision for each id"),
            );
        }
    }
    for decision in
        decisions.iter_mut().filter(|decision| decision.is_valid() && !kept.contains(&decision.id))
    {
        if let Some(reason) = dropped.get(&decision.id) {
            (decision.verdict, decision.code, decision.reason) =
                (FindingVerdict::Invalid, codes::JUDGED_INVALID, (*reason).clone());
            (decision.anchor, decision.brief) = (None, None);
        }
    }
    outcome
}
