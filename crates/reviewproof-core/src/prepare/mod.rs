//! The change as a model should see it: every line with its number and its side, so that whatever
//! the model copies can be [checked](crate::findings::check).
//!
//! Every changed file is in a part, or is named with the reason why it is not.

mod omit;
mod pack;
mod rows;
mod since;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Serialize;

pub use omit::{OmissionReason, OmittedFile};
pub use pack::PreparedPart;

use crate::citation::FileText;
use crate::faults::Faults;
use crate::git::{CommitId, FileChange, Hunk, resolve_commit};
use crate::text::printable_line;
use crate::{Change, Diagnostic, Host, Input, Report, Result, Warnings, codes};
use omit::Selection;
use pack::Packer;
use rows::Listing;
use since::{News, Pushes};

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
    }
}

/// A model's input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Prepared {
    /// Instructions to put before each part. The reply that they ask for has the schema `strict-findings`.
    pub prompt: &'static str,
    /// The change. There is no part if there is nothing to review.
    pub parts: Vec<PreparedPart>,
    /// The changed files that are in no part.
    pub omitted: Vec<OmittedFile>,
    /// The commit that is shown, if there is one. Give it as `since` after the next push.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head_sha: Option<CommitId>,
}

/// Runs `prepare`.
pub fn prepare(request: &PrepareRequest, host: &dyn Host) -> Result<Report<Prepared>> {
    request.named_change().open(host, &request.contents, |change| {
        let since = request.since.as_deref().map(|since| resolve_commit(host.git()?, since));
        list(&change, request, since.transpose()?)
    })
}

fn list(
    change: &Change<'_>,
    request: &PrepareRequest,
    since: Option<CommitId>,
) -> Result<Report<Prepared>> {
    Faults::collect(Warnings::Report, |faults| {
        if !change.lists_every_file() {
            let fault =
                Diagnostic::new(codes::FILES_MAY_BE_MISSING, "the list of files may be cut short");
            faults.report(fault.input("diff").help("give every page of it, or give `base`"));
        }
        let selection = Selection::new(change, request)?;
        // A file that its name leaves out is never diffed.
        let by_name: Vec<_> = change.files().iter().map(|it| selection.by_name(&it.path)).collect();
        let files = || change.files().iter().zip(&by_name);
        let kept = files().filter(|(_, reason)| reason.is_none()).map(|(file, _)| file);
        let kept: Vec<_> = kept.collect();
        let hunks = change.hunks(&Vec::from_iter(kept.iter().map(|file| file.path.as_str())))?;
        let pushes = since.as_ref().map(|it| Pushes::new(change, it, &kept)).transpose()?;

        let lister = Lister { change, request, selection: &selection, pushes: pushes.as_ref() };
        let (mut packer, mut omitted) = (Packer::new(request.max_bytes)?, Vec::new());
        for (file, reason) in files() {
            let reason = match reason {
                Some(reason) => Some(*reason),
                None => lister.list(file, hunks.get(&file.path), &mut packer)?,
            };
            omitted.extend(reason.map(|reason| OmittedFile { path: file.path.clone(), reason }));
        }
        let (prompt, head_sha) = (include_str!("prompt.md"), change.head().cloned());
        Ok(Some(Prepared { prompt, parts: packer.finish(), omitted, head_sha }))
    })
}

struct Lister<'a> {
    change: &'a Change<'a>,
    request: &'a PrepareRequest,
    selection: &'a Selection,
    pushes: Option<&'a Pushes<'a>>,
}

impl Lister<'_> {
    /// Adds `file` to `packer`, or says why not.
    fn list(
        &self,
        file: &FileChange,
        hunks: Option<&Vec<Hunk>>,
        packer: &mut Packer,
    ) -> Result<Option<OmissionReason>> {
        let (path, shown) = (&*file.path, hunks.map_or(&[][..], Vec::as_slice));
        let news = match self.pushes {
            Some(pushes) => pushes.news(file, shown)?,
            None => Some(News::all(shown)),
        };
        let Some(news) = news else { return Ok(Some(OmissionReason::Unchanged)) };
        if shown.is_empty() {
            let reason = match self.change.is_binary(path)? {
                true => Some(OmissionReason::Binary),
                false => hunks.is_none().then_some(OmissionReason::NotShown),
            };
            if reason.is_some() && !self.selection.forces(path) {
                return Ok(reason);
            }
            return packer.add(path, &title(file, reason), "").map(|()| None);
        }
        let (old, new) = (self.change.old_text(path)?, self.change.new_text(path)?);
        let Some(first) = old.as_ref().or(new.as_ref()) else {
            return Ok(Some(OmissionReason::NotShown));
        };
        if let Some(reason) = self.selection.by_content(path, first) {
            return Ok(Some(reason));
        }
        let absent = FileText::unseen();
        let (old, new) = (old.as_deref().unwrap_or(&absent), new.as_deref().unwrap_or(&absent));
        let listing = Listing { old, new, hunks: shown, news: &news, request: self.request };
        packer.add(path, &title(file, None), &listing.rows()).map(|()| None)
    }
}

/// `## path (status)`, and why a file that was forced in has no lines.
fn title(file: &FileChange, reason: Option<OmissionReason>) -> String {
    let from = file.previous_path.as_ref().map(|old| format!(" from {old}")).unwrap_or_default();
    let reason = reason.map(|reason| format!(", {reason}")).unwrap_or_default();
    printable_line(&format!("## {} ({}{from}{reason})", file.path, file.status)).into_owned() + "\n"
}
