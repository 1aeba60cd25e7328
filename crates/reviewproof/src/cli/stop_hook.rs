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

    // An unclear risk does not hold the agent, which has to stop to ask the user about it.
    let (unclear, others): (Vec<_>, Vec<_>) =
        report.errors().cloned().partition(|fault| fault.code == codes::RISK_UNCLEAR);
    let holds_agent = !(event.stop_hook_active || others.is_empty() && report.omitted == 0);
    let errors = [others, unclear].concat();
    let (shown, more) = errors.split_at(errors.len().min(SHOWN_FAULTS));
    let faults = render::for_agent(shown, more.len() + report.omitted);
    if holds_agent {
        output.json(&json!({"decision": "block", "reason": format!("{OPEN} {CURE}\n\n{faults}")}));
    } else if !report.ok {
        output.json(&json!({"systemMessage": format!("{OPEN}\n\n{faults}")}));
    }
    Ok(0)
}

/// The summary of the active assessment, if there is one.
fn summary(host: &dyn Host) -> Result<Option<Report<AssessmentSummary>>> {
    assessment::has_active(host)?.then(|| AssessSummaryRequest::new().run(host)).transpose()
}
