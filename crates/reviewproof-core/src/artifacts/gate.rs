//! The gate: is the checked-out commit approved?

use super::{
    ARTIFACT_FOLDER, Approval, ArtifactKind, GateResult, LinkedFiles, SummaryCheck, TerminalState,
};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts, resolve_commit};
use crate::text::{counted, listed};
use crate::{Diagnostic, Pattern, Report, Result, Warnings, codes};

/// What the gate looks at.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GateCheck<'a> {
    /// The names of the files in `.ephemeral/`.
    pub file_names: &'a [String],
    /// The base that the review must have covered the branch from.
    pub base_ref: Option<&'a str>,
    /// The configured pattern that the scope was decided under.
    pub configured_path_pattern: Option<Pattern>,
}

/// Finds the approval summary of the checked-out commit, and validates it with all that it links.
/// The report is valid only if the gate is passing.
pub fn check_gate(
    git: &dyn GitFacts,
    gate: &GateCheck<'_>,
    files: LinkedFiles<'_>,
) -> Result<Report<Approval>> {
    let check = |faults: &Faults| {
        let head = resolve_commit(git, "HEAD")?;
        let Some(path) = find_summary(git, faults, &head, gate.file_names)? else {
            return Ok(None);
        };
        let summary = files(ArtifactKind::ApprovalSummary, &path)?;
        let configured_path_pattern = gate.configured_path_pattern.clone();
        SummaryCheck {
            base_ref: gate.base_ref,
            configured_path_pattern,
            ..SummaryCheck::new(&summary, &head)
        }
        .run(git, faults, files)
    };
    Faults::collect_with_gate(Warnings::Ignore, check, |approval, faults| {
        if approval.gate_result != GateResult::Passing {
            faults.report(blocking(approval));
        }
    })
}

fn find_summary(
    git: &dyn GitFacts,
    faults: &Faults,
    head: &CommitId,
    names: &[String],
) -> Result<Option<String>> {
    let kind = ArtifactKind::ApprovalSummary;
    let canonical = kind.canonical_path(git, head)?;
    let paths = names.iter().map(|name| format!("{ARTIFACT_FOLDER}/{name}"));
    let mut summaries: Vec<_> = paths.filter(|path| kind.path_fault(path).is_none()).collect();
    if summaries.contains(&canonical) {
        return Ok(Some(canonical));
    }
    summaries.sort();
    let (of_head, of_others): (Vec<_>, Vec<_>) =
        summaries.into_iter().partition(|path| path.contains(head.as_str()));
    let (message, help) = match (of_head.is_empty(), of_others.is_empty()) {
        (false, _) => (
            format!(
                "the checked-out commit was reviewed under another branch's name: {}",
                listed(of_head)
            ),
            "check out that branch; in CI, check out the branch and not only its commit",
        ),
        (true, false) => (
            format!("the approval is stale: only other commits have one: {}", listed(of_others)),
            "review the checked-out commit",
        ),
        (true, true) => (
            "the checked-out commit has no approval summary".to_owned(),
            "review it, then run `reviewproof derive summary --write`",
        ),
    };
    faults.report(Diagnostic::new(codes::APPROVAL_MISSING, message).expected(canonical).help(help));
    Ok(None)
}

fn blocking(approval: &Approval) -> Diagnostic {
    let (counts, fault) =
        (approval.counts, |message| Diagnostic::new(codes::GATE_BLOCKING, message));
    if approval.terminal_state == TerminalState::Invalid {
        return fault("the review is marked as invalid".to_owned()).help("review the commit again");
    }
    let open = [
        (counts.blocker_count, "blocking finding"),
        (counts.incomplete_topical_count.unwrap_or(0), "unfinished topical review"),
    ];
    let open: Vec<_> = open
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| counted(count as usize, noun))
        .collect();
    fault(format!("the review is blocked by {}", open.join(" and ")))
        .help("mend what it found, commit, and review again")
}
