//! A review as GitHub's API takes it, and the reasons for which GitHub refuses one.

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::git::CommitId;
pub use crate::git::Side;
use crate::{Diagnostic, codes};

/// The most characters in the body of a review or of a comment.
pub(crate) const BODY_CHARS: usize = 65_536;

keywords! {
    /// What a review does to its pull request.
    pub enum ReviewEvent {
        /// Approves it.
        Approve = "APPROVE",
        /// Blocks it.
        RequestChanges = "REQUEST_CHANGES",
        /// Neither.
        Comment = "COMMENT",
    }
}

/// The body of GitHub's request to create a review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ReviewPayload {
    /// The reviewed commit.
    pub commit_id: CommitId,
    /// What the review does.
    pub event: ReviewEvent,
    /// Its text, in Markdown.
    pub body: String,
    /// Its inline comments.
    pub comments: Vec<ReviewComment>,
}

/// One inline comment of a review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("dependentRequired" = {"start_line": ["start_side"], "start_side": ["start_line"]}))]
#[non_exhaustive]
pub struct ReviewComment {
    /// The file.
    pub path: String,
    /// The line, or the last line of a range.
    pub line: NonZeroU64,
    /// The side that `line` counts in.
    pub side: Side,
    /// Its text, in Markdown.
    pub body: String,
    /// The first line of a range.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "NonZeroU64")]
    pub start_line: Option<NonZeroU64>,
    /// The side that `start_line` counts in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Side")]
    pub start_side: Option<Side>,
}

impl ReviewPayload {
    /// Why GitHub would refuse the review's own body.
    pub(crate) fn body_refusal(&self) -> Option<Diagnostic> {
        refusal(
            &self.body,
            self.event != ReviewEvent::Approve,
            &format!("a review with the event `{}`", self.event),
        )
    }
}

impl ReviewComment {
    /// Why GitHub would refuse the comment's body.
    pub(crate) fn body_refusal(&self) -> Option<Diagnostic> {
        refusal(&self.body, true, "a comment")
    }
}

fn refusal(body: &str, is_required: bool, what: &str) -> Option<Diagnostic> {
    if is_required && body.trim().is_empty() {
        return Some(
            Diagnostic::new(codes::EMPTY_BODY, format!("GitHub refuses {what} that has no body"))
                .help("write one"),
        );
    }
    let chars =
        Some(body.len()).filter(|bytes| *bytes > BODY_CHARS).map(|_| body.chars().count())?;
    (chars > BODY_CHARS).then(|| {
        Diagnostic::new(codes::BODY_TOO_LONG, format!("GitHub refuses {what} with so long a body"))
            .expected(format!("at most {BODY_CHARS} characters"))
            .actual(chars)
            .help("shorten it")
    })
}
