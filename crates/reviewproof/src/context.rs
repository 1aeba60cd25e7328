//! What one call can reach: its folder, its repository and its inputs.

use std::cell::{Cell, OnceCell};
use std::io::Read;
use std::path::Path;

use reviewproof_core::Document;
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
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn with_stdin(handle: &'a Repository, stdin: &'a mut dyn Read) -> Self {
        Self { stdin: Stdin::Present(Cell::new(Some(stdin))), ..Self::new(handle) }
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
        let repo = Repo::discover(self.folder(), self.handle.cache.clone())?;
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

    /// Reads the request's field `name`. A path may lead anywhere, since the caller chose it.
    pub(crate) fn read(&self, name: &'static str, input: &Input) -> Result<Document> {
        let read = || match (input, &self.stdin) {
            (Input::Bytes(bytes), _) => Ok(Document::new(bytes.clone())),
            (Input::Path(path), Stdin::Present(stdin)) if path == Path::new("-") => {
                let twice =
                    || Error::argument(name, "two inputs are `-`", "read one of them from a file");
                files::read_stream(stdin.take().ok_or_else(twice)?, "stdin").map(Document::new)
            }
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

impl std::fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context").field("folder", &self.folder()).finish_non_exhaustive()
    }
}
