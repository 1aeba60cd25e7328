//! The valid findings as rdjson, which reviewdog posts to other hosts.

use serde_json::{Map, Value, json};

use crate::artifacts::Side;
use crate::findings::model::{CheckResult, Decision, Level};
use crate::findings::posted::without_markers;
use crate::markdown;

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
    let message = Some(decision.prose(true)).filter(|prose| !prose.is_empty());
    let name = || markdown::inline(finding.rule.as_ref().unwrap_or(&decision.id));
    let mut diagnostic = json!({
        "message": without_markers(&message.unwrap_or_else(name)),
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
