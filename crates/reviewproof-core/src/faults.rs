//! Collects the diagnostics of one call.

use std::cell::{Cell, RefCell};

use crate::{Diagnostic, Error, Outcome, Report, Result, Severity, Warnings, codes, limits};

/// Shared by reference among all readers and rules of a call.
#[derive(Default)]
pub(crate) struct Faults {
    policy: Warnings,
    errors: RefCell<Vec<Diagnostic>>,
    warnings: RefCell<Vec<Diagnostic>>,
    error_count: Cell<usize>,
    omitted: Cell<usize>,
}

fn no_answer() -> Error {
    let message = "a check gave neither a result nor a fault";
    Error::new(codes::INTERNAL, message, "report this, with the input")
}

impl Faults {
    /// Runs `check` and makes the report. Its result is dropped if it reported any error.
    pub(crate) fn collect<T>(
        policy: Warnings,
        check: impl FnOnce(&Self) -> Result<Option<T>>,
    ) -> Result<Report<T>> {
        Self::collect_with_gate(policy, check, |_, _| ())
    }

    /// Like [`collect`](Self::collect), then lets `gate` fail a sound result, which is kept.
    pub(crate) fn collect_with_gate<T>(
        policy: Warnings,
        check: impl FnOnce(&Self) -> Result<Option<T>>,
        gate: impl FnOnce(&T, &Self),
    ) -> Result<Report<T>> {
        Self::collect_and_judge(policy, check, |result, faults| {
            gate(&result, faults);
            result
        })
    }

    /// Like [`collect_with_gate`](Self::collect_with_gate), for a result that says how it was judged.
    pub(crate) fn collect_and_judge<T, U>(
        policy: Warnings,
        check: impl FnOnce(&Self) -> Result<Option<T>>,
        judge: impl FnOnce(T, &Self) -> U,
    ) -> Result<Report<U>> {
        let faults = Self { policy, ..Self::default() };
        let result = check(&faults).map_err(|error| error.after(faults.errors.take()))?;
        let result = match result {
            _ if faults.count() > 0 => None,
            Some(result) => Some(judge(result, &faults)),
            None => return Err(no_answer()),
        };
        Ok(faults.into_report().with_result(result))
    }

    fn into_report(self) -> Report<()> {
        let ok = self.count() == 0;
        let mut diagnostics = self.errors.take();
        diagnostics.append(&mut self.warnings.borrow_mut());
        let outcome = if ok { Outcome::Valid } else { Outcome::Invalid };
        Report { ok, outcome, diagnostics, omitted: self.omitted.get(), result: None }
    }

    /// How many errors there are so far, listed or not.
    pub(crate) fn count(&self) -> usize {
        self.error_count.get()
    }

    /// Lets an exchange ask for more although there are errors. Its next call finds them again.
    pub(crate) fn postpone(&self) {
        self.errors.take();
        self.error_count.take();
        self.omitted.take();
    }

    /// Makes an error of each warning so far.
    pub(crate) fn deny_warnings(&self) {
        self.warnings.take().into_iter().for_each(|warning| self.report(warning.into_error()));
    }

    pub(crate) fn wants_warnings(&self) -> bool {
        self.policy != Warnings::Ignore
    }

    pub(crate) fn report(&self, diagnostic: Diagnostic) {
        self.report_placed(diagnostic, |diagnostic| diagnostic);
    }

    /// Finding a place costs a scan of the document, so `place` runs only for what is listed.
    pub(crate) fn report_placed(
        &self,
        mut diagnostic: Diagnostic,
        place: impl FnOnce(Diagnostic) -> Diagnostic,
    ) {
        let list = match (diagnostic.severity, self.policy) {
            (Severity::Warning, Warnings::Ignore) => return,
            (Severity::Warning, Warnings::Report) => &self.warnings,
            (Severity::Warning, Warnings::Deny) | (Severity::Error, _) => {
                diagnostic.severity = Severity::Error;
                self.error_count.update(|count| count + 1);
                &self.errors
            }
        };
        #[cfg(test)]
        crate::test_ledger::note(diagnostic.code);
        if list.borrow().len() < limits::DIAGNOSTICS {
            list.borrow_mut().push(place(diagnostic).masked());
        } else {
            self.omitted.update(|count| count + 1);
        }
    }
}

#[test]
fn a_check_that_says_nothing_does_not_pass() {
    let silent = Faults::collect::<()>(Warnings::Report, |_| Ok(None));
    assert_eq!(silent.unwrap_err().code(), codes::INTERNAL);
}
