//! The one value that lets a change through.
//!
//! Silence is not approval: a reply can be half read, a change half shown and a blocker forgotten, and
//! none of those says anything. So whatever passes a review states its evidence for each of five
//! conditions here, and has no rule of its own.

use crate::faults::Faults;
use crate::{Diagnostic, codes};

/// Whether one condition of a pass is shown to hold.
#[derive(Clone)]
pub(crate) enum Evidence {
    Shown,
    /// Each fault names its cure.
    Lacking(Vec<Diagnostic>),
}

impl Evidence {
    /// What a search that looked at everything has found.
    pub(crate) fn unless(faults: impl IntoIterator<Item = Diagnostic>) -> Self {
        let faults = Vec::from_iter(faults);
        if faults.is_empty() { Self::Shown } else { Self::Lacking(faults) }
    }

    pub(crate) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Shown, evidence) | (evidence, Self::Shown) => evidence,
            (Self::Lacking(one), Self::Lacking(other)) => Self::Lacking([one, other].concat()),
        }
    }

    pub(crate) fn into_faults(self) -> Vec<Diagnostic> {
        match self {
            Self::Shown => Vec::new(),
            Self::Lacking(faults) => faults,
        }
    }
}

/// The conditions under which one review vouches for its range.
#[derive(Clone)]
pub(crate) struct Soundness {
    /// All of the reviewer's output was read.
    pub(crate) read: Evidence,
    /// The reviewer finished.
    pub(crate) finished: Evidence,
    /// It reviewed this head, against this base. Where it names neither, the caller's word stands.
    pub(crate) range: Evidence,
}

impl Soundness {
    /// That of a review with these `gaps`.
    pub(crate) fn of(gaps: &[ReviewGap]) -> Self {
        let mut soundness =
            Self { read: Evidence::Shown, finished: Evidence::Shown, range: Evidence::Shown };
        for gap in gaps {
            let condition = match gap {
                ReviewGap::NotRead => &mut soundness.read,
                ReviewGap::Unfinished => &mut soundness.finished,
                ReviewGap::OtherCommit
                | ReviewGap::OtherBase
                | ReviewGap::EmptyChange
                | ReviewGap::NotShown => &mut soundness.range,
            };
            *condition = condition.clone().and(Evidence::Lacking(vec![gap.fault()]));
        }
        soundness
    }

    pub(crate) fn is_shown(&self) -> bool {
        [&self.read, &self.finished, &self.range].iter().all(|it| matches!(it, Evidence::Shown))
    }

    /// All three as one.
    pub(crate) fn evidence(self) -> Evidence {
        self.read.and(self.finished).and(self.range)
    }
}

keywords! {
    /// Why a review that was checked approves nothing.
    pub enum ReviewGap {
        /// A part of it that could change the result was not read. `check` refuses such a review, so only a
        /// stored one has this.
        NotRead = "not-read",
        /// It names another commit than the head.
        OtherCommit = "other-commit",
        /// It names another base.
        OtherBase = "other-base",
        /// It has findings, and the change has no files.
        EmptyChange = "empty-change",
        /// It is of less than the change: `prepare` could not show a file that may be source.
        NotShown = "not-shown",
        /// Its model failed on a part of the change.
        Unfinished = "unfinished",
    }
}

impl ReviewGap {
    fn fault(self) -> Diagnostic {
        let (cause, cure) = match self {
            Self::NotRead => ("a part of it is not read", "run `check` on it again"),
            Self::Unfinished => ("its model failed on a part of the change", "review again"),
            Self::OtherCommit => ("it is about another commit", "review the head"),
            Self::OtherBase => ("it is against another base", "review the change from its base"),
            Self::NotShown => (
                "its reviewer was not shown all of the change",
                "prepare it from a repository, or exclude what cannot be shown",
            ),
            Self::EmptyChange => (
                "it has findings, and the change has no files",
                "name the branch that the head will merge into, and commit the work",
            ),
        };
        let message = format!("the review approves nothing: {cause}");
        Diagnostic::new(codes::UNSOUND_REVIEW, message).help(cure)
    }
}

/// All that a pass needs.
pub(crate) struct Conditions {
    pub(crate) review: Soundness,
    /// The reviewer was given all of the change. Where the caller gave it, the caller's word stands.
    pub(crate) given: Evidence,
    /// No blocker is open, from this review or an earlier one.
    pub(crate) unblocked: Evidence,
}

/// Proof that every condition holds. Only [`Conditions::pass`] makes one.
pub(crate) struct Pass(());

impl Conditions {
    /// The pass, or else a fault for each piece of evidence that is lacking, of which there is at least one.
    pub(crate) fn pass(self) -> Result<Pass, Vec<Diagnostic>> {
        match self.unblocked.and(self.review.evidence()).and(self.given) {
            Evidence::Shown => Ok(Pass(())),
            Evidence::Lacking(causes) => Err(causes),
        }
    }

    /// The same, with each fault as an error in `faults`.
    pub(crate) fn judge(self, faults: &Faults) -> Option<Pass> {
        let report = |causes: Vec<Diagnostic>| {
            causes.into_iter().for_each(|cause| faults.report(cause.into_error()));
        };
        self.pass().map_err(report).ok()
    }
}

#[test]
fn a_pass_needs_each_of_its_five_conditions() {
    for lacking in 0..=5 {
        let [read, finished, range, given, unblocked] = std::array::from_fn(|index| {
            Evidence::unless((index == lacking).then(|| ReviewGap::NotRead.fault()))
        });
        let (review, faults) = (Soundness { read, finished, range }, Faults::default());

        let pass = Conditions { review, given, unblocked }.judge(&faults);

        assert_eq!((pass.is_some(), faults.count()), (lacking == 5, usize::from(lacking < 5)));
    }
}
