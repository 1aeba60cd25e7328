//! Finds every fault of a request in JSON, where serde stops at the first.

use schemars::Schema;
use serde_json::{Map, Value, json};

use crate::json::{message_of, require_bounded};
use crate::limits::DIAGNOSTICS;
use crate::text::{did_you_mean, printable_line, quoted};
use crate::{Code, Diagnostic, Error, codes};

/// Reads JSON as some request, and so judges the values of its fields.
#[derive(Clone, Copy, Debug)]
pub struct FieldReader(pub(super) fn(&[u8]) -> Option<serde_json::Error>);

impl FieldReader {
    /// One that takes every value.
    pub const ANY: Self = Self(|_| None);

    fn error_in(self, json: &str) -> Option<serde_json::Error> {
        (self.0)(json.as_bytes())
    }
}

/// Why `json` is no request for the operation `name`, which serde has found at `first`.
///
/// Callers take the last diagnostic for the cause, so the first fault is listed last.
pub(super) fn refusal(
    name: &str,
    reader: FieldReader,
    schema: fn() -> Schema,
    json: &[u8],
    first: &serde_json::Error,
) -> Error {
    if let Ok(Err(excess)) = str::from_utf8(json).map(require_bounded) {
        return excess;
    }
    let request: Value = serde_json::from_slice(json).unwrap_or_default();
    let schema = schema().into();
    let faults = request.as_object().map(|it| request_faults(&schema, it, &|_| Some(reader)));
    let mut faults = faults.unwrap_or_default();
    // No field is to blame for bad syntax or a repeated key, which are gone once it is written anew.
    let recurs = reader
        .error_in(&request.to_string())
        .is_some_and(|it| message_of(&it) == message_of(first));
    let cause = if recurs && !faults.is_empty() {
        faults.remove(0)
    } else {
        let cause = printable_line(&first.to_string()).into_owned();
        Diagnostic::new(
            codes::INVALID_ARGUMENT,
            format!("the request for `{name}` is wrong: {cause}"),
        )
    };
    let help = format!("`reviewproof schema {name}-request` shows its fields");
    let helped = |it: Diagnostic| if it.help.is_some() { it } else { it.help(&help) };
    Error::from(helped(cause)).after(faults.into_iter().map(helped).collect())
}

/// The faults of `fields` in their order, then the fields that `schema` requires and that are missing.
/// A field that has no `reader` takes a string.
pub fn request_faults(
    schema: &Value,
    fields: &Map<String, Value>,
    reader: &dyn Fn(&str) -> Option<FieldReader>,
) -> Vec<Diagnostic> {
    Form { schema, reader }.faults_below(&[], schema, fields)
}

struct Form<'a> {
    schema: &'a Value,
    reader: &'a dyn Fn(&str) -> Option<FieldReader>,
}

impl Form<'_> {
    fn faults_below(
        &self,
        parents: &[&str],
        schema: &Value,
        fields: &Map<String, Value>,
    ) -> Vec<Diagnostic> {
        let known = schema["properties"].as_object().into_iter().flat_map(Map::keys);
        let known = Vec::from_iter(known.map(String::as_str));
        let given = fields.iter().flat_map(|(name, value)| {
            let path = [parents, &[name]].concat();
            if !known.contains(&&**name) {
                let help = did_you_mean(name, &known)
                    .unwrap_or_else(|| format!("use only {}", known.join(", ")));
                return vec![fault(codes::UNKNOWN_ARGUMENT, &path, "is unknown").help(help)];
            }
            match self.inner_request(&schema["properties"][name]).zip(value.as_object()) {
                Some((schema, fields)) => self.faults_below(&path, schema, fields),
                None => Vec::from_iter(self.fault_of_value(&path, value)),
            }
        });
        let required = schema["required"].as_array().into_iter().flatten().flat_map(Value::as_str);
        let missing = required.filter(|name| !fields.contains_key(*name)).map(|name| {
            let fault = fault(codes::MISSING_ARGUMENT, &[parents, &[name]].concat(), "is missing");
            let about = schema["properties"][name]["description"].as_str().unwrap_or("give it");
            fault.help(about.replace('\n', " "))
        });
        given.chain(missing).take(DIAGNOSTICS).collect()
    }

    /// The schema of a field that is itself a request.
    fn inner_request(&self, field: &Value) -> Option<&Value> {
        let inner = self.schema.pointer(field["$ref"].as_str()?.strip_prefix('#')?)?;
        inner.get("properties").map(|_| inner)
    }

    /// The value is read in a request of its own. That breaks off behind it, before any field is missed.
    fn fault_of_value(&self, path: &[&str], value: &Value) -> Option<Diagnostic> {
        let cause = match (self.reader)(path.first()?) {
            Some(reader) => {
                let opening = String::from_iter(path.iter().map(|it| format!("{{{}:", json!(it))));
                let error = reader.error_in(&format!("{opening}{value} "));
                printable_line(&message_of(&error.filter(|error| !error.is_eof())?)).into_owned()
            }
            None if value.is_string() => return None,
            None => "expected a string".to_owned(),
        };
        Some(fault(codes::INVALID_ARGUMENT, path, &format!("is wrong: {cause}")))
    }
}

fn fault(code: Code, path: &[&str], what: &str) -> Diagnostic {
    Diagnostic::new(code, format!("the field {} {what}", quoted(path.join("."))))
}
