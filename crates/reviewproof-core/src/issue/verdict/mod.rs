//! Deriving a verdict from an agent's claims, grades and reasons.

mod backing;
mod closing;
mod judgement;
mod review;
mod statement;
mod summary;

pub(super) use backing::Expectation;
use judgement::Judgement;
pub(super) use judgement::Trait;
pub(super) use review::{differences, evident_reasons};
use statement::Proved;
pub use summary::{IssueDecision, IssueVerdict, LoopAnswer, UpdateReason};

use super::PullStanding;
use super::evidence::{Prover, Support, uncited};
use super::gh::Snapshot;
use super::pinned::Pinned;
use super::written::{ClaimStatus, Headline, Note, Parts, WrittenVerdict};
use crate::faults::Faults;
use crate::git::GitFacts;
use crate::markdown::one_line;
use crate::reply::read_judgement;
use crate::{Diagnostic, Error, Host, Input, Report, Result, Warnings, codes};

request! {
    /// Checks an agent's claims at the baseline, and derives and renders the verdict.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct IssueVerdictRequest {
        /// The report or the result of `issue baseline`, in JSON.
        #[arg(long, value_name = "FILE")]
        pub baseline: Input,
    } optional {
        /// What the `read-issue` command printed. Without it the validation is blocked.
        #[arg(long, value_name = "FILE")]
        pub issue: Option<Input>,
        /// The claims, grades and reasons; see `reviewproof schema issue-judgement`.
        #[arg(long, value_name = "FILE")]
        pub judgement: Option<Input>,
        /// Fail on a warning about the input too.
        #[arg(long)]
        pub strict: bool,
    }
}

/// Runs `issue-verdict`.
///
/// `issue` is what `gh issue view` printed. Without it, or without a baseline commit, the verdict is
/// blocked and needs no `judgement`. A blocked verdict fails the report, and is still its result.
///
/// Every search must say what it expects. Completed is refused while any text of the issue is neither
/// proved nor dismissed, or the central claim still holds.
pub fn verdict(request: &IssueVerdictRequest, host: &dyn Host) -> Result<Report<IssueVerdict>> {
    let (git, baseline) = (host.git()?, &host.read("baseline", &request.baseline)?);
    let issue = host.read_optional("issue", &request.issue)?;
    let judgement = host.read_optional("judgement", &request.judgement)?;
    let derive = |faults: &Faults| {
        let Some(pinned) = Pinned::read_in(git, baseline, faults)? else { return Ok(None) };
        let issue = Snapshot::look_up(issue.as_ref(), Some(pinned.issue()), faults)?;
        let mut parts = opening(git, &pinned)?;
        parts.read_at = issue.as_ref().map(|issue| Note::new((), issue.read_at()));
        let missing = missing_input(&pinned, issue.as_ref());
        let Some(judgement) = judgement else {
            let help =
                "give the claims, grades and reasons; see `reviewproof schema issue-judgement`";
            let absent = || Error::new(codes::MISSING_ARGUMENT, "there is no `judgement`", help);
            let headline = Note::new(Headline::Blocked, missing.ok_or_else(absent)?);
            return Ok(Some(finish(&pinned, parts, headline, Vec::new())));
        };
        read_judgement(judgement.open("judgement", faults), |root| {
            let Some(judgement) = root.whole_object().and_then(Judgement::read) else {
                return Ok(None);
            };
            Prover::with(git, &pinned, |prover| {
                let mut case = Case::open(prover, &judgement, &mut parts)?;
                let ending = match (missing, &issue) {
                    (None, Some(issue)) => case.decide(issue)?,
                    (missing, _) => {
                        missing.map(|missing| (Note::new(Headline::Blocked, missing), Vec::new()))
                    }
                };
                Ok(ending.map(|(headline, reasons)| finish(&pinned, parts, headline, reasons)))
            })
        })
    };
    let report = Faults::collect_with_gate(Warnings::Report, derive, IssueVerdict::gate)?;
    Ok(report.failing_on_warnings(request.strict))
}

/// What blocks a validation whatever the claims are.
pub(super) fn missing_input(pinned: &Pinned, issue: Option<&Snapshot>) -> Option<String> {
    pinned.missing().or(issue.is_none().then_some("the issue could not be read")).map(one_line)
}

/// The lines that follow from the baseline alone.
fn opening(git: &dyn GitFacts, pinned: &Pinned) -> Result<Parts> {
    let baseline = &pinned.baseline;
    let short = baseline.commit.as_ref().map(|commit| git.abbreviate(commit)).transpose()?;
    let concerns = match &baseline.pulls {
        None => vec![
            "The lookup of linked pull requests failed or was skipped, so one may overlap"
                .to_owned(),
        ],
        Some(pulls) => {
            let open = pulls
                .iter()
                .filter(|pull| pull.standing == PullStanding::Open)
                .filter_map(|pull| pull.name());
            open.map(|(repo, number)| {
                format!("An open pull request may overlap ({})", repo.pull_url(number))
            })
            .collect()
        }
    };
    Ok(Parts {
        baseline: short.map(|short| Note::new((), short)),
        target: pinned.target().map(|target| Note::new((), target)),
        limitations: baseline
            .limitations
            .iter()
            .map(|text| Note::new((), one_line(text)))
            .collect(),
        concerns: concerns.into_iter().map(|text| Note::new((), text)).collect(),
        ..Parts::default()
    })
}

fn finish(
    pinned: &Pinned,
    mut parts: Parts,
    headline: Note<Headline>,
    reasons: Vec<UpdateReason>,
) -> IssueVerdict {
    parts.next_step = headline.mark.next_step().map(|line| Note::new((), line));
    IssueVerdict::of(&WrittenVerdict { number: pinned.baseline.number, headline, parts }, reasons)
}

/// A verdict line, and the reasons for an update.
type Ending = (Note<Headline>, Vec<UpdateReason>);

/// A judgement whose claims and concerns have been checked.
struct Case<'c, 'a> {
    prover: &'c Prover<'c>,
    judgement: &'c Judgement<'a>,
    parts: &'c mut Parts,
    claims: Vec<Proved<'a>>,
    reasons: Vec<UpdateReason>,
}

impl<'c, 'a> Case<'c, 'a> {
    fn open(
        prover: &'c Prover<'c>,
        judgement: &'c Judgement<'a>,
        parts: &'c mut Parts,
    ) -> Result<Self> {
        let (mut claims, mut reasons) = (Vec::new(), Vec::new());
        for claim in judgement.claims.iter().flat_map(|claims| claims.values()) {
            let proved = claim.prove_claim(prover)?;
            reasons.extend(
                UpdateReason::for_claim(proved.status)
                    .filter(|_| claim.is_material || claim.is_central),
            );
            parts.claims.push(Note::new(proved.status, proved.line()));
            claims.push(proved);
        }
        for concern in &judgement.concerns {
            let (line, support) = concern.prove_in_brackets(prover)?;
            if concern.is_material && support == Support::Nothing {
                concern.node.report(uncited("a material concern"));
            }
            reasons.extend(concern.is_material.then_some(UpdateReason::Concern));
            parts.concerns.push(Note::new((), line));
        }
        Ok(Self { prover, judgement, parts, claims, reasons })
    }

    fn central(&self) -> impl Iterator<Item = &Proved<'a>> {
        self.claims.iter().filter(|claim| claim.is_central)
    }

    /// Blocked outranks close, which outranks update.
    fn decide(&mut self, issue: &Snapshot) -> Result<Option<Ending>> {
        let claims = self.judgement.claims.as_ref();
        if let Some(claims) = claims.filter(|claims| claims.is_whole && self.central().count() != 1)
        {
            let fault = Diagnostic::new(codes::CENTRAL_CLAIM, "exactly one claim must be central");
            let help = "set `central` on the behaviour that the issue exists to change";
            claims.node.report(fault.expected(1).actual(self.central().count()).help(help));
        }
        if let Some(claim) = self.central().find(|claim| claim.status == ClaimStatus::Unverified) {
            let missing = format!("the central claim is Unverified: {}", claim.line());
            return Ok(Some((Note::new(Headline::Blocked, missing), Vec::new())));
        }
        match self.close(issue)? {
            Some(headline) => Ok(Some((headline, Vec::new()))),
            None => self.review(issue),
        }
    }
}
