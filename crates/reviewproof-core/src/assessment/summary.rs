//! The gate: may the work be called done?

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::evidence::{self, SnippetChecker, Standing, no_code};
use super::pick;
use super::risk::AssessedRisk;
use super::risks::Assessment;
use super::telemetry::TelemetryEvent;
use super::validation::{self, Freshness, Stored, Validation, VerdictBlock};
use super::verdict::{self, GroundedVerdict, RiskCounts, RiskVerdict};
use super::workspace::{Workspace, path_of};
use crate::citation::Lines;
use crate::faults::Faults;
use crate::secrets;
use crate::text::quoted;
use crate::{Diagnostic, Host, Report, Result, codes};

/// The outcome of a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct AssessmentSummary {
    /// The assessment's id.
    pub assessment_id: String,
    /// Whether the work may not be called done. The diagnostics say why.
    pub blocked: bool,
    /// How many risks have each verdict.
    pub counts: RiskCounts,
    /// The ids that have no verdict.
    pub pending: Vec<String>,
    /// The risks that fail.
    pub failing: Vec<OpenRisk>,
    /// The risks that are unclear.
    pub unclear: Vec<OpenRisk>,
    /// The evidence that the working tree does not have any more.
    pub stale: Vec<StaleEvidence>,
    /// The validation file, from the workspace's root.
    pub file: String,
    /// The assessment's page on the server.
    pub assessment_url: Option<String>,
    /// Telemetry. As with `assess-status` there is none, so a summary can be asked for at any time.
    pub events: Vec<TelemetryEvent>,
}

/// A risk that does not pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct OpenRisk {
    /// Its id.
    pub risk_id: String,
    /// Its title.
    pub title: String,
    /// What is missing, on one line.
    pub gap: Option<String>,
    /// Whether the user has accepted it. A risk that fails cannot be accepted.
    pub accepted: bool,
}

/// A piece of evidence that is not in the working tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct StaleEvidence {
    /// The id of its risk.
    pub risk_id: String,
    /// Its file.
    pub path: String,
    /// The lines where it was.
    pub lines: Option<Lines>,
}

request! {
    /// Counts the verdicts, rechecks their evidence, and says whether the work may be called done.
    #[derive(Default)]
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct AssessSummaryRequest {} optional {
        /// The id of an unclear risk that the user has accepted.
        #[arg(long, value_name = "RISK_ID")]
        pub accept: Vec<String>,
        /// Fail on a warning about the input too.
        #[arg(long)]
        pub strict: bool,
        /// The assessment. Without one, the active one of `.seezo/config.json`, or else the only one.
        #[arg(long, value_name = "ID")]
        pub assessment_id: Option<String>,
    }
}

/// Runs `assess-summary`, on the validation file, whoever wrote it.
///
/// The gate is blocked by a risk that fails, is pending, or is unclear and not among the accepted
/// ids; by a verdict on a risk that has since been rewritten; by a pass whose evidence is gone; and
/// by a verdict that [`record`](super::record) would refuse, or a pass that it did not write.
pub fn summary(
    request: &AssessSummaryRequest,
    host: &dyn Host,
) -> Result<Report<AssessmentSummary>> {
    let (workspace, accepted) = (&Workspace::open(host)?, &request.accept);
    let assessment_id = request.assessment_id.as_deref();
    let report = super::operate(|faults| {
        let Ok(assessment) = pick::load(workspace, assessment_id, faults)? else { return Ok(None) };
        for id in accepted {
            assessment.require_risk("accept", id)?;
        }
        validation::with_stored(workspace, &assessment, faults, |stored| {
            let validation = match &stored {
                Stored::Unreadable => return Ok(None),
                Stored::Absent => None,
                Stored::Present(validation) => Some(&**validation),
            };
            validation.into_iter().for_each(refuse_unrecorded);
            summarize(workspace, &assessment, validation, accepted, faults).map(Some)
        })
    })?;
    Ok(report.failing_on_warnings(request.strict))
}

fn summarize(
    workspace: &Workspace<'_>,
    assessment: &Assessment,
    validation: Option<&Validation<'_>>,
    accepted: &[String],
    faults: &Faults,
) -> Result<AssessmentSummary> {
    let judgements = validation.map(|it| it.judgements(assessment)).unwrap_or_default();
    let accepted: HashSet<_> = accepted.iter().map(|id| id.trim()).collect();
    let (mut failing, mut unclear) = (Vec::new(), Vec::new());
    for (index, risk) in assessment.risks.iter().enumerate() {
        let judgement = judgements.get(index).copied().flatten();
        let verdict = judgement.map(|judgement| judgement.verdict);
        let is_accepted = verdict == Some(RiskVerdict::Unclear) && accepted.contains(&*risk.id);
        if let Some(fault) = blocker(risk, verdict).filter(|_| !is_accepted) {
            faults.report(fault);
        }
        let open = || OpenRisk {
            risk_id: risk.id.clone(),
            title: risk.title.clone(),
            gap: judgement.and_then(|it| Some(secrets::masked(it.gap.as_ref()?).into_owned())),
            accepted: is_accepted,
        };
        match verdict {
            Some(RiskVerdict::Fail) => failing.push(open()),
            Some(RiskVerdict::Unclear) => unclear.push(open()),
            Some(RiskVerdict::Pass) | None => {}
        }
    }

    let (counts, pending) =
        (validation::counts(&judgements), validation::pending(assessment, &judgements));
    let stale = validation.map(|it| audit(workspace, assessment, it, counts)).transpose()?;
    Ok(AssessmentSummary {
        assessment_id: assessment.id.clone(),
        blocked: faults.count() > 0,
        counts,
        pending,
        failing,
        unclear,
        stale: stale.unwrap_or_default(),
        file: path_of(&validation::file_name(assessment)),
        assessment_url: assessment.url.clone(),
        events: Vec::new(),
    })
}

fn refuse_unrecorded(validation: &Validation<'_>) {
    let passes = |block: &&VerdictBlock| {
        block.judgement.as_ref().is_some_and(|it| it.verdict == RiskVerdict::Pass)
    };
    for block in
        validation.blocks.iter().filter(passes).filter(|it| it.freshness == Freshness::Unknown)
    {
        let message =
            "the pass was written by hand, so a change to its risk or its lines would go unseen";
        let fault = Diagnostic::new(codes::VERDICT_NOT_RECORDED, message);
        validation.page.report(block.heading.clone(), fault.help("give it to `assess record`"));
    }
}

fn blocker(risk: &AssessedRisk, verdict: Option<RiskVerdict>) -> Option<Diagnostic> {
    let (code, state, help) = match verdict {
        Some(RiskVerdict::Pass) => return None,
        Some(RiskVerdict::Fail) => (codes::RISK_FAILED, "fails", "close the gap, then record"),
        Some(RiskVerdict::Unclear) => {
            (codes::RISK_UNCLEAR, "is unclear", "look further, or if the user agrees, `--accept`")
        }
        None => (codes::RISK_PENDING, "has no verdict", "record one for"),
    };
    let fault = Diagnostic::new(code, format!("{} {state}", quoted(&risk.title)));
    Some(fault.help(format!("{help} {}", quoted(&risk.id))))
}

/// Reports the faults of the file itself, and gives the evidence that is gone.
fn audit(
    workspace: &Workspace<'_>,
    assessment: &Assessment,
    validation: &Validation<'_>,
    counts: RiskCounts,
) -> Result<Vec<StaleEvidence>> {
    let mut audit =
        Audit { validation, checker: SnippetChecker::new(workspace), stale: Vec::new() };
    let mut judged = HashSet::new();
    for block in &validation.blocks {
        let report = |code, message: &str, help: &str| {
            validation
                .page
                .report(block.heading.clone(), Diagnostic::new(code, message).help(help));
        };
        match (block.risk, &block.judgement) {
            (None, _) => report(
                codes::UNKNOWN_RISK,
                "the verdict is for no risk of the assessment",
                "add the `risk_id` that it is for, or remove it",
            ),
            (Some(_), _) if block.freshness == Freshness::Stale => report(
                codes::VERDICT_STALE,
                "the risk has been rewritten since this verdict, which no longer counts",
                "check the risk as it now reads, and record it again",
            ),
            (Some(_), None) => report(
                codes::ASSESSMENT_MALFORMED,
                "the block does not give one verdict",
                "end its heading with `— pass`, `— fail` or `— unclear`",
            ),
            (Some(risk), Some(_)) if !judged.insert(risk) => report(
                codes::RISK_JUDGED_TWICE,
                "the risk already has a verdict",
                "record it again, or remove one of the two",
            ),
            (Some(risk), Some(judgement)) => {
                audit.grounds(block, &assessment.risks[risk], judgement)?
            }
        }
    }
    // The table was right when the stale verdicts were written.
    let is_current = validation.blocks.iter().all(|block| block.freshness != Freshness::Stale);
    if let Some(table) = validation.table.as_ref().filter(|_| is_current) {
        let is_wrong = |(name, count): &(&str, usize)| {
            table.rows.iter().any(|(row, stated)| row == name && *stated != count.to_string())
        };
        if let Some((name, count)) = counts.rows().into_iter().find(is_wrong) {
            let message = format!("the table has the wrong count for `{name}`");
            let fault = Diagnostic::new(codes::VERDICTS_MISCOUNTED, message).expected(count);
            validation.page.report(table.span.clone(), fault.help("correct the table"));
        }
    }
    Ok(audit.stale)
}

struct Audit<'a> {
    validation: &'a Validation<'a>,
    checker: SnippetChecker<'a>,
    stale: Vec<StaleEvidence>,
}

impl Audit<'_> {
    fn grounds(
        &mut self,
        block: &VerdictBlock,
        risk: &AssessedRisk,
        judgement: &GroundedVerdict,
    ) -> Result<()> {
        let page = self.validation.page;
        let GroundedVerdict { verdict, rationale, gap, evidence, fingerprints, anchors } =
            judgement;
        let lack = verdict.lack(!evidence.is_empty(), gap.is_some()).map(|(_, fault)| fault);
        let leaks = [("rationale", rationale), ("gap", gap)]
            .into_iter()
            .filter_map(|(key, text)| verdict::leak(key, text.as_ref()?));
        lack.into_iter().chain(leaks).for_each(|fault| page.report(block.heading.clone(), fault));

        evidence::require_few(evidence.len())?;
        for (index, (cited, line)) in evidence.iter().zip(&block.evidence_lines).enumerate() {
            let mut stale = |cause: String| {
                let path = secrets::masked(&cited.path).into_owned();
                self.stale.push(StaleEvidence {
                    risk_id: risk.id.clone(),
                    path,
                    lines: cited.lines,
                });
                // No other verdict rests on its evidence.
                (*verdict == RiskVerdict::Pass).then(|| stale_pass(risk, &cause))
            };
            let fault = match self.checker.check(cited)? {
                Standing::Holds(held) if *verdict == RiskVerdict::Pass && !held.is_code => {
                    stale(no_code(&cited.path).message)
                }
                Standing::Holds(held) => {
                    match held.if_unchanged(cited, fingerprints.get(index), anchors.get(index)) {
                        Some(held) => held.remark,
                        None => stale(format!("its lines in {} have changed", quoted(&cited.path))),
                    }
                }
                Standing::Absent(cause) => stale(cause.message),
                Standing::Refused(fault) => Some(fault),
            };
            fault.into_iter().for_each(|fault| page.report(line.clone(), fault));
        }
        Ok(())
    }
}

fn stale_pass(risk: &AssessedRisk, cause: &str) -> Diagnostic {
    let message = format!("the pass of {} is stale: {cause}", quoted(&risk.title));
    let help = format!("check the risk again, then record {}", quoted(&risk.id));
    Diagnostic::new(codes::EVIDENCE_STALE, message).help(help)
}
