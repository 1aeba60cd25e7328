//! The gate: is the checked-out commit approved?

use std::collections::BTreeSet;

use serde::Deserialize;

use super::{
    ARTIFACT_FOLDER, Approval, ArtifactKind, GateResult, LinkedFiles, SummaryInputs, TerminalState,
};
use crate::faults::Faults;
use crate::git::{CommitId, GitFacts, resolve_commit};
use crate::text::{counted, listed};
use crate::{Diagnostic, Document, Pattern, Report, Result, Warnings, codes};

/// What the gate looks at.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GateInputs<'a> {
    /// The names of the files in `.ephemeral/`.
    pub file_names: &'a [String],
    /// The base that the review must have covered the branch from.
    pub base: Option<&'a str>,
    /// The configured pattern that the scope was decided under.
    pub configured_path_pattern: Option<Pattern>,
}

/// Finds the approval summary of the checked-out commit, and validates it with all that it links.
/// The report is valid only if the gate is passing.
pub fn gate(
    git: &dyn GitFacts,
    inputs: &GateInputs<'_>,
    files: LinkedFiles<'_>,
) -> Result<Report<Approval>> {
    let check = |faults: &Faults| {
        let head = resolve_commit(git, "HEAD")?;
        let Some(summary) = find_summary(git, faults, &head, inputs.file_names, files)? else {
            return Ok(None);
        };
        let configured_path_pattern = inputs.configured_path_pattern.clone();
        SummaryInputs {
            base_ref: inputs.base,
            configured_path_pattern,
            ..SummaryInputs::new(&summary, &head)
        }
        .run(git, faults, files)
    };
    Faults::collect_with_gate(Warnings::Ignore, check, |approval, faults| {
        if approval.gate_result != GateResult::Passing {
            faults.report(blocking(approval));
        }
    })
}

/// What a summary says it is about. Nothing of it is trusted until the summary is validated.
#[derive(Deserialize)]
struct Subject {
    review_head_sha: String,
    findings_file: String,
}

impl Subject {
    fn of(summary: &Document) -> Option<Self> {
        let text = str::from_utf8(summary.bytes()?).ok()?;
        serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()
    }
}

/// The summary under the canonical name, or else the only one that is about this branch and head.
fn find_summary(
    git: &dyn GitFacts,
    faults: &Faults,
    head: &CommitId,
    names: &[String],
    files: LinkedFiles<'_>,
) -> Result<Option<Document>> {
    let kind = ArtifactKind::ApprovalSummary;
    let canonical = kind.canonical_path(git, head)?;
    let paths = names.iter().map(|name| format!("{ARTIFACT_FOLDER}/{name}"));
    let paths: BTreeSet<_> = paths.filter(|path| kind.path_fault(path).is_none()).collect();
    if paths.contains(&canonical) {
        return files(kind, &canonical).map(Some);
    }
    let findings = ArtifactKind::Findings.canonical_path(git, head)?;
    let (mut own, mut of_other_branches) = (Vec::new(), Vec::new());
    for path in &paths {
        let summary = files(kind, path)?;
        match Subject::of(&summary).filter(|subject| subject.review_head_sha == head.as_str()) {
            Some(subject) if subject.findings_file == findings => own.push((path, summary)),
            Some(_) => of_other_branches.push(path),
            None => {}
        }
    }
    let (message, help) = if own.len() == 1 {
        return Ok(own.pop().map(|(_, summary)| summary));
    } else if !own.is_empty() {
        let paths = listed(own.iter().map(|(path, _)| path));
        (format!("the checked-out commit has several approval summaries: {paths}"), "keep one")
    } else if !of_other_branches.is_empty() {
        (
            format!(
                "the checked-out commit was reviewed under another branch's name: {}",
                listed(of_other_branches)
            ),
            "check out that branch; in CI, check out the branch and not only its commit",
        )
    } else if !paths.is_empty() {
        (
            format!(
                "the approval is stale: no summary is about the checked-out commit, only {}",
                listed(&paths)
            ),
            "review it, then run `reviewproof derive summary --write`",
        )
    } else {
        (
            "the checked-out commit has no approval summary".to_owned(),
            "review it, then run `reviewproof derive summary --write`",
        )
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
