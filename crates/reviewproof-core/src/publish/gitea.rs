//! Gitea and Forgejo. Their API cannot resolve a thread.

use super::api::{Earlier, EventOutcome, ForgeApi};
use super::author::{Author, Note};
use super::conversation::{Conversation, Flow, parse};
use super::pulls::{Pull, REVIEW_COMMENTS};
use super::request::Request;
use crate::findings::render::gitea;
use crate::findings::render::review::Review;
use crate::forge::github::review::ReviewEvent;
use crate::git::CommitId;
use crate::{Error, Result, codes};

const LONG_PAGES: &str = "limit=50";

pub(super) struct Gitea<'a> {
    pull: Pull<'a>,
}

impl<'a> ForgeApi<'a> for Gitea<'a> {
    const BATCH: usize = REVIEW_COMMENTS;

    fn open(forge: &'a Conversation<'a>) -> Flow<Self> {
        Ok(Self { pull: Pull::open(forge, |review| gitea::review(review).into())? })
    }

    fn head(&self) -> &CommitId {
        &self.pull.head
    }

    /// Inline comments can only be read one review at a time.
    fn earlier(&self, author: &Author<'_>) -> Flow<Earlier> {
        let (forge, url) = (self.pull.forge, self.pull.reviews_url());
        let mut reviews: Vec<Note> = forge.list(&url, LONG_PAGES)?;
        reviews.retain(|it| author.has_account_of(it));

        let mut earlier = Earlier { notes: Vec::new(), cleanup: Vec::new() };
        let reads = reviews.iter().map(|it| Request::get(format!("{url}/{}/comments", it.id)));
        forge.ask_each(reads.collect(), |index, answer| {
            let (review, comments): (_, Vec<Note>) = (&reviews[index], parse(&url, answer?)?);
            if review.is_draft() {
                require_generated(review, &comments)?;
                earlier.cleanup.push(Request::delete(format!("{url}/{}", review.id)));
            } else {
                earlier.notes.extend(comments);
            }
            Flow::Ok(())
        })?;
        earlier.notes.extend(reviews.into_iter().filter(|it| !it.is_draft()));
        earlier.notes.extend(forge.list(&self.pull.plain_comments_url(), LONG_PAGES)?);
        Ok(earlier)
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

    fn event(&self, event: ReviewEvent, author: &Author<'_>, own: &[Note]) -> Flow<EventOutcome> {
        self.pull.event(event, author, own)
    }
}

/// Gitea builds a review as a draft, and submits the account's draft with its next review. So one
/// that a failed request left must go, but what a person wrote may be neither deleted nor submitted.
fn require_generated(draft: &Note, comments: &[Note]) -> Result<()> {
    let has_own_words = |it: &Note| !it.body().is_empty() && it.posted().is_none();
    if comments.iter().chain([draft]).any(has_own_words) {
        let message = "the account has a draft review, which posting would submit";
        return Err(Error::new(codes::DRAFT_REVIEW, message, "submit or delete it, and run again"));
    }
    Ok(())
}
