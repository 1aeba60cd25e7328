//! The handle through which every operation runs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use reviewproof_core::text::quoted;
use reviewproof_git::{Cache, Environment};
use serde_json::value::RawValue;

use crate::host::{Caller, FolderHost};
use crate::{Error, Operation, OperationInfo, Report, Result, codes};

/// A folder in a repository, and a cache of its diffs.
///
/// Threads may share it, and clones share the cache, which holds only what object ids determine.
/// Refs, configuration and files are read afresh by every call.
#[derive(Clone, Debug)]
pub struct Repository {
    pub(crate) folder: PathBuf,
    /// Empty but on the command line, where a hook may have been told where the repository is.
    pub(crate) environment: Environment,
    pub(crate) cache: Arc<Cache>,
}

impl Repository {
    /// Opens `folder`, from which the paths in requests count. The Git repository that holds it is
    /// looked for by the operations that need one. `GIT_DIR` and its like play no part.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let found = folder.canonicalize().and_then(|found| {
            if found.is_dir() { Ok(found) } else { Err(std::io::ErrorKind::NotADirectory.into()) }
        });
        let folder = found.map_err(|error| {
            let message = format!("cannot open the folder {}: {error}", quoted(folder.display()));
            Error::new(codes::NOT_A_REPOSITORY, message, "name the folder of a checkout")
        })?;
        Ok(Self { folder, environment: Environment::default(), cache: Arc::default() })
    }

    /// Runs one operation. Faults in the input come back in the [`Report`]; an [`Error`] means that
    /// it could not check.
    pub fn run<O: Operation>(&self, request: &O) -> Result<Report<O::Output>> {
        guard(|| request.run(&FolderHost::new(self, Caller::Library)))
    }

    /// Runs the operation called `operation` on a request in JSON, and gives its result as JSON.
    pub fn call(&self, operation: &str, request: &[u8]) -> Result<Report<Box<RawValue>>> {
        guard(|| {
            OperationInfo::find(operation)?.call(request, &FolderHost::new(self, Caller::Library))
        })
    }
}

/// We run in other people's processes, so a panic, ours or a dependency's, becomes an error.
pub(crate) fn guard<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or(panic.downcast_ref::<&str>().copied());
        let message =
            format!("reviewproof panicked: {}", quoted(cause.unwrap_or("no reason given")));
        Err(Error::new(codes::INTERNAL, message, "report this, with the input"))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error() {
        let error = super::guard::<()>(|| panic!("boom {}", 1)).unwrap_err();
        assert_eq!(
            (error.code().as_str(), &*error.cause().message),
            ("internal", "reviewproof panicked: `boom 1`")
        );
    }
}
