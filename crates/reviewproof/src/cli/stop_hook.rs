//! `reviewproof stop-hook`: keeps an agent from calling its work done while a risk is open.

use std::io::Read;
use std::path::PathBuf;

use serde::Deserialize;
use serde_json::json;

use super::{Output, render};
use crate::assessment::{self, AssessmentSummary};
use crate::host::{Caller, FolderHost, files};
use crate::operations::AssessSummaryRequest;
use crate::{Error, Host, Operation, Report, Repository, Result, codes};

/// Enough to act on. The summary has the rest.
const SHOWN_FAULTS: usize = 10;
const OPEN: &str = "The active risk assessment is not clear.";
const CURE: &str = "Judge each pending risk with the assess-risks skill, and mend what fails. If you \
                    cannot, tell the user that the work is not done.";

/// What Claude Code tells a Stop hook.
#[derive(Deserialize)]
struct Event {
    cwd: Option<PathBuf>,
    /// The agent has been sent back once already.
    #[serde(default)]
    stop_hook_active: bool,
}

pub(super) fn run(
    handle: &Repository,
    stdin: &mut dyn Read,
    output: &mut Output<'_>,
) -> Result<u8> {
    let event: Event =
        serde_json::from_slice(&files::read_stream(stdin, "stdin")?).map_err(|error| {
            let message = format!("stdin is not the event of a Stop hook: {error}");
            Error::new(codes::INVALID_ARGUMENT, message, "give it a JSON object, such as `{}`")
        })?;
    let folder = handle.folder.join(event.cwd.unwrap_or_default());
    let summary = Repository::open(folder)
        .and_then(|handle| summary(&FolderHost::new(&handle, Caller::Library)));
    let Some(report) = summary.unwrap_or_else(|error| Some(error.into_report())) else {
        return Ok(0);
    };

    let errors = Vec::from_iter(report.errors().cloned());
    let (shown, more) = errors.split_at(errors.len().min(SHOWN_FAULTS));
    let faults = render::diagnostics(shown, more.len() + report.omitted);
    match (report.ok, event.stop_hook_active) {
        (true, _) => {}
        (false, true) => output.json(&json!({"systemMessage": format!("{OPEN}\n\n{faults}")})),
        (false, false) => {
            output.json(
                &json!({"decision": "block", "reason": format!("{OPEN} {CURE}\n\n{faults}")}),
            );
        }
    }
    Ok(0)
}

/// The summary of the active assessment, if there is one. An unclear risk is let through,
/// since the agent has to stop to ask the user about it.
fn summary(host: &dyn Host) -> Result<Option<Report<AssessmentSummary>>> {
    if !assessment::has_active(host)? {
        return Ok(None);
    }
    let mut request = AssessSummaryRequest::new();
    let report = request.run(host)?;
    let unclear = report.result.iter().flat_map(|summary| &summary.unclear);
    request.accept = unclear.map(|risk| risk.risk_id.clone()).collect();
    if request.accept.is_empty() { Ok(Some(report)) } else { request.run(host).map(Some) }
}
