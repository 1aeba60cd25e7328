//! Reading an issue, a spec and a trace. Sections are known by name, never by number.

mod containers;
mod criteria;
mod decisions;
mod design;
mod entries;
mod fences;
mod grammar;
mod issue;
mod labels;
mod pasted;
mod paths;
mod planned_tests;
mod required;
mod scenarios;
mod sections;
#[cfg(test)]
mod tests;
mod topic;
mod unread;

pub(crate) use criteria::acceptance_criteria;
pub(super) use design::Design;
pub(super) use entries::Entry;
pub(super) use issue::Issue;
pub use issue::IssueStatement;
pub(super) use paths::{labelled_paths, mentioned_paths, suffixes};
pub(super) use planned_tests::TestEntry;
pub(super) use unread::report_unread;
