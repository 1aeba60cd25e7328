//! The manual's table of codes.

use serde_json::Value;

use super::NOTICE;
use crate::catalog::text;

const INTRODUCTION: &str = "\
# Diagnostic codes

Every diagnostic has a code, which never changes its name or its meaning. An error fails a check; a
warning does not, unless warnings are denied. `explain` prints one row of this page:

```sh
reviewproof explain shallow-clone
```

```text
error[shallow-clone]: …
```
";

pub(super) fn page(codes: &[Value]) -> String {
    let mut page = format!("<!-- {NOTICE} -->\n\n{INTRODUCTION}");
    for group in codes.chunk_by(|one, next| one["group"] == next["group"]) {
        page += &format!("\n## {}\n\n", text(&group[0]["group"]));
        page += "| Code | Severity | Meaning |\n|---|---|---|\n";
        for entry in group {
            let [code, severity, meaning] = ["code", "severity", "explanation"]
                .map(|key| text(&entry[key]).replace('|', "\\|"));
            page += &format!("| `{code}` | {severity} | {meaning} |\n");
        }
    }
    page
}
