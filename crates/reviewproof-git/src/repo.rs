//! An open repository, and its answers to the core's questions.

use std::cell::Cell;
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gix::discover::upwards;
use gix::prelude::ObjectIdExt;
use gix::sec::{Permission, Trust};
use reviewproof_core::git::{
    CommitId, CommitRange, Dialect, Diff, FileChange, FileVersions, GitFacts, GrepHit, Hunk,
    HunksByPath, LoggedCommit, PendingCommit, Renames, Scan, Tree, Uncommitted,
};
use reviewproof_core::text::quoted;
use reviewproof_core::{Error, Result, codes, limits};

use crate::blobs::Kept;
use crate::objects::{object_id, unreadable};
use crate::store::Objects;
use crate::{Cache, CommitTree, Environment};

const ORIGIN: &str = "origin";

/// A repository as it is now. Open one for each unit of work, which takes well under a millisecond,
/// and share a [`Cache`] among them.
#[derive(Debug)]
pub struct Repo {
    pub(crate) gix: gix::Repository,
    pub(crate) objects: Objects,
    pub(crate) cache: Arc<Cache>,
    pub(crate) kept: Kept,
    pub(crate) processes: Cell<usize>,
    /// What stands for `HEAD` below work that is to be the first commit.
    pub(crate) empty_root: Option<gix::ObjectId>,
}

impl Repo {
    /// Opens the repository that holds `folder`. Only its own configuration is read, and no program
    /// that it names is ever run, so it may belong to another user.
    pub fn discover(folder: &Path, cache: Arc<Cache>) -> Result<Self> {
        Self::discover_in(folder, &Environment::default(), cache)
    }

    /// Opens the repository that `git` would, if it were started in `folder` with `environment`.
    pub fn discover_in(
        folder: &Path,
        environment: &Environment,
        cache: Arc<Cache>,
    ) -> Result<Self> {
        let mut permissions = gix::open::Permissions::isolated();
        permissions.config.includes = true;
        permissions.env.home = Permission::Allow;
        let index_file = environment.index_file.as_deref();
        let mut gix = match &environment.git_dir {
            Some(git_dir) => open(named(git_dir)?, permissions, index_file)?,
            None => open(&search_from(folder)?, permissions, index_file)?,
        };
        let implied = environment.git_dir.is_some() && has_default_work_tree(&gix);
        if let Some(root) = environment.work_tree.as_deref().or(implied.then_some(folder)) {
            set_work_tree(&mut gix, Some(root))?;
        }
        let objects = Objects::open(&gix, environment)?;
        Ok(Self::new(gix, objects, cache))
    }

    pub(crate) fn new(gix: gix::Repository, objects: Objects, cache: Arc<Cache>) -> Self {
        Self {
            gix,
            objects,
            cache,
            kept: Kept::default(),
            processes: Cell::new(0),
            empty_root: None,
        }
    }

    /// The root of the work tree, unless the repository is bare.
    pub fn work_tree(&self) -> Option<&Path> {
        self.gix.workdir()
    }

    /// The files of `commit`.
    pub fn tree(&self, commit: &CommitId) -> Result<CommitTree<'_>> {
        CommitTree::new(self, commit)
    }

    /// The same repository, with the system's and the user's configuration too.
    pub(crate) fn with_user_config(&self) -> Result<gix::Repository> {
        let mut permissions = gix::open::Permissions::isolated();
        (permissions.config, permissions.env) =
            (gix::open::permissions::Config::all(), gix::open::permissions::Environment::all());
        let mut repo = open(self.gix.git_dir(), permissions, None)?;
        // These permissions also let `GIT_WORK_TREE` in.
        set_work_tree(&mut repo, self.work_tree())?;
        Ok(repo)
    }

    /// How many `git` processes it has started.
    pub fn git_processes(&self) -> usize {
        self.processes.get()
    }
}

fn search_from(folder: &Path) -> Result<PathBuf> {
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
    let (git_dir, work_tree) = found.into_repository_and_work_tree_directories();
    Ok(work_tree.unwrap_or(git_dir))
}

fn named(git_dir: &Path) -> Result<&Path> {
    gix::discover::is_git(git_dir).map(|_| git_dir).map_err(|_| {
        let message = format!("`GIT_DIR` is {}, which is no repository", quoted(git_dir.display()));
        Error::new(codes::NOT_A_REPOSITORY, message, "unset it, or name a checkout with `-C`")
    })
}

/// Whether the configuration leaves the work tree open. Under `GIT_DIR` it is then the current folder.
fn has_default_work_tree(repo: &gix::Repository) -> bool {
    let config = repo.config_snapshot();
    let is_linked = repo.git_dir() != repo.common_dir();
    is_linked
        || (config.boolean("core.bare") != Some(true) && config.string("core.worktree").is_none())
}

fn set_work_tree(repo: &mut gix::Repository, root: Option<&Path>) -> Result<()> {
    repo.set_workdir(root.map(Path::to_owned)).map(drop).map_err(|error| {
        let root = quoted(root.unwrap_or(repo.git_dir()).display());
        let message = format!("cannot open the work tree {root}: {}", error.probable_cause());
        Error::new(codes::NOT_A_REPOSITORY, message, "mend `GIT_WORK_TREE` or `core.worktree`")
    })
}

fn open(
    path: &Path,
    permissions: gix::open::Permissions,
    index_file: Option<&Path>,
) -> Result<gix::Repository> {
    let overrides = [
        // Even an isolated repository follows replace refs.
        "core.useReplaceRefs=false".into(),
        // Each pack has an index of its own too, so this is one file less that can be damaged.
        "core.multiPackIndex=false".into(),
        format!("gitoxide.objects.allocLimit={}", limits::BLOB_BYTES).into_bytes(),
    ];
    let index_file = index_file
        .map(|file| [b"gitoxide.core.indexFile=", file.as_os_str().as_encoded_bytes()].concat());
    gix::open::Options::isolated()
        .permissions(permissions)
        .with_enforced_trust(Trust::Full)
        .config_overrides(overrides.into_iter().chain(index_file))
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

    fn write_patch(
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

    fn files_of(&self, commit: &CommitId) -> Result<Box<dyn Tree + '_>> {
        Ok(Box::new(self.tree(commit)?))
    }

    fn subject(&self, commit: &CommitId) -> Result<String> {
        self.first_line_of(commit)
    }

    fn committed_at(&self, commit: &CommitId) -> Result<i64> {
        self.time_of(commit)
    }

    fn scan(
        &self,
        commit: &CommitId,
        paths: &[String],
        scan: &Scan<'_>,
    ) -> Result<Vec<Vec<GrepHit>>> {
        self.scan_files(commit, paths, scan)
    }

    fn log(&self, tip: &CommitId, since: i64, paths: &[String]) -> Result<Vec<LoggedCommit>> {
        self.log_since(tip, since, paths)
    }

    fn refs_below(&self, folder: &str) -> Result<Vec<String>> {
        self.ref_names(folder)
    }

    fn origin_url(&self) -> Option<String> {
        self.remote_url(ORIGIN)
    }

    fn expanded_origin_url(&self) -> Option<String> {
        self.expanded_remote_url(ORIGIN)
    }

    fn origin_head(&self) -> Result<Option<String>> {
        self.remote_head(ORIGIN)
    }

    fn abbreviate(&self, commit: &CommitId) -> Result<String> {
        Ok(object_id(commit)?.attach(&self.gix).shorten_or_id().to_string())
    }

    fn is_dirty(&self) -> Result<bool> {
        self.has_uncommitted_work()
    }

    fn with_uncommitted(&self, work: Uncommitted) -> Result<PendingCommit<'_>> {
        self.commit_in_memory(work)
    }

    fn versions(&self, range: &CommitRange) -> Result<HashMap<String, FileVersions>> {
        self.versions_of(range)
    }

    fn compare(&self, old: &str, new: &str) -> Result<Vec<Hunk>> {
        self.hunks_between(old.as_bytes(), new.as_bytes())
    }

    fn is_shallow(&self) -> Result<bool> {
        self.gix.is_shallow().map_err(|error| unreadable("the list of shallow commits", &error))
    }

    fn require_canonical(&self) -> Result<()> {
        Error::any(self.local_overrides()?)
    }
}
