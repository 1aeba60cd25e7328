//! `issue-*`: validating a GitHub issue against the code.

mod act;
mod decide;
mod pin;
mod score;

pub use act::{IssueCloseRequest, IssueRestampRequest, IssueSplitRequest};
pub use decide::{IssueCheckRequest, IssueVerdictRequest};
pub use pin::{IssueBaselineRequest, IssueTraceRequest};
pub use score::{IssueRouteRequest, IssueScoreRequest};
