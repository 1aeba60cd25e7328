//! How far a pull request has been reviewed, as its summary records it.

use std::fmt;

use crate::findings::remember::wording::{hash, short};
use crate::git::revision::has_commit;
use crate::git::{CommitId, CommitRange};
use crate::prepare::PrepareRequest;
use crate::{Change, Error, Result};

/// A change that a model has seen, but for what some globs leave out.
pub(super) struct Progress {
    range: CommitRange,
    /// A hash of those globs.
    globs: String,
}

impl Progress {
    pub(super) fn of(change: &Change<'_>, request: &PrepareRequest) -> Option<Self> {
        let written = [request.include.join("\n"), request.exclude.join("\n")].join("\0");
        Some(Self {
            range: change.range()?.clone(),
            globs: format!("{:x}", short(hash(written.bytes()))),
        })
    }

    /// The head of the `earlier` progress, if all that `change` had by then has been seen. It has not been if other
    /// files were left out, or the pull request has been given another base.
    pub(super) fn since(&self, earlier: &str, change: &Change<'_>) -> Result<Option<CommitId>> {
        let [base, head, globs] = Vec::from_iter(earlier.split(':'))[..] else { return Ok(None) };
        let (Ok(base), Ok(head), Some((git, _))) =
            (base.parse(), head.parse(), change.repository())
        else {
            return Ok(None);
        };
        let is_seen = globs == self.globs
            && has_commit(git, &head)?
            && git.merge_bases(&self.range.base, &head)?.first() == Some(&base);
        Ok(is_seen.then_some(head))
    }
}

/// `BASE:HEAD:GLOBS`, which may never change.
impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.range.base, self.range.head, self.globs)
    }
}

/// Fails if `change` starts after the commit that its pull request merges into, so that some of that would go unseen.
pub(super) fn require_whole(change: &Change<'_>, target: Option<&CommitId>) -> Result<()> {
    let (Some((git, range)), Some(target)) = (change.repository(), target) else {
        return Ok(());
    };
    if !has_commit(git, target)? || git.merge_bases(&range.base, target)?.contains(&range.base) {
        return Ok(());
    }
    let message =
        format!("the change starts at {}, and so is only a part of the pull request", range.base);
    Err(Error::argument("base", message, "leave it out: the pull request's own is then taken"))
}
