//! The valid findings as rdjson, which reviewdog posts to other hosts.

use serde_json::{Map, Value, json};

use super::members;
use crate::findings::remember::marker::without_markers;
use crate::findings::result::{CheckResult, Decision, Level};
use crate::git::Side;
use crate::markdown;
use crate::markdown::contain::{Keep, SUGGESTION};

pub(super) fn diagnostics(result: &CheckResult) -> Map<String, Value> {
    let diagnostics: Vec<_> =
        result.decisions.iter().filter(|it| it.is_news()).map(diagnostic).collect();
    members(json!({"source": {"name": "reviewproof"}, "diagnostics": diagnostics}))
}

/// The format has no lines of the base, so a finding on deleted lines is about its whole file.
fn diagnostic(decision: &Decision) -> Value {
    let finding = &decision.finding;
    let severity = match finding.level {
        Level::Critical => "ERROR",
        Level::Warning => "WARNING",
        Level::Suggestion | Level::None => "INFO",
    };
    let message = Some(decision.prose(Keep { suggestion: Some(SUGGESTION), html: true }))
        .filter(|it| !it.is_empty());
    let name = || without_markers(markdown::inline(finding.rule.as_ref().unwrap_or(&decision.id)));
    let mut diagnostic = json!({
        "message": message.unwrap_or_else(name),
        "location": {"path": decision.shown_path()},
        "severity": severity,
    });
    if let Some(anchor) = decision.anchor.as_ref().filter(|anchor| anchor.side == Side::Right) {
        let lines = anchor.place().lines;
        diagnostic["location"]["range"] =
            json!({"start": {"line": lines.start()}, "end": {"line": lines.end()}});
    }
    if let Some(rule) = &finding.rule {
        diagnostic["code"] = json!({"value": rule});
    }
    diagnostic
}
