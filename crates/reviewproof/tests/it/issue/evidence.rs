//! How citations and searches are held to a commit.

use super::*;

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
    let cases: [(_, &[&str]); 7] = [
        ("`git grep legacy \"$BASE\" -- src` finds nothing", &[]),
        ("`git grep -E 'legacy|old'` finds nothing", &[]),
        ("`git grep 'let sum'`; hits at BASE: `src/cart.js`: `let sum = 0;`", &[]),
        ("`git grep sum` finds nothing", &["search-hits-differ"]),
        ("`git grep -E 'legacy|sum'` finds nothing", &["search-hits-differ"]),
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
    let search = claim("verified", json!({"search": "withTax", "paths": ["src/tax.js"]}));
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
