//! What the procedure needs of a forge, and each forge's way to do it.

mod gitea;
mod github;
mod gitlab;
mod graphql;
mod pulls;

use super::conversation::{Answer, Conversation, Flow, Refusal, parse, typed};
use super::note::{Author, Note, login};
use super::request::Request;
use super::verdict::Given;
use crate::Result;
use crate::findings::render::review::Review;
use crate::forge::Forge;
use crate::forge::github::review::ReviewEvent;
use crate::git::CommitId;

/// What is on the pull request.
#[derive(Default)]
pub(super) struct Listing {
    /// Everybody's comments and reviews, each kind from the oldest.
    pub(super) notes: Vec<Note>,
    /// Requests that clear the drafts that an unfinished run left behind.
    pub(super) cleanup: Vec<Request>,
    /// The account has a draft with a person's words. No review can be posted beside it.
    pub(super) has_own_draft: bool,
}

/// What a forge says of a pull request.
pub(super) struct About {
    pub(super) head: CommitId,
    /// The commit of the branch that it merges into.
    pub(super) base: Option<CommitId>,
    pub(super) title: Option<String>,
    pub(super) description: Option<String>,
}

/// Reads the pull request as it is now.
pub(super) fn open<'c, 'a>(forge: &'c Conversation<'a>) -> Flow<Box<dyn ForgeApi<'a> + 'c>> {
    Ok(match forge.target.forge {
        Forge::Github => Box::new(github::Github::open(forge)?),
        Forge::Gitlab => Box::new(gitlab::Gitlab::open(forge)?),
        Forge::Gitea => Box::new(gitea::Gitea::open(forge)?),
    })
}

/// One pull request on one kind of forge.
pub(super) trait ForgeApi<'a> {
    /// The most inline comments in one request.
    fn batch(&self) -> usize;

    /// As it was when it was opened.
    fn about(&self) -> &About;

    /// Asks for its head again.
    fn present_head(&self) -> Flow<CommitId>;

    /// The token's login, or why the forge will not say.
    fn account(&self) -> Flow<Result<String, Refusal>>;

    /// Summaries are read first, since another run may be moving a finding from one to a comment.
    fn list(&self, author: &Author<'_>) -> Flow<Listing>;

    /// Whether each of `logins`, who are in `notes`, may write to the repository, where the forge will say.
    fn may_write(&self, logins: &[&str], notes: &[Note]) -> Flow<Vec<Option<bool>>>;

    /// Posts inline comments: one request for each [`batch`](Self::batch) of them.
    fn comments(&self, review: &Review<'_>) -> Result<Vec<Request>>;

    /// Posts findings with no position.
    fn plain(&self, body: String) -> Request;

    /// Posts the summary, or replaces the one with the id `earlier`.
    fn summary(&self, earlier: Option<u64>, body: String) -> Request;

    fn delete(&self, comment: &Note) -> Request;

    /// The account's verdicts, from the oldest. `reviews` are those that its markers show.
    fn verdicts(&self, _: &Author<'_>, reviews: Vec<Given>) -> Flow<Vec<Given>> {
        Ok(reviews)
    }

    /// Approves, or requests changes.
    fn give(&self, event: ReviewEvent, body: String) -> Flow<Answer<'a>>;

    /// Takes back a verdict, for the reason `why`.
    fn withdraw(&self, verdict: &Given, why: &str) -> Flow<Answer<'a>>;

    /// Its threads, unless its API cannot resolve any.
    fn threads(&self) -> Option<&dyn Threads>;
}

/// The threads of a pull request.
pub(super) trait Threads {
    /// Why the notes do not show which are resolved, if they do not.
    fn obstacle(&self) -> Option<&str> {
        None
    }

    /// Answers in the thread that `first` opens.
    fn reply(&self, first: &Note, body: String) -> Request;

    /// Resolves the threads with these ids, or opens them again. Gives the answer for each.
    fn set_resolved(&self, ids: &[&str], is_resolved: bool) -> Flow<Vec<Result<(), Refusal>>>;
}

/// The login at `/user`, which every forge has.
fn user(forge: &Conversation<'_>) -> Flow<Result<String, Refusal>> {
    let url = format!("{}/user", forge.target.api);
    Ok(match forge.ask(Request::get(url.clone()))? {
        Ok(body) => Ok(typed(&url, login(&parse(&url, body)?).into())?),
        Err(refusal) => Err(refusal),
    })
}

/// `text` as one part of a URL's path.
fn segment(text: &str) -> impl std::fmt::Display {
    const ESCAPED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    percent_encoding::utf8_percent_encode(text, ESCAPED)
}
