//! An MDX page with fences, style findings about it, and a file of rules.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::findings::{CheckRequest, OutputFormat, Stream};
use reviewproof_fuzz::{documents, given, parts, shop, sound};

fuzz_target!(|input: &[u8]| {
    let ([page, ..], [_, findings, rules]) = (parts::<3>(input), documents(input));
    let lines = page.split_inclusive(|byte| *byte == b'\n');
    let added = Vec::from_iter(lines.flat_map(|line| [b"+", line].concat()));
    let mut check = CheckRequest::new(findings);
    (check.base, check.stream) = (Some("main".into()), Some(Stream::Style));
    (check.rules, check.briefs) = (given(rules), true);
    check.output = Some(OutputFormat::GithubReview);
    sound(&check, &shop().with("docs/page.mdx", &added).host());
});
