//! `reviewproof diff`

use super::Output;
use super::command::{Command, run_and_print};
use crate::operations::{DiffRequest, DiffResult};
use crate::{Host, Result};

impl Command for DiffRequest {
    const EXAMPLE: &str = "reviewproof diff main...HEAD | sha256sum";

    fn print(&self, result: &DiffResult, _: &str, output: &mut Output<'_>) {
        output.exact(result.patch.as_deref().unwrap_or_default());
    }

    /// The patch is streamed, and may hold any bytes.
    fn execute(&self, host: &dyn Host, format: &str, output: &mut Output<'_>) -> Result<u8> {
        if format == "json" {
            return run_and_print(self, host, format, output);
        }
        let report = self.write_patch(host, output)?;
        Ok(output.conclude(&report, false))
    }
}
