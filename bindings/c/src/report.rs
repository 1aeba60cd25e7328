//! Reading a report without a JSON parser.

use std::ffi::{CString, c_char};
use std::sync::OnceLock;

use facade::{Outcome, Report};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::boundary::{c_text, lend};
use crate::reviewproof_diagnostic;

/// How a check ended. Only `REVIEWPROOF_OUTCOME_VALID` passes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum reviewproof_outcome {
    /// The check could not be made. This is the outcome of an error's report.
    REVIEWPROOF_OUTCOME_UNCHECKED = 0,
    /// Everything was checked, and nothing is wrong.
    REVIEWPROOF_OUTCOME_VALID = 1,
    /// The input has faults.
    REVIEWPROOF_OUTCOME_INVALID = 2,
}

/// What an approval gate says. A summary can be valid and still block.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum reviewproof_gate {
    /// There is no answer: the operation has no gate, or its input is invalid. This does not pass.
    REVIEWPROOF_GATE_NONE = 0,
    /// The change may go ahead.
    REVIEWPROOF_GATE_PASSING = 1,
    /// The change may not.
    REVIEWPROOF_GATE_BLOCKING = 2,
}

use reviewproof_gate::*;
use reviewproof_outcome::*;

/// The outcome of an operation, every fault that it found, and its result.
#[derive(Debug)]
pub struct reviewproof_report {
    report: Report<Box<RawValue>>,
    diagnostics: Vec<reviewproof_diagnostic>,
    // A result can be large, so each copy waits until it is asked for.
    json: OnceLock<Option<CString>>,
    result_json: OnceLock<CString>,
}

impl From<Report<Box<RawValue>>> for reviewproof_report {
    fn from(report: Report<Box<RawValue>>) -> Self {
        let diagnostics = report.diagnostics.iter().map(Into::into).collect();
        Self { report, diagnostics, json: OnceLock::new(), result_json: OnceLock::new() }
    }
}

impl reviewproof_report {
    fn result(&self) -> Option<&str> {
        self.report.result.as_deref().map(RawValue::get)
    }
}

/// Whether the outcome is valid. Borrows `report`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_report_ok(report: Option<&reviewproof_report>) -> bool {
    report.is_some_and(|it| it.report.ok)
}

/// How the check ended. Borrows `report`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_report_outcome(
    report: Option<&reviewproof_report>,
) -> reviewproof_outcome {
    match report.map(|it| it.report.outcome) {
        Some(Outcome::Valid) => REVIEWPROOF_OUTCOME_VALID,
        Some(Outcome::Invalid) => REVIEWPROOF_OUTCOME_INVALID,
        _ => REVIEWPROOF_OUTCOME_UNCHECKED,
    }
}

/// The `gate_result` of the result, as `validate-approval-summary` and `gate` give it. Borrows
/// `report`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_report_gate(report: Option<&reviewproof_report>) -> reviewproof_gate {
    #[derive(Deserialize)]
    struct Gated<'a> {
        gate_result: &'a str,
    }

    match report.and_then(reviewproof_report::result).map(serde_json::from_str) {
        Some(Ok(Gated { gate_result: "passing" })) if reviewproof_report_ok(report) => {
            REVIEWPROOF_GATE_PASSING
        }
        Some(Ok(_)) => REVIEWPROOF_GATE_BLOCKING,
        _ => REVIEWPROOF_GATE_NONE,
    }
}

/// How many diagnostics are listed: the errors, then the warnings. Borrows `report`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_report_diagnostic_count(
    report: Option<&reviewproof_report>,
) -> usize {
    report.map_or(0, |it| it.diagnostics.len())
}

/// How many more diagnostics there are than are listed. Borrows `report`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_report_omitted(report: Option<&reviewproof_report>) -> usize {
    report.map_or(0, |it| it.report.omitted)
}

/// The diagnostic at `index`, from 0, or NULL past the last. Borrowed from `report`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_report_diagnostic(
    report: Option<&reviewproof_report>,
    index: usize,
) -> Option<&reviewproof_diagnostic> {
    report?.diagnostics.get(index)
}

/// The whole report as JSON. Borrowed from `report`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_report_json(report: Option<&reviewproof_report>) -> *const c_char {
    lend(report.and_then(|it| {
        let json = || serde_json::to_string(&it.report).ok().map(|json| c_text(&json));
        it.json.get_or_init(json).as_ref()
    }))
}

/// The result alone as JSON, or NULL if there is none. Borrowed from `report`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_report_result_json(
    report: Option<&reviewproof_report>,
) -> *const c_char {
    lend(report.and_then(|it| it.result().map(|json| it.result_json.get_or_init(|| c_text(json)))))
}

/// Frees `report`, which may be NULL, and all that was borrowed from it. No thread may be using it.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_report_free(report: Option<Box<reviewproof_report>>) {
    drop(report);
}
