//! Turning revisions and ranges, as people write them, into commits.

use super::{CommitId, CommitRange, GitFacts};
use crate::text::quoted;
use crate::{Diagnostic, Error, Result, codes};

/// In full, so that no tag or local branch can stand in for it.
pub(super) const DEFAULT_BRANCH: &str = "refs/remotes/origin/HEAD";

/// Whether `text` is one revision: not a range, not two words, and not an option.
pub(crate) fn is_revision(text: &str) -> bool {
    let is_odd = |c: char| c.is_whitespace() || c.is_control();
    !text.is_empty() && !text.starts_with('-') && !text.contains("..") && !text.contains(is_odd)
}

/// A range as written: `base..head`, or `base...head` to start from their merge base.
#[derive(Clone, Copy)]
pub(crate) struct RangeText<'a> {
    pub(crate) base: &'a str,
    pub(crate) head: &'a str,
    pub(crate) from_merge_base: bool,
}

impl<'a> RangeText<'a> {
    pub(crate) fn parse(text: &'a str) -> Option<Self> {
        let (base, rest) = text.split_once("..")?;
        let head = rest.strip_prefix('.');
        Some(Self { base, head: head.unwrap_or(rest), from_merge_base: head.is_some() })
    }

    /// The commits, or the fault that says why there are none. A trailing `HEAD` means `head`.
    pub(crate) fn resolve(self, git: &dyn GitFacts, head: Option<&CommitId>) -> Found<CommitRange> {
        let base = match find(git, self.base)? {
            Ok(base) => base,
            Err(fault) => return Ok(Err(fault)),
        };
        let head = match head.filter(|_| self.head == "HEAD") {
            Some(head) => head.clone(),
            None => match find(git, self.head)? {
                Ok(head) => head,
                Err(fault) => return Ok(Err(fault)),
            },
        };
        if !self.from_merge_base {
            return Ok(Ok(CommitRange { base, head }));
        }
        Ok(match merge_bases(git, &base, &head)?.into_iter().next() {
            Some(base) => Ok(CommitRange { base, head }),
            None => {
                let message =
                    format!("{} and {} share no history", quoted(self.base), quoted(self.head));
                let help = "name a base that the head was branched from";
                Err(Box::new(Diagnostic::new(codes::NO_MERGE_BASE, message).help(help)))
            }
        })
    }
}

/// A fact, or the fault that it is absent; the outer error is that Git could not say.
pub(crate) type Found<T> = Result<Result<T, Box<Diagnostic>>>;

/// The commit that `revision` names.
pub(crate) fn find(git: &dyn GitFacts, revision: &str) -> Found<CommitId> {
    if is_revision(revision) {
        if let Some(commit) = git.resolve(revision)? {
            return Ok(Ok(commit));
        }
        require_full_history(git, || format!("{} is not", quoted(revision)))?;
    }
    Ok(Err(Box::new(unknown(revision))))
}

/// The commit with exactly the id `id`, which is not a tag's id or a prefix of a longer one.
pub(crate) fn find_exact(git: &dyn GitFacts, id: &CommitId) -> Found<()> {
    let found = find(git, id.as_str())?;
    Ok(found
        .and_then(|found| if found == id { Ok(()) } else { Err(Box::new(unknown(id.as_str()))) }))
}

fn unknown(revision: &str) -> Diagnostic {
    let message = format!("{} names no commit in this repository", quoted(revision));
    let help = "check the spelling, or bring the commit with `git fetch`";
    Diagnostic::new(codes::UNKNOWN_REVISION, message).actual(revision).help(help)
}

/// All merge bases. None, in a shallow clone, is "could not check".
pub(crate) fn merge_bases(
    git: &dyn GitFacts,
    one: &CommitId,
    other: &CommitId,
) -> Result<Vec<CommitId>> {
    let bases = git.merge_bases(one, other)?;
    if bases.is_empty() {
        require_full_history(git, || format!("the merge base of `{one}` and `{other}` is not"))?;
    }
    Ok(bases)
}

/// Whether the commit `ancestor` exists, and is `head` or one of its ancestors.
pub(crate) fn is_ancestor(
    git: &dyn GitFacts,
    ancestor: &CommitId,
    head: &CommitId,
) -> Result<bool> {
    Ok(has_commit(git, ancestor)? && git.merge_bases(ancestor, head)?.contains(ancestor))
}

pub(crate) fn has_commit(git: &dyn GitFacts, commit: &CommitId) -> Result<bool> {
    Ok(git.resolve(commit.as_str())?.as_ref() == Some(commit))
}

/// In a shallow clone, absence proves nothing.
pub(crate) fn require_full_history(
    git: &dyn GitFacts,
    absence: impl FnOnce() -> String,
) -> Result<()> {
    if !git.is_shallow()? {
        return Ok(());
    }
    let help = "run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`; \
                with actions/checkout, set `fetch-depth: 0` and `ref` to the pull request's head";
    Err(Error::new(codes::SHALLOW_CLONE, format!("{} in this shallow clone", absence()), help))
}

/// The commit that a caller's `revision` names. A revision that names none is an error.
pub fn resolve_commit(git: &dyn GitFacts, revision: &str) -> Result<CommitId> {
    find(git, revision)?.map_err(|fault| (*fault).into())
}

/// The commits of a caller's `A..B`, or of `A...B` from the merge base. An empty side is `HEAD`.
pub fn resolve_range(git: &dyn GitFacts, range: &str) -> Result<CommitRange> {
    let Some(mut text) = RangeText::parse(range) else {
        let message = format!("{} is not a range", quoted(range));
        return Err(Error::argument(
            "range",
            message,
            "write `A..B`, or `A...B` to start from the merge base",
        ));
    };
    for side in [&mut text.base, &mut text.head].into_iter().filter(|side| side.is_empty()) {
        *side = "HEAD";
    }
    text.resolve(git, None)?.map_err(|fault| (*fault).into())
}

/// The commits of a pull request: from the merge base of a caller's `base` and `head`, to `head`.
pub fn resolve_from_merge_base(git: &dyn GitFacts, base: &str, head: &str) -> Result<CommitRange> {
    let text = RangeText { base, head, from_merge_base: true };
    text.resolve(git, None)?.map_err(|fault| (*fault).into())
}

/// The base of a change whose caller names none: the remote's default branch.
pub(crate) fn default_base(git: &dyn GitFacts) -> Result<&'static str> {
    if git.resolve(DEFAULT_BRANCH)?.is_some() {
        return Ok(DEFAULT_BRANCH);
    }
    let message = "no base is given, and `origin/HEAD` names no default branch";
    let help = "give `--base` (`base`), the branch that the head will merge into; \
                or run `git remote set-head origin --auto`";
    Err(Diagnostic::new(codes::MISSING_ARGUMENT, message).input("base").help(help).into())
}
