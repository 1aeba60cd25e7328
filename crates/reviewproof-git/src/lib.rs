//! Git facts for reviewproof, computed in process with gix, byte for byte as `git` prints them.
//!
//! [`Repo`] implements [`GitFacts`](reviewproof_core::git::GitFacts). It starts a `git` process only
//! for what gix cannot give exactly: a change to a very large file, hunk headers under a built-in
//! diff driver, reftable refs, and revisions that search commit messages. It never fetches.
//!
//! This crate serves the `reviewproof` crate, which most programs want. Only [`Repo::discover`] and the
//! traits that [`Repo`] implements are stable; the rest may change in any release.

#![forbid(unsafe_code)]

mod attributes;
mod blobs;
mod cache;
mod changes;
mod commit_tree;
mod diff;
mod environment;
mod filters;
mod hardening;
mod history;
mod log;
mod objects;
mod packs;
mod parallel;
mod patch;
mod pathspec;
mod process;
mod refs;
mod remote;
mod renames;
mod repo;
mod revisions;
mod scan;
mod sparse;
mod store;
mod uncommitted;
mod versions;
mod work_tree;

pub use cache::Cache;
pub use commit_tree::CommitTree;
pub use environment::Environment;
pub use repo::Repo;
pub use work_tree::{is_ignored, work_tree_paths};
