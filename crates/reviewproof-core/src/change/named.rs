//! From the fields of a request to the change under review.

use super::Change;
use super::checkout::SeenBy;
use crate::forge::Forge;
use crate::git::{
    CommitId, Uncommitted, is_trial_merge_of, pull_request_head, resolve_commit,
    resolve_from_merge_base,
};
use crate::host::{HAS_HISTORY, no_history};
use crate::{Diagnostic, Error, Host, Input, Result, codes};

/// The fields by which a request names its change.
#[derive(Clone, Copy, Default)]
pub(crate) struct NamedChange<'a> {
    pub(crate) base: Option<&'a str>,
    pub(crate) head: Option<&'a str>,
    pub(crate) staged: bool,
    pub(crate) worktree: bool,
    pub(crate) diff: Option<&'a Input>,
    pub(crate) forge: Forge,
}

impl NamedChange<'_> {
    /// Lends `then` the change from the merge base of `base` and `head` (by default `HEAD`), or the
    /// one that `diff` and `contents` show, for which no repository is opened.
    pub(crate) fn open<T>(
        self,
        host: &dyn Host,
        contents: &Option<Input>,
        then: impl FnOnce(Change<'_>) -> Result<T>,
    ) -> Result<T> {
        let then = |change: Change<'_>| match host.read_optional("contents", contents)? {
            Some(contents) => then(change.with_contents(&contents)?),
            None => then(change),
        };
        let work = self.uncommitted()?;
        if !HAS_HISTORY && (work.is_some() || self.base.is_some()) {
            return Err(no_history());
        }
        if let Some(work) = work {
            return before_commit(host, self.base.unwrap_or("HEAD"), work, then);
        }
        match (self.base, self.diff) {
            (Some(base), None) => committed(host, (base, self.head.unwrap_or("HEAD")), self.forge, then),
            (None, Some(diff)) => then(Change::from_diff(&host.read("diff", diff)?)?),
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

fn before_commit<T>(
    host: &dyn Host,
    base: &str,
    work: Uncommitted,
    then: impl FnOnce(Change<'_>) -> Result<T>,
) -> Result<T> {
    let pending = host.git()?.with_uncommitted(work)?;
    let (git, head) = (&*pending.git, &pending.id);
    // An error names `HEAD`, since nobody knows the other id.
    let range = resolve_from_merge_base(git, base, head.as_str())
        .or_else(|error| resolve_from_merge_base(git, base, "HEAD").and(Err(error)))?;
    let (old, new) = (git.files_of(&range.base)?, git.files_of(head)?);
    let change = Change::in_repository(git, (range, Forge::default()), &*old, &*new)?;
    then(change.uncommitted(&pending).checked_out(host.require_work_tree()?))
}

fn committed<T>(
    host: &dyn Host,
    (base, head): (&str, &str),
    forge: Forge,
    then: impl FnOnce(Change<'_>) -> Result<T>,
) -> Result<T> {
    let git = host.git()?;
    let seen = resolve_commit(git, head)?;
    let merged = pull_request_head(git, &seen, base)?;
    let range = resolve_from_merge_base(git, base, merged.as_ref().map_or(head, CommitId::as_str))?;
    let (old, new) = (git.files_of(&range.base)?, git.files_of(&range.head)?);
    let checked_out = if head == "HEAD" { Some(seen.clone()) } else { git.resolve("HEAD")? };
    let merge = match (merged, &checked_out) {
        (Some(_), _) => Some((seen.clone(), SeenBy::All)),
        (None, Some(other)) if *other != seen && is_trial_merge_of(git, other, &seen)? => {
            Some((other.clone(), SeenBy::Tools))
        }
        (None, _) => None,
    };
    let merged_files = merge.as_ref().map(|(commit, _)| git.files_of(commit)).transpose()?;

    let mut change = Change::in_repository(git, (range, forge), &*old, &*new)?;
    if let Some(work_tree) = host.work_tree()?
        && checked_out.as_ref() == Some(merge.as_ref().map_or(&seen, |(commit, _)| commit))
    {
        change = change.checked_out(work_tree);
    }
    then(match merge.zip(merged_files.as_ref()) {
        Some((merge, files)) => change.seen_in(merge, &**files),
        None => change,
    })
}
