//! From the request fields `base`, `head` and `diff` to the change under review.

use reviewproof_core::Change;

use crate::context::Context;
use crate::git::resolve_from_merge_base;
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
}
