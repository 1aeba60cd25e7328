//! The requests of `check` and `merge-decisions`, and the documents that they name.

use std::path::Path;

use super::{Forge, Level, OutputFormat, Stream};
use crate::change::{NamedChange, OmittedFile};
use crate::forge::github::review::ReviewEvent;
use crate::forge::gitlab::DiffRefs;
use crate::git::{CommitId, FileStatus, resolve_commit};
use crate::settings::{Rulebook, Settings, or_setting};
use crate::{Change, Document, Error, Host, Input, ParseError, Result};

keywords! {
    /// A format whose text cannot show that it is whole, and so is named by the caller.
    pub enum InputFormat {
        /// A review of Codex. One that is clean is only prose.
        Codex = "codex",
        /// A review of Gemini's extension. One that is clean is only prose.
        Gemini = "gemini",
        /// A compiler's or a linter's `path:line:column: text`. A clean run may print nothing.
        Lines = "lines",
        /// A formatter's unified diff from the head. A clean run may print nothing.
        Diff = "diff",
    }
}

request! {
    /// Drops a reviewer's findings that are provably false, and anchors the rest where a forge takes them.
    ///
    /// With `diff`, `head` is the full id of the commit to pin a review to.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct CheckRequest {
        /// A reviewer's findings, as it wrote them: JSON, YAML, XML or text.
        pub findings: Input,
    } optional {
        ..change,
        /// Other reviewers' findings, to be checked with the first.
        pub more_findings: Vec<Input>,
        /// `codex`, `gemini`, `lines` or `diff`: the format of all the findings. Such a text with no finding is then clean.
        #[arg(long, value_name = "FORMAT")]
        pub from: Option<InputFormat>,
        /// With `diff`: a JSON object from each path in `wanted` to its text at the head.
        #[arg(long, value_name = "FILE")]
        pub contents: Option<Input>,
        /// The JSON of `prepare`, if that gave the reviewer the change. What it left out is named in the review,
        /// and what it could not show stops a pass.
        #[arg(long, value_name = "FILE")]
        pub prepared: Option<Input>,
        /// For GitLab: the merge request, or its `diff_refs`. The change is then between those commits.
        #[arg(long, value_name = "FILE")]
        pub diff_refs: Option<Input>,
        /// The same tool's output at the merge base. What it reported there is pre-existing, and all else is new,
        /// even in a file that the change does not touch.
        #[arg(long, value_name = "FILE")]
        pub baseline: Vec<Input>,
        /// `code`, `style` or `conventions`. By default the input's `streamLabel` says, or an id's `SG-` or `CV-`.
        #[arg(long)]
        pub stream: Option<Stream>,
        /// Whether a line number alone locates a finding. By default it does for a linter or a compiler.
        #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
        pub trust_lines: Option<bool>,
        /// Keep findings about code that the change does not touch.
        #[arg(long)]
        pub keep_pre_existing: bool,
        /// Drop a tool's findings on lines that the change does not add, even if a hunk shows them.
        #[arg(long)]
        pub added_lines_only: bool,
        /// The rules that conventions findings may cite: Markdown, with a heading for each under `## Rules`.
        #[arg(long, value_name = "FILE")]
        pub rules: Option<Input>,
        /// Phrases for what CI catches, such as `type error`. A code finding whose rule has one is invalid.
        #[arg(long, value_name = "PHRASE", value_delimiter = ',')]
        pub ci_catches: Vec<String>,
        /// Phrases for the style rules that are about code blocks, and so apply inside fences.
        #[arg(long, value_name = "PHRASE", value_delimiter = ',')]
        pub code_block_rules: Vec<String>,
        /// The pull request's comments and reviews, as the forge lists them. Repeats are not posted again, and
        /// findings that are still open count for `fail_on`.
        #[arg(long, value_name = "FILE")]
        pub posted: Vec<Input>,
        /// The login whose markers in `posted` count. By default it is the one bot, or else the one member, that has any.
        #[arg(long, value_name = "LOGIN")]
        pub posted_by: Option<String>,
        /// The logins that may write to the repository, and so dismiss a finding in `posted`.
        #[arg(long, value_name = "LOGIN", value_delimiter = ',')]
        pub maintainers: Vec<String>,
        /// The most inline comments that are open at once. The least severe findings are listed instead. It is 30
        /// for publishing, and otherwise there is no limit.
        #[arg(long, value_name = "COUNT")]
        pub max_comments: Option<usize>,
        /// Give each valid finding a brief for a judge, with the code around it, in the JSON report.
        #[arg(long)]
        pub briefs: bool,
        /// The pull request's description, for the brief of a conventions finding.
        #[arg(long, value_name = "FILE")]
        pub pr_body: Option<Input>,
        /// Its template, likewise. By default it is the base's.
        #[arg(long, value_name = "FILE")]
        pub pr_template: Option<Input>,
        /// Fail if a valid or an open earlier finding is at least this severe: `suggestion`, `warning` or
        /// `critical`. A review that is not of this change fails too.
        #[arg(long, value_name = "SEVERITY", value_parser = Level::from_flag)]
        pub fail_on: Option<Level>,
        /// Fail on a warning about the input too.
        #[arg(long)]
        pub strict: bool,
        /// Do not read the base's `reviewproof.toml`.
        #[arg(long)]
        pub ignore_settings: bool,
        /// Also render the valid findings for posting, in the result's field of that name.
        #[arg(skip)]
        pub output: Option<OutputFormat>,
        /// The event of a rendered review. `APPROVE` needs a pass, and `REQUEST_CHANGES` an open finding. By default
        /// it is `COMMENT`, unless the reviewer requests changes.
        #[arg(long, visible_alias = "event")]
        pub review_event: Option<ReviewEvent>,
    }
}

request! {
    /// Checks findings as `check` does, then also drops those that a judge calls invalid.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct MergeDecisionsRequest {
        /// The check that the judge was briefed from.
        #[command(flatten)]
        pub check: CheckRequest,
        /// The judge's `{decisions, summary}`. If it is absent or has any fault, nothing more is dropped.
        #[arg(long, value_name = "FILE")]
        pub decisions: Option<Input>,
    }
}

#[cfg(feature = "clap")]
impl Level {
    /// `--fail-on` takes each format's own words too.
    pub(crate) fn from_flag(word: &str) -> Result<Self, &'static str> {
        Self::from_word(word).ok_or("use `suggestion`, `warning` or `critical`")
    }
}

/// The documents that a request names, and what only the host knows of its change.
#[derive(Default)]
pub(crate) struct Given<'a> {
    /// A model's, in a whole review, and what that was not shown.
    pub(crate) replies: Vec<Document>,
    pub(crate) omitted: Option<Vec<OmittedFile>>,
    pub(crate) findings: Option<Document>,
    pub(crate) more_findings: Vec<Document>,
    pub(crate) posted: Vec<Document>,
    pub(crate) rules: Option<Document>,
    pub(crate) prepared: Option<Document>,
    pub(crate) baseline: Vec<Document>,
    pub(crate) pr_body: Option<Document>,
    pub(crate) pr_template: Option<Document>,
    /// The commits that GitLab's positions name. By default they are the change's own.
    pub(crate) diff_refs: Option<DiffRefs>,
    /// The commit to pin a review to when the change is only a diff.
    pub(crate) head: Option<CommitId>,
    /// The work tree's own path, which absolute paths may start with.
    pub(crate) root: Option<&'a str>,
    /// The subfolder that the reviewer ran in, which relative paths may count from.
    pub(crate) folder: Option<&'a str>,
}

impl Given<'_> {
    /// The same change, with no input but a model's `reply`.
    pub(crate) fn with_only(&self, reply: Document) -> Self {
        let Self { root, folder, .. } = *self;
        Self { replies: vec![reply], head: self.head.clone(), root, folder, ..Self::default() }
    }
}

impl CheckRequest {
    /// With the defaults that its base gives.
    pub(crate) fn with_settings(mut self, host: &dyn Host) -> Result<Self> {
        // They may come from a pipe, which can be read only once.
        if let Some(bytes) =
            host.read_optional("diff_refs", &self.diff_refs)?.as_ref().and_then(Document::bytes)
        {
            self.diff_refs = Some(Input::bytes(bytes));
        }
        let refs = self.read_refs(host)?;
        let named = NamedChange { base: self.base_with(refs.as_ref()), ..self.named_change() };
        let settings = Rulebook::of(named, host, self.ignore_settings)?.settings()?;
        Ok(self.with(&settings))
    }

    pub(crate) fn with(self, settings: &Settings) -> Self {
        Self {
            fail_on: self.fail_on.or(settings.fail_on.and_then(|it| Level::from_word(it.as_str()))),
            strict: self.strict || settings.strict,
            keep_pre_existing: self.keep_pre_existing || settings.keep_pre_existing,
            added_lines_only: self.added_lines_only || settings.added_lines_only,
            ci_catches: or_setting(&self.ci_catches, &settings.ci_catches),
            maintainers: or_setting(&self.maintainers, &settings.maintainers),
            max_comments: self.max_comments.or(settings.max_comments),
            ..self
        }
    }

    fn read_refs(&self, host: &dyn Host) -> Result<Option<DiffRefs>> {
        host.read_optional("diff_refs", &self.diff_refs)?
            .as_ref()
            .map(DiffRefs::from_document)
            .transpose()
    }

    fn base_with<'a>(&'a self, refs: Option<&'a DiffRefs>) -> Option<&'a str> {
        match (refs, &self.diff) {
            (Some(refs), None) => Some(refs.base_sha.as_str()),
            _ => self.base.as_deref(),
        }
    }

    /// Whose diff its anchors follow.
    pub(crate) fn forge(&self) -> Forge {
        self.output.map(OutputFormat::forge).unwrap_or_default()
    }

    /// The least level of a blocker.
    pub(crate) fn blocks_from(&self) -> Level {
        self.fail_on.unwrap_or(Level::Critical)
    }

    /// Reads all that it names, and lends that to `then`.
    pub(crate) fn open<T>(
        &self,
        host: &dyn Host,
        forge: Forge,
        then: impl FnOnce(Change<'_>, Given<'_>) -> Result<T>,
    ) -> Result<T> {
        let read_all = |name, inputs: &[Input]| -> Result<Vec<_>> {
            inputs.iter().map(|input| host.read(name, input)).collect()
        };
        let findings = host.read("findings", &self.findings)?;
        let more_findings = read_all("more_findings", &self.more_findings)?;
        let posted = read_all("posted", &self.posted)?;
        let rules = host.read_optional("rules", &self.rules)?;
        let prepared = host.read_optional("prepared", &self.prepared)?;
        let baseline = read_all("baseline", &self.baseline)?;
        let pr_body = host.read_optional("pr_body", &self.pr_body)?;
        let pr_template = host.read_optional("pr_template", &self.pr_template)?;
        let refs = self.read_refs(host)?;

        let base = self.base_with(refs.as_ref());
        NamedChange { base, forge, ..self.named_change() }.open(host, &self.contents, |change| {
            let root = root_of(&change, host)?;
            let folder = root.and_then(|root| host.folder().strip_prefix(root).ok()?.to_str());
            let head = self.pinned_head(&change)?;
            let diff_refs =
                if refs.is_some() { refs.clone() } else { self.own_refs(&change, host)? };
            let root = root.and_then(Path::to_str);
            then(
                change,
                Given {
                    replies: Vec::new(),
                    omitted: None,
                    findings: Some(findings),
                    more_findings,
                    posted,
                    rules,
                    prepared,
                    baseline,
                    pr_body,
                    pr_template,
                    diff_refs,
                    head,
                    root,
                    folder,
                },
            )
        })
    }

    /// The commit that `head` names, when there is only a diff.
    fn pinned_head(&self, change: &Change<'_>) -> Result<Option<CommitId>> {
        let (Some(head), true) = (&self.head, change.is_only_diff()) else { return Ok(None) };
        head.parse().map(Some).map_err(|error: ParseError| {
            Error::argument("head", error.to_string(), "with only a diff, no name can be resolved")
        })
    }

    /// What GitLab would name, if `base` is the target branch as it has it.
    fn own_refs(&self, change: &Change<'_>, host: &dyn Host) -> Result<Option<DiffRefs>> {
        let (Some(base), Some(range), Some(OutputFormat::Gitlab)) =
            (&self.base, change.range(), self.output)
        else {
            return Ok(None);
        };
        Ok(Some(DiffRefs::new(range, resolve_commit(host.git()?, base)?)))
    }
}

/// The root of the work tree that `change` is in. A diff may be of any repository, so the one around
/// the call's folder counts only if it has the diff's files.
fn root_of<'a>(change: &Change<'_>, host: &'a dyn Host) -> Result<Option<&'a Path>> {
    if !change.is_only_diff() {
        return Ok(host.work_tree()?.and_then(|tree| tree.root()));
    }
    let kept = change.files().iter().filter(|file| file.status != FileStatus::Removed);
    Ok(host.checkout_with(&Vec::from_iter(kept.map(|file| file.path.as_str()))))
}
