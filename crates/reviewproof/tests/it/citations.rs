//! The four workflows accept the same citations.

use reviewproof_testkit::{Scratch, run};
use serde_json::{Value, json};

use crate::{BINARY, assess, issue};

fn pipe(shop: &Scratch, args: &str, input: &Value) -> Value {
    let args = args.split(' ').chain(["--format", "json"]);
    run(shop.command(BINARY).args(args), input.to_string().as_bytes()).json()
}

/// Whether `check`, `conform`, `issue` and `assess` each accept `cited`.
fn accepted(shop: &Scratch, cited: &Value) -> [bool; 4] {
    let check = pipe(shop, "check - --base main --keep-pre-existing", &json!([cited]));
    let met = json!({"text": "It sums", "status": "met", "already_satisfied": true, "citations": [cited]});
    let args = "conform verdict --issue .ephemeral/issue.md --base main --judgement -";
    let conform = pipe(shop, args, &json!({"requirements": [met]}));
    let verdict = json!({"risk_id": assess::risk_id(0), "verdict": "pass", "evidence": [cited]});
    [
        check["result"]["decisions"][0]["verdict"] == "valid",
        conform["ok"] == true,
        issue::accepts_evidence(shop, cited),
        assess::record(shop, &verdict).status == 0,
    ]
}

#[test]
fn looks_are_repaired_and_substance_is_not() {
    let shop = assess::assessed(Scratch::sample(), 1);
    shop.write(".ephemeral/issue.md", "# Totals\n");
    assert_eq!(crate::reviewproof(&shop, "assess start").status, 0);
    for (path, quote, holds) in [
        ("b/src/cart.js", "+  let sum = 0;", true),
        ("./src\\cart.js", "2| let sum = 0", true),
        ("cart.js", "let sum=0; // the total", true),
        ("src/cart.js", "let sum = 1;", false),
        ("src/basket.js", "let sum = 0;", false),
    ] {
        let cited = json!({"path": path, "quote": quote});
        assert_eq!(accepted(&shop, &cited), [holds; 4], "{cited}");
    }
}
