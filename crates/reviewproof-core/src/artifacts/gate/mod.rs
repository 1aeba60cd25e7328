//! The gate: is the checked-out commit approved?

mod blockers;
mod chain;
mod summaries;

use super::{Approval, GateResult, LinkedFiles, SummaryInputs, TerminalState};
use crate::faults::Faults;
use crate::git::{GitFacts, resolve_commit};
use crate::text::counted;
use crate::{Diagnostic, Pattern, Report, Result, Warnings, codes};
use chain::Chain;
use summaries::Summaries;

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
    /// Refuse, and not only warn, when a narrow review does not lead back to a full one through valid
    /// reviews, or when a blocker was dropped on the way.
    pub strict: bool,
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
        let summaries = Summaries::new(git, inputs.file_names, files);
        let found = summaries.of(&head, "the checked-out commit")?;
        let Ok(summary) = found.map_err(|fault| faults.report(*fault)) else { return Ok(None) };
        let configured_path_pattern = inputs.configured_path_pattern.as_ref();
        let latest = SummaryInputs {
            base_ref: inputs.base,
            configured_path_pattern: configured_path_pattern.cloned(),
            ..SummaryInputs::new(&summary, &head)
        };
        let Some(latest) = latest.run(git, faults, files)? else { return Ok(None) };
        if faults.count() == 0 && latest.approval.gate_result == GateResult::Passing {
            let chain =
                Chain { git, faults, summaries: &summaries, files, configured_path_pattern };
            match chain.check(&latest) {
                // A gate that takes earlier reviews on trust does not need to read them.
                Err(error) if !inputs.strict => {
                    faults.report(error.cause().clone().recoded(codes::EARLIER_REVIEW_INVALID));
                }
                checked => checked?,
            }
        }
        Ok(Some(latest.approval))
    };
    let warnings = if inputs.strict { Warnings::Deny } else { Warnings::Report };
    Faults::collect_with_gate(warnings, check, |approval, faults| {
        if approval.gate_result != GateResult::Passing {
            faults.report(blocking(approval));
        }
    })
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
