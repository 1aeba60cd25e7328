use super::scope::{C39, C41, C50, parts};
use super::*;

const DRAFT: &str = "\
**Complexity: 50/100** — Capability 2 (Risk 3, Uncertainty 0 — x); Volume 0 (Scope 0, Coupling 0, Verification 0) — Opus 5.5, high · plan: no
## Problem\np\n## Goal\ng\n## Approach\na\n## Acceptance criteria\n- c\n## Plain simple English\nplain\n
---\nCreated with LLM: Opus 5.5 | high | Harness: CI";

fn split(judgement: Value, children: Value) -> Value {
    let shop = Scratch::sample();
    call(
        &shop,
        "split",
        json!({"baseline": pin(&shop, json!({})), "judgement": judgement, "children": children}),
    )
}

#[test]
fn drafts_are_filed_and_then_the_parent_links_them() {
    let umbrella = || parts(&[C41, C50, C39, C41], json!({}));
    let (draft, duplicate) = (
        json!({"part": "Part 2", "title": "[C50] Two", "body": DRAFT}),
        json!({"part": "Part 4", "number": 2}),
    );

    let drafted = result(split(umbrella(), json!([draft, duplicate])));
    let argv = [
        "gh",
        "issue",
        "create",
        "--repo",
        "github.com/example/shop",
        "--title=[C50] Two",
        "--body-file",
        "-",
    ];
    assert_eq!(
        drafted,
        json!({"disposition": "umbrella", "commands": [{"step": "create", "argv": argv, "stdin": DRAFT}], "parent_section": null})
    );

    let filed = with(draft, json!({"number": 9}));
    let section =
        |judgement, children| result(split(judgement, children))["parent_section"].clone();
    assert_eq!(
        section(umbrella(), json!([filed, duplicate])),
        "## Parts\n\n- [ ] Part 1\n- [ ] #9 Part 2\n- [ ] Part 3\n- [ ] #2 Part 4\n"
    );
    assert_eq!(
        section(parts(&[C41, C50], json!({})), json!([filed])),
        "## Split off\n\n- #9 Part 2\n"
    );
    assert_eq!(
        section(parts(&[C41, C50], json!({"narrow": true})), Value::Null),
        "## Future\n\n- Part 2\n"
    );
}

#[test]
fn each_part_lives_in_exactly_one_issue() {
    let cases = [
        vec![("Part 2", 8)],
        vec![("Part 2", 8), ("Part 4", 8)],
        vec![("Part 2", 7), ("Part 4", 9)],
        vec![("Part 2", 8), ("Part 4", 9), ("Part 4", 10)],
        vec![("Part 2", 8), ("Part 4", 9), ("Part 1", 10)],
        vec![("Part 2", 8), ("Part 4", 9), ("Part 3", 10)],
    ];
    for children in cases {
        let children =
            children.iter().map(|(part, number)| json!({"part": part, "number": number})).collect();
        assert_eq!(
            codes(&split(parts(&[C41, C50, C39, C41], json!({})), children)),
            ["part-misplaced"]
        );
    }
}

#[test]
fn a_child_is_a_complete_issue() {
    let long = "word ".repeat(55);
    let cases = [
        ("[C41] Two", ("", ""), "child-incomplete"),
        ("[C50]", ("", ""), "child-incomplete"),
        ("[C50] a\0b", ("", ""), "child-incomplete"),
        ("[C50] a\nb", ("", ""), "child-incomplete"),
        ("[C50] Two", ("Risk 3", "Risk 2"), "child-incomplete"),
        ("[C50] Two", ("## Goal\ng", "## Goal"), "child-incomplete"),
        ("[C50] Two", ("Created", "Updated"), "child-incomplete"),
        ("[C50] Two", ("plain", &long), "too-many-words"),
    ];
    for (title, (from, to), code) in cases {
        let children = json!([{"part": "Part 2", "title": title, "body": DRAFT.replace(from, to)}]);
        assert_eq!(codes(&split(parts(&[C41, C50], json!({})), children)), [code], "{from}");
    }
}

#[test]
fn a_draft_is_filed_with_no_secret() {
    let draft = |secret: &str| DRAFT.replace("\np\n", &format!("\nIt logs {secret}\n"));
    let child = json!({"part": "Part 2", "title": "[C50] Two", "body": draft(crate::TOKEN)});
    let drafted = result(split(parts(&[C41, C50], json!({})), json!([child])));
    assert_eq!(drafted["commands"][0]["stdin"], draft("[secret-hidden]"));
}
