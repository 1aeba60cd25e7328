//! The command line, without a child process.

use std::ffi::{CStr, c_char, c_int};
use std::ptr;

use crate::boundary::{deliver, slice, text};
use crate::error::Failure;
use crate::{reviewproof_error, reviewproof_status};

/// What a command line did.
#[derive(Debug)]
pub struct reviewproof_output {
    exit_code: u8,
    stdout: Printed,
    stderr: Printed,
}

/// Any bytes, and then a NUL.
#[derive(Debug)]
struct Printed(Vec<u8>);

impl From<Vec<u8>> for Printed {
    fn from(mut bytes: Vec<u8>) -> Self {
        bytes.push(0);
        Self(bytes)
    }
}

/// Runs a command line in `folder`, as the `reviewproof` program would. `argv` holds `argc` strings that
/// end in NUL, without the program's name. `input` is its standard input, and may be NULL if `input_len`
/// is 0. A command that fails is still `REVIEWPROOF_OK`: look at the exit code. Free `*out` with
/// `reviewproof_output_free`. Thread-safe.
///
/// # Safety
/// Each pointer is NULL or valid for the call, and spans its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reviewproof_run(
    folder: *const c_char,
    folder_len: usize,
    argv: *const *const c_char,
    argc: usize,
    input: *const u8,
    input_len: usize,
    out: *mut *mut reviewproof_output,
    error: *mut *mut reviewproof_error,
) -> reviewproof_status {
    // SAFETY: the caller's promise.
    unsafe {
        deliver(out, error, || {
            let (folder, args) = (text("folder", folder, folder_len)?, arguments(argv, argc)?);
            let mut stdin = if input_len == 0 { &[] } else { slice("input", input, input_len)? };
            let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
            let exit_code = facade::cli::run(args, folder, &mut stdin, &mut stdout, &mut stderr);
            Ok(reviewproof_output { exit_code, stdout: stdout.into(), stderr: stderr.into() })
        })
    }
}

/// # Safety
/// `argv` is NULL or holds `argc` pointers, each NULL or to a string that ends in NUL.
unsafe fn arguments<'a>(argv: *const *const c_char, argc: usize) -> Result<Vec<&'a str>, Failure> {
    // SAFETY: the caller's promise.
    let pointers = unsafe { slice("argv", argv, argc) }?;
    let argument = |&pointer: &*const c_char| {
        if pointer.is_null() {
            return Err(Failure::null("argv"));
        }
        // SAFETY: the caller's promise.
        let argument = unsafe { CStr::from_ptr(pointer) };
        argument.to_str().map_err(|error| Failure::not_utf8("argv", error))
    };
    pointers.iter().map(argument).collect()
}

/// The exit status: 0 for fine, 1 for faults, 2 for could-not-check. The six artifact commands give 0
/// or 1. Borrows `output`; thread-safe.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_output_exit_code(output: Option<&reviewproof_output>) -> c_int {
    output.map_or(2, |output| output.exit_code.into())
}

/// The standard output. A patch can hold any bytes, so `*len` is set to their number, unless `len` is
/// NULL; a NUL follows them. Borrowed from `output`; thread-safe.
///
/// # Safety
/// `len` is NULL or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reviewproof_output_stdout(
    output: Option<&reviewproof_output>,
    len: *mut usize,
) -> *const c_char {
    // SAFETY: the caller's promise.
    unsafe { lend_printed(output.map(|output| &output.stdout), len) }
}

/// The standard error, with `len` as for the standard output. Borrowed from `output`; thread-safe.
///
/// # Safety
/// `len` is NULL or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reviewproof_output_stderr(
    output: Option<&reviewproof_output>,
    len: *mut usize,
) -> *const c_char {
    // SAFETY: the caller's promise.
    unsafe { lend_printed(output.map(|output| &output.stderr), len) }
}

/// # Safety
/// `len` is NULL or writable.
unsafe fn lend_printed(printed: Option<&Printed>, len: *mut usize) -> *const c_char {
    if !len.is_null() {
        // SAFETY: the caller's promise.
        unsafe { len.write(printed.map_or(0, |Printed(bytes)| bytes.len() - 1)) }
    }
    printed.map_or(ptr::null(), |Printed(bytes)| bytes.as_ptr().cast())
}

/// Frees `output`, which may be NULL, and all that was borrowed from it. No thread may be using it.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_output_free(output: Option<Box<reviewproof_output>>) {
    drop(output);
}
