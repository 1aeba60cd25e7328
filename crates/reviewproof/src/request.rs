//! Finds every fault of a request in JSON, where serde stops at the first.

use reviewproof_core::limits::DIAGNOSTICS;
use reviewproof_core::text::{did_you_mean, printable_line, quoted};
use serde_json::{Map, Value, json};

use crate::{Code, Diagnostic, codes};

/// How serde starts the message for each kind of fault.
const MISSING: &str = "missing field";
const UNKNOWN: &str = "unknown field";

/// Says why serde cannot read some JSON as a request, if it cannot.
pub(crate) type Reader = fn(&[u8]) -> serde_json::Result<()>;

/// The fields that a request takes.
pub(crate) struct Form<'a> {
    /// Its JSON Schema, which has the fields' names.
    pub(crate) schema: &'a Value,
    /// The reader of a field, which judges its value. A field that has none takes a string.
    pub(crate) reader: &'a dyn Fn(&str) -> Option<Reader>,
}

impl Form<'_> {
    /// The faults of `fields` in their order, then the fields that are missing.
    pub(crate) fn faults(&self, fields: &Map<String, Value>) -> Vec<Diagnostic> {
        self.faults_below(&[], self.schema, fields)
    }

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

    /// The value is read in a request of its own, which can then lack only the other fields.
    fn fault_of_value(&self, path: &[&str], value: &Value) -> Option<Diagnostic> {
        let cause = match (self.reader)(path.first()?) {
            Some(read) => {
                let alone = path.iter().rfold(value.clone(), |inner, name| json!({*name: inner}));
                Some(cause(&read(alone.to_string().as_bytes()).err()?))
            }
            None => (!value.is_string()).then(|| "expected a string".to_owned()),
        };
        let cause = cause.filter(|cause| !cause.starts_with(MISSING))?;
        Some(fault(codes::INVALID_ARGUMENT, path, &format!("is wrong: {cause}")))
    }
}

fn fault(code: Code, path: &[&str], what: &str) -> Diagnostic {
    Diagnostic::new(code, format!("the field {} {what}", quoted(path.join("."))))
}

/// The message of `error` without its place, which is not one in the caller's text.
fn cause(error: &serde_json::Error) -> String {
    let (message, place) = (error.to_string(), format!(" at line {} column", error.line()));
    printable_line(message.rsplit_once(&place).map_or(&message, |(cause, _)| cause)).into_owned()
}

/// The code of the fault at which serde stopped.
pub(crate) fn code_of(error: &serde_json::Error) -> Code {
    let codes = [(MISSING, codes::MISSING_ARGUMENT), (UNKNOWN, codes::UNKNOWN_ARGUMENT)];
    let message = error.to_string();
    let known = codes.into_iter().find(|(start, _)| message.starts_with(start));
    known.map_or(codes::INVALID_ARGUMENT, |(_, code)| code)
}
