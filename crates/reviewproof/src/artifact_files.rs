//! Reading artifacts from the work tree, under the rules for where they may be.

use reviewproof_core::Document;
use reviewproof_core::text::quoted;

use crate::artifacts::ArtifactKind;
use crate::context::Context;
use crate::files::{Entry, below};
use crate::{Diagnostic, Input, Result, codes};

impl Context<'_> {
    /// An artifact in memory, or in the work tree, at a path that is absolute or counts from its root.
    pub(crate) fn artifact(&self, kind: ArtifactKind, input: &Input) -> Result<Document> {
        match input {
            Input::Bytes(bytes) => Ok(Document::new(bytes.clone())),
            Input::Path(path) if path.is_absolute() && !self.relative_artifacts_only => {
                let inside = below(self.root()?, path);
                self.artifact_at(kind, inside.as_deref().unwrap_or(&path.to_string_lossy()))
            }
            Input::Path(path) => self.artifact_at(kind, &path.to_string_lossy()),
        }
    }

    /// A file that is missing or not allowed is a fault of the artifact, not a failure of the call.
    pub(crate) fn artifact_at(&self, kind: ArtifactKind, path: &str) -> Result<Document> {
        self.artifact_or_advise(
            kind,
            path,
            "write it first; its path counts from the repository's root",
        )
    }

    /// [`artifact_at`](Self::artifact_at), with the caller's own help for a missing file.
    pub(crate) fn artifact_or_advise(
        &self,
        kind: ArtifactKind,
        path: &str,
        if_missing: &str,
    ) -> Result<Document> {
        if let Some(fault) = kind.path_fault(path) {
            return Ok(Document::refused(path, fault));
        }
        let (code, problem, help) = match self.work_tree()?.read(path)? {
            Entry::File(bytes) => return Ok(Document::from_file(path, bytes)),
            Entry::Missing => {
                (codes::ARTIFACT_MISSING, "is missing, or is not a regular file", if_missing)
            }
            Entry::Link => {
                (codes::ARTIFACT_IS_SYMLINK, "is a symbolic link", "put the file itself there")
            }
            Entry::BehindLink => (
                codes::FOLDER_IS_SYMLINK,
                "is in a folder that is a symbolic link",
                "make it a real folder",
            ),
        };
        Ok(Document::refused(
            path,
            Diagnostic::new(code, format!("{} {problem}", quoted(path))).actual(path).help(help),
        ))
    }
}
