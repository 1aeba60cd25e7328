//! Operations by name, with JSON in and out, and nothing but this crate behind them.

use serde_json::{Value, json};

use crate::git::fake::{BASE, FakeRepo, HEAD};
use crate::{Error, MemoryHost, OperationInfo};

const DIFF: &str = "--- /dev/null\n+++ b/tax.js\n@@ -0,0 +1,2 @@\n+// Tax.\n+const RATE = 1.2;\n";

fn call(host: &MemoryHost, operation: &str, request: Value) -> Value {
    let report = OperationInfo::find(operation).unwrap().call(request.to_string().as_bytes(), host);
    json!(report.unwrap_or_else(Error::into_report))
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn check_runs_on_a_diff() {
    let host = MemoryHost::default();
    host.insert("pull.diff", DIFF);
    let findings = json!([
        {"path": "tax.js", "line": 1, "quote": "const RATE = 1.2;"},
        {"path": "tax.js", "quote": "const RATE = 20;"},
    ]);

    let report = call(&host, "check", json!({"findings": findings, "diff": {"path": "pull.diff"}}));

    let decisions = &report["result"]["decisions"];
    assert_eq!(each(decisions, "code"), ["located", "quotation-absent"]);
    assert_eq!(decisions[0]["anchor"], json!({"path": "tax.js", "line": 2, "side": "RIGHT"}));
}

#[test]
fn a_scope_decision_is_saved_and_validated_on_a_made_up_history() {
    let host = FakeRepo::new(&[("tax.js", "+const RATE = 1.2;\n")]).host();
    let derive =
        json!({"surface": "branch-review", "base": "main", "checked": true, "write": true});
    let derived = &call(&host, "derive-scope", derive)["result"];
    let path = derived["path"].as_str().unwrap();
    let validate = || {
        let request =
            json!({"surface": "branch-review", "head_sha": HEAD, "scope_decision": {"path": path}});
        call(&host, "validate-scope-decision", request)
    };

    let range = json!({"base": BASE, "head": HEAD});
    assert_eq!(validate()["result"], json!({"selected": range, "full": range, "narrow": false}));

    host.insert(path, derived["text"].as_str().unwrap().replace("tax.js", "vat.js"));
    assert_eq!(each(&validate()["diagnostics"], "code"), ["changed-files-mismatch"]);
}

#[test]
fn what_a_host_lacks_passes_nothing() {
    for (operation, request, code) in [
        ("gate", json!({}), "not-a-repository"),
        ("check", json!({"findings": [], "base": "main"}), "not-a-repository"),
        ("check", json!({"findings": {"path": "absent.json"}, "diff": DIFF}), "unreadable-file"),
        ("assess-start", json!({}), "missing-argument"),
    ] {
        let report = call(&MemoryHost::default(), operation, request);
        assert_eq!(report["outcome"], "unchecked", "{operation}");
        assert_eq!(each(&report["diagnostics"], "code"), [code], "{operation}");
    }
}
