//! What Git and the policy say about a scope. Validation compares with this, and derivation prints it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::ScopePolicy;
use super::format::{EscalationReason, ScopeMode, ScopeReasonCode, Surface};
use crate::git::{CommitId, CommitRange, FileChange, GitFacts, Renames, revision};
use crate::text::{counted, quoted};
use crate::{Pattern, Result};

/// A range as the artifact writes it, with its commits and files.
#[derive(Clone)]
pub(in crate::artifacts) struct ScopeRange {
    pub(in crate::artifacts) text: String,
    pub(in crate::artifacts) commits: CommitRange,
    renames: Renames,
}

impl ScopeRange {
    pub(in crate::artifacts) fn new(text: String, commits: CommitRange, surface: Surface) -> Self {
        // A branch's producer lists files with the user's own Git; a pull request's must be canonical.
        let renames =
            if surface == Surface::BranchReview { Renames::Configured } else { Renames::Canonical };
        Self { text, commits, renames }
    }

    pub(in crate::artifacts) fn files(&self, git: &dyn GitFacts) -> Result<Arc<[FileChange]>> {
        git.changed_files(&self.commits, self.renames)
    }
}

pub(in crate::artifacts) struct Mechanics {
    pub(in crate::artifacts) mode: ScopeMode,
    /// The range since the last review, if that commit is usable.
    pub(in crate::artifacts) narrow: Option<ScopeRange>,
    /// The mechanical reasons that hold, in their order, each with its grounds in words.
    pub(in crate::artifacts) reasons: Vec<(EscalationReason, String)>,
}

impl Mechanics {
    pub(in crate::artifacts) fn of(
        git: &dyn GitFacts,
        surface: Surface,
        head: &CommitId,
        last_reviewed: Option<&CommitId>,
        policy: &ScopePolicy,
    ) -> Result<Self> {
        let only = |mode, reason, grounds| {
            Ok(Self { mode, narrow: None, reasons: vec![(reason, grounds)] })
        };
        let Some(last) = last_reviewed else {
            return only(
                ScopeMode::Initial,
                EscalationReason::NotFollowup,
                "this is the first review".to_owned(),
            );
        };
        if !revision::is_ancestor(git, last, head)? {
            let grounds = format!("the last-reviewed commit `{last}` is not in the head's history");
            return only(ScopeMode::FollowUp, EscalationReason::LastReviewedUnusable, grounds);
        }
        let narrow = ScopeRange::new(
            format!("{last}..HEAD"),
            CommitRange { base: last.clone(), head: head.clone() },
            surface,
        );
        let files = narrow.files(git)?;
        let too_many = (files.len() as u64 > policy.max_narrow_changed_files).then(|| {
            format!(
                "{} changed since the last review, more than {}",
                counted(files.len(), "file"),
                policy.max_narrow_changed_files
            )
        });
        let matching = |pattern: Option<&Pattern>, kind: &str| {
            let pattern = pattern?;
            let file = files.iter().find(|file| pattern.is_match(&file.path))?;
            Some(format!("the {kind} path {} changed since the last review", quoted(&file.path)))
        };
        let reasons = [
            (EscalationReason::FileCount, too_many),
            (
                EscalationReason::GovernancePath,
                matching(Some(&policy.governed_path_pattern), "governed"),
            ),
            (
                EscalationReason::ConfiguredPath,
                matching(policy.configured_path_pattern.as_ref(), "configured"),
            ),
        ];
        let reasons =
            reasons.into_iter().filter_map(|(reason, grounds)| Some((reason, grounds?))).collect();
        Ok(Self { mode: ScopeMode::FollowUp, narrow: Some(narrow), reasons })
    }

    pub(in crate::artifacts) fn reasons(&self) -> impl Iterator<Item = EscalationReason> {
        self.reasons.iter().map(|(reason, _)| *reason)
    }

    /// The value of `mechanical_escalation_reason`.
    pub(in crate::artifacts) fn joined_reasons(&self) -> String {
        self.reasons().map(EscalationReason::as_str).collect::<Vec<_>>().join(",")
    }
}

pub(in crate::artifacts) fn reason_codes(
    reasons: impl Iterator<Item = EscalationReason>,
) -> BTreeSet<ScopeReasonCode> {
    let codes: BTreeSet<_> = reasons.map(EscalationReason::code).collect();
    if codes.is_empty() { [ScopeReasonCode::NarrowAllowed].into() } else { codes }
}

pub(in crate::artifacts) fn language_hints(files: &[FileChange]) -> BTreeSet<String> {
    let is_hint = |ending: &&str| {
        !ending.is_empty()
            && ending.bytes().all(|b| b.is_ascii_alphanumeric() || b"_+-".contains(&b))
    };
    let endings: BTreeSet<_> = files
        .iter()
        .filter_map(|file| Some(file.path.rsplit_once('.')?.1))
        .filter(is_hint)
        .collect();
    endings.into_iter().map(str::to_ascii_lowercase).collect()
}
