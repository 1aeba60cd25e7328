//! A whole review: prepares the change, asks a model about each part, checks what it says, and records or publishes
//! that. It is an exchange, so it calls no model and sends nothing itself.

mod parts;
mod progress;
mod prompt;
mod request;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

pub use parts::{FailedPart, ModelPrompt};
pub use request::ReviewNextRequest;

use crate::artifacts::{self, DeriveScopeRequest, DeriveSummaryRequest, OpenBlocker, Surface};
use crate::exchange::{Exchange, Halt, Reply, read_replies};
use crate::faults::Faults;
use crate::findings::asking::Asking;
use crate::findings::remember::posted::Discussion;
use crate::findings::{Call, CheckQuestion, CheckResult, Given, gate, render};
use crate::git::CommitId;
use crate::prepare::{self, Prepared};
use crate::publish::{HttpRequest, Pause, Posting, Publisher, Stamp, Survey};
use crate::text::listed;
use crate::{Change, Diagnostic, Error, Host, Report, Result, Warnings, codes};
use parts::Answers;
use progress::{Progress, require_whole};
use prompt::Context;
use request::Plan;

/// What to do next, or what came of it all. Add each reply to `replies`, and call again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReviewNext {
    /// Give each to the model, several at once if you like. A reply is `{step, body}`, or `{step, body: null, error}`
    /// if the model failed. Keep their order.
    Prompts(Vec<ModelPrompt>),
    /// Answer these as for `check-next`.
    Questions(Vec<CheckQuestion>),
    /// Send these as for `publish-next`.
    Requests(Vec<HttpRequest>),
    /// Nothing is left to do.
    Outcome(Box<ReviewOutcome>),
}

/// What a review came to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewOutcome {
    /// How many parts the model was asked about.
    pub parts: usize,
    /// Those that have no reply which could be read. With any, nothing passes.
    pub failed: Vec<FailedPart>,
    /// The commit that was reviewed before, if only what has changed since was shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<CommitId>,
    /// What the model, or a linter, says of the change as a whole.
    pub notes: Vec<String>,
    /// The decision on each finding.
    pub check: CheckResult,
    /// With `publish`: what was done to the pull request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub posting: Option<Posting>,
    /// With `write`: the file of the approval summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
    /// With `write`: the blockers of earlier recorded reviews that are still open. They count for `fail_on`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open_blockers: Vec<OpenBlocker>,
    /// The same, as the gate refuses them.
    #[serde(skip)]
    refusals: Vec<Diagnostic>,
}

/// Why a review goes no further.
enum Stop {
    Next(ReviewNext),
    Fail(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fail(error)
    }
}

impl From<Pause> for Stop {
    fn from(pause: Pause) -> Self {
        match pause {
            Pause::Requests(requests) => Self::Next(ReviewNext::Requests(requests)),
            Pause::Questions(questions) => Self::Next(ReviewNext::Questions(questions)),
            Pause::Fail(error) => Self::Fail(error),
        }
    }
}

impl From<Halt<ModelPrompt>> for Stop {
    fn from(halt: Halt<ModelPrompt>) -> Self {
        halt.questions().map_or_else(Self::Fail, |prompts| Self::Next(ReviewNext::Prompts(prompts)))
    }
}

/// Runs `review-next`. For each later call, set `replies` and change nothing else.
pub fn next(request: &ReviewNextRequest, host: &dyn Host) -> Result<Report<ReviewNext>> {
    let mut replies = read_replies(host, &request.replies)?;
    let asking = Asking::new(&request.contents, [request.read_file, request.judge], &mut replies)?;
    let exchange = &Exchange::new(&replies);
    let publisher = request.publish.as_ref().map(|it| Publisher::new(it, exchange)).transpose()?;

    let run = |faults: &Faults| {
        let review = || -> Result<_, Stop> {
            let plan = Plan::of(request, host, publisher.as_ref(), parts::reviewed_head(&replies))?;
            let run = Run {
                plan: &plan,
                host,
                exchange,
                asking: &asking,
                publisher: publisher.as_ref(),
                faults,
            };
            let outcome = plan
                .check
                .open(host, plan.forge, |change, given| Ok(run.review(change, given)))??;
            Ok(outcome.map(|it| (ReviewNext::Outcome(Box::new(it)), plan.check.fail_on)))
        };
        match review() {
            Ok(outcome) => Ok(outcome),
            Err(Stop::Next(next)) => Ok(Some((next, None))),
            Err(Stop::Fail(error)) => Err(error),
        }
    };
    Faults::collect_and_judge(Warnings::Report, run, |(next, fail_on), faults| {
        if let ReviewNext::Outcome(outcome) = &next {
            outcome.failed.iter().for_each(|part| faults.report(not_reviewed(part)));
            gate::require_pass(fail_on, &outcome.check, faults);
            if fail_on.is_some() {
                outcome.refusals.iter().cloned().for_each(|it| faults.report(it));
            }
        }
        next
    })
}

fn not_reviewed(FailedPart { paths, reason }: &FailedPart) -> Diagnostic {
    let message = format!("the model did not review {}: {reason}", listed(paths));
    let help = "mend the cause, and run again; a slow or small model may need more time, or a lower `max_bytes`";
    Diagnostic::new(codes::PART_FAILED, message).help(help)
}

/// What every step of one review works with.
#[derive(Clone, Copy)]
struct Run<'a, 'r> {
    plan: &'a Plan<'a>,
    host: &'a dyn Host,
    exchange: &'r Exchange<'r, Reply>,
    asking: &'a Asking,
    publisher: Option<&'a Publisher<'r>>,
    faults: &'a Faults,
}

impl Run<'_, '_> {
    /// Gives nothing if an input has faults.
    fn review(
        self,
        mut change: Change<'_>,
        mut given: Given<'_>,
    ) -> Result<Option<ReviewOutcome>, Stop> {
        let Self { plan, exchange, faults, .. } = self;
        // A linter's output that cannot be read must not cost a model's time.
        if let Err(causes) = parts::faults_of(self.call(&change, &given)) {
            causes.into_iter().for_each(|cause| faults.report(cause));
            return Ok(None);
        }
        let quiet = Call { faults: &Faults::default(), ..self.call(&change, &given) };
        let survey = match self.publisher {
            Some(publisher) => publisher.survey(quiet).map_err(Pause::from)?,
            None => Survey { discussion: quiet.discussion()?, ..Survey::default() },
        };
        require_whole(&change, survey.base.as_ref())?;
        let progress = Progress::of(&change, &plan.prepare);
        let since =
            plan.since(self.host, progress.as_ref().zip(survey.reviewed.as_deref()), &change)?;
        let is_repeat = since.is_some() && since.as_ref() == change.head();
        let mut prepared =
            prepare::list(&change, &plan.prepare, since.clone(), &survey.discussion, faults)?;
        if is_repeat {
            prepared.parts.clear();
        }

        let earlier = Vec::from_iter(plan.recorded_blockers(self.host)?.into_iter().map(|it| it.0));
        let context = Context::gather(plan, &change, &survey, &earlier)?;
        let Answers { replies, failed } =
            parts::ask(&prepared, &context, self.call(&change, &given), exchange)?;
        let Prepared { parts, mut omitted, .. } = prepared;
        omitted.extend(failed.iter().flat_map(FailedPart::omissions));
        (given.replies, given.omitted) = (replies, Some(omitted));
        self.asking.add_files(&mut change)?;

        let stamp = Stamp { reviewed: progress.map(|it| it.to_string()), is_repeat };
        let Some((check, posting)) =
            self.conclude(self.call(&change, &given), &survey.discussion, &stamp)?
        else {
            return Ok(None);
        };
        let recorded = if plan.records() { Some(self.record(&check)?) } else { None };
        let ids: HashSet<_> = earlier.iter().map(|it| &it.id).collect();
        let open = plan.recorded_blockers(self.host)?.into_iter();
        let (open_blockers, refusals) = open.filter(|(it, _)| ids.contains(&it.id)).unzip();
        Ok(Some(ReviewOutcome {
            parts: parts.len(),
            failed,
            since,
            notes: check.notes.clone(),
            check,
            posting,
            recorded,
            open_blockers,
            refusals,
        }))
    }

    fn call<'c>(&'c self, change: &'c Change<'c>, given: &'c Given<'c>) -> Call<'c> {
        Call {
            change,
            request: &self.plan.check,
            given,
            forge: self.plan.forge,
            faults: self.faults,
        }
    }

    /// A model takes minutes, so the pull request is read again before anything is posted.
    fn conclude(
        self,
        call: Call<'_>,
        discussion: &Discussion,
        stamp: &Stamp,
    ) -> Result<Option<(CheckResult, Option<Posting>)>, Pause> {
        if let Some(publisher) = self.publisher {
            let publication = publisher.publish(call, self.asking, stamp)?;
            return Ok(publication.map(|it| (it.check, Some(it.posting))));
        }
        let opinion = self.asking.consult(call, discussion, self.exchange)?;
        self.exchange.end()?;
        let checked = call.check(&call.discussion()?, opinion.judge())?;
        Ok(checked.map(|it| render::result(it, call)).transpose()?.map(|check| (check, None)))
    }

    /// Saves it as the review of the whole branch, and gives the summary's file.
    fn record(self, check: &CheckResult) -> Result<String> {
        let mut scope = DeriveScopeRequest::new(Surface::BranchReview, true);
        (scope.base, scope.head, scope.write) =
            (self.plan.check.base.clone(), self.plan.check.head.clone(), true);
        artifacts::derive_scope(&scope, self.host)?.into_result()?;

        let findings = Some(json!(check).into());
        let summary =
            DeriveSummaryRequest { findings, head: scope.head, write: true, ..Default::default() };
        Ok(artifacts::derive_summary(&summary, self.host)?.into_result()?.path)
    }
}
