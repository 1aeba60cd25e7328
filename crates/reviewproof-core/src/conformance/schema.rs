//! The JSON Schema of a judgement, for a model's structured output.

use schemars::Schema;
use serde_json::{Value, json};

use super::{GapType, ItemStatus};
use crate::json::schema::{closed, flag, list, root, text, word};

/// The JSON Schema of the judgement that [`verdict`](super::verdict) reads.
pub fn judgement_schema() -> Schema {
    let gap = json!({
        "type": "object",
        "properties": {
            "type": word::<GapType>(),
            "expected": text("What the issue asks."),
            "actual": text("What the change does."),
            "correction": text("What must be done about it."),
            "citations": citations("Where it shows, at the head."),
        },
        "required": ["type", "expected", "actual", "correction"],
        "additionalProperties": false,
    });
    let dismissal = closed(json!({"reason": text("Why it asks for no work.")}), &["reason"]);
    let mut requirement = entry();
    requirement["properties"]["text"] = text("The requirement.");
    requirement["required"] = json!(["text", "status"]);
    let body = json!({
        "type": "object",
        "properties": {
            "items": list(with_ids(entry()), "The judgement of each item of the plan, and of unread entries that ask for something."),
            "dismissed": list(with_ids(dismissal), "Unread entries that ask for nothing, and items that were read wrongly."),
            "requirements": list(requirement, "What the documents ask beyond the plan's items."),
            "gaps": list(gap, "Departures from the issue's intent."),
        },
        "additionalProperties": false,
    });
    root(
        "ConformanceJudgement",
        "A judgement of every item of a conformance plan, and any gaps.",
        body,
    )
}

/// `object`, which must also say what it is about.
fn with_ids(mut object: Value) -> Value {
    object["properties"]["id"] = text("Its id in the plan.");
    object["properties"]["ids"] = list(json!({"type": "string"}), "Several, in place of `id`.");
    object["anyOf"] = json!([{"required": ["id"]}, {"required": ["ids"]}]);
    object
}

fn entry() -> Value {
    json!({
        "type": "object",
        "properties": {
            "status": word::<ItemStatus>(),
            "citations": citations("The evidence, at the head. A met item needs some."),
            "removed": citations("Deleted files, or deleted lines by their numbers at the base."),
            "note": text("Why, or what is missing."),
            "core": flag("Whether the change fails without it. By default only criteria are core."),
            "already_satisfied": flag("Whether a criterion held before the change."),
            "documentation": flag("Whether it asks for documentation. Only then are prose and comments evidence."),
            "suspected_bug": flag("Whether it falls short because of what looks like a bug."),
        },
        "required": ["status"],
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
        json!({"anyOf": [text("`path`, `path:12` or `path:12-20`."), with_quotation]}),
        description,
    )
}
