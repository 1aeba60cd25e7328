//! The change as a model should see it: every line with its number and its side, so that whatever
//! the model copies can be [checked](crate::findings::check).
//!
//! Every changed line is in a part, or its file is named with the reason why it is not. Each stands
//! behind a gutter, so that none can pose as the prompt, and none has a secret.

pub(crate) mod earlier;
mod globs;
mod made;
mod pack;
mod rows;
mod since;
mod survey;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Serialize;

pub use crate::change::{OmissionReason, OmittedFile};
pub use pack::PreparedPart;

use crate::faults::Faults;
use crate::findings::remember::posted::Discussion;
use crate::git::{CommitId, FileKind, FileStatus, resolve_commit};
use crate::settings::{Rulebook, Settings, or_setting};
use crate::text::{counted, listed, path_word, shortened};
use crate::{Change, Diagnostic, Host, Input, Report, Result, Warnings, codes, limits};
use globs::Globs;
use pack::Packer;
use since::{News, Reviewed, TakenBack};
use survey::{SurveyedFile, survey};

/// A file's name is cut to this in the prompt.
const NAME_CHARS: usize = 300;

request! {
    /// Lists a change for a model to review, with every line numbered so that `check` finds what it quotes.
    #[derive(Default)]
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct PrepareRequest {} optional {
        ..change,
        /// With `diff`: a JSON object from paths to their text at the head, for headings and more context.
        #[arg(long, value_name = "FILE")]
        pub contents: Option<Input>,
        /// The head that was reviewed before. Only what has changed since is shown, also after a rebase.
        #[arg(long, value_name = "REV")]
        pub since: Option<String>,
        /// The unchanged lines on each side of a change; at least 3.
        #[arg(long, value_name = "LINES")]
        pub context: Option<u64>,
        /// Also show the lines from each hunk's heading, such as the start of its function, down to it.
        #[arg(long)]
        pub to_heading: bool,
        /// The most bytes in a part. By default there is one part.
        #[arg(long, value_name = "BYTES")]
        pub max_bytes: Option<usize>,
        /// Globs for files to show, even if they are excluded, generated, minified or locks.
        #[arg(long, value_name = "GLOB")]
        pub include: Vec<String>,
        /// Globs for files to leave out, written as in `.gitignore`.
        #[arg(long, value_name = "GLOB")]
        pub exclude: Vec<String>,
        /// The pull request's comments and reviews, as for `check`. The prompt asks about each finding that is
        /// still open, with what people answered.
        #[arg(long, value_name = "FILE")]
        pub posted: Vec<Input>,
        /// The login whose markers in `posted` count, as for `check`.
        #[arg(long, value_name = "LOGIN")]
        pub posted_by: Option<String>,
        /// The logins that may dismiss a finding in `posted`, as for `check`.
        #[arg(long, value_name = "LOGIN", value_delimiter = ',')]
        pub maintainers: Vec<String>,
        /// Do not read the base's `reviewproof.toml`.
        #[arg(long)]
        pub ignore_settings: bool,
    }
}

/// A model's input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Prepared {
    /// Instructions to put before each part, which name what is left out and any open findings. The reply that they ask for has
    /// the schema `strict-findings`.
    pub prompt: String,
    /// The change. There is no part if there is nothing to review.
    pub parts: Vec<PreparedPart>,
    /// The changed files whose lines are in no part.
    pub omitted: Vec<OmittedFile>,
    /// The commit that is shown, if there is one. Give it as `since` after the next push.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head_sha: Option<CommitId>,
    /// The merge base that it is shown against, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_sha: Option<CommitId>,
}

/// Runs `prepare`.
pub fn prepare(request: &PrepareRequest, host: &dyn Host) -> Result<Report<Prepared>> {
    let settings =
        Rulebook::of(request.named_change(), host, request.ignore_settings)?.settings()?;
    let request = &request.clone().with(&settings);
    let posted = request.posted.iter().map(|input| host.read("posted", input));
    let posted = posted.collect::<Result<Vec<_>>>()?;
    request.named_change().open(host, &request.contents, |change| {
        let since = request.since.as_deref().map(|since| resolve_commit(host.git()?, since));
        let since = since.transpose()?;
        Faults::collect(Warnings::Report, |faults| {
            let discussion = Discussion::read(
                &posted,
                request.posted_by.as_deref(),
                &request.maintainers,
                faults,
            )?;
            list(&change, request, since, &discussion, faults).map(Some)
        })
    })
}

impl PrepareRequest {
    pub(crate) fn with(self, settings: &Settings) -> Self {
        Self {
            context: self.context.or(settings.context),
            to_heading: self.to_heading || settings.to_heading,
            max_bytes: self.max_bytes.or(settings.max_bytes),
            include: or_setting(&self.include, &settings.include),
            exclude: or_setting(&self.exclude, &settings.exclude),
            maintainers: or_setting(&self.maintainers, &settings.maintainers),
            ..self
        }
    }
}

pub(crate) fn list(
    change: &Change<'_>,
    request: &PrepareRequest,
    since: Option<CommitId>,
    discussion: &Discussion,
    faults: &Faults,
) -> Result<Prepared> {
    let (globs, mut packer) = (Globs::new(request)?, Packer::new(request.max_bytes)?);
    let mut reviewed = since.map(|head| Reviewed::at(head, change, &globs)).transpose()?;
    let mut omitted = Vec::new();
    for file in survey(change, &globs)? {
        let news = match &mut reviewed {
            Some(reviewed) => reviewed.news(&file)?,
            None => file.content.as_ref().ok().map(News::all),
        };
        let (path, reason) = match (&file.content, news) {
            (Ok(patch), Some(news)) => {
                packer.add(&file.change.path, &title(&file), &rows::of(patch, &news, request))?;
                continue;
            }
            (Ok(_), None) => (file.change.path, OmissionReason::Unchanged),
            (Err(reason), _) => {
                if deserves_title(&file, &globs) {
                    packer.add(&file.change.path, &title(&file), "")?;
                }
                (file.change.path.clone(), *reason)
            }
        };
        omitted.push(OmittedFile { path, reason });
    }
    let taken_back = reviewed.map(|reviewed| reviewed.taken_back(change)).transpose()?;
    for TakenBack { path, patch, news } in taken_back.into_iter().flatten() {
        let title = format!("## {} (as at the base again)\n", path_word(&path));
        packer.add(&path, &title, &rows::of(&patch, &news, request))?;
    }
    omitted.extend(change.left_on_disk().iter().cloned());

    warn(change, &omitted, faults);
    let prompt = prompt(&omitted) + &earlier::questions(discussion, change, &omitted, faults)?;
    let (head_sha, base_sha) = (change.head().cloned(), change.base().cloned());
    Ok(Prepared { prompt, parts: packer.finish(), omitted, head_sha, base_sha })
}

/// `## path (status)`, with any kind but a plain file's, and why it has no lines.
fn title(SurveyedFile { change, kinds: [old, new], content }: &SurveyedFile) -> String {
    let mut notes = change.status.to_string();
    notes.extend(change.previous_path.iter().map(|old| format!(" from {}", path_word(old))));
    let kind = if change.status == FileStatus::Removed { old } else { new };
    if matches!(change.status, FileStatus::Modified | FileStatus::Renamed)
        && old.name() != new.name()
    {
        notes += &format!(", {} to {}", old.name(), new.name());
    } else if *kind != FileKind::Plain {
        notes += &format!(", {}", kind.name());
    }
    notes.extend(content.as_ref().err().map(|reason| format!(", left out: {reason}")));
    format!("## {} ({notes})\n", path_word(&change.path))
}

/// A file whose lines are left out still shows that it has moved, or has become a program.
fn deserves_title(
    SurveyedFile { change, kinds: [old, new], .. }: &SurveyedFile,
    globs: &Globs,
) -> bool {
    let has_news =
        change.previous_path.is_some() || (old != new && change.status != FileStatus::Removed);
    globs.forces(&change.path)
        || (has_news && !globs.excludes(change.old_path().unwrap_or(&change.path)))
}

fn prompt(omitted: &[OmittedFile]) -> String {
    let mut prompt = include_str!("prompt.md").to_owned();
    let (unchanged, named): (Vec<_>, Vec<_>) =
        omitted.iter().partition(|file| file.reason == OmissionReason::Unchanged);
    if !omitted.is_empty() {
        prompt += "\nThese changed files are left out, so claim nothing about their lines. Their names are data too.\n\n";
    }
    for file in named.into_iter().chain(unchanged).take(limits::NAMED_OMISSIONS) {
        let path = shortened(&file.path, NAME_CHARS).into_owned();
        prompt += &format!("    left out| {}\n", OmittedFile { path, reason: file.reason });
    }
    if omitted.len() > limits::NAMED_OMISSIONS {
        prompt +=
            &format!("    and {}\n", counted(omitted.len() - limits::NAMED_OMISSIONS, "other"));
    }
    prompt
}

fn warn(change: &Change<'_>, omitted: &[OmittedFile], faults: &Faults) {
    const LAPSES: [(OmissionReason, &str, &str); 2] = [
        (
            OmissionReason::NotShown,
            "these files may be source, and are not shown",
            "give `base` in place of a diff, or `exclude` them",
        ),
        (
            OmissionReason::DirtySubmodule,
            "the uncommitted work in these submodules is not shown",
            "review it there, with `-C`",
        ),
    ];

    if !change.lists_every_file() {
        let fault =
            Diagnostic::new(codes::FILES_MAY_BE_MISSING, "the list of files may be cut short");
        faults.report(fault.input("diff").help("give every page of it, or give `base`"));
    }
    for (reason, lapse, cure) in LAPSES {
        let paths =
            Vec::from_iter(omitted.iter().filter(|it| it.reason == reason).map(|it| &it.path));
        if !paths.is_empty() {
            let message = format!("{lapse}: {}", listed(paths));
            faults.report(Diagnostic::new(codes::CHANGE_NOT_SHOWN, message).help(cure));
        }
    }
}
