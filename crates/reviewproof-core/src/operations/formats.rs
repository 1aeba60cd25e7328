//! The formats of documents, as `schema` lists them.

use schemars::{JsonSchema, Schema};

use super::row::as_read;
use crate::{artifacts, assessment, conformance, findings, issue};

/// A format's name, and the schema of the type that describes it, whose doc comment is the format's
/// description.
pub(super) type Format = (&'static str, fn() -> Schema);

pub(super) const FORMATS: &[Format] = &[
    ("scope-decision", as_read::<artifacts::ScopeDecision>),
    ("provider-scope-evidence", as_read::<artifacts::ProviderEvidence>),
    ("prior-threads", as_read::<artifacts::PriorThreads>),
    ("findings", as_read::<crate::findings_format::FindingsEnvelope>),
    ("review-payload", as_read::<artifacts::ReviewPayload>),
    ("approval-summary", as_read::<artifacts::ApprovalSummary>),
    ("risk-signals", as_read::<artifacts::RiskSignals>),
    ("thread-overrides", as_read::<ThreadOverrides>),
    ("check-findings", findings::findings_schema),
    ("strict-findings", findings::strict_findings_schema),
    ("judge-decisions", as_read::<findings::JudgeReply>),
    ("settings", as_read::<crate::settings::Settings>),
    ("issue-judgement", issue::judgement_schema),
    ("issue-children", issue::children_schema),
    ("conformance-judgement", conformance::judgement_schema),
    ("risk-verdict", assessment::verdict_schema),
];

/// Your judgement of some review threads, for `derive prior-threads`.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "it gives the list a name and a description")]
struct ThreadOverrides(Vec<artifacts::ThreadOverride>);
