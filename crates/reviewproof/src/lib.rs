//! Checks what code reviewers claim against Git, in process.
//!
//! A reviewer, often a model, says that these files changed, that line 120 is in the diff, that two
//! blockers remain. This crate proves or refutes such claims. It calls no model and no service.
//!
//! Open a [`Repository`], and [`run`](Repository::run) one of the [`operations`] on it:
//!
//! ```
//! use reviewproof::Repository;
//! use reviewproof::operations::DiffRequest;
//!
//! # let shop = reviewproof_testkit::Scratch::sample();
//! # let checkout = shop.path();
//! let repo = Repository::open(checkout)?;
//! let report = repo.run(&DiffRequest::new("main...HEAD"))?;
//!
//! let files = report.result.iter().flat_map(|diff| &diff.files);
//! let paths: Vec<_> = files.map(|file| &file.change.path).collect();
//! assert_eq!(paths, ["src/cart.js", "src/tax.js"]);
//! # Ok::<(), reviewproof::Error>(())
//! ```
//!
//! # Three outcomes
//!
//! A document is valid, or it is invalid and the [`Report`] lists every fault as a [`Diagnostic`]. An
//! [`Error`] is neither: the check could not be made, as in a shallow clone, or the call was wrong.
//! Only a report that is `ok` may pass a gate.
//!
//! ```
//! use reviewproof::operations::ValidateApprovalSummaryRequest;
//! use reviewproof::{Input, Outcome, Repository, codes};
//!
//! # let shop = reviewproof_testkit::Scratch::sample();
//! # let (repo, head) = (Repository::open(shop.path())?, shop.git(&["rev-parse", "HEAD"]));
//! let summary = Input::bytes(r#"{"gate_passed": true}"#);
//! let report = repo.run(&ValidateApprovalSummaryRequest::new(head.parse()?, summary))?;
//!
//! assert_eq!(report.outcome, Outcome::Invalid);
//! assert_eq!(report.diagnostics[0].code, codes::GATE_PASSED_FORBIDDEN);
//! assert_eq!(report.diagnostics[0].pointer.as_deref(), Some("/gate_passed"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! The defaults are for the binary, and a library does without them. `cli` adds the binary and the
//! module `cli`, `review` its two commands that run a model and reach a forge, with ureq, and `mcp` the
//! server for agents, with tokio. To use the rules with another Git
//! backend, or none, depend on [`reviewproof_core`] alone.

#![forbid(unsafe_code)]

#[cfg(feature = "cli")]
pub mod cli;
mod host;
mod repository;

pub use repository::Repository;
pub use reviewproof_core::{
    Code, Diagnostic, Digest, Document, Error, Excerpt, Host, Input, MemoryHost, Operation,
    OperationInfo, Outcome, ParseError, Pattern, RealPath, Report, Result, Severity, Warnings,
    WorkTree, WorkTreeEntry, artifacts, assessment, citation, codes, conformance, findings, git,
    issue, limits, operations, prepare, publish, review,
};

/// The version of this library.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
