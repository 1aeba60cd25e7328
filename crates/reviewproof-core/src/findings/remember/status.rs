//! Whether an earlier finding is open. It closes in the four ways of the gate, and a model's silence is not
//! among them.

use super::marker::{fields, hidden, push_field};
use crate::git::CommitId;
use crate::text::shortened;

pub(super) const KIND: &str = "status:";
const COMMIT_DIGITS: usize = 12;
const REASON_CHARS: usize = 300;

/// Why a finding is not open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Closure {
    /// Its code is gone, and the commit that took it was reviewed.
    CodeGone,
    /// A review lists it under `resolved`, for this reason.
    Resolved(String),
    /// Its tool ran again, and does not report it.
    Cleared,
    /// This person, who may write to the repository, says so.
    Dismissed(String),
}

/// All that bears on one earlier finding.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts<'a> {
    /// How it was closed, if that is the last thing on record.
    pub(super) recorded: Option<&'a Closure>,
    pub(super) dismissed_by: Option<&'a str>,
    pub(super) is_code_gone: bool,
    /// This review has it again.
    pub(super) is_reported: bool,
    /// This review is of this change, and of all of it. Any other closes nothing.
    pub(super) is_sound: bool,
    /// The reason that this review gives under `resolved`.
    pub(super) resolution: Option<&'a str>,
    pub(super) is_cleared: bool,
}

impl Facts<'_> {
    /// How the finding is closed, unless it is open.
    pub(super) fn closure(self) -> Option<Closure> {
        let dismissal = self.dismissed_by.map(|login| Closure::Dismissed(login.to_owned()));
        if self.is_reported {
            return dismissal;
        }
        let still_holds = |closure: &&Closure| match closure {
            Closure::CodeGone => self.is_code_gone || (self.is_sound && self.is_cleared),
            Closure::Resolved(_) | Closure::Cleared => true,
            Closure::Dismissed(_) => dismissal.is_some(),
        };
        if let Some(recorded) = self.recorded.filter(still_holds) {
            return Some(recorded.clone());
        }
        match (self.is_code_gone, dismissal, self.resolution) {
            (true, ..) if self.is_sound => Some(Closure::CodeGone),
            (_, Some(dismissal), _) => Some(dismissal),
            _ if !self.is_sound => None,
            (.., Some(reason)) => Some(Closure::Resolved(shortened(reason, REASON_CHARS).into())),
            (.., None) => self.is_cleared.then_some(Closure::Cleared),
        }
    }
}

/// What happened to a finding after it was posted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Closed(Closure),
    /// It was closed, and is open again.
    Back,
    /// Its tool has it still. Another run of that tool at this commit may have read other files.
    Reported,
}

/// An event on record. Those of one finding are numbered, since comments come in no sure order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    pub(crate) id: String,
    number: u32,
    /// The start of the id of the commit that was reviewed.
    commit: String,
    pub(crate) event: Event,
}

impl Turn {
    pub(super) fn after(
        last: Option<&Self>,
        id: &str,
        event: Event,
        head: Option<&CommitId>,
    ) -> Self {
        let commit = head.map(|it| format!("{it:.COMMIT_DIGITS$}")).unwrap_or_default();
        let number = last.map_or(0, |it| it.number).saturating_add(1);
        Self { id: id.to_owned(), number, commit, event }
    }

    pub(crate) fn is_at(&self, head: &CommitId) -> bool {
        !self.commit.is_empty() && head.as_str().starts_with(&self.commit)
    }

    pub(crate) fn closure(&self) -> Option<&Closure> {
        match &self.event {
            Event::Closed(closure) => Some(closure),
            Event::Back | Event::Reported => None,
        }
    }

    /// The greatest is the last. If two runs at once disagree, the finding is open.
    pub(super) fn rank(&self) -> (u32, bool) {
        (self.number, self.closure().is_none())
    }

    /// `status:ID:NUMBER:COMMIT:EVENT`, with any reason or login as the field `for`.
    pub(crate) fn marker(&self) -> String {
        let (word, detail) = match &self.event {
            Event::Closed(Closure::CodeGone) => ("code-gone", ""),
            Event::Closed(Closure::Resolved(reason)) => ("resolved", reason.as_str()),
            Event::Closed(Closure::Cleared) => ("cleared", ""),
            Event::Closed(Closure::Dismissed(login)) => ("dismissed", login.as_str()),
            Event::Back => ("back", ""),
            Event::Reported => ("reported", ""),
        };
        let mut content = format!("{KIND}{}:{}:{}:{word}", self.id, self.number, self.commit);
        push_field(&mut content, "for", detail);
        hidden(content)
    }

    /// Reads the content of a marker, after its kind. An event that is not known closes nothing.
    pub(super) fn parse(content: &str) -> Option<Self> {
        let (start, mut fields) = fields(content);
        let [id, number, commit, word] = Vec::from_iter(start.split(':'))[..] else { return None };
        let detail = fields.find(|(key, _)| *key == "for").unwrap_or_default().1.into_owned();
        let event = match word {
            "code-gone" => Event::Closed(Closure::CodeGone),
            "resolved" => Event::Closed(Closure::Resolved(detail)),
            "cleared" => Event::Closed(Closure::Cleared),
            "dismissed" => Event::Closed(Closure::Dismissed(detail)),
            "back" => Event::Back,
            _ => Event::Reported,
        };
        Some(Self { id: id.into(), number: number.parse().ok()?, commit: commit.into(), event })
    }
}

#[test]
fn a_finding_closes_in_four_ways_and_no_other() {
    use Closure::{Cleared, CodeGone, Dismissed, Resolved};

    let silence = Facts { is_sound: true, ..Facts::default() };
    let all =
        Facts { is_code_gone: true, resolution: Some("Guarded."), is_cleared: true, ..silence };
    let (kim, guarded) = (Dismissed("kim".into()), Resolved("Guarded.".into()));
    for (number, (facts, expected)) in [
        (silence, None),
        (Facts { is_code_gone: true, ..silence }, Some(&CodeGone)),
        (Facts { resolution: Some("Guarded."), ..silence }, Some(&guarded)),
        (Facts { is_cleared: true, ..silence }, Some(&Cleared)),
        (
            Facts { dismissed_by: Some("kim"), is_reported: true, is_sound: false, ..all },
            Some(&kim),
        ),
        (Facts { is_sound: false, ..all }, None),
        (Facts { is_reported: true, recorded: Some(&guarded), ..all }, None),
        (Facts { recorded: Some(&guarded), is_code_gone: true, ..silence }, Some(&guarded)),
        (Facts { recorded: Some(&CodeGone), is_sound: false, ..all }, Some(&CodeGone)),
        (Facts { recorded: Some(&CodeGone), ..silence }, None),
        (Facts { recorded: Some(&kim), ..silence }, None),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(facts.closure().as_ref(), expected, "case {number}");
    }
}
