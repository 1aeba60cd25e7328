//! Risk signals: the Git facts around the caller's judgement.

use super::Derived;
use crate::artifacts::{
    ArtifactKind, RiskSignals, RiskSignalsSchema, Signal, SignalProducer, SignalSource,
    SignalSourceKind, Signals, shared, signals,
};
use crate::faults::Faults;
use crate::git::revision::RangeText;
use crate::git::{Renames, resolve_commit, resolve_range};
use crate::json::read_lenient;
use crate::{Host, Input, Report, Result, Warnings};

request! {
    /// Writes risk signals for the checked-out commit. Each signal is `none`, `present` or `unknown`.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct DeriveRiskSignalsRequest {
        /// The revision that the branch will merge into; or the whole range, `BASE..HEAD` or `BASE...HEAD`.
        #[arg(long, value_name = "REV")]
        pub base: String,
    } optional {
        /// Whether behaviour that users see changes.
        #[arg(long, value_name = "SIGNAL")]
        pub user_facing_behavior: Option<Signal>,
        /// Whether examples in the documentation do.
        #[arg(long, value_name = "SIGNAL")]
        pub documentation_examples: Option<Signal>,
        /// Whether error messages or warnings do.
        #[arg(long, value_name = "SIGNAL")]
        pub diagnostics: Option<Signal>,
        /// Whether a promise to others does.
        #[arg(long, value_name = "SIGNAL")]
        pub contract: Option<Signal>,
        /// Whether generated output does.
        #[arg(long, value_name = "SIGNAL")]
        pub generated_output: Option<Signal>,
        /// Whether a governed path does.
        #[arg(long, value_name = "SIGNAL")]
        pub governance_path: Option<Signal>,
        /// The default is true, unless `documentation_examples` is `none`.
        #[arg(long, value_name = "BOOL")]
        pub canonical_docs_may_be_affected: Option<bool>,
        /// The default is true, unless `diagnostics` is `none`.
        #[arg(long, value_name = "BOOL")]
        pub end_user_diagnostics_may_be_affected: Option<bool>,
        /// The file that the signals come from, counted from the root.
        #[arg(long, value_name = "PATH")]
        pub source_path: Option<String>,
        /// What that file says, in short.
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        pub source_summary: Option<String>,
        /// Free text.
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        pub notes: Option<String>,
        /// The value of the artifact's `contract_example_discipline`.
        #[arg(long, value_name = "FILE")]
        pub contract_example_discipline: Option<Input>,
        /// Save it under its canonical name in `.ephemeral/`.
        #[arg(long)]
        pub write: bool,
    }
}

/// Runs `derive-risk-signals`.
pub fn derive_risk_signals(
    request: &DeriveRiskSignalsRequest,
    host: &dyn Host,
) -> Result<Report<Derived<RiskSignals>>> {
    const DISCIPLINE: &str = "contract_example_discipline";

    let discipline = host.read_optional(DISCIPLINE, &request.contract_example_discipline)?;
    let (git, base) = (host.git()?, &request.base);
    let range = &if base.contains("..") { base.clone() } else { format!("{base}...HEAD") };
    let report = Faults::collect(Warnings::Report, |faults| {
        let Some(text) = RangeText::parse(range).filter(|text| text.head == "HEAD") else {
            return Err(shared::invalid_range(range, signals::RANGE_FORMS).input("range").into());
        };
        let commits = resolve_range(git, range)?;
        let discipline = discipline.map(|document| {
            read_lenient(document.open(DISCIPLINE, faults), |json| {
                Ok(json.root_object().and_then(|root| root.closed(signals::read_discipline)?))
            })
        });
        let discipline = discipline.transpose()?.flatten();
        // Its faults would be reported again, in the artifact.
        let contract_example_discipline = if faults.count() == 0 { discipline } else { None };
        let signals = Signals {
            user_facing_behavior: request.user_facing_behavior.unwrap_or_default(),
            documentation_examples: request.documentation_examples.unwrap_or_default(),
            diagnostics: request.diagnostics.unwrap_or_default(),
            contract: request.contract.unwrap_or_default(),
            generated_output: request.generated_output.unwrap_or_default(),
            governance_path: request.governance_path.unwrap_or_default(),
        };
        let artifact = RiskSignals {
            schema: RiskSignalsSchema::V1,
            producer: SignalProducer::PlaySubagentExecution,
            evidence_source: SignalSource {
                kind: SignalSourceKind::ExecutorTerminalHandoff,
                path: request.source_path.clone(),
                summary: request.source_summary.clone(),
            },
            reviewed_base_ref: text.base.to_owned(),
            reviewed_base_sha: resolve_commit(git, text.base)?,
            reviewed_head_sha: commits.head.clone(),
            reviewed_range: range.clone(),
            changed_files: git
                .changed_files(&commits, Renames::Configured)?
                .iter()
                .map(|file| file.path.clone())
                .collect(),
            signals,
            canonical_docs_may_be_affected: request
                .canonical_docs_may_be_affected
                .unwrap_or(signals.documentation_examples != Signal::None),
            end_user_diagnostics_may_be_affected: request
                .end_user_diagnostics_may_be_affected
                .unwrap_or(signals.diagnostics != Signal::None),
            notes: request.notes.clone(),
            contract_example_discipline,
        };
        let derived = Derived::new(git, ArtifactKind::RiskSignals, &commits.head, artifact)?;
        signals::check(git, faults, &derived.document(), &commits.head, range)?;
        Ok(Some(derived))
    })?;
    report.saved(host, request.write, None, &[])
}
