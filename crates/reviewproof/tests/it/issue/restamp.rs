use super::*;

const C12: [u8; 5] = [3, 1, 1, 0, 2];
const C56: [u8; 5] = [0, 3, 1, 0, 0];
const C83: [u8; 5] = [2, 1, 4, 2, 1];
const SIGNATURE: &str = "Validated with LLM: Opus 5.5 | high | Harness: CI";

/// The request that restamps `issue` to `grades`.
fn request(shop: &Scratch, issue: &Value, grades: [u8; 5]) -> Value {
    let baseline = pin(shop, json!({}));
    let verdict =
        result(decide(shop, &baseline, issue, json!({"axes": axes(grades), "driver": "why"})));
    signed(
        json!({"baseline": baseline, "verdict": verdict["markdown"], "issue": issue, "current": issue}),
    )
}

/// The new title and body, which a second run must leave as they are.
fn restamped(shop: &Scratch, request: Value) -> (String, String) {
    let edit = result(call(shop, "restamp", request.clone()));
    let (title, body) = (edit["title"].as_str().unwrap(), edit["body"].as_str().unwrap());
    let argv = json!([
        "gh",
        "issue",
        "edit",
        "7",
        "--repo",
        "github.com/example/shop",
        format!("--title={title}"),
        "--body-file",
        "-"
    ]);
    assert_eq!(edit["command"], json!({"step": "edit", "argv": argv, "stdin": body}));

    let saved = snapshot(title, body);
    for again in
        [json!({"current": saved}), json!({"issue": saved, "current": saved, "body": null})]
    {
        assert_eq!(
            result(call(shop, "restamp", with(request.clone(), again))),
            with(edit.clone(), json!({"command": null}))
        );
    }
    (title.to_owned(), body.to_owned())
}

#[test]
fn only_the_stamps_change() {
    let shop = Scratch::sample();
    let body = |line: &str, [model, plan]: [&str; 2], footer: &str| {
        format!(
            "{line}\r\n\r\n## Problem  \r\nÉ\t\r\n---\r\n```\r\n## Execution\r\n- **Build model:** Opus 5.5\r\n```\r\n## Execution\r\n\
             - **{plan} — it is risky\r\n- **Depends on:** #4\r\n-  **Build model**: `{model}`\r\n- **Effort:** high\r\n\r\n\
             ---\r\nLLM: old{footer}\r\nhttps://example.com/run"
        )
    };
    let old = body(
        "**Complexity: 83/100** - Capability 3 (Risk 4 — refunds); Volume 8 - Opus 5, xhigh · fableplan: yes",
        ["Opus 5", "fableplan first:** Yes"],
        "",
    );
    let line = "**Complexity: 12/100** — Capability 0 (Risk 1, Uncertainty 0 — why); Volume 12 (Scope 3, Coupling 1, Verification 2) — Sonnet 5.5, high · plan: no";
    let new = body(line, ["Sonnet 5.5", "plan first:** No"], &format!("\r\n{SIGNATURE}"));

    let found = restamped(&shop, request(&shop, &snapshot("[C83]  --web $(x)", &old), C12));
    assert_eq!(found, ("[C12]  --web $(x)".to_owned(), new));
}

#[test]
fn a_rise_lowers_nothing_and_a_fall_lowers_only_defaults() {
    let shop = Scratch::sample();
    let block = |[model, effort, plan]: [&str; 3]| {
        format!("- **Build model:** {model}\n- **Effort:** {effort}\n- **plan first:** {plan}\n")
    };
    let cases = [
        ("[C12] x", C83, ["Sonnet 5.5", "medium", "No"], ["Opus 5.5", "high", "Yes"]),
        ("[C12] x", C56, ["Haiku 4.5", "xhigh", "Yes"], ["Opus 5.5", "xhigh", "Yes"]),
        ("x", C12, ["Opus 5", "low", "Yes"], ["Opus 5", "high", "Yes"]),
        ("[C12] x", C83, ["Fable 5.1", "low", "No (small)"], ["Fable 5.1", "low", "Yes (small)"]),
        ("x", C83, ["Sol (Codex CLI, s)", "low", "No"], ["Sol (Codex CLI, s)", "low", "Yes"]),
        ("[C83] x", C12, ["Opus 5.5", "xhigh", "Yes"], ["Sonnet 5.5", "xhigh", "No"]),
        ("[C83] x", C12, ["Grok (Cursor CLI)", "high", "Yes"], ["Grok (Cursor CLI)", "high", "No"]),
        ("[C65] x", C12, ["Fable 5.1", "high", "Yes"], ["Fable 5.1", "high", "Yes"]),
        ("[C20] x", C12, ["Opus 5.5", "high", "No"], ["Opus 5.5", "high", "No"]),
        ("[C99] x", C83, ["Sonnet 5.5", "low", "No"], ["Sonnet 5.5", "low", "No"]),
    ];
    for (title, grades, before, after) in cases {
        let issue = snapshot(title, &format!("## Execution\n{}", block(before)));
        let (_, body) = restamped(&shop, request(&shop, &issue, grades));
        assert!(
            body.ends_with(&format!("\n\n## Execution\n{}\n---\n{SIGNATURE}\n", block(after))),
            "{title}: {body}"
        );
    }
    let (title, body) =
        restamped(&shop, request(&shop, &snapshot("x", "## Execution\n- **Effort:** high"), C83));
    assert_eq!(title, "[C83] x");
    assert!(
        body.starts_with("**Complexity: 83/100**")
            && body.contains("high\n- **plan first:** Yes\n\n---"),
        "{body}"
    );
}

#[test]
fn only_a_prose_edit_adds_the_plain_english_section() {
    let shop = Scratch::sample();
    let request = request(&shop, &issue(), C56);
    assert!(!restamped(&shop, request.clone()).1.contains("Plain"));

    let (title, body) = restamped(
        &shop,
        with(request, json!({"title": "New", "body": "## Problem\nNew.\n\n## Execution\n"})),
    );
    assert_eq!(title, "[C56] New");
    assert!(
        body.contains("New.\n\n## Plain simple English\n\nTotals count each item.\n\n## Execution"),
        "{body}"
    );
}

#[test]
fn a_stale_issue_or_an_unsupported_fall_is_refused() {
    let shop = Scratch::sample();
    let request = request(&shop, &issue(), C12);
    let restamp = |changes| call(&shop, "restamp", with(request.clone(), changes));
    let commented = with(issue(), json!({"updatedAt": "2026-01-03T00:00:00Z"}));

    assert_eq!(restamp(json!({"current": commented}))["ok"], true);
    for key in ["title", "body"] {
        let report = restamp(json!({"current": with(commented.clone(), json!({key: "Edited"}))}));
        assert_eq!((codes(&report), &report["result"]), (vec!["issue-changed"], &Value::Null));
    }
    let unsupported = request["verdict"].as_str().unwrap().replace("- Differs: Risk 2 → 1\n", "");
    assert_eq!(codes(&restamp(json!({"verdict": unsupported}))), ["verdict-contradiction"]);
    assert_eq!(
        codes(&restamp(json!({"verdict": "**#7: Validation blocked** — x"}))),
        ["verdict-contradiction"]
    );
}

#[test]
fn an_edit_that_would_lose_the_text_or_hit_another_issue_is_refused() {
    let shop = Scratch::sample();
    let request = request(&shop, &issue(), C56);
    let url = |page: &str| with(issue(), json!({"url": format!("https://github.com/{page}")}));
    let cases: [(_, &[&str]); 8] = [
        (json!({"body": " \n"}), &["empty-text"]),
        (json!({"title": ""}), &["invalid-argument"]),
        (json!({"title": "[C56] "}), &["invalid-argument"]),
        (json!({"title": "a\nb"}), &["invalid-argument"]),
        (json!({"issue": with(issue(), json!({"number": 99}))}), &["invalid-value"]),
        (json!({"current": url("example/shop/issues/99")}), &["invalid-value"]),
        (json!({"current": url("example/other/issues/7")}), &["invalid-value"]),
        (json!({"current": with(url("Example/shop/issues/7"), json!({"number": 7}))}), &[]),
    ];
    for (changes, expected) in cases {
        let report = call(&shop, "restamp", with(request.clone(), changes.clone()));
        assert_eq!(codes(&report), expected, "{changes}");
    }
    let other = decide(&shop, &request["baseline"], &url("example/shop/issues/99"), json!({}));
    assert_eq!(codes(&other), ["validation-blocked", "lookup-failed"]);
}

#[test]
fn an_execution_field_is_read_in_any_form_or_reported() {
    let shop = Scratch::sample();
    let route = |issue: &Value| call(&shop, "route", json!({"issue": issue}));
    let blocks = [
        "- Build model: Fable 5.1\n- plan first: No\n",
        "**Build model:** Fable 5.1\n**plan first: No**\n",
        "- `Build model` — Fable 5.1\n- *plan first*: No\n",
        "| Key | Value |\n|---|---|\n| Build model | Fable 5.1 |\n| plan first | No |\n",
    ];
    for block in blocks {
        let issue = snapshot("[C12] x", &format!("## Execution\n{block}"));
        assert_eq!(result(route(&issue))["build"]["model"], "Fable 5.1", "{block}");
        let (_, body) = restamped(&shop, request(&shop, &issue, C83));
        assert!(body.contains(&format!("{}\n---", block.replace("No", "Yes"))), "{body}");
    }
    for block in
        ["- plan first No", "- Stages\n  - plan first: No", "| plan first |\n|---|\n| No |"]
    {
        let issue = snapshot("[C12] x", &format!("## Execution\n{block}"));
        let restamp = call(&shop, "restamp", request(&shop, &issue, C83));
        assert_eq!([codes(&route(&issue)), codes(&restamp)], [["invalid-stamp"]; 2], "{block}");
    }
}

#[test]
fn an_old_rationale_line_is_replaced_however_it_is_punctuated() {
    let shop = Scratch::sample();
    let stamp = |line: &str| {
        let issue = snapshot("[C45] x", &format!("{line}\n\n## Problem\nx"));
        restamped(&shop, request(&shop, &issue, C56))
    };
    let expected = stamp("**Complexity: 45/100** — scope: large");
    for line in [
        "**Complexity: 45/100** (scope: large; risk: medium)",
        "**Complexity: 45/100**: scope: large",
        "**Complexity: ~45/100** — scope: large",
    ] {
        assert_eq!(stamp(line), expected, "{line}");
    }
}

#[test]
fn a_longer_name_is_not_an_execution_field() {
    let shop = Scratch::sample();
    let cases: [(_, &[&str]); 9] = [
        ("- **Effort estimate:** 2 days", &[]),
        ("- Effort Estimate — high", &[]),
        ("- PR reviewers: alice", &[]),
        ("1. Build models for the cart", &[]),
        ("- Effort high", &["invalid-stamp"]),
        ("- Effort - high", &["invalid-stamp"]),
        ("- Build model Fable 5.1", &["invalid-stamp"]),
        ("- **Build model (first try):** Fable 5.1", &["invalid-stamp"]),
        ("- PR review `@claude fable review`", &["invalid-stamp"]),
    ];
    for (item, expected) in cases {
        let issue = snapshot("[C12] x", &format!("## Execution\n{item}"));
        assert_eq!(codes(&call(&shop, "route", json!({"issue": issue}))), expected, "{item}");
    }
}
