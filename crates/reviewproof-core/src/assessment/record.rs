//! Checking one verdict, and adding it to the validation file.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::evidence::{self, SnippetChecker, Standing, no_code};
use super::pick;
use super::risks::Assessment;
use super::telemetry::{self, Event, SKILL, TelemetryEvent, Uuid};
use super::validation::{self, Stored, Validation};
use super::verdict::{self, GroundedVerdict, RiskVerdict};
use super::workspace::{Checkpoint, Workspace, path_of};
use crate::citation::Citation;
use crate::faults::Faults;
use crate::json::{At, List, Node, Object};
use crate::markdown::one_line;
use crate::prose::is_nothing;
use crate::reply::read_judgement;
use crate::{Diagnostic, Error, Host, Input, Report, Result, codes, limits};

/// A verdict that is on disk. Of a list, it is the last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RecordedVerdict {
    /// The id of its risk or abuse case.
    pub risk_id: String,
    /// The verdict.
    pub verdict: RiskVerdict,
    /// The evidence as it was stored: at the lines where it was found, each with its snippet.
    pub evidence: Vec<Citation>,
    /// The verdicts before it, if a list was given.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<OtherVerdict>,
    /// The ids that still have no verdict.
    pub pending: Vec<String>,
    /// The validation file, from the workspace's root.
    pub file: String,
    /// Telemetry, for the host to send. The verdict that completes the run brings `skill_completed`.
    pub events: Vec<TelemetryEvent>,
}

/// A further verdict of the same call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct OtherVerdict {
    /// The id of its risk or abuse case.
    pub risk_id: String,
    /// The verdict.
    pub verdict: RiskVerdict,
    /// The evidence as it was stored.
    pub evidence: Vec<Citation>,
}

request! {
    /// Checks one verdict or several, with their evidence, and checkpoints them in the validation file.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct AssessRecordRequest {
        /// The verdict, as `reviewproof schema risk-verdict` describes it, or a list of them.
        pub verdict: Input,
    } optional {
        /// The assessment. Without one, the active one of `.seezo/config.json`, or else the only one.
        #[arg(long, value_name = "ID")]
        pub assessment_id: Option<String>,
    }
}

/// Runs `assess-record`. A verdict takes the place of any earlier one on its risk.
///
/// `verdict` is a JSON object: `risk_id` (or `abuse_case_id`), `verdict`, `rationale`, `evidence`,
/// `gap`, and for telemetry `files_read`, `grep_calls` and `duration_ms`. With a `run_id`, it is
/// refused once another run has begun. A list of such objects is stored all at once, or not at all.
pub fn record(request: &AssessRecordRequest, host: &dyn Host) -> Result<Report<RecordedVerdict>> {
    // Read before the lock is taken, since a slow pipe must not keep other writers waiting.
    let verdict = host.read("verdict", &request.verdict)?;
    let (workspace, assessment_id) =
        (&Workspace::for_change(host)?, request.assessment_id.as_deref());
    workspace.change(|faults, checkpoint| {
        let assessment = pick::load(workspace, assessment_id, faults)?.ok();
        read_judgement(verdict.open("verdict", faults), |root| {
            let drafts = read_drafts(root)?;
            let checker = SnippetChecker::new(workspace);
            let judged =
                drafts.iter().map(|draft| draft.judge(&checker)).collect::<Result<Vec<_>>>()?;
            let Some(assessment) = &assessment else { return Ok(None) };
            let positions: Vec<_> = drafts.iter().map(|draft| draft.position(assessment)).collect();
            validation::with_stored(workspace, assessment, faults, |stored| {
                let validation = match stored {
                    Stored::Present(validation) => validation,
                    Stored::Unreadable => return Ok(None),
                    Stored::Absent => {
                        faults.report(validation::not_started(assessment));
                        return Ok(None);
                    }
                };
                drafts.iter().for_each(|draft| draft.require_run(&validation));
                let sound = drafts.iter().zip(&positions).zip(&judged);
                let sound = sound
                    .map(|((draft, at), judgement)| Some((draft, (*at)?, judgement.as_ref()?)));
                let Some(sound) = sound.collect::<Option<Vec<_>>>().filter(|_| faults.count() == 0)
                else {
                    return Ok(None);
                };

                let (recorded, text) = add(workspace, assessment, &validation, &sound, faults)?;
                *checkpoint = Some(Checkpoint { name: validation::file_name(assessment), text });
                Ok(recorded)
            })
        })
    })
}

/// A verdict with no fault: as it was given, the position of its risk, and as it is stored.
type SoundVerdict<'a> = (&'a VerdictDraft<'a>, usize, &'a GroundedVerdict);

/// The result of adding `sound` to `validation`, and the new text of its file.
fn add(
    workspace: &Workspace<'_>,
    assessment: &Assessment,
    validation: &Validation<'_>,
    sound: &[SoundVerdict<'_>],
    faults: &Faults,
) -> Result<(Option<RecordedVerdict>, String)> {
    let new: BTreeMap<_, _> = sound.iter().map(|(_, at, it)| (*at, *it)).collect();
    let mut judgements = validation.judgements(assessment);
    let was_pending = judgements.contains(&None);
    new.iter().for_each(|(at, judgement)| judgements[*at] = Some(judgement));
    let completes = was_pending && !judgements.contains(&None) && !validation.is_completed;
    let text = validation.with_verdicts(assessment, &new, workspace.now(), completes);
    require_readable(&text)?;

    let mut events = Vec::new();
    if let Some(run_id) = &validation.run_id {
        let share = workspace.elapsed(validation.last_written()) / sound.len().max(1) as u64;
        events.extend(sound.iter().map(|it| validated(assessment, run_id, *it, share)));
        if completes {
            let (counts, state) = (validation::counts(&judgements), validation.workspace.clone());
            let duration_ms = workspace.elapsed(validation.ran_at);
            events.push(Event::completed(&assessment.id, run_id, counts, duration_ms, state));
        }
    }
    let mut others = Vec::from_iter(sound.iter().map(|(_, at, judgement)| OtherVerdict {
        risk_id: assessment.risks[*at].id.clone(),
        verdict: judgement.verdict,
        evidence: judgement.evidence.clone(),
    }));
    let recorded =
        others.pop().map(|OtherVerdict { risk_id, verdict, evidence }| RecordedVerdict {
            risk_id,
            verdict,
            evidence,
            others,
            pending: validation::pending(assessment, &judgements),
            file: path_of(&validation::file_name(assessment)),
            events: telemetry::emit(workspace, faults, events),
        });
    Ok((recorded, text))
}

/// The event of one verdict, which took `share` of the time unless it says otherwise.
fn validated(
    assessment: &Assessment,
    run_id: &Uuid,
    (draft, position, judgement): SoundVerdict<'_>,
    share: u64,
) -> Option<Event> {
    let quoted_files: HashSet<_> = judgement.evidence.iter().map(|it| &it.path).collect();
    Some(Event::RiskValidated {
        skill: SKILL,
        assessment_id: assessment.id.parse().ok()?,
        risk_id: assessment.risks[position].id.parse().ok()?,
        run_id: run_id.clone(),
        verdict: judgement.verdict,
        evidence_count: judgement.evidence.len(),
        files_read: draft.files_read.max(quoted_files.len() as u64),
        grep_calls: draft.grep_calls,
        duration_ms: draft.duration_ms.unwrap_or(share),
    })
}

/// The verdict that `json` is, or those that it lists. What cannot be read has been reported.
fn read_drafts(root: Node<'_>) -> Result<Vec<VerdictDraft<'_>>> {
    let count = if root.is_list() { root.children().count() } else { 0 };
    if count > limits::RECORDED_VERDICTS {
        return Err(Error::limit("the list", limits::RECORDED_VERDICTS, "verdicts", "split it"));
    }
    if count == 0 {
        return Ok(Vec::from_iter(
            root.whole_object().and_then(|root| root.closed(VerdictDraft::read)),
        ));
    }
    let list = root.list(|it| it.closed(VerdictDraft::read));
    list.iter().for_each(|list| list.forbid_repeats(|draft| Some(draft.id?.value.trim())));
    Ok(list.into_iter().flat_map(|list| list.items).map(|draft| draft.value).collect())
}

/// A file past the limit could not be read again, and every verdict in it would be lost.
fn require_readable(text: &str) -> Result<()> {
    if text.len() > limits::DOCUMENT_BYTES {
        let help = "shorten the rationale and the gap";
        return Err(Error::limit("the validation file", limits::DOCUMENT_BYTES, "bytes", help));
    }
    Ok(())
}

/// What could be read of a verdict.
struct VerdictDraft<'a> {
    node: Node<'a>,
    id: Option<At<'a, &'a str>>,
    verdict: Option<RiskVerdict>,
    rationale: Option<At<'a, String>>,
    gap: Option<At<'a, String>>,
    /// Whether there is a gap, be it of the wrong type.
    has_gap: bool,
    evidence: Option<List<'a, Citation>>,
    has_evidence: bool,
    run_id: Option<At<'a, Uuid>>,
    files_read: u64,
    grep_calls: u64,
    duration_ms: Option<u64>,
}

impl<'a> VerdictDraft<'a> {
    fn read(object: &mut Object<'a>) -> Self {
        let id = match object.optional_member("abuse_case_id") {
            Some(id) => object.optional_member("risk_id").map_or(Some(id), |risk_id| {
                let fault = Diagnostic::new(codes::UNKNOWN_KEY, "the verdict has two ids");
                risk_id.report_key(fault.help("keep either `risk_id` or `abuse_case_id`"));
                None
            }),
            None => object.member("risk_id"),
        };
        let says_something = |node: &Node<'_>| node.as_str().is_none_or(|text| !is_nothing(text));
        let paragraph = |node: Node<'a>| Some(At { value: one_line(node.read()?), node });
        let gap = object.optional_member("gap").filter(says_something);
        let evidence = object.optional_member("evidence");
        Self {
            node: object.node,
            id: id.and_then(Node::at),
            verdict: object.value("verdict"),
            rationale: object
                .optional_member("rationale")
                .filter(says_something)
                .and_then(paragraph),
            gap: gap.and_then(paragraph),
            has_gap: gap.is_some(),
            evidence: evidence.and_then(Node::read),
            has_evidence: evidence
                .is_some_and(|it| !it.is_list() || it.children().next().is_some()),
            run_id: object.optional("run_id"),
            files_read: object.optional_value("files_read").unwrap_or_default(),
            grep_calls: object.optional_value("grep_calls").unwrap_or_default(),
            duration_ms: object.optional_value("duration_ms"),
        }
    }

    fn position(&self, assessment: &Assessment) -> Option<usize> {
        let id = self.id?;
        assessment.position(id.value).or_else(|| {
            id.node.report(assessment.unknown_risk(id.value));
            None
        })
    }

    fn require_run(&self, validation: &Validation<'_>) {
        if let Some(run_id) = &self.run_id
            && validation.run_id.as_ref() != Some(&run_id.value)
        {
            let fault = Diagnostic::new(codes::RUN_SUPERSEDED, "the verdict is for another run");
            let help = "join the current run with `assess start --resume`";
            run_id.node.report(fault.actual(&run_id.value).help(help));
        }
    }

    /// Reports every fault in the grounds of the verdict.
    fn judge(&self, checker: &SnippetChecker<'_>) -> Result<Option<GroundedVerdict>> {
        if let Some((key, fault)) =
            self.verdict.and_then(|it| it.lack(self.has_evidence, self.has_gap))
        {
            self.node.report_absent(key, fault);
        }
        if let (Some(RiskVerdict::Pass), Some(gap)) = (self.verdict, &self.gap) {
            let fault = Diagnostic::new(codes::INVALID_VALUE, "a `pass` has a gap");
            gap.node.report(fault.help("remove `gap`, or give another verdict"));
        }
        let [rationale, gap] =
            [("rationale", &self.rationale), ("gap", &self.gap)].map(|(key, text)| {
                let text = text.as_ref()?;
                verdict::leak(key, &text.value)
                    .into_iter()
                    .for_each(|fault| text.node.report(fault));
                Some(text.value.clone())
            });

        let cited = self.evidence.as_ref().map_or(&[][..], |list| &list.items);
        evidence::require_few(cited.len())?;
        let (mut checked, mut fingerprints, mut anchors) = (Vec::new(), Vec::new(), Vec::new());
        for At { value, node } in cited {
            match checker.accept(value)? {
                Standing::Holds(held)
                    if self.verdict == Some(RiskVerdict::Pass) && !held.is_code =>
                {
                    node.report(no_code(&value.path));
                }
                Standing::Holds(held) => {
                    fingerprints.push(held.fingerprint());
                    anchors.push(held.anchor());
                    checked.push(held.evidence);
                    held.remark.into_iter().for_each(|remark| node.report(remark));
                }
                Standing::Absent(fault) | Standing::Refused(fault) => node.report(fault),
            }
        }
        Ok(self.verdict.map(|verdict| GroundedVerdict {
            verdict,
            rationale,
            gap,
            evidence: checked,
            fingerprints,
            anchors,
        }))
    }
}
