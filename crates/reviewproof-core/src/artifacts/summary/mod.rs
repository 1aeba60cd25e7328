//! Approval summaries, and the chain of artifacts that they link.

mod draft;
pub(super) mod format;
mod outcome;

use schemars::JsonSchema;
use serde::Serialize;

use super::findings::format::FindingsSchema;
use super::findings::{self, FindingCounts};
use super::scope::{self, ReviewScope, ScopePolicy, SurfaceInputs};
use super::{ArtifactKind, Surface, shared};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts, resolve_from_merge_base, revision};
use crate::json::{At, Json};
use crate::pass::{Evidence, Soundness};
use crate::{Diagnostic, Document, Pattern, Report, Result, Warnings, codes};
use draft::Draft;
use format::{GateResult, TerminalState};

pub(super) const INPUT: &str = "approval_summary";

/// Gives the artifact of a kind at a path that a summary links. The path has been checked to be one
/// that such an artifact may have. A file that is not there is a [`Document::refused`].
pub type LinkedFiles<'a> = &'a dyn Fn(ArtifactKind, &str) -> Result<Document>;

/// An approval summary, and what it is held to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SummaryInputs<'a> {
    /// The approval summary.
    pub summary: &'a Document,
    /// The commit under review.
    pub head: &'a CommitId,
    /// The base that the review must have covered the branch from. The summary may name another with
    /// the same merge base.
    pub base_ref: Option<&'a str>,
    /// The scope decision that it must link.
    pub expected_scope_decision_file: Option<&'a str>,
    /// The findings that it must link.
    pub expected_findings_file: Option<&'a str>,
    /// The configured pattern that the scope was decided under.
    pub configured_path_pattern: Option<Pattern>,
    /// The one version that the findings may have.
    pub findings_schema: Option<FindingsSchema>,
    /// What to do if the head is no longer checked out.
    pub warnings: Warnings,
}

impl<'a> SummaryInputs<'a> {
    /// A check with no further expectations.
    pub fn new(summary: &'a Document, head: &'a CommitId) -> Self {
        Self {
            summary,
            head,
            base_ref: None,
            expected_scope_decision_file: None,
            expected_findings_file: None,
            configured_path_pattern: None,
            findings_schema: None,
            warnings: Warnings::Report,
        }
    }
}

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

/// Checks an approval summary with its scope decision and findings, which `linked` gives.
///
/// A valid summary can still be blocking: gate on [`Approval::gate_result`].
pub fn validate_approval_summary(
    git: &dyn GitFacts,
    check: &SummaryInputs<'_>,
    linked: LinkedFiles<'_>,
) -> Result<Report<Approval>> {
    Faults::collect(check.warnings, |faults| {
        Ok(check.run(git, faults, linked)?.map(|review| review.approval))
    })
}

impl SummaryInputs<'_> {
    pub(super) fn run(
        &self,
        git: &dyn GitFacts,
        faults: &Faults,
        linked: LinkedFiles<'_>,
    ) -> Result<Option<Review>> {
        shared::require_head(git, self.head)?;
        let json = Json::strict(self.summary.open(INPUT, faults))?;
        let Some(draft) =
            json.as_ref().and_then(Json::root_object).and_then(|root| root.closed(Draft::read))
        else {
            return Ok(None);
        };
        shared::check_head(draft.head.as_ref(), self.head);
        let ranges = self.check_ranges(git, &draft)?;

        let findings_name = ArtifactKind::Findings.canonical_path(git, self.head)?;
        let scope_path = linked_path(
            draft.scope_file,
            ArtifactKind::ScopeDecision,
            self.expected_scope_decision_file,
            None,
        );
        let findings_path = linked_path(
            draft.findings_file,
            ArtifactKind::Findings,
            self.expected_findings_file,
            Some(&findings_name),
        );
        let scope = scope_path.map(|path| linked(ArtifactKind::ScopeDecision, path)).transpose()?;
        let findings =
            findings_path.map(|path| linked(ArtifactKind::Findings, path)).transpose()?;

        let reviewed = scope.as_ref().map(|scope| self.check_scope(git, faults, scope, &ranges));
        let reviewed = reviewed.transpose()?.flatten();
        let json = findings
            .as_ref()
            .map(|findings| Json::strict(findings.open(findings::INPUT, faults)))
            .transpose()?
            .flatten();
        let found = findings::Draft::read_for(self.head, json.as_ref(), self.findings_schema);
        outcome::check_version(&draft, &found);
        let counts = found.counts();
        scope.iter().for_each(|scope| shared::check_digest(draft.scope_digest.as_ref(), scope));
        findings
            .iter()
            .for_each(|findings| shared::check_digest(draft.findings_digest.as_ref(), findings));

        if faults.wants_warnings() {
            shared::not_checked_out(git, self.head, codes::STALE_APPROVAL)?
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

    fn check_ranges<'a>(&self, git: &dyn GitFacts, draft: &Draft<'a>) -> Result<SoundRanges<'a>> {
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
                && let Some(covered) = shared::resolve_range(git, full, self.head)?
            {
                let wanted = self
                    .base_ref
                    .map(|base| resolve_from_merge_base(git, base, self.head.as_str()))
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
            Some(selected) => shared::resolve_range(git, selected, self.head)?.and(Some(selected)),
            None => None,
        };
        Ok(sound)
    }

    fn check_scope(
        &self,
        git: &dyn GitFacts,
        faults: &Faults,
        scope: &Document,
        ranges: &SoundRanges<'_>,
    ) -> Result<Option<ReviewScope>> {
        let json = Json::strict(scope.open(scope::INPUT, faults))?;
        let decision = scope::draft::Draft::read(
            json.as_ref().and_then(Json::root_object),
            Surface::BranchReview,
        );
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
        let policy = ScopePolicy {
            configured_path_pattern: self.configured_path_pattern.clone(),
            ..ScopePolicy::default()
        };
        let rules = scope::Rules {
            git,
            faults,
            head: self.head,
            surface: SurfaceInputs::Branch { base_ref },
            policy: &policy,
        };
        rules.check(&decision, None)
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
