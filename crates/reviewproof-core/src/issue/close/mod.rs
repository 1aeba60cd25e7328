//! The gate through which an issue is closed: an exchange of commands and what they printed.

mod comment;
mod recheck;
mod replies;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use replies::{Flow, Reply, Stop};

use super::body::Demands;
use super::check::{check_before_closing, require_snapshot};
use super::gh::{Snapshot, is_same_time};
use super::pinned::Pinned;
use super::written::{CloseAs, Headline, VerdictText, WrittenVerdict};
use super::{IssueCommand, IssueStep, Signature};
use crate::exchange::Exchange;
use crate::faults::Faults;
use crate::git::GitFacts;
use crate::text::quoted;
use crate::{Diagnostic, Error, Host, Input, Report, Result, Warnings, codes};

const VALIDATE_AGAIN: &str = "validate the issue again";

request! {
    /// Gives the next command for closing an issue, or the reason to stop.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct IssueCloseRequest {
        /// The report or the result of `issue baseline`, in JSON.
        #[arg(long, value_name = "FILE")]
        pub baseline: Input,
        /// The verdict that recommends closing, in Markdown.
        #[arg(long, value_name = "FILE")]
        pub verdict: Input,
        /// The model that validated the issue, for the footer.
        #[arg(long)]
        pub model: String,
        /// Its effort.
        #[arg(long)]
        pub effort: String,
        /// What ran it.
        #[arg(long)]
        pub harness: String,
    } optional {
        /// The issue as it was validated. Nothing closes without it.
        #[arg(long, value_name = "FILE")]
        pub issue: Option<Input>,
        /// What came of each command of this attempt: `step`, `status`, `stdout` and `stderr`.
        #[arg(long, value_name = "FILE")]
        pub replies: Option<Input>,
        /// An earlier attempt closed the issue and posted no comment.
        #[arg(long)]
        pub closed_earlier: bool,
        /// The comment that such an attempt kept.
        #[arg(long, value_name = "FILE")]
        pub comment: Option<Input>,
        /// Fail on a warning about the input too.
        #[arg(long)]
        pub strict: bool,
    }
}

/// Where closing an issue stands. With no `command` it is over: done if the report is ok, else stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueClosing {
    /// The command to run next. Add its reply to `replies`, and call again.
    pub command: Option<IssueCommand>,
    /// Whether this attempt or an earlier one closed the issue. A retry passes it as `closed_earlier`.
    pub closed: bool,
    /// The evidence comment. A retry passes it as `comment`.
    pub comment: Option<String>,
    /// Where the comment is, once it has been posted.
    pub comment_url: Option<String>,
    /// What was not checked.
    pub limitations: Vec<String>,
}

/// Runs `issue-close`. A reason to stop fails the report.
pub fn close(request: &IssueCloseRequest, host: &dyn Host) -> Result<Report<IssueClosing>> {
    let (git, baseline) = (host.git()?, &host.read("baseline", &request.baseline)?);
    let verdict = &host.read("verdict", &request.verdict)?;
    let issue = host.read_optional("issue", &request.issue)?;
    let replies = host.read_optional("replies", &request.replies)?;
    let comment = host.read_optional("comment", &request.comment)?;
    let signature = &Signature::new(&request.model, &request.effort, &request.harness)?;
    let Some(issue) = issue else {
        let message = "without `issue`, the verdict cannot be held to the issue's text";
        return Err(Error::new(
            codes::MISSING_ARGUMENT,
            message,
            "pass the validated snapshot as `issue`",
        ));
    };
    let replay = |faults: &Faults| {
        let (pinned, replies) =
            (Pinned::read_in(git, baseline, faults)?, replies::read(replies.as_ref(), faults)?);
        let issue =
            Snapshot::read(issue.open("issue", faults), pinned.as_ref().map(Pinned::issue))?;
        let kept = comment
            .as_ref()
            .map(|comment| comment.open("comment", faults).lenient_text())
            .transpose()?;
        let Some(page) = VerdictText::open(verdict, faults)? else { return Ok(None) };
        let (Some(written), Some(pinned), Some(replies), Some(issue)) =
            (page.read(), pinned, replies, issue)
        else {
            return Ok(None);
        };
        written.require_subject(&page, &pinned);
        let Headline::Close(close_as) = written.headline.mark else {
            let fault = Diagnostic::new(
                codes::VERDICT_CONTRADICTION,
                "the verdict does not recommend closing",
            );
            page.report(&written.headline.place, fault.help("leave the issue open"));
            return Ok(None);
        };
        check_before_closing(git, &pinned, &page, &written, &issue)?;
        // Closing it has itself changed the issue.
        if !request.closed_earlier {
            require_snapshot(&page, &written, Some(&issue));
        }
        let (Some(read_at), 0) = (&written.parts.read_at, faults.count()) else { return Ok(None) };
        let comment = kept
            .flatten()
            .filter(|kept| request.closed_earlier && !kept.trim().is_empty())
            .map(Into::into);
        let state =
            IssueClosing { closed: request.closed_earlier, comment, ..IssueClosing::default() };
        let mut closer = Closer {
            git,
            pinned: &pinned,
            written: &written,
            demands: Demands::of(&issue),
            close_as,
            signature,
            exchange: Exchange::new(&replies),
            state,
        };
        let stops = match closer.run(&read_at.text) {
            Ok(()) => Vec::new(),
            Err(Stop::Halt(halt)) => {
                closer.state.command = halt.questions()?.pop();
                Vec::new()
            }
            Err(Stop::Refused(reasons)) => reasons,
        };
        Ok(Some((closer.state, stops)))
    };
    let gate = |(_, stops): &(IssueClosing, Vec<Diagnostic>), faults: &Faults| {
        stops.iter().cloned().for_each(|stop| faults.report(stop))
    };
    let report = Faults::collect_with_gate(Warnings::Report, replay, gate)?;
    Ok(report.map(|(state, _)| state).failing_on_warnings(request.strict))
}

struct Closer<'a> {
    git: &'a dyn GitFacts,
    pinned: &'a Pinned,
    written: &'a WrittenVerdict,
    demands: Demands,
    close_as: CloseAs,
    signature: &'a Signature,
    exchange: Exchange<'a, Reply>,
    state: IssueClosing,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct State {
    state: String,
    state_reason: Option<String>,
    updated_at: Option<String>,
}

impl State {
    fn is(&self, state: &str) -> bool {
        self.state.eq_ignore_ascii_case(state)
    }

    fn shown(&self) -> String {
        quoted(
            format!("{} {}", self.state, self.state_reason.as_deref().unwrap_or_default())
                .trim_end(),
        )
    }
}

impl CloseAs {
    /// The reason as `gh issue close` takes it, and as GitHub gives it back.
    fn reasons(self) -> (&'static str, &'static str) {
        match self {
            Self::Completed => ("completed", "COMPLETED"),
            Self::Invalid => ("not planned", "NOT_PLANNED"),
        }
    }
}

impl Closer<'_> {
    fn run(&mut self, read_at: &str) -> Flow<()> {
        let now: State =
            self.view(IssueStep::ReadState, "state,stateReason,updatedAt")?.map_err(|why| {
                let code = if self.state.closed {
                    codes::EVIDENCE_COMMENT_MISSING
                } else {
                    codes::CLOSE_FAILED
                };
                Stop::because(code, format!("cannot read the issue's state: {why}"), "try again")
            })?;
        if !now.is("open") {
            if !self.state.closed {
                return Err(Stop::because(
                    codes::ISSUE_ALREADY_CLOSED,
                    format!("the issue is already {}", now.shown()),
                    "there is nothing to do",
                ));
            }
            self.confirm(&now)?;
            return self.retry_comment();
        }
        self.state = IssueClosing::default();
        let updated_at = now.updated_at.unwrap_or_default();
        if !is_same_time(&updated_at, read_at) {
            let fault =
                Diagnostic::new(codes::ISSUE_CHANGED, "the issue changed after it was validated");
            return Err(Stop::Refused(vec![
                fault.expected(read_at).actual(updated_at).help(VALIDATE_AGAIN),
            ]));
        }
        self.prepare_comment()?;

        let close =
            self.command(IssueStep::Close, "close", &["--reason", self.close_as.reasons().0]);
        self.exchange.run(close)?.map_err(|why| {
            Stop::because(
                codes::CLOSE_FAILED,
                format!("the issue is still open, because closing it failed: {why}"),
                "check that you may close it",
            )
        })?;
        self.state.closed = true;
        let after = self.view(IssueStep::ReadBack, "state,stateReason")?.map_err(|why| {
            Stop::because(
                codes::CLOSE_UNCONFIRMED,
                format!("cannot read the issue back: {why}"),
                "try again with `closed_earlier`",
            )
        })?;
        self.confirm(&after)?;
        self.post_comment()
    }

    fn command(&self, step: IssueStep, verb: &str, flags: &[&str]) -> IssueCommand {
        IssueCommand::on(step, ["issue", verb], self.pinned.issue(), flags)
    }

    fn view<T: serde::de::DeserializeOwned>(
        &self,
        step: IssueStep,
        fields: &str,
    ) -> Flow<Result<T, String>> {
        self.exchange.run_for_json(self.command(step, "view", &["--json", fields]))
    }

    fn confirm(&mut self, state: &State) -> Flow<()> {
        let expected = self.close_as.reasons().1;
        if state.is("closed")
            && state
                .state_reason
                .as_ref()
                .is_some_and(|reason| reason.eq_ignore_ascii_case(expected))
        {
            return Ok(());
        }
        self.state.closed = !state.is("open");
        let message = format!("the issue is {}, not `CLOSED {expected}`", state.shown());
        Err(Stop::because(
            codes::CLOSE_UNCONFIRMED,
            message,
            "look at the issue; no comment was posted",
        ))
    }
}
