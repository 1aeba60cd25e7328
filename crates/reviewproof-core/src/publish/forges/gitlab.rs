//! GitLab, where each inline comment is a discussion of its own.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{About, ForgeApi, Listing, Threads, segment, user};
use crate::findings::render::gitlab;
use crate::findings::render::review::Review;
use crate::forge::github::review::ReviewEvent;
use crate::forge::gitlab::DiffRefs;
use crate::git::CommitId;
use crate::publish::conversation::{Answer, Conversation, Flow, Refusal, parse};
use crate::publish::note::{Author, Note, Thread, login};
use crate::publish::pages::Listed;
use crate::publish::request::{Effect, Request};
use crate::publish::target::Target;
use crate::publish::verdict::Given;
use crate::{Error, Result, codes};

const LONG_PAGES: &str = "per_page=100";
/// The least role that may push.
const DEVELOPER: u64 = 30;

pub(super) struct Gitlab<'c, 'a> {
    forge: &'c Conversation<'a>,
    /// The URL of its project, its own, and that of its page.
    project: String,
    url: String,
    page: Option<String>,
    about: About,
    refs: DiffRefs,
}

#[derive(Deserialize)]
struct MergeRequest {
    sha: CommitId,
    title: Option<String>,
    description: Option<String>,
    web_url: Option<String>,
    diff_refs: Option<Refs>,
}

#[derive(Deserialize)]
struct Refs {
    base_sha: CommitId,
    start_sha: CommitId,
    head_sha: CommitId,
}

#[derive(Deserialize)]
struct Discussion {
    id: String,
    notes: Vec<Note>,
}

#[derive(Deserialize)]
struct Approvals {
    approved_by: Vec<Value>,
}

#[derive(Deserialize)]
struct Member {
    access_level: u64,
}

impl<'c, 'a> Gitlab<'c, 'a> {
    pub(super) fn open(forge: &'c Conversation<'a>) -> Flow<Self> {
        let Target { api, repository, pull, .. } = &forge.target;
        let project = format!("{api}/projects/{}", repository.replace('/', "%2F"));
        let url = format!("{project}/merge_requests/{pull}");
        let MergeRequest { sha, title, description, web_url: page, diff_refs } = forge.get(&url)?;
        let Some(Refs { base_sha, start_sha, head_sha }) =
            diff_refs.filter(|it| it.head_sha == sha)
        else {
            let message = "GitLab has not yet made the diff of the merge request's last push";
            return Err(Error::new(codes::FORGE_FAILED, message, "run again in a moment").into());
        };
        let about = About { head: sha, base: Some(start_sha.clone()), title, description };
        Ok(Self {
            forge,
            project,
            url,
            page,
            about,
            refs: DiffRefs { base_sha, start_sha, head_sha },
        })
    }
}

impl<'a> ForgeApi<'a> for Gitlab<'_, 'a> {
    fn batch(&self) -> usize {
        1
    }

    fn about(&self) -> &About {
        &self.about
    }

    fn account(&self) -> Flow<Result<String, Refusal>> {
        user(self.forge)
    }

    fn present_head(&self) -> Flow<CommitId> {
        Ok(self.forge.get::<MergeRequest>(&self.url)?.sha)
    }

    fn list(&self, _: &Author<'_>) -> Flow<Listing> {
        let [discussions] =
            self.forge.lists([Listed::Whole(self.at("discussions"))], LONG_PAGES)?;
        let notes = discussions.into_iter().flat_map(|it| self.notes_of(it));
        Ok(Listing { notes: notes.collect(), ..Listing::default() })
    }

    fn may_write(&self, logins: &[&str], notes: &[Note]) -> Flow<Vec<Option<bool>>> {
        let users =
            notes.iter().flat_map(|it| [it.user("author"), it.user("resolved_by")]).flatten();
        let ids: HashMap<_, _> =
            users.filter_map(|it| Some((login(it)?, it["id"].as_u64()?))).collect();
        let url = |index: usize| {
            Some((index, format!("{}/members/all/{}", self.project, ids.get(logins[index])?)))
        };
        let urls = Vec::from_iter((0..logins.len()).filter_map(url));

        let mut rights = vec![None; logins.len()];
        let reads = urls.iter().map(|(_, url)| Request::get(url.clone()));
        self.forge.ask_each(reads.collect(), |number, answer| {
            let (index, url) = &urls[number];
            rights[*index] = match answer {
                Ok(body) => Some(parse::<Member>(url, body)?.access_level >= DEVELOPER),
                Err(Refusal { status: Some(404), .. }) => Some(false),
                Err(_) => None,
            };
            Flow::Ok(())
        })?;
        Ok(rights)
    }

    fn comments(&self, review: &Review<'_>) -> Result<Vec<Request>> {
        let discussions =
            review.comments.iter().map(|it| gitlab::discussion(review, it, &self.refs));
        discussions.map(|it| Ok(Request::post(self.at("discussions"), it?))).collect()
    }

    fn plain(&self, body: String) -> Request {
        Request::post(self.at("discussions"), json!({"body": body}))
    }

    fn summary(&self, earlier: Option<u64>, body: String) -> Request {
        let body = json!({"body": body});
        match earlier.map(|id| self.at(&format!("notes/{id}"))) {
            Some(url) => Request::with_body(Effect::Idempotent, "PUT", url, body),
            None => Request::post(self.at("notes"), body),
        }
    }

    fn delete(&self, comment: &Note) -> Request {
        Request::delete(self.at(&format!("notes/{}", comment.id)))
    }

    /// An approval has no text, and so no marker.
    fn verdicts(&self, author: &Author<'_>, _: Vec<Given>) -> Flow<Vec<Given>> {
        let Approvals { approved_by } = self.forge.get(&self.at("approvals"))?;
        let has_approved = approved_by.iter().any(|it| author.is_user(&it["user"]));
        Ok(Vec::from_iter(has_approved.then(|| Given::approval_of(&self.about.head))))
    }

    fn give(&self, event: ReviewEvent, _: String) -> Flow<Answer<'a>> {
        match event {
            ReviewEvent::Approve => self.act("approve", json!({"sha": self.about.head})),
            _ => Ok(Err(Refusal::new("GitLab's REST API has no such event".to_owned()))),
        }
    }

    fn withdraw(&self, _: &Given, _: &str) -> Flow<Answer<'a>> {
        self.act("unapprove", json!({}))
    }

    fn threads(&self) -> Option<&dyn Threads> {
        Some(self)
    }
}

impl Threads for Gitlab<'_, '_> {
    fn reply(&self, first: &Note, body: String) -> Request {
        let id = first.thread.as_ref().map_or("", |thread| &thread.id);
        Request::post(self.at(&format!("discussions/{}/notes", segment(id))), json!({"body": body}))
    }

    fn set_resolved(&self, ids: &[&str], is_resolved: bool) -> Flow<Vec<Result<(), Refusal>>> {
        let request = |id: &&str| {
            let url = self.at(&format!("discussions/{}", segment(id)));
            Request::with_body(Effect::Idempotent, "PUT", url, json!({"resolved": is_resolved}))
        };
        let answers = self.forge.ask_all(ids.iter().map(request).collect())?;
        Ok(answers.into_iter().map(|answer| answer.map(drop)).collect())
    }
}

impl<'a> Gitlab<'_, 'a> {
    fn at(&self, path: &str) -> String {
        format!("{}/{path}", self.url)
    }

    fn act(&self, action: &str, body: Value) -> Flow<Answer<'a>> {
        self.forge.ask(Request::with_body(Effect::Once, "POST", self.at(action), body))
    }

    /// The notes of a discussion, with what other forges would say of each.
    fn notes_of(&self, Discussion { id, mut notes }: Discussion) -> Vec<Note> {
        // GitLab writes system notes in an account's name, and they quote other people's text.
        notes.retain(|it| !it.is("system"));
        for note in &mut notes {
            let link = self.page.as_ref().map(|page| format!("{page}#note_{}", note.id));
            note.set("web_url", link.into());
        }
        if let [first, replies @ ..] = &mut notes[..] {
            replies.iter_mut().for_each(|it| it.set("in_reply_to_id", first.id.into()));
            first.thread = first.is("resolvable").then(|| Thread {
                id,
                is_resolved: first.is("resolved"),
                resolved_by: first.user("resolved_by").and_then(login).map(str::to_owned),
                may_change: true,
            });
        }
        notes
    }
}
