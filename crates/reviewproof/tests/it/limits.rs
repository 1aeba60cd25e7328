//! The table of limits, and each refusal under a cap on memory and CPU time.

use reviewproof::limits;
use reviewproof_testkit::{Scratch, git_command, run};
use serde_json::{Value, json};

use crate::bad_input::{RISK, capped, shop};

/// `64 << 20` or `2_000_000` of the source, and `64 MiB` or `2,000,000` of the manual.
fn amount(text: &str) -> usize {
    let text = text.replace(['_', ','], "").replace("KiB", "<< 10").replace("MiB", "<< 20");
    let (number, shift) = text.split_once(" << ").unwrap_or((&text, "0"));
    number.parse::<usize>().unwrap() << shift.parse::<u32>().unwrap()
}

#[test]
fn the_manual_has_every_limit_and_its_value() {
    let constant = |line: &'static str| {
        let (name, value) = line.strip_prefix("pub const ")?.split_once(": usize = ").unwrap();
        Some((name, amount(value.trim_end_matches(';'))))
    };
    let row = |line: &'static str| {
        let (name, rest) = line.strip_prefix("| `")?.split_once("` | ")?;
        Some((name, amount(rest.split_once(" | ")?.0)))
    };
    let source = include_str!("../../../reviewproof-core/src/limits.rs");
    let mut constants: Vec<_> = source.lines().filter_map(constant).collect();
    let mut rows: Vec<_> =
        include_str!("../../../../docs/limits.md").lines().filter_map(row).collect();
    constants.sort_unstable();
    rows.sort_unstable();

    assert!(constants.contains(&("DOCUMENT_BYTES", limits::DOCUMENT_BYTES)));
    assert_eq!(rows, constants);
}

#[track_caller]
fn assert_refused(shop: &Scratch, operation: &str, request: Value, code: &str, limit: usize) {
    let ran = capped(shop, &["call", operation], request.to_string().as_bytes());
    let fault = &ran.json()["diagnostics"][0];
    assert_eq!((ran.status != 0, &fault["code"]), (true, &json!(code)), "{fault}");
    let words = format!("{} {}", fault["message"], fault["expected"]);
    assert!(words.split([' ', '"']).any(|word| word == limit.to_string()), "{fault}");
    assert!(fault["help"].is_string() || fault["expected"].is_string(), "{fault}");
}

fn baseline(shop: &Scratch) -> Value {
    capped(shop, &["call", "issue-baseline"], br#"{"reference": "7"}"#).succeeded().json()
}

#[test]
fn documents() {
    let shop = shop();
    let file = std::fs::File::create(shop.path().join("long.json")).unwrap();
    file.set_len(1 << 40).unwrap();
    let values = format!("[{}0]", "0,".repeat(limits::JSON_VALUES));
    shop.write("values.json", values);
    shop.write("deep.json", "[".repeat(100_000));
    let cases = [
        ("long.json", limits::DOCUMENT_BYTES),
        ("values.json", limits::JSON_VALUES),
        ("deep.json", limits::JSON_DEPTH),
    ];
    for (path, limit) in cases {
        let request = json!({"findings": {"path": path}, "base": "main"});
        assert_refused(&shop, "check", request, "limit-exceeded", limit);
    }
}

#[test]
fn replies() {
    let shop = shop();
    let many = |count: usize, text: &str| text.repeat(count + 1);
    let cases = [
        (
            "findings",
            format!("findings:\n{}", many(limits::YAML_BYTES / 4, "- a\n")),
            limits::YAML_BYTES,
        ),
        ("findings", many(limits::REPLY_BLOCKS, "[]\nAgain:\n"), limits::REPLY_BLOCKS),
        ("findings", many(limits::FINDINGS, "{\"path\": \"a\"}\n"), limits::FINDINGS),
        ("findings", many(limits::REPLY_TEXT_BYTES, "a"), limits::REPLY_TEXT_BYTES),
        (
            "findings",
            json!({"findings": [], "log": many(limits::REPLY_TEXT_BYTES / 2, "a ")}).to_string(),
            limits::REPLY_TEXT_BYTES,
        ),
        (
            "findings",
            json!({"filePath": "a".repeat(1 << 20), "messages": vec![json!({}); 10_000]})
                .to_string(),
            limits::FINDING_PATH_BYTES,
        ),
        ("posted", format!("[{}0]", many(limits::JSON_VALUES, "0,")), limits::JSON_VALUES),
    ];
    for (field, text, limit) in cases {
        shop.write("input", text);
        let (mut request, file) =
            (json!({"findings": [], "base": "main"}), json!({"path": "input"}));
        request[field] = if field == "posted" { json!([file]) } else { file };
        assert_refused(&shop, "check", request, "limit-exceeded", limit);
    }
    let output =
        json!({"findings": many(limits::TOOL_LINES, "\n"), "from": "lines", "base": "main"});
    assert_refused(&shop, "check", output, "limit-exceeded", limits::TOOL_LINES);
    let patch = |name| format!("diff --git a/{name} b/{name}\nnew file mode 100644\n");
    let diff =
        json!({"findings": [], "diff": String::from_iter((0..=limits::DIFF_FILES).map(patch))});
    assert_refused(&shop, "check", diff, "limit-exceeded", limits::DIFF_FILES);
}

#[test]
fn the_text_of_an_issue() {
    let shop = shop();
    for (text, limit) in [("a", limits::PROSE_BYTES), ("a\n", limits::PROSE_LINES)] {
        let (half, whole) = (text.repeat(limit / 2 + 1), text.repeat(limit + 1));
        let issue = json!({"title": "Long", "updatedAt": "now", "body": half, "comments": [half]});
        let request = json!({"reference": "7", "issue": issue});
        assert_refused(&shop, "issue-baseline", request, "limit-exceeded", limit);
        let request = json!({"issue": whole, "base": "main"});
        assert_refused(&shop, "conform-plan", request, "limit-exceeded", limit);
    }
}

#[test]
fn a_pipe_that_never_ends() {
    let script = r#"ulimit -v 2000000; yes | "$0" check - --base main --format json"#;
    let ran = shop().run("sh", &["-c", script, crate::BINARY]);
    assert_eq!((ran.status, ran.codes()), (2, vec!["limit-exceeded".to_owned()]));
}

#[test]
fn patterns_and_searches() {
    let shop = shop();
    shop.commit(&[("many.txt", &"a\n".repeat(limits::SEARCH_HITS + 1))]);
    shop.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    let baseline = baseline(&shop);
    let cases = [
        ("a".repeat(limits::PATTERN_BYTES + 1), "unusable-search", limits::PATTERN_BYTES),
        ("((a{250}){250}){250}".to_owned(), "unusable-search", limits::COMPILED_PATTERN_BYTES),
        ("a".to_owned(), "limit-exceeded", limits::SEARCH_HITS),
    ];
    for (pattern, code, limit) in cases {
        let request = json!({"baseline": baseline, "patterns": [pattern], "syntax": "extended"});
        assert_refused(&shop, "issue-trace", request, code, limit);
    }
}

#[test]
fn parts_of_an_issue() {
    let shop = shop();
    let grades = json!({"scope": 1, "coupling": 1, "risk": 1, "uncertainty": 1, "verification": 1});
    let part = |index| json!({"title": format!("{index}"), "grades": grades, "ships_alone": true});
    let parts: Vec<_> = (0..=limits::ISSUE_PARTS).map(part).collect();
    let scope = json!({"reason": "It is large", "changed_lines": 501, "parts": parts});
    let request = json!({"baseline": baseline(&shop), "judgement": {"scope": scope}});
    assert_refused(&shop, "issue-split", request, "invalid-value", limits::ISSUE_PARTS);
}

#[test]
fn evidence_and_hints_of_a_risk() {
    let shop = shop();
    shop.write("tall.txt", "a\n".repeat(limits::SNIPPET_LINES + 1));
    shop.write("wide.txt", "a".repeat(limits::SNIPPET_BYTES + 1));
    let many = vec!["tall.txt:1"; limits::RISK_EVIDENCE + 1];
    let cases = [
        (json!(many), "limit-exceeded", limits::RISK_EVIDENCE),
        (json!(["tall.txt:1-21"]), "evidence-too-long", limits::SNIPPET_LINES),
        (json!(["wide.txt:1"]), "evidence-too-long", limits::SNIPPET_BYTES),
    ];
    for (evidence, code, limit) in cases {
        let verdict =
            json!({"risk_id": RISK, "verdict": "pass", "rationale": "Yes.", "evidence": evidence});
        assert_refused(&shop, "assess-record", json!({"verdict": verdict}), code, limit);
    }
    let terms: Vec<_> = (0..=limits::SEARCH_TERMS).map(|index| format!("term{index}")).collect();
    let request = json!({"risk_id": RISK, "terms": terms});
    assert_refused(&shop, "assess-locate", request, "limit-exceeded", limits::SEARCH_TERMS);
}

fn git_with_input(shop: &Scratch, args: &[&str], input: &str) -> String {
    run(git_command(shop.path()).args(args), input.as_bytes()).succeeded().text().trim().to_owned()
}

/// The range from `main` to a commit of `tree`.
fn range_to(shop: &Scratch, tree: &str) -> Value {
    json!({"range": format!("main..{}", shop.git(&["commit-tree", "-m", "Grow", tree]))})
}

#[test]
fn commits() {
    let shop = shop();
    let blob = shop.git(&["rev-parse", "main:README.md"]);
    let tree_of = |count: usize, kind: &str, id: &str| {
        let entries: String = (0..count).map(|name| format!("{kind} {id}\t{name}\n")).collect();
        git_with_input(&shop, &["mktree"], &entries)
    };
    let wide =
        tree_of(limits::FILES / 1000 + 1, "40000 tree", &tree_of(1000, "100644 blob", &blob));
    assert_refused(&shop, "diff", range_to(&shop, &wide), "limit-exceeded", limits::FILES);

    let path = "a/".repeat(limits::TREE_DEPTH + 1);
    shop.git(&["update-index", "--add", "--cacheinfo", &format!("100644,{blob},{path}file")]);
    let deep = shop.git(&["write-tree"]);
    assert_refused(&shop, "diff", range_to(&shop, &deep), "limit-exceeded", limits::TREE_DEPTH);
}

/// The object only says that it is large, which is all that is read of it.
#[test]
fn a_file_of_a_commit() {
    let shop = shop();
    let header = format!("blob {}\0{}", limits::BLOB_BYTES + 1, "a".repeat(1000));
    let zlib_stored_block = [0x78, 0x01, 0x00, 0xff, 0xff, 0x00, 0x00];
    let id = shop.git(&["rev-parse", "HEAD:src/tax.js"]);
    let object = format!(".git/objects/{}/{}", &id[..2], &id[2..]);
    std::fs::remove_file(shop.path().join(&object)).unwrap();
    shop.write(&object, [&zlib_stored_block, header.as_bytes()].concat());

    let findings = json!([{"path": "src/tax.js", "quote": "a", "message": "Why?"}]);
    let request = json!({"findings": findings, "base": "main"});
    assert_refused(&shop, "check", request, "limit-exceeded", limits::BLOB_BYTES);
}
