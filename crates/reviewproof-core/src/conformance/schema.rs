//! The JSON Schema of a judgement, for a model's structured output.

use schemars::{Schema, json_schema};
use serde_json::{Value, json};

use super::{GapType, ItemStatus};
use crate::keyword::Keyword;

/// The JSON Schema of the judgement that [`verdict`](super::verdict) reads.
pub fn judgement_schema() -> Schema {
    let gap = json!({
        "type": "object",
        "properties": {
            "type": {"type": "string", "enum": GapType::WORDS},
            "expected": text("What the issue asks."),
            "actual": text("What the change does."),
            "correction": text("What must be done about it."),
            "citations": citations("Where it shows, at the head."),
        },
        "required": ["type", "expected", "actual", "correction"],
        "additionalProperties": false,
    });
    json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "ConformanceJudgement",
        "description": "A judgement of every item of a conformance plan, and any gaps.",
        "type": "object",
        "properties": {
            "items": list("One entry for each item of the plan.", entry("id", "The item's id in the plan.")),
            "requirements": list(
                "What the issue asks, only if the plan has no criterion or task.",
                entry("text", "The requirement."),
            ),
            "gaps": list("Departures from the issue's intent.", gap),
        },
        "additionalProperties": false,
    })
}

fn entry(name: &str, description: &str) -> Value {
    let flag = |description| json!({"description": description, "type": "boolean"});
    json!({
        "type": "object",
        "properties": {
            name: text(description),
            "status": {"type": "string", "enum": ItemStatus::WORDS},
            "citations": citations("The evidence, at the head. A met item needs some."),
            "removed": citations("Deleted files, or deleted lines by their numbers at the base."),
            "note": text("Why, or what is missing."),
            "core": flag("Whether the change fails without it. By default only criteria are core."),
            "already_satisfied": flag("Whether a criterion held before the change."),
            "suspected_bug": flag("Whether it falls short because of what looks like a bug."),
        },
        "required": [name, "status"],
        "additionalProperties": false,
    })
}

fn citations(description: &str) -> Value {
    let with_quotation = json!({
        "type": "object",
        "properties": {
            "path": text("The file, from the root."),
            "lines": text("`12` or `12-20`."),
            "quote": text("Text of the file, verbatim; `...` stands for a gap."),
        },
        "required": ["path"],
        "additionalProperties": false,
    });
    list(
        description,
        json!({"anyOf": [text("`path`, `path:12` or `path:12-20`."), with_quotation]}),
    )
}

fn text(description: &str) -> Value {
    json!({"description": description, "type": "string"})
}

fn list(description: &str, item: Value) -> Value {
    json!({"description": description, "type": "array", "items": item})
}
