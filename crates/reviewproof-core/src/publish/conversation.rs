//! Asks the forge: hands back the recorded reply, or halts with what the caller must send. Waits,
//! redirects and retries all happen here.

use std::cell::{Cell, RefCell};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::pages::Pages;
use super::reply::ReplyKind;
use super::request::{Effect, HttpRequest, Request};
use super::target::Target;
use crate::exchange::{self, Exchange, Reply};
use crate::json::count_values;
use crate::limits::{FORGE_PAGES, FORGE_VALUES, RATE_LIMIT_SECONDS, REQUEST_TRIES};
use crate::text::{brief, quoted};
use crate::{Error, Result, codes};

/// Each later retry waits three times as long.
const FIRST_RETRY_MS: u64 = 250;
const NO_CONTENT: u16 = 204;
const RUN_AGAIN: &str = "run again; what was posted is not posted twice";

pub(crate) type Halt = exchange::Halt<HttpRequest>;
pub(crate) type Flow<T> = Result<T, Halt>;

/// The last word on a request: the body of its reply, or why the forge will not do it.
pub(super) type Answer<'a> = Result<&'a str, Refusal>;

pub(super) struct Refusal {
    pub(super) status: Option<u16>,
    pub(super) message: String,
}

impl Refusal {
    /// One that came with a status of success.
    pub(super) fn new(message: String) -> Self {
        Self { status: None, message }
    }
}

impl From<Refusal> for Halt {
    fn from(Refusal { status, message }: Refusal) -> Self {
        let help = match status {
            Some(401) => "give a token that is valid on this forge",
            Some(403) => "give the token the right to read and write pull requests",
            Some(404) => {
                "check `api_url`, `repository` and `pull`, and that the token can see them"
            }
            _ => "mend what the forge names, and run again",
        };
        Error::new(codes::FORGE_REFUSED, message, help).into()
    }
}

/// What each forge replies with when it has made a comment or a review.
#[derive(Deserialize)]
struct Created {
    #[serde(rename = "id")]
    _id: IgnoredAny,
}

pub(super) struct Conversation<'a> {
    pub(super) target: Target<'a>,
    pub(super) pages: Pages<'a>,
    pub(super) exchange: &'a Exchange<'a, Reply>,
    /// How many values the replies have, since the pull request was last read from its start.
    values: Cell<usize>,
    /// In a dry run, the writes that were taken as done.
    planned: Option<RefCell<Vec<HttpRequest>>>,
}

impl<'a> Conversation<'a> {
    pub(super) fn new(
        target: Target<'a>,
        exchange: &'a Exchange<'a, Reply>,
        is_dry_run: bool,
    ) -> Self {
        Self {
            target,
            pages: Pages::default(),
            exchange,
            values: Cell::default(),
            planned: is_dry_run.then(RefCell::default),
        }
    }

    /// Ends it. Gives the writes of a dry run, if it is one.
    pub(super) fn end(&self) -> Result<Option<Vec<HttpRequest>>> {
        self.exchange.end().map(|()| self.planned.as_ref().map(RefCell::take))
    }

    pub(super) fn is_dry_run(&self) -> bool {
        self.planned.is_some()
    }

    /// Says that what follows is read in place of what was read before.
    pub(super) fn read_again(&self) {
        self.values.set(0);
    }

    pub(super) fn ask(&self, mut request: Request) -> Flow<Answer<'a>> {
        if let Some(planned) = &self.planned
            && request.effect != Effect::None
        {
            planned.borrow_mut().push(request.for_caller(self.target.forge));
            return Ok(Ok("{}"));
        }
        let (mut tries, mut wait_ms, mut retry_ms) = (0, 0, FIRST_RETRY_MS);
        loop {
            let reply = self
                .exchange
                .ask(HttpRequest { wait_ms, ..request.for_caller(self.target.forge) })?;
            tries += 1;
            let may_retry = tries < REQUEST_TRIES;
            let told = |verb| format!("the forge {verb} {}: {}", quoted(&request), reply.reason());
            match reply.kind() {
                ReplyKind::Done if self.is_the_forge_s(reply, &request)? => {
                    return Ok(Ok(reply.body()));
                }
                ReplyKind::Refused => {
                    return Ok(Err(Refusal { status: reply.status, message: told("refused") }));
                }
                ReplyKind::Limited(seconds)
                    if may_retry && seconds <= RATE_LIMIT_SECONDS as u64 =>
                {
                    wait_ms = seconds * 1000;
                }
                ReplyKind::Limited(seconds) => {
                    let help = format!("wait {seconds} seconds and {RUN_AGAIN}");
                    return Err(Error::new(codes::RATE_LIMITED, told("put off"), help).into());
                }
                ReplyKind::Moved(location) if may_retry => {
                    (request.url, wait_ms) = (self.follow(&request, location)?, 0);
                }
                ReplyKind::Unknown if may_retry && request.effect != Effect::Once => {
                    (wait_ms, retry_ms) = (retry_ms, retry_ms * 3);
                }
                ReplyKind::Done | ReplyKind::Moved(_) | ReplyKind::Unknown => {
                    let message = told("did not confirm");
                    return Err(Error::new(codes::FORGE_FAILED, message, RUN_AGAIN).into());
                }
            }
        }
    }

    /// Whether a reply of success is the forge's own, and not a page of a proxy or a login.
    fn is_the_forge_s(&self, reply: &Reply, request: &Request) -> Result<bool> {
        let values = count_values(reply.body())?;
        self.values.update(|sum| sum + values.unwrap_or(0));
        if self.values.get() > FORGE_VALUES {
            let help = "go on in a new pull request";
            return Err(Error::limit("what the forge replies", FORGE_VALUES, "values", help));
        }
        let is_object = values.is_some() && reply.body().trim_start().starts_with('{');
        Ok(match request.effect {
            // Whoever reads it says what it lacks.
            Effect::None => true,
            _ if request.makes_a_note => {
                is_object && serde_json::from_str::<Created>(reply.body()).is_ok()
            }
            Effect::Once | Effect::Idempotent => is_object || reply.status == Some(NO_CONTENT),
        })
    }

    /// Asks each of `requests`, and hands `take` its index and its answer. The caller gets all that
    /// are left at once, so that many requests do not cost as many replays.
    pub(super) fn ask_each<E: From<Halt>>(
        &self,
        requests: Vec<Request>,
        mut take: impl FnMut(usize, Answer<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut requests = requests.into_iter().enumerate();
        while let Some((index, request)) = requests.next() {
            match self.ask(request) {
                Err(Halt::Ask(mut due)) => {
                    due.extend(requests.map(|(_, it)| it.for_caller(self.target.forge)));
                    return Err(Halt::Ask(due).into());
                }
                Err(failure) => {
                    // A caller goes on after any status of success, even that of a proxy's page.
                    for (index, request) in requests {
                        let due = request.for_caller(self.target.forge).step;
                        let Some(reply) = self.exchange.take_if(|step| step == due) else { break };
                        if reply.kind() == ReplyKind::Done
                            && self.is_the_forge_s(reply, &request).map_err(Halt::from)?
                        {
                            take(index, Ok(reply.body()))?;
                        }
                    }
                    return Err(failure.into());
                }
                Ok(answer) => take(index, answer)?,
            }
        }
        Ok(())
    }

    /// The answer to each of `requests`.
    pub(super) fn ask_all(&self, requests: Vec<Request>) -> Flow<Vec<Answer<'a>>> {
        let mut answers = Vec::new();
        self.ask_each(requests, |_, answer| {
            answers.push(answer);
            Flow::Ok(())
        })?;
        Ok(answers)
    }

    pub(super) fn get<T: DeserializeOwned>(&self, url: &str) -> Flow<T> {
        Ok(parse(url, self.ask(Request::get(url.to_owned()))??)?)
    }

    fn follow(&self, request: &Request, location: &str) -> Result<String> {
        self.target.redirected(location).ok_or_else(|| {
            let (from, to) = (quoted(request), quoted(location));
            let message = format!("the forge redirects {from} to {to}, where the token may not go");
            Error::new(codes::FORGE_FAILED, message, "if the forge has moved, change `api_url`")
        })
    }
}

/// The JSON that `url` replied with.
pub(super) fn parse<T: DeserializeOwned>(url: &str, body: &str) -> Result<T> {
    serde_json::from_str(body).map_err(|error| unreadable(url, &error))
}

/// A part of the JSON that `url` replied with.
pub(super) fn typed<T: DeserializeOwned>(url: &str, part: Value) -> Result<T> {
    serde_json::from_value(part).map_err(|error| unreadable(url, &error))
}

pub(super) fn too_many_pages(url: &str) -> Error {
    let what = format!("the list at {}", quoted(url));
    Error::limit(what, FORGE_PAGES, "pages", "go on in a new pull request")
}

fn unreadable(url: &str, error: &serde_json::Error) -> Error {
    let message = format!("the reply from {} cannot be read: {}", quoted(url), brief(error));
    Error::new(codes::FORGE_FAILED, message, "check `forge` and `api_url`")
}
