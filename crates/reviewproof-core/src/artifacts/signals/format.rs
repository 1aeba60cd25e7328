//! `branch-review/risk-signals/v1`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::git::{CommitId, PATH_PATTERN};

keywords! {
    /// The format of risk signals.
    pub enum RiskSignalsSchema {
        /// The current one.
        V1 = "branch-review/risk-signals/v1",
    }
}

keywords! {
    /// Who writes risk signals.
    pub enum SignalProducer {
        /// The agent that made the change.
        PlaySubagentExecution = "play-subagent-execution",
    }
}

keywords! {
    /// Where risk signals come from.
    pub enum SignalSourceKind {
        /// The implementer's last hand-off.
        ExecutorTerminalHandoff = "executor-terminal-handoff",
    }
}

keywords! {
    /// Where the obligations of contract examples come from.
    pub enum DisciplineSource {
        /// The task in the plan.
        ExtractedPlanTaskExecutionContext = "extracted-plan-task-execution-context",
    }
}

keywords! {
    /// Whether a change touches something.
    #[derive(Default)]
    pub enum Signal {
        /// It does not.
        None = "none",
        /// It does.
        Present = "present",
        /// Nobody said.
        #[default]
        Unknown = "unknown",
    }
}

/// What an implementer says a change touches. It can only raise a review's scrutiny.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct RiskSignals {
    /// The format.
    pub schema: RiskSignalsSchema,
    /// Who wrote it.
    pub producer: SignalProducer,
    /// Where the signals come from.
    pub evidence_source: SignalSource,
    /// The left side of the range.
    #[schemars(length(min = 1))]
    pub reviewed_base_ref: String,
    /// The commit that it names, which need not be the merge base.
    pub reviewed_base_sha: CommitId,
    /// The checked-out commit.
    pub reviewed_head_sha: CommitId,
    /// `<base>..HEAD` or `<base>...HEAD`.
    #[schemars(length(min = 1))]
    pub reviewed_range: String,
    /// The files that the range changes.
    #[schemars(extend("uniqueItems" = true), inner(pattern(PATH_PATTERN)))]
    pub changed_files: Vec<String>,
    /// What the change touches.
    pub signals: Signals,
    /// Whether the canonical documentation may need to follow.
    pub canonical_docs_may_be_affected: bool,
    /// Whether messages to end users may have changed.
    pub end_user_diagnostics_may_be_affected: bool,
    /// Free text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub notes: Option<String>,
    /// What the change owes to the examples of a contract.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "ExampleDiscipline")]
    pub contract_example_discipline: Option<ExampleDiscipline>,
}

/// Where risk signals come from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SignalSource {
    /// What kind of source it is.
    pub kind: SignalSourceKind,
    /// Its file, from the repository's root.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String", pattern(PATH_PATTERN))]
    pub path: Option<String>,
    /// What it says, in short.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "String")]
    pub summary: Option<String>,
}

/// The six things that a change may touch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Signals {
    /// Behaviour that users see.
    pub user_facing_behavior: Signal,
    /// Examples in the documentation.
    pub documentation_examples: Signal,
    /// Error messages and warnings.
    pub diagnostics: Signal,
    /// A promise to others.
    pub contract: Signal,
    /// Generated output.
    pub generated_output: Signal,
    /// A governed path.
    pub governance_path: Signal,
}

/// What a change owes to the examples of a contract.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExampleDiscipline {
    /// It must be true.
    #[schemars(extend("const" = true))]
    pub present: bool,
    /// Where the obligations come from.
    pub source: DisciplineSource,
    /// The obligations, in at most 4,000 UTF-16 code units.
    #[schemars(length(min = 1, max = 4000))]
    pub obligations: String,
    /// How a consumer applies them, in at most 4,000 UTF-16 code units.
    #[schemars(length(min = 1, max = 4000))]
    pub consumer_rule: String,
    /// What has been shown.
    pub proof_obligations: ProofObligations,
}

/// What has been shown of a contract's examples. Both must be true.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ProofObligations {
    /// The valid examples pass.
    #[schemars(extend("const" = true))]
    pub valid_examples_pass: bool,
    /// Each family of invalid examples fails.
    #[schemars(extend("const" = true))]
    pub invalid_families_fail: bool,
}
