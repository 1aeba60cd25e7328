//! The request of `review-next`, and the requests of the steps that it stands for.

use super::Stop;
use super::progress::Progress;
use crate::artifacts::{OpenBlocker, open_blockers};
use crate::change::NamedChange;
use crate::findings::{CheckRequest, InputFormat, Level, OutputFormat};
use crate::forge::Forge;
use crate::forge::github::review::ReviewEvent;
use crate::git::revision::default_base;
use crate::git::{CommitId, resolve_commit};
use crate::host::HAS_HISTORY;
use crate::prepare::PrepareRequest;
use crate::publish::{Pause, Publisher, PullRequest};
use crate::settings::{Rulebook, Settings};
use crate::{Change, Diagnostic, Error, Host, Input, Result};

/// About 25,000 tokens, which most models take with room to spare.
const USUAL_PART_BYTES: usize = 100_000;
/// Findings are required, and a model's come later.
const NO_FINDINGS: &str = "[]";

request! {
    /// Reviews a change in steps: asks for a model's reply to each part, checks them, and records or publishes the result.
    ///
    /// `base` is by default the pull request's, or else `origin/HEAD`.
    #[derive(Default)]
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct ReviewNextRequest {} optional {
        ..change,
        /// With `diff`: a JSON object from paths to their text at the head.
        #[arg(long, value_name = "FILE")]
        pub contents: Option<Input>,
        /// Linters' output, to be checked with the model's.
        #[arg(long, value_name = "FILE")]
        pub findings: Vec<Input>,
        /// The format of `findings`, if they are text: `lines` or `diff`.
        #[arg(long, value_name = "FORMAT")]
        pub from: Option<InputFormat>,
        /// Fail if an open finding is at least this severe: `suggestion`, `warning` or `critical`.
        #[arg(long, value_name = "SEVERITY", value_parser = Level::from_flag)]
        pub fail_on: Option<Level>,
        /// Fail on a warning about the input too.
        #[arg(long)]
        pub strict: bool,
        /// Record the review in `.ephemeral/`, for `gate`. The model is shown the whole branch, and its open blockers.
        #[arg(long)]
        pub write: bool,
        /// The head that was reviewed before. Only what has changed since is shown. With `publish`, the pull request says.
        #[arg(long, value_name = "REV")]
        pub since: Option<String>,
        /// The most bytes in a part. The default is 100,000.
        #[arg(long, value_name = "BYTES")]
        pub max_bytes: Option<usize>,
        /// The unchanged lines on each side of a change; at least 3.
        #[arg(long, value_name = "LINES")]
        pub context: Option<u64>,
        /// Also show the lines from each hunk's heading down to it.
        #[arg(long)]
        pub to_heading: bool,
        /// Globs for files to show, even if they are excluded, generated, minified or locks.
        #[arg(long, value_name = "GLOB")]
        pub include: Vec<String>,
        /// Globs for files to leave out, written as in `.gitignore`.
        #[arg(long, value_name = "GLOB")]
        pub exclude: Vec<String>,
        /// Keep findings about code that the change does not touch.
        #[arg(long)]
        pub keep_pre_existing: bool,
        /// Drop a tool's findings on lines that the change does not add.
        #[arg(long)]
        pub added_lines_only: bool,
        /// Phrases for what CI catches, such as `type error`. A finding whose rule has one is dropped.
        #[arg(long, value_name = "PHRASE", value_delimiter = ',')]
        pub ci_catches: Vec<String>,
        /// Without `publish`: the pull request's comments and reviews, as for `check`.
        #[arg(long, value_name = "FILE")]
        pub posted: Vec<Input>,
        /// The login whose markers in `posted` count.
        #[arg(long, value_name = "LOGIN")]
        pub posted_by: Option<String>,
        /// Logins that may dismiss a finding, where the forge will not say who may write.
        #[arg(long, value_name = "LOGIN", value_delimiter = ',')]
        pub maintainers: Vec<String>,
        /// The most inline comments that are open at once. It is 30 for publishing.
        #[arg(long, value_name = "COUNT")]
        pub max_comments: Option<usize>,
        /// `APPROVE` if there is a pass, or `REQUEST_CHANGES` if a finding is open.
        #[arg(long, visible_alias = "event")]
        pub review_event: Option<ReviewEvent>,
        /// Do not read the base's `reviewproof.toml` or `REVIEW.md`.
        #[arg(long)]
        pub ignore_settings: bool,
        /// Also render the valid findings for posting, as `check` does.
        #[arg(skip)]
        pub output: Option<OutputFormat>,
        /// The pull request to publish on.
        #[arg(skip)]
        pub publish: Option<PullRequest>,
        /// Ask a judge about the valid findings, if there are any.
        #[arg(skip)]
        pub judge: bool,
        /// With `diff`: ask for files, in place of `contents`.
        #[arg(skip)]
        pub read_file: bool,
        /// A list with one reply for each prompt, question and request so far.
        #[arg(long, value_name = "FILE")]
        pub replies: Option<Input>,
    }
}

/// A review's request with its defaults filled in.
pub(super) struct Plan<'a> {
    pub(super) request: &'a ReviewNextRequest,
    pub(super) rulebook: Rulebook<'a>,
    pub(super) settings: Settings,
    pub(super) prepare: PrepareRequest,
    pub(super) check: CheckRequest,
    pub(super) forge: Forge,
}

impl<'a> Plan<'a> {
    /// `reviewed` is the commit that the model has been asked about. One that is made meanwhile changes nothing.
    pub(super) fn of(
        request: &'a ReviewNextRequest,
        host: &'a dyn Host,
        publisher: Option<&Publisher<'_>>,
        reviewed: Option<&str>,
    ) -> Result<Self, Stop> {
        let named = request.named_change();
        let is_committed = named.uncommitted()?.is_none() && named.diff.is_none();
        request.require_consistent(is_committed)?;
        let base = match (named.base, publisher) {
            (None, Some(publisher)) if is_committed => Some(publisher.base().map_err(Pause::from)?),
            (None, None) if is_committed => Some(default_base(host.git()?)?.to_owned()),
            (base, _) => base.map(str::to_owned),
        };
        let named = NamedChange { base: base.as_deref(), ..named };
        // The model is shown the pull request's own head, even where a trial merge is checked out.
        let head = match reviewed {
            _ if !is_committed => request.head.clone(),
            Some(head) => Some(head.to_owned()),
            None => named.open(host, &None, |change| Ok(change.head().map(CommitId::to_string)))?,
        };
        let rulebook = Rulebook::of(named, host, request.ignore_settings)?;
        let settings = rulebook.settings()?;

        let mut prepare = request.for_prepare().with(&settings);
        prepare.max_bytes.get_or_insert(USUAL_PART_BYTES);
        let check = CheckRequest { base, head, ..request.for_check() }.with(&settings);
        let forge = request.publish.as_ref().map_or(check.forge(), |it| it.forge);
        Ok(Self { request, rulebook, settings, prepare, check, forge })
    }

    /// Whether the review is saved for the gate.
    #[inline(always)]
    pub(super) fn records(&self) -> bool {
        HAS_HISTORY && self.request.write
    }

    /// With `write`, the gate's open blockers.
    pub(super) fn recorded_blockers(
        &self,
        host: &dyn Host,
    ) -> Result<Vec<(OpenBlocker, Diagnostic)>> {
        match (&self.check.base, &self.check.head) {
            (Some(base), Some(head)) if self.records() => open_blockers(host, base, head),
            _ => Ok(Vec::new()),
        }
    }

    /// The commit from which only the changes are shown. `stamped` is this review's progress, and a summary's.
    pub(super) fn since(
        &self,
        host: &dyn Host,
        stamped: Option<(&Progress, &str)>,
        change: &Change<'_>,
    ) -> Result<Option<CommitId>> {
        match (&self.request.since, stamped) {
            (Some(since), _) => resolve_commit(host.git()?, since).map(Some),
            (None, Some((progress, earlier))) if !self.request.write => {
                progress.since(earlier, change)
            }
            (None, _) => Ok(None),
        }
    }
}

impl ReviewNextRequest {
    /// What could only fail after the model has run is refused before.
    fn require_consistent(&self, is_committed: bool) -> Result<()> {
        let is_uncommitted = self.staged || self.worktree;
        let conflicts = [
            (
                self.write && !is_committed,
                "write",
                "only a commit's review can be recorded",
                "commit the work, and give `base`",
            ),
            (
                self.write && self.since.is_some(),
                "write",
                "a recorded review is of the whole branch",
                "leave `since` out",
            ),
            (
                self.publish.is_some() && is_uncommitted,
                "publish",
                "only a commit's review can be published",
                "commit the work, and push it",
            ),
            (
                self.publish.is_some() && self.since.is_some(),
                "publish",
                "only the pull request's own record shows what has been reviewed",
                "leave `since` out",
            ),
            (
                self.from.is_some() && self.findings.is_empty(),
                "from",
                "it names the format of `findings`, and there are none",
                "leave it out",
            ),
        ];
        match conflicts.into_iter().find(|(holds, ..)| *holds) {
            Some((_, input, message, help)) => Err(Error::argument(input, message, help)),
            None => Ok(()),
        }
    }

    /// Only its fields that say what is shown: the change is that of the check.
    fn for_prepare(&self) -> PrepareRequest {
        let Self { max_bytes, context, to_heading, .. } = *self;
        let (include, exclude) = (self.include.clone(), self.exclude.clone());
        PrepareRequest {
            max_bytes,
            context,
            to_heading,
            include,
            exclude,
            ..PrepareRequest::default()
        }
    }

    fn for_check(&self) -> CheckRequest {
        let Self {
            staged,
            worktree,
            from,
            fail_on,
            strict,
            max_comments,
            review_event,
            output,
            ..
        } = *self;
        let mut findings = self.findings.iter().cloned();
        let check = CheckRequest::new(findings.next().unwrap_or(Input::bytes(NO_FINDINGS)));
        CheckRequest {
            more_findings: findings.collect(),
            diff: self.diff.clone(),
            contents: self.contents.clone(),
            keep_pre_existing: self.keep_pre_existing,
            added_lines_only: self.added_lines_only,
            ci_catches: self.ci_catches.clone(),
            posted: self.posted.clone(),
            posted_by: self.posted_by.clone(),
            maintainers: self.maintainers.clone(),
            staged,
            worktree,
            from,
            fail_on,
            strict,
            max_comments,
            review_event,
            output,
            ..check
        }
    }
}
