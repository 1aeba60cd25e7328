//! The files as they are on disk, the folder that holds assessments, and the clock.

use std::any::Any;
use std::path::Path;

use jiff::Timestamp;

use crate::faults::Faults;
use crate::git::CommitId;
use crate::text::quoted;
use crate::{Document, Error, Host, RealPath, Report, Result, WorkTree, WorkTreeEntry, codes};

/// The folder, at the root of a workspace, that holds assessments and their verdicts.
pub const FOLDER: &str = ".seezo";

pub(super) struct Workspace<'a> {
    pub(super) host: &'a dyn Host,
    pub(super) files: &'a dyn WorkTree,
    /// The names in [`FOLDER`]. No other is read, so a folder that was found empty stays so.
    pub(super) names: Vec<String>,
    _lock: Option<Box<dyn Any>>,
}

/// What Git says of a workspace. Whatever cannot be learned is `None`.
#[derive(Default)]
pub(super) struct Checkout {
    /// The URL of `origin`, which may hold credentials.
    pub(super) remote: Option<String>,
    pub(super) branch: Option<String>,
    pub(super) commit: Option<CommitId>,
    pub(super) dirty: Option<bool>,
}

/// The new text of a file in [`FOLDER`].
pub(super) struct Checkpoint {
    pub(super) name: String,
    pub(super) text: String,
}

impl<'a> Workspace<'a> {
    /// For reading, which needs no lock: every file is replaced all at once.
    pub(super) fn open(host: &'a dyn Host) -> Result<Self> {
        let files = host.workspace()?;
        Ok(Self { host, files, names: files.names(FOLDER)?, _lock: None })
    }

    /// For a change to what is there. Where nothing is, there is nothing to change or to lock.
    pub(super) fn for_change(host: &'a dyn Host) -> Result<Self> {
        let workspace = Self::open(host)?;
        if workspace.names.is_empty() { Ok(workspace) } else { workspace.locked() }
    }

    /// Keeps other writers out until it is dropped.
    pub(super) fn locked(self) -> Result<Self> {
        let lock = self.files.lock(FOLDER)?;
        Ok(Self { names: self.files.names(FOLDER)?, _lock: Some(lock), ..self })
    }

    /// Runs an operation that may leave a checkpoint, which counts only if there is no fault. The
    /// report is given only once that is stored.
    pub(super) fn change<T>(
        &self,
        operation: impl FnOnce(&Faults, &mut Option<Checkpoint>) -> Result<Option<T>>,
    ) -> Result<Report<T>> {
        let mut checkpoint = None;
        let report = super::operate(|faults| operation(faults, &mut checkpoint))?;
        if let (Some(Checkpoint { name, text }), true) = (checkpoint, report.ok) {
            self.files.write(FOLDER, &name, text.as_bytes())?;
        }
        Ok(report)
    }

    /// The file `name` in [`FOLDER`].
    pub(super) fn document(&self, name: &str) -> Result<Option<Document>> {
        if self.names.binary_search_by(|known| known.as_str().cmp(name)).is_err() {
            return Ok(None);
        }
        let path = path_of(name);
        match self.files.entry(&path)? {
            WorkTreeEntry::File(bytes) => Ok(Some(Document::from_file(path, bytes))),
            WorkTreeEntry::Missing => Ok(None),
            WorkTreeEntry::Link | WorkTreeEntry::BehindLink => {
                let message =
                    format!("cannot read {}: it, or its folder, is a symbolic link", quoted(&path));
                let error = Error::new(
                    codes::UNREADABLE_FILE,
                    message,
                    "name a regular file that you may read",
                );
                Err(error.map_cause(|cause| cause.file(path)))
            }
        }
    }

    /// Where `path` leads, unless that is outside. The result is then read through no link, so one
    /// that is swapped in later leads nowhere.
    pub(super) fn real_path(&self, path: &str) -> Result<Option<String>> {
        Ok(match self.files.real_path(Path::new(path))? {
            RealPath::Inside(real) => Some(real),
            RealPath::Missing => Some(path.to_owned()),
            RealPath::Outside => None,
        })
    }

    pub(super) fn checkout(&self) -> Checkout {
        let (Ok(git), Ok(Some(_))) = (self.host.git(), self.host.work_tree()) else {
            return Checkout::default();
        };
        Checkout {
            remote: git.origin_url(),
            branch: git.branch().ok().flatten(),
            commit: git.resolve("HEAD").ok().flatten(),
            dirty: git.is_dirty().ok(),
        }
    }

    pub(super) fn now(&self) -> Timestamp {
        Timestamp::try_from(self.host.now()).unwrap_or_default()
    }

    /// The milliseconds since `start`; 0 if that is unknown or the clock was set back.
    pub(super) fn elapsed(&self, start: Option<Timestamp>) -> u64 {
        let since = |start: Timestamp| self.now().as_millisecond() - start.as_millisecond();
        start.and_then(|start| since(start).try_into().ok()).unwrap_or_default()
    }
}

/// The file `name` of [`FOLDER`], from the workspace's root.
pub(super) fn path_of(name: &str) -> String {
    format!("{FOLDER}/{name}")
}
