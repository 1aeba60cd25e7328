//! The part of GitHub's API that Gitea has too.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{About, Listing, segment};
use crate::Result;
use crate::findings::remember::marker::markers;
use crate::findings::render::comment::PARAGRAPH;
use crate::findings::render::review::{Comment, Review};
use crate::findings::render::{github, joined};
use crate::forge::github::review::{ReviewComment, ReviewEvent, ReviewPayload};
use crate::git::CommitId;
use crate::publish::conversation::{Answer, Conversation, Flow, Refusal, parse};
use crate::publish::note::Note;
use crate::publish::request::{Effect, Request};
use crate::publish::target::Target;
use crate::publish::verdict::Given;
use crate::text::counted;

/// GitHub takes larger reviews for abuse.
pub(super) const REVIEW_COMMENTS: usize = 30;
pub(super) const WRITING_PERMISSIONS: [&str; 3] = ["write", "admin", "owner"];

pub(super) struct Pull<'c, 'a> {
    pub(super) forge: &'c Conversation<'a>,
    /// The URL of its repository, and its own.
    pub(super) repository: String,
    pub(super) url: String,
    pub(super) about: About,
    /// A review in this forge's words.
    worded: fn(&ReviewPayload) -> Value,
}

#[derive(Deserialize)]
struct PullRequest {
    head: Branch,
    base: Option<Branch>,
    title: Option<String>,
    body: Option<String>,
}

#[derive(Deserialize)]
struct Branch {
    sha: CommitId,
}

#[derive(Deserialize)]
struct Permission {
    permission: String,
}

impl<'c, 'a> Pull<'c, 'a> {
    pub(super) fn open(
        forge: &'c Conversation<'a>,
        worded: fn(&ReviewPayload) -> Value,
    ) -> Flow<Self> {
        let Target { api, repository, pull, .. } = &forge.target;
        let repository = format!("{api}/repos/{repository}");
        let url = format!("{repository}/pulls/{pull}");
        let PullRequest { head, base, title, body } = forge.get(&url)?;
        let about = About { head: head.sha, base: base.map(|it| it.sha), title, description: body };
        Ok(Self { forge, repository, url, about, worded })
    }

    pub(super) fn present_head(&self) -> Flow<CommitId> {
        Ok(self.forge.get::<PullRequest>(&self.url)?.head.sha)
    }

    pub(super) fn reviews_url(&self) -> String {
        format!("{}/reviews", self.url)
    }

    pub(super) fn review_url(&self, id: u64) -> String {
        format!("{}/reviews/{id}", self.url)
    }

    pub(super) fn plain_comments_url(&self) -> String {
        format!("{}/issues/{}/comments", self.repository, self.forge.target.pull)
    }

    pub(super) fn plain_comment_url(&self, id: u64) -> String {
        format!("{}/issues/comments/{id}", self.repository)
    }

    /// An account has one draft at most, which stops its next review on GitHub and is submitted with it on
    /// Gitea. So one that a failed request left must go, but a person's words may be neither deleted nor submitted.
    pub(super) fn note_draft(&self, draft: &Note, comments: &[Note], listing: &mut Listing) {
        let is_by_hand = |it: &Note| !it.body().is_empty() && markers(it.body()).next().is_none();
        if comments.iter().chain([draft]).any(is_by_hand) {
            listing.has_own_draft = true;
        } else {
            listing.cleanup.push(Request::delete(self.review_url(draft.id)));
        }
    }

    pub(super) fn may_write(&self, logins: &[&str]) -> Flow<Vec<Option<bool>>> {
        let url =
            |login| format!("{}/collaborators/{}/permission", self.repository, segment(login));
        let mut rights = Vec::new();
        let reads = logins.iter().map(|login| Request::get(url(login)));
        self.forge.ask_each(reads.collect(), |index, answer| {
            rights.push(match answer {
                Ok(body) => {
                    let Permission { permission } = parse(&url(logins[index]), body)?;
                    Some(WRITING_PERMISSIONS.contains(&permission.as_str()))
                }
                Err(Refusal { status: Some(404), .. }) => Some(false),
                Err(_) => None,
            });
            Flow::Ok(())
        })?;
        Ok(rights)
    }

    pub(super) fn comments(&self, review: &Review<'_>) -> Result<Vec<Request>> {
        let request = |batch: &[Comment<'_>]| {
            let count = counted(batch.iter().map(|it| it.findings.len()).sum(), "new finding");
            let body = joined(&[&format!("{count}."), review.signature], PARAGRAPH);
            let comments = batch.iter().map(|it| github::comment(review, it));
            Ok(self.review(ReviewEvent::Comment, body, comments.collect::<Result<_>>()?))
        };
        review.comments.chunks(REVIEW_COMMENTS).map(request).collect()
    }

    pub(super) fn plain(&self, body: String) -> Request {
        self.review(ReviewEvent::Comment, body, Vec::new())
    }

    pub(super) fn summary(&self, earlier: Option<u64>, body: String) -> Request {
        let body = json!({"body": body});
        match earlier.map(|id| self.plain_comment_url(id)) {
            Some(url) => Request::with_body(Effect::Idempotent, "PATCH", url, body),
            None => Request::post(self.plain_comments_url(), body),
        }
    }

    /// A verdict has a review of its own, so that a refusal of it loses no finding.
    pub(super) fn give(&self, event: ReviewEvent, body: String) -> Flow<Answer<'a>> {
        self.forge.ask(self.review(event, body, Vec::new()))
    }

    pub(super) fn dismiss(
        &self,
        method: &'static str,
        verdict: &Given,
        why: &str,
    ) -> Flow<Answer<'a>> {
        let url = format!("{}/dismissals", self.review_url(verdict.id));
        self.forge.ask(Request::with_body(Effect::Once, method, url, json!({"message": why})))
    }

    fn review(&self, event: ReviewEvent, body: String, comments: Vec<ReviewComment>) -> Request {
        let review = ReviewPayload { commit_id: self.about.head.clone(), event, body, comments };
        Request::post(self.reviews_url(), (self.worded)(&review))
    }
}
