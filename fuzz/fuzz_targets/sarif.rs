//! SARIF and the other formats of findings, with a judge's reply and earlier comments.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::findings::OutputFormat::{Annotations, GithubReview, Gitlab, Rdjson, Sarif};
use reviewproof_core::findings::{CheckOptions, merge_decisions};
use reviewproof_fuzz::{Shop, documents, given, sound};

fuzz_target!(|input: &[u8]| {
    let [findings, reply, posted] = documents(input);
    let shop = Shop::default();
    let mut options = CheckOptions::default();
    options.root = Some("/shop");
    options.posted = given(&posted).map(std::slice::from_ref).unwrap_or_default();
    for output in [GithubReview, Gitlab, Annotations, Sarif, Rdjson] {
        options.output = Some(output);
        sound(merge_decisions(&shop.change(), &findings, &options, given(&reply)));
    }
});
