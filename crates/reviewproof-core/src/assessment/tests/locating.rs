use super::*;

#[test]
fn hints_lead_to_files_and_to_the_best_lines() {
    let memory = Memory::with(ASSESSMENT);
    memory.write("src/redeem.rs", "use İ::limits;\r\n\r\n\troute.with(RateLimiter::new(5));\r\n");
    memory.write("src/other.rs", "let rate = 1;\n");
    memory.write("src/keys.rs", "let password = \"swordfish\"; // THROTTLE\n");
    memory.write("a.bin", "\0rate limit");

    let report = memory.locate(GUESSING, &["throttle".into()]);

    let line = |path, line, text| json!({"path": path, "line": line, "text": text});
    let expected = json!([
        {"hint": "`src/cards/generate.rs`", "files": ["src/cards/generate.rs"], "matches": [], "omitted": 0},
        {"hint": "rate limiting on the redeem route", "files": [], "omitted": 0, "matches": [
            line("src/redeem.rs", 3, "route.with(RateLimiter::new(5));"),
            line("src/redeem.rs", 1, "use İ::limits;"),
        ]},
        {"hint": "throttle", "files": [], "omitted": 0, "matches": [
            line("src/keys.rs", 1, "let password = \"[secret-hidden]\"; // THROTTLE"),
        ]},
    ]);
    let found = result(&report);
    assert_eq!(found["searches"], expected);
    assert_eq!((&found["files_read"], &found["grep_calls"]), (&json!(5), &json!(3)));
}

#[test]
fn without_hints_the_title_is_searched_and_the_rest_is_counted() {
    let memory = Memory::with(ASSESSMENT);
    (0..30).for_each(|file| memory.write(&format!("{file}.rs"), "drain(card);\n".repeat(5)));

    let found = memory.locate(DRAINING, &[]).result.unwrap();

    assert_eq!((found.searches[0].matches.len(), found.searches[0].omitted), (20, 130));
    assert_eq!(codes_of(&memory.locate("other", &[])), ["unknown-risk"]);
    let many = vec!["a".to_owned(); 300];
    assert_eq!(codes_of(&memory.locate(DRAINING, &many)), ["limit-exceeded"]);
}

#[test]
fn source_comes_before_documentation_and_a_bundle_is_passed_over() {
    let memory = Memory::with(ASSESSMENT);
    memory.write("README.md", "Draining a card twice is refused. ".repeat(100));
    memory.write("app.min.js", "drain(card);");
    memory.write("dist/app.js", "drain(card,twice);".repeat(100));
    memory.write("src/store.rs", "drain(card);\n");

    let found = memory.locate(DRAINING, &[]).result.unwrap();

    let paths = found.searches[0].matches.iter().map(|it| &*it.path);
    assert_eq!(Vec::from_iter(paths), ["src/store.rs", "README.md"]);
}
