//! Ask and answer. An operation that needs the outside returns what it asks, and is called again
//! with the replies.
//!
//! Its procedure is written as if it could ask. Each call replays that over the replies so far, and
//! halts at the first question that has none. So it keeps no state, and its order cannot be got wrong.

use std::cell::Cell;

use serde::de::DeserializeOwned;

use crate::faults::Faults;
use crate::text::{brief, quoted};
use crate::{Document, Error, Result, json};

/// A question, or a reply, which has the step of its question.
pub(crate) trait Step {
    fn step(&self) -> &str;
}

/// Why a procedure goes no further.
pub(crate) enum Halt<Q> {
    /// These have no reply yet.
    Ask(Vec<Q>),
    Fail(Error),
}

impl<Q> From<Error> for Halt<Q> {
    fn from(error: Error) -> Self {
        Self::Fail(error)
    }
}

impl<Q> Halt<Q> {
    /// What the caller is to ask.
    pub(crate) fn questions(self) -> Result<Vec<Q>> {
        match self {
            Self::Ask(questions) => Ok(questions),
            Self::Fail(error) => Err(error),
        }
    }
}

/// The replies that the procedure has not come to yet.
pub(crate) struct Exchange<'a, R>(Cell<&'a [R]>);

impl<'a, R: Step> Exchange<'a, R> {
    pub(crate) fn new(replies: &'a [R]) -> Self {
        Self(Cell::new(replies))
    }

    /// The reply to `question`, which must be the next if there is any.
    pub(crate) fn ask<Q: Step>(&self, question: Q) -> Result<&'a R, Halt<Q>> {
        if let Some(reply) = self.take_if(|step| step == question.step()) {
            return Ok(reply);
        }
        self.end()?;
        Err(Halt::Ask(vec![question]))
    }

    /// The next reply, if its step is one that is due. This spares working out the question again.
    pub(crate) fn take_if(&self, is_due: impl FnOnce(&str) -> bool) -> Option<&'a R> {
        let (reply, later) = self.0.get().split_first()?;
        is_due(reply.step()).then(|| {
            self.0.set(later);
            reply
        })
    }

    /// Fails if a reply is left, since it answers nothing that was asked.
    pub(crate) fn end(&self) -> Result<()> {
        let Some(reply) = self.0.get().first() else { return Ok(()) };
        let message =
            format!("the reply {} is not to the request that is due", quoted(reply.step()));
        let help = "give one for each request, in order; after any change to the call, start again with none";
        Err(Error::argument("replies", message, help))
    }
}

/// The list in a request's `replies`, each of which has `fields`. Gives nothing if it is no text.
pub(crate) fn read_replies<R: DeserializeOwned>(
    document: Option<&Document>,
    fields: &str,
    faults: &Faults,
) -> Result<Option<Vec<R>>> {
    let Some(document) = document else { return Ok(Some(Vec::new())) };
    let source = document.open("replies", faults);
    let text = source.lenient_text()?;
    text.as_deref().map_or(Ok(()), json::require_bounded).map_err(|it| source.named(it))?;
    text.map(|text| serde_json::from_str(&text)).transpose().map_err(|error| {
        let message = format!("the replies cannot be read: {}", brief(error));
        Error::argument("replies", message, format!("give a JSON list of `{fields}`"))
    })
}
