//! `publish-next`

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::Deserialize;

use super::CheckRequest;
use crate::context::Context;
use crate::findings::{self, Forge, PublishInputs, PublishNext};
use crate::{Input, Report, Result};

/// Gives the next HTTP requests that publish findings on a pull request, and sends none.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PublishNextRequest {
    /// The check whose valid findings are published.
    #[cfg_attr(feature = "cli", command(flatten))]
    pub check: CheckRequest,
    /// `github`, `gitlab`, or `gitea`, which is also for Forgejo.
    #[cfg_attr(feature = "cli", arg(long))]
    pub forge: Forge,
    /// The root of the forge's REST API, such as `https://gitlab.example.com/api/v4`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "URL"))]
    pub api_url: String,
    /// `OWNER/NAME`; on GitLab, the project's whole path or its id.
    #[cfg_attr(feature = "cli", arg(long))]
    pub repository: String,
    /// The pull request's number; on GitLab, the merge request's `iid`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "NUMBER"))]
    pub pull: NonZeroU64,
    /// The login that the token posts as. By default the forge is asked.
    #[cfg_attr(feature = "cli", arg(long, value_name = "LOGIN"))]
    pub account: Option<String>,
    /// Tells this reviewer's comments and summary from those of others on the same account.
    #[cfg_attr(feature = "cli", arg(long))]
    pub name: Option<String>,
    /// Only read, and list the requests that would write.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub dry_run: bool,
    /// A list of `{step, status, headers, body}`, one for each request sent so far. If no reply came,
    /// `status` is null and `body` says why.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub replies: Option<Input>,
}

impl PublishNextRequest {
    /// The first call. For each later one, set `replies` and change nothing else.
    pub fn new(
        check: CheckRequest,
        forge: Forge,
        api_url: impl Into<String>,
        repository: impl Into<String>,
        pull: NonZeroU64,
    ) -> Self {
        Self {
            check,
            forge,
            api_url: api_url.into(),
            repository: repository.into(),
            pull,
            account: None,
            name: None,
            dry_run: false,
            replies: None,
        }
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<PublishNext>> {
        let replies = context.read_optional("replies", self.replies.as_ref())?;
        let mut inputs = PublishInputs::new(self.forge, &self.api_url, &self.repository, self.pull);
        inputs.account = self.account.as_deref();
        inputs.name = self.name.as_deref();
        inputs.dry_run = self.dry_run;
        inputs.replies = replies.as_ref();
        self.check.with_inputs(context, |change, findings, options| {
            findings::publish_next(change, findings, options, &inputs)
        })
    }
}
