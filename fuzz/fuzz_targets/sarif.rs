//! SARIF and the other formats of findings, with a judge's reply and earlier comments.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::findings::OutputFormat::{Annotations, GithubReview, Gitlab, Rdjson, Sarif};
use reviewproof_core::findings::{CheckRequest, MergeDecisionsRequest};
use reviewproof_fuzz::{documents, given, shop, sound};

fuzz_target!(|input: &[u8]| {
    let ([findings, reply, posted], host) = (documents(input), shop().host());
    let mut request = MergeDecisionsRequest::new(CheckRequest::new(findings), given(reply));
    request.check.base = Some("main".into());
    request.check.posted.extend(given(posted));
    for output in [GithubReview, Gitlab, Annotations, Sarif, Rdjson] {
        request.check.output = Some(output);
        sound(&request, &host);
    }
});
