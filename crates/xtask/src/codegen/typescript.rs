//! JSON Schemas, as schemars writes them, to TypeScript declarations.
//!
//! General converters see one schema at a time. Ours share types, and one Rust type can have two
//! shapes: a key that is always written may be optional when it is read.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::catalog::text;

/// The one type of the schemas that is declared by hand, since JavaScript has more forms of it.
const INPUT: &str = "Input";

/// Whether the library writes a value or reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Written,
    Read,
}

/// Named types. One that has two shapes is `Name` as it is written, and `NameInput` as it is read.
pub(super) struct Namespace {
    reserved: &'static [&'static str],
    types: BTreeMap<(String, Side), Value>,
}

impl Namespace {
    pub(super) fn reserving(reserved: &'static [&'static str]) -> Self {
        Self { reserved, types: BTreeMap::new() }
    }

    /// Adds a whole schema, with the types that it defines.
    pub(super) fn add(&mut self, side: Side, schema: &Value) -> Result<()> {
        let mut root = schema.as_object().context("a schema is not an object")?.clone();
        root.retain(|key, _| !["$schema", "$defs", "title"].contains(&key.as_str()));
        let root = own_name(schema).map(|name| (name, Value::Object(root)));
        let inner = members(&schema["$defs"]).map(|(name, inner)| (name.as_str(), inner.clone()));
        for (name, definition) in inner.chain(root).filter(|(name, _)| *name != INPUT) {
            // Within one schema, schemars tells two types of one name apart with a number.
            let plain = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let numbered = plain != name && schema["$defs"].get(plain).is_some();
            let known = self.types.entry((name.to_owned(), side)).or_insert(definition.clone());
            ensure!(
                *known == definition && !numbered && !self.reserved.contains(&name),
                "two types are called `{plain}`: rename one, or give it `#[schemars(rename)]`"
            );
        }
        Ok(())
    }

    /// The type of a whole schema, for a file that imports the declarations as `types`.
    pub(super) fn outside_name(&self, side: Side, schema: &Value) -> Result<String> {
        let writer = Writer { namespace: self, side, prefix: "types." };
        own_name(schema).map_or_else(|| writer.expression(schema, ""), |name| Ok(writer.name(name)))
    }

    pub(super) fn declarations(&self) -> Result<String> {
        let mut declared = BTreeMap::new();
        for ((name, side), schema) in &self.types {
            if *side == Side::Read && self.written(name).is_some() && !self.has_two_shapes(name) {
                continue;
            }
            let writer = Writer { namespace: self, side: *side, prefix: "" };
            let declaration = writer
                .declaration(name, schema)
                .with_context(|| format!("in the type `{name}`"))?;
            let name = writer.name(name);
            let earlier = declared.insert(name.clone(), declaration);
            ensure!(earlier.is_none(), "two types are called `{name}`: rename one");
        }
        Ok(declared.into_values().collect())
    }

    fn written(&self, name: &str) -> Option<&Value> {
        self.types.get(&(name.to_owned(), Side::Written))
    }

    fn has_two_shapes(&self, name: &str) -> bool {
        let (mut pending, mut seen) = (vec![name], BTreeSet::new());
        while let Some(name) = pending.pop() {
            let read = self.types.get(&(name.to_owned(), Side::Read));
            if let Some((read, written)) =
                read.zip(self.written(name)).filter(|_| seen.insert(name))
            {
                if read != written {
                    return true;
                }
                collect_references(read, &mut pending);
            }
        }
        false
    }
}

struct Writer<'a> {
    namespace: &'a Namespace,
    side: Side,
    prefix: &'a str,
}

impl Writer<'_> {
    fn name(&self, name: &str) -> String {
        let second = self.side == Side::Read && self.namespace.has_two_shapes(name);
        format!("{}{name}{}", self.prefix, if second { "Input" } else { "" })
    }

    fn declaration(&self, name: &str, schema: &Value) -> Result<String> {
        let (doc, name) = (comment(text(&schema["description"]), ""), self.name(name));
        let body = self.expression(schema, "")?;
        let is_interface = schema["type"] == "object"
            && body.starts_with('{')
            && ["$ref", "oneOf", "anyOf", "allOf"].iter().all(|key| schema.get(key).is_none());
        Ok(if is_interface {
            format!("\n{doc}export interface {name} {body}\n")
        } else {
            format!("\n{doc}export type {name} ={};\n", spaced(&body))
        })
    }

    /// Every keyword of a schema must hold, so its type is the intersection of theirs.
    fn expression(&self, schema: &Value, indent: &str) -> Result<String> {
        if schema == false {
            return Ok("never".into());
        }
        if let Some(value) = schema.get("const") {
            return Ok(value.to_string());
        }
        let mut parts = Vec::new();
        if let Some(reference) = schema["$ref"].as_str() {
            let name = reference.strip_prefix("#/$defs/");
            parts.push(self.name(name.with_context(|| format!("cannot follow `{reference}`"))?));
        }
        if let Some(values) = schema["enum"].as_array() {
            parts.push(values.iter().map(Value::to_string).collect::<Vec<_>>().join(" | "));
        } else if let Some(kinds) = schema.get("type") {
            let kinds = kinds.as_array().map_or(std::slice::from_ref(kinds), Vec::as_slice);
            let kinds = kinds.iter().map(|kind| self.of_kind(text(kind), schema, indent));
            parts.push(kinds.collect::<Result<Vec<_>>>()?.join(" | "));
        }
        for choices in ["oneOf", "anyOf"].iter().filter_map(|key| schema[key].as_array()) {
            parts.push(self.union(choices, indent)?);
        }
        for part in items(&schema["allOf"]) {
            parts.push(self.expression(part, indent)?);
        }
        if parts.len() > 1 {
            parts.retain(|part| part != "unknown" && part != "Record<string, unknown>");
        }
        Ok(match parts.as_slice() {
            [] => "unknown".into(),
            [only] => only.clone(),
            several => several.iter().map(|part| grouped(part)).collect::<Vec<_>>().join(" & "),
        })
    }

    fn of_kind(&self, kind: &str, schema: &Value, indent: &str) -> Result<String> {
        Ok(match kind {
            "null" | "boolean" | "string" | "number" => kind.into(),
            "integer" => "number".into(),
            "object" => self.object(schema, indent)?,
            "array" if schema.get("prefixItems").is_some() => {
                let places =
                    items(&schema["prefixItems"]).map(|item| self.expression(item, indent));
                format!("[{}]", places.collect::<Result<Vec<_>>>()?.join(", "))
            }
            "array" => format!("{}[]", grouped(&self.expression(&schema["items"], indent)?)),
            _ => bail!("`{kind}` is not a JSON type"),
        })
    }

    fn object(&self, schema: &Value, indent: &str) -> Result<String> {
        if members(&schema["properties"]).next().is_none() {
            let patterned = members(&schema["patternProperties"]).next().map(|(_, value)| value);
            let values = patterned.unwrap_or(&schema["additionalProperties"]);
            return Ok(format!("Record<string, {}>", self.expression(values, indent)?));
        }
        let (inner, mut body) = (format!("{indent}  "), String::from("{\n"));
        for (key, field) in members(&schema["properties"]) {
            let mut doc = text(&field["description"]).to_owned();
            if let Some(default) = field.get("default").filter(|value| !value.is_null()) {
                doc += &format!("\n@default {default}");
            }
            let mut kind = spaced(&self.expression(field, &inner)?);
            let optional = !items(&schema["required"]).any(|name| name == key);
            if optional && self.side == Side::Read {
                kind += " | undefined";
            } else if optional {
                // What is written leaves the key out instead.
                kind.truncate(kind.trim_end_matches(" | null").len());
            }
            let key = if is_identifier(key) { key.clone() } else { format!("{key:?}") };
            let mark = if optional { "?" } else { "" };
            body += &format!("{}{inner}{key}{mark}:{kind};\n", comment(&doc, &inner));
        }
        Ok(format!("{body}{indent}}}"))
    }

    /// On one line, or on one line each if the choices have descriptions.
    fn union(&self, choices: &[Value], indent: &str) -> Result<String> {
        let plain = choices.iter().map(|choice| self.expression(choice, indent));
        let plain = plain.collect::<Result<Vec<_>>>()?;
        // Such a choice only says which keys go together.
        if plain.iter().any(|choice| choice == "unknown") {
            return Ok("unknown".into());
        }
        if choices.iter().all(|choice| choice.get("description").is_none()) {
            return Ok(plain.join(" | "));
        }
        let inner = format!("{indent}  ");
        let line = |choice: &Value| {
            let doc = comment(text(&choice["description"]), &inner);
            Ok(format!("\n{doc}{inner}| {}", grouped(&self.expression(choice, &inner)?)))
        };
        choices.iter().map(line).collect()
    }
}

/// The name of a whole schema's type. A list or `()` has a title too, but needs no declaration.
fn own_name(schema: &Value) -> Option<&str> {
    schema["title"].as_str().filter(|title| {
        title.starts_with(char::is_uppercase) && title.chars().all(char::is_alphanumeric)
    })
}

fn collect_references<'a>(schema: &'a Value, names: &mut Vec<&'a str>) {
    names.extend(text(&schema["$ref"]).strip_prefix("#/$defs/"));
    for inner in members(schema).map(|(_, inner)| inner).chain(items(schema)) {
        collect_references(inner, names);
    }
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn is_identifier(key: &str) -> bool {
    key.starts_with(char::is_alphabetic) && key.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// Makes an expression safe to use as an operand.
fn grouped(expression: &str) -> String {
    let braces = |line: &str| line.matches('{').count();
    let is_one_object =
        expression.starts_with('{') && expression.ends_with('}') && braces(expression) == 1;
    if !is_one_object && expression.contains(['|', '&']) {
        format!("({expression})")
    } else {
        expression.into()
    }
}

/// An expression as it follows a `=` or a `:`.
fn spaced(expression: &str) -> String {
    format!("{}{expression}", if expression.starts_with('\n') { "" } else { " " })
}

/// A doc comment with its final newline, or nothing.
pub(super) fn comment(description: &str, indent: &str) -> String {
    let description = without_rust_links(description.trim()).replace("*/", "*\\/");
    match description.lines().count() {
        0 => String::new(),
        1 => format!("{indent}/** {description} */\n"),
        _ => {
            let line = |line| format!("{indent} * {line}").trim_end().to_owned() + "\n";
            format!(
                "{indent}/**\n{}{indent} */\n",
                description.lines().map(line).collect::<String>()
            )
        }
    }
}

/// Keeps only the label of a link to a Rust item.
fn without_rust_links(mut rest: &str) -> String {
    let mut plain = String::new();
    while let Some((before, (label, after))) =
        rest.split_once("[`").and_then(|(before, link)| Some((before, link.split_once("`]")?)))
    {
        plain += &format!("{before}`{label}`");
        rest = after
            .strip_prefix('(')
            .and_then(|target| target.split_once(')'))
            .map_or(after, |(_, after)| after);
    }
    plain + rest
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn holder(required: &[&str]) -> Value {
        json!({
            "title": "Holder",
            "type": "object",
            "properties": {"notes": {"type": "array", "items": {"$ref": "#/$defs/Note"}}},
            "required": ["notes"],
            "$defs": {"Note": {
                "description": "Of a [`Holder`](crate::Holder), as in `**/*.rs`.",
                "type": "object",
                "properties": {"line": {"type": ["integer", "null"]}},
                "required": required,
            }},
        })
    }

    #[test]
    fn a_second_shape_gets_a_second_name_and_so_does_what_holds_it() {
        let mut types = Namespace::reserving(&[]);
        types.add(Side::Written, &holder(&["line"])).unwrap();
        types.add(Side::Read, &holder(&[])).unwrap();
        assert_eq!(
            types.declarations().unwrap(),
            r"
export interface Holder {
  notes: Note[];
}

export interface HolderInput {
  notes: NoteInput[];
}

/** Of a `Holder`, as in `**\/*.rs`. */
export interface Note {
  line: number | null;
}

/** Of a `Holder`, as in `**\/*.rs`. */
export interface NoteInput {
  line?: number | null | undefined;
}
"
        );
    }

    #[test]
    fn two_types_of_one_name_are_refused() {
        let mut types = Namespace::reserving(&[]);
        types.add(Side::Written, &holder(&["line"])).unwrap();
        let error = types.add(Side::Written, &holder(&[])).unwrap_err();
        assert!(error.to_string().starts_with("two types are called `Note`"));
    }
}
