//! `explain`: what a diagnostic code means.

use reviewproof_core::text::{did_you_mean, quoted};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::{Code, Error, Report, Result, Severity};

/// Says what a diagnostic code means and how to mend the fault.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExplainRequest {
    /// A code such as `wrong-type`. Without one, every code is explained.
    pub code: Option<String>,
}

/// The explanations that were asked for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ExplainResult {
    /// The code that was named, or every code, group by group.
    pub codes: Vec<CodeExplanation>,
}

/// What one diagnostic code means.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CodeExplanation {
    /// The code.
    pub code: Code,
    /// Whether it fails a check.
    pub severity: Severity,
    /// The heading that it is listed under.
    pub group: &'static str,
    /// What it means and how to mend it.
    pub explanation: &'static str,
}

impl ExplainRequest {
    /// The explanation of `code`. [`default`](Self::default) gives them all.
    pub fn new(code: impl Into<String>) -> Self {
        Self { code: Some(code.into()) }
    }

    pub(super) fn execute(&self, _: &Context<'_>) -> Result<Report<ExplainResult>> {
        let codes = match &self.code {
            Some(typed) => vec![explain(find(typed)?)],
            None => Code::all().map(explain).collect(),
        };
        Ok(Report::valid(ExplainResult { codes }))
    }
}

/// Also takes the code as its Rust constant is spelled.
fn find(typed: &str) -> Result<Code> {
    let name = typed.to_ascii_lowercase().replace('_', "-");
    Code::all().find(|code| code.as_str() == name).ok_or_else(|| {
        let names: Vec<_> = Code::all().map(Code::as_str).collect();
        let help = did_you_mean(&name, &names)
            .unwrap_or_else(|| "`reviewproof explain` lists the codes".into());
        Error::argument("code", format!("there is no code {}", quoted(typed)), help)
    })
}

fn explain(code: Code) -> CodeExplanation {
    CodeExplanation {
        code,
        severity: code.severity(),
        group: code.group(),
        explanation: code.explanation(),
    }
}
