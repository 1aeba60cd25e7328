//! `explain`: what a diagnostic code means.

use schemars::JsonSchema;
use serde::Serialize;

use crate::text::{did_you_mean, quoted};
use crate::{Code, Error, Host, Report, Result, Severity};

request! {
    /// Says what a diagnostic code means and how to mend the fault.
    #[derive(Default)]
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct ExplainRequest {} optional {
        /// A code such as `wrong-type`. Without one, every code is explained.
        pub code: Option<String>,
    } without new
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
}

/// Runs `explain`.
pub fn explain(request: &ExplainRequest, _: &dyn Host) -> Result<Report<ExplainResult>> {
    let codes = match &request.code {
        Some(typed) => vec![explanation(find(typed)?)],
        None => Code::all().map(explanation).collect(),
    };
    Ok(Report::valid(ExplainResult { codes }))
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

fn explanation(code: Code) -> CodeExplanation {
    CodeExplanation {
        code,
        severity: code.severity(),
        group: code.group(),
        explanation: code.explanation(),
    }
}
