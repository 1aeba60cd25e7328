//! Approval summaries, and the chain of artifacts that they link.

mod draft;
pub(super) mod format;
mod outcome;
pub(super) mod request;

use schemars::JsonSchema;
use serde::Serialize;

use super::files::LinkedFiles;
use super::findings::{self, FindingCounts};
use super::scope::{self, ReviewScope, Reviewed, ScopePolicy};
use super::{ArtifactKind, Surface, ValidateApprovalSummaryRequest, shared};
use crate::artifacts::findings::PartialFindings;
use crate::artifacts::scope::draft::PartialScope;
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts, resolve_from_merge_base, revision};
use crate::json::{At, Json};
use crate::pass::{Evidence, Soundness};
use crate::{Diagnostic, Document, Pattern, Result, codes};
use draft::PartialSummary;
use format::{GateResult, TerminalState};

pub(super) const INPUT: &str = "approval_summary";

/// What a valid approval summary says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Approval {
    /// How the review ended.
    pub terminal_state: TerminalState,
    /// Whether it lets the branch through.
    pub gate_result: GateResult,
    /// What the findings count for.
    pub counts: FindingCounts,
}

/// An approval summary with what it links. It is valid only if no fault was reported.
pub(super) struct Review {
    pub(super) scope: ReviewScope,
    pub(super) soundness: Soundness,
    pub(super) approval: Approval,
}

impl Review {
    /// The last-reviewed commit, if only what is new since then was reviewed.
    pub(super) fn narrow_since(&self) -> Option<CommitId> {
        self.scope.narrow.then(|| self.scope.selected.base.clone())
    }
}

/// What an approval summary is held to.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub(super) git: &'a dyn GitFacts,
    /// Gives what the summary links, once its path is known to be allowed.
    pub(super) linked: LinkedFiles<'a>,
    /// The base that the review must have covered the branch from. The summary may name another with
    /// the same merge base.
    pub(super) base_ref: Option<&'a str>,
    pub(super) configured_path_pattern: Option<&'a Pattern>,
    /// Only a caller who validates it can expect certain files, or one version of the findings.
    pub(super) caller: Option<&'a ValidateApprovalSummaryRequest>,
}

impl Rules<'_> {
    pub(super) fn run(
        self,
        summary: &Document,
        head: &CommitId,
        faults: &Faults,
    ) -> Result<Option<Review>> {
        let Self { git, linked, caller, .. } = self;
        shared::require_head(git, head)?;
        let json = Json::exactly(summary.open(INPUT, faults))?;
        let Some(draft) = json
            .as_ref()
            .and_then(Json::root_object)
            .and_then(|root| root.closed(PartialSummary::read))
        else {
            return Ok(None);
        };
        shared::check_head(draft.head.as_ref(), head);
        let ranges = self.check_ranges(head, &draft)?;

        let findings_name = ArtifactKind::Findings.canonical_path(git, head)?;
        let scope_path = linked_path(
            draft.scope_file,
            ArtifactKind::ScopeDecision,
            caller.and_then(|it| it.expected_scope_decision_file.as_deref()),
            None,
        );
        let findings_path = linked_path(
            draft.findings_file,
            ArtifactKind::Findings,
            caller.and_then(|it| it.expected_findings_file.as_deref()),
            Some(&findings_name),
        );
        let scope = scope_path.map(|path| linked(ArtifactKind::ScopeDecision, path)).transpose()?;
        let findings =
            findings_path.map(|path| linked(ArtifactKind::Findings, path)).transpose()?;

        let reviewed = scope.as_ref().map(|scope| self.check_scope(head, faults, scope, &ranges));
        let reviewed = reviewed.transpose()?.flatten();
        let json = findings
            .as_ref()
            .map(|findings| Json::exactly(findings.open(findings::INPUT, faults)))
            .transpose()?
            .flatten();
        let found = PartialFindings::read_for(
            head,
            json.as_ref(),
            caller.and_then(|it| it.findings_schema),
        );
        outcome::check_version(&draft, &found);
        let counts = found.counts();
        scope.iter().for_each(|scope| shared::check_digest(draft.scope_digest.as_ref(), scope));
        findings
            .iter()
            .for_each(|findings| shared::check_digest(draft.findings_digest.as_ref(), findings));

        if faults.wants_warnings() {
            shared::not_checked_out(git, head, codes::STALE_APPROVAL)?
                .into_iter()
                .for_each(|fault| faults.report(fault));
        }
        Ok(counts.and_then(|counts| outcome::check(&draft, counts)).and_then(|approval| {
            let mut soundness = found.soundness();
            // Where the findings say why, the mark adds nothing.
            if approval.terminal_state == TerminalState::Invalid && soundness.is_shown() {
                let fault =
                    Diagnostic::new(codes::GATE_BLOCKING, "the review is marked as invalid");
                soundness.finished = Evidence::Lacking(vec![fault.help("review the commit again")]);
            }
            Some(Review { scope: reviewed?, soundness, approval })
        }))
    }

    fn check_ranges<'a>(
        self,
        head: &CommitId,
        draft: &PartialSummary<'a>,
    ) -> Result<SoundRanges<'a>> {
        let git = self.git;
        let mut sound = SoundRanges { base: None, full: None, selected: None };
        if let Some(base) =
            draft.base_ref.filter(|base| shared::check_base_form(base.node, base.value))
        {
            let expected = scope::ranges::branch_range(base.value);
            let full = draft.full_range.filter(|full| {
                full.must_be(&*expected, codes::RANGE_MISMATCH, "the range from `base_ref`")
            });
            if let Some(full) = full
                && shared::found_at(base.node, revision::find(git, base.value))?.is_some()
                && let Some(covered) = shared::resolve_range(git, full, head)?
            {
                let wanted = self
                    .base_ref
                    .map(|base| resolve_from_merge_base(git, base, head.as_str()))
                    .transpose()?;
                if let Some(wanted) = wanted.filter(|wanted| *wanted != covered) {
                    let fault = Diagnostic::new(
                        codes::BASE_MISMATCH,
                        "the review starts from another merge base than the caller's",
                    );
                    base.node.report(
                        fault
                            .expected(wanted.base)
                            .actual(covered.base)
                            .help("review the branch against the caller's base"),
                    );
                }
                (sound.base, sound.full) = (Some(base.value), Some(full));
            }
        }
        // A selected range that is the full one has just been checked.
        sound.selected = match draft.selected_range {
            Some(selected) if draft.full_range.is_some_and(|full| full.value == selected.value) => {
                sound.full.and(Some(selected))
            }
            Some(selected) => shared::resolve_range(git, selected, head)?.and(Some(selected)),
            None => None,
        };
        Ok(sound)
    }

    fn check_scope(
        self,
        head: &CommitId,
        faults: &Faults,
        scope: &Document,
        ranges: &SoundRanges<'_>,
    ) -> Result<Option<ReviewScope>> {
        let json = Json::exactly(scope.open(scope::INPUT, faults))?;
        let decision =
            PartialScope::read(json.as_ref().and_then(Json::root_object), Surface::BranchReview);
        let mut base_ref = ranges.base;
        for (claimed, decided) in
            [(ranges.full, decision.full_range), (ranges.selected, decision.selected_range)]
        {
            if claimed.zip(decided).is_some_and(|(claimed, decided)| {
                !claimed.must_be(
                    decided.value,
                    codes::LINKED_RANGE_MISMATCH,
                    "the linked scope decision's",
                )
            }) {
                base_ref = None;
            }
        }
        let policy = &ScopePolicy::new(None, self.configured_path_pattern, None, None);
        let surface = Reviewed::Branch { base_ref };
        scope::Rules { git: self.git, faults, head, surface, policy }.check(&decision, None)
    }
}

/// Those of a summary's ranges in which no fault has been found.
struct SoundRanges<'a> {
    base: Option<&'a str>,
    full: Option<At<'a, &'a str>>,
    selected: Option<At<'a, &'a str>>,
}

/// The path of a linked file, if it is one that may be read. `only` is its one allowed name.
fn linked_path<'a>(
    link: Option<At<'a, &'a str>>,
    kind: ArtifactKind,
    expected: Option<&str>,
    only: Option<&str>,
) -> Option<&'a str> {
    let link = link?;
    if let Some(fault) = kind.path_fault(link.value) {
        link.node.report(fault);
        return None;
    }
    if expected.is_some_and(|expected| {
        !link.must_be(expected, codes::LINKED_FILE_MISMATCH, "the file that the caller expects")
    }) {
        return None;
    }
    if let Some(only) = only.filter(|only| *only != link.value) {
        link.node.report(ArtifactKind::misnamed(link.value, only));
        return None;
    }
    Some(link.value)
}
