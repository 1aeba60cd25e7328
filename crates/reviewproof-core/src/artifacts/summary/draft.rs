//! The shape of an approval summary: as much of one as can be read.

use super::format::{SummarySchema, TerminalState};
use crate::artifacts::Surface;
use crate::git::CommitId;
use crate::json::{At, Node, Object};
use crate::{Diagnostic, Digest, codes};

pub(super) const INCOMPLETE_COUNT: &str = "incomplete_topical_count";
const VERIFICATION: &str = "verification_state";

pub(super) struct PartialSummary<'a> {
    pub(super) node: Node<'a>,
    pub(super) schema: Option<At<'a, SummarySchema>>,
    pub(super) head: Option<At<'a, CommitId>>,
    pub(super) base_ref: Option<At<'a, &'a str>>,
    pub(super) full_range: Option<At<'a, &'a str>>,
    pub(super) selected_range: Option<At<'a, &'a str>>,
    pub(super) scope_file: Option<At<'a, &'a str>>,
    pub(super) scope_digest: Option<At<'a, Digest>>,
    pub(super) findings_file: Option<At<'a, &'a str>>,
    pub(super) findings_digest: Option<At<'a, Digest>>,
    pub(super) state: Option<At<'a, TerminalState>>,
    pub(super) blockers: Option<At<'a, u64>>,
    pub(super) nits: Option<At<'a, u64>>,
    pub(super) carried: Option<At<'a, u64>>,
    pub(super) incomplete: Option<At<'a, u64>>,
    /// Any value but the findings' own is the same fault, so it is not read here.
    pub(super) verification: Option<Node<'a>>,
}

impl<'a> PartialSummary<'a> {
    pub(super) fn read(object: &mut Object<'a>) -> Self {
        if let Some(claim) = object.optional_member("gate_passed") {
            let fault = Diagnostic::new(
                codes::GATE_PASSED_FORBIDDEN,
                "a summary cannot say whether the gate passed",
            );
            claim.report_key(
                fault.help("remove `gate_passed`: the validator derives it from `terminal_state`"),
            );
        }
        let schema = object.required::<SummarySchema>("schema");
        object.literal("surface", Surface::BranchReview.as_str());
        let (incomplete, verification) = match schema.map(|schema| schema.value) {
            Some(SummarySchema::V1) => (object.optional(INCOMPLETE_COUNT), None),
            Some(SummarySchema::V2) => {
                (object.required(INCOMPLETE_COUNT), object.member(VERIFICATION))
            }
            None => (object.optional(INCOMPLETE_COUNT), object.optional_member(VERIFICATION)),
        };
        Self {
            node: object.node,
            schema,
            head: object.required("review_head_sha"),
            base_ref: object.filled("base_ref"),
            full_range: object.filled("full_range"),
            selected_range: object.filled("selected_range"),
            scope_file: object.filled("scope_decision_file"),
            scope_digest: object.required("scope_decision_sha256"),
            findings_file: object.filled("findings_file"),
            findings_digest: object.required("findings_sha256"),
            state: object.required("terminal_state"),
            blockers: object.required("blocker_count"),
            nits: object.required("nit_count"),
            carried: object.required("carry_forward_count"),
            incomplete,
            verification,
        }
    }
}
