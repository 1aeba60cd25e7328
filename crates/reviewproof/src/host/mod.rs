//! The host for a real folder: its repository, its files and the process's own state.

pub(crate) mod files;
#[cfg(feature = "mcp")]
mod rehearsal;
mod work_tree;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use reviewproof_core::text::quoted;
use reviewproof_git::Repo;

use crate::git::GitFacts;
use crate::{Document, Error, Host, Repository, Result, WorkTree, assessment, codes};
#[cfg(feature = "mcp")]
pub(crate) use rehearsal::Rehearsal;
use work_tree::OnDisk;

const TELEMETRY_OPT_OUT: &str = "SEEZO_TELEMETRY_DISABLED";

/// What one call can reach. Each part is opened on first use.
pub(crate) struct FolderHost<'a> {
    handle: &'a Repository,
    caller: Caller<'a>,
    repo: OnceCell<Rc<Repo>>,
    work_tree: OnceCell<Option<OnDisk>>,
    workspace: OnceCell<OnDisk>,
    /// The documents that have been read, if each is to be read only once.
    documents: Option<RefCell<HashMap<PathBuf, Document>>>,
}

/// Who calls, which decides what a path may name.
#[cfg_attr(not(feature = "mcp"), expect(dead_code))]
pub(crate) enum Caller<'a> {
    /// Any file. `-` is one like any other.
    Library,
    /// Also a pipe, and `-` for this stdin, which can be read once.
    Shell(Cell<Option<&'a mut dyn Read>>),
    /// The six artifact commands refuse an absolute path, as their callers expect.
    ArtifactCommand,
    /// No document outside this folder, and no repository above the call's, since a document may
    /// have steered the caller.
    Agent(&'a Path),
}

impl<'a> FolderHost<'a> {
    pub(crate) fn new(handle: &'a Repository, caller: Caller<'a>) -> Self {
        let (repo, work_tree, workspace) = Default::default();
        Self { handle, caller, repo, work_tree, workspace, documents: None }
    }

    /// For the calls of one exchange, which must all see the same documents, even from a pipe.
    #[cfg(feature = "review")]
    pub(crate) fn remembering(self) -> Self {
        Self { documents: Some(RefCell::default()), ..self }
    }

    /// The call's folder, and those above it that may be read.
    fn folders(&self) -> impl Iterator<Item = &Path> {
        let is_confined = matches!(self.caller, Caller::Agent(_));
        self.folder().ancestors().take(if is_confined { 1 } else { usize::MAX })
    }

    fn repo(&self) -> Result<&Rc<Repo>> {
        if let Some(repo) = self.repo.get() {
            return Ok(repo);
        }
        let Repository { folder, environment, cache } = self.handle;
        let repo = Repo::discover_in(folder, environment, cache.clone())?;
        if matches!(self.caller, Caller::Agent(_)) {
            require_root(folder, &repo)?;
        }
        Ok(self.repo.get_or_init(|| Rc::new(repo)))
    }

    fn read_document(&self, path: &Path) -> Result<Document> {
        let name = path.to_string_lossy();
        let bytes = match &self.caller {
            Caller::Shell(stdin) if path == Path::new("-") => {
                let (message, help) = ("two inputs are `-`", "read one of them from a file");
                let stdin =
                    stdin.take().ok_or(Error::new(codes::INVALID_ARGUMENT, message, help))?;
                return files::read_stream(stdin, "stdin").map(Document::new);
            }
            // A shell passes `<(command)` as a pipe that it opened for us.
            Caller::Shell(_) if path.starts_with("/dev/fd") || path == Path::new("/dev/stdin") => {
                files::read_pipe(path)
            }
            Caller::Agent(folder) => files::read_inside(folder, path),
            _ => files::read_anywhere(&self.folder().join(path), &name),
        };
        Ok(Document::from_file(name, bytes?))
    }

    fn on_disk(&self, root: &Path, repo: Option<Rc<Repo>>) -> OnDisk {
        OnDisk::new(root, repo, !matches!(self.caller, Caller::ArtifactCommand))
    }
}

impl Host for FolderHost<'_> {
    fn document(&self, path: &Path) -> Result<Document> {
        let Some(documents) = &self.documents else { return self.read_document(path) };
        let known = documents.borrow().get(path).cloned();
        let document = known.map_or_else(|| self.read_document(path), Ok)?;
        Ok(documents.borrow_mut().entry(path.to_owned()).or_insert(document).clone())
    }

    fn folder(&self) -> &Path {
        &self.handle.folder
    }

    fn git(&self) -> Result<&dyn GitFacts> {
        Ok(&**self.repo()?)
    }

    fn work_tree(&self) -> Result<Option<&dyn WorkTree>> {
        let repo = self.repo()?;
        let open = || Some(self.on_disk(repo.work_tree()?, Some(repo.clone())));
        Ok(self.work_tree.get_or_init(open).as_ref().map(|tree| tree as _))
    }

    /// The repository's work tree; without one, the nearest folder that has assessments.
    fn workspace(&self) -> Result<&dyn WorkTree> {
        if let Ok(Some(tree)) = self.work_tree() {
            return Ok(tree);
        }
        let nearest = self.folders().find(|folder| folder.join(assessment::FOLDER).is_dir());
        Ok(self.workspace.get_or_init(|| self.on_disk(nearest.unwrap_or(self.folder()), None)))
    }

    fn checkout_with(&self, paths: &[&str]) -> Option<&Path> {
        let root = self.folders().find(|folder| folder.join(".git").exists())?;
        paths.iter().all(|path| root.join(path).symlink_metadata().is_ok()).then_some(root)
    }

    fn now(&self) -> SystemTime {
        SystemTime::now()
    }

    fn random(&self) -> Result<[u8; 16]> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map(|()| bytes).map_err(|error| {
            let message = format!("cannot make a run id: {error}");
            Error::new(codes::INTERNAL, message, "let the process use the system's random source")
        })
    }

    fn wants_telemetry(&self) -> bool {
        std::env::var_os(TELEMETRY_OPT_OUT)
            .is_none_or(|value| ["", "0", "false"].iter().any(|no| value.eq_ignore_ascii_case(no)))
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
