//! From the request fields `base`, `head` and `diff` to the change under review.

use std::path::Path;

use reviewproof_core::Change;

use crate::context::Context;
use crate::git::{FileStatus, resolve_from_merge_base};
use crate::{Diagnostic, Error, Input, Result, codes};

impl Context<'_> {
    /// Lends `check` the change from the merge base of `base` and `head` (by default `HEAD`), or
    /// the one that `diff` shows, for which no repository is opened.
    pub(crate) fn with_change<T>(
        &self,
        base: Option<&str>,
        head: Option<&str>,
        diff: Option<&Input>,
        check: impl FnOnce(&Change<'_>) -> Result<T>,
    ) -> Result<T> {
        match (base, diff) {
            (Some(base), None) => {
                let git = self.git()?;
                let range = resolve_from_merge_base(git, base, head.unwrap_or("HEAD"))?;
                let (base, head) = (git.tree(&range.base)?, git.tree(&range.head)?);
                check(&Change::in_repository(git, range, &base, &head)?)
            }
            (None, Some(diff)) => check(&Change::from_diff(&self.read("diff", diff)?)?),
            (Some(_), Some(_)) => Err(Error::argument(
                "diff",
                "`base` and `diff` both name the change",
                "give one of them; `base` lets more be checked",
            )),
            (None, None) => Err(Diagnostic::new(codes::MISSING_ARGUMENT, "no change is named")
                .input("base")
                .help("give `base`, the branch to merge into, or `diff`, a file with the diff")
                .into()),
        }
    }

    /// The root of the work tree that `change` is in. A diff may be of any repository, so the one
    /// around the call's folder counts only if it has the diff's files.
    pub(crate) fn checkout_of(&self, change: &Change<'_>) -> Result<Option<&Path>> {
        if change.range().is_some() {
            return Ok(self.git()?.work_tree());
        }
        let mut kept = change.files().iter().filter(|file| file.status != FileStatus::Removed);
        let root = self.folder().ancestors().find(|folder| folder.join(".git").exists());
        Ok(root.filter(|root| kept.all(|file| root.join(&file.path).symlink_metadata().is_ok())))
    }
}
