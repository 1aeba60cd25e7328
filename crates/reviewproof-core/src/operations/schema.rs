//! `schema`: the JSON Schema of each document, request and result.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde_json::{Map, Value};

use super::OperationInfo;
use super::formats::FORMATS;
use super::row::as_written;
use crate::text::{did_you_mean, quoted};
use crate::{Error, Host, Report, Result};

request! {
    /// Gives the JSON Schema of a document, a request or a result, or lists the names.
    #[derive(Default)]
    #[cfg_attr(feature = "clap", derive(clap::Args))]
    pub struct SchemaRequest {} optional {
        /// A name such as `findings` or `diff-request`. Without one, all names are listed.
        pub name: Option<String>,
    } without new
}

/// One schema, or the list of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SchemaResult {
    /// The schema that was named, or every schema if none was.
    pub entries: Vec<SchemaEntry>,
    /// The JSON Schema (draft 2020-12) that was named. It refers to nothing outside itself.
    pub schema: Option<Map<String, Value>>,
}

/// The name of a schema, and what it describes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SchemaEntry {
    /// The name to ask for.
    pub name: String,
    /// What kind of value it describes.
    pub kind: SchemaKind,
    /// The first paragraph of its description.
    pub summary: String,
}

/// What kind of value a schema describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SchemaKind {
    /// An artifact, or a document that a reviewer writes.
    Document,
    /// The request of an operation.
    Request,
    /// The result of an operation.
    Result,
    /// The report around every result.
    Report,
}

/// A schema that has not been made yet.
struct Known {
    name: Cow<'static, str>,
    kind: SchemaKind,
    make: fn() -> Schema,
}

impl Known {
    fn all() -> Vec<Self> {
        let known = |name, kind, make| Self { name, kind, make };
        let documents =
            FORMATS.iter().map(|&(name, make)| known(name.into(), SchemaKind::Document, make));
        let report = known("report".into(), SchemaKind::Report, as_written::<Report<Value>>);
        let operations = OperationInfo::all().iter().flat_map(|operation| {
            let name = |side| format!("{}-{side}", operation.name()).into();
            [
                known(name("request"), SchemaKind::Request, operation.request_schema),
                known(name("result"), SchemaKind::Result, operation.result_schema),
            ]
        });
        documents.chain([report]).chain(operations).collect()
    }

    fn entry(&self, schema: &Schema) -> SchemaEntry {
        let description = schema.get("description").and_then(Value::as_str).unwrap_or_default();
        let summary = description.split("\n\n").next().unwrap_or_default().replace('\n', " ");
        SchemaEntry { name: self.name.to_string(), kind: self.kind, summary }
    }
}

impl SchemaRequest {
    /// The schema called `name`. [`default`](Self::default) lists the names.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()) }
    }
}

/// Runs `schema`.
pub fn schema(request: &SchemaRequest, _: &dyn Host) -> Result<Report<SchemaResult>> {
    let all = Known::all();
    let Some(name) = &request.name else {
        let entries = all.iter().map(|known| known.entry(&(known.make)())).collect();
        return Ok(Report::valid(SchemaResult { entries, schema: None }));
    };
    let known = all.iter().find(|known| known.name == *name).ok_or_else(|| {
        let names: Vec<_> = all.iter().map(|known| &*known.name).collect();
        let help = did_you_mean(name, &names)
            .unwrap_or_else(|| "`reviewproof schema` lists the names".into());
        Error::argument("name", format!("there is no schema {}", quoted(name)), help)
    })?;
    let mut schema = (known.make)();
    let entries = vec![known.entry(&schema)];
    let schema = Some(std::mem::take(schema.ensure_object()));
    Ok(Report::valid(SchemaResult { entries, schema }))
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_are_unique() {
        let mut seen = std::collections::HashSet::new();
        for known in super::Known::all() {
            assert!(seen.insert(known.name.clone()), "{} is listed twice", known.name);
        }
    }
}
