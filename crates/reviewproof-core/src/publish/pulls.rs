//! The part of GitHub's API that Gitea has too.

use serde::Deserialize;
use serde_json::{Value, json};

use super::api::EventOutcome;
use super::author::{Author, Note};
use super::conversation::{Conversation, Flow};
use super::request::{Effect, Request};
use super::target::Target;
use super::texts;
use crate::Result;
use crate::findings::render::github;
use crate::findings::render::review::{Comment, Review};
use crate::forge::github::review::{ReviewComment, ReviewEvent, ReviewPayload};
use crate::git::CommitId;

/// GitHub takes larger reviews for abuse.
pub(super) const REVIEW_COMMENTS: usize = 30;

pub(super) struct Pull<'a> {
    pub(super) forge: &'a Conversation<'a>,
    pub(super) url: String,
    pub(super) head: CommitId,
    /// The URL of the repository's issues, where a pull request's plain comments are.
    issues: String,
    /// A review in this forge's words.
    worded: fn(&ReviewPayload) -> Value,
}

#[derive(Deserialize)]
struct PullRequest {
    head: Branch,
}

#[derive(Deserialize)]
struct Branch {
    sha: CommitId,
}

impl<'a> Pull<'a> {
    pub(super) fn open(
        forge: &'a Conversation<'a>,
        worded: fn(&ReviewPayload) -> Value,
    ) -> Flow<Self> {
        let Target { api, repository, pull, .. } = forge.target;
        let url = format!("{api}/repos/{repository}/pulls/{pull}");
        let head = forge.get::<PullRequest>(&url)?.head.sha;
        Ok(Self { forge, url, head, issues: format!("{api}/repos/{repository}/issues"), worded })
    }

    pub(super) fn reviews_url(&self) -> String {
        format!("{}/reviews", self.url)
    }

    pub(super) fn plain_comments_url(&self) -> String {
        format!("{}/{}/comments", self.issues, self.forge.target.pull)
    }

    pub(super) fn comments(&self, review: &Review<'_>) -> Result<Vec<Request>> {
        let request = |batch: &[Comment<'_>]| {
            let comments = batch.iter().map(|it| github::comment(review, it));
            let body = texts::over_comments(review, batch);
            Ok(self.review(ReviewEvent::Comment, body, comments.collect::<Result<_>>()?))
        };
        review.comments.chunks(REVIEW_COMMENTS).map(request).collect()
    }

    pub(super) fn plain(&self, body: String) -> Request {
        self.review(ReviewEvent::Comment, body, Vec::new())
    }

    pub(super) fn summary(&self, earlier: Option<u64>, body: String) -> Request {
        let body = json!({"body": body});
        match earlier.map(|id| format!("{}/comments/{id}", self.issues)) {
            Some(url) => Request::with_body(Effect::Idempotent, "PATCH", url, body),
            None => Request::post(self.plain_comments_url(), body),
        }
    }

    /// The event has a review of its own, so that a refusal of it loses no finding. Its text, not
    /// its state, shows that it was posted: one that somebody dismissed must not come back.
    pub(super) fn event(
        &self,
        event: ReviewEvent,
        author: &Author<'_>,
        own: &[Note],
    ) -> Flow<EventOutcome> {
        if texts::is_last_event(event, &self.head, own) {
            return Ok(EventOutcome::AlreadyThere);
        }
        let review = self.review(event, texts::event(event, &self.head, author), Vec::new());
        Ok(self.forge.ask(review)?.into())
    }

    fn review(&self, event: ReviewEvent, body: String, comments: Vec<ReviewComment>) -> Request {
        let review = ReviewPayload { commit_id: self.head.clone(), event, body, comments };
        Request::post(self.reviews_url(), (self.worded)(&review))
    }
}
