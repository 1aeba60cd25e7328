//! From the fields of a request to the change under review.

use std::path::Path;

use reviewproof_core::Change;
use reviewproof_git::Uncommitted;

use crate::context::Context;
use crate::files::Entry;
use crate::git::{
    CommitId, FileStatus, GitFacts, Tree, pull_request_head, resolve_commit,
    resolve_from_merge_base,
};
use crate::{Diagnostic, Error, Input, Result, codes};

/// The fields by which a request names its change.
#[derive(Clone, Copy, Default)]
pub(crate) struct NamedChange<'a> {
    pub(crate) base: Option<&'a str>,
    pub(crate) head: Option<&'a str>,
    pub(crate) diff: Option<&'a Input>,
    pub(crate) contents: Option<&'a Input>,
    pub(crate) staged: bool,
    pub(crate) worktree: bool,
}

/// The files on disk, which are opened only if one is asked for.
struct OnDisk<'a, 'c>(&'a Context<'c>);

impl Tree for OnDisk<'_, '_> {
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(match self.0.work_tree()?.read(path)? {
            Entry::File(bytes) => Some(bytes),
            Entry::Missing | Entry::Link | Entry::BehindLink => None,
        })
    }

    fn paths(&self) -> Result<Vec<String>> {
        reviewproof_git::work_tree_paths(self.0.root()?, Some(self.0.git()?))
    }
}

impl NamedChange<'_> {
    /// Where the change ends, if that is not at a commit.
    pub(crate) fn uncommitted(self) -> Result<Option<Uncommitted>> {
        let ends = [
            ("staged", self.staged),
            ("worktree", self.worktree),
            ("head", self.head.is_some()),
            ("diff", self.diff.is_some()),
        ];
        let mut given = ends.into_iter().filter(|(_, is_given)| *is_given).map(|(name, _)| name);
        match (given.next(), given.next()) {
            (Some(one @ ("staged" | "worktree")), Some(other)) => {
                let message = format!("`{one}` and `{other}` both say where the change ends");
                Err(Error::argument(one, message, "give one of them"))
            }
            _ if self.staged => Ok(Some(Uncommitted::Staged)),
            _ => Ok(self.worktree.then_some(Uncommitted::WorkTree)),
        }
    }
}

impl Context<'_> {
    /// Lends `check` the change from the merge base of `base` and `head` (by default `HEAD`), or
    /// the one that `diff` shows, for which no repository is opened.
    pub(crate) fn with_change<T>(
        &self,
        named: NamedChange<'_>,
        check: impl FnOnce(&Change<'_>) -> Result<T>,
    ) -> Result<T> {
        let check = |change: Change<'_>| match self.read_optional("contents", named.contents)? {
            Some(contents) => check(&change.with_contents(&contents)?),
            None => check(&change),
        };
        if let Some(work) = named.uncommitted()? {
            return self.before_commit(named.base.unwrap_or("HEAD"), work, check);
        }
        match (named.base, named.diff) {
            (Some(base), None) => self.in_repository(base, named.head.unwrap_or("HEAD"), check),
            (None, Some(diff)) => check(Change::from_diff(&self.read("diff", diff)?)?),
            (Some(_), Some(_)) => Err(Error::argument(
                "diff",
                "`base` and `diff` both name the change",
                "give one of them; `base` lets more be checked",
            )),
            (None, None) => Err(Diagnostic::new(codes::MISSING_ARGUMENT, "no change is named")
                .input("base")
                .help("give `base`, the branch to merge into; `worktree`, for work that is not committed; or `diff`, a file with the diff")
                .into()),
        }
    }

    fn before_commit<T>(
        &self,
        base: &str,
        work: Uncommitted,
        check: impl FnOnce(Change<'_>) -> Result<T>,
    ) -> Result<T> {
        let (git, head) = self.git()?.with_uncommitted(work)?;
        // An error names `HEAD`, since nobody knows the other id.
        let range = resolve_from_merge_base(&git, base, head.as_str())
            .or_else(|error| resolve_from_merge_base(&git, base, "HEAD").and(Err(error)))?;
        let (old, new, on_disk) = (git.tree(&range.base)?, git.tree(&head)?, OnDisk(self));
        check(Change::in_repository(&git, range, &old, &new)?.uncommitted().checked_out(&on_disk))
    }

    fn in_repository<T>(
        &self,
        base: &str,
        head: &str,
        check: impl FnOnce(Change<'_>) -> Result<T>,
    ) -> Result<T> {
        let git = self.git()?;
        let seen = resolve_commit(git, head)?;
        let merged = pull_request_head(git, &seen, base)?;
        let range =
            resolve_from_merge_base(git, base, merged.as_ref().map_or(head, CommitId::as_str))?;
        let (old, new, on_disk) = (git.tree(&range.base)?, git.tree(&range.head)?, OnDisk(self));
        let merge = merged.map(|_| git.tree(&seen)).transpose()?;

        let mut change = Change::in_repository(git, range, &old, &new)?;
        if git.work_tree().is_some()
            && (head == "HEAD" || git.resolve("HEAD")?.as_ref() == Some(&seen))
        {
            change = change.checked_out(&on_disk);
        }
        check(match &merge {
            Some(files) => change.seen_in(seen, files),
            None => change,
        })
    }

    /// The root of the work tree that `change` is in. A diff may be of any repository, so the one
    /// around the call's folder counts only if it has the diff's files.
    pub(crate) fn checkout_of(&self, change: &Change<'_>) -> Result<Option<&Path>> {
        if !change.is_only_diff() {
            return Ok(self.git()?.work_tree());
        }
        let mut kept = change.files().iter().filter(|file| file.status != FileStatus::Removed);
        let root = self.folders().find(|folder| folder.join(".git").exists());
        Ok(root.filter(|root| kept.all(|file| root.join(&file.path).symlink_metadata().is_ok())))
    }
}
