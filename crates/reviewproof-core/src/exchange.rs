//! Ask and answer. An operation that needs the outside returns what it asks, and is called again
//! with the replies.
//!
//! Its procedure is written as if it could ask. Each call replays that over the replies so far, and
//! halts at the first question that has none. So it keeps no state, and its order cannot be got wrong.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::faults::Faults;
use crate::text::{brief, quoted};
use crate::{Error, Host, Input, Result, Warnings, json};

/// A question, or a reply, which has the step of its question.
pub(crate) trait Step {
    fn step(&self) -> &str;
}

/// What a model, a judge, a reader of files or a forge has replied.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reply {
    pub(crate) step: String,
    /// A forge's, unless no reply came.
    pub(crate) status: Option<u16>,
    #[serde(default)]
    pub(crate) headers: BTreeMap<String, String>,
    /// Null is an answer, such as that there is no such file, and so differs from none at all.
    #[serde(default, deserialize_with = "written")]
    body: Option<Option<String>>,
    pub(crate) error: Option<String>,
}

fn written<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(from).map(Some)
}

impl Step for Reply {
    fn step(&self) -> &str {
        &self.step
    }
}

impl Reply {
    /// Its body, which is empty if it has none.
    pub(crate) fn body(&self) -> &str {
        self.body.as_ref().and_then(Option::as_deref).unwrap_or_default()
    }

    /// Its body, which must be written, if only as null.
    pub(crate) fn answer(&self) -> Result<Option<&str>> {
        self.body.as_ref().map(Option::as_deref).ok_or_else(|| {
            let message = format!("the reply {} has no `body`", quoted(&self.step));
            Error::argument("replies", message, "give its text, or null")
        })
    }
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

/// The list in a request's `replies`.
pub(crate) fn read_replies<R: DeserializeOwned>(
    host: &dyn Host,
    replies: &Option<Input>,
) -> Result<Vec<R>> {
    let Some(document) = host.read_optional("replies", replies)? else { return Ok(Vec::new()) };
    let read = |faults: &Faults| {
        let source = document.open("replies", faults);
        let text = source.lenient_text()?;
        text.as_deref().map_or(Ok(()), json::require_bounded).map_err(|it| source.named(it))?;
        text.map(|text| serde_json::from_str(&text)).transpose().map_err(|error| {
            let message = format!("the replies cannot be read: {}", brief(error));
            Error::argument(
                "replies",
                message,
                "give a JSON list, with the `step` and the `body` of each",
            )
        })
    };
    Faults::collect(Warnings::Ignore, read)?.into_result()
}
