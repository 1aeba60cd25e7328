//! What a search of files or of history finds.

use schemars::JsonSchema;
use serde::Serialize;

use super::CommitId;
use crate::Result;

/// Searches one file, given its path, its content, and whether Git calls it binary.
pub type Scan<'a> = dyn Fn(&str, &[u8], bool) -> Result<Vec<GrepHit>> + Sync + 'a;

/// A line that a search matches, or a binary file that it does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct GrepHit {
    /// The file.
    pub path: String,
    /// The line, from 1; null in a binary file.
    pub line: Option<u64>,
    /// The whole line; empty in a binary file.
    pub text: String,
}

/// A commit in a log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LoggedCommit {
    /// Its id.
    pub commit: CommitId,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    /// Its whole message.
    pub message: String,
}

impl LoggedCommit {
    /// The commit `commit`, made at `time`.
    pub fn new(commit: CommitId, time: i64, message: String) -> Self {
        Self { commit, time, message }
    }
}
