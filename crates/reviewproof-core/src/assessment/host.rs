//! What the workflow asks of the machine that it runs on.

use std::time::SystemTime;

use jiff::Timestamp;

use crate::faults::Faults;
use crate::git::{CommitId, Tree};
use crate::{Document, Report, Result};

/// The folder, at the root of a workspace, that holds assessments and their verdicts.
pub const FOLDER: &str = ".seezo";

/// A workspace: its files as they are on disk, its [`FOLDER`], and a clock.
///
/// It gains only methods that have a default.
pub trait Host: Tree {
    /// The names of the files in [`FOLDER`], in byte order.
    fn names(&self) -> Result<Vec<String>>;

    /// The file `name` in [`FOLDER`].
    fn document(&self, name: &str) -> Result<Option<Document>>;

    /// Where `path` leads once symbolic links are followed, from the root; `None` if that is outside
    /// the workspace. A path that leads to nothing is given back as it is.
    fn real_path(&self, path: &str) -> Result<Option<String>>;

    /// What Git says of the workspace.
    fn workspace(&self) -> Workspace;

    /// The time.
    fn now(&self) -> SystemTime;

    /// Whether the user has left telemetry on. If not, every list of events is empty.
    fn wants_events(&self) -> bool;
}

/// What Git says of a workspace. Whatever cannot be learned is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Workspace {
    /// The URL of `origin`. Credentials are removed before it is written.
    pub remote: Option<String>,
    /// The checked-out branch.
    pub branch: Option<String>,
    /// The checked-out commit.
    pub commit: Option<CommitId>,
    /// Whether anything is uncommitted.
    pub dirty: Option<bool>,
}

/// A report that holds once a file in [`FOLDER`] has been replaced.
#[derive(Debug)]
#[must_use = "nothing is stored until `commit` is called"]
pub struct Staged<T> {
    report: Report<T>,
    checkpoint: Option<Checkpoint>,
}

#[derive(Debug)]
pub(super) struct Checkpoint {
    pub(super) name: String,
    pub(super) text: String,
}

impl<T> Staged<T> {
    /// Runs an operation that may leave a checkpoint, which counts only if there is no fault.
    pub(super) fn of(
        operation: impl FnOnce(&Faults, &mut Option<Checkpoint>) -> Result<Option<T>>,
    ) -> Result<Self> {
        let mut checkpoint = None;
        let report = super::operate(|faults| operation(faults, &mut checkpoint))?;
        Ok(Self { checkpoint: checkpoint.filter(|_| report.ok), report })
    }

    /// Calls `write` with the name and the new text of the file, if one changes, and gives the report.
    ///
    /// `write` must replace the file all at once, and nobody else may write to the folder between
    /// the start of the operation and the end of this call.
    pub fn commit(self, write: impl FnOnce(&str, &str) -> Result<()>) -> Result<Report<T>> {
        if let Some(Checkpoint { name, text }) = &self.checkpoint {
            write(name, text)?;
        }
        Ok(self.report)
    }
}

/// The file `name` of [`FOLDER`], from the workspace's root.
pub(super) fn path_of(name: &str) -> String {
    format!("{FOLDER}/{name}")
}

pub(super) fn now(host: &dyn Host) -> Timestamp {
    Timestamp::try_from(host.now()).unwrap_or_default()
}

/// The milliseconds since `start`; 0 if that is unknown or the clock was set back.
pub(super) fn elapsed(host: &dyn Host, start: Option<Timestamp>) -> u64 {
    let since = |start: Timestamp| now(host).as_millisecond() - start.as_millisecond();
    start.and_then(|start| since(start).try_into().ok()).unwrap_or_default()
}
