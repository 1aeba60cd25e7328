//! How citations and searches are held to a commit.

use super::*;

/// The codes of the verdict on `case`, but for the one that any search in prose gets unless it lists its hits.
fn other_codes(shop: &Scratch, baseline: &Value, case: Value) -> Vec<String> {
    let report = decide(shop, baseline, &issue(), case);
    let others = codes(&report).into_iter().filter(|code| *code != "search-without-expectation");
    others.map(str::to_owned).collect()
}

#[test]
fn code_is_cited_at_the_baseline_or_a_pinned_commit_and_never_in_the_work_tree() {
    let shop = Scratch::sample();
    let absent = "1".repeat(40);
    let baseline = pin(&shop, json!({"pins": ["topic", absent]}));
    assert_eq!(codes(&baseline), ["pinned-commit-missing"]);
    let at = |commit: Value| json!({"claims": [with(claim("verified", json!("src/tax.js:2")), json!({"commit": commit}))]});

    assert_eq!(codes(&decide(&shop, &baseline, &issue(), at(Value::Null))), ["cited-file-missing"]);
    assert_eq!(
        codes(&decide(&shop, &baseline, &issue(), at("HEAD".into()))),
        ["invalid-value", "cited-file-missing"]
    );
    let pinned = sound(&shop, &baseline, &issue(), at("topic".into()));
    assert!(
        markdown(&shop, &pinned)
            .contains(&format!("src/tax.js:2; at {}", shop.git(&["rev-parse", "topic"])))
    );
    assert_eq!(
        sound(&shop, &baseline, &issue(), at(absent[..7].into()))["result"]["decision"],
        "blocked"
    );
}

#[test]
fn prose_is_held_to_its_searches_and_quotations() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({}));
    let trusted = &["search-without-expectation"];
    let cases: [(_, &[&str]); 7] = [
        ("`git grep legacy \"$BASE\" -- src` finds nothing", trusted),
        ("`git grep -E 'legacy|old'` finds nothing", trusted),
        ("`git grep 'let sum'`; hits at BASE: `src/cart.js`: `let sum = 0;`", &[]),
        ("`git grep sum` finds nothing", &["search-hits-differ", trusted[0]]),
        ("`git grep -E 'legacy|sum'` finds nothing", &["search-hits-differ", trusted[0]]),
        ("src/cart.js:4 reads `a || b`", &["quotation-absent"]),
        ("src/cart.js:4, and [the loop](src/nope.js#L4)", &["cited-file-missing"]),
    ];
    for (prose, expected) in cases {
        let mut done = completed();
        done["close"]["criteria"][1]["evidence"] = prose.into();
        let run = if expected.is_empty() { sound } else { decide };
        assert_eq!(codes(&run(&shop, &baseline, &issue(), done)), expected, "{prose}");
    }
}

#[test]
fn a_search_runs_at_the_commit_of_its_claim() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({"pins": ["topic", "deadbeef1234"]}));
    let search =
        claim("verified", json!({"search": "withTax", "expect": "some", "paths": ["src/tax.js"]}));
    let case = json!({"claims": [with(search, json!({"commit": "topic"}))]});
    let (text, id) = (
        markdown(&shop, &sound(&shop, &baseline, &issue(), case)),
        shop.git(&["rev-parse", "topic"]),
    );
    assert!(
        text.contains(&format!("withTax {id} -- src/tax.js`; hits at {id}: `src/tax.js`")),
        "{text}"
    );

    for named in [" at deadbee", " at DEADBEEF12345678", "@deadbee", " at deadbee, not topic"] {
        let case = json!({"claims": [claim("verified", json!(format!("src/cart.js:4{named}")))]});
        assert_eq!(
            sound(&shop, &baseline, &issue(), case)["result"]["decision"],
            "blocked",
            "{named}"
        );
    }
}

#[test]
fn honest_evidence_is_accepted() {
    let shop = Scratch::sample();
    let baseline = pin(&shop, json!({}));
    let (search, differ) =
        (r#"`git grep -n 'let sum' "$BASE" -- src`"#, &["search-hits-differ"][..]);
    let cases = [
        (json!(format!("{search} shows only src/cart.js:2")), &[][..]),
        (json!(format!("{search} is in src/cart.js:1-7, before src/cart.js:3")), &[]),
        (json!([search, {"path": "src/cart.js", "quote": "let sum"}]), &[]),
        (json!(format!("{search} shows only src/cart.js:4")), differ),
        (json!(format!("{search} shows only src/cart.js:1")), differ),
        (json!("`git grep sum` shows only src/cart.js:2"), differ),
        (json!("[`src/cart.js:4`](/srv/shop/src/cart.js#L4)"), &[]),
        (json!("[`src/nope.js:4`](/srv/shop/src/nope.js#L4)"), &["cited-file-missing"]),
        (json!("[the loop](/srv/shop/src/cart.js#L4)"), &["claim-uncited"]),
        (json!("src/cart.js:4; trace says `at total (dist/app.js:120:5)`"), &[]),
        (json!("src/cart.js:4 sets `opts.timeout:0`"), &[]),
        (json!("src/cart.js:4 sets `opts.timeout:30`"), &[]),
        (json!("src/cart.js:4, nope.js:0"), &["cited-line-missing"]),
    ];
    for (evidence, expected) in cases {
        let case = json!({"claims": [claim("verified", evidence.clone())]});
        assert_eq!(other_codes(&shop, &baseline, case), expected, "{evidence}");
    }
    for (text, evidence) in [(search, "src/cart.js:2"), ("src/cart.js:2", search)] {
        let case = json!({"concerns": [{"text": text, "evidence": evidence, "material": false}]});
        assert_eq!(other_codes(&shop, &baseline, case), [""; 0], "{text}");
    }
}

#[test]
fn a_search_that_says_base_runs_there_whatever_its_line_pins() {
    let shop = Scratch::sample();
    let (baseline, id) =
        (pin(&shop, json!({"pins": ["topic"]})), shop.git(&["rev-parse", "topic"]));
    let plain = sound(&shop, &baseline, &issue(), json!({}));
    let differ = &["search-hits-differ"][..];
    let cases = [
        (r#"`git grep withTax "$BASE" -- src` finds nothing"#, &[][..]),
        (r#"search `git grep withTax "${BASE}" -- src`; hits at BASE: none"#, &[]),
        ("search `git grep withTax`; hits at BASE: none", &[]),
        ("`git grep withTax` finds nothing", differ),
        ("search `git grep withTax PIN`; hits at BASE: none", differ),
        (r#"`git grep withTax "$BASE"` and `git grep withTax PIN` find nothing"#, differ),
    ];
    for (search, expected) in cases {
        let evidence = format!("src/tax.js:2 at PIN; {search}").replace("PIN", &id);
        let case = json!({"claims": [claim("verified", json!(evidence))]});
        assert_eq!(other_codes(&shop, &baseline, case), expected, "{search}");

        let verdict = markdown(&shop, &plain).replace("src/cart.js:4", &evidence);
        let verdict = verdict.replace("SHORT", &shop.git(&["rev-parse", "main"]));
        let request = json!({"baseline": baseline, "issue": issue(), "verdict": verdict});
        assert_eq!(codes(&call(&shop, "check", request)), expected, "{search}");
    }

    let mut done = with(completed(), json!({"edits": ["Say what is left."]}));
    done["close"]["criteria"][1]["evidence"] =
        format!(r#"src/tax.js:2 at {id}; `git grep legacy "$BASE"`"#).into();
    assert_eq!(other_codes(&shop, &baseline, done), ["work-remains"]);
}
