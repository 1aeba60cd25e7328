//! Checks what code reviewers claim against Git, in process.
//!
//! Open a [`Repository`], and [`run`](Repository::run) one of the [`operations`] on it.

#![forbid(unsafe_code)]

mod artifact_files;
mod change;
#[cfg(feature = "cli")]
pub mod cli;
mod context;
mod files;
mod input;
mod operation;
pub mod operations;
mod repository;

pub use input::Input;
pub use operation::{Operation, OperationInfo};
pub use repository::Repository;
pub use reviewproof_core::{
    Code, Diagnostic, Digest, Error, Excerpt, Outcome, ParseError, Pattern, Report, Result,
    Severity, Warnings, artifacts, citation, codes, git, limits,
};

/// The version of this library.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
