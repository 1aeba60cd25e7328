//! Checks a finding against a diff, with no repository.

use reviewproof_core::operations::CheckRequest;
use reviewproof_core::{Input, MemoryHost, Result, findings};

fn main() -> Result<()> {
    let host = MemoryHost::default();
    host.insert("pull.diff", "--- /dev/null\n+++ b/tax.js\n@@ -0,0 +1 @@\n+const RATE = 1.2;\n");

    let reply = r#"[{"path": "tax.js", "quote": "RATE = 20"}]"#;
    let mut request = CheckRequest::new(Input::bytes(reply));
    request.diff = Some(Input::path("pull.diff"));
    let report = findings::check(&request, &host)?;

    let decisions = report.result.iter().flat_map(|result| &result.decisions);
    assert_eq!(Vec::from_iter(decisions.map(|it| it.code)), ["quotation-absent"]);
    Ok(())
}
