//! Everything that changes the pull request, the most important first.

use std::collections::BTreeMap;

use super::api::{EventOutcome, ForgeApi};
use super::author::{Author, Note};
use super::conversation::{Conversation, Halt, Refusal};
use super::outcome::Publication;
use super::request::Request;
use super::texts;
use crate::findings::Overview;
use crate::findings::render::reported;
use crate::findings::render::review::{Comment, Review};
use crate::forge::github::review::ReviewEvent;
use crate::text::counted;
use crate::{Code, Diagnostic, Error, codes};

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

/// The batches of comments that are not known to be posted, by their number.
type Unposted<'r> = BTreeMap<usize, &'r [Comment<'r>]>;

pub(super) struct Writer<'a, 'r, A> {
    pub(super) forge: &'a Conversation<'a>,
    pub(super) api: A,
    pub(super) review: &'r Review<'r>,
    pub(super) author: &'r Author<'r>,
    /// What `author` has posted before.
    pub(super) own: &'r [Note],
    pub(super) done: &'r mut Publication,
}

impl<'a, 'r, A: ForgeApi<'a>> Writer<'a, 'r, A> {
    /// `outdated` are the threads whose code has changed.
    pub(super) fn write(mut self, cleanup: Vec<Request>, outdated: &[&str]) -> Result<(), Stop> {
        self.require_head(&self.api)?;
        self.forge.ask_each(cleanup, |_, answer| answer.map(drop).map_err(Stop::from))?;

        let mut unposted: Unposted<'r> =
            self.review.comments.chunks(A::BATCH).enumerate().collect();
        // The findings of a request that fails every time would otherwise never be seen.
        let failure = match self.post_comments(&mut unposted) {
            Err(Stop::Halt(Halt::Fail(error))) if is_about_one_request(&error) => Some(error),
            other => other.map(|()| None)?,
        };
        // That can take minutes, and what follows must not undo the work of a later push's run.
        if !self.review.comments.is_empty() {
            self.require_head(&A::open(self.forge)?)?;
        }
        self.write_summary(&unposted)?;
        failure.map_or(Ok(()), Err)?;

        self.post_event()?;
        self.resolve(outdated)
    }

    fn require_head(&self, api: &A) -> Result<(), Error> {
        let (checked, present) = (self.review.head()?, api.head());
        if checked == *present {
            return Ok(());
        }
        let message = "the pull request is at another commit than the one that is checked";
        let fault = Diagnostic::new(codes::HEAD_MOVED, message).expected(checked).actual(present);
        Err(fault.help("review its head").into())
    }

    /// Removes from `unposted` what the forge takes.
    fn post_comments(&mut self, unposted: &mut Unposted<'r>) -> Result<(), Stop> {
        let mut first_refusal = None;
        self.forge.ask_each(self.api.comments(self.review)?, |number, answer| {
            match answer {
                Ok(_) => self.done.comments += unposted.remove(&number).map_or(0, <[_]>::len),
                // It does not say which comment is at fault.
                Err(Refusal { status: Some(400 | 422), message }) => {
                    first_refusal.get_or_insert(message);
                }
                Err(refusal) => return Err(Stop::from(refusal)),
            }
            Ok(())
        })?;
        let Some(reason) = first_refusal else { return Ok(()) };

        let refused = Vec::from_iter(unposted.clone());
        let plain = |batch| Ok(self.api.plain(texts::in_place_of(self.review, batch)?));
        let requests = refused.iter().map(|(_, it)| plain(it)).collect::<Result<_, Error>>()?;
        self.forge.ask_each(requests, |index, answer| {
            answer?;
            self.done.comments_refused += unposted.remove(&refused[index].0).map_or(0, <[_]>::len);
            Ok::<(), Stop>(())
        })?;
        let count = counted(self.done.comments_refused, "comment");
        let help = "check that `base` is the branch that the pull request merges into";
        self.warn(codes::POSITION_REFUSED, format!("{count} went in a body: {reason}"), help);
        Ok(())
    }

    /// A pull request on which there has never been anything to say gets none.
    fn write_summary(&mut self, unposted: &Unposted<'_>) -> Result<(), Stop> {
        let (checked, unposted) = (self.review.checked, Vec::from_iter(unposted.values().copied()));
        let body = texts::summary(self.review, self.author, &unposted)?;
        let earlier = self.own.iter().find(|note| texts::is_summary(note));
        let is_due = match earlier {
            Some(earlier) => earlier.body().trim_end() != body.trim_end(),
            None => {
                let Overview { summaries, omitted, .. } = &checked.overview;
                reported(&checked.result).count() + summaries.len() + omitted.len() > 0
            }
        };
        if is_due {
            self.forge.ask(self.api.summary(earlier.map(|it| it.id), body))??;
            self.done.summary_written = true;
        }
        Ok(())
    }

    fn post_event(&mut self) -> Result<(), Stop> {
        let event = self.review.event();
        if event == ReviewEvent::Comment {
            return Ok(());
        }
        match self.api.event(event, self.author, self.own)? {
            EventOutcome::Posted => self.done.event = Some(event),
            EventOutcome::AlreadyThere => {}
            EventOutcome::Refused(reason) => {
                let message = format!("the event `{event}` was not posted: {reason}");
                self.warn(codes::EVENT_NOT_POSTED, message, "to block a change, use `fail_on`");
            }
        }
        Ok(())
    }

    fn resolve(&mut self, threads: &[&str]) -> Result<(), Stop> {
        if threads.is_empty() {
            return Ok(());
        }
        let resolved = self.api.resolve(threads)?;
        self.done.threads_resolved = resolved.count;
        if let Some(reason) = resolved.obstacle {
            let message = format!("threads whose code has changed stay open: {reason}");
            self.warn(codes::THREADS_LEFT_OPEN, message, "resolve them, or let the token do so");
        }
        Ok(())
    }

    fn warn(&self, code: Code, message: String, help: &str) {
        self.review.call.faults.report(Diagnostic::new(code, message).help(help));
    }
}

/// After such a failure, another request may yet succeed.
fn is_about_one_request(error: &Error) -> bool {
    [codes::FORGE_FAILED, codes::FORGE_REFUSED].contains(&error.code())
}
