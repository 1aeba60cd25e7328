//! Our schemas in the form that clients take: with no references, and short.
//!
//! Each is narrowed to one way of saying a thing. The readers still take the others.

use std::collections::HashSet;

use schemars::Schema;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Map, Value, json};

/// They tell a model nothing, and some clients warn of `format`.
const NEEDLESS: [&str; 5] = ["$schema", "$defs", "title", "format", "default"];

/// An object with these properties alone, in which no description stands twice.
pub(super) fn object(properties: Map<String, Value>, required: &[&str]) -> Map<String, Value> {
    let mut object = schemars::json_schema!({
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    });
    let mut seen = HashSet::new();
    RecursiveTransform(|part: &mut Schema| {
        if part.get("description").is_some_and(|it| !seen.insert(it.to_string())) {
            part.remove("description");
        }
    })
    .transform(&mut object);
    std::mem::take(object.ensure_object())
}

/// Any value of the type `kind`.
pub(super) fn of(kind: &str, description: &str) -> Value {
    let mut schema = json!({"description": description, "type": kind});
    if kind == "array" {
        schema["items"] = json!({"type": "object"});
    }
    schema
}

/// The schema of `what`, on one line of a result. A model follows references, so they stay.
pub(super) fn told(what: &str, mut schema: Schema) -> String {
    schema.remove("description");
    RecursiveTransform(|part: &mut Schema| {
        for key in ["$schema", "title", "additionalProperties"] {
            part.remove(key);
        }
    })
    .transform(&mut schema);
    format!("The JSON Schema of {what}, which has no other keys:\n{}", schema.as_value())
}

/// The schema of a whole document.
pub(super) fn document(schema: Schema) -> Value {
    let mut document = inline(schema.as_value(), schema.as_value());
    // It names a command, which the tool stands in for.
    document.as_object_mut().map(|it| it.shift_remove("description"));
    document
}

/// The schema of a field of `request`. What is not given is left out, and so need not be null.
pub(super) fn field(request: &Value, name: &str, is_described: bool) -> Value {
    let mut field = inline(&request["properties"][name], request);
    if !is_described {
        field.as_object_mut().map(|it| it.shift_remove("description"));
    }
    if field["type"][1] == "null" {
        field["type"] = field["type"][0].take();
    }
    field
}

/// `part` of the schema `root`, standing alone.
fn inline(part: &Value, root: &Value) -> Value {
    let mut part = Schema::try_from(part.clone()).unwrap_or_default();
    let narrow =
        |part: &mut Schema| part.as_object_mut().into_iter().for_each(|it| narrow(it, root));
    RecursiveTransform(narrow).transform(&mut part);
    part.into()
}

/// Whether a [`field`] takes a file or its content.
pub(super) fn is_document(field: &Value) -> bool {
    field["type"] == input()["type"]
}

fn narrow(part: &mut Map<String, Value>, root: &Value) {
    while let Some(Value::Object(meant)) = take_meaning(part, root) {
        for (key, value) in meant {
            part.entry(key).or_insert(value);
        }
    }
    part.retain(|key, _| !NEEDLESS.contains(&&**key));
    if let Some(variants) = part.shift_remove("oneOf").or_else(|| part.shift_remove("anyOf")) {
        let words = variants.as_array().into_iter().flatten().map(|it| it.get("const").cloned());
        // Some clients refuse a choice that has no type of its own.
        match words.collect::<Option<Vec<_>>>() {
            Some(words) => {
                part.extend([("type".into(), "string".into()), ("enum".into(), words.into())])
            }
            None => part.extend([("anyOf".into(), variants)]),
        }
    }
}

/// Removes from `part` a reference, or a choice that need not be offered, and gives what it stood for.
fn take_meaning(part: &mut Map<String, Value>, root: &Value) -> Option<Value> {
    if let Some(reference) = part.shift_remove("$ref") {
        return match reference.as_str()? {
            "#/$defs/Input" => Some(input()),
            reference => root.pointer(reference.strip_prefix('#')?).cloned(),
        };
    }
    let meant = match &part.get("anyOf")?.as_array()?[..] {
        [only, null] if null["type"] == "null" => only.clone(),
        [one, list] if list["items"] == *one => list.clone(),
        _ => return None,
    };
    part.shift_remove("anyOf");
    Some(meant)
}

/// A document: its text, or its file.
pub(super) fn input() -> Value {
    json!({"type": ["string", "object"], "properties": {"path": {"type": "string"}}})
}
