//! The formats and rules of reviewproof.
//!
//! This crate touches no file, process, environment or clock. It takes [`Document`]s as bytes and
//! asks for facts through the traits of [`git`], so it works with any Git backend. The `reviewproof`
//! crate pairs it with one, and with safe file access.
//!
//! Every check has three outcomes. It returns a [`Report`] that is valid, a [`Report`] that is
//! invalid and lists every fault, or an [`Error`] when it could not check.
//!
//! ```
//! use reviewproof_core::{Document, artifacts};
//!
//! let findings = Document::new(r#"{"schema": "play-review/findings/v1", "findings": {}}"#);
//! let report = artifacts::validate_findings(&findings, None)?;
//!
//! let codes: Vec<_> = report.diagnostics.iter().map(|fault| fault.code.as_str()).collect();
//! assert_eq!(codes, ["wrong-type", "missing-key"]);
//! # Ok::<(), reviewproof_core::Error>(())
//! ```
//!
//! # Names
//!
//! A function has the name of its operation, less what its module already says: `derive-scope` is
//! [`artifacts::derive_scope`], and `issue-close` is [`issue::close()`]. One that takes many things
//! takes them as a reference to an `…Inputs` or `…Options`: make it with `new` or `default`, then set
//! any other field.
//!
//! # Stability
//!
//! Structs and enums marked `#[non_exhaustive]` will grow. A trait gains only methods that have a
//! default. Items that this reference does not show serve the `reviewproof` crate, and may change.

#![forbid(unsafe_code)]

#[macro_use]
mod keyword;

pub mod artifacts;
pub mod assessment;
mod change;
pub mod citation;
pub mod codes;
pub mod conformance;
mod diagnostic;
mod digest;
mod document;
mod error;
mod faults;
pub mod findings;
mod forge;
pub mod git;
pub mod issue;
mod json;
pub mod limits;
mod markdown;
mod pass;
mod pattern;
pub mod prepare;
mod prose;
mod publish;
mod report;
#[cfg(test)]
mod test_ledger;
#[doc(hidden)]
pub mod text;

pub use change::Change;
pub use codes::Code;
pub use diagnostic::{Diagnostic, Excerpt, Severity};
pub use digest::Digest;
#[doc(hidden)]
pub use digest::Digester;
pub use document::Document;
pub use error::{Error, Result};
pub use keyword::ParseError;
pub use pattern::Pattern;
pub use report::{Outcome, Report, Warnings};
