//! What one call can reach: its folder, its repository and its inputs.

use std::cell::{Cell, OnceCell};
use std::io::Read;
use std::path::Path;

use reviewproof_core::Document;
use reviewproof_core::text::quoted;
use reviewproof_git::Repo;

use crate::files::{self, Folder};
use crate::{Error, Input, Repository, Result, codes};

/// The state of one call. It is public only because a sealed trait names it.
pub struct Context<'a> {
    handle: &'a Repository,
    repo: OnceCell<Repo>,
    work_tree: OnceCell<Folder>,
    stdin: Stdin<'a>,
    /// The six artifact commands refuse an absolute path, as their callers expect.
    pub(crate) relative_artifacts_only: bool,
    /// No file outside the call's folder is read, since a document may have steered the caller.
    is_confined: bool,
}

enum Stdin<'a> {
    /// A library call has none, and `-` is a file like any other.
    Absent,
    /// It can be read once.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Present(Cell<Option<&'a mut dyn Read>>),
}

impl<'a> Context<'a> {
    pub(crate) fn new(handle: &'a Repository) -> Self {
        Self {
            handle,
            repo: OnceCell::new(),
            work_tree: OnceCell::new(),
            stdin: Stdin::Absent,
            relative_artifacts_only: false,
            is_confined: false,
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn with_stdin(handle: &'a Repository, stdin: &'a mut dyn Read) -> Self {
        Self { stdin: Stdin::Present(Cell::new(Some(stdin))), ..Self::new(handle) }
    }

    #[cfg(feature = "mcp")]
    pub(crate) fn confined(handle: &'a Repository) -> Self {
        Self { is_confined: true, ..Self::new(handle) }
    }

    /// Whether `text` is the path of a document that can be read.
    #[cfg(feature = "mcp")]
    pub(crate) fn has_file(&self, text: &str) -> bool {
        !text.contains('\n') && files::read_inside(self.folder(), Path::new(text)).is_ok()
    }

    /// The call's folder, and those above it that may be read.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &Path> {
        self.folder().ancestors().take(if self.is_confined { 1 } else { usize::MAX })
    }

    /// The folder that the call was made from.
    pub(crate) fn folder(&self) -> &Path {
        &self.handle.folder
    }

    /// The repository, opened on first use.
    pub(crate) fn git(&self) -> Result<&Repo> {
        if let Some(repo) = self.repo.get() {
            return Ok(repo);
        }
        let Repository { folder, environment, cache } = self.handle;
        let repo = Repo::discover_in(folder, environment, cache.clone())?;
        if self.is_confined {
            require_root(folder, &repo)?;
        }
        Ok(self.repo.get_or_init(|| repo))
    }

    /// The root of the work tree.
    pub(crate) fn root(&self) -> Result<&Path> {
        self.git()?.work_tree().ok_or_else(|| {
            Error::new(
                codes::NOT_A_REPOSITORY,
                "the repository is bare",
                "run from a checkout of it",
            )
        })
    }

    /// The work tree, for reading and writing without following a link out of it.
    pub(crate) fn work_tree(&self) -> Result<&Folder> {
        if let Some(folder) = self.work_tree.get() {
            return Ok(folder);
        }
        let folder = Folder::open(self.root()?)?;
        Ok(self.work_tree.get_or_init(|| folder))
    }

    /// Reads the request's field `name`. Unless the call is confined, a path may lead anywhere.
    pub(crate) fn read(&self, name: &'static str, input: &Input) -> Result<Document> {
        let read = || match (input, &self.stdin) {
            (Input::Bytes(bytes), _) => Ok(Document::new(bytes.clone())),
            (Input::Path(path), Stdin::Present(stdin)) if path == Path::new("-") => {
                let twice =
                    || Error::argument(name, "two inputs are `-`", "read one of them from a file");
                files::read_stream(stdin.take().ok_or_else(twice)?, "stdin").map(Document::new)
            }
            (Input::Path(path), _) if self.is_confined => Ok(Document::from_file(
                path.to_string_lossy(),
                files::read_inside(self.folder(), path)?,
            )),
            (Input::Path(path), stdin) => {
                // A shell passes `<(command)` as a pipe that it opened for us.
                let may_be_pipe = matches!(stdin, Stdin::Present(_))
                    && (path.starts_with("/dev/fd") || path == Path::new("/dev/stdin"));
                let name = path.to_string_lossy();
                Ok(Document::from_file(
                    &*name,
                    files::read_anywhere(&self.folder().join(path), &name, may_be_pipe)?,
                ))
            }
        };
        read().map_err(|error| error.map_cause(|cause| cause.input(name)))
    }

    /// [`read`](Self::read), for an optional field.
    pub(crate) fn read_optional(
        &self,
        name: &'static str,
        input: Option<&Input>,
    ) -> Result<Option<Document>> {
        input.map(|input| self.read(name, input)).transpose()
    }
}

/// Git reads anywhere in its work tree, so that must be `folder` itself.
fn require_root(folder: &Path, repo: &Repo) -> Result<()> {
    let is_other = |root: &&Path| root.canonicalize().ok().as_deref() != Some(folder);
    let Some(root) = repo.work_tree().filter(is_other) else { return Ok(()) };
    let message =
        format!("the served folder is not the repository's root, {}", quoted(root.display()));
    Err(Error::new(
        codes::NOT_A_REPOSITORY,
        message,
        "start the server in the root, or name it with `-C`",
    ))
}

impl std::fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("folder", &self.folder()).finish_non_exhaustive()
    }
}
