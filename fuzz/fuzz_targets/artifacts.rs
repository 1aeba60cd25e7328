//! The review artifacts, and the replies of GitHub that they are derived from.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::artifacts::*;
use reviewproof_core::{Document, Warnings};
use reviewproof_fuzz::{Shop, documents, given, sound};

thread_local! {
    static POLICY: ScopePolicy = ScopePolicy::default();
}

fuzz_target!(|input: &[u8]| {
    let [kind, first, second, third] = documents(input);
    let (shop, policy) = (Shop::default(), POLICY.with(Clone::clone));
    let head = &shop.range.head;
    let scope = |surface| ScopeInputs::new(&first, head, surface, &policy);

    match kind.bytes().unwrap_or_default() {
        b"branch" => {
            let scope = scope(SurfaceInputs::Branch { base_ref: None });
            sound(validate_diff_anchors(&shop, &scope, &second, None, Warnings::Report));
            let body = Document::new("Looks good.");
            let review = ReviewDraft::new(&second, &body, ReviewEvent::Comment);
            sound(compare_approved_payload(&shop, &scope, &review, &third, Warnings::Report));
        }
        b"pull" => {
            let evidence = Document::from_file(
                format!(".ephemeral/topic-{head}-provider-scope-evidence.json"),
                second.bytes().unwrap_or_default(),
            );
            let base_ref = shop.range.base.as_str();
            let scope = scope(SurfaceInputs::PullRequest { base_ref, evidence: &evidence });
            sound(validate_scope_decision(&shop, &scope));
        }
        b"summary" => {
            let linked = |kind, path: &str| {
                let document = if kind == ArtifactKind::Findings { &third } else { &second };
                Ok(Document::from_file(path, document.bytes().unwrap_or_default()))
            };
            sound(validate_approval_summary(&shop, &SummaryInputs::new(&first, head), &linked));
        }
        b"signals" => drop(sound(validate_risk_signals(&shop, &first, head, "main...HEAD"))),
        b"threads" => drop(sound(validate_prior_threads(&shop, &first, head))),
        b"thread-reply" => {
            let mut sources = DerivePriorThreadsInputs::new(&first);
            sources.overrides = given(&second);
            sound(derive_prior_threads(&shop, head, &sources));
        }
        b"pull-reply" => {
            sound(derive_evidence(&shop, &ProviderReplies::new(&first, &second, &third)));
        }
        _ => drop(sound(validate_findings(&first, None))),
    }
});
