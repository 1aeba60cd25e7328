//! A whole run of the publisher, against a GitHub in memory that already has many of its comments.

use std::num::NonZeroU64;

use anyhow::{Context, Result, bail, ensure};
use reviewproof::findings::{Forge, OutputFormat};
use reviewproof::operations::{CheckRequest, PublishNextRequest};
use reviewproof::publish::{HttpRequest, PublishNext};
use reviewproof::{Input, Repository};
use reviewproof_testkit::Scratch;
use serde_json::{Value, json};

const LINES: usize = 5000;
const PAGE: usize = 100;
/// About what GitHub says of a comment beside its body.
const OTHER_BYTES: usize = 1500;

/// A branch that adds one long file.
pub(crate) fn change() -> Scratch {
    let repo = Scratch::repository();
    repo.commit(&[("README", "Shop\n")]);
    repo.git(&["checkout", "--quiet", "-b", "topic"]);
    repo.commit(&[("app.js", &String::from_iter((1..=LINES).map(|it| format!("step_{it}();\n"))))]);
    repo
}

fn check(lines: impl Iterator<Item = usize>) -> CheckRequest {
    let finding = |line| json!({"path": "app.js", "line": line, "quote": format!("step_{line}();"), "evidence": "It may throw."});
    let mut request = CheckRequest::new(Value::from_iter(lines.map(finding)).into());
    (request.base, request.max_comments) = (Some("main".into()), Some(LINES));
    request
}

#[derive(Clone)]
pub(crate) struct PullRequest<'a> {
    repository: &'a Repository,
    head: Value,
    /// The JSON of each.
    comments: Vec<String>,
    summaries: Vec<Value>,
}

impl<'a> PullRequest<'a> {
    pub(crate) fn with_comments(repository: &'a Repository, count: usize) -> Result<Self> {
        let mut request = check(1..=count);
        request.output = Some(OutputFormat::GithubReview);
        let review = repository.run(&request)?.result.and_then(|it| it.github_review);
        let review = json!(review.context("the check gave no review")?);
        let (head, comments, summaries) = (review["commit_id"].clone(), Vec::new(), Vec::new());
        let mut pull = Self { repository, head, comments, summaries };
        pull.take(&review);
        Ok(pull)
    }

    /// Publishes one new finding, which takes every step: two more readings, a review and a summary.
    pub(crate) fn publish(mut self) -> Result<()> {
        let (check, api) = (check(LINES..=LINES), "https://forge.test");
        let mut request =
            PublishNextRequest::new(check, Forge::Github, api, "a/b", NonZeroU64::MIN);
        let mut replies = Vec::new();
        loop {
            request.replies = Some(Input::bytes(format!("[{}]", replies.join(","))));
            match self.repository.run(&request)?.result.context("the run was refused")? {
                PublishNext::Requests(due) => {
                    for request in due {
                        let body = self.answer(&request)?;
                        replies.push(
                            json!({"step": request.step, "status": 200, "body": body}).to_string(),
                        );
                    }
                }
                PublishNext::Outcome(done) => {
                    ensure!(
                        done.posting.comments == 1 && done.posting.summary_written,
                        "the run did not publish"
                    );
                    return Ok(());
                }
                _ => bail!("the run gave something new"),
            }
        }
    }

    fn take(&mut self, review: &Value) {
        for mut comment in review["comments"].as_array().into_iter().flatten().cloned() {
            let id = self.comments.len();
            (comment["id"], comment["node_id"]) = (json!(id), json!(format!("C{id}")));
            (comment["user"], comment["diff_hunk"]) =
                (json!({"login": "bot"}), json!("x".repeat(OTHER_BYTES)));
            self.comments.push(comment.to_string());
        }
    }

    fn answer(&mut self, HttpRequest { method, url, body, .. }: &HttpRequest) -> Result<String> {
        let mut sent: Value = serde_json::from_str(body.as_deref().unwrap_or("{}"))?;
        let (path, page) = url.split_once("?per_page=100&page=").unwrap_or((url, "1"));
        let path = path.trim_start_matches("https://forge.test").trim_start_matches("/repos/a/b");
        let reply = match (*method, path) {
            ("GET", "/user") => json!({"login": "bot"}),
            ("GET", "/pulls/1") => json!({"head": {"sha": self.head}}),
            ("GET", "/pulls/1/comments") => {
                let page = self.comments.chunks(PAGE).nth(page.parse::<usize>()? - 1);
                return Ok(format!("[{}]", page.unwrap_or_default().join(",")));
            }
            ("GET", "/pulls/1/reviews") => json!([]),
            ("GET", "/issues/1/comments") => json!(self.summaries),
            ("POST", "/graphql") => {
                self.threads(sent["variables"]["after"].as_str().map_or(Ok(0), str::parse)?)
            }
            ("POST", "/pulls/1/reviews") => {
                self.take(&sent);
                json!({"id": 1})
            }
            ("POST", "/issues/1/comments") => {
                (sent["id"], sent["user"]) = (json!(LINES), json!({"login": "bot"}));
                self.summaries.push(sent.clone());
                sent
            }
            _ => bail!("no answer to {method} {url}"),
        };
        Ok(reply.to_string())
    }

    fn threads(&self, start: usize) -> Value {
        let end = self.comments.len().min(start + PAGE);
        let thread = |id| {
            json!({
                "id": format!("T{id}"), "isResolved": false, "resolvedBy": null, "viewerCanResolve": true,
                "viewerCanUnresolve": false, "comments": {"nodes": [{"id": format!("C{id}")}]},
            })
        };
        let more = json!({"hasNextPage": end < self.comments.len(), "endCursor": end.to_string()});
        let threads =
            json!({"pageInfo": more, "nodes": Value::from_iter((start..end).map(thread))});
        json!({"data": {"repository": {"pullRequest": {"reviewThreads": threads}}}})
    }
}
