//! What only GitHub's GraphQL API does: name an app's account, and read and resolve threads.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::publish::conversation::{Answer, Conversation, Flow, Refusal, parse, too_many_pages};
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

pub(super) struct Graphql<'c, 'a> {
    forge: &'c Conversation<'a>,
    url: String,
}

/// GraphQL refuses with a status of 200.
#[derive(Deserialize)]
struct Outcome {
    #[serde(default)]
    errors: Vec<Objection>,
}

#[derive(Deserialize)]
struct Objection {
    message: String,
}

#[derive(Deserialize)]
struct Reply<T> {
    data: T,
}

#[derive(Deserialize)]
struct Viewer {
    viewer: User,
}

#[derive(Deserialize)]
struct ThreadQuery<T> {
    repository: Repository<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Repository<T> {
    pull_request: PullRequest<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PullRequest<T> {
    review_threads: T,
}

/// A page of threads is read as this while there may be more, which costs a replay little.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PageEnd {
    page_info: PageInfo,
}

#[derive(Deserialize)]
struct PageThreads {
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

impl<'c, 'a> Graphql<'c, 'a> {
    pub(super) fn new(forge: &'c Conversation<'a>) -> Self {
        // An Enterprise Server has REST at `/api/v3`, and GraphQL at `/api/graphql`.
        let root = forge.target.api.strip_suffix("/v3").unwrap_or(forge.target.api);
        Self { forge, url: format!("{root}/graphql") }
    }

    pub(super) fn viewer(&self) -> Flow<Result<String, Refusal>> {
        Ok(match self.query(VIEWER, json!({}))? {
            Ok(body) => Ok(parse::<Reply<Viewer>>(&self.url, body)?.data.viewer.login),
            Err(refusal) => Err(refusal),
        })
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
        answers.map(|answer| Ok(self.without_errors(answer)?.map(drop))).collect()
    }

    /// Every thread, by the node id of its first comment.
    pub(super) fn threads(&self) -> Flow<Result<HashMap<String, Thread>, Refusal>> {
        let Target { repository, pull, .. } = &self.forge.target;
        let (owner, name) = repository.split_once('/').unwrap_or_default();
        let (mut pages, mut after) = (Vec::new(), None);
        loop {
            if pages.len() == limits::FORGE_PAGES {
                return Err(too_many_pages(&self.url).into());
            }
            let variables = json!({"owner": owner, "name": name, "pull": pull, "after": after});
            let page = match self.query(THREADS, variables)? {
                Ok(page) => page,
                Err(refusal) => return Ok(Err(refusal)),
            };
            pages.push(page);
            match self.page::<PageEnd>(page)?.page_info {
                PageInfo { has_next_page: true, end_cursor } => after = end_cursor,
                PageInfo { has_next_page: false, .. } => break,
            }
        }
        let mut threads = HashMap::new();
        for page in pages {
            let PageThreads { nodes } = self.page(page)?;
            threads.extend(nodes.into_iter().filter_map(ReviewThread::by_first_comment));
        }
        Ok(Ok(threads))
    }

    fn page<T: DeserializeOwned>(&self, body: &str) -> Result<T> {
        Ok(parse::<Reply<ThreadQuery<T>>>(&self.url, body)?
            .data
            .repository
            .pull_request
            .review_threads)
    }

    fn query(&self, query: &str, variables: Value) -> Flow<Answer<'a>> {
        Ok(self.without_errors(self.forge.ask(self.request(Effect::None, query, variables))?)?)
    }

    fn request(&self, effect: Effect, query: &str, variables: Value) -> Request {
        let body = json!({"query": query, "variables": variables});
        Request::with_body(effect, "POST", self.url.clone(), body)
    }

    fn without_errors(&self, answer: Answer<'a>) -> Result<Answer<'a>> {
        let Ok(body) = answer else { return Ok(answer) };
        Ok(match parse::<Outcome>(&self.url, body)?.errors.first() {
            Some(it) => Err(Refusal::new(format!("the forge says {}", quoted(&it.message)))),
            None => Ok(body),
        })
    }
}
