//! The JSON Schema of a verdict, for a model's structured output.

use schemars::Schema;
use serde_json::json;

use crate::json::schema::{at_least, root, text};
use crate::limits;

/// The JSON Schema of the verdict that [`record`](super::record()) reads.
pub fn verdict_schema() -> Schema {
    let lines = limits::SNIPPET_LINES;
    let body = json!({
        "type": "object",
        "properties": {
            "risk_id": text("The id of the risk."),
            "abuse_case_id": text("The id of the abuse case, in place of `risk_id`."),
            "verdict": {"enum": ["pass", "fail", "unclear"]},
            "rationale": text("The reason for the verdict."),
            "evidence": {
                "description": "The code that the verdict rests on. A `pass` needs some.",
                "type": "array",
                "maxItems": limits::RISK_EVIDENCE,
                "items": {"anyOf": [text("`path:12-20`."), {
                    "type": "object",
                    "properties": {
                        "path": text("The file, from the workspace's root."),
                        "lines": text(&format!("`12` or `12-20`: at most {lines} lines.")),
                        "snippet": text("The code, verbatim, with `...` in place of any secret."),
                    },
                    "required": ["path"],
                    "anyOf": [{"required": ["lines"]}, {"required": ["snippet"]}],
                    "additionalProperties": false,
                }]},
            },
            "gap": text("What is missing, and the next step. A `fail` or `unclear` needs it."),
            "run_id": text("The run that the verdict is for. It is refused once another has begun."),
            "files_read": at_least(0, "For telemetry: the files read for this risk."),
            "grep_calls": at_least(0, "For telemetry: the searches made for this risk."),
            "duration_ms": at_least(0, "For telemetry. By default, the time since the last checkpoint."),
        },
        "required": ["verdict"],
        "oneOf": [{"required": ["risk_id"]}, {"required": ["abuse_case_id"]}],
        "additionalProperties": false,
    });
    root(
        "RiskVerdictDocument",
        "A verdict on one risk or abuse case, for `assess record`, which also takes a list of them.",
        body,
    )
}
