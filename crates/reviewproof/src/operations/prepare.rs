//! `prepare`: the change as a model should see it.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::change::NamedChange;
use crate::context::Context;
use crate::git::resolve_commit;
use crate::prepare::{PrepareOptions, Prepared, prepare};
use crate::{Input, Report, Result};

/// Lists a change for a model to review, with every line numbered so that `check` finds what it quotes.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PrepareRequest {
    /// The revision that the change will merge into. The change is from their merge base.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub base: Option<String>,
    /// The commit under review; by default `HEAD`.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub head: Option<String>,
    /// End the change at the index. `base` is then `HEAD` by default.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub staged: bool,
    /// End the change at the files on disk, untracked ones too. `base` is then `HEAD` by default.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub worktree: bool,
    /// In place of `base` and a repository: a unified diff, or a forge's list of the files.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub diff: Option<Input>,
    /// With `diff`: a JSON object from paths to their text at the head, for headings and more context.
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub contents: Option<Input>,
    /// The head that was reviewed before. Only what has changed since is shown, also after a rebase.
    #[cfg_attr(feature = "cli", arg(long, value_name = "REV"))]
    pub since: Option<String>,
    /// The unchanged lines on each side of a change; at least 3.
    #[cfg_attr(feature = "cli", arg(long, value_name = "LINES"))]
    pub context: Option<u64>,
    /// Also show the lines from each hunk's heading, such as the start of its function, down to it.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long))]
    pub to_heading: bool,
    /// The most bytes in a part. By default there is one part.
    #[cfg_attr(feature = "cli", arg(long, value_name = "BYTES"))]
    pub max_bytes: Option<usize>,
    /// Globs for files to show, even if they are excluded, generated, minified or locks.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "GLOB"))]
    pub include: Vec<String>,
    /// Globs for files to leave out, written as in `.gitignore`.
    #[serde(default)]
    #[cfg_attr(feature = "cli", arg(long, value_name = "GLOB"))]
    pub exclude: Vec<String>,
}

impl PrepareRequest {
    /// Set `base`, `staged`, `worktree` or `diff` to name the change.
    pub fn new() -> Self {
        Self::default()
    }

    pub(super) fn execute(&self, context: &Context<'_>) -> Result<Report<Prepared>> {
        let named = NamedChange {
            base: self.base.as_deref(),
            head: self.head.as_deref(),
            staged: self.staged,
            worktree: self.worktree,
            diff: self.diff.as_ref(),
            contents: self.contents.as_ref(),
        };
        context.with_change(named, |change| {
            let mut options = PrepareOptions::default();
            options.context = self.context.unwrap_or_default();
            options.to_heading = self.to_heading;
            options.max_bytes = self.max_bytes;
            (options.include, options.exclude) = (&self.include, &self.exclude);
            let since = self.since.as_deref().map(|since| resolve_commit(context.git()?, since));
            options.since = since.transpose()?;
            prepare(change, &options)
        })
    }
}
