//! One request to a forge: as the procedure makes it, and as the caller gets it.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::exchange::Step;
use crate::forge::Forge;

const STEP_DIGITS: usize = 12;

/// A request for the caller to send. Add `Authorization: Bearer TOKEN`, and follow no redirect.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct HttpRequest {
    /// Names it. Its reply must have the same.
    pub step: String,
    /// Its method.
    pub method: &'static str,
    /// Its URL, which is on the host of `api_url`.
    pub url: String,
    /// Its headers.
    pub headers: BTreeMap<&'static str, &'static str>,
    /// Its body.
    pub body: Option<String>,
    /// How long to wait before sending it, in milliseconds.
    pub wait_ms: u64,
}

impl Step for HttpRequest {
    fn step(&self) -> &str {
        &self.step
    }
}

/// What a request does to the pull request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    /// Twice is the same as once.
    Idempotent,
    /// It is not sent again unless it is known to have done nothing.
    Once,
}

#[derive(Clone)]
pub(super) struct Request {
    pub(super) effect: Effect,
    /// Its reply is a comment or a review, which has an id.
    pub(super) makes_a_note: bool,
    method: &'static str,
    pub(super) url: String,
    body: Option<String>,
}

impl Request {
    pub(super) fn get(url: String) -> Self {
        Self { effect: Effect::None, method: "GET", makes_a_note: false, url, body: None }
    }

    pub(super) fn delete(url: String) -> Self {
        Self { effect: Effect::Idempotent, method: "DELETE", makes_a_note: false, url, body: None }
    }

    /// Posts a comment or a review.
    pub(super) fn post(url: String, body: impl Into<Value>) -> Self {
        Self { makes_a_note: true, ..Self::with_body(Effect::Once, "POST", url, body) }
    }

    pub(super) fn with_body(
        effect: Effect,
        method: &'static str,
        url: String,
        body: impl Into<Value>,
    ) -> Self {
        Self { effect, method, makes_a_note: false, url, body: Some(body.into().to_string()) }
    }

    /// A hash of all that it says, so that a reply cannot be taken for that to another request.
    fn step(&self) -> String {
        let mut hash = blake3::Hasher::new();
        hash.update(format!("{self}\n").as_bytes());
        hash.update(self.body.as_deref().unwrap_or_default().as_bytes());
        hash.finalize().to_hex()[..STEP_DIGITS].to_owned()
    }

    pub(super) fn for_caller(&self, forge: Forge) -> HttpRequest {
        let mut headers =
            BTreeMap::from([("accept", "application/json"), ("user-agent", "reviewproof")]);
        headers.extend(self.body.as_ref().map(|_| ("content-type", "application/json")));
        if forge == Forge::Github {
            headers.insert("accept", "application/vnd.github+json");
            headers.insert("x-github-api-version", "2022-11-28");
        }
        HttpRequest {
            step: self.step(),
            method: self.method,
            url: self.url.clone(),
            headers,
            body: self.body.clone(),
            wait_ms: 0,
        }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.url)
    }
}
