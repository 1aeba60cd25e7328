//! What only GitHub's GraphQL API does: name an app's account, and resolve threads.

use std::collections::HashSet;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::api::Resolved;
use super::conversation::{Answer, Conversation, Flow, Refusal, parse, too_many_pages, typed};
use super::request::{Effect, Request};
use super::target::Target;
use crate::text::quoted;
use crate::{Result, limits};

const VIEWER: &str = "query { viewer { login } }";
const THREADS: &str = "query($owner: String!, $name: String!, $pull: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $pull) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved viewerCanResolve comments(first: 1) { nodes { id } } }
    }
  } }
}";
const RESOLVE: &str =
    "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { id } } }";

pub(super) struct Graphql<'a> {
    forge: &'a Conversation<'a>,
    url: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ThreadPage {
    page_info: PageInfo,
    nodes: Vec<Thread>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageInfo {
    has_next_page: bool,
    end_cursor: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Thread {
    id: String,
    is_resolved: bool,
    viewer_can_resolve: bool,
    comments: FirstComment,
}

#[derive(Deserialize)]
struct FirstComment {
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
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

    /// Resolves the open threads that start with one of `comments`, which are node ids.
    pub(super) fn resolve(&self, comments: &[&str]) -> Flow<Resolved> {
        let mut resolved = Resolved::default();
        let all = self.threads()?.unwrap_or_else(|refusal| {
            resolved.obstacle = Some(refusal.message);
            Vec::new()
        });
        let wanted: HashSet<_> = comments.iter().copied().collect();
        let is_due = |it: &&Thread| {
            !it.is_resolved && it.comments.nodes.iter().any(|first| wanted.contains(&*first.id))
        };
        let (allowed, barred): (Vec<_>, Vec<_>) =
            all.iter().filter(is_due).partition(|it| it.viewer_can_resolve);
        if !barred.is_empty() {
            resolved.obstacle = Some("the token lacks `contents: write`".to_owned());
        }
        let resolve = |it: &Thread| self.request(Effect::Idempotent, RESOLVE, json!({"id": it.id}));
        self.forge.ask_each(allowed.into_iter().map(resolve).collect(), |_, answer| {
            resolved.note(self.data(answer)?);
            Flow::Ok(())
        })?;
        Ok(resolved)
    }

    fn threads(&self) -> Flow<Result<Vec<Thread>, Refusal>> {
        let Target { repository, pull, .. } = self.forge.target;
        let (owner, name) = repository.split_once('/').unwrap_or_default();
        let (mut threads, mut after) = (Vec::new(), None);
        for _ in 0..limits::FORGE_PAGES {
            let variables = json!({"owner": owner, "name": name, "pull": pull, "after": after});
            let page: ThreadPage =
                match self.query(THREADS, variables, "/repository/pullRequest/reviewThreads")? {
                    Ok(page) => page,
                    Err(refusal) => return Ok(Err(refusal)),
                };
            threads.extend(page.nodes);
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
