//! What validating an issue asks of Git, beyond [`GitFacts`].

use schemars::JsonSchema;
use serde::Serialize;

use crate::Result;
use crate::git::{CommitId, GitFacts, Tree};

/// A clone with the remote `origin`. `paths` are Git's pathspecs, from the root; none means all files.
///
/// It gains only methods that have a default.
pub trait IssueFacts: GitFacts {
    /// The URL of `origin`, as configured.
    fn origin_url(&self) -> Option<String>;

    /// The same after any `url.<base>.insteadOf`, as `git remote get-url` prints it.
    fn expanded_origin_url(&self) -> Option<String> {
        self.origin_url()
    }

    /// The branch that `refs/remotes/origin/HEAD` points at.
    fn origin_head(&self) -> Result<Option<String>>;

    /// What `git rev-parse --short` prints.
    fn abbreviate(&self, commit: &CommitId) -> Result<String>;

    /// The files of `commit`.
    fn files(&self, commit: &CommitId) -> Result<Box<dyn Tree + '_>>;

    /// What `scan` finds in each regular file of `commit` that `paths` select, in Git's order.
    fn scan(
        &self,
        commit: &CommitId,
        paths: &[String],
        scan: &Scan<'_>,
    ) -> Result<Vec<Vec<GrepHit>>>;

    /// What `git log --since=@<since> <tip> -- <paths>` lists.
    fn log(&self, tip: &CommitId, since: i64, paths: &[String]) -> Result<Vec<LoggedCommit>>;
}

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
