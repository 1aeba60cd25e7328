//! `pr-review/prior-threads/v1`.

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::artifacts::Provider;
use crate::git::{CommitId, PATH_PATTERN};
use crate::json::Nullable;

const THREAD_ID: &str = "^[A-Za-z0-9_+=/-]+$";
const TIME: &str = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-5][0-9](\.[0-9]+)?Z$";

keywords! {
    /// The format of prior threads.
    pub enum PriorThreadsSchema {
        /// The current one.
        V1 = "pr-review/prior-threads/v1",
    }
}

keywords! {
    /// What a review thread is.
    pub enum ThreadClass {
        /// It asks for a change.
        Actionable = "actionable",
        /// It has been resolved.
        Resolved = "resolved",
        /// Its lines have changed since.
        Outdated = "outdated",
        /// Only bots wrote in it.
        BotBoilerplate = "bot-boilerplate",
        /// It asks for a review.
        ReviewRequest = "review-request",
        /// It has only reactions.
        ReactionOnly = "reaction-only",
        /// It is talk that asks for nothing.
        Conversation = "conversation",
        /// It could not be classified.
        Unknown = "unknown",
    }
}

keywords! {
    /// How much of a thread the reviewer sees.
    pub enum ModelContext {
        /// Its comments. This is for exactly the actionable threads that are neither resolved nor outdated.
        Include = "include",
        /// Its summary.
        Summarize = "summarize",
        /// Nothing.
        Drop = "drop",
    }
}

/// The review threads that a pull request already has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PriorThreads {
    /// The format.
    pub schema: PriorThreadsSchema,
    /// Who hosts the pull request.
    pub provider: Provider,
    /// Its number.
    pub pr_number: NonZeroU64,
    /// The commit under review.
    pub head_sha: CommitId,
    /// The threads that are kept.
    pub threads: Vec<PriorThread>,
    /// The threads that are left out.
    pub dropped: Vec<DroppedThread>,
}

/// One review thread.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PriorThread {
    /// The provider's id for it.
    #[schemars(pattern(THREAD_ID))]
    pub thread_id: String,
    /// Whether somebody resolved it.
    pub is_resolved: bool,
    /// Whether its lines have changed since.
    pub is_outdated: bool,
    /// The file.
    #[schemars(pattern(PATH_PATTERN))]
    pub path: String,
    /// Its line now.
    #[schemars(with = "Nullable<NonZeroU64>")]
    pub line: Option<NonZeroU64>,
    /// Its line when it began.
    #[schemars(with = "Nullable<NonZeroU64>")]
    pub original_line: Option<NonZeroU64>,
    /// The first line of its range now.
    #[schemars(with = "Nullable<NonZeroU64>")]
    pub start_line: Option<NonZeroU64>,
    /// The first line of its range when it began.
    #[schemars(with = "Nullable<NonZeroU64>")]
    pub original_start_line: Option<NonZeroU64>,
    /// What it is.
    pub classification: ThreadClass,
    /// How much of it the reviewer sees.
    pub model_context: ModelContext,
    /// Why it no longer applies; empty if it does.
    pub staleness_reason: String,
    /// What it says, in short. It must not be blank under `summarize`.
    pub summary: String,
    /// Its comments: at least one under `include`, and otherwise none.
    pub comments: Vec<ThreadComment>,
}

/// One comment in a thread.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ThreadComment {
    /// Who wrote it.
    #[schemars(length(min = 1))]
    pub author: String,
    /// What they are to the repository, such as `MEMBER`.
    #[schemars(length(min = 1))]
    pub author_association: Option<String>,
    /// When, in UTC.
    #[schemars(pattern(TIME))]
    pub created_at: String,
    /// When it last changed, in UTC.
    #[schemars(pattern(TIME))]
    pub updated_at: String,
    /// Its text.
    pub body: String,
    /// Whether a bot wrote it.
    pub is_bot: bool,
    /// Why it is hidden, if it is.
    pub minimized_reason: Option<String>,
}

/// A thread that is left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DroppedThread {
    /// The provider's id for it.
    #[schemars(pattern(THREAD_ID))]
    pub thread_id: String,
    /// What it is: anything but `actionable`.
    #[schemars(extend("not" = {"const": "actionable"}))]
    pub classification: ThreadClass,
    /// Why it is left out.
    #[schemars(length(min = 1))]
    pub reason: String,
}
