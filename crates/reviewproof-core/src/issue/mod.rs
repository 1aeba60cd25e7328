//! Validating a GitHub issue against the code.
//!
//! The caller supplies claims, grades and reasons; everything that a program can decide is decided
//! here. GitHub's side comes in as the JSON that `gh` prints, and actions go out as
//! [`IssueCommand`]s: nothing is ever run.
//!
//! In order: [`baseline()`] pins a commit, [`trace()`] searches it, [`verdict()`] decides (or [`check()`]
//! reads an agent's own verdict), and [`restamp()`], [`split()`] or [`close()`] acts. [`score()`] and
//! [`route()`] need no repository.
//!
//! ```
//! use reviewproof_core::MemoryHost;
//! use reviewproof_core::issue::{self, IssueScoreRequest};
//!
//! let report = issue::score(&IssueScoreRequest::new(2, 1, 4, 2, 1), &MemoryHost::default())?;
//! assert_eq!(report.result.map(|result| (result.score, result.band)), Some((83, 3)));
//! # Ok::<(), reviewproof_core::Error>(())
//! ```

mod bar;
mod baseline;
mod body;
mod check;
mod close;
mod evidence;
mod gh;
mod grades;
mod origin;
mod pinned;
mod pulls;
mod reference;
mod restamp;
mod reverts;
mod routing;
mod schema;
mod scope;
mod split;
mod trace;
mod verdict;
mod written;

pub use baseline::{IssueBaselineRequest, baseline};
pub use body::IssuePassage;
use body::Signature;
pub use check::{IssueCheckRequest, check};
pub use close::{IssueCloseRequest, IssueClosing, close};
use evidence::Grep;
pub use evidence::GrepSyntax;
pub use gh::{IssueCommand, IssueStep};
pub use grades::{GradeAxis, GradeDifference, Grades};
pub use pinned::{IssueBaseline, IssueCitation, PinnedCommit};
pub use pulls::{LinkedPull, PullStanding};
pub use restamp::{IssueEdit, IssueRestampRequest, restamp};
pub use routing::{
    IssueRouteRequest, IssueRouting, IssueScore, IssueScoreRequest, ReviewBot, Stage, StageEffort,
    StageRunner, route, score,
};
#[doc(hidden)]
pub use schema::{children_schema, judgement_schema};
pub use scope::ScopeDisposition;
pub use split::{IssueSplit, IssueSplitRequest, split};
pub use trace::{IssueTrace, IssueTraceRequest, trace};
pub use verdict::{
    IssueDecision, IssueVerdict, IssueVerdictRequest, LoopAnswer, UpdateReason, verdict,
};
