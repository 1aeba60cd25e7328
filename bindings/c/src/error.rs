//! Why a call failed.

use std::ffi::{CString, c_char};
use std::str::Utf8Error;

use facade::{Error, codes};

use crate::boundary::{c_text, lend};
use crate::reviewproof_report;

/// Whether a call worked. Only `REVIEWPROOF_OK` comes with an answer.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum reviewproof_status {
    /// The call ran. What it found is in the report.
    REVIEWPROOF_OK = 0,
    /// The check could not be made, or the request was wrong. The error's code says which.
    REVIEWPROOF_UNCHECKED = 1,
    /// A pointer was NULL, or its length was negative.
    REVIEWPROOF_INVALID_POINTER = 2,
    /// Text was not UTF-8.
    REVIEWPROOF_INVALID_UTF8 = 3,
    /// A fault in the library, such as a panic. Handles stay usable.
    REVIEWPROOF_INTERNAL = 4,
}

use reviewproof_status::*;

/// A failed call, before it is handed to C.
pub(crate) struct Failure {
    pub(crate) status: reviewproof_status,
    error: Error,
}

impl Failure {
    pub(crate) fn null(name: &'static str) -> Self {
        let error = Error::argument(name, "the pointer is NULL", "pass a valid pointer");
        Self { status: REVIEWPROOF_INVALID_POINTER, error }
    }

    pub(crate) fn negative_length(name: &'static str) -> Self {
        let error = Error::argument(name, "the length is negative", "pass the real length");
        Self { status: REVIEWPROOF_INVALID_POINTER, error }
    }

    pub(crate) fn not_utf8(name: &'static str, cause: Utf8Error) -> Self {
        let message = format!("the text is not UTF-8 at byte {}", cause.valid_up_to());
        let error = Error::argument(name, message, "convert it to UTF-8");
        Self { status: REVIEWPROOF_INVALID_UTF8, error }
    }

    pub(crate) fn panic() -> Self {
        Error::new(codes::INTERNAL, "reviewproof panicked", "report this, with the input").into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let internal = error.code() == codes::INTERNAL;
        Self { status: if internal { REVIEWPROOF_INTERNAL } else { REVIEWPROOF_UNCHECKED }, error }
    }
}

/// Why a call failed.
#[derive(Debug)]
pub struct reviewproof_error {
    code: CString,
    message: CString,
    report: reviewproof_report,
}

impl From<Failure> for reviewproof_error {
    fn from(Failure { error, .. }: Failure) -> Self {
        Self {
            code: c_text(error.code().as_str()),
            message: c_text(&error.to_string()),
            report: error.into_report().into(),
        }
    }
}

/// The stable code of the cause, such as `shallow-clone`. Borrowed from `error`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_error_code(error: Option<&reviewproof_error>) -> *const c_char {
    lend(error.map(|error| &error.code))
}

/// The cause and its cure, in one line. Borrowed from `error`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_error_message(error: Option<&reviewproof_error>) -> *const c_char {
    lend(error.map(|error| &error.message))
}

/// The error as a report: the faults that were found before the check stopped, then the cause.
/// Borrowed from `error`, so do not free it; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_error_report(
    error: Option<&reviewproof_error>,
) -> Option<&reviewproof_report> {
    error.map(|error| &error.report)
}

/// Frees `error`, which may be NULL, and all that was borrowed from it. No thread may be using it.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_error_free(error: Option<Box<reviewproof_error>>) {
    drop(error);
}
