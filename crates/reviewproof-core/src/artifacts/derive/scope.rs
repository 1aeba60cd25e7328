//! A scope decision from Git, the policy and the reviewer's judgement.

use std::collections::BTreeSet;

use super::store::Filed;
use super::{Derived, named_head};
use crate::artifacts::scope::mechanics::{Mechanics, ScopeRange, language_hints, reason_codes};
use crate::artifacts::scope::ranges::branch_range;
use crate::artifacts::scope::{Reviewed, Rules, ScopePolicy};
use crate::artifacts::{
    ArtifactKind, EscalationReason, EvidenceLink, MechanicalFacts, PriorContext, PriorContextKind,
    ScopeDecision, SemanticDecision, Surface, evidence, shared,
};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts, resolve_commit, resolve_from_merge_base};
use crate::text::{listed, quoted};
use crate::{Diagnostic, Error, Host, Input, Pattern, Report, Result, Warnings, codes};

request! {
    /// Chooses a narrow or a full review, and writes the scope decision with its grounds.
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct DeriveScopeRequest {
        /// `branch-review` or `pr-review`.
        #[arg(long)]
        pub surface: Surface,
        /// States that you have judged the change for reasons to escalate. Nothing is derived without it.
        #[arg(long)]
        pub checked: bool,
    } optional {
        /// The revision that the change will merge into. A pull request has it from its evidence.
        #[arg(long, value_name = "REV")]
        pub base: Option<String>,
        /// For a pull request: its provider evidence. The default is the one in `.ephemeral/`.
        #[arg(long, value_name = "FILE", visible_alias = "evidence")]
        pub provider_scope_evidence: Option<Input>,
        /// The commit under review. The default is `HEAD`.
        #[arg(long, value_name = "REV")]
        pub head: Option<String>,
        /// For a follow-up: the commit that was last reviewed. A full id need not exist any more.
        #[arg(long, value_name = "REV")]
        pub last_reviewed: Option<String>,
        /// For a follow-up: the path in `.ephemeral/` of the earlier findings or of the prior threads.
        #[arg(long, value_name = "PATH")]
        pub prior_context: Option<String>,
        /// Your reasons for a full review, such as `public-api` or `ambiguous-classification`.
        #[arg(long = "reason", value_name = "REASON", value_delimiter = ',')]
        pub reasons: Vec<EscalationReason>,
        /// Your notes on the judgement.
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        pub notes: Option<String>,
        /// A follow-up that changes a matching path is full. The default is branch review's own.
        #[arg(long, value_name = "REGEX")]
        pub governed_path_pattern: Option<Pattern>,
        /// So is one that changes a path that matches this.
        #[arg(long, value_name = "REGEX")]
        pub configured_path_pattern: Option<Pattern>,
        /// So is one that changes more files than this. The default is 5.
        #[arg(long, value_name = "COUNT")]
        pub max_narrow_changed_files: Option<u64>,
        /// Whether `ambiguous-classification` is allowed. The default is true.
        #[arg(long, value_name = "BOOL")]
        pub allow_ambiguous_full_escalation: Option<bool>,
        /// Save it, with its evidence, under its canonical name in `.ephemeral/`.
        #[arg(long)]
        pub write: bool,
    }
}

/// Where the full range of a review starts.
enum Start<'a> {
    MergeBaseWith(&'a str),
    ProvedBy(Filed),
}

/// Runs `derive-scope`.
pub fn derive_scope(
    request: &DeriveScopeRequest,
    host: &dyn Host,
) -> Result<Report<Derived<ScopeDecision>>> {
    let git = host.git()?;
    let head = &named_head(git, &request.head)?;
    let last_reviewed = request.last_reviewed.as_deref();
    let last_reviewed =
        last_reviewed.map(|it| it.parse().or_else(|_| resolve_commit(git, it))).transpose()?;
    let policy = &ScopePolicy::new(
        request.governed_path_pattern.as_ref(),
        request.configured_path_pattern.as_ref(),
        request.max_narrow_changed_files,
        request.allow_ambiguous_full_escalation,
    );
    let start = request.start(host, head)?;
    request.require_stated()?;
    let report = Faults::collect(Warnings::Report, |faults| {
        shared::require_head(git, head)?;
        let Some((full, link)) = start.full_range(git, faults, head)? else { return Ok(None) };
        let decision = decide(git, &full, link, policy, last_reviewed, request)?;
        let derived = Derived::new(git, ArtifactKind::ScopeDecision, head, decision)?;
        let surface = match &start {
            Start::MergeBaseWith(base) => Reviewed::Branch { base_ref: Some(base) },
            Start::ProvedBy(Filed { document: evidence, .. }) => {
                Reviewed::PullRequest { base_ref: full.commits.base.as_str(), evidence }
            }
        };
        let rules = Rules { git, faults, head, surface, policy };
        rules.run(&derived.document(), &derived.artifact.prior_context)?;
        Ok(Some(derived))
    })?;
    let Start::ProvedBy(evidence) = &start else {
        return report.saved(host, request.write, None, &[]);
    };
    if let Some(base) = &request.base {
        let wanted = resolve_from_merge_base(git, base, head.as_str())?.to_string();
        if report.result.as_ref().is_some_and(|derived| derived.artifact.full_range != wanted) {
            let message = "`base` has another merge base than the one that the evidence proves";
            return Err(Error::argument("base", message, "leave it out, or fetch the base branch"));
        }
    }
    report.saved(host, request.write, None, &[evidence])
}

impl DeriveScopeRequest {
    fn start(&self, host: &dyn Host, head: &CommitId) -> Result<Start<'_>> {
        const EVIDENCE: &str = "provider_scope_evidence";

        match (self.surface, &self.base, &self.provider_scope_evidence) {
            (Surface::PrReview, _, given) => {
                Filed::read(host, (EVIDENCE, given), ArtifactKind::ProviderScopeEvidence, head)
                    .map(Start::ProvedBy)
            }
            (_, _, Some(_)) => Err(Error::argument(
                EVIDENCE,
                "only a pull request has provider evidence",
                "leave it out, or use the surface `pr-review`",
            )),
            (_, Some(base), None) => Ok(Start::MergeBaseWith(base)),
            (_, None, None) => {
                Err(Diagnostic::new(codes::MISSING_ARGUMENT, "a branch needs `base`")
                    .input("base")
                    .help("name the branch that it will merge into")
                    .into())
            }
        }
    }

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

impl Start<'_> {
    /// The range of the whole change, with the link to any evidence, unless that has faults.
    fn full_range(
        &self,
        git: &dyn GitFacts,
        faults: &Faults,
        head: &CommitId,
    ) -> Result<Option<(ScopeRange, Option<EvidenceLink>)>> {
        match self {
            Self::MergeBaseWith(base) => {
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
                Ok(Some((
                    ScopeRange::new(branch_range(base), commits, Surface::BranchReview),
                    None,
                )))
            }
            Self::ProvedBy(Filed { path, document }) => {
                git.require_canonical()?;
                let range = evidence::check(git, faults, head, document, None)?;
                let (Some(range), Some(digest), 0) = (range, document.digest(), faults.count())
                else {
                    return Ok(None);
                };
                let link = EvidenceLink {
                    provider_scope_evidence_file: path.clone(),
                    provider_scope_evidence_sha256: digest,
                };
                Ok(Some((ScopeRange::new(range.to_string(), range, Surface::PrReview), Some(link))))
            }
        }
    }
}

fn decide(
    git: &dyn GitFacts,
    full: &ScopeRange,
    link: Option<EvidenceLink>,
    policy: &ScopePolicy,
    last_reviewed: Option<CommitId>,
    request: &DeriveScopeRequest,
) -> Result<ScopeDecision> {
    let (surface, prior_kind) = match link {
        Some(_) => (Surface::PrReview, PriorContextKind::GithubPriorThreads),
        None => (Surface::BranchReview, PriorContextKind::BranchFindings),
    };
    let mechanics =
        Mechanics::of(git, surface, &full.commits.head, last_reviewed.as_ref(), policy)?;
    let judged: BTreeSet<_> = request.reasons.iter().copied().collect();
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
        last_reviewed_sha: last_reviewed,
        full_range: full.text.clone(),
        candidate_narrow_range: candidate.text.clone(),
        selected_range: selected.text.clone(),
        is_followup_narrow: reasons.is_empty(),
        selection_reason: explanation.clone(),
        changed_files: files.iter().map(|file| file.path.clone()).collect(),
        language_hints: language_hints(&files).into_iter().collect(),
        prior_context: request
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
            checked: request.checked,
            ambiguous: judged.contains(&EscalationReason::AmbiguousClassification),
            notes: request.notes.clone().unwrap_or_default(),
        },
        scope_reason_codes: is_branch
            .then(|| reason_codes(reasons.iter().copied()).into_iter().collect()),
        scope_explanation: is_branch.then_some(explanation),
        escalation_reasons: reasons,
        artifacts: link,
    })
}
