//! `reviewproof diff`

use super::Output;
use super::command::{Command, run_and_print};
use crate::Result;
use crate::context::Context;
use crate::operations::{DiffRequest, DiffResult};

impl Command for DiffRequest {
    const EXAMPLE: &str = "reviewproof diff main...HEAD | sha256sum";

    fn print(&self, result: &DiffResult, _: &str, output: &mut Output<'_>) {
        output.exact(result.patch.as_deref().unwrap_or_default());
    }

    /// The patch is streamed, and may hold any bytes.
    fn run(&self, context: &Context<'_>, format: &str, output: &mut Output<'_>) -> Result<u8> {
        if format == "json" {
            return run_and_print(self, context, format, output);
        }
        self.with_range(context, |git, range| git.write_patch(&range, self.dialect, output))?;
        Ok(0)
    }
}
