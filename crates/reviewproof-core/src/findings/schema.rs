//! The JSON Schema of findings, for a model's structured output.

use schemars::{Schema, json_schema};
use serde_json::json;

/// The JSON Schema of findings in the form that suits a model best.
/// [`check_findings`](super::check_findings) reads other forms too.
pub fn findings_schema() -> Schema {
    let text = |description| json!({"description": description, "type": "string"});
    let line = |description| json!({"description": description, "type": "integer", "minimum": 1});
    let finding = json!({
        "type": "object",
        "properties": {
            "id": text("A name for the finding, unique among them."),
            "severity": {"type": "string", "enum": ["critical", "warning", "suggestion"]},
            "path": {
                "description": "The file, from the root; `pr` for the change as a whole.",
                "type": "string",
                "pattern": "\\S",
            },
            "line": line("The line in the new version, or the last line of a range."),
            "start_line": line("The first line of a range."),
            "quote": text("The flagged text of the file, verbatim; `...` stands for a gap."),
            "rule": text("What kind of fault it is, in a few words."),
            "evidence": text("What is wrong, in Markdown."),
            "suggestion": text("What to do about it, in Markdown."),
            "code_block_rule": {
                "description": "Whether it is a style rule that applies inside code fences.",
                "type": "boolean",
            },
        },
        "required": ["path"],
        "additionalProperties": false,
    });
    json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "CheckFindings",
        "description": "A reviewer's findings, for `check`.",
        "type": "object",
        "properties": {"findings": {"type": "array", "items": finding}},
        "required": ["findings"],
        "additionalProperties": false,
    })
}
