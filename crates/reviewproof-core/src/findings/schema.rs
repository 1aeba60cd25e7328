//! The JSON Schema of findings, for a model's structured output.

use schemars::Schema;
use serde_json::json;

use crate::json::schema::{at_least, closed, flag, list, root, text};

/// The JSON Schema of findings in the form that suits a model best.
/// [`check`](super::check) reads other forms too.
pub fn findings_schema() -> Schema {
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
            "line": at_least(1, "The line in the new version, or the last line of a range."),
            "start_line": at_least(1, "The first line of a range."),
            "quote": text("The flagged text of the file, verbatim; `...` stands for a gap."),
            "rule": text("What kind of fault it is, in a few words."),
            "evidence": text("What is wrong, in Markdown."),
            "suggestion": text("What to do about it, in Markdown."),
            "code_block_rule": flag("Whether it is a style rule that applies inside code fences."),
        },
        "required": ["path"],
        "additionalProperties": false,
    });
    let body = json!({
        "type": "object",
        "properties": {"findings": {"type": "array", "items": finding}},
        "required": ["findings"],
        "additionalProperties": false,
    });
    root("CheckFindings", "A reviewer's findings, for `check`.", body)
}

/// Findings for the strict modes of structured output, which take no optional field and no bound.
pub fn strict_findings_schema() -> Schema {
    let or_null = |kind, description| json!({"description": description, "type": [kind, "null"]});
    let properties = json!({
        "path": or_null("string", "The file, as its heading gives it; null for the change as a whole."),
        "quote": or_null("string", "The faulty lines, whole and verbatim, with the numbers in front of them."),
        "rule": text("What kind of fault it is, in one to three words."),
        "evidence": text("What goes wrong, and when, in Markdown."),
        "replacement": or_null("string", "Code to put in place of exactly the quoted lines, without numbers."),
        "severity": {"type": "string", "enum": ["critical", "warning", "suggestion"]},
    });
    let finding =
        closed(properties, &["path", "quote", "rule", "evidence", "replacement", "severity"]);
    let properties =
        json!({"id": text("The earlier finding's id."), "reason": text("Why it no longer holds.")});
    let resolution = closed(properties, &["id", "reason"]);
    let properties = json!({
        "findings": list(finding, "One for each fault; empty if there is none."),
        "summary": or_null("string", "The review in a sentence or two."),
        "resolved": list(resolution, "The earlier findings that are mended or wrong; empty if none was shown."),
    });
    let description =
        "A model's findings, in a form that OpenAI's and Anthropic's strict modes take.";
    let body = closed(properties, &["findings", "summary", "resolved"]);
    let mut schema = root("StrictFindings", description, body);
    // `claude --json-schema` refuses a schema that names this draft. Its keywords are those of any.
    schema.remove("$schema");
    schema
}
