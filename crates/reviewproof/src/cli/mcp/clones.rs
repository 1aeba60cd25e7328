//! Where an agent clones the repository of an issue that is not the served one's.
//!
//! The server names the place, so that no argument can lead it to another folder.

use std::path::PathBuf;

use tempfile::TempDir;

use crate::{Digest, Error, Result, codes};

const NAME_DIGITS: usize = 8;

/// A private folder, which goes when the server ends.
#[derive(Default)]
pub(super) struct Clones(Option<TempDir>);

impl Clones {
    /// The folder for a clone of `repository`. It exists once the agent has cloned into it.
    pub(super) fn folder_of(&mut self, repository: &str) -> Result<PathBuf> {
        let home = match &self.0 {
            Some(home) => home,
            None => self.0.insert(TempDir::with_prefix("reviewproof-").map_err(|error| {
                let message = format!("cannot make a folder for a clone: {error}");
                Error::new(codes::WRITE_FAILED, message, "let `TMPDIR` name a writable folder")
            })?),
        };
        let name = Digest::of(repository.to_lowercase().as_bytes()).to_string();
        Ok(home.path().join(&name[..NAME_DIGITS]))
    }
}
