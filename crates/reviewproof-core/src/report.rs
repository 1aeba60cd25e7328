//! The answer of a check.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Diagnostic, Error, Result, Severity, codes};

keywords! {
    /// How a check ended. Only `valid` passes a gate.
    pub enum Outcome {
        /// Everything was checked, and nothing is wrong.
        Valid = "valid",
        /// The input has faults.
        Invalid = "invalid",
        /// The check could not be made.
        Unchecked = "unchecked",
    }
}

keywords! {
    /// What to do about things that are allowed but likely to go wrong.
    #[derive(Default)]
    pub enum Warnings {
        /// Do not look for them.
        Ignore = "ignore",
        /// List them, and pass.
        #[default]
        Report = "report",
        /// List them as errors, and fail.
        Deny = "deny",
    }
}

/// The outcome of an operation, every fault that it found, and its result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[must_use = "a report can be invalid: look at `ok`"]
#[non_exhaustive]
pub struct Report<T> {
    /// Whether the outcome is `valid`.
    pub ok: bool,
    /// How the check ended.
    pub outcome: Outcome,
    /// The errors in the order of the checks, then the warnings; at most 100 of each.
    pub diagnostics: Vec<Diagnostic>,
    /// How many more diagnostics there are.
    pub omitted: usize,
    /// What the operation computed. It is always there when `ok` is true, and also when the result
    /// itself is what fails, as with a blocked gate.
    pub result: Option<T>,
}

impl<T> Report<T> {
    /// A report of success with nothing to remark.
    pub(crate) fn valid(result: T) -> Self {
        Self {
            ok: true,
            outcome: Outcome::Valid,
            diagnostics: Vec::new(),
            omitted: 0,
            result: Some(result),
        }
    }

    /// The diagnostics that fail the check.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// The report as `strict` has it: a warning about the input fails too. A result that would have
    /// passed is withheld, so that nobody acts on it.
    pub(crate) fn failing_on_warnings(mut self, strict: bool) -> Self {
        if !strict || self.diagnostics.is_empty() {
            return self;
        }
        self.diagnostics = self.diagnostics.into_iter().map(Diagnostic::into_error).collect();
        if self.ok {
            Self { ok: false, outcome: Outcome::Invalid, result: None, ..self }
        } else {
            self
        }
    }

    /// The result, for an input without which nothing can be checked: its faults are an error.
    pub(crate) fn into_result(self) -> Result<T> {
        Error::any(self.errors().cloned().collect())?;
        self.result
            .ok_or_else(|| Error::new(codes::INTERNAL, "a report has no result", "report this"))
    }

    /// The report of the step `next`, unless this one has no result for it.
    pub(crate) fn and_then<U>(
        mut self,
        next: impl FnOnce(T) -> Result<Report<U>>,
    ) -> Result<Report<U>> {
        self.result.take().map_or(Ok(self.with_result(None)), next)
    }

    /// The same report around another result.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Report<U> {
        let Self { ok, outcome, diagnostics, omitted, result } = self;
        Report { ok, outcome, diagnostics, omitted, result: result.map(change) }
    }

    /// The same outcome and diagnostics, with another `result`.
    #[doc(hidden)]
    pub fn with_result<U>(self, result: Option<U>) -> Report<U> {
        let Self { ok, outcome, diagnostics, omitted, .. } = self;
        Report { ok, outcome, diagnostics, omitted, result }
    }
}
