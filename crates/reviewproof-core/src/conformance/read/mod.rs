//! Reading an issue, a spec and a trace. Sections are known by name, never by number.

mod containers;
mod criteria;
mod decisions;
mod design;
mod entries;
mod issue;
mod pasted;
mod paths;
mod planned_tests;
mod scenarios;
#[cfg(test)]
mod tests;
mod topic;

pub(crate) use criteria::acceptance_criteria;
pub(super) use design::Design;
pub(super) use entries::Entry;
pub(super) use issue::Issue;
pub use issue::IssueStatement;
pub(super) use paths::{mentioned_paths, suffixes};
pub(super) use planned_tests::TestEntry;
