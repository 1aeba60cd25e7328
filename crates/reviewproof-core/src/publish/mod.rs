//! Publishes findings on a pull request, without sending anything.
//!
//! Each call starts from the top and replays the caller's replies, until it needs one that is not
//! there. So the procedure is straight-line code, and all its state is on the forge: a run that was
//! cut short is finished by the next.

mod api;
mod author;
mod conversation;
mod gitea;
mod github;
mod gitlab;
mod graphql;
mod outcome;
mod procedure;
mod pulls;
mod reply;
mod request;
mod target;
#[cfg(test)]
mod tests;
mod texts;
mod writer;

use std::num::NonZeroU64;

pub use outcome::{Publication, PublicationState, PublishNext};
pub use request::HttpRequest;

use crate::faults::Faults;
use crate::findings::{Call, CheckOptions, require_pass};
use crate::forge::Forge;
use crate::{Change, Document, Report, Result, Warnings};
use conversation::{Conversation, Halt};
use target::Target;

/// Where findings are published, and what the forge has replied so far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PublishInputs<'a> {
    /// The kind of forge.
    pub forge: Forge,
    /// The root of its REST API.
    pub api_url: &'a str,
    /// `OWNER/NAME`; on GitLab, the project's whole path or its id.
    pub repository: &'a str,
    /// The pull request's number.
    pub pull: NonZeroU64,
    /// The login that the token posts as. By default the forge is asked.
    pub account: Option<&'a str>,
    /// Tells this reviewer's comments and summary from those of others on the same account.
    pub name: Option<&'a str>,
    /// Only read, and list the requests that would write.
    pub dry_run: bool,
    /// A JSON list of `{step, status, headers, body}`, one for each request sent so far. If no reply
    /// came, `status` is null and `body` says why.
    pub replies: Option<&'a Document>,
}

impl<'a> PublishInputs<'a> {
    /// The inputs of the first call. For each later one, set `replies` and change nothing else.
    pub fn new(forge: Forge, api_url: &'a str, repository: &'a str, pull: NonZeroU64) -> Self {
        Self {
            forge,
            api_url,
            repository,
            pull,
            account: None,
            name: None,
            dry_run: false,
            replies: None,
        }
    }
}

/// The next requests that publish what [`check`](crate::findings::check) keeps of `findings`, or the outcome
/// when none is left.
pub fn publish_next(
    change: &Change<'_>,
    findings: &Document,
    options: &CheckOptions<'_>,
    inputs: &PublishInputs<'_>,
) -> Result<Report<PublishNext>> {
    let next = |faults: &Faults| {
        let target = Target::new(inputs)?;
        let Some(replies) = reply::read(inputs.replies, faults)? else { return Ok(None) };
        let forge = Conversation::new(&target, &replies, inputs.dry_run);
        let call = Call { change, options, forge: inputs.forge, faults };
        let publish = match inputs.forge {
            Forge::Github => procedure::publish::<github::Github<'_>>,
            Forge::Gitlab => procedure::publish::<gitlab::Gitlab<'_>>,
            Forge::Gitea => procedure::publish::<gitea::Gitea<'_>>,
        };
        match publish(&forge, call, findings) {
            Ok(outcome) => Ok(outcome.map(|it| PublishNext::Outcome(Box::new(it)))),
            Err(Halt::Send(requests)) => Ok(Some(PublishNext::Requests(requests))),
            Err(Halt::Fail(error)) => Err(error),
        }
    };
    Faults::collect_with_gate(Warnings::Report, next, |next, faults| {
        if let PublishNext::Outcome(outcome) = next {
            require_pass(options.fail_on, &outcome.check, faults);
        }
    })
}
