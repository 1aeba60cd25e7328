//! What Git knows of a changed file besides its lines.

use super::CommitId;

/// The two versions of a changed file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileVersions {
    /// What it is at the base. One that is not there counts as plain.
    pub old_kind: FileKind,
    /// The same at the head.
    pub new_kind: FileKind,
    /// What the base's `.gitattributes` say of its old path and of its new one, and the head's of its new
    /// one. A path that it does not have is left out.
    pub attributes: Vec<FileAttributes>,
}

/// What a mode stands for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum FileKind {
    /// `100644`
    #[default]
    Plain,
    /// `100755`
    Executable,
    /// `120000`. Its content is its target.
    Link,
    /// `160000`, with its commit. In a diff, that is in its lines instead.
    Submodule(Option<CommitId>),
}

/// The attributes of one path that bear on a review.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileAttributes {
    /// `linguist-generated` or `gitlab-generated`, unless neither is given.
    pub generated: Option<bool>,
    /// `-diff`, or `binary`.
    pub is_binary: bool,
}

impl FileKind {
    /// The kind that `mode` stands for, in octal.
    pub(crate) fn of_mode(mode: &str) -> Self {
        match mode.trim() {
            "100755" => Self::Executable,
            "120000" => Self::Link,
            "160000" => Self::Submodule(None),
            _ => Self::Plain,
        }
    }

    pub(crate) fn is_regular(&self) -> bool {
        matches!(self, Self::Plain | Self::Executable)
    }

    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Plain => "plain file",
            Self::Executable => "executable",
            Self::Link => "symbolic link",
            Self::Submodule(_) => "submodule",
        }
    }
}
