//! The review artifacts, and the replies of GitHub that they are derived from.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::artifacts::*;
use reviewproof_core::git::CommitId;
use reviewproof_core::git::fake::{BASE, HEAD};
use reviewproof_core::{Document, Input};
use reviewproof_fuzz::{documents, given, parts, shop, sound, sound_report};

const NO_FINDINGS: &str =
    r#"{"schema": "play-review/findings/v1", "findings": [], "carry_forward": []}"#;

fuzz_target!(|input: &[u8]| {
    let ([kind, findings, ..], [_, first, second, third]) = (parts::<4>(input), documents(input));
    let (host, head) = (&shop().host(), HEAD.parse::<CommitId>().unwrap());
    match kind {
        b"branch" => {
            sound(
                &ValidateScopeDecisionRequest::new(Surface::BranchReview, head, first.clone()),
                host,
            );
            let mut request = DerivePayloadRequest::new(ReviewEvent::Comment);
            (request.scope_decision, request.findings) = (Some(first), Some(second));
            request.review_body = Some(Input::bytes("Looks good."));
            sound(&request, host);
        }
        b"pull" => {
            let mut scope = ValidateScopeDecisionRequest::new(Surface::PrReview, head, first);
            (scope.base_ref, scope.provider_scope_evidence) = (Some(BASE.into()), Some(second));
            let (findings, body) = (Input::bytes(NO_FINDINGS), Input::bytes("Looks good."));
            sound(
                &CompareApprovedPayloadRequest::new(
                    scope,
                    findings,
                    body,
                    ReviewEvent::Comment,
                    third,
                ),
                host,
            );
        }
        b"summary" => {
            let mut request = ValidateApprovalSummaryRequest::new(head, first);
            (request.scope_decision, request.findings) = (Some(second), Some(third));
            sound(&request, host);
        }
        b"signals" => {
            drop(sound(&ValidateRiskSignalsRequest::new(head, first, "main...HEAD"), host))
        }
        b"threads" => drop(sound(&ValidatePriorThreadsRequest::new(head, first), host)),
        b"thread-reply" => {
            let mut request = DerivePriorThreadsRequest::new(first);
            request.overrides = given(second);
            sound(&request, host);
        }
        b"pull-reply" => drop(sound(&DeriveEvidenceRequest::new(first, second, third), host)),
        _ => drop(sound_report(validate_findings(&Document::new(findings), None))),
    }
});
