//! The evidence in a verdict: citations, searches and merged pull requests, written into its prose.

mod cited;
mod command;
mod grep;
mod proof;
mod prover;

pub(super) use cited::Cited;
pub(super) use command::unreadable;
pub(super) use grep::Grep;
pub use grep::GrepSyntax;
pub(super) use grep::unusable;
pub(super) use proof::{
    Proof, Recorded, Revision, misnumbered, proofs, record, recorded_searches, split_statement,
    write_citation, write_search,
};
pub(super) use prover::{Prover, Support, show_hits, uncited};

/// Where a fault goes. The caller knows the place.
pub(super) type Complain<'a> = &'a dyn Fn(crate::Diagnostic);
