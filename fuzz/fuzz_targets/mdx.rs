//! An MDX page with fences, style findings about it, and a file of rules.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::Document;
use reviewproof_core::findings::{CheckOptions, OutputFormat, Stream, check};
use reviewproof_fuzz::{Shop, given, parts, sound};

fuzz_target!(|input: &[u8]| {
    let [page, findings, rules] = parts(input);
    let mut shop = Shop::default();
    shop.add("docs/page.mdx", page);
    let rules = Document::new(rules);
    let mut options = CheckOptions::default();
    options.stream = Some(Stream::Style);
    options.rules = given(&rules);
    options.briefs = true;
    options.output = Some(OutputFormat::GithubReview);
    sound(check(&shop.change(), &Document::new(findings), &options));
});
