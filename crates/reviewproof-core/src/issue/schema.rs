//! The JSON Schemas of the documents that an agent writes.

use schemars::{Schema, json_schema};
use serde_json::{Map, Value, json};

use super::grades::TOP_GRADE;
use super::sheet::{ClaimStatus, Consistency, Viability};
use super::verdict::Trait;
use super::{GradeAxis, GrepSyntax};
use crate::keyword::Keyword;

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";

fn typed(kind: &str, description: &str) -> Value {
    json!({"type": kind, "description": description})
}

fn list(items: Value, description: &str) -> Value {
    json!({"type": "array", "items": items, "description": description})
}

fn word<K: Keyword>() -> Value {
    json!({"type": "string", "enum": K::WORDS})
}

fn closed(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn per_axis(value: &Value) -> Value {
    let properties: Map<_, _> =
        GradeAxis::all().map(|axis| (axis.to_string(), value.clone())).collect();
    closed(properties.into(), GradeAxis::WORDS)
}

fn grade() -> Value {
    json!({"type": "integer", "minimum": 0, "maximum": TOP_GRADE})
}

/// A text and its evidence, with the further properties `own`.
fn statement(own: Value) -> Value {
    let required: &[&str] =
        if own.get("status").is_some() { &["text", "status"] } else { &["text"] };
    let shared = json!({
        "text": {"type": "string"},
        "evidence": {"$ref": "#/$defs/evidence"},
        "commit": typed("string", "The pinned commit that its citations are read at, if not the baseline."),
    });
    let properties =
        [shared, own].into_iter().filter_map(|part| part.as_object().cloned()).flatten();
    closed(properties.collect::<Map<_, _>>().into(), required)
}

fn evidence_item() -> Value {
    let citation = json!({
        "path": {"type": "string"},
        "lines": {"type": ["string", "integer"], "description": "`12` or `12-20`."},
        "quote": typed("string", "Text of the file, verbatim; `...` stands for a gap."),
    });
    let search = json!({
        "search": typed("string", "A `git grep` pattern. Its hits are found and recorded for you."),
        "syntax": word::<GrepSyntax>(),
        "ignore_case": {"type": "boolean"},
        "whole_words": {"type": "boolean"},
        "paths": list(json!({"type": "string"}), "Pathspecs, from the root."),
    });
    json!({"anyOf": [
        typed("string", "Prose. Each `file:line` in it is checked."),
        closed(citation, &["path"]),
        closed(search, &["search"]),
        closed(json!({"pull": typed("integer", "A pull request that is merged into the baseline.")}), &["pull"]),
    ]})
}

fn scope() -> Value {
    let part = json!({
        "title": {"type": "string"},
        "grades": per_axis(&grade()),
        "ships_alone": typed("boolean", "It ships, passes tests and delivers value in its own pull request."),
        "sensitive": typed("boolean", "It carries a risk to money, data integrity or security."),
        "core": typed("boolean", "It stays in the parent."),
    });
    let properties = json!({
        "reason": {"type": "string"},
        "parts": list(closed(part, &["title", "grades", "ships_alone"]), "At least two."),
        "changed_lines": typed("integer", "The size of the combined diff, estimated."),
        "coordinated": typed("boolean", "The parts are not independent."),
        "one_root_cause": typed("boolean", "One root cause needs one diff."),
        "narrow": typed("boolean", "Keep the core, and move the rest to a Future note."),
    });
    closed(properties, &["reason", "parts", "changed_lines"])
}

/// The schema of the `judgement` that [`verdict`](super::verdict()) takes.
pub fn judgement_schema() -> Schema {
    let material =
        typed("boolean", "False if it is too slight to call for an update. True by default.");
    let claim = json!({
        "status": word::<ClaimStatus>(),
        "central": typed("boolean", "It is the behaviour that the issue exists to change. Exactly one claim is."),
        "material": material,
    });
    let graded = closed(
        json!({"grade": grade(), "evidence": {"$ref": "#/$defs/evidence"}}),
        &["grade", "evidence"],
    );
    let close = json!({
        "reason": typed("string", "Why no work is left, in one line."),
        "criteria": list(statement(json!({"status": word::<ClaimStatus>()})), "Each acceptance criterion, in the issue's words."),
        "pull": typed("integer", "The merged pull request that delivers the whole goal."),
        "proposal_depends": typed("boolean", "With the central claim Refuted, no corrected issue leaves work."),
    });
    json_schema!({
        "$schema": DIALECT,
        "description": "An agent's claims, grades and reasons about an issue, for `issue verdict`.",
        "type": "object",
        "properties": {
            "claims": list(statement(claim), "What the issue says of the code as it is."),
            "concerns": list(statement(json!({"material": material})), "Open pull requests are added for you."),
            "architecture": list(statement(json!({"status": word::<Viability>()})), "If it was assessed."),
            "optimal": typed("string", "The right design. Required if the architecture is not viable."),
            "goal": typed("string", "The outcome, in at most 55 words. Required if the issue stays open."),
            "consistency": list(statement(json!({"status": word::<Consistency>()})), "Where the proposal fails itself."),
            "scope": scope(),
            "axes": per_axis(&graded),
            "driver": typed("string", "What sets the capability, in a few words."),
            "traits": list(word::<Trait>(), "Facts about the work that put a floor under a grade."),
            "touched_files": list(json!({"type": "string"}), "With tests and docs. Their count puts a floor under Scope."),
            "edits": list(json!({"type": "string"}), "Required for an update that is more than a rescore."),
            "close": closed(close, &["reason"]),
        },
        "required": ["claims"],
        "additionalProperties": false,
        "$defs": {
            "item": evidence_item(),
            "evidence": {"anyOf": [{"$ref": "#/$defs/item"}, {"type": "array", "items": {"$ref": "#/$defs/item"}}]},
        },
    })
}

/// The schema of the `children` that [`split`](super::split()) takes.
pub fn children_schema() -> Schema {
    let child = json!({
        "part": typed("string", "The title of its part in the judgement."),
        "title": typed("string", "The draft's scored title."),
        "body": typed("string", "The draft's body."),
        "number": typed("integer", "In place of a draft: the issue that was filed, or that already existed."),
    });
    json_schema!({
        "$schema": DIALECT,
        "description": "The issues that the parts of a divided issue go to, for `issue split`.",
        "type": "array",
        "items": closed(child, &["part"]),
    })
}
