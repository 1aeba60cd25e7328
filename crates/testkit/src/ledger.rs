//! Notes the diagnostic codes that tests get back. `cargo xtask test` fails if one never is.

use std::fs::File;
use std::io::Write;

use serde_json::Value;

/// Notes a code that came back from a call in this process.
pub fn note_code(code: &str) {
    if let Some(ledger) = std::env::var_os("REVIEWPROOF_TEST_CODES") {
        let mut ledger = File::options().append(true).open(ledger).unwrap();
        ledger.write_all(format!("{code}\n").as_bytes()).unwrap();
    }
}

/// Notes the codes of a report's diagnostics and decisions.
pub fn note_report(report: &Value) {
    let lists = [&report["diagnostics"], &report["result"]["decisions"]];
    let entries = lists.into_iter().filter_map(Value::as_array).flatten();
    entries.filter_map(|entry| entry["code"].as_str()).for_each(note_code);
}

/// Notes the codes of the report that a command printed, as JSON or as text.
pub(crate) fn note_output(stdout: &[u8], stderr: &str) {
    note_report(&serde_json::from_slice(stdout).unwrap_or_default());
    let printed = stderr.lines().filter_map(|line| {
        let rest = line.strip_prefix("error[").or(line.strip_prefix("warning["))?;
        Some(rest.split_once("]: ")?.0)
    });
    printed.for_each(note_code);
}
