//! Does a change do what its issue and its spec say?
//!
//! [`plan()`] lists what must be judged. The caller judges each item, and [`verdict`] checks that
//! judgement against the change, then derives the verdict and writes the report.
//!
//! ```
//! use reviewproof_core::conformance::{self, ConformanceInputs, ConformanceVerdict};
//! use reviewproof_core::{Change, Document};
//!
//! let issue = Document::new("# Tax\n## Acceptance criteria\n- [ ] Totals include tax\n");
//! let diff = Document::new("--- /dev/null\n+++ b/tax.js\n@@ -0,0 +1 @@\n+const RATE = 1.2;\n");
//! let change = Change::from_diff(&diff)?;
//! let inputs = ConformanceInputs::new(&issue, &change);
//!
//! let id = &conformance::plan(&inputs)?.result.unwrap().items[0].id;
//! let judgement = format!(r#"{{"items": [{{"id": "{id}", "status": "met", "citations": ["tax.js:1"]}}]}}"#);
//! let report = conformance::verdict(&inputs, &Document::new(judgement), None)?;
//! assert_eq!(report.result.unwrap().verdict, ConformanceVerdict::Pass);
//! # Ok::<(), reviewproof_core::Error>(())
//! ```

mod evidence;
mod file_roles;
mod hints;
mod item;
mod judgement;
mod locate;
mod named_docs;
mod plan;
mod read;
mod report;
mod schema;
mod score;
mod search;
#[cfg(test)]
mod tests;

pub use file_roles::ChangedFileGroups;
pub use hints::{ConformanceHints, NamedFile, PlannedTest, SoughtName};
pub use item::{ConformanceItem, ConformanceItemKind, Dimension, ItemPlace, ItemSource};
pub use judgement::{Gap, GapType, ItemJudgement, ItemStatus, JudgedItem};
pub use plan::ConformancePlan;
pub use read::IssueStatement;
pub(crate) use read::acceptance_criteria;
#[doc(hidden)]
pub use schema::judgement_schema;
pub use score::{
    ConformanceResult, ConformanceVerdict, DimensionMark, DimensionScore, IntentAlignment,
};

use crate::faults::Faults;
use crate::{Change, Diagnostic, Document, Pattern, Report, Result, Warnings, codes};
use plan::Requirements;

/// What a change is checked against. Give [`plan()`] and [`verdict`] the same.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ConformanceInputs<'a> {
    /// The issue: Markdown, plain text, or the JSON of `gh issue view`.
    pub issue: &'a Document,
    /// The change.
    pub change: &'a Change<'a>,
    /// The folder of `spec.md` and `trace.md`, from the root. By default it is found from the change.
    pub docs: Option<&'a str>,
    /// The spec, in place of the `spec.md` at the head.
    pub spec: Option<&'a Document>,
    /// The trace, in place of the `trace.md` at the head.
    pub trace: Option<&'a Document>,
    /// Paths that are test files, besides those that the common conventions name.
    pub test_path_pattern: Option<&'a Pattern>,
}

impl<'a> ConformanceInputs<'a> {
    /// `change` against `issue`, and against any spec and trace that are found.
    pub fn new(issue: &'a Document, change: &'a Change<'a>) -> Self {
        Self { issue, change, docs: None, spec: None, trace: None, test_path_pattern: None }
    }
}

/// Lists the dimensions that apply, every item to judge, and hints on where to look.
pub fn plan(inputs: &ConformanceInputs<'_>) -> Result<Report<ConformancePlan>> {
    Faults::collect(Warnings::Report, |faults| {
        Requirements::read(inputs, faults)?.map(|found| found.into_plan(inputs)).transpose()
    })
}

/// Checks `judgement` against the plan and the change, and derives the verdict. The report is valid
/// only for `PASS`; for any other verdict it still has its result. `pull_request` names the change
/// in the Markdown report.
pub fn verdict(
    inputs: &ConformanceInputs<'_>,
    judgement: &Document,
    pull_request: Option<&str>,
) -> Result<Report<ConformanceResult>> {
    let check = |faults: &Faults| {
        let requirements = Requirements::read(inputs, faults)?;
        let source = judgement.open("judgement", faults);
        let judged = judgement::read(source, requirements.as_ref(), inputs)?;
        Ok(requirements.zip(judged).map(|(requirements, (items, gaps))| {
            let mut result = ConformanceResult::derive(&requirements.dimensions, items, gaps);
            let range = inputs.change.range().map(ToString::to_string);
            let change = pull_request.or(range.as_deref());
            result.markdown = report::markdown(&result, &requirements.issue, change);
            result
        }))
    };
    Faults::collect_with_gate(Warnings::Report, check, |result, faults| {
        if result.verdict != ConformanceVerdict::Pass {
            let message = format!("the verdict is {}", result.verdict);
            let fault = Diagnostic::new(codes::NOT_CONFORMANT, message);
            let fault = fault.expected(ConformanceVerdict::Pass).actual(result.verdict);
            faults.report(fault.help("take the report's required actions, then judge again"));
        }
    })
}
