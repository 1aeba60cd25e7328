//! The valid findings as rdjson, which reviewdog posts to other hosts.

use serde_json::{Map, Value, json};

use crate::artifacts::Side;
use crate::findings::fingerprint::without_markers;
use crate::findings::model::{CheckResult, Decision, Level};

pub(in crate::findings) fn diagnostics(result: &CheckResult) -> Map<String, Value> {
    let diagnostics = result.to_post().map(diagnostic).collect();
    Map::from_iter([
        ("source".to_owned(), json!({"name": "reviewproof"})),
        ("diagnostics".to_owned(), diagnostics),
    ])
}

/// The format has no lines of the base, so a finding on deleted lines is about its whole file.
fn diagnostic(decision: &Decision) -> Value {
    let finding = &decision.finding;
    let severity = match finding.level {
        Level::Critical => "ERROR",
        Level::Warning => "WARNING",
        Level::Suggestion | Level::None => "INFO",
    };
    let mut diagnostic = json!({
        "message": without_markers(&decision.prose(true)),
        "location": {"path": decision.path.as_ref().unwrap_or(&finding.path)},
        "severity": severity,
    });
    if let Some(anchor) = decision.anchor.as_ref().filter(|anchor| anchor.side == Side::Right) {
        let (first, last) = (anchor.start_line.unwrap_or(anchor.line), anchor.line);
        diagnostic["location"]["range"] = json!({"start": {"line": first}, "end": {"line": last}});
    }
    if let Some(rule) = &finding.rule {
        diagnostic["code"] = json!({"value": rule});
    }
    diagnostic
}
