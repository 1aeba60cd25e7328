//! Does a change do what its issue and its spec say?
//!
//! [`plan()`] lists what must be judged, and the text that gave no item. The caller judges each item,
//! judges or dismisses that text, and [`verdict`] checks the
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

mod asked;
mod evidence;
mod feature;
mod file_roles;
mod hints;
mod item;
mod judgement;
mod layout;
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
pub use item::{
    ConformanceItem, ConformanceItemKind, Dimension, ItemPlace, ItemSource, UnreadEntry,
};
pub use judgement::{DismissedEntry, Gap, GapType, ItemJudgement, ItemStatus, JudgedItem};
pub use plan::ConformancePlan;
pub use read::IssueStatement;
#[doc(hidden)]
pub use schema::judgement_schema;
pub use score::{
    ConformanceResult, ConformanceVerdict, DimensionMark, DimensionScore, IntentAlignment,
};

use crate::faults::Faults;
use crate::{Change, Diagnostic, Document, Pattern, Report, Result, Warnings, codes};
use asked::Asked;

/// What a change is checked against. Give [`plan()`] and [`verdict`] the same.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ConformanceInputs<'a> {
    /// The issue: Markdown, plain text, or the JSON of `gh issue view`.
    pub issue: &'a Document,
    /// The change.
    pub change: &'a Change<'a>,
    /// The folder of the feature's documents, from the root. By default it is found from the change.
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
        let Some(asked) = Asked::read(inputs, faults)? else { return Ok(None) };
        asked::not_read(&asked.unread).into_iter().for_each(|warning| faults.report(warning));
        ConformancePlan::of(asked, inputs).map(Some)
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
        let asked = Asked::read(inputs, faults)?;
        let source = judgement.open("judgement", faults);
        let judged = judgement::read(source, asked.as_ref(), inputs)?;
        Ok(asked.zip(judged).map(|(asked, judgement)| {
            let mut result = ConformanceResult::derive(&asked.dimensions, judgement);
            let range = inputs.change.range().map(ToString::to_string);
            let change = pull_request.or(range.as_deref());
            result.markdown = report::markdown(&result, &asked.issue, change);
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
