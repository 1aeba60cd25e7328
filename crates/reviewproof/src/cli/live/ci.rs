//! The pull request that the flags name, or else the CI job.

use std::num::NonZeroU64;

use reviewproof_core::text::quoted;
use serde_json::Value;

use crate::findings::Forge;
use crate::publish::PullRequest;
use crate::{Diagnostic, Error, Result, codes};

/// The variable that shows each system. Gitea and Forgejo also set GitHub's, so they come first.
const SYSTEMS: [(&str, Forge); 4] = [
    ("GITEA_ACTIONS", Forge::Gitea),
    ("FORGEJO_ACTIONS", Forge::Gitea),
    ("GITHUB_ACTIONS", Forge::Github),
    ("GITLAB_CI", Forge::Gitlab),
];

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "The pull request (in CI, the first four come from the job)")]
pub(super) struct Destination {
    /// `github`, `gitlab`, or `gitea`, which is also for Forgejo.
    #[arg(long)]
    forge: Option<Forge>,
    /// The root of the forge's REST API.
    #[arg(long, value_name = "URL")]
    api_url: Option<String>,
    /// `OWNER/NAME`; on GitLab, the project's whole path or its id.
    #[arg(long, value_name = "NAME")]
    repository: Option<String>,
    /// The pull request's number.
    #[arg(long, value_name = "NUMBER")]
    pull: Option<NonZeroU64>,
    /// The token's login, if the forge will not say.
    #[arg(long, value_name = "LOGIN")]
    account: Option<String>,
    /// Tells this reviewer from others on the same account.
    #[arg(long)]
    name: Option<String>,
    /// Only read, and print the requests that would write.
    #[arg(long)]
    dry_run: bool,
}

/// What the variables of a CI job say.
#[derive(Default)]
pub(super) struct Job {
    forge: Option<Forge>,
    api_url: Option<String>,
    repository: Option<String>,
    pull: Option<NonZeroU64>,
    base: Option<String>,
    head: Option<String>,
    /// It tests a merge queue's commit, which is no pull request's.
    is_merge_queue: bool,
}

pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

impl Destination {
    /// The flags that only publishing uses.
    pub(super) const FLAGS: [&str; 7] =
        ["forge", "api_url", "repository", "pull", "account", "name", "dry_run"];

    /// The pull request, unless this is a merge queue. Fills in the commits that the job names.
    pub(super) fn find(
        self,
        base: &mut Option<String>,
        head: &mut Option<String>,
        has_diff: bool,
    ) -> Result<Option<PullRequest>> {
        let job = Job::of(self.forge)?;
        // The job's commits are those of its own pull request.
        if self.pull.is_none_or(|pull| job.pull == Some(pull)) {
            *base = base.take().or(if has_diff { None } else { job.base });
            *head = head.take().or(job.head);
        }
        if job.is_merge_queue && self.pull.is_none() {
            return Ok(None);
        }
        let missing = |flag: &str| {
            let fault = Diagnostic::new(codes::MISSING_ARGUMENT, format!("there is no `--{flag}`"));
            Error::from(fault.help("give it, or run in a CI job for a pull request"))
        };
        let mut pull = PullRequest::new(
            self.forge.or(job.forge).ok_or_else(|| missing("forge"))?,
            self.api_url.or(job.api_url).ok_or_else(|| missing("api-url"))?,
            self.repository.or(job.repository).ok_or_else(|| missing("repository"))?,
            self.pull.or(job.pull).ok_or_else(|| missing("pull"))?,
        );
        (pull.account, pull.name, pull.dry_run) = (self.account, self.name, self.dry_run);
        Ok(Some(pull))
    }
}

impl Job {
    /// This process's job. It says nothing of a pull request on another forge than the `named` one.
    fn of(named: Option<Forge>) -> Result<Self> {
        let system =
            SYSTEMS.into_iter().find(|(name, _)| variable(name).is_some_and(|it| it == "true"));
        match system.map(|(_, forge)| forge) {
            Some(forge) if named.is_some_and(|named| named != forge) => Ok(Self::default()),
            Some(Forge::Gitlab) => Ok(Self::of_gitlab()),
            Some(forge) => Self::of_actions(forge),
            None => Ok(Self::default()),
        }
    }

    fn of_gitlab() -> Self {
        Self {
            forge: Some(Forge::Gitlab),
            api_url: variable("CI_API_V4_URL"),
            repository: variable("CI_MERGE_REQUEST_PROJECT_ID"),
            pull: variable("CI_MERGE_REQUEST_IID").and_then(|it| it.parse().ok()),
            base: variable("CI_MERGE_REQUEST_DIFF_BASE_SHA"),
            // It is set only where a trial merge is checked out.
            head: variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"),
            is_merge_queue: false,
        }
    }

    fn of_actions(forge: Forge) -> Result<Self> {
        let event = variable("GITHUB_EVENT_PATH")
            .map(|path| read_event(&path))
            .transpose()?
            .unwrap_or_default();
        let text = |pointer| Some(event.pointer(pointer)?.as_str()?.to_owned());
        let commented = event["issue"]["pull_request"].is_object().then(|| &event["issue"]);
        let pulls = [
            Some(&event["pull_request"]),
            commented,
            event.pointer("/workflow_run/pull_requests/0"),
        ];
        let server =
            variable("GITHUB_SERVER_URL").map(|it| format!("{}/api/v1", it.trim_end_matches('/')));
        Ok(Self {
            forge: Some(forge),
            api_url: if forge == Forge::Gitea { server } else { variable("GITHUB_API_URL") },
            repository: variable("GITHUB_REPOSITORY"),
            pull: pulls
                .into_iter()
                .flatten()
                .find_map(|it| NonZeroU64::new(it["number"].as_u64()?)),
            base: text("/pull_request/base/sha").or_else(|| text("/merge_group/base_sha")),
            head: text("/workflow_run/head_sha"),
            is_merge_queue: event["merge_group"].is_object(),
        })
    }
}

fn read_event(path: &str) -> Result<Value> {
    let read = || Ok::<_, std::io::Error>(serde_json::from_slice(&std::fs::read(path)?)?);
    read().map_err(|error| {
        let message = format!("cannot read {}, the job's event: {error}", quoted(path));
        Error::new(codes::UNREADABLE_FILE, message, "let `GITHUB_EVENT_PATH` name the job's event")
    })
}
