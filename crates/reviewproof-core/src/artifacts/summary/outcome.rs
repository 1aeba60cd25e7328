//! What a summary says of its findings.

use super::Approval;
use super::draft::{INCOMPLETE_COUNT, PartialSummary};
use super::format::{SummarySchema, TerminalState};
use crate::artifacts::FindingsSchema;
use crate::artifacts::findings::{FindingCounts, PartialFindings};
use crate::{Diagnostic, codes};

/// Holds the summary's version, and what only version 2 has, to the findings.
pub(super) fn check_version(draft: &PartialSummary<'_>, findings: &PartialFindings<'_>) {
    let Some((schema, version)) = draft.schema.zip(findings.schema) else { return };
    // Callers expect the fault in the document that has the earlier version.
    if schema.value == SummarySchema::V2 {
        let what = "the version that goes with a summary of version 2";
        version.must_be(FindingsSchema::V3, codes::INVALID_VALUE, what);
    } else {
        let what = "the version that goes with the linked findings";
        schema.must_be(SummarySchema::of(version.value), codes::INVALID_VALUE, what);
    }

    let state = findings.targeted.as_ref().and_then(|it| it.verification);
    if let Some((claimed, state)) = draft.verification.zip(state)
        && claimed.as_str() != Some(state.as_str())
    {
        let message = "`verification_state` is not that of the linked findings";
        let fault = Diagnostic::new(codes::VERIFICATION_STATE_MISMATCH, message).expected(state);
        let actual = claimed.as_str().unwrap_or(claimed.kind());
        claimed.report(fault.actual(actual).help("derive the summary again"));
    }
}

/// Holds the counts and the state to the findings.
pub(super) fn check(draft: &PartialSummary<'_>, counts: FindingCounts) -> Option<Approval> {
    let claims = [
        (draft.blockers, Some(counts.blocker_count)),
        (draft.nits, Some(counts.nit_count)),
        (draft.carried, Some(counts.carry_forward_count)),
        (draft.incomplete, counts.incomplete_topical_count),
    ];
    for (claimed, count) in claims.into_iter().filter_map(|(claimed, count)| claimed.zip(count)) {
        claimed.must_be(count, codes::COUNT_MISMATCH, "what the linked findings count for");
    }
    match (draft.node.get(INCOMPLETE_COUNT), counts.incomplete_topical_count) {
        (Some(claimed), None) => {
            let fault = Diagnostic::new(
                codes::UNKNOWN_KEY,
                format!("findings of version 1 give no `{INCOMPLETE_COUNT}`"),
            );
            claimed.report_key(fault.help("remove it"));
        }
        // A summary of version 2 has been told so.
        (None, Some(count)) if draft.schema.is_none_or(|it| it.value == SummarySchema::V1) => {
            let fault = Diagnostic::new(
                codes::MISSING_KEY,
                format!("findings of version 2 need `{INCOMPLETE_COUNT}`"),
            );
            draft.node.report_absent(INCOMPLETE_COUNT, fault.expected(count).help("add it"));
        }
        _ => {}
    }
    let state = draft.state?;
    if state.value != TerminalState::Invalid {
        state.must_be(
            TerminalState::of(&counts),
            codes::TERMINAL_STATE_MISMATCH,
            "the state that the findings give",
        );
    }
    Some(Approval { terminal_state: state.value, gate_result: state.value.gate_result(), counts })
}
