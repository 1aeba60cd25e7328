//! `derive-summary`, `derive-risk-signals` and `gate`, which only a branch review has.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::artifacts::{
    self, ARTIFACT_FOLDER, ApprovalSummary, ArtifactKind, DeriveSummaryInputs, Derived, GateInputs,
    GateVerdict, NewReview, RiskSignals, Signal, SignalJudgement,
};
use crate::context::Context;
use crate::{Input, Pattern, Report, Result};

/// Writes a branch's approval summary, with its counts, digests and terminal state.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct DeriveSummaryRequest {
    /// The findings, or the JSON report of `check`. The default is those in `.ephemeral/`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", alias = "findings-file"))]
    pub findings: Option<Input>,
    /// The scope decision. The default is the one in `.ephemeral/`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE", alias = "scope-decision-file"))]
    pub scope_decision: Option<Input>,
    /// The commit under review. The default is `HEAD`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub head: Option<String>,
    /// The configured pattern that the scope was decided under.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
    pub configured_path_pattern: Option<Pattern>,
    /// Record that the review itself cannot be trusted, which blocks the gate.
    #[cfg_attr(feature = "cli", arg(long))]
    pub invalid: bool,
    /// Save it, with what it links, in `.ephemeral/`. It adds to any earlier review of the commit.
    #[cfg_attr(feature = "cli", arg(long))]
    pub write: bool,
}

impl DeriveSummaryRequest {
    /// The summary of the artifacts in `.ephemeral/`.
    pub fn new() -> Self {
        Self::default()
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<Derived<ApprovalSummary>>> {
        let head = context.head(self.head.as_deref())?;
        let (scope_path, scope) = context.given_or_filed(
            "scope_decision",
            self.scope_decision.as_ref(),
            ArtifactKind::ScopeDecision,
            &head,
        )?;
        context.with_findings(self.findings.as_ref(), &head, |findings_path, findings| {
            let mut sources = DeriveSummaryInputs::new(&scope, findings);
            (sources.configured_path_pattern, sources.invalid) =
                (self.configured_path_pattern.clone(), self.invalid);
            let report = artifacts::derive_summary(context.git()?, &head, &sources)?;
            let review = NewReview { head: &head, findings, is_invalid: self.invalid };
            let companions = [(scope_path, &scope), (findings_path, findings)];
            context.save_review(report, self.write, Some(review), &companions)
        })
    }
}

/// Writes risk signals for the checked-out commit. Each signal is `none`, `present` or `unknown`.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DeriveRiskSignalsRequest {
    /// The revision that the branch will merge into; or the whole range, `BASE..HEAD` or `BASE...HEAD`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV", alias = "range"))]
    pub base: String,
    /// Whether behaviour that users see changes.
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIGNAL"))]
    pub user_facing_behavior: Option<Signal>,
    /// Whether examples in the documentation do.
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIGNAL"))]
    pub documentation_examples: Option<Signal>,
    /// Whether error messages or warnings do.
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIGNAL"))]
    pub diagnostics: Option<Signal>,
    /// Whether a promise to others does.
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIGNAL"))]
    pub contract: Option<Signal>,
    /// Whether generated output does.
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIGNAL"))]
    pub generated_output: Option<Signal>,
    /// Whether a governed path does.
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIGNAL"))]
    pub governance_path: Option<Signal>,
    /// The default is true, unless `documentation_examples` is `none`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "BOOL"))]
    pub canonical_docs_may_be_affected: Option<bool>,
    /// The default is true, unless `diagnostics` is `none`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "BOOL"))]
    pub end_user_diagnostics_may_be_affected: Option<bool>,
    /// The file that the signals come from, counted from the root.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATH"))]
    pub source_path: Option<String>,
    /// What that file says, in short.
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT", allow_hyphen_values = true))]
    pub source_summary: Option<String>,
    /// Free text.
    #[cfg_attr(feature = "cli", arg(long, value_name = "TEXT", allow_hyphen_values = true))]
    pub notes: Option<String>,
    /// The value of the artifact's `contract_example_discipline`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub contract_example_discipline: Option<Input>,
    /// Save it under its canonical name in `.ephemeral/`.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub write: bool,
}

impl DeriveRiskSignalsRequest {
    /// Signals that are all `unknown`, for the branch that will merge into `base`.
    pub fn new(base: impl Into<String>) -> Self {
        Self { base: base.into(), ..Self::default() }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<Derived<RiskSignals>>> {
        let discipline = context.read_optional(
            "contract_example_discipline",
            self.contract_example_discipline.as_ref(),
        )?;
        let mut judgement = SignalJudgement::default();
        let signals = &mut judgement.signals;
        signals.user_facing_behavior = self.user_facing_behavior.unwrap_or_default();
        signals.documentation_examples = self.documentation_examples.unwrap_or_default();
        signals.diagnostics = self.diagnostics.unwrap_or_default();
        signals.contract = self.contract.unwrap_or_default();
        signals.generated_output = self.generated_output.unwrap_or_default();
        signals.governance_path = self.governance_path.unwrap_or_default();
        judgement.canonical_docs_may_be_affected = self.canonical_docs_may_be_affected;
        judgement.end_user_diagnostics_may_be_affected = self.end_user_diagnostics_may_be_affected;
        judgement.source_path.clone_from(&self.source_path);
        judgement.source_summary.clone_from(&self.source_summary);
        judgement.notes.clone_from(&self.notes);
        judgement.contract_example_discipline = discipline.as_ref();
        let range = if self.base.contains("..") {
            self.base.clone()
        } else {
            format!("{}...HEAD", self.base)
        };
        let report = artifacts::derive_risk_signals(context.git()?, &range, &judgement)?;
        context.save(report, self.write, &[])
    }
}

/// Passes only if the checked-out commit is approved, and no blocker of any review of its branch is open.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GateRequest {
    /// The branch that the head will merge into. The default is `origin/HEAD`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub base: Option<String>,
    /// The configured pattern that the scope was decided under.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REGEX"))]
    pub configured_path_pattern: Option<Pattern>,
    /// Fail on a warning about the input too.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
}

impl GateRequest {
    /// The gate, with no further expectations.
    pub fn new() -> Self {
        Self::default()
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<GateVerdict>> {
        let names = context.work_tree()?.names(ARTIFACT_FOLDER)?;
        let mut gate = GateInputs::default();
        gate.file_names = &names;
        gate.base = self.base.as_deref();
        gate.configured_path_pattern.clone_from(&self.configured_path_pattern);
        let files = |kind, path: &str| context.artifact_at(kind, path);
        Ok(artifacts::gate(context.git()?, &gate, &files)?.failing_on_warnings(self.strict))
    }
}
