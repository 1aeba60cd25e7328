//! Gitea and Forgejo. Their API can neither resolve a thread nor answer in one.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use super::pulls::{Pull, REVIEW_COMMENTS, WRITING_PERMISSIONS};
use super::{About, ForgeApi, Listing, Threads, user};
use crate::Result;
use crate::findings::render::gitea;
use crate::findings::render::review::Review;
use crate::forge::github::review::ReviewEvent;
use crate::git::CommitId;
use crate::order::Order;
use crate::publish::conversation::{Answer, Conversation, Flow, Refusal, parse};
use crate::publish::note::{Author, Note, login};
use crate::publish::pages::Listed;
use crate::publish::request::Request;
use crate::publish::verdict::Given;
use crate::text::is_any;

const LONG_PAGES: &str = "limit=50";
/// The status of a request for the teams of a repository that no organisation owns.
const HAS_NO_TEAMS: u16 = 405;

pub(super) struct Gitea<'c, 'a> {
    pull: Pull<'c, 'a>,
}

#[derive(Deserialize)]
struct Team {
    permission: String,
    units_map: Option<HashMap<String, String>>,
}

impl<'c, 'a> Gitea<'c, 'a> {
    pub(super) fn open(forge: &'c Conversation<'a>) -> Flow<Self> {
        Ok(Self { pull: Pull::open(forge, |review| gitea::review(review).into())? })
    }
}

impl<'a> ForgeApi<'a> for Gitea<'_, 'a> {
    fn batch(&self) -> usize {
        REVIEW_COMMENTS
    }

    fn about(&self) -> &About {
        &self.pull.about
    }

    fn account(&self) -> Flow<Result<String, Refusal>> {
        user(self.pull.forge)
    }

    fn present_head(&self) -> Flow<CommitId> {
        self.pull.present_head()
    }

    /// Inline comments can only be read one review at a time.
    fn list(&self, author: &Author<'_>) -> Flow<Listing> {
        let (forge, url) = (self.pull.forge, self.pull.reviews_url());
        let [plain, mut reviews] = forge.lists::<Note, _>(
            [self.pull.plain_comments_url(), url.clone()].map(Listed::Whole),
            LONG_PAGES,
        )?;
        reviews.retain(|it| !it.is_draft() || author.has_account_of(it));
        let is_read = |it: &&Note| it.is_draft() || it.number("comments_count") != Some(0);
        let read = Vec::from_iter(reviews.iter().filter(is_read));

        let mut listing = Listing::default();
        let reads = read.iter().map(|it| Request::get(format!("{url}/{}/comments", it.id)));
        forge.ask_each(reads.collect(), |index, answer| {
            let comments: Vec<Note> = match answer {
                // Another run has just cleared it.
                Err(Refusal { status: Some(404), .. }) if read[index].is_draft() => return Ok(()),
                answer => parse(&url, answer?)?,
            };
            if read[index].is_draft() {
                self.pull.note_draft(read[index], &comments, &mut listing);
            } else {
                listing.notes.extend(comments);
            }
            Flow::Ok(())
        })?;
        listing.notes.order_by_key(|it| it.id);
        listing.notes.extend(reviews.into_iter().filter(|it| !it.is_draft()).chain(plain));
        Ok(listing)
    }

    /// Only an administrator may ask for another's permission. Anybody may ask who can be assigned, which is
    /// those who may write, and the members of any team that may read pull requests.
    fn may_write(&self, logins: &[&str], _: &[Note]) -> Flow<Vec<Option<bool>>> {
        let rights = self.pull.may_write(logins)?;
        if !rights.contains(&None) {
            return Ok(rights);
        }
        let Pull { forge, repository, .. } = &self.pull;
        let [assignees, teams] = ["assignees", "teams"].map(|it| format!("{repository}/{it}"));
        let Ok(body) = forge.ask(Request::get(assignees.clone()))? else { return Ok(rights) };
        let users: Vec<Value> = parse(&assignees, body)?;
        let assignable = Vec::from_iter(users.iter().filter_map(login));
        let do_all_write = match forge.ask(Request::get(teams.clone()))? {
            Ok(body) => parse::<Vec<Team>>(&teams, body)?.iter().all(Team::may_write),
            Err(refusal) => refusal.status == Some(HAS_NO_TEAMS),
        };
        let inferred = |login| {
            if is_any(login, &assignable) { do_all_write.then_some(true) } else { Some(false) }
        };
        Ok(rights.into_iter().zip(logins).map(|(right, login)| right.or(inferred(login))).collect())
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
        Request::delete(self.pull.plain_comment_url(comment.id))
    }

    fn give(&self, event: ReviewEvent, body: String) -> Flow<Answer<'a>> {
        self.pull.give(event, body)
    }

    /// Only an administrator may dismiss a review, but its writer may delete it.
    fn withdraw(&self, verdict: &Given, why: &str) -> Flow<Answer<'a>> {
        match self.pull.dismiss("POST", verdict, why)? {
            Err(_) => self.pull.forge.ask(Request::delete(self.pull.review_url(verdict.id))),
            dismissed => Ok(dismissed),
        }
    }

    fn threads(&self) -> Option<&dyn Threads> {
        None
    }
}

impl Team {
    fn may_write(&self) -> bool {
        let for_code = self.units_map.as_ref().and_then(|units| units.get("repo.code"));
        is_any(&self.permission, &["admin", "owner"])
            || for_code.is_some_and(|it| is_any(it, &WRITING_PERMISSIONS))
    }
}
