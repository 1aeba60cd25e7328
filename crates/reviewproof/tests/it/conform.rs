use reviewproof::conformance::ConformanceVerdict;
use reviewproof::operations::{ConformPlanRequest, ConformVerdictRequest};
use reviewproof::{Input, Repository};
use reviewproof_testkit::{Run, Scratch};
use serde_json::{Value, json};

use crate::reviewproof;

const ISSUE: &str = "# Gift cards\nAS-IS: cash only\n## Acceptance criteria\n- [x] A card pays\n";
const SPEC: &str = "\
## 3. Acceptance Criteria
- [ ] 잔액이 줄어든다
## 7. Auto-Decisions
| Decision | Tier | Rationale |
|---|---|---|
| Cents | large | exact |
";
const TRACE: &str = "\
## Scenario 1 — Redeem
### 3. Layer Flow
#### 3a. Handler
- Transformation: Request.code → Redeem.cardCode
- Pattern: `src/cart.js`
#### 3c. Store
- Persisted files:
  - `cards.js`
  - `src/store.js`
### Contract Tests
| Test Name | Category | Trace Reference |
|---|---|---|
| `redeem_rejectsSpentCard` | Sad Path | S1 |
| `redeem_rejects` | Sad Path | S1 |
## Scenario 2 — Balance
";

/// The sample shop, with gift cards added on its branch.
fn shop() -> Scratch {
    let shop = Scratch::sample();
    shop.write(".ephemeral/issue.md", ISSUE);
    shop.commit(&[
        ("docs/cards/spec.md", SPEC),
        ("docs/cards/trace.md", TRACE),
        ("src/cards.js", "export const redeem = (card_code) => 0;\n"),
        ("src/cards.test.js", "function testRedeemRejectsSpentCard() {}\n"),
    ]);
    shop
}

fn plan(shop: &Scratch, flags: &str) -> Run {
    reviewproof(shop, &format!("conform plan --issue .ephemeral/issue.md {flags}"))
}

/// The exit status, how many dimensions apply, and the diagnostics but that of unread text.
fn outline(shop: &Scratch, flags: &str) -> String {
    let run = plan(shop, &format!("--format json {flags}"));
    let dimensions = run.json()["result"]["dimensions"].as_array().map_or(0, Vec::len);
    let codes: Vec<_> = run.codes().into_iter().filter(|code| code != "section-not-read").collect();
    format!("{} {dimensions} {}", run.status, codes.join(" ")).trim_end().to_owned()
}

fn all_met(shop: &Scratch) -> Value {
    let plan = plan(shop, "--base main --format json").json();
    let met = |item: &Value| json!({"id": item["id"], "status": "met", "citations": ["src/cards.test.js:1"]});
    let dismissed = |entry: &Value| json!({"id": entry["id"], "reason": "No work."});
    let all = |list: &str| plan["result"][list].as_array().unwrap().iter();
    json!({"items": Vec::from_iter(all("items").map(met)), "dismissed": Vec::from_iter(all("unread").map(dismissed))})
}

#[test]
fn the_plan_is_read_at_the_head_and_hints_fail_nothing() {
    let shop = shop();
    shop.write("docs/cards/spec.md", "not committed");
    insta::assert_snapshot!(plan(&shop, "--base main").succeeded().text(), @r"
    Issue: Gift cards
    AS-IS: cash only
    TO-BE: not stated: infer it, and have it confirmed
    Spec: docs/cards/spec.md
    Trace: docs/cards/trace.md
    Dimensions: completeness, correctness, coherence

    Items
      criterion-450d3c66  A card pays  (.ephemeral/issue.md:4)
      criterion-eef0eb62  잔액이 줄어든다  (docs/cards/spec.md:2)
      decision-2d66156d  Cents  (docs/cards/spec.md:6)
      scenario-7da1b587  Scenario 1 — Redeem  (docs/cards/trace.md:1)
      flow-41688050  3a. Handler → 3c. Store  (docs/cards/trace.md:2)
      transformation-9a485f0f  Request.code → Redeem.cardCode  (docs/cards/trace.md:4)
      scenario-e8b023f9  Scenario 2 — Balance  (docs/cards/trace.md:15)

    Unread: judge or dismiss
      unread-997daed6  AS-IS: cash only  (.ephemeral/issue.md:2)
      unread-63ae822f  Scenario 1 — Redeem: 3. Layer Flow: 3a. Handler: Pattern: `src/cart.js`. 3c. Store: Persisted files: `cards.js`; `src/store.js`. Contract Tests: | Test Name | Category | Trace Reference | | `redeem_re…  (docs/cards/trace.md:5)

    Logic
      added     src/cards.js
      modified  src/cart.js
      added     src/tax.js

    Tests
      added     src/cards.test.js

    Docs
      added     docs/cards/spec.md
      added     docs/cards/trace.md

    Hints
      src/store.js is mapped at docs/cards/trace.md:9, but did not change
      src/cards.test.js changed, but no document names it
      src/tax.js changed, but no document names it
      the planned test redeem_rejectsSpentCard is at src/cards.test.js:1
      the planned test redeem_rejects was not found
      scenario-e8b023f9 has no planned test
      the name cardCode is at src/cards.js:1
      the name code is at src/cards.js:1
      decision-2d66156d is costly to reverse
    ");
}

#[test]
fn a_diff_gives_the_plan_that_its_range_gives() {
    let shop = shop();
    shop.git(&["mv", "README.md", "읽어 보기.md"]);
    shop.commit(&[("a b/\"q\".bin", "\0"), ("empty", ""), ("crlf.js", "a\r\nb")]);
    let from_range = plan(&shop, "--base main").succeeded();
    for command in ["diff main", "diff --no-prefix -U0 main", "format-patch --stdout main"] {
        let args: Vec<_> = command.split(' ').collect();
        shop.write(".ephemeral/diff", shop.git(&args) + "\n");
        let from_diff = plan(&shop, "--diff .ephemeral/diff").succeeded();
        let sorted =
            |run: &Run| std::collections::BTreeSet::from_iter(run.text().lines().map(String::from));
        assert_eq!(sorted(&from_diff), sorted(&from_range), "{command}");
    }
}

#[test]
fn the_documents_decide_the_dimensions() {
    let shop = shop();
    assert_eq!(outline(&shop, "--base main"), "0 3");
    assert_eq!(outline(&shop, "--base main --head HEAD~"), "0 1");
    assert_eq!(outline(&shop, "--base main --docs docs/none"), "2 0 docs-missing");
    assert_eq!(outline(&shop, "--base main --docs ../out"), "2 0 invalid-argument");
    assert_eq!(outline(&shop, ""), "2 0 missing-argument");

    shop.commit(&[("src/cards.js", "changed\n")]);
    assert_eq!(outline(&shop, "--base HEAD~"), "0 1 docs-not-used");
    assert_eq!(outline(&shop, "--base HEAD~ --docs ./docs/cards/"), "0 3");
    let from_below =
        "-C src conform plan --issue ../.ephemeral/issue.md --base HEAD~ --docs ../docs/cards";
    assert!(reviewproof(&shop, from_below).text().contains("Spec: docs/cards/spec.md"));

    shop.commit(&[("docs/debug/trace.md", TRACE)]);
    assert_eq!(outline(&shop, "--base HEAD~"), "0 1 trace-without-spec");
    assert_eq!(outline(&shop, "--base main"), "0 3");

    shop.commit(&[("docs/archive/old/spec.md", "# Old\n")]);
    assert_eq!(outline(&shop, "--base HEAD~"), "0 2 nothing-to-check");
    assert_eq!(outline(&shop, "--base main"), "2 0 docs-ambiguous");
    shop.write(".ephemeral/issue.md", format!("{ISSUE}## Notes\nSee docs/cards/spec.md.\n"));
    assert_eq!(outline(&shop, "--base main"), "0 3");
}

#[test]
fn documents_that_a_diff_does_not_show_must_be_given() {
    let shop = shop();
    let save_diff = || shop.write(".ephemeral/diff", shop.git(&["diff", "HEAD~"]) + "\n");
    shop.commit(&[("docs/cards/trace.md", &format!("{TRACE}more\n"))]);
    save_diff();
    assert_eq!(outline(&shop, "--diff .ephemeral/diff"), "2 0 not-shown-by-diff");
    let given = "--diff .ephemeral/diff --spec docs/cards/spec.md --trace docs/cards/trace.md";
    assert_eq!(outline(&shop, given), "0 3");

    shop.commit(&[("docs/more/spec.md", SPEC)]);
    save_diff();
    assert_eq!(outline(&shop, "--diff .ephemeral/diff"), "0 2 docs-perhaps-unseen");
}

#[test]
fn only_a_pass_exits_with_zero() {
    let shop = shop();
    let verdict = |judgement: &Value| {
        shop.write(".ephemeral/judgement.json", judgement.to_string());
        let flags = "--issue .ephemeral/issue.md --judgement .ephemeral/judgement.json --pr #7";
        reviewproof(&shop, &format!("conform verdict --base main {flags}"))
    };
    let mut judgement = all_met(&shop);
    assert!(
        verdict(&judgement).succeeded().text().ends_with("PASS\n\n### Action Required: None\n")
    );

    let id = &judgement["items"][1]["id"];
    judgement["items"][1] =
        json!({"id": id, "status": "unmet", "note": "always 0", "suspected_bug": true});
    let failed = verdict(&judgement);
    assert_eq!(failed.status, 1);
    insta::assert_snapshot!(failed.text(), @r"
    ## STV Verify Report

    ### Issue: Gift cards

    ### PR: #7

    ### Gap Analysis

    - **Gaps Found**: None
    - **Intent Alignment**: MISSING_CORE

    ### Dimensional Assessment

    | Dimension | Score | Notes |
    |-----------|-------|-------|
    | Completeness | ❌ | 1/2 requirements covered |
    | Correctness | ❌ | 2/3 criteria and scenarios met |
    | Coherence | ✅ | 3/3 design items reflected |

    ### Spec Coverage

    | Spec Item | Status | Notes |
    |-----------|--------|-------|
    | A card pays | ✅ | core criterion; src/cards.test.js:1 |
    | 잔액이 줄어든다 | ❌ | core criterion; always 0 |
    | Cents | ✅ | decision; src/cards.test.js:1 |
    | Scenario 1 — Redeem | ✅ | scenario; src/cards.test.js:1 |
    | 3a. Handler → 3c. Store | ✅ | flow; src/cards.test.js:1 |
    | Request.code → Redeem.cardCode | ✅ | transformation; src/cards.test.js:1 |
    | Scenario 2 — Balance | ✅ | scenario; src/cards.test.js:1 |

    ### Changed Files That No Item Covers

    - src/cards.js
    - src/cart.js
    - src/tax.js

    ### Dismissed

    - “AS-IS: cash only” (.ephemeral/issue.md:2): No work.
    - “Scenario 1 — Redeem: 3. Layer Flow: 3a. Handler: Pattern: `src/cart.js`. 3c. Store: Persisted files: `cards.js`; `src/store.js`. Contract Tests: \| Test Name \| Category \| Trace Reference \| \| `redeem_rejectsSpentCard` \| Sad Path \| S1 \| \| `redeem_rejects` \| Sad Path \| S1 \|” (docs/cards/trace.md:5): No work.

    ### Verdict: FAIL

    ### Action Required:
    - The criterion “잔액이 줄어든다” is in the spec but missing from the PR: always 0
    - A bug is suspected: switch to `stv:debug`
    ");

    shop.write("src/uncommitted.js", "x\n");
    judgement["items"][0]["citations"] = json!(["src/uncommitted.js:1"]);
    let refused = verdict(&judgement);
    assert_eq!((refused.status, refused.text()), (1, ""));
    assert!(refused.stderr.contains("cited-file-missing"), "{}", refused.stderr);
}

#[test]
fn the_report_has_no_secret() {
    let shop = shop();
    shop.write(".ephemeral/issue.md", format!("{ISSUE}- [ ] {} is revoked\n", crate::TOKEN));
    let mut judgement = all_met(&shop);
    let note = format!("{} still works", crate::TOKEN);
    judgement["items"][1] =
        json!({"id": judgement["items"][1]["id"], "status": "unmet", "note": note});
    shop.write(".ephemeral/judgement", judgement.to_string());

    let flags = "--issue .ephemeral/issue.md --judgement .ephemeral/judgement";
    let report = reviewproof(&shop, &format!("conform verdict --base main {flags}"));

    assert!(report.text().contains(r"\[secret-hidden\] still works"), "{report:?}");
    assert!(!format!("{report:?}").contains(&crate::TOKEN[4..]));
}

#[test]
fn a_draft_in_the_reasoning_gives_no_pass() {
    let shop = shop();
    let (draft, mut last) = (all_met(&shop), all_met(&shop));
    last["items"][0] = json!({"id": last["items"][0]["id"], "status": "unmet", "note": "No."});
    let status = |after: String| {
        shop.write(".ephemeral/judgement", format!("<think>\n```json\n{draft}\n```\n{after}"));
        let flags = "--issue .ephemeral/issue.md --judgement .ephemeral/judgement";
        reviewproof(&shop, &format!("conform verdict --base main {flags}")).status
    };
    let endings =
        [format!("</think>{draft}"), format!("</think>{last}"), "</think>".into(), String::new()];
    assert_eq!(endings.map(status), [0, 1, 1, 1]);
}

#[test]
fn a_caller_can_name_its_own_test_files() {
    let shop = shop();
    let judgement = all_met(&shop).to_string().replace("cards.test.js", "cards.js");
    let mut plan = ConformPlanRequest::new(Input::bytes(ISSUE));
    plan.base = Some("main".into());
    let mut request = ConformVerdictRequest::new(plan, Input::bytes(judgement));
    let repository = Repository::open(shop.path()).unwrap();

    let refused = repository.run(&request).unwrap();
    assert_eq!(Vec::from_iter(refused.errors().map(|it| it.code)), ["no-test-cited"; 2]);
    request.test_path_pattern = Some("^src/cards".parse().unwrap());
    assert_eq!(repository.run(&request).unwrap().result.unwrap().verdict, ConformanceVerdict::Pass);
}

#[test]
fn the_spec_that_the_issue_names_is_used_or_missed_aloud() {
    let shop = shop();
    let naming = |path: &str| shop.write(".ephemeral/issue.md", format!("Spec: {path}\n{ISSUE}"));
    let last = "--base HEAD~";
    shop.commit(&[("docs/login/spec.md", SPEC)]);
    naming("docs/cards/spec.md");
    assert_eq!(outline(&shop, last), "2 0 docs-ambiguous");

    shop.commit(&[("docs/login/spec.md", "# Login\n")]);
    let cases = [
        ("docs/cards/spec.md", "0 3 docs-not-used"),
        ("`cards/spec.md`", "0 3 docs-not-used"),
        ("https://example.com/shop/blob/main/docs/cards/spec.md", "0 3 docs-not-used"),
        ("docs/cards/", "2 0 docs-ambiguous"),
        ("docs/uncommitted/spec.md", "2 0 docs-missing"),
        ("docs/login/trace.md", "2 0 docs-missing"),
        ("`docs/{feature}/spec.md`", "0 2 nothing-to-check"),
    ];
    for (path, expected) in cases {
        naming(path);
        assert_eq!(outline(&shop, last), expected, "{path}");
    }

    naming("docs/cards/spec.md");
    shop.write(".ephemeral/diff", shop.git(&["diff", "HEAD~"]) + "\n");
    assert_eq!(outline(&shop, "--diff .ephemeral/diff"), "2 0 not-shown-by-diff");
    shop.git(&["mv", "docs/cards", "docs/done"]);
    shop.commit(&[("src/cards.js", "moved\n")]);
    assert_eq!(outline(&shop, last), "0 3");

    naming("docs/done/spec.md");
    shop.git(&["rm", "-q", "docs/done/spec.md"]);
    shop.commit(&[("src/cards.js", "deleted\n")]);
    assert_eq!(outline(&shop, last), "2 0 docs-missing");
    assert_eq!(outline(&shop, "--base HEAD~ --docs docs/login"), "0 2 nothing-to-check");
}

#[test]
fn only_a_labelled_spec_must_be_there() {
    let shop = shop();
    shop.git(&["rm", "-rq", "docs/cards"]);
    shop.commit(&[("src/cards.js", "deleted\n")]);
    shop.write(".ephemeral/diff", shop.git(&["diff", "HEAD~"]) + "\n");
    let cases = [
        ("Delete the obsolete `docs/cards/spec.md`.", "0 1 docs-not-used"),
        ("Add a generator that writes `docs/feature/spec.md`", "0 1 docs-not-used"),
        ("Per github.com/toml-lang/toml/blob/main/spec.md", "0 1 docs-not-used"),
        ("Spec: github.com/toml-lang/toml/blob/main/spec.md", "0 1 docs-not-used"),
        ("- **Spec:** [cards](docs/cards/spec.md)", "2 0 docs-missing"),
        ("> Created: today | Spec: `docs/feature/spec.md`", "2 0 docs-missing"),
    ];
    for (line, expected) in cases {
        shop.write(".ephemeral/issue.md", format!("{line}\n{ISSUE}"));
        assert_eq!(outline(&shop, "--base HEAD~"), expected, "{line}");
        assert_eq!(outline(&shop, "--diff .ephemeral/diff")[..1], expected[..1], "{line}");
    }
}

#[test]
fn what_is_not_read_is_reported() {
    let shop = shop();
    shop.write(".ephemeral/issue.md", format!("{ISSUE}## Must-haves\n- Refunds\n"));
    assert_eq!(plan(&shop, "--base main --format json").codes(), ["section-not-read"]);
    shop.write(".ephemeral/judgement.json", json!({"items": all_met(&shop)["items"]}).to_string());
    let verdict = "conform verdict --base main --issue .ephemeral/issue.md --judgement .ephemeral/judgement.json";
    let refusal = reviewproof(&shop, verdict);
    assert!(refusal.status == 1 && refusal.stderr.contains("`Must-haves: Refunds`"), "{refusal:?}");

    shop.write(".ephemeral/issue.md", format!("```\nTypeError\n{ISSUE}"));
    shop.commit(&[("docs/cards/trace.md", &format!("~~~\n{TRACE}"))]);
    assert_eq!(outline(&shop, "--base main"), "1 0 fence-not-closed fence-not-closed");
}

#[test]
fn a_change_without_code_meets_nothing() {
    let shop = Scratch::sample();
    shop.write(".ephemeral/issue.md", "# Count\n## Tasks\n- [ ] Multiply by the count\n");
    let codes = |base: &str, already_satisfied: bool| {
        let plan = plan(&shop, &format!("--base {base} --format json")).json();
        let ids =
            Vec::from_iter(plan["result"]["items"].as_array().unwrap().iter().map(|it| &it["id"]));
        let item = json!({"ids": ids, "status": "met", "citations": ["src/cart.js:4"], "already_satisfied": already_satisfied});
        shop.write(".ephemeral/judgement.json", json!({"items": [item]}).to_string());
        let flags =
            "--issue .ephemeral/issue.md --judgement .ephemeral/judgement.json --format json";
        reviewproof(&shop, &format!("conform verdict --base {base} {flags}")).codes()
    };
    assert_eq!(codes("HEAD", true), ["met-without-change"]);

    shop.commit(&[(".kiro/specs/count/tasks.md", "- [x] 1. Count\n")]);
    assert_eq!(codes("HEAD~", false), ["met-without-change"]);
    assert_eq!(codes("HEAD~", true), [""; 0]);
}

#[test]
fn a_change_that_only_ticks_a_task_is_planned_with_its_whole_feature() {
    let shop = Scratch::sample();
    shop.write(".ephemeral/issue.md", "# Count\n");
    let tasks = "specs/001-count/tasks.md";
    shop.commit(&[
        ("specs/001-count/spec.md", "## Requirements\n- **FR-001**: It counts\n"),
        (tasks, "- [ ] T001 Count\n"),
    ]);
    shop.commit(&[(tasks, "- [x] T001 Count\n")]);

    let plan = plan(&shop, "--base HEAD~ --format json").json();

    assert_eq!(plan["result"]["documents"], json!(["specs/001-count/spec.md", tasks]));
    assert_eq!(plan["result"]["items"].as_array().unwrap().len(), 2);
}
