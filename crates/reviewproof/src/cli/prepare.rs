//! `reviewproof prepare`

use super::Output;
use super::command::Command;
use crate::operations::PrepareRequest;
use crate::prepare::Prepared;

impl Command for PrepareRequest {
    const EXAMPLE: &str = "reviewproof prepare --base main --format prompt";
    const FORMATS: &[&str] = &["prompt"];

    fn print(&self, prepared: &Prepared, format: &str, output: &mut Output<'_>) {
        if format == "prompt" {
            output.text(&format!("{}\n", prepared.prompt));
        }
        let count = prepared.parts.len();
        for (part, number) in prepared.parts.iter().zip(1..) {
            if count > 1 {
                output.line(format!("# Part {number} of {count}"));
            }
            output.text(&format!("{}\n", part.text));
        }
        if format != "prompt" {
            output.fields("Left out", &prepared.omitted);
        }
    }
}
