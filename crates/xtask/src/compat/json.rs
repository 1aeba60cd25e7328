//! Operations, and the fields and values of requests, documents and results, from their schemas.

use serde_json::Value;

use super::Surface;
use crate::catalog::{Catalog, text};

/// Keywords that narrow what a caller may send.
const BOUNDS: [&str; 11] = [
    "dependentRequired",
    "else",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "pattern",
    "then",
    "uniqueItems",
];

/// What is harmless in one direction breaks the other: a caller may be let off a field that it
/// sends, but not lose one that it gets.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Direction {
    Send,
    Get,
}

pub(super) fn surface(catalog: &Catalog) -> Surface {
    let mut surface = Surface::default();
    for operation in &catalog.operations {
        add_root(&mut surface, Direction::Send, &operation.name, &operation.request);
        add_root(&mut surface, Direction::Get, &operation.name, &operation.result);
    }
    for document in &catalog.documents {
        add_root(&mut surface, Direction::Send, text(&document["title"]), document);
    }
    add_root(&mut surface, Direction::Get, "report", &catalog.report);
    surface
}

fn add_root(surface: &mut Surface, direction: Direction, name: &str, schema: &Value) {
    let definitions = members(&schema["$defs"]).map(|(name, schema)| (name.as_str(), schema));
    for (name, schema) in definitions.chain([(name, schema)]) {
        add(surface, direction, &format!("{direction:?} {name}"), schema);
    }
}

fn add(surface: &mut Surface, direction: Direction, at: &str, schema: &Value) {
    let reference = schema["$ref"].as_str().and_then(|target| target.rsplit('/').next());
    for kind in list(&schema["type"]).iter().map(text).chain(reference) {
        match direction {
            Direction::Send => surface.offer(format!("{at}: {kind}")),
            Direction::Get => surface.demand(at, format!("reading {kind}")),
        }
    }
    for value in list(&schema["enum"]).iter().chain(schema.get("const")) {
        surface.offer(format!("{at} = {value}"));
    }
    for field in list(&schema["required"]).iter().map(text) {
        match direction {
            Direction::Send => surface.demand(at, format!(".{field}")),
            Direction::Get => surface.offer(format!("{at}.{field} always")),
        }
    }
    if direction == Direction::Send {
        surface.offer(at);
        for (bound, value) in members(schema).filter(|(key, _)| BOUNDS.contains(&key.as_str())) {
            surface.demand(at, format!("{bound} {value}"));
        }
        if schema["additionalProperties"] == false {
            surface.demand(at, "no other key");
        }
    }

    for (field, schema) in members(&schema["properties"]) {
        add(surface, direction, &format!("{at}.{field}"), schema);
    }
    for inner in [&schema["items"], &schema["additionalProperties"]] {
        if inner.is_object() {
            add(surface, direction, &format!("{at}[]"), inner);
        }
    }
    for variant in list(&schema["anyOf"]).iter().chain(list(&schema["oneOf"])) {
        add(surface, direction, &format!("{at}{}", variant_name(variant)), variant);
    }
}

/// An object among several goes by its tag, or else by the first key that it requires.
fn variant_name(variant: &Value) -> String {
    let tag = members(&variant["properties"]).find_map(|(_, field)| field.get("const"));
    let name = tag.or(list(&variant["required"]).first());
    name.map(|name| format!("<{}>", text(name))).unwrap_or_default()
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

/// A schema may give one value where it could give a list.
fn list(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(values) => values,
        one => std::slice::from_ref(one),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn breaks(direction: Direction, released: &Value, today: &Value) -> Vec<String> {
        let [released, today] = [released, today].map(|schema| {
            let mut surface = Surface::default();
            add_root(&mut surface, direction, "op", schema);
            surface
        });
        today.breaks(&released)
    }

    #[test]
    fn a_request_may_only_loosen_and_a_result_may_only_tighten() {
        let tight = json!({"properties": {"a": {"type": "string"}}, "required": ["a"]});
        let loose = json!({"properties": {"a": {"type": ["string", "null"]}}});

        assert_eq!(breaks(Direction::Send, &tight, &loose), [""; 0]);
        assert_eq!(breaks(Direction::Get, &loose, &tight), [""; 0]);
        assert_eq!(
            breaks(Direction::Send, &loose, &tight),
            ["gone: Send op.a: null", "Send op now demands .a"]
        );
        assert_eq!(
            breaks(Direction::Get, &tight, &loose),
            ["gone: Get op.a always", "Get op.a now demands reading null"]
        );
    }

    #[test]
    fn values_and_variants_may_be_added_but_not_removed() {
        let few = json!({"anyOf": [{"const": "x"}, {"required": ["path"]}]});
        let more =
            json!({"anyOf": [{"enum": ["x", "y"]}, {"required": ["path"]}, {"required": ["url"]}]});

        assert_eq!(breaks(Direction::Send, &few, &more), [""; 0]);
        assert_eq!(
            breaks(Direction::Send, &more, &few),
            [r#"gone: Send op = "y""#, "gone: Send op<url>"]
        );
    }
}
