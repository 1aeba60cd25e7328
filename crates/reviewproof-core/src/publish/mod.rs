//! Publishes findings on a pull request, without sending anything.
//!
//! It is an exchange of requests and replies, and all its state is on the forge: a run that was cut
//! short is finished by the next.

mod comments;
mod conversation;
mod forges;
mod note;
mod outcome;
mod pages;
mod procedure;
mod reading;
mod reply;
mod request;
mod summary;
mod target;
#[cfg(test)]
mod tests;
mod threads;
mod verdict;
mod writer;

use std::num::NonZeroU64;

pub use outcome::{Publication, PublicationState, PublishNext};
pub use request::HttpRequest;

use crate::exchange::read_replies;
use crate::faults::Faults;
use crate::findings::{Call, CheckRequest, gate};
use crate::forge::Forge;
use crate::{Host, Input, Report, Result, Warnings};
use conversation::Conversation;
use target::Target;

request! {
    /// Gives the next HTTP requests that publish findings on a pull request, and sends none.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct PublishNextRequest {
        /// The check whose valid findings are published.
        #[command(flatten)]
        pub check: CheckRequest,
        /// `github`, `gitlab`, or `gitea`, which is also for Forgejo.
        #[arg(long)]
        pub forge: Forge,
        /// The root of the forge's REST API, such as `https://gitlab.example.com/api/v4`.
        #[arg(long, value_name = "URL")]
        pub api_url: String,
        /// `OWNER/NAME`; on GitLab, the project's whole path or its id.
        #[arg(long)]
        pub repository: String,
        /// The pull request's number; on GitLab, the merge request's `iid`.
        #[arg(long, value_name = "NUMBER")]
        pub pull: NonZeroU64,
    } optional {
        /// The login that the token posts as. By default the forge is asked.
        #[arg(long, value_name = "LOGIN")]
        pub account: Option<String>,
        /// Tells this reviewer's comments and summary from those of others on the same account.
        #[arg(long)]
        pub name: Option<String>,
        /// Only read, and list the requests that would write.
        #[arg(long)]
        pub dry_run: bool,
        /// A list of `{step, status, headers, body}`, one for each request sent so far. If no reply came,
        /// `status` is null and `body` says why.
        #[arg(long, value_name = "FILE")]
        pub replies: Option<Input>,
    }
}

/// Runs `publish-next`. For each later call, set `replies` and change nothing else.
pub fn next(request: &PublishNextRequest, host: &dyn Host) -> Result<Report<PublishNext>> {
    let replies = host.read_optional("replies", &request.replies)?;
    request.check.open(host, request.forge, |change, given| {
        let next = |faults: &Faults| {
            let target = Target::new(request)?;
            let Some(replies) =
                read_replies(replies.as_ref(), "{step, status, headers, body}", faults)?
            else {
                return Ok(None);
            };
            let forge = Conversation::new(&target, &replies, request.dry_run);
            let call = Call {
                change: &change,
                request: &request.check,
                given,
                forge: request.forge,
                faults,
            };
            let publish = match request.forge {
                Forge::Github => procedure::publish::<forges::Github<'_>>,
                Forge::Gitlab => procedure::publish::<forges::Gitlab<'_>>,
                Forge::Gitea => procedure::publish::<forges::Gitea<'_>>,
            };
            match publish(&forge, call) {
                Ok(outcome) => Ok(outcome.map(|it| PublishNext::Outcome(Box::new(it)))),
                Err(halt) => Ok(Some(PublishNext::Requests(halt.questions()?))),
            }
        };
        Faults::collect_with_gate(Warnings::Report, next, |next, faults| {
            if let PublishNext::Outcome(outcome) = next {
                gate::require_pass(request.check.fail_on, &outcome.check, faults);
            }
        })
    })
}
