//! Does a change do what its issue and its spec say?
//!
//! [`plan()`] lists what must be judged, and the text that gave no item. The caller judges each item,
//! judges or dismisses that text, and [`verdict`] checks the
//! judgement against the change, then derives the verdict and writes the report.
//!
//! ```
//! use reviewproof_core::conformance::{self, ConformPlanRequest, ConformVerdictRequest, ConformanceVerdict};
//! use reviewproof_core::{Input, MemoryHost};
//!
//! let host = MemoryHost::default();
//! let mut plan = ConformPlanRequest::new(Input::bytes("# Tax\n## Acceptance criteria\n- [ ] Totals include tax\n"));
//! plan.diff = Some(Input::bytes("--- /dev/null\n+++ b/tax.js\n@@ -0,0 +1 @@\n+const RATE = 1.2;\n"));
//!
//! let id = &conformance::plan(&plan, &host)?.result.unwrap().items[0].id;
//! let judgement = serde_json::json!({"items": [{"id": id, "status": "met", "citations": ["tax.js:1"]}]});
//! let report = conformance::verdict(&ConformVerdictRequest::new(plan, judgement.into()), &host)?;
//! assert_eq!(report.result.unwrap().verdict, ConformanceVerdict::Pass);
//! # Ok::<(), reviewproof_core::Error>(())
//! ```

mod asked;
mod evidence;
mod feature;
mod file_roles;
mod hints;
mod item;
mod item_list;
mod judgement;
mod layout;
mod locate;
mod named_docs;
mod plan;
mod read;
mod report;
mod request;
mod revised;
mod schema;
mod score;
mod search;
mod stated;
#[cfg(test)]
mod tests;
mod ticked;

pub use file_roles::ChangedFileGroups;
pub use hints::{ConformanceHints, NamedFile, PlannedTest, SoughtName};
pub use item::{
    ConformanceItem, ConformanceItemKind, Dimension, ItemPlace, ItemSource, UnreadEntry,
};
pub use judgement::{DismissedEntry, Gap, GapType, ItemJudgement, ItemStatus, JudgedItem};
pub use plan::ConformancePlan;
pub use read::IssueStatement;
pub use request::{ConformPlanRequest, ConformVerdictRequest};
#[doc(hidden)]
pub use schema::judgement_schema;
pub use score::{
    ConformanceResult, ConformanceVerdict, DimensionMark, DimensionScore, IntentAlignment,
};

use crate::faults::Faults;
use crate::{Diagnostic, Document, Host, Report, Result, Warnings, codes};
use asked::Asked;
use request::Given;

/// Runs `conform-plan`. It lists the dimensions that apply, every item to judge, and hints on where to look.
pub fn plan(request: &ConformPlanRequest, host: &dyn Host) -> Result<Report<ConformancePlan>> {
    request.open(host, |given| {
        Faults::collect(Warnings::Report, |faults| {
            let Some(asked) = Asked::read(given, faults)? else { return Ok(None) };
            asked::not_read(&asked.unread).into_iter().for_each(|warning| faults.report(warning));
            ConformancePlan::of(asked, given).map(Some)
        })
    })
}

/// Runs `conform-verdict`. The report is valid only for `PASS`; for any other verdict it still has
/// its result.
pub fn verdict(
    request: &ConformVerdictRequest,
    host: &dyn Host,
) -> Result<Report<ConformanceResult>> {
    let judgement = host.read("judgement", &request.judgement)?;
    let report = request.open(host, |given| {
        request.require_planned(given.change)?;
        judge(given, &judgement, request.pr.as_deref())
    })?;
    Ok(report.failing_on_warnings(request.strict))
}

fn judge(
    given: &Given<'_>,
    judgement: &Document,
    pull_request: Option<&str>,
) -> Result<Report<ConformanceResult>> {
    let check = |faults: &Faults| {
        let asked = Asked::read(given, faults)?;
        let source = judgement.open("judgement", faults);
        let judged = judgement::read(source, asked.as_ref(), given)?;
        Ok(asked.zip(judged).map(|(asked, judgement)| {
            let mut result = ConformanceResult::derive(&asked, given.change, judgement);
            let range = given.change.range().map(ToString::to_string);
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
