//! What a brief has beyond the lines of its finding.

use super::*;
use crate::TOKEN;

#[test]
fn a_brief_has_the_definitions_and_the_nearest_uses_of_its_names() {
    let tax = format!(
        "// rate() is below.\nexport function rate(region) {{\n  return get(region, '{TOKEN}');\n}}\nlog('rate');\n"
    );
    let uses = "/*\nrate(1)\n*/\nconst a = rate(2);\nrates(3);\n";
    let others = [
        ("src/tax.js", &*tax),
        ("src/bill.ts", uses),
        ("lib/far.js", "function f() {\n  const rate = 1;\n}\n"),
        ("src/tax.test.js", "rate(4);\nrate(5);\nrate(6);\n"),
        ("src/tax.py", "def rate():\n    pass\n"),
    ];
    let repo = change(&others, &[("src/a.js", "total = sum * rate(home);\n")]);
    let findings =
        json!([{"path": "src/a.js", "quote": "rate(home)", "evidence": "It may be `undefined`."}]);

    let names = decisions(&repo, "--briefs", &findings)[0]["brief"]["names"].take();

    let definition =
        "2: export function rate(region) {\n3:   return get(region, '[secret-hidden]');\n4: }\n";
    let expected = json!([{
        "name": "rate",
        "definitions": [{"path": "src/tax.js", "text": definition}],
        "uses": [
            {"path": "src/bill.ts", "text": "4: const a = rate(2);\n"},
            {"path": "src/tax.test.js", "text": "1: rate(4);\n"},
            {"path": "src/tax.test.js", "text": "2: rate(5);\n"},
        ],
    }]);
    assert_eq!(names, expected);

    repo.commit(&[("src/a.js", "total = sum * rate(home);\nfunction rate() {}\n")]);
    let names = decisions(&repo, "--briefs", &findings)[0]["brief"]["names"].take();
    assert_eq!(names[0]["definitions"], json!([]));
}

#[test]
fn its_names_stay_within_their_budget() {
    let body = format!("  call({});\n", "a, ".repeat(100)).repeat(20);
    let library = String::from_iter((0..8).map(|it| format!("function name{it}() {{\n{body}}}\n")));
    let repo = change(&[("lib.js", &library)], &[("a.js", "run();\n")]);
    let evidence = String::from_iter((0..8).map(|it| format!("`name{it}` ")));

    let brief =
        decisions(&repo, "--briefs", &json!([{"path": "a.js", "evidence": evidence}]))[0]["brief"]
            .take();

    let excerpts = list(&brief["names"]).iter().flat_map(|it| list(&it["definitions"]));
    let bytes: usize = excerpts.map(|it| text(&it["text"]).len()).sum();
    assert!((1..=reviewproof::limits::BRIEF_NAME_BYTES).contains(&bytes), "{bytes}");
}

#[test]
fn a_conventions_brief_has_the_description_and_the_base_s_template() {
    let template = ".github/pull_request_template.md";
    let repo = change(&[(template, "## Why\n")], &[(template, "Anything goes.\n")]);
    let findings =
        json!([{"id": "CV-1", "path": "pr", "evidence": "No reason."}, {"id": "F2", "path": "pr"}]);
    let texts = |flags: &str, input: &Value| {
        let decisions = decisions(&repo, &format!("--briefs {flags}"), input);
        json!(["/brief/pr_body", "/brief/pr_template"].map(|key| column(&decisions, key)))
    };

    let input = json!({"findings": findings, "prBody": format!("See a.js:3, with {TOKEN}."), "prTemplate": ""});
    assert_eq!(
        texts("", &input),
        json!([["See a.js:3, with [secret-hidden].", null], ["## Why\n", null]])
    );
    repo.write(".ephemeral/text", "Given.");
    let flags = "--pr-body .ephemeral/text --pr-template .ephemeral/text";
    assert_eq!(texts(flags, &input), json!([["Given.", null], ["Given.", null]]));
}
