//! The order of all that changes the pull request.
//!
//! No forge can lock, so a run reads again after it has posted. It then has the links to its comments, and sees
//! what a run beside it has posted too.

use super::comments;
use super::conversation::{Conversation, Halt, Refusal};
use super::forges::ForgeApi;
use super::note::{Author, Note};
use super::outcome::Posting;
use super::procedure::Stamp;
use super::reading::Reading;
use super::request::Request;
use super::summary::Written;
use super::verdict::Verdict;
use crate::faults::Faults;
use crate::findings::remember::wording::{hash, short};
use crate::findings::render::review::{Comment, Review};
use crate::findings::{Call, Checked, Judge};
use crate::git::CommitId;
use crate::{Code, Diagnostic, Error, codes};

/// How often a run looks whether another has got in its way.
const LAST_LOOKS: usize = 3;

/// Why the writing ends early.
pub(super) enum Stop {
    /// The token may not write.
    Forbidden(Refusal),
    Halt(Halt),
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        Self::Halt(halt)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Halt(error.into())
    }
}

/// The pull request has just been read, so a 404 also means that the token may not write.
impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        match refusal.status {
            Some(403 | 404) => Self::Forbidden(refusal),
            _ => Self::Halt(refusal.into()),
        }
    }
}

pub(super) struct Writer<'a, 'r> {
    pub(super) forge: &'r Conversation<'a>,
    pub(super) api: &'r dyn ForgeApi<'a>,
    pub(super) call: Call<'r>,
    pub(super) author: &'r Author<'r>,
    pub(super) signature: &'r str,
    pub(super) judge: Judge<'r>,
    pub(super) stamp: &'r Stamp,
    pub(super) done: &'r mut Posting,
}

/// One reading of the pull request, and the check against that.
#[derive(Clone, Copy)]
pub(super) struct View<'v> {
    pub(super) reading: &'v Reading,
    pub(super) review: &'v Review<'v>,
    pub(super) head: &'v CommitId,
    /// In a dry run, the comments that it would show by now.
    pub(super) planned: &'v [Comment<'v>],
}

impl View<'_> {
    /// What tells this reviewer from others with the same name, or none: its tools.
    pub(super) fn reviewer(&self) -> String {
        let tools = self.review.checked.overview.tools.iter();
        format!("{:x}", short(hash(tools.flat_map(|name| name.bytes().chain([0])))))
    }
}

impl Writer<'_, '_> {
    pub(super) fn write(mut self, reading: &Reading, checked: &Checked<'_>) -> Result<(), Stop> {
        let mut review = Review::new(checked, self.call);
        review.signature = self.signature;
        let head = &review.head()?;
        require_head(head, &self.api.about().head)?;
        self.delete_each(reading.cleanup.clone())?;

        if reading.has_own_draft {
            let message = "the account has a draft review, so nothing but the summary is posted";
            self.warn(codes::DRAFT_REVIEW, message.into(), "submit or delete it, and run again");
        }
        let room = if reading.has_own_draft { 0 } else { comments::room(reading, &review) };
        review.keep_comments(room);
        let failure = survived(self.post_comments(&review))?.err();

        let first = View { reading, review: &review, head, planned: &[] };
        let (verdict, mut written) = match review.comments.is_empty() || self.forge.is_dry_run() {
            true => self.conclude(View { planned: &review.comments, ..first }, failure)?,
            false => self.look_again(first, |writer, view| writer.conclude(view, failure))?,
        };
        for _ in 0..LAST_LOOKS {
            if matches!(written, Written::Settled) || self.forge.is_dry_run() {
                break;
            }
            written =
                self.look_again(first, |writer, view| writer.tidy(view, &verdict, &written))?;
        }
        match written {
            Written::Vanished(refusal) => Err(refusal.into()),
            Written::Settled | Written::Posted => Ok(()),
        }
    }

    /// All but the new comments. The summary is written even after a `failure`, since it has what they lack.
    fn conclude(
        &mut self,
        view: View<'_>,
        failure: Option<Error>,
    ) -> Result<(Verdict, Written), Stop> {
        let mut verdict = Verdict::of(view, self.author);
        verdict.stamp(self.stamp, view);
        let may_give = failure.is_none() && !view.reading.has_own_draft;
        let judged = survived(self.keep_verdict_true(&mut verdict, view, may_give))?;
        let written = self.write_summary_and_prune(view, &verdict)?;
        failure.map_or(judged, Err)?;

        let has_replied = !view.reading.has_own_draft && self.tend_threads(view)?;
        Ok((
            verdict,
            if has_replied && matches!(written, Written::Settled) {
                Written::Posted
            } else {
                written
            },
        ))
    }

    /// Undoes what two runs at once have doubled.
    fn tidy(
        &mut self,
        view: View<'_>,
        verdict: &Verdict,
        before: &Written,
    ) -> Result<Written, Stop> {
        if matches!(before, Written::Vanished(_)) || self.own_summaries(view).len() > 1 {
            return self.write_summary_and_prune(view, &verdict.again(view, self.author));
        }
        self.delete_notes(&comments::doubles(view.reading, self.author))?;
        Ok(Written::Settled)
    }

    /// A comment makes room only once the summary has its findings.
    fn write_summary_and_prune(
        &mut self,
        view: View<'_>,
        verdict: &Verdict,
    ) -> Result<Written, Stop> {
        let displaced = comments::displaced(view);
        let written = self.write_summary(view, verdict, &displaced)?;
        let mut spare = comments::doubles(view.reading, self.author);
        if !matches!(written, Written::Vanished(_)) {
            spare.extend(displaced.iter().map(|index| &view.reading.notes[*index]));
        }
        self.delete_notes(&spare)?;
        Ok(written)
    }

    /// Posting can take minutes, and what follows must not undo the work of a later push's run.
    fn look_again<T>(
        &mut self,
        first: View<'_>,
        then: impl FnOnce(&mut Self, View<'_>) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        require_head(first.head, &self.api.present_head()?)?;
        self.forge.read_again();
        // The first check has reported whatever this one could.
        let quiet = Call { faults: &Faults::default(), ..self.call };
        let reading =
            &Reading::of(self.api, self.author, quiet, Some(&first.reading.discussion.rights))?;
        let checked = quiet.check(&reading.discussion, self.judge)?.ok_or_else(|| {
            Error::new(
                codes::INTERNAL,
                "the findings could not be checked again",
                "report this, with the input",
            )
        })?;
        then(self, View { reading, review: &Review::new(&checked, self.call), ..first })
    }

    pub(super) fn delete_notes(&self, notes: &[&Note]) -> Result<(), Stop> {
        self.delete_each(notes.iter().map(|note| self.api.delete(note)).collect())
    }

    /// Another run may have been quicker.
    fn delete_each(&self, requests: Vec<Request>) -> Result<(), Stop> {
        self.forge.ask_each(requests, |_, answer| match answer {
            Ok(_) | Err(Refusal { status: Some(404), .. }) => Ok(()),
            Err(refusal) => Err(refusal.into()),
        })
    }

    pub(super) fn warn(&self, code: Code, message: String, help: &str) {
        self.call.faults.report(Diagnostic::new(code, message).help(help));
    }
}

pub(super) fn require_head(checked: &CommitId, present: &CommitId) -> Result<(), Error> {
    if checked == present {
        return Ok(());
    }
    let message = "the pull request is at another commit than the one that is checked";
    let fault = Diagnostic::new(codes::HEAD_MOVED, message).expected(checked).actual(present);
    Err(fault.help("review its head").into())
}

/// Sets apart the failure of one request, after which another may yet succeed.
fn survived(step: Result<(), Stop>) -> Result<Result<(), Error>, Stop> {
    match step {
        Err(Stop::Halt(Halt::Fail(error)))
            if [codes::FORGE_FAILED, codes::FORGE_REFUSED].contains(&error.code()) =>
        {
            Ok(Err(error))
        }
        other => other.map(Ok),
    }
}
