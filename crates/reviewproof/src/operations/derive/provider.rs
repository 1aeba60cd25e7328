//! `derive-evidence` and `derive-prior-threads`, from what GitHub returned.

use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::artifacts::{
    self, DerivePriorThreadsInputs, Derived, PriorThreads, ProviderEvidence, ProviderReplies,
};
use crate::context::Context;
use crate::{Input, Report, Result};

/// Writes provider evidence for the checked-out commit from what GitHub returned.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DeriveEvidenceRequest {
    /// The pull request: `gh pr view --json number,url,baseRefOid,headRefOid,changedFiles`, or the REST object.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub pull_request: Input,
    /// Its files: `gh api --paginate repos/OWNER/NAME/pulls/N/files`, with `--slurp` or without.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub files: Input,
    /// Its diff: `gh pr diff`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub diff: Input,
    /// Its repository as `owner/name`, if the pull request has no `url`.
    #[cfg_attr(feature = "cli", arg(long))]
    pub repository: Option<String>,
    /// Save it under its canonical name in `.ephemeral/`.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub write: bool,
}

impl DeriveEvidenceRequest {
    /// Evidence from these three replies.
    pub fn new(pull_request: Input, files: Input, diff: Input) -> Self {
        Self { pull_request, files, diff, repository: None, write: false }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<Derived<ProviderEvidence>>> {
        let pull_request = context.read("pull_request", &self.pull_request)?;
        let (files, diff) =
            (context.read("files", &self.files)?, context.read("diff", &self.diff)?);
        let mut replies = ProviderReplies::new(&pull_request, &files, &diff);
        replies.repository = self.repository.as_deref();
        context.save(artifacts::derive_evidence(context.git()?, &replies)?, self.write, &[])
    }
}

/// Writes a pull request's prior threads from GitHub's GraphQL reply.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DerivePriorThreadsRequest {
    /// The reply to the `reviewThreads` query, in one page or many.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub threads: Input,
    /// A list of `{thread_id, classification?, summary?, drop_reason?}`, in place of the mechanical classes.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub overrides: Option<Input>,
    /// The pull request's number, if the reply does not give it.
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub pr_number: Option<NonZeroU64>,
    /// The commit under review. The default is `HEAD`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub head: Option<String>,
    /// Save it under its canonical name in `.ephemeral/`.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub write: bool,
}

impl DerivePriorThreadsRequest {
    /// Prior threads from the reply `threads`.
    pub fn new(threads: Input) -> Self {
        Self { threads, overrides: None, pr_number: None, head: None, write: false }
    }

    pub(in crate::operations) fn execute(
        &self,
        context: &Context<'_>,
    ) -> Result<Report<Derived<PriorThreads>>> {
        let (reply, overrides) = (
            context.read("threads", &self.threads)?,
            context.read_optional("overrides", self.overrides.as_ref())?,
        );
        let mut sources = DerivePriorThreadsInputs::new(&reply);
        (sources.overrides, sources.pr_number) = (overrides.as_ref(), self.pr_number);
        let head = context.head(self.head.as_deref())?;
        context.save(
            artifacts::derive_prior_threads(context.git()?, &head, &sources)?,
            self.write,
            &[],
        )
    }
}
