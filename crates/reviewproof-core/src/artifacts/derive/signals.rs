//! Risk signals: the Git facts around the caller's judgement.

use super::Derived;
use crate::artifacts::{
    ArtifactKind, RiskSignals, RiskSignalsSchema, Signal, SignalProducer, SignalSource,
    SignalSourceKind, Signals, shared, signals,
};
use crate::faults::Faults;
use crate::git::revision::RangeText;
use crate::git::{GitFacts, Renames, resolve_commit, resolve_range};
use crate::json::read_lenient;
use crate::{Document, Report, Result, Warnings};

/// What only the implementer can say about a change.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SignalJudgement<'a> {
    /// What it touches; at first, all `unknown`.
    pub signals: Signals,
    /// Whether the canonical documentation may need to follow. Unless given, it may, except when the
    /// signal `documentation_examples` is `none`.
    pub canonical_docs_may_be_affected: Option<bool>,
    /// Whether messages to end users may have changed. Unless given, they may, except when the signal
    /// `diagnostics` is `none`.
    pub end_user_diagnostics_may_be_affected: Option<bool>,
    /// The file that the signals come from.
    pub source_path: Option<String>,
    /// What it says, in short.
    pub source_summary: Option<String>,
    /// Free text.
    pub notes: Option<String>,
    /// The value of `contract_example_discipline`, as JSON.
    pub contract_example_discipline: Option<&'a Document>,
}

/// Writes risk signals for `range`, which is `BASE..HEAD` or `BASE...HEAD`, at the checked-out commit.
pub fn derive_risk_signals(
    git: &dyn GitFacts,
    range: &str,
    judgement: &SignalJudgement<'_>,
) -> Result<Report<Derived<RiskSignals>>> {
    Faults::collect(Warnings::Report, |faults| {
        let Some(text) = RangeText::parse(range).filter(|text| text.head == "HEAD") else {
            return Err(shared::invalid_range(range, signals::RANGE_FORMS).input("range").into());
        };
        let commits = resolve_range(git, range)?;
        let discipline = judgement.contract_example_discipline.map(|document| {
            let source = document.open("contract_example_discipline", faults);
            read_lenient(source, |json| {
                Ok(json.root_object().and_then(|root| root.closed(signals::read_discipline)?))
            })
        });
        let contract_example_discipline =
            discipline.transpose()?.flatten().filter(|_| faults.count() == 0);
        let signals = judgement.signals;
        let artifact = RiskSignals {
            schema: RiskSignalsSchema::V1,
            producer: SignalProducer::PlaySubagentExecution,
            evidence_source: SignalSource {
                kind: SignalSourceKind::ExecutorTerminalHandoff,
                path: judgement.source_path.clone(),
                summary: judgement.source_summary.clone(),
            },
            reviewed_base_ref: text.base.to_owned(),
            reviewed_base_sha: resolve_commit(git, text.base)?,
            reviewed_head_sha: commits.head.clone(),
            reviewed_range: range.to_owned(),
            changed_files: git
                .changed_files(&commits, Renames::Configured)?
                .iter()
                .map(|file| file.path.clone())
                .collect(),
            signals,
            canonical_docs_may_be_affected: judgement
                .canonical_docs_may_be_affected
                .unwrap_or(signals.documentation_examples != Signal::None),
            end_user_diagnostics_may_be_affected: judgement
                .end_user_diagnostics_may_be_affected
                .unwrap_or(signals.diagnostics != Signal::None),
            notes: judgement.notes.clone(),
            contract_example_discipline,
        };
        let derived = Derived::new(git, ArtifactKind::RiskSignals, &commits.head, artifact)?;
        signals::check(git, faults, &derived.document(), &commits.head, range)?;
        Ok(Some(derived))
    })
}
