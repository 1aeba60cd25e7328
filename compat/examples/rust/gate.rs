//! `gate HEAD SUMMARY`: succeeds only if the approval summary is valid and lets the branch through.

use std::error::Error;
use std::process::ExitCode;

use reviewproof::artifacts::GateResult;
use reviewproof::operations::ValidateApprovalSummaryRequest;
use reviewproof::{Input, Repository};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [head, summary] = args.as_slice() else {
        return Err("usage: gate HEAD SUMMARY".into());
    };

    let request = ValidateApprovalSummaryRequest::new(head.parse()?, Input::path(summary));
    let report = Repository::open(".")?.run(&request)?;

    for fault in &report.diagnostics {
        eprintln!("{fault}");
    }
    let gate = report.result.map_or(GateResult::Blocking, |approval| approval.gate_result);
    println!("{gate}");
    Ok(if gate == GateResult::Passing { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
