//! The valid findings as SARIF 2.1.0, for code scanning.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};

use super::{members, reported};
use crate::faults::Faults;
use crate::findings::Checked;
use crate::findings::result::{Decision, Level};
use crate::order::Order;
use crate::pass::ReviewGap;
use crate::text::{counted, shortened};
use crate::{Diagnostic, codes};

/// GitHub refuses a run that has more.
const MOST_RESULTS: usize = 25_000;
const RULE_CHARS: usize = 200;
const URI_ESCAPES: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');

pub(super) fn log(checked: &Checked<'_>, faults: &Faults) -> Map<String, Value> {
    let mut decisions: Vec<_> = reported(&checked.result).collect();
    if decisions.len() > MOST_RESULTS {
        let message =
            format!("the log leaves out {}", counted(decisions.len() - MOST_RESULTS, "finding"));
        faults.report(
            Diagnostic::new(codes::FINDINGS_LEFT_OUT, message)
                .help("check the findings in several batches"),
        );
        decisions.order_by_key(|it| std::cmp::Reverse(it.finding.level));
        decisions.truncate(MOST_RESULTS);
    }
    let rule = |id: String| {
        let words = json!({"text": plain(&id)});
        json!({"id": id, "shortDescription": words, "fullDescription": words, "help": words})
    };
    let rules: Vec<_> =
        BTreeSet::from_iter(decisions.iter().map(|it| rule_id(it))).into_iter().map(rule).collect();
    let results: Vec<_> = decisions.iter().map(|it| result(it, checked)).collect();
    let mut run =
        json!({"tool": {"driver": {"name": "reviewproof", "rules": rules}}, "results": results});
    // Code scanning would otherwise close the alerts of what was not reviewed.
    if checked.result.gaps.contains(&ReviewGap::Unfinished) {
        run["invocations"] = json!([{"executionSuccessful": false}]);
    }
    members(json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }))
}

pub(super) fn rule_id(decision: &Decision) -> String {
    shortened(decision.finding.rule.as_deref().unwrap_or("review"), RULE_CHARS).into()
}

fn result(decision: &Decision, checked: &Checked<'_>) -> Value {
    let region = match decision.head_lines(&checked.files) {
        Some(lines) => json!({"startLine": lines.start(), "endLine": lines.end()}),
        None => json!({"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1}),
    };
    let uri = utf8_percent_encode(decision.some_path(&checked.files), URI_ESCAPES).to_string();
    json!({
        "ruleId": rule_id(decision),
        "level": match decision.finding.level {
            Level::Critical => "error",
            Level::Warning => "warning",
            Level::Suggestion => "note",
            Level::None => "none",
        },
        "message": {"text": plain(&decision.plain_words())},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "partialFingerprints": {"primaryLocationLineHash": decision.fingerprint},
    })
}

/// In a message, braces are placeholders and brackets are links.
fn plain(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace('[', "\\[").replace(']', "\\]")
}
