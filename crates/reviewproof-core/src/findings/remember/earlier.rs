//! What a result says of the earlier comments, and of their findings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::echo::Echo;
use super::memory::{Memory, Remembered};
use super::posted::{CommentLink, Discussion};
use super::status::Closure;
use super::whereabouts::Presence;
use crate::findings::result::Level;
use crate::secrets::masked;

keywords! {
    /// What became of an earlier comment. The first that holds for any finding in it is taken.
    pub enum EarlierState {
        /// Its finding was reported again.
        Standing = "standing",
        /// Nobody reports it now, but its code is still there.
        NotReported = "not-reported",
        /// Nothing shows what became of it.
        Unknown = "unknown",
        /// The code that it flagged is gone.
        CodeChanged = "code-changed",
    }
}

/// One comment of `posted`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct EarlierComment {
    /// Its id and its page.
    #[serde(flatten)]
    pub link: CommentLink,
    /// What became of it.
    pub state: EarlierState,
}

keywords! {
    /// Whether an earlier finding is open, or how it was closed.
    pub enum EarlierStatus {
        /// Nothing has closed it. It counts for `fail_on`.
        Open = "open",
        /// The code that it flagged is gone.
        CodeGone = "code-gone",
        /// A review has it under `resolved`.
        Resolved = "resolved",
        /// Its tool ran again, and does not report it.
        Cleared = "cleared",
        /// Someone who may write to the repository dismissed it.
        Dismissed = "dismissed",
    }
}

/// A finding that was posted before.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct EarlierFinding {
    /// What closes it, under `resolved` or after `reviewproof dismiss`. It never changes.
    pub id: String,
    /// Whether it is open, after this review.
    pub status: EarlierStatus,
    /// The highest severity that it has had.
    pub level: Level,
    /// Its file, or nothing if it is about the whole change.
    pub path: String,
    /// Its last line, where its code is now or else where it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    /// The start of what it says.
    pub text: String,
    /// Its own comment, unless it is only in a summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<CommentLink>,
    /// Why it is resolved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Who dismissed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dismissed_by: Option<String>,
}

impl Remembered {
    fn state(&self) -> EarlierState {
        match (self.echo, &self.code) {
            (_, Presence::Gone) => EarlierState::CodeChanged,
            (Echo::Alike | Echo::Same, _) => EarlierState::Standing,
            (Echo::None, Presence::InPlace(_) | Presence::Moved(_)) => EarlierState::NotReported,
            (Echo::None, Presence::Unknown) => EarlierState::Unknown,
        }
    }

    fn described(&self) -> EarlierFinding {
        let (status, reason, dismissed_by) = match self.recorded_closure().cloned() {
            None => (EarlierStatus::Open, None, None),
            Some(Closure::CodeGone) => (EarlierStatus::CodeGone, None, None),
            Some(Closure::Resolved(reason)) => (EarlierStatus::Resolved, Some(reason), None),
            Some(Closure::Cleared) => (EarlierStatus::Cleared, None, None),
            Some(Closure::Dismissed(login)) => (EarlierStatus::Dismissed, None, Some(login)),
        };
        let words = &self.record.words;
        EarlierFinding {
            id: self.record.id.clone(),
            status,
            level: self.record.level(),
            path: self.path.clone(),
            line: self.place().map(|it| it.lines.end()),
            // The others were masked when they were posted.
            text: if self.record.is_older { masked(words).into() } else { words.clone() },
            comment: self.home.as_ref().map(|home| home.link.clone()),
            reason,
            dismissed_by,
        }
    }
}

impl Memory {
    pub(crate) fn earlier_findings(&self) -> Vec<EarlierFinding> {
        self.findings.iter().map(Remembered::described).collect()
    }

    /// Each comment that has a finding, or is on a file. A review's own text is no comment on anything.
    pub(crate) fn earlier_comments(&self, discussion: &Discussion) -> Vec<EarlierComment> {
        let mut states = vec![None; discussion.comments.len()];
        for finding in &self.findings {
            for index in &finding.comments {
                states[*index] = states[*index].into_iter().chain([finding.state()]).min();
            }
        }
        let comments = discussion.comments.iter().zip(states).filter_map(|(comment, state)| {
            let state = state.or(comment.path.as_ref().map(|_| EarlierState::Unknown))?;
            Some(EarlierComment { link: comment.link.clone(), state })
        });
        comments.collect()
    }
}
