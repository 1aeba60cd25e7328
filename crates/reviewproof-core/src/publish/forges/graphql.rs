//! What only GitHub's GraphQL API does: name an app's account, and read and resolve threads.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::publish::conversation::{
    Answer, Conversation, Flow, Refusal, parse, too_many_pages, typed,
};
use crate::publish::note::Thread;
use crate::publish::request::{Effect, Request};
use crate::publish::target::Target;
use crate::text::quoted;
use crate::{Result, limits};

const VIEWER: &str = "query { viewer { login } }";
const THREADS: &str = "query($owner: String!, $name: String!, $pull: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $pull) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        id isResolved resolvedBy { login } viewerCanResolve viewerCanUnresolve
        comments(first: 1) { nodes { id } }
      }
    }
  } }
}";
const RESOLVE: &str =
    "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { id } } }";
const UNRESOLVE: &str =
    "mutation($id: ID!) { unresolveReviewThread(input: {threadId: $id}) { thread { id } } }";

pub(super) struct Graphql<'a> {
    forge: &'a Conversation<'a>,
    url: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ThreadPage {
    page_info: PageInfo,
    nodes: Vec<ReviewThread>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ReviewThread {
    id: String,
    is_resolved: bool,
    resolved_by: Option<User>,
    viewer_can_resolve: bool,
    viewer_can_unresolve: bool,
    comments: FirstComment,
}

#[derive(Deserialize)]
struct User {
    login: String,
}

#[derive(Deserialize)]
struct FirstComment {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
}

impl ReviewThread {
    fn by_first_comment(self) -> Option<(String, Thread)> {
        let Self { id, is_resolved, resolved_by, comments, .. } = self;
        let may_change =
            if is_resolved { self.viewer_can_unresolve } else { self.viewer_can_resolve };
        let thread =
            Thread { id, is_resolved, resolved_by: resolved_by.map(|it| it.login), may_change };
        Some((comments.nodes.into_iter().next()?.id, thread))
    }
}

impl<'a> Graphql<'a> {
    pub(super) fn new(forge: &'a Conversation<'a>) -> Self {
        // An Enterprise Server has REST at `/api/v3`, and GraphQL at `/api/graphql`.
        let root = forge.target.api.strip_suffix("/v3").unwrap_or(forge.target.api);
        Self { forge, url: format!("{root}/graphql") }
    }

    pub(super) fn viewer(&self) -> Flow<Result<String, Refusal>> {
        self.query(VIEWER, json!({}), "/viewer/login")
    }

    pub(super) fn set_resolved(
        &self,
        ids: &[&str],
        is_resolved: bool,
    ) -> Flow<Vec<Result<(), Refusal>>> {
        let mutation = if is_resolved { RESOLVE } else { UNRESOLVE };
        let requests =
            ids.iter().map(|id| self.request(Effect::Idempotent, mutation, json!({"id": id})));
        let answers = self.forge.ask_all(requests.collect())?.into_iter();
        answers.map(|answer| Ok(self.data(answer)?.map(drop))).collect()
    }

    /// Every thread, by the node id of its first comment.
    pub(super) fn threads(&self) -> Flow<Result<HashMap<String, Thread>, Refusal>> {
        let Target { repository, pull, .. } = self.forge.target;
        let (owner, name) = repository.split_once('/').unwrap_or_default();
        let (mut threads, mut after) = (HashMap::new(), None);
        for _ in 0..limits::FORGE_PAGES {
            let variables = json!({"owner": owner, "name": name, "pull": pull, "after": after});
            let page: ThreadPage =
                match self.query(THREADS, variables, "/repository/pullRequest/reviewThreads")? {
                    Ok(page) => page,
                    Err(refusal) => return Ok(Err(refusal)),
                };
            threads.extend(page.nodes.into_iter().filter_map(ReviewThread::by_first_comment));
            if !page.page_info.has_next_page {
                return Ok(Ok(threads));
            }
            after = page.page_info.end_cursor;
        }
        Err(too_many_pages(&self.url).into())
    }

    /// What is at `pointer` in the data that `query` gives.
    fn query<T: DeserializeOwned>(
        &self,
        query: &str,
        variables: Value,
        pointer: &str,
    ) -> Flow<Result<T, Refusal>> {
        let answer = self.forge.ask(self.request(Effect::None, query, variables))?;
        Ok(match self.data(answer)? {
            Ok(data) => Ok(typed(&self.url, data.pointer(pointer).cloned().into())?),
            Err(refusal) => Err(refusal),
        })
    }

    fn request(&self, effect: Effect, query: &str, variables: Value) -> Request {
        let body = json!({"query": query, "variables": variables});
        Request::with_body(effect, "POST", self.url.clone(), body)
    }

    /// GraphQL refuses with a status of 200.
    fn data(&self, answer: Answer<'_>) -> Result<Result<Value, Refusal>> {
        let reply: Value = match answer {
            Ok(body) => parse(&self.url, body)?,
            Err(refusal) => return Ok(Err(refusal)),
        };
        Ok(match reply["errors"][0]["message"].as_str() {
            Some(words) => Err(Refusal::new(format!("the forge says {}", quoted(words)))),
            None => Ok(reply["data"].clone()),
        })
    }
}
