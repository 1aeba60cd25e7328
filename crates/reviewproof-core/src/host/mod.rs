//! All that an operation can reach beyond its request.

mod memory;

use std::any::Any;
use std::path::Path;
use std::time::SystemTime;

pub use memory::MemoryHost;

use crate::git::{GitFacts, Tree};
use crate::{Document, Error, Input, Result, codes};

/// Whether a change can be one between commits. If not, the compiler drops the code for that, provided
/// that what tests this is inlined.
pub(crate) const HAS_HISTORY: bool = cfg!(feature = "history");

pub(crate) fn no_history() -> Error {
    let message = "this call needs a repository's history, and the host has none";
    Error::new(codes::NOT_A_REPOSITORY, message, "give the host one, or give `diff`")
}

/// The documents, the repository and the files of one call. "Absent" is `None`, and "could not
/// read" is an [`Error`], so no method has a default.
pub trait Host {
    /// The document that a request names by `path`.
    fn document(&self, path: &Path) -> Result<Document>;

    /// The folder that the call was made from.
    fn folder(&self) -> &Path;

    /// The repository. An operation that needs none does not ask.
    fn git(&self) -> Result<&dyn GitFacts>;

    /// The repository's work tree, unless it is bare.
    fn work_tree(&self) -> Result<Option<&dyn WorkTree>>;

    /// The files that risk assessments are about. They need be in no repository.
    fn workspace(&self) -> Result<&dyn WorkTree>;

    /// The root of the checkout around the call's folder, if it has each of `paths`.
    fn checkout_with(&self, paths: &[&str]) -> Option<&Path>;

    /// The time.
    fn now(&self) -> SystemTime;

    /// Bytes that no other call gets, for an id.
    fn random(&self) -> Result<[u8; 16]>;

    /// Whether the user has left telemetry on. If not, every list of events is empty.
    fn wants_telemetry(&self) -> bool;
}

/// Files as they are now, which can be written. Paths count from the root, and no link is followed.
pub trait WorkTree: Tree {
    /// Its own path, if it is on a disk.
    fn root(&self) -> Option<&Path>;

    /// What stands at `path`.
    fn entry(&self, path: &str) -> Result<WorkTreeEntry>;

    /// The names in `folder`, in byte order.
    fn names(&self, folder: &str) -> Result<Vec<String>>;

    /// How the absolute `path` counts from the root, if it leads through the root.
    fn relative_path(&self, path: &Path) -> Option<String>;

    /// Where `path`, which may be absolute, leads once links are followed.
    fn real_path(&self, path: &Path) -> Result<RealPath>;

    /// Those of `paths` that Git stores through a filter, perhaps encrypted. Their text is never shown.
    fn filtered(&self, paths: &[&str]) -> Result<Vec<String>>;

    /// Whether there is a file at `path` that Git ignores, and does not track.
    fn is_ignored(&self, path: &str) -> Result<bool>;

    /// Keeps other writers out of `folder` until the value is dropped.
    fn lock(&self, folder: &str) -> Result<Box<dyn Any>>;

    /// Replaces `folder/name` with `bytes`, all at once. After a failure the old file is whole.
    fn write(&self, folder: &str, name: &str, bytes: &[u8]) -> Result<()>;
}

/// What stands at a path of a [`WorkTree`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WorkTreeEntry {
    /// A regular file, with its content.
    File(Vec<u8>),
    /// Nothing, or something that is no regular file.
    Missing,
    /// A symbolic link.
    Link,
    /// A folder on the way is a symbolic link.
    BehindLink,
}

/// Where a path leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RealPath {
    /// To this path of the [`WorkTree`].
    Inside(String),
    /// Out of it.
    Outside,
    /// To nothing.
    Missing,
}

impl dyn Host + '_ {
    /// Reads `input`, which is the request's field `name`.
    pub fn read(&self, name: &'static str, input: &Input) -> Result<Document> {
        match input {
            Input::Bytes(bytes) => Ok(Document::new(bytes.clone())),
            Input::Path(path) => {
                self.document(path).map_err(|error| error.map_cause(|cause| cause.input(name)))
            }
        }
    }

    /// The same for an optional field.
    pub fn read_optional(
        &self,
        name: &'static str,
        input: &Option<Input>,
    ) -> Result<Option<Document>> {
        input.as_ref().map(|input| self.read(name, input)).transpose()
    }

    /// The work tree, for an operation that cannot do without.
    pub fn require_work_tree(&self) -> Result<&dyn WorkTree> {
        let (message, help) = ("the repository is bare", "run from a checkout of it");
        self.work_tree()?.ok_or_else(|| Error::new(codes::NOT_A_REPOSITORY, message, help))
    }
}
