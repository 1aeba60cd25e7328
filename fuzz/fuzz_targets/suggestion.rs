//! A choice of language, a file's code, a quotation of it and a replacement, for the lexer and the briefs.

#![no_main]

use libfuzzer_sys::fuzz_target;
use reviewproof_core::Input;
use reviewproof_core::findings::{CheckRequest, OutputFormat};
use reviewproof_fuzz::{parts, shop, sound};

const PATHS: [&str; 11] =
    ["a.cpp", "a.cs", "a.go", "a.js", "a.kt", "a.php", "a.py", "a.rb", "a.rs", "a.sh", "a.txt"];

fuzz_target!(|input: &[u8]| {
    let [choice, code, quote, replacement] = parts(input);
    let path = PATHS[usize::from(choice.first().copied().unwrap_or(0)) % PATHS.len()];
    let lines = code.split_inclusive(|byte| *byte == b'\n');
    let added = Vec::from_iter(lines.flat_map(|line| [b"+", line].concat()));
    let [quote, replacement] = [quote, replacement].map(String::from_utf8_lossy);
    let findings = serde_json::json!([
        {"path": path, "quote": quote, "replacement": replacement},
        {"path": path, "quote": quote, "body": format!("`{quote}`\n```suggestion\n{replacement}\n```")},
    ]);
    let mut check = CheckRequest::new(Input::from(findings));
    (check.base, check.briefs) = (Some("main".into()), true);
    check.output = Some(OutputFormat::GithubReview);
    sound(&check, &shop().with(path, &added).host());
});
