//! An issue, its spec and its trace, and a judgement of a change against them.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::conformance::{ConformPlanRequest, ConformVerdictRequest};
use reviewproof_fuzz::{documents, given, shop, sound};

fuzz_target!(|input: &[u8]| {
    let ([issue, spec, trace, judgement], host) = (documents(input), shop().host());
    let mut plan = ConformPlanRequest::new(issue);
    (plan.base, plan.spec, plan.trace) = (Some("main".into()), given(spec), given(trace));
    sound(&plan, &host);
    if let Some(judgement) = given(judgement) {
        sound(&ConformVerdictRequest::new(plan, judgement), &host);
    }
});
