//! The parts of a hand-written JSON Schema.
//!
//! A document that is read leniently has no struct to derive its schema from. Its workflow describes
//! the form that suits a model best, in a file `schema.rs`.

use schemars::{Schema, json_schema};
use serde_json::{Value, json};

use crate::keyword::Keyword;

/// A whole schema. `title` is its type's name in TypeScript.
pub(crate) fn root(title: &str, description: &str, body: Value) -> Schema {
    let mut schema = json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": title,
        "description": description,
    });
    if let Value::Object(body) = body {
        schema.ensure_object().extend(body);
    }
    schema
}

pub(crate) fn text(description: &str) -> Value {
    json!({"description": description, "type": "string"})
}

pub(crate) fn flag(description: &str) -> Value {
    json!({"description": description, "type": "boolean"})
}

pub(crate) fn integer(description: &str) -> Value {
    json!({"description": description, "type": "integer"})
}

pub(crate) fn at_least(minimum: u64, description: &str) -> Value {
    json!({"description": description, "type": "integer", "minimum": minimum})
}

pub(crate) fn word<K: Keyword>() -> Value {
    json!({"type": "string", "enum": K::WORDS})
}

pub(crate) fn list(items: Value, description: &str) -> Value {
    json!({"description": description, "type": "array", "items": items})
}

/// An object with no other keys than those of `properties`.
pub(crate) fn closed(properties: Value, required: &[&str]) -> Value {
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}
