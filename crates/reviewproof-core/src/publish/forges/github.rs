//! GitHub.

use std::cell::OnceCell;
use std::collections::HashMap;

use serde_json::json;

use super::graphql::Graphql;
use super::pulls::{Pull, REVIEW_COMMENTS};
use super::{About, ForgeApi, Listing, Threads, user};
use crate::Result;
use crate::findings::render::review::Review;
use crate::forge::github::review::ReviewEvent;
use crate::git::CommitId;
use crate::publish::conversation::{Answer, Conversation, Flow, Refusal};
use crate::publish::note::{Author, Note, Thread};
use crate::publish::pages::Listed::{Growing, Whole};
use crate::publish::request::Request;
use crate::publish::verdict::Given;

const LONG_PAGES: &str = "per_page=100";

pub(super) struct Github<'c, 'a> {
    pull: Pull<'c, 'a>,
    /// By the node id of their first comments.
    threads: OnceCell<Result<HashMap<String, Thread>, Refusal>>,
}

impl<'c, 'a> Github<'c, 'a> {
    pub(super) fn open(forge: &'c Conversation<'a>) -> Flow<Self> {
        let pull = Pull::open(forge, |review| json!(review))?;
        Ok(Self { pull, threads: OnceCell::new() })
    }
}

impl<'a> ForgeApi<'a> for Github<'_, 'a> {
    fn batch(&self) -> usize {
        REVIEW_COMMENTS
    }

    fn about(&self) -> &About {
        &self.pull.about
    }

    fn present_head(&self) -> Flow<CommitId> {
        self.pull.present_head()
    }

    /// An app's token, such as that of Actions, cannot read `/user`.
    fn account(&self) -> Flow<Result<String, Refusal>> {
        match user(self.pull.forge)? {
            Ok(login) => Ok(Ok(login)),
            Err(_) => Graphql::new(self.pull.forge).viewer(),
        }
    }

    fn list(&self, author: &Author<'_>) -> Flow<Listing> {
        let Pull { forge, url, .. } = &self.pull;
        // Threads come a page at a time, and each page costs a replay. So they are read first, while there is
        // little to replay, and only once.
        if self.threads.get().is_none() {
            let _ = self.threads.set(Graphql::new(forge).threads()?);
        }
        let lists = [
            Whole(self.pull.plain_comments_url()),
            Growing(format!("{url}/comments")),
            Whole(self.pull.reviews_url()),
        ];
        let [plain, mut inline, reviews] = forge.lists::<Note, _>(lists, LONG_PAGES)?;
        let (drafts, reviews): (Vec<_>, _) = reviews.into_iter().partition(Note::is_draft);

        let mut listing = Listing::default();
        for draft in drafts.iter().filter(|it| author.has_account_of(it)) {
            let [comments] = forge.lists(
                [Whole(format!("{}/comments", self.pull.review_url(draft.id)))],
                LONG_PAGES,
            )?;
            self.pull.note_draft(draft, &comments, &mut listing);
            inline.retain(|it| it.number("pull_request_review_id") != Some(draft.id));
        }
        for comment in &mut inline {
            let threads = self.threads.get().and_then(|it| it.as_ref().ok());
            comment.thread = comment.text("node_id").and_then(|id| threads?.get(id)).cloned();
        }
        listing.notes = [inline, reviews, plain].into_iter().flatten().collect();
        Ok(listing)
    }

    fn may_write(&self, logins: &[&str], _: &[Note]) -> Flow<Vec<Option<bool>>> {
        self.pull.may_write(logins)
    }

    fn comments(&self, review: &Review<'_>) -> Result<Vec<Request>> {
        self.pull.comments(review)
    }

    fn plain(&self, body: String) -> Request {
        self.pull.plain(body)
    }

    fn summary(&self, earlier: Option<u64>, body: String) -> Request {
        self.pull.summary(earlier, body)
    }

    fn delete(&self, comment: &Note) -> Request {
        let is_inline =
            comment.text("path").is_some() || comment.number("in_reply_to_id").is_some();
        Request::delete(match is_inline {
            true => format!("{}/pulls/comments/{}", self.pull.repository, comment.id),
            false => self.pull.plain_comment_url(comment.id),
        })
    }

    fn give(&self, event: ReviewEvent, body: String) -> Flow<Answer<'a>> {
        self.pull.give(event, body)
    }

    fn withdraw(&self, verdict: &Given, why: &str) -> Flow<Answer<'a>> {
        self.pull.dismiss("PUT", verdict, why)
    }

    fn threads(&self) -> Option<&dyn Threads> {
        Some(self)
    }
}

impl Threads for Github<'_, '_> {
    fn obstacle(&self) -> Option<&str> {
        self.threads.get()?.as_ref().err().map(|refusal| refusal.message.as_str())
    }

    fn reply(&self, first: &Note, body: String) -> Request {
        Request::post(
            format!("{}/comments/{}/replies", self.pull.url, first.id),
            json!({"body": body}),
        )
    }

    fn set_resolved(&self, ids: &[&str], is_resolved: bool) -> Flow<Vec<Result<(), Refusal>>> {
        Graphql::new(self.pull.forge).set_resolved(ids, is_resolved)
    }
}
