//! The valid findings as GitLab's Code Quality report.

use serde_json::{Map, Value, json};

use super::{members, reported, sarif};
use crate::findings::Checked;
use crate::findings::result::{Decision, Level};

pub(super) fn report(checked: &Checked<'_>) -> Vec<Map<String, Value>> {
    let entry = |decision: &Decision| {
        let line = decision.head_lines(&checked.files).map_or(1, |lines| lines.start());
        members(json!({
            "description": decision.plain_words(),
            "check_name": sarif::rule_id(decision),
            "fingerprint": decision.fingerprint,
            "severity": match decision.finding.level {
                Level::Critical => "critical",
                Level::Warning => "major",
                Level::Suggestion => "minor",
                Level::None => "info",
            },
            "location": {"path": decision.some_path(&checked.files), "lines": {"begin": line}},
        }))
    };
    reported(&checked.result).map(entry).collect()
}
