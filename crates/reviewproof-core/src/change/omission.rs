//! The changed files that a model is not shown.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::path_word;

keywords! {
    /// Why a file is left out.
    pub enum OmissionReason {
        /// It is no text, or the base's attributes say so.
        Binary = "binary",
        /// A package manager wrote it, and its patch is large.
        Lock = "lock",
        /// It is a minified script or style sheet, or the map of one, and its patch is large.
        Minified = "minified",
        /// An attribute or a header that it has had since the base says that a program wrote it, or it is
        /// a review artifact.
        Generated = "generated",
        /// One of the caller's globs matches it.
        Excluded = "excluded",
        /// It may be source, and its lines are not known: a diff has no patch for it, or most of it is no
        /// text. This stops a pass.
        NotShown = "not-shown",
        /// In a whole review: the model failed on a part that shows it. This stops a pass too.
        ModelFailed = "model-failed",
        /// With `since`: nothing in it is new.
        Unchanged = "unchanged",
        /// With `worktree`: it may have changed on disk, and Git stores it through a filter.
        Filtered = "filtered",
        /// With `worktree`: it is a submodule with uncommitted work of its own.
        DirtySubmodule = "dirty-submodule",
    }
}

/// A changed file whose lines are in no part.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct OmittedFile {
    /// Its path.
    pub path: String,
    /// Why.
    pub reason: OmissionReason,
}

/// `logo.png (binary)`, on one line.
impl fmt::Display for OmittedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", path_word(&self.path), self.reason)
    }
}
