//! An open repository, and its answers to the core's questions.

use std::cell::Cell;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use gix::discover::upwards;
use gix::sec::{Permission, Trust};
use reviewproof_core::git::{
    CommitId, CommitRange, Dialect, Diff, FileChange, GitFacts, HunksByPath, Renames,
};
use reviewproof_core::text::quoted;
use reviewproof_core::{Error, Result, codes, limits};

use crate::blobs::Kept;
use crate::objects::unreadable;
use crate::{Cache, CommitTree};

/// A repository as it is now. Open one for each unit of work, which takes well under a millisecond,
/// and share a [`Cache`] among them.
#[derive(Debug)]
pub struct Repo {
    pub(crate) gix: gix::Repository,
    pub(crate) cache: Arc<Cache>,
    pub(crate) kept: Kept,
    pub(crate) processes: Cell<usize>,
}

impl Repo {
    /// Opens the repository that holds `folder`. Only its own configuration is read, and no program
    /// that it names is ever run, so it may belong to another user.
    pub fn discover(folder: &Path, cache: Arc<Cache>) -> Result<Self> {
        let search = upwards::Options {
            trust: upwards::TrustPolicy::Assume(Trust::Full),
            match_ceiling_dir_or_error: false,
            ..upwards::Options::default()
        };
        let (found, _) =
            gix::discover::upwards_opts(folder, search.apply_environment()).map_err(|_| {
                let message = format!("{} is not in a Git repository", quoted(folder.display()));
                Error::new(
                    codes::NOT_A_REPOSITORY,
                    message,
                    "run from a checkout, or name one with `-C`",
                )
            })?;
        let mut permissions = gix::open::Permissions::isolated();
        permissions.config.includes = true;
        permissions.env.home = Permission::Allow;
        let (git_dir, work_tree) = found.into_repository_and_work_tree_directories();
        let gix = open(&work_tree.unwrap_or(git_dir), permissions)?;
        Ok(Self { gix, cache, kept: Kept::default(), processes: Cell::new(0) })
    }

    /// The root of the work tree, unless the repository is bare.
    pub fn work_tree(&self) -> Option<&Path> {
        self.gix.workdir()
    }

    /// The files of `commit`.
    pub fn tree(&self, commit: &CommitId) -> Result<CommitTree<'_>> {
        CommitTree::new(self, commit)
    }

    /// Streams the patch of `range` to `out`. Unlike the other facts, it may have paths that are not UTF-8.
    pub fn write_patch(
        &self,
        range: &CommitRange,
        dialect: Dialect,
        out: &mut dyn Write,
    ) -> Result<()> {
        self.stream_patch(range, dialect, &mut |text| {
            out.write_all(text).map_err(|error| {
                Error::new(
                    codes::WRITE_FAILED,
                    format!("cannot write the patch: {error}"),
                    "check where the output goes",
                )
            })
        })
    }

    /// The same repository, with the system's and the user's configuration too.
    pub(crate) fn with_user_config(&self) -> Result<gix::Repository> {
        let mut permissions = gix::open::Permissions::isolated();
        (permissions.config, permissions.env) =
            (gix::open::permissions::Config::all(), gix::open::permissions::Environment::all());
        open(self.work_tree().unwrap_or(self.gix.git_dir()), permissions)
    }

    /// How many `git` processes it has started.
    pub fn git_processes(&self) -> usize {
        self.processes.get()
    }
}

pub(crate) fn open(path: &Path, permissions: gix::open::Permissions) -> Result<gix::Repository> {
    let overrides = [
        // Even an isolated repository follows replace refs.
        "core.useReplaceRefs=false".to_owned(),
        format!("gitoxide.objects.allocLimit={}", limits::BLOB_BYTES),
    ];
    gix::open::Options::isolated()
        .permissions(permissions)
        .with_enforced_trust(Trust::Full)
        .config_overrides(overrides)
        .open(path)
        .map_err(|error| unreadable("the repository", &error))
}

impl GitFacts for Repo {
    fn resolve(&self, revision: &str) -> Result<Option<CommitId>> {
        self.resolve_revision(revision)
    }

    fn branch(&self) -> Result<Option<String>> {
        self.current_branch()
    }

    fn merge_bases(&self, one: &CommitId, other: &CommitId) -> Result<Vec<CommitId>> {
        self.find_merge_bases(one, other)
    }

    fn diff(&self, range: &CommitRange, dialect: Dialect) -> Result<Arc<Diff>> {
        self.whole_diff(range, dialect)
    }

    fn changed_files(&self, range: &CommitRange, renames: Renames) -> Result<Arc<[FileChange]>> {
        self.pairs(range, renames)?.iter().map(|pair| pair.describe()).collect()
    }

    fn hunks(
        &self,
        range: &CommitRange,
        dialect: Dialect,
        paths: &[&str],
    ) -> Result<Arc<HunksByPath>> {
        self.hunks_of(range, dialect, paths)
    }

    fn is_shallow(&self) -> Result<bool> {
        self.gix.is_shallow().map_err(|error| unreadable("the list of shallow commits", &error))
    }

    fn require_canonical(&self) -> Result<()> {
        Error::any(self.local_overrides()?)
    }
}
