//! Reading one diagnostic.

use std::ffi::{CString, c_char};

use facade::{Diagnostic, Severity};

use crate::boundary::{c_text, lend};

/// One fault: what is wrong, where, and how to mend it. It belongs to its report. Text that it does
/// not have is NULL.
#[derive(Debug)]
pub struct reviewproof_diagnostic {
    is_warning: bool,
    line: usize,
    column: usize,
    code: CString,
    message: CString,
    summary: CString,
    input: Option<CString>,
    file: Option<CString>,
    pointer: Option<CString>,
    expected: Option<CString>,
    actual: Option<CString>,
    help: Option<CString>,
}

impl From<&Diagnostic> for reviewproof_diagnostic {
    fn from(fault: &Diagnostic) -> Self {
        let optional = |text: &Option<String>| text.as_deref().map(c_text);
        Self {
            is_warning: fault.severity == Severity::Warning,
            line: fault.line.unwrap_or(0),
            column: fault.column.unwrap_or(0),
            code: c_text(fault.code.as_str()),
            message: c_text(&fault.message),
            summary: c_text(&fault.to_string()),
            input: fault.input.map(c_text),
            file: optional(&fault.file),
            pointer: optional(&fault.pointer),
            expected: optional(&fault.expected),
            actual: optional(&fault.actual),
            help: optional(&fault.help),
        }
    }
}

/// The stable code, such as `wrong-type`. Borrowed from the report; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_code(
    fault: Option<&reviewproof_diagnostic>,
) -> *const c_char {
    lend(fault.map(|fault| &fault.code))
}

/// What is wrong, in one line. Borrowed from the report; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_message(
    fault: Option<&reviewproof_diagnostic>,
) -> *const c_char {
    lend(fault.map(|fault| &fault.message))
}

/// The place, the message and the cure, in one line. Borrowed from the report; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_summary(
    fault: Option<&reviewproof_diagnostic>,
) -> *const c_char {
    lend(fault.map(|fault| &fault.summary))
}

/// Whether it is a warning, which fails no check. Borrows `fault`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_is_warning(
    fault: Option<&reviewproof_diagnostic>,
) -> bool {
    fault.is_some_and(|fault| fault.is_warning)
}

/// The request field that holds the fault. Borrowed from the report; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_input(
    fault: Option<&reviewproof_diagnostic>,
) -> *const c_char {
    lend(fault.and_then(|fault| fault.input.as_ref()))
}

/// The file that holds the fault. Borrowed from the report; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_file(
    fault: Option<&reviewproof_diagnostic>,
) -> *const c_char {
    lend(fault.and_then(|fault| fault.file.as_ref()))
}

/// The JSON Pointer of the faulty value. Borrowed from the report; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_pointer(
    fault: Option<&reviewproof_diagnostic>,
) -> *const c_char {
    lend(fault.and_then(|fault| fault.pointer.as_ref()))
}

/// What would be right. Borrowed from the report; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_expected(
    fault: Option<&reviewproof_diagnostic>,
) -> *const c_char {
    lend(fault.and_then(|fault| fault.expected.as_ref()))
}

/// What is there. Borrowed from the report; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_actual(
    fault: Option<&reviewproof_diagnostic>,
) -> *const c_char {
    lend(fault.and_then(|fault| fault.actual.as_ref()))
}

/// How to mend it. Borrowed from the report; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_help(
    fault: Option<&reviewproof_diagnostic>,
) -> *const c_char {
    lend(fault.and_then(|fault| fault.help.as_ref()))
}

/// The line in the document, from 1, or 0 for none. Borrows `fault`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_line(fault: Option<&reviewproof_diagnostic>) -> usize {
    fault.map_or(0, |fault| fault.line)
}

/// The column in characters, from 1, or 0 for none. Borrows `fault`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_diagnostic_column(fault: Option<&reviewproof_diagnostic>) -> usize {
    fault.map_or(0, |fault| fault.column)
}
