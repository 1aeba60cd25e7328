//! GitLab, where each inline comment is a discussion of its own.

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::api::{Earlier, EventOutcome, ForgeApi, Resolved};
use super::author::{Author, Note};
use super::conversation::{Conversation, Flow};
use super::request::{Effect, Request};
use super::target::Target;
use crate::findings::render::gitlab;
use crate::findings::render::review::Review;
use crate::forge::github::review::ReviewEvent;
use crate::forge::gitlab::DiffRefs;
use crate::git::CommitId;
use crate::{Error, Result, codes};

const LONG_PAGES: &str = "per_page=100";

pub(super) struct Gitlab<'a> {
    forge: &'a Conversation<'a>,
    url: String,
    refs: DiffRefs,
}

#[derive(Deserialize)]
struct MergeRequest {
    sha: CommitId,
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

impl<'a> ForgeApi<'a> for Gitlab<'a> {
    const BATCH: usize = 1;

    fn open(forge: &'a Conversation<'a>) -> Flow<Self> {
        let Target { api, repository, pull, .. } = forge.target;
        let project = repository.replace('/', "%2F");
        let url = format!("{api}/projects/{project}/merge_requests/{pull}");
        let MergeRequest { sha, diff_refs } = forge.get(&url)?;
        let Some(Refs { base_sha, start_sha, head_sha }) =
            diff_refs.filter(|it| it.head_sha == sha)
        else {
            let message = "GitLab has not yet made the diff of the merge request's last push";
            return Err(Error::new(codes::FORGE_FAILED, message, "run again in a moment").into());
        };
        Ok(Self { forge, url, refs: DiffRefs { base_sha, start_sha, head_sha } })
    }

    fn head(&self) -> &CommitId {
        &self.refs.head_sha
    }

    fn earlier(&self, _: &Author<'_>) -> Flow<Earlier> {
        // GitLab writes system notes in the account's name, and they quote other people's text.
        let first = |Discussion { id, notes }| {
            let mut note = notes.into_iter().next().filter(|it: &Note| !it.is("system"))?;
            note.thread = (note.is("resolvable") && !note.is("resolved")).then_some(id);
            Some(note)
        };
        let discussions = self.forge.list(&self.at("discussions"), LONG_PAGES)?;
        Ok(Earlier {
            notes: discussions.into_iter().filter_map(first).collect(),
            cleanup: Vec::new(),
        })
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

    /// Its REST API cannot request changes. The nearest is to take back an approval.
    fn event(&self, event: ReviewEvent, author: &Author<'_>, _: &[Note]) -> Flow<EventOutcome> {
        let Approvals { approved_by } = self.forge.get(&self.at("approvals"))?;
        let has_approved = approved_by.iter().any(|it| author.is_user(&it["user"]));
        let post = |action, body| {
            self.forge.ask(Request::with_body(Effect::Once, "POST", self.at(action), body))
        };
        Ok(match (event, has_approved) {
            (ReviewEvent::Approve, true) => EventOutcome::AlreadyThere,
            (ReviewEvent::Approve, false) => post("approve", json!({"sha": self.head()}))?.into(),
            _ => {
                if has_approved {
                    post("unapprove", json!({}))??;
                }
                EventOutcome::Refused("GitLab's REST API has no such event".to_owned())
            }
        })
    }

    fn resolve(&self, threads: &[&str]) -> Flow<Resolved> {
        let resolve = |id: &&str| {
            let id = utf8_percent_encode(id, NON_ALPHANUMERIC);
            let url = self.at(&format!("discussions/{id}"));
            Request::with_body(Effect::Idempotent, "PUT", url, json!({"resolved": true}))
        };
        let mut resolved = Resolved::default();
        self.forge.ask_each(threads.iter().map(resolve).collect(), |_, answer| {
            resolved.note(answer);
            Flow::Ok(())
        })?;
        Ok(resolved)
    }
}

impl Gitlab<'_> {
    fn at(&self, path: &str) -> String {
        format!("{}/{path}", self.url)
    }
}
