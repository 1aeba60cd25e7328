//! The rules on documents in memory, with a made-up history behind them.

use serde_json::json;

use super::*;
use crate::git::fake::{FakeRepo, HEAD};
use crate::{Input, MemoryHost};

/// The branch adds `src/tax.js`.
fn shop() -> MemoryHost {
    FakeRepo::new(&[("src/tax.js", "+tax();\n")]).host()
}

fn first_review() -> String {
    let mut request = DeriveScopeRequest::new(Surface::BranchReview, true);
    request.base = Some("main".into());
    derive_scope(&request, &shop()).unwrap().result.unwrap().text
}

#[test]
fn a_fault_of_shape_does_not_hide_one_of_fact() {
    let text = first_review().replace("tax.js", "vat.js").replace("\"initial\"", "1");
    let request = ValidateScopeDecisionRequest::new(
        Surface::BranchReview,
        HEAD.parse().unwrap(),
        Input::bytes(text),
    );

    let report = validate_scope_decision(&request, &shop()).unwrap();

    let faults =
        report.errors().map(|fault| (fault.code.as_str(), fault.pointer.as_deref(), fault.line));
    assert_eq!(
        faults.collect::<Vec<_>>(),
        [
            ("wrong-type", Some("/mode"), Some(4)),
            ("changed-files-mismatch", Some("/changed_files"), Some(15))
        ]
    );
}

#[test]
fn equal_findings_count_once_and_refuted_ones_not_at_all() {
    let finding = |critic| {
        json!({
            "path": "src/tax.js", "line": 1, "severity": "Blocking", "category": "Logic",
            "critic": critic, "anchor": "natural", "why": "", "recommendation": "", "body": "",
        })
    };
    let findings = json!({
        "schema": "play-review/findings/v2",
        "findings": [finding("VALID"), finding("DOWNGRADE")],
        "carry_forward": [finding("VALID"), finding("VALID"), finding("INVALID")],
        "incomplete_topical_routes": [],
    });
    let (host, mut request) = (shop(), DeriveSummaryRequest::new());
    (request.scope_decision, request.findings) =
        (Some(Input::bytes(first_review())), Some(findings.into()));
    request.write = true;
    let summary = Input::path(derive_summary(&request, &host).unwrap().result.unwrap().path);

    let request = ValidateApprovalSummaryRequest::new(HEAD.parse().unwrap(), summary);
    let report = validate_approval_summary(&request, &host);

    let counts = FindingCounts {
        blocker_count: 1,
        nit_count: 1,
        carry_forward_count: 2,
        incomplete_topical_count: Some(0),
    };
    let approval = Approval {
        terminal_state: TerminalState::Blocked,
        gate_result: GateResult::Blocking,
        counts,
    };
    assert_eq!(report.unwrap().result, Some(approval));
}
