//! What the procedure needs of a forge.

use super::author::{Author, Note, login};
use super::conversation::{Answer, Conversation, Flow, Refusal, parse, typed};
use super::request::Request;
use crate::Result;
use crate::findings::render::review::Review;
use crate::forge::github::review::ReviewEvent;
use crate::git::CommitId;

/// What is on the pull request already.
pub(super) struct Earlier {
    /// Comments and reviews, each kind from the oldest. Some may be other people's.
    pub(super) notes: Vec<Note>,
    /// Requests that clear what an unfinished run left behind.
    pub(super) cleanup: Vec<Request>,
}

/// What came of an approval, or of a request for changes.
pub(super) enum EventOutcome {
    Posted,
    AlreadyThere,
    Refused(String),
}

impl From<Answer<'_>> for EventOutcome {
    fn from(answer: Answer<'_>) -> Self {
        answer.map_or_else(|refusal| Self::Refused(refusal.message), |_| Self::Posted)
    }
}

/// What came of resolving threads.
#[derive(Default)]
pub(super) struct Resolved {
    pub(super) count: usize,
    /// Why some stay open.
    pub(super) obstacle: Option<String>,
}

impl Resolved {
    /// Adds the answer for one thread.
    pub(super) fn note<T>(&mut self, answer: Result<T, Refusal>) {
        match answer {
            Ok(_) => self.count += 1,
            Err(refusal) => self.obstacle = Some(refusal.message),
        }
    }
}

/// One pull request on one kind of forge.
pub(super) trait ForgeApi<'a>: Sized {
    /// The most inline comments in one request.
    const BATCH: usize;

    /// Reads the pull request as it is now.
    fn open(forge: &'a Conversation<'a>) -> Flow<Self>;

    fn head(&self) -> &CommitId;

    /// The token's login, or why the forge will not say.
    fn account(forge: &'a Conversation<'a>) -> Flow<Result<String, Refusal>> {
        user(forge)
    }

    fn earlier(&self, author: &Author<'_>) -> Flow<Earlier>;

    /// Posts inline comments: one request for each [`BATCH`](Self::BATCH) of them.
    fn comments(&self, review: &Review<'_>) -> Result<Vec<Request>>;

    /// Posts findings with no position.
    fn plain(&self, body: String) -> Request;

    /// Posts the summary, or replaces the one with the id `earlier`.
    fn summary(&self, earlier: Option<u64>, body: String) -> Request;

    /// Approves or requests changes, unless `author`, whose notes are `own`, has done so.
    fn event(&self, event: ReviewEvent, author: &Author<'_>, own: &[Note]) -> Flow<EventOutcome>;

    /// Resolves those of `threads`, each a [`Note::thread`], that are open.
    fn resolve(&self, _threads: &[&str]) -> Flow<Resolved> {
        Ok(Resolved::default())
    }
}

/// The login at `/user`, which every forge has.
pub(super) fn user(forge: &Conversation<'_>) -> Flow<Result<String, Refusal>> {
    let url = format!("{}/user", forge.target.api);
    Ok(match forge.ask(Request::get(url.clone()))? {
        Ok(body) => Ok(typed(&url, login(&parse(&url, body)?).into())?),
        Err(refusal) => Err(refusal),
    })
}
