//! The code that a blocker flags, followed from commit to commit.

use std::collections::BTreeMap;

use super::comparison::{Comparison, Mapped, Place};
use crate::citation::{Lines, Resolver, code_substance};
use crate::git::{CommitId, CommitRange, GitFacts};
use crate::{Error, Result, codes, limits};

pub(super) struct FlaggedCode {
    /// The last commit that is known to have it.
    commit: CommitId,
    /// Where a reader should look in that commit.
    place: Place,
    /// Its lines that stand there, each with its substance. With none, nothing can show that it is gone.
    lines: Vec<(Place, String)>,
    state: State,
}

/// What became of it, at the commit that it was last followed to.
enum State {
    Stands,
    /// Git cannot compare the two commits, as when this clone lacks one.
    Unknown,
    Gone {
        was_at: Place,
        /// A trusted review has seen it gone. From then on, a copy in another file is other code.
        is_reviewed: bool,
    },
}

impl FlaggedCode {
    /// The `lines` of the file at `place` in `commit`, whose `files` may not be at hand. A blocker with
    /// no `lines` is about something other than the code at its place.
    pub(super) fn new(
        commit: &CommitId,
        files: Option<&Resolver<'_>>,
        place: Place,
        lines: Option<Lines>,
    ) -> Result<Self> {
        let lines = lines.filter(|lines| lines.count() <= limits::FLAGGED_LINES as u64);
        let text = match files.zip(lines) {
            Some((files, _)) => if_readable(files.file(&place.path))?.flatten(),
            None => None,
        };
        let numbered = text.iter().zip(lines).flat_map(|(text, lines)| text.numbered(lines));
        let at = |line| Place { path: place.path.clone(), line };
        let mut lines =
            Vec::from_iter(numbered.map(|(line, text)| (at(line), code_substance(text))));
        // A lone bracket outlives most rewrites, and says nothing beside lines that have words.
        let has_word = |(_, substance): &(Place, String)| substance.contains(char::is_alphanumeric);
        if lines.iter().any(has_word) {
            lines.retain(has_word);
        }
        lines.retain(|(_, substance)| !substance.is_empty());
        Ok(Self { commit: commit.clone(), place, lines, state: State::Stands })
    }

    pub(super) fn is_gone(&self) -> bool {
        matches!(self.state, State::Gone { .. })
    }

    /// Whether a change to its lines would close its blocker.
    pub(super) fn can_go(&self) -> bool {
        !self.lines.is_empty() && !matches!(self.state, State::Unknown)
    }

    /// The commit that its place counts in, if it could not be followed any further.
    pub(super) fn stuck_at(&self) -> Option<&CommitId> {
        matches!(self.state, State::Unknown).then_some(&self.commit)
    }

    pub(super) fn place(&self) -> &Place {
        match &self.state {
            State::Gone { was_at, .. } => was_at,
            State::Stands | State::Unknown => &self.place,
        }
    }

    fn paths(&self) -> impl Iterator<Item = &str> {
        let places = self.lines.iter().map(|(place, _)| place).chain([&self.place]);
        places.map(|place| place.path.as_str())
    }

    fn follow(&mut self, to: &Target<'_>, comparison: &mut Comparison<'_>) -> Result<()> {
        let was_reviewed = matches!(self.state, State::Gone { is_reviewed: true, .. });
        let mut standing = Vec::new();
        for (old, substance) in &self.lines {
            let mut place = comparison.find_in_file(old, substance);
            if place.is_none() && !was_reviewed {
                place = comparison.find_anywhere(substance)?;
            }
            standing.extend(place.map(|place| (place, substance.clone())));
        }
        let mapped = comparison.map(&self.place);
        if standing.is_empty() && !self.lines.is_empty() {
            let is_reviewed = was_reviewed || to.is_reviewed;
            self.state = State::Gone { was_at: mapped.into_place(), is_reviewed };
            return Ok(());
        }
        self.place = match (mapped, standing.last()) {
            (Mapped::Deleted(_), Some((last, _))) => last.clone(),
            (mapped, _) => mapped.into_place(),
        };
        (self.commit, self.lines, self.state) = (to.commit.clone(), standing, State::Stands);
        Ok(())
    }
}

/// A commit that code is followed to.
pub(super) struct Target<'a> {
    pub(super) commit: &'a CommitId,
    /// Whether a trusted review has seen it.
    pub(super) is_reviewed: bool,
    /// The merge base of the change under review.
    pub(super) base: &'a CommitId,
}

/// Follows each piece of `code` to the commit `to`, comparing each pair of commits once.
pub(super) fn follow<'c>(
    git: &dyn GitFacts,
    code: impl Iterator<Item = &'c mut FlaggedCode>,
    to: &Target<'_>,
) -> Result<()> {
    let mut by_commit = BTreeMap::<_, Vec<_>>::new();
    code.for_each(|code| by_commit.entry(code.commit.clone()).or_default().push(code));
    for (commit, mut group) in by_commit {
        if commit == *to.commit {
            group.iter_mut().for_each(|code| code.state = State::Stands);
            continue;
        }
        let range = CommitRange { base: commit, head: to.commit.clone() };
        if if_readable(follow_group(git, range, &mut group, to))? != Some(true) {
            let stuck = group.iter_mut().filter(|code| code.commit != *to.commit);
            stuck.for_each(|code| code.state = State::Unknown);
        }
    }
    Ok(())
}

/// Whether it could be done.
fn follow_group(
    git: &dyn GitFacts,
    range: CommitRange,
    group: &mut [&mut FlaggedCode],
    to: &Target<'_>,
) -> Result<bool> {
    if !(has(git, &range.base)? && has(git, &range.head)?) {
        return Ok(false);
    }
    let Some(mut comparison) = Comparison::new(git, range, to.base)? else { return Ok(false) };
    comparison.prepare(group.iter().flat_map(|code| code.paths()))?;
    group.iter_mut().try_for_each(|code| code.follow(to, &mut comparison))?;
    Ok(true)
}

pub(super) fn has(git: &dyn GitFacts, commit: &CommitId) -> Result<bool> {
    Ok(git.resolve(commit.as_str())?.as_ref() == Some(commit))
}

/// Code that cannot be read keeps its blocker open, which a resolution can cure. An error could not be.
pub(super) fn if_readable<T>(read: Result<T>) -> Result<Option<T>> {
    let is_about_a_file = |error: &Error| {
        [codes::LIMIT_EXCEEDED, codes::MISSING_OBJECT, codes::PATH_NOT_UTF8].contains(&error.code())
    };
    match read {
        Err(error) if is_about_a_file(&error) => Ok(None),
        read => read.map(Some),
    }
}
