use super::*;

const REVIEW: &str = r#"I traced the issue.

Baseline: SHORT
Claims:
- ✅ The total ignores counts — src/cart.js:4 "sum += item.price"
Concerns:
- #4 touches the same function (src/cart.js:1-7)
Proposal:
- Goal: Totals count each item.
Axes:
- Scope 1 — one file
- Coupling 2 — the cart
- Risk 2 — totals change
- Uncertainty 1 — rounding
- Verification 1 — a fixture
**#7: Update issue description? No** · Complexity: 33/100 — Capability 1 (Risk 2, Uncertainty 1 — totals); Volume 8 (Scope 1, Coupling 2, Verification 1) · plan: no · Scope: OK
→ Reply "work on issue" to proceed, or "update issue" to edit.
"#;

const CLOSE: &str = r#"Claims:
- Refuted The total ignores prices — `src/cart.js:4`
- Verified Prices are summed — `src/cart.js:4`
Concerns:
- https://github.com/example/shop/pull/4 is open
**#7: Close issue? Yes — Completed** — both criteria hold
Baseline: SHORT
Issue updatedAt: 2026-01-02T10:00:00Z
Evidence:
- Totals sum prices — src/cart.js:4
- No `legacy` call is left — search `git grep -n 'let sum' "$BASE" -- src`; hits at BASE: src/cart.js: let sum = 0;
→ Recommend "close issue" to close it with the evidence above; or "work on issue" to build as-is.
"#;

/// Checks `verdict` as it is, and then with each replacement, which must give just those codes.
fn check_edits(verdict: &str, cases: &[(&str, &str, &[&str])]) {
    let shop = Scratch::sample();
    let (baseline, short) =
        (pin(&shop, linked_pulls(&shop)), shop.git(&["rev-parse", "--short", "main"]));
    for (from, to, expected) in [("SHORT", "SHORT", &[][..])].iter().chain(cases) {
        assert!(verdict.contains(from), "{from}");
        let verdict = verdict.replace(from, to).replace("SHORT", &short);
        let report = call(
            &shop,
            "check",
            json!({"baseline": baseline, "issue": issue(), "verdict": verdict}),
        );
        assert_eq!(codes(&report), *expected, "{from} -> {to}: {report:#}");
    }
}

#[test]
fn each_contradiction_in_a_review_is_reported() {
    let (layout, arithmetic, contradiction, off) =
        ("verdict-layout", "verdict-arithmetic", "verdict-contradiction", "verdict-off-baseline");
    check_edits(
        REVIEW,
        &[
            ("\n", "\r\n", &[]),
            ("33/100", "35/100", &[arithmetic]),
            ("Capability 1", "Capability 2", &[arithmetic]),
            ("Volume 8 (Scope 1", "Volume 9 (Scope 0", &[arithmetic, arithmetic]),
            ("plan: no", "plan: yes", &[contradiction, arithmetic]),
            ("Uncertainty 1", "Uncertainty 2", &[contradiction, contradiction]),
            ("a fixture", "a fixture\n- Differs: Risk 3 -> 2", &[contradiction]),
            ("each item.", "each item.\n- ❌ Two sections conflict", &[contradiction]),
            (
                "Proposal:",
                "Architecture:\n- Infeasible shared state\nProposal:",
                &[layout, contradiction],
            ),
            ("Scope: OK", "Scope: too large — narrow", &[contradiction]),
            ("? No**", "? Yes**", &[layout, contradiction]),
            ("to proceed, or", "to proceed or", &[contradiction]),
            ("✅", "Refuted", &["verdict-doubtful"]),
            ("✅", "❓", &[contradiction]),
            ("✅", "Probably", &[layout]),
            ("- Risk 2 — totals change\n", "", &[layout]),
            ("- Risk 2", "- Risk 7", &[layout]),
            ("Totals count each item.", &"word ".repeat(56), &["too-many-words"]),
            ("**#7: Update", "Update", &[layout]),
            ("I traced the issue.", "**#7: Validation blocked** — x", &[layout, layout, layout]),
            ("#7", "#8", &[off]),
            ("SHORT", "0000000", &[off]),
            ("Baseline: SHORT", "Baseline: SHORT\nTarget: next", &[off]),
            ("#4 touches", "#41 touches", &[off]),
            ("item.price", "item.count", &["quotation-absent"]),
            ("cart.js:1-7", "cart.js:1-70", &["cited-line-missing"]),
            ("src/cart.js:4 ", "", &["claim-uncited"]),
            ("one file", "Dockerfile:99", &["cited-file-missing"]),
            ("one file", "retries:99", &[]),
            ("one file", "src/cart.js:0", &["cited-line-missing"]),
            ("one file", "`git grep legacy` finds nothing", &[]),
            ("one file", "`git grep sum` finds nothing", &["search-hits-differ"]),
            ("SHORT", "origin/main @ SHORT", &[]),
            ("SHORT", "`release/20260101` (`SHORT`).", &[]),
            ("SHORT", "main", &[off]),
        ],
    );
}

#[test]
fn no_finding_is_dropped_for_its_layout() {
    let (end, read, refused) = ("\nConcerns:", &["verdict-doubtful"][..], &["verdict-layout"][..]);
    check_edits(
        REVIEW,
        &[
            (end, "\nRefuted: tax — src/cart.js:1\nConcerns:", read),
            (end, "\n\n**❌ Tax** — src/cart.js:1\n\nConcerns:", read),
            (end, "\n  - Refuted Tax — src/cart.js:1\nConcerns:", read),
            (end, "\n### Refuted: tax — src/cart.js:1\nConcerns:", read),
            (end, "\n\nThe tax claim is false.\nConcerns:", refused),
            (end, "\n> Refuted Tax — src/cart.js:1\nConcerns:", refused),
            (end, "\n\n| Status | Claim |\n|---|---|\n| Refuted | Tax |\n\nConcerns:", refused),
            (end, "\n```\n- Refuted Tax — src/cart.js:1\n```\nConcerns:", refused),
            ("I traced the issue.", "- Refuted Tax — src/cart.js:1", refused),
            (end, "\nand src/nope.js:1\nConcerns:", &["cited-file-missing"]),
            ("\nProposal:", "\n\nSee src/nope.js:1\nProposal:", &["cited-file-missing"]),
            ("each item.", "each item.\n  - Gaps No failure policy", &["verdict-contradiction"]),
            (
                end,
                "\n  ```js\n  verified = true\n  ```\n  as quoted\n\n---\n## More\nConcerns:",
                &[],
            ),
        ],
    );
}

#[test]
fn a_close_verdict_agrees_with_its_own_claims() {
    let (first, contradiction) = ("Verified Prices are summed", &["verdict-contradiction"][..]);
    check_edits(
        CLOSE,
        &[
            (first, "Refuted Prices are summed", &[]),
            (first, "Verified Totals sum prices", &[]),
            ("Refuted The total", "Verified The total", &["central-claim-holds"]),
            (first, "Refuted Totals sum prices", contradiction),
            (first, "Conditional totals sum prices.", contradiction),
            (
                "\nConcerns",
                "\n- Unverified Totals sum prices (not traced)\nConcerns",
                contradiction,
            ),
        ],
    );
    let invalid = CLOSE.replace("Completed", "Invalid").replace(first, "Refuted Totals sum prices");
    check_edits(
        &invalid,
        &[
            ("Refuted Totals sum prices", "Refuted The file is basket.js", contradiction),
            ("\nConcerns", "\n- Unverified No legacy call is left — x\nConcerns", contradiction),
        ],
    );
}

#[test]
fn a_label_or_a_remark_does_not_make_another_claim() {
    let (claim, evidence) = ("Refuted Prices are summed", "- Prices are summed");
    let invalid = CLOSE
        .replace("Completed", "Invalid")
        .replace("Verified Prices are summed", claim)
        .replace("- Totals sum prices", evidence);
    let contradiction = &["verdict-contradiction"][..];
    check_edits(
        &invalid,
        &[
            (claim, "Refuted Prices are summed (real symbol: `total`)", &[]),
            (claim, "Refuted Prices are summed (central claim) (real symbol: `total()`)", &[]),
            (claim, "Conditional Prices are summed (central claim)", contradiction),
            (evidence, "- Prices are summed (central claim)", &[]),
            (evidence, "- Refuted: Prices are summed", &[]),
            (evidence, "- **Refuted** — Prices are summed", &[]),
            (evidence, "- Central claim refuted: prices are summed", &[]),
            (evidence, "- Verified: Prices are summed", contradiction),
            (
                "\nConcerns",
                "\n- Verified Prices are summed (in tests) — README.md:1\nConcerns",
                &[],
            ),
        ],
    );
    let criterion = "Totals sum prices";
    check_edits(
        CLOSE,
        &[
            (criterion, "Verified: Totals sum prices", &[]),
            (criterion, "Refuted: Totals sum prices", contradiction),
            (criterion, "Totals sum prices (but for refunds)", contradiction),
        ],
    );
}

#[test]
fn a_pull_request_stands_for_all_criteria_only_if_its_line_says_so() {
    let (all, contradiction) = ("All acceptance criteria", &["verdict-contradiction"][..]);
    let url = "https://github.com/example/shop/pull/3";
    check_edits(
        &CLOSE.replace("Totals sum prices — src/cart.js:4", &format!("{all} — {url}")),
        &[
            (all, "All criteria", &[]),
            (all, "All of it", &[]),
            (all, "**Every criterion is met.**", &[]),
            (all, "Merged PR delivers all criteria", &[]),
            (all, "Not all criteria", contradiction),
            (all, "All criteria (except the first)", contradiction),
            (all, "All totals", contradiction),
            (all, "Criteria", contradiction),
            (url, "src/cart.js:4", contradiction),
            ("pull/3", "pull/4", &["pull-not-a-fix"]),
        ],
    );
}

#[test]
fn each_contradiction_in_a_close_verdict_is_reported() {
    let first = "prices — src/cart.js:4";
    check_edits(
        CLOSE,
        &[
            ("src/cart.js: let sum = 0;", "none", &["search-hits-differ"]),
            ("; hits at BASE: src/cart.js: let sum = 0;", "", &["verdict-layout"]),
            ("grep -n", "grep -nP", &["unusable-search"]),
            ("- Totals sum prices — src/cart.js:4\n", "", &["verdict-contradiction"]),
            ("No `legacy` call is left", "Totals sum prices", &["verdict-contradiction"]),
            ("No `legacy` call is left", "Something else", &["verdict-contradiction"]),
            ("Totals sum prices", "Totals — sum prices", &[]),
            (
                "Totals sum prices — src/cart.js:4",
                "The whole goal is delivered — https://github.com/example/shop/pull/3",
                &[],
            ),
            (
                "Totals sum prices — src/cart.js:4",
                "Prices are totalled — https://github.com/example/shop/pull/3",
                &["verdict-contradiction"],
            ),
            ("Totals sum prices", "The whole goal is delivered", &["verdict-contradiction"]),
            ("-- src`", "-- src lib`", &["claim-uncited", "search-without-files"]),
            ("-- src`", "-- src '*.md' ./src/ ':!lib'`", &[]),
            (
                "src/cart.js:4\n- No `legacy` call is left",
                "https://github.com/example/shop/pull/3\n- Something else",
                &["verdict-contradiction"],
            ),
            (
                "src`; hits at BASE: src/cart.js: let sum = 0;",
                "scr`; hits at BASE: none",
                &["claim-uncited", "search-without-files"],
            ),
            (first, "prices — the issue says so", &["claim-uncited"]),
            (first, "prices — [#3](https://github.com/example/shop/pull/3)", &[]),
            (first, "prices — https://github.com/example/shop/pull/4", &["pull-not-a-fix"]),
            ("Completed", "Invalid", &["verdict-contradiction"]),
            ("Baseline: SHORT\n", "", &["verdict-layout"]),
        ],
    );
}

#[test]
fn a_verdict_must_state_what_its_baseline_could_not_check() {
    let shop = Scratch::sample();
    let baseline = call(&shop, "baseline", json!({"reference": "7", "target": "main"}));
    let verdict = CLOSE.replace("SHORT", &shop.git(&["rev-parse", "main"]));
    let report =
        call(&shop, "check", json!({"baseline": baseline, "issue": issue(), "verdict": verdict}));
    assert_eq!(
        codes(&report),
        ["verdict-off-baseline"; 4],
        "the target, the limitations, the lookup and the reason"
    );
    assert_eq!(report["diagnostics"][0]["line"], 6);
}
