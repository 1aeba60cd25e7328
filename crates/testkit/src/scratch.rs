//! A temporary folder or repository.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Run;

/// A temporary folder, removed when dropped.
#[derive(Debug)]
pub struct Scratch {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Scratch {
    /// An empty folder that is no repository.
    pub fn folder() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { root: folder.path().canonicalize().unwrap(), _folder: folder }
    }

    /// An empty repository on the branch `main`.
    pub fn repository() -> Self {
        Self::init(&[])
    }

    /// An empty repository made with these further flags of `git init`.
    pub fn init(flags: &[&str]) -> Self {
        let scratch = Self::folder();
        scratch
            .git(&[&["init", "--quiet", "--template=", "--initial-branch=main"], flags].concat());
        scratch
    }

    /// The folder.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// The trimmed output of a `git` command that must succeed.
    pub fn git(&self, args: &[&str]) -> String {
        crate::git(&self.root, args)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Reads a text file.
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Writes `files`, commits everything but `.ephemeral/`, and gives the commit's id.
    pub fn commit(&self, files: &[(&str, &str)]) -> String {
        files.iter().for_each(|(path, content)| self.write(path, content));
        // Without the glob, Git fails where that folder exists and is ignored.
        self.git(&["add", "--all", "--", ".", ":![.]ephemeral/*"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message=Change"]);
        self.git(&["rev-parse", "HEAD"])
    }

    /// `program` in this folder, with no environment but `PATH`.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root).env_clear().env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command
    }

    /// Runs [`command`](Self::command) with no input.
    pub fn run(&self, program: impl AsRef<Path>, args: &[impl AsRef<std::ffi::OsStr>]) -> Run {
        crate::run(self.command(program).args(args), b"")
    }
}
