//! The code that a finding flags, followed from commit to commit: for the gate, and on a pull request.

mod comparison;
mod substance;

use std::collections::BTreeMap;

pub(crate) use comparison::Place;
pub(crate) use substance::{Passage, Substance, Trace, telling_lines};

use crate::citation::{FileText, Lines};
use crate::git::revision::has_commit;
use crate::git::{CommitId, GitFacts};
use crate::{Error, Result, codes};
use comparison::{Comparison, Mapped};

pub(crate) struct FlaggedCode {
    /// The last commit that is known to have it.
    commit: CommitId,
    /// Where a reader should look in that commit.
    place: Place,
    /// Its lines that stand there, each with its substance. With none, nothing can show that it is gone.
    lines: Vec<(Place, Substance)>,
    state: State,
}

/// What became of it, at the commit that it was last followed to.
enum State {
    Stands,
    /// It could not be followed there, as when this clone lacks that commit.
    Unknown,
    Gone {
        was_at: Place,
        /// A trusted review has seen it gone. From then on, a copy in another file is other code.
        is_reviewed: bool,
    },
}

impl FlaggedCode {
    /// The `flagged` lines of the file at `place` in `commit`. A blocker with none is about something
    /// other than the code at its place, or that cannot be read.
    pub(crate) fn new(
        commit: &CommitId,
        place: Place,
        flagged: Option<(&FileText, Lines)>,
    ) -> Self {
        let lines = flagged.map(|(text, lines)| telling_lines(text, lines)).unwrap_or_default();
        Self::of_lines(commit, place, lines.into_iter().map(|(n, it)| (n, Substance::Text(it))))
    }

    /// The same, for `lines` that are known by their numbers and their substance.
    pub(crate) fn of_lines(
        commit: &CommitId,
        place: Place,
        lines: impl Iterator<Item = (u64, Substance)>,
    ) -> Self {
        let at = |line| Place { path: place.path.clone(), line };
        let lines = lines.map(|(line, substance)| (at(line), substance)).collect();
        Self { commit: commit.clone(), place, lines, state: State::Stands }
    }

    /// Says that an earlier review has seen it gone.
    pub(crate) fn seen_gone(self) -> Self {
        Self { state: State::Gone { was_at: self.place.clone(), is_reviewed: true }, ..self }
    }

    pub(crate) fn is_gone(&self) -> bool {
        matches!(self.state, State::Gone { .. })
    }

    fn was_seen_gone(&self) -> bool {
        matches!(self.state, State::Gone { is_reviewed: true, .. })
    }

    pub(crate) fn has_lines(&self) -> bool {
        !self.lines.is_empty()
    }

    /// The commit that its place counts in, if it could not be followed any further.
    pub(crate) fn stuck_at(&self) -> Option<&CommitId> {
        matches!(self.state, State::Unknown).then_some(&self.commit)
    }

    pub(crate) fn place(&self) -> &Place {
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
        let was_reviewed = self.was_seen_gone();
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
pub(crate) struct Target<'a> {
    pub(crate) commit: &'a CommitId,
    /// Whether a trusted review has seen it.
    pub(crate) is_reviewed: bool,
    /// The merge base of the change under review.
    pub(crate) base: &'a CommitId,
}

/// Follows each piece of `code` to the commit `to`, comparing each pair of commits once.
pub(crate) fn follow<'c>(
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
        // What is followed gets another state. Code that a review saw gone is not known to be back.
        for code in group.iter_mut().filter(|code| !code.was_seen_gone()) {
            code.state = State::Unknown;
        }
        if_readable(follow_group(git, &commit, &mut group, to))?;
    }
    Ok(())
}

fn follow_group(
    git: &dyn GitFacts,
    from: &CommitId,
    group: &mut [&mut FlaggedCode],
    to: &Target<'_>,
) -> Result<()> {
    if !has_commit(git, to.commit)? {
        return Ok(());
    }
    let from = if has_commit(git, from)? { Some(from) } else { None };
    let paths = group.iter().flat_map(|code| code.paths());
    let mut comparison = Comparison::new(git, from, to, paths)?;
    // Without a diff, only its lines can say where a blocker is.
    let mut followed = group.iter_mut().filter(|code| from.is_some() || code.has_lines());
    followed.try_for_each(|code| code.follow(to, &mut comparison))
}

/// Code that cannot be read keeps its blocker open, which a resolution can cure. An error could not be.
pub(crate) fn if_readable<T>(read: Result<T>) -> Result<Option<T>> {
    let is_about_a_file = |error: &Error| {
        [codes::LIMIT_EXCEEDED, codes::MISSING_OBJECT, codes::PATH_NOT_UTF8].contains(&error.code())
    };
    match read {
        Err(error) if is_about_a_file(&error) => Ok(None),
        read => read.map(Some),
    }
}
