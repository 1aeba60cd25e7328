//! Opening a repository, and calling an operation on it.

use std::ffi::c_char;

use facade::Repository;

use crate::boundary::{deliver, text};
use crate::error::Failure;
use crate::{reviewproof_error, reviewproof_report, reviewproof_status};

/// A folder in a repository, and a cache of its diffs. Refs, configuration and files are read afresh
/// by every call.
#[derive(Debug)]
pub struct reviewproof_repo(Repository);

/// Opens `folder`, from which the paths in requests count. The Git repository that holds it is looked
/// for by the operations that need one. Free `*out` with `reviewproof_repo_free`. Thread-safe.
///
/// # Safety
/// Each pointer is NULL or valid for the call, and `folder` spans `folder_len` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reviewproof_repo_open(
    folder: *const c_char,
    folder_len: usize,
    out: *mut *mut reviewproof_repo,
    error: *mut *mut reviewproof_error,
) -> reviewproof_status {
    // SAFETY: the caller's promise.
    unsafe {
        deliver(out, error, || {
            Ok(reviewproof_repo(Repository::open(text("folder", folder, folder_len)?)?))
        })
    }
}

/// Runs `operation`, such as `validate-scope-decision`, on a `request` in JSON, whose fields
/// `reviewproof schema OPERATION-request` shows. Free `*out` with `reviewproof_report_free`; it may
/// outlive `repo`. Threads may share `repo`.
///
/// # Safety
/// Each pointer is NULL or valid for the call, and each text spans its length.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn reviewproof_call(
    repo: Option<&reviewproof_repo>,
    operation: *const c_char,
    operation_len: usize,
    request: *const c_char,
    request_len: usize,
    out: *mut *mut reviewproof_report,
    error: *mut *mut reviewproof_error,
) -> reviewproof_status {
    // SAFETY: the caller's promise.
    unsafe {
        deliver(out, error, || {
            let reviewproof_repo(repo) = repo.ok_or_else(|| Failure::null("repo"))?;
            let operation = text("operation", operation, operation_len)?;
            let request = text("request", request, request_len)?;
            Ok(repo.call(operation, request.as_bytes())?.into())
        })
    }
}

/// Frees `repo`, which may be NULL. No thread may be using it.
#[unsafe(no_mangle)]
pub extern "C" fn reviewproof_repo_free(repo: Option<Box<reviewproof_repo>>) {
    drop(repo);
}
