//! A scope decision from Git, the policy and the reviewer's judgement.

use std::collections::BTreeSet;

use super::Derived;
use crate::artifacts::scope::mechanics::{Mechanics, ScopeRange, language_hints, reason_codes};
use crate::artifacts::scope::ranges::branch_range;
use crate::artifacts::{
    ArtifactKind, EscalationReason, EvidenceLink, MechanicalFacts, PriorContext, PriorContextKind,
    ScopeDecision, ScopeInputs, ScopePolicy, SemanticDecision, Surface, SurfaceInputs, evidence,
    shared,
};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts, resolve_from_merge_base};
use crate::text::{listed, quoted};
use crate::{Document, Error, Report, Result, Warnings, codes};

/// Where the full range of a review starts.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ScopeBase<'a> {
    /// For a branch: at the merge base with this revision.
    Branch(&'a str),
    /// For a pull request: where this provider evidence proves.
    PullRequest(&'a Document),
}

/// What only the reviewer can say about a scope.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ScopeJudgement {
    /// That the change was judged for reasons to escalate. Nothing is derived without it.
    pub checked: bool,
    /// The reasons found, none of them mechanical.
    pub reasons: Vec<EscalationReason>,
    /// Free text.
    pub notes: String,
    /// The commit that was last reviewed. It need not exist any more.
    pub last_reviewed: Option<CommitId>,
    /// The path of the earlier review's findings or threads.
    pub prior_context: Option<String>,
}

impl ScopeJudgement {
    fn require_stated(&self) -> Result<()> {
        if !self.checked {
            let help = "judge whether the change needs a full review, give any reason, then add `--checked` (`checked: true`)";
            let error =
                Error::new(codes::MISSING_ARGUMENT, "the semantic check has not been stated", help);
            return Err(error.map_cause(|cause| cause.input("checked")));
        }
        let mechanical: Vec<_> =
            self.reasons.iter().filter(|reason| reason.is_mechanical()).collect();
        if mechanical.is_empty() {
            return Ok(());
        }
        Err(Error::argument(
            "reasons",
            format!("{} follows from Git and the policy", listed(mechanical)),
            "give only reasons of your own judgement",
        ))
    }
}

/// Decides between a narrow and a full review of `head`, and writes the decision with its grounds.
pub fn derive_scope(
    git: &dyn GitFacts,
    head: &CommitId,
    base: ScopeBase<'_>,
    policy: &ScopePolicy,
    judgement: &ScopeJudgement,
) -> Result<Report<Derived<ScopeDecision>>> {
    judgement.require_stated()?;
    Faults::collect(Warnings::Report, |faults| {
        shared::require_head(git, head)?;
        let (full, link) = match base {
            ScopeBase::Branch(base) => {
                let commits = resolve_from_merge_base(git, base, head.as_str())?;
                // An approval of nothing would pass the gate.
                if commits.base == commits.head {
                    let message = format!(
                        "the head is already in {}, so there is nothing to review",
                        quoted(base)
                    );
                    return Err(Error::argument(
                        "base",
                        message,
                        "name the branch that it will merge into",
                    ));
                }
                (ScopeRange::new(branch_range(base), commits, Surface::BranchReview), None)
            }
            ScopeBase::PullRequest(evidence) => {
                git.require_canonical()?;
                let proven =
                    evidence::check(git, faults, head, evidence, None)?.zip(evidence.digest());
                let Some((range, provider_scope_evidence_sha256)) =
                    proven.filter(|_| faults.count() == 0)
                else {
                    return Ok(None);
                };
                let provider_scope_evidence_file =
                    ArtifactKind::ProviderScopeEvidence.canonical_path(git, head)?;
                let link =
                    EvidenceLink { provider_scope_evidence_file, provider_scope_evidence_sha256 };
                (ScopeRange::new(range.to_string(), range, Surface::PrReview), Some(link))
            }
        };
        let derived = Derived::new(
            git,
            ArtifactKind::ScopeDecision,
            head,
            decide(git, &full, link, policy, judgement)?,
        )?;
        let surface = match base {
            ScopeBase::Branch(base) => SurfaceInputs::Branch { base_ref: Some(base) },
            ScopeBase::PullRequest(evidence) => {
                SurfaceInputs::PullRequest { base_ref: full.commits.base.as_str(), evidence }
            }
        };
        let prior_context = derived.artifact.prior_context.clone();
        ScopeInputs { decision: &derived.document(), head, surface, policy, prior_context }
            .run(git, faults)?;
        Ok(Some(derived))
    })
}

fn decide(
    git: &dyn GitFacts,
    full: &ScopeRange,
    link: Option<EvidenceLink>,
    policy: &ScopePolicy,
    judgement: &ScopeJudgement,
) -> Result<ScopeDecision> {
    let (surface, prior_kind) = match link {
        Some(_) => (Surface::PrReview, PriorContextKind::GithubPriorThreads),
        None => (Surface::BranchReview, PriorContextKind::BranchFindings),
    };
    let mechanics =
        Mechanics::of(git, surface, &full.commits.head, judgement.last_reviewed.as_ref(), policy)?;
    let judged: BTreeSet<_> = judgement.reasons.iter().copied().collect();
    let reasons: Vec<_> = mechanics.reasons().chain(judged.iter().copied()).collect();
    let candidate = mechanics.narrow.as_ref().unwrap_or(full);
    let selected = if reasons.is_empty() { candidate } else { full };
    // An approval of nothing would replace the last review, and its blockers with it.
    if selected.commits.base == selected.commits.head && reasons.is_empty() {
        let help = "commit the fix first, or leave `last_reviewed` out for a full review";
        return Err(Error::argument(
            "last_reviewed",
            "the head itself was last reviewed, so nothing is new",
            help,
        ));
    }
    let files = selected.files(git)?;

    let grounds = mechanics.reasons.iter().map(|(_, grounds)| grounds.clone());
    let grounds: Vec<_> = grounds
        .chain((!judged.is_empty()).then(|| format!("the reviewer found {}", listed(&judged))))
        .collect();
    let explanation = match grounds.is_empty() {
        true => "Narrow review: what changed since the last review is within the policy, and the reviewer found no reason to escalate.".to_owned(),
        false => format!("Full review: {}.", grounds.join("; ")),
    };
    let is_branch = surface == Surface::BranchReview;
    Ok(ScopeDecision {
        schema: surface.scope_schema(),
        surface,
        mode: mechanics.mode,
        head_sha: full.commits.head.clone(),
        last_reviewed_sha: judgement.last_reviewed.clone(),
        full_range: full.text.clone(),
        candidate_narrow_range: candidate.text.clone(),
        selected_range: selected.text.clone(),
        is_followup_narrow: reasons.is_empty(),
        selection_reason: explanation.clone(),
        changed_files: files.iter().map(|file| file.path.clone()).collect(),
        language_hints: language_hints(&files).into_iter().collect(),
        prior_context: judgement
            .prior_context
            .clone()
            .map(|path| PriorContext { kind: prior_kind, path: Some(path) })
            .unwrap_or_default(),
        mechanical_facts: MechanicalFacts {
            changed_file_count: candidate.files(git)?.len() as u64,
            followup_sha_usable: mechanics.narrow.is_some(),
            mechanical_escalate_full: !mechanics.reasons.is_empty(),
            mechanical_escalation_reason: mechanics.joined_reasons(),
        },
        semantic_decision: SemanticDecision {
            checked: judgement.checked,
            ambiguous: judged.contains(&EscalationReason::AmbiguousClassification),
            notes: judgement.notes.clone(),
        },
        scope_reason_codes: is_branch
            .then(|| reason_codes(reasons.iter().copied()).into_iter().collect()),
        scope_explanation: is_branch.then_some(explanation),
        escalation_reasons: reasons,
        artifacts: link,
    })
}
