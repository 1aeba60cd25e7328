//! Takes a branch of a small repository through three reviews, with findings of version 3.

use std::error::Error;

use reviewproof::artifacts::{ApprovalSummary, Derived, GateResult, Surface};
use reviewproof::operations::{
    DeriveScopeRequest, DeriveSummaryRequest, GateRequest, ValidateApprovalSummaryRequest,
};
use reviewproof::{Input, Report, Repository};
use reviewproof_testkit::Scratch;
use serde_json::{Value, json};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let shop = Scratch::sample();
    let repo = Repository::open(shop.path())?;

    println!("1. The reviewer finds a blocker on the branch `topic`.\n");
    let first = shop.git(&["rev-parse", "HEAD"]);
    record(&repo, &first, None, &[blocker(&first)])?;
    assert_eq!(gate(&repo)?, GateResult::Blocking);

    println!("\n2. A commit shifts its line, and the next review says nothing of it.\n");
    let second = shop.commit(&[("src/tax.js", &format!("// Tax.\n{}", shop.read("src/tax.js")))]);
    record(&repo, &second, Some(&first), &[])?;
    assert_eq!(gate(&repo)?, GateResult::Blocking);

    println!("\n3. The flagged line is rewritten, and that commit is reviewed.\n");
    let rounded = shop.read("src/tax.js").replace("sum * 1.2", "Math.round(sum * 1.2)");
    let third = shop.commit(&[("src/tax.js", &rounded)]);
    let summary = record(&repo, &third, Some(&second), &[])?;
    assert_eq!(gate(&repo)?, GateResult::Passing);

    println!("\n4. A pipeline validates `{}` against Git.\n", summary.artifact.schema);
    let request = ValidateApprovalSummaryRequest::new(third.parse()?, Input::path(&summary.path));
    let approval = valid(repo.run(&request)?)?;
    println!("   valid    {}, so {}", approval.terminal_state, approval.gate_result);
    assert_eq!(approval.gate_result, GateResult::Passing);
    Ok(())
}

fn blocker(head: &str) -> Value {
    let (why, recommendation) = ("The total is not rounded.", "Round to whole cents.");
    json!({
        "id": "rounding", "origin_head_sha": head, "path": "src/tax.js", "line": 2, "anchor": "natural",
        "severity": "Blocking", "category": "Logic", "critic": null,
        "why": why, "recommendation": recommendation,
        "body": format!("**Blocking | Logic** — {why}\n\n**Recommendation:** {recommendation}"),
        "assessment": {
            "state": "fresh", "assessed_head_sha": head, "reuse_checked_head_sha": null,
            "basis": "The function was read.", "selection": "none", "verification": "not-required",
        },
    })
}

/// Saves a review of `head`. The reviewer gives the `findings`, and Git the rest.
fn record(
    repo: &Repository,
    head: &str,
    last_reviewed: Option<&str>,
    findings: &[Value],
) -> Result<Derived<ApprovalSummary>> {
    let mut request = DeriveScopeRequest::new(Surface::BranchReview, true);
    (request.base, request.write) = (Some("main".to_owned()), true);
    request.last_reviewed = last_reviewed.map(str::to_owned);
    let scope = valid(repo.run(&request)?)?.artifact;

    let findings = json!({
        "schema": "play-review/findings/v3", "review_head_sha": head,
        "findings": findings, "carry_forward": [], "prior_dispositions": [], "incomplete_review_routes": [],
        "verification": {"state": "not-required", "selected_ids": [], "reason": "Nothing is in doubt."},
    });
    let mut request = DeriveSummaryRequest::new();
    (request.findings, request.write) = (Some(findings.into()), true);
    let summary = valid(repo.run(&request)?)?;

    let extent = if scope.is_followup_narrow { "narrow" } else { "full" };
    let (files, state) = (scope.changed_files.join(", "), summary.artifact.terminal_state);
    println!("   review   {extent}, of {files}: {state}");
    Ok(summary)
}

fn gate(repo: &Repository) -> Result<GateResult> {
    let verdict = repo.run(&GateRequest::new())?.result.ok_or("the summary is not valid")?;
    println!("   gate     {}", verdict.gate_result);
    for blocker in &verdict.open_blockers {
        let words = blocker.text.lines().next().unwrap_or_default();
        println!("   open     {}:{} {words}", blocker.path, blocker.line);
    }
    Ok(verdict.gate_result)
}

fn valid<T>(report: Report<T>) -> Result<T> {
    let faults: Vec<_> = report.errors().map(ToString::to_string).collect();
    Ok(report.result.ok_or(faults.join("\n"))?)
}

#[test]
fn it_runs() -> Result<()> {
    main()
}
