//! Merges a judge's decisions. A judge can only drop findings, and one that fails drops none.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ruling::{Ground, Ruling};
use crate::faults::Faults;
use crate::findings::result::{Decision, FindingVerdict};
use crate::json::{Node, Read, malformed};
use crate::reply::read_judgement;
use crate::text::{listed, quoted, shortened};
use crate::{Diagnostic, Document, Error, Result, Warnings, codes};

/// A longer reason is cut, since every finding with its id gets a copy.
const REASON_CHARS: usize = 2000;

/// What a judge replies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct JudgeReply {
    /// One for each finding.
    pub decisions: Vec<JudgeDecision>,
    /// The result in a sentence.
    pub summary: String,
}

/// A judge's decision on the findings with one id.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct JudgeDecision {
    /// The id.
    pub id: String,
    /// In doubt, `valid`.
    pub verdict: FindingVerdict,
    /// Why, in a sentence.
    pub reason: String,
    /// If the brief asks `is-repeat`: true leaves the finding unposted, and false makes it a comment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat: Option<bool>,
}

/// What became of a judge's reply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
            let verdict = object.member("verdict").and_then(exact_verdict);
            let (id, reason) = (object.value("id"), object.value("reason"));
            let repeat = object.optional_value("repeat");
            Some(Self { id: id?, verdict: verdict?, reason: reason?, repeat })
        })?
    }
}

/// A finding is dropped on this word, so no other spelling of it will do.
fn exact_verdict(node: Node<'_>) -> Option<FindingVerdict> {
    let word: &str = node.read()?;
    let verdicts = [FindingVerdict::Valid, FindingVerdict::Invalid];
    let verdict = verdicts.into_iter().find(|verdict| verdict.as_str() == word);
    verdict.or_else(|| malformed(node, word, "`valid` or `invalid`"))
}

/// The reply, or the first thing that is wrong with it.
fn read(reply: &Document) -> Result<JudgeReply> {
    let report = Faults::collect(Warnings::Ignore, |faults| {
        read_judgement(reply.open("decisions", faults), |root| {
            let fields = root.whole_object().and_then(|root| {
                root.open(|object| (object.value("decisions"), object.value("summary")))
            });
            Ok(fields.and_then(|(decisions, summary)| {
                Some(JudgeReply { decisions: decisions?, summary: summary? })
            }))
        })
    })?;
    Error::any(Vec::from_iter(report.diagnostics.first().cloned()))?;
    report.into_result()
}

/// What becomes of a judge that gave no reply. With nothing to judge, that is no failure.
pub(crate) fn silence(
    decisions: &[Decision],
    cause: Option<&str>,
    faults: &Faults,
) -> JudgeOutcome {
    if !decisions.iter().any(Decision::is_valid) {
        return JudgeOutcome::default();
    }
    let cause = cause.map(|cause| format!(": {}", quoted(cause))).unwrap_or_default();
    let fault = Diagnostic::new(codes::JUDGE_FAILED, format!("it gave no reply{cause}"));
    failure(fault.help("run it again"), faults)
}

pub(crate) fn merge(decisions: &mut [Decision], reply: &Document, faults: &Faults) -> JudgeOutcome {
    let reply = match read(reply) {
        Ok(reply) => reply,
        Err(error) => return failure(error.cause().clone(), faults),
    };
    let mut votes: BTreeMap<&str, Votes<'_>> = BTreeMap::new();
    for judged in &reply.decisions {
        let votes = votes.entry(&judged.id).or_default();
        votes.repeat = votes.repeat.into_iter().chain(judged.repeat).min();
        match judged.verdict {
            FindingVerdict::Valid => votes.is_kept = true,
            FindingVerdict::Invalid => votes.objection = votes.objection.or(Some(&judged.reason)),
        }
    }
    let outcome = JudgeOutcome::of(decisions, &votes);
    outcome.warn(faults);
    for decision in decisions.iter_mut().filter(|decision| decision.is_valid()) {
        let Some(votes) = votes.get(&*decision.id) else { continue };
        if let Votes { is_kept: false, objection: Some(reason), .. } = votes {
            let objection = Objection(shortened(reason, REASON_CHARS).into_owned());
            (decision.verdict, decision.code, decision.reason) =
                Ruling::Dropped(Ground::Judged(objection)).into_words();
            (decision.anchor, decision.brief, decision.similar_to) = (None, None, None);
        }
        if let (Some(is_repeat), Some(_)) = (votes.repeat, &decision.similar_to) {
            decision.repeat = is_repeat;
            if !is_repeat {
                decision.similar_to = None;
            }
        }
    }
    outcome
}

/// The reason of a judge that calls a finding invalid, and nowhere valid.
pub(crate) struct Objection(String);

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// All that the judge said of one id.
#[derive(Default)]
struct Votes<'a> {
    is_kept: bool,
    /// Its first reason for calling it invalid.
    objection: Option<&'a str>,
    /// Whether it repeats an earlier comment. One no is enough.
    repeat: Option<bool>,
}

fn failure(cause: Diagnostic, faults: &Faults) -> JudgeOutcome {
    let message = format!("the judge failed, so nothing more is dropped: {}", cause.message);
    faults.report(Diagnostic { message, ..cause.recoded(codes::JUDGE_FAILED) });
    JudgeOutcome { failed: true, ..JudgeOutcome::default() }
}

impl JudgeOutcome {
    fn of(decisions: &[Decision], votes: &BTreeMap<&str, Votes<'_>>) -> Self {
        let known: BTreeSet<_> = decisions.iter().map(|decision| &*decision.id).collect();
        let valid = decisions.iter().filter(|decision| decision.is_valid());
        let missing: BTreeSet<_> = valid
            .map(|decision| &decision.id)
            .filter(|id| !votes.contains_key(id.as_str()))
            .collect();
        let mut outcome =
            Self { missing: missing.into_iter().cloned().collect(), ..Self::default() };
        for (&id, votes) in votes {
            if !known.contains(id) {
                outcome.unknown.push(id.to_owned());
            } else if votes.is_kept && votes.objection.is_some() {
                outcome.conflicting.push(id.to_owned());
            }
        }
        outcome
    }

    fn warn(&self, faults: &Faults) {
        let lapses = [
            (&self.missing, codes::DECISION_MISSING, "left out these findings, so they are kept"),
            (&self.unknown, codes::DECISION_UNKNOWN, "decided on ids that no finding has"),
            (
                &self.conflicting,
                codes::DECISION_CONFLICT,
                "gave these both verdicts, so they are kept",
            ),
        ];
        for (ids, code, what) in lapses.into_iter().filter(|(ids, ..)| !ids.is_empty()) {
            let fault = Diagnostic::new(code, format!("the judge {what}: {}", listed(ids)));
            faults.report(fault.input("decisions").help("ask for one decision for each id"));
        }
    }
}
