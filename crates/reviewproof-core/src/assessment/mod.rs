//! Risk assessments: a verdict for each risk, with evidence that is really in the working tree.
//!
//! A pass calls [`start`], then [`locate`] and [`record`] for each pending risk, then [`summary`].
//! [`status`] says where a pass stands. All state is in the workspace's [`FOLDER`].
//!
//! Diagnostics here carry no source excerpt, and anything in them that looks like a secret is hidden.

mod absence;
mod envelope;
mod evidence;
mod fingerprint;
mod form;
mod hints;
mod locate;
mod overlooked;
mod pick;
mod record;
mod regions;
mod replaced;
mod replies;
mod risk;
mod risks;
mod schema;
mod start;
mod status;
mod summary;
mod telemetry;
#[cfg(test)]
mod tests;
mod validation;
mod verdict;
mod workspace;

pub use locate::{AssessLocateRequest, HintMatch, HintSearch, RiskLocations, locate};
#[doc(hidden)]
pub use pick::has_active;
pub use pick::{AssessmentCandidate, AssessmentOption};
pub use record::{AssessRecordRequest, OtherVerdict, RecordedVerdict, record};
pub use risk::{AssessedRisk, RiskKind};
#[doc(hidden)]
pub use schema::verdict_schema;
pub use start::{AssessStartRequest, start};
pub use status::{AssessStatusRequest, AssessmentStatus, status};
pub use summary::{AssessSummaryRequest, AssessmentSummary, OpenRisk, StaleEvidence, summary};
pub use telemetry::{AssessTelemetryRequest, CheckedEvents, TelemetryEvent, telemetry};
pub use verdict::{RiskCounts, RiskVerdict};
pub use workspace::FOLDER;

use crate::faults::Faults;
use crate::{Diagnostic, Report, Result, Warnings};

/// Runs an operation. Its result is kept beside any faults, since it says what to do about them.
fn operate<T>(operation: impl FnOnce(&Faults) -> Result<Option<T>>) -> Result<Report<T>> {
    let mut result = None;
    let report = Faults::collect(Warnings::Report, |faults| {
        result = operation(faults)?;
        Ok(result.as_ref().map(drop))
    });
    let Report { ok, outcome, diagnostics, omitted, result: _ } =
        report.map_err(|error| error.map_all(without_excerpt))?;
    let diagnostics = diagnostics.into_iter().map(without_excerpt).collect();
    Ok(Report { ok, outcome, diagnostics, omitted, result })
}

/// A snippet may have a part of a secret that only its file shows to be one.
fn without_excerpt(fault: Diagnostic) -> Diagnostic {
    Diagnostic { excerpt: None, ..fault }
}
