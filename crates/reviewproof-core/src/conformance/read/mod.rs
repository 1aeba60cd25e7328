//! Reading an issue and the documents of its feature. Sections are known by name, never by number.

mod decisions;
mod issue;
mod kits;
mod paths;
mod planned_tests;
mod reading;
mod scenarios;
#[cfg(test)]
mod tests;

pub(super) use issue::Issue;
pub use issue::IssueStatement;
pub(super) use paths::{labelled_paths, mentioned_paths, suffixes};
pub(super) use reading::{Reading, Role};
pub(super) use scenarios::Scenario;
