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

pub use outcome::{Posting, Publication, PublicationState, PublishNext};
pub(crate) use procedure::{Pause, Publisher, Stamp, Survey};
pub use request::HttpRequest;
pub use target::PullRequest;

use crate::exchange::{Exchange, read_replies};
use crate::faults::Faults;
use crate::findings::asking::Asking;
use crate::findings::{Call, CheckRequest, gate};
use crate::forge::Forge;
use crate::{Host, Input, Report, Result, Warnings};

request! {
    /// Gives the next HTTP requests that publish findings on a pull request, and sends none.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct PublishNextRequest {
        /// The check whose valid findings are published. Its `base` is by default the pull request's.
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
        /// With `diff`: ask for files, in place of `contents`.
        #[arg(long)]
        pub read_file: bool,
        /// Ask a judge about the valid findings before they are posted.
        #[arg(long)]
        pub judge: bool,
        /// A list of `{step, status, headers, body}`, one for each request sent so far. If no reply came,
        /// `status` is null and `body` says why.
        #[arg(long, value_name = "FILE")]
        pub replies: Option<Input>,
    }
}

/// Runs `publish-next`. For each later call, set `replies` and change nothing else.
pub fn next(request: &PublishNextRequest, host: &dyn Host) -> Result<Report<PublishNext>> {
    let mut replies = read_replies(host, &request.replies)?;
    let asking =
        Asking::new(&request.check.contents, [request.read_file, request.judge], &mut replies)?;
    let (pull, exchange) = (request.pull_request(), Exchange::new(&replies));
    let publisher = Publisher::new(&pull, &exchange)?;

    let publish = || {
        let mut check = request.check.clone();
        if check.base.is_none() && check.diff.is_none() && check.diff_refs.is_none() {
            check.base = Some(publisher.base()?);
        }
        let check = &Asking::pinned(check.with_settings(host)?, &replies);
        Ok(check.open(host, request.forge, |mut change, given| {
            asking.add_files(&mut change)?;
            let run = |faults: &Faults| {
                let call = Call {
                    change: &change,
                    request: check,
                    given: &given,
                    forge: request.forge,
                    faults,
                };
                match publisher.publish(call, &asking, &Stamp::default()) {
                    Ok(outcome) => Ok(outcome.map(|it| PublishNext::Outcome(Box::new(it)))),
                    Err(pause) => paused(pause).map(Some),
                }
            };
            Faults::collect_with_gate(Warnings::Report, run, |next, faults| {
                if let PublishNext::Outcome(outcome) = next {
                    gate::require_pass(check.fail_on, &outcome.check, faults);
                }
            })
        })?)
    };
    publish().or_else(|pause| paused(pause).map(Report::valid))
}

fn paused(pause: Pause) -> Result<PublishNext> {
    match pause {
        Pause::Requests(requests) => Ok(PublishNext::Requests(requests)),
        Pause::Questions(questions) => Ok(PublishNext::Questions(questions)),
        Pause::Fail(error) => Err(error),
    }
}

impl PublishNextRequest {
    fn pull_request(&self) -> PullRequest {
        let pull = PullRequest::new(self.forge, &self.api_url, &self.repository, self.pull);
        PullRequest {
            account: self.account.clone(),
            name: self.name.clone(),
            dry_run: self.dry_run,
            ..pull
        }
    }
}
