//! GitHub.

use serde_json::json;

use super::api::{self, Earlier, EventOutcome, ForgeApi, Resolved};
use super::author::{Author, Note};
use super::conversation::{Conversation, Flow, Refusal};
use super::graphql::Graphql;
use super::pulls::{Pull, REVIEW_COMMENTS};
use super::request::Request;
use crate::Result;
use crate::findings::render::review::Review;
use crate::forge::github::review::ReviewEvent;
use crate::git::CommitId;

const LONG_PAGES: &str = "per_page=100";

pub(super) struct Github<'a> {
    pull: Pull<'a>,
}

impl<'a> ForgeApi<'a> for Github<'a> {
    const BATCH: usize = REVIEW_COMMENTS;

    fn open(forge: &'a Conversation<'a>) -> Flow<Self> {
        Ok(Self { pull: Pull::open(forge, |review| json!(review))? })
    }

    fn head(&self) -> &CommitId {
        &self.pull.head
    }

    /// An app's token, such as that of Actions, cannot read `/user`.
    fn account(forge: &'a Conversation<'a>) -> Flow<Result<String, Refusal>> {
        match api::user(forge)? {
            Ok(login) => Ok(Ok(login)),
            Err(_) => Graphql::new(forge).viewer(),
        }
    }

    fn earlier(&self, _: &Author<'_>) -> Flow<Earlier> {
        let list = |url: String| self.pull.forge.list::<Note>(&url, LONG_PAGES);
        let mut notes = list(format!("{}/comments", self.pull.url))?;
        notes.iter_mut().for_each(|it| it.thread = it.text("node_id").map(str::to_owned));
        notes.extend(list(self.pull.reviews_url())?.into_iter().filter(|it| !it.is_draft()));
        notes.extend(list(self.pull.plain_comments_url())?);
        Ok(Earlier { notes, cleanup: Vec::new() })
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

    fn resolve(&self, threads: &[&str]) -> Flow<Resolved> {
        Graphql::new(self.pull.forge).resolve(threads)
    }
}
