//! `reviewproof schema` and `reviewproof explain`

use super::Output;
use super::command::Command;
use crate::operations::{ExplainRequest, ExplainResult, SchemaRequest, SchemaResult};

impl Command for SchemaRequest {
    const EXAMPLE: &str = "reviewproof schema findings > findings.schema.json";

    fn print(&self, result: &SchemaResult, _: &str, output: &mut Output<'_>) {
        if let Some(schema) = &result.schema {
            return output.json(schema);
        }
        let width = result.entries.iter().map(|entry| entry.name.len()).max().unwrap_or_default();
        for entry in &result.entries {
            output.text(format!("{:width$}  {}", entry.name, entry.summary).trim_end());
            output.text("\n");
        }
    }
}

impl Command for ExplainRequest {
    const EXAMPLE: &str = "reviewproof explain shallow-clone";

    fn print(&self, result: &ExplainResult, _: &str, output: &mut Output<'_>) {
        for entry in &result.codes {
            output.text(&format!("{}[{}]: {}\n", entry.severity, entry.code, entry.explanation));
        }
    }
}
