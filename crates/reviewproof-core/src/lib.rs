//! The operations of reviewproof, as pure functions.
//!
//! This crate touches no file, process, environment or clock. An operation is one function of its
//! request and a [`Host`], which has the documents, the Git facts and the work tree. [`MemoryHost`]
//! is one over values in memory, and the `reviewproof` crate has one for a real folder.
//!
//! Every check has three outcomes. It returns a [`Report`] that is valid, a [`Report`] that is
//! invalid and lists every fault, or an [`Error`] when it could not check.
//!
//! ```
#![doc = include_str!("../examples/diff_only.rs")]
//! ```
//!
//! # Names
//!
//! A function has the name of its operation, less what its module already says: `derive-scope` is
//! [`artifacts::derive_scope`], and `issue-close` is [`issue::close()`]. [`operations`] has every
//! request, and [`OperationInfo`] runs one by name, with JSON in and out.
//!
//! # Stability
//!
//! Structs and enums marked `#[non_exhaustive]` will grow. Items that this reference does not show
//! serve the other crates of reviewproof, and may change.

#![forbid(unsafe_code)]

#[macro_use]
mod keyword;
#[macro_use]
mod request;

pub mod artifacts;
pub mod assessment;
mod change;
pub mod citation;
mod code;
pub mod codes;
pub mod conformance;
mod diagnostic;
mod digest;
mod document;
mod error;
mod exchange;
mod faults;
pub mod findings;
mod findings_format;
mod flagged;
mod forge;
pub mod git;
mod globs;
mod host;
mod input;
pub mod issue;
mod json;
pub mod limits;
mod markdown;
pub mod operations;
mod order;
mod pass;
mod pattern;
pub mod prepare;
mod prose;
pub mod publish;
mod reply;
mod report;
pub mod review;
mod secrets;
mod settings;
#[cfg(test)]
mod test_ledger;
#[doc(hidden)]
pub mod text;

use change::Change;
pub use codes::Code;
pub use diagnostic::{Diagnostic, Excerpt, Severity};
pub use digest::Digest;
#[doc(hidden)]
pub use digest::Digester;
pub use document::Document;
pub use error::{Error, Result};
pub use host::{Host, MemoryHost, RealPath, WorkTree, WorkTreeEntry};
pub use input::Input;
pub use keyword::ParseError;
pub use operations::{Operation, OperationInfo};
pub use pattern::Pattern;
pub use report::{Outcome, Report, Warnings};
