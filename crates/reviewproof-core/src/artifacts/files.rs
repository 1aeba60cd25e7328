//! Reading artifacts from the work tree, under the rules for where they may be.

use super::ArtifactKind;
use crate::text::quoted;
use crate::{Diagnostic, Document, Host, Input, Result, WorkTreeEntry, codes};

/// Gives the artifact of a kind at a path. A file that is not there is a [`Document::refused`].
pub(super) type LinkedFiles<'a> = &'a dyn Fn(ArtifactKind, &str) -> Result<Document>;

impl ArtifactKind {
    /// An artifact in memory, or in the work tree, at a path that is absolute or counts from its root.
    pub(super) fn read(self, host: &dyn Host, input: &Input) -> Result<Document> {
        match input {
            Input::Bytes(bytes) => Ok(Document::new(bytes.clone())),
            Input::Path(path) if path.is_absolute() => {
                let inside = host.require_work_tree()?.relative_path(path);
                self.read_at(host, inside.as_deref().unwrap_or(&path.to_string_lossy()))
            }
            Input::Path(path) => self.read_at(host, &path.to_string_lossy()),
        }
    }

    /// A file that is missing or not allowed is a fault of the artifact, not a failure of the call.
    pub(super) fn read_at(self, host: &dyn Host, path: &str) -> Result<Document> {
        self.read_or_advise(
            host,
            path,
            "write it first; its path counts from the repository's root",
        )
    }

    /// [`read_at`](Self::read_at), with the caller's own help for a missing file.
    pub(super) fn read_or_advise(
        self,
        host: &dyn Host,
        path: &str,
        if_missing: &str,
    ) -> Result<Document> {
        if let Some(fault) = self.path_fault(path) {
            return Ok(Document::refused(path, fault));
        }
        let (code, problem, help) = match host.require_work_tree()?.entry(path)? {
            WorkTreeEntry::File(bytes) => return Ok(Document::from_file(path, bytes)),
            WorkTreeEntry::Missing => {
                (codes::ARTIFACT_MISSING, "is missing, or is not a regular file", if_missing)
            }
            WorkTreeEntry::Link => {
                (codes::ARTIFACT_IS_SYMLINK, "is a symbolic link", "put the file itself there")
            }
            WorkTreeEntry::BehindLink => (
                codes::FOLDER_IS_SYMLINK,
                "is in a folder that is a symbolic link",
                "make it a real folder",
            ),
        };
        let fault = Diagnostic::new(code, format!("{} {problem}", quoted(path)));
        Ok(Document::refused(path, fault.actual(path).help(help)))
    }
}
