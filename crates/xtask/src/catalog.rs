//! What the binary says of itself through `schema` and `explain`. Linking the library instead
//! would make every task wait for it.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::{Shell, cmd};

pub(crate) struct Catalog {
    pub(crate) operations: Vec<Operation>,
    pub(crate) documents: Vec<Value>,
    pub(crate) report: Value,
    pub(crate) codes: Vec<Value>,
}

/// An operation's name and schemas.
pub(crate) struct Operation {
    pub(crate) name: String,
    pub(crate) request: Value,
    pub(crate) result: Value,
}

impl Catalog {
    pub(crate) fn ask(shell: &Shell, binary: &Path) -> Result<Self> {
        let ask = |args: &[&str], key: &str| -> Result<Value> {
            let report = cmd!(shell, "{binary} {args...} --format json").read()?;
            Ok(serde_json::from_str::<Value>(&report)?["result"][key].take())
        };
        let list = |command, key| -> Result<Vec<Value>> {
            Ok(serde_json::from_value(ask(&[command], key)?)?)
        };
        let schema = |name: &str| ask(&["schema", name], "schema");

        let (mut operations, mut documents) = (Vec::new(), Vec::new());
        for entry in list("schema", "entries")? {
            let name = text(&entry["name"]);
            match text(&entry["kind"]) {
                "document" => documents.push(schema(name)?),
                "request" => {
                    let operation = name.strip_suffix("-request").context("an odd request name")?;
                    operations.push(Operation {
                        name: operation.to_owned(),
                        request: schema(name)?,
                        result: schema(&format!("{operation}-result"))?,
                    });
                }
                _ => {}
            }
        }
        let (report, codes) = (schema("report")?, list("explain", "codes")?);
        Ok(Self { operations, documents, report, codes })
    }
}

/// The text of a string, and nothing for any other value.
pub(crate) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
