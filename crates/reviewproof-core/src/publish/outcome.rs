//! What the caller gets back.

use schemars::JsonSchema;
use serde::Serialize;

use super::HttpRequest;
use crate::findings::{CheckQuestion, CheckResult};
use crate::forge::github::review::ReviewEvent;

/// What to send next, or what came of it all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PublishNext {
    /// Send these in order, stop after a reply that is not 2xx, and call again with the replies added.
    Requests(Vec<HttpRequest>),
    /// Only with `judge` or `read_file`: answer these as for `check-next`.
    Questions(Vec<CheckQuestion>),
    /// Nothing is left to send.
    Outcome(Box<Publication>),
}

keywords! {
    /// How publishing ended.
    pub enum PublicationState {
        /// Every valid finding is on the pull request.
        Published = "published",
        /// Nothing was written. The counts say what would have been.
        DryRun = "dry-run",
        /// The token may not write. The check's `annotations` and `markdown` have the findings.
        ReadOnly = "read-only",
    }
}

/// A check, and what was published of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Publication {
    /// What was done.
    #[serde(flatten)]
    pub posting: Posting,
    /// The decision on each finding.
    pub check: CheckResult,
}

/// What one run did to the pull request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Posting {
    /// How it ended.
    pub state: PublicationState,
    /// The login whose earlier comments were trusted.
    pub account: String,
    /// How many inline comments it posted.
    pub comments: usize,
    /// How many the forge refused, which were posted as plain text.
    pub comments_refused: usize,
    /// Whether it posted or changed the summary comment.
    pub summary_written: bool,
    /// The approval or the request for changes that it posted.
    pub event: Option<ReviewEvent>,
    /// The earlier one that it took back.
    pub withdrawn: Option<ReviewEvent>,
    /// How many threads it resolved.
    pub threads_resolved: usize,
    /// How many it opened again.
    pub threads_reopened: usize,
    /// In a dry run, the requests that would write.
    pub planned: Vec<HttpRequest>,
}

impl Posting {
    pub(super) fn new(state: PublicationState, account: String) -> Self {
        Self {
            state,
            account,
            comments: 0,
            comments_refused: 0,
            summary_written: false,
            event: None,
            withdrawn: None,
            threads_resolved: 0,
            threads_reopened: 0,
            planned: Vec::new(),
        }
    }
}
