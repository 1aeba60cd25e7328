//! The tools of spec conformance.

use serde_json::{Value, json};

use super::CHANGE;
use crate::cli::mcp::call::{Call, Flow};
use crate::cli::mcp::schema;
use crate::cli::mcp::tool::Argument::{Handle, Optional, Plain, Required, Written};
use crate::cli::mcp::tool::{Effect, Tool};
use crate::conformance::{self, ConformanceResult, ItemStatus};
use crate::operations::{ConformPlanRequest, ConformVerdictRequest};
use crate::{Operation, codes};

pub(super) const PLAN: Tool = Tool {
    name: "conform_plan",
    about: "Starts to check that a change does what its issue and its spec say: lists all that they \
            ask. Name the change as for `prepare`.",
    effect: Effect::Reads,
    arguments: &[
        Required(ConformPlanRequest::NAME, &["issue"]),
        Plain(ConformPlanRequest::NAME, CHANGE),
        Optional(ConformPlanRequest::NAME, &["docs", "ticked", "test_path_pattern"]),
    ],
    run: plan,
};

pub(super) const VERDICT: Tool = Tool {
    name: "conform_verdict",
    about: "Checks your judgement of a plan against the change, and saves the report in `.ephemeral/`.",
    effect: Effect::Adds,
    arguments: &[
        Handle("plan", "The handle that `conform_plan` gave."),
        Written(ConformVerdictRequest::NAME, "judgement", || {
            schema::of("object", "By the schema that `conform_plan` gave.")
        }),
        Optional(ConformVerdictRequest::NAME, &["pr"]),
    ],
    run: verdict,
};

fn plan(call: &mut Call<'_>) -> Flow<String> {
    let request = call.request::<ConformPlanRequest>(json!({}))?;
    let mut report = request.run(call.host)?;
    call.print(&request, &report);
    // The plan has just listed those entries.
    report.diagnostics.retain(|fault| fault.code != codes::SECTION_NOT_READ);
    let plan = call.conclude(report)?;
    call.say(&schema::told("`judgement`", conformance::judgement_schema()));
    let mut planned = json!(call.fields);
    planned["change_id"] = json!(plan.change_id);
    let handle = call.keep("plan", &planned);
    Ok(format!(
        "Read the change. Judge every item, and judge or dismiss every other entry. Then call \
         `conform_verdict` with plan \"{handle}\"."
    ))
}

fn verdict(call: &mut Call<'_>) -> Flow<String> {
    let report = call.request::<ConformVerdictRequest>(call.kept::<Value>()?)?.run(call.host)?;
    if let Some(result) = &report.result {
        call.file_report("conformance", &result.markdown, &gist(result));
    }
    call.conclude(report)?;
    Ok(match call.ok {
        true => "Give the user the verdict and the report's path. Do not retype the report.",
        false => {
            "Your judgement was accepted, and the change does not pass. Give the user the verdict, \
                  what falls short, and the report's path. Do not retype the report."
        }
    }
    .to_owned())
}

fn gist(result: &ConformanceResult) -> String {
    let items = || result.items.iter().map(|item| &item.judgement);
    let judged = |status| items().filter(|it| it.status == status).count();
    let counts = [
        ("met", judged(ItemStatus::Met)),
        ("partial", judged(ItemStatus::Partial)),
        ("unmet", judged(ItemStatus::Unmet)),
        ("gaps", result.gaps.len()),
        ("dismissed", result.dismissed.len()),
        ("on documentation", items().filter(|it| it.documentation).count()),
        ("left out by `ticked`", result.left_out.unwrap_or_default()),
        ("changed files that no item covers", result.uncovered_files.len()),
    ];
    let counts = counts.iter().filter(|(_, count)| *count > 0);
    let counts = Vec::from_iter(counts.map(|(what, count)| format!("{what}: {count}")));
    format!("### Verdict: {}\n{}", result.verdict, counts.join("; "))
}
