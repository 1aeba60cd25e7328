//! The third outcome: could not check.

use std::fmt::Display;

use crate::{Code, Diagnostic, Outcome, Report, codes};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The check could not be made, or the call was wrong. It says nothing about the documents, and
/// must never pass a gate.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .0.cause)]
pub struct Error(Box<Inner>);

#[derive(Clone, Debug)]
struct Inner {
    cause: Diagnostic,
    earlier: Vec<Diagnostic>,
}

impl Error {
    /// An error with its cause and its cure.
    pub fn new(code: Code, message: impl Into<String>, help: impl Into<String>) -> Self {
        Diagnostic::new(code, message).help(help).into()
    }

    /// A request whose field `input` is wrong.
    #[doc(hidden)]
    pub fn argument(
        input: &'static str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Diagnostic::new(codes::INVALID_ARGUMENT, message).input(input).help(help).into()
    }

    /// `what` is past one of the [`limits`](crate::limits).
    #[doc(hidden)]
    pub fn limit(what: impl Display, limit: usize, unit: &str, help: &str) -> Self {
        let message = format!("{what} is past the limit of {limit} {unit}");
        Self::new(codes::LIMIT_EXCEEDED, message, help)
    }

    /// An error made of several causes, in order, or `Ok` if there is none.
    #[doc(hidden)]
    pub fn any(mut causes: Vec<Diagnostic>) -> Result<()> {
        causes.pop().map_or(Ok(()), |cause| Err(Self::from(cause).after(causes)))
    }

    /// The stable code of the cause.
    pub fn code(&self) -> Code {
        self.0.cause.code
    }

    /// What stopped the check, and the cure.
    pub fn cause(&self) -> &Diagnostic {
        &self.0.cause
    }

    /// The error as a report: the faults that were found before the check stopped, then the cause.
    pub fn into_report<T>(self) -> Report<T> {
        let Inner { cause, mut earlier } = *self.0;
        earlier.push(cause);
        Report {
            ok: false,
            outcome: Outcome::Unchecked,
            diagnostics: earlier,
            omitted: 0,
            result: None,
        }
    }

    /// Lists `faults` before the cause.
    #[must_use]
    pub(crate) fn after(mut self, faults: Vec<Diagnostic>) -> Self {
        self.0.earlier.splice(..0, faults.into_iter().map(Diagnostic::masked));
        self
    }

    /// Changes the cause and every fault that was found before it.
    pub(crate) fn map_all(self, change: impl Fn(Diagnostic) -> Diagnostic) -> Self {
        let Inner { cause, earlier } = *self.0;
        let earlier = earlier.into_iter().map(&change).collect();
        Self(Box::new(Inner { cause: change(cause), earlier }))
    }

    /// Changes the cause, typically to name its file or input.
    #[must_use]
    #[doc(hidden)]
    pub fn map_cause(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        let Inner { cause, earlier } = *self.0;
        Self(Box::new(Inner { cause: change(cause), earlier }))
    }
}

impl From<Diagnostic> for Error {
    fn from(cause: Diagnostic) -> Self {
        #[cfg(test)]
        crate::test_ledger::note(cause.code);
        Self(Box::new(Inner { cause: cause.masked(), earlier: Vec::new() }))
    }
}
