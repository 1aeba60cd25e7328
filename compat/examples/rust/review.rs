//! Reviews a branch of a small repository: first with sound artifacts, then with a faulty one.

use std::error::Error;
use std::io::{empty, sink};

use reviewproof::artifacts::Surface;
use reviewproof::operations::{DeriveScopeRequest, DeriveSummaryRequest, GateRequest};
use reviewproof::{Report, Repository};
use reviewproof_testkit::Scratch;
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    let shop = Scratch::sample();
    let repo = Repository::open(shop.path())?;
    println!("1. The reviewer judges the branch `topic`, and Git gives the facts.\n");

    let mut request = DeriveScopeRequest::new(Surface::BranchReview, true);
    (request.base, request.write) = (Some("main".to_owned()), true);
    let scope = valid(repo.run(&request)?)?;
    println!("   scope    {}", scope.artifact.selection_reason);
    println!("   files    {}", scope.artifact.changed_files.join(", "));

    let nit = json!({
        "path": "src/tax.js", "line": 2, "anchor": "natural",
        "severity": "Nit", "category": "Maintainability", "critic": null,
        "why": "The rate has no name.", "recommendation": "Name it.", "body": "Name the rate.",
    });
    let findings =
        json!({"schema": "play-review/findings/v1", "findings": [nit], "carry_forward": []});
    let mut request = DeriveSummaryRequest::new();
    (request.findings, request.write) = (Some(findings.into()), true);
    let summary = valid(repo.run(&request)?)?.artifact;
    println!("   found    {} blockers, {} nit", summary.blocker_count, summary.nit_count);

    let approval = valid(repo.run(&GateRequest::new())?)?;
    println!("   gate     {}: {}", approval.gate_result, approval.terminal_state);

    println!("\n2. Somebody edits the scope decision by hand, and runs `reviewproof gate`.\n");
    let edited = scope.text.replace("src/tax.js", "src/vat.js");
    shop.write(&scope.path, edited.replace("\"checked\": true", "\"checked\": \"true\""));
    let mut said = Vec::new();
    let status = reviewproof::cli::run(["gate"], shop.path(), &mut empty(), &mut sink(), &mut said);
    let said = String::from_utf8(said)?;
    print!("{said}");
    assert_eq!((status, said.matches("error[").count()), (1, 3), "one run finds every fault");
    Ok(())
}

fn valid<T>(report: Report<T>) -> Result<T, String> {
    let faults: Vec<_> = report.errors().map(ToString::to_string).collect();
    report.result.filter(|_| report.ok).ok_or(faults.join("\n"))
}

#[test]
fn it_runs() -> Result<(), Box<dyn Error>> {
    main()
}
