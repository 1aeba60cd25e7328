//! The tools of a risk assessment.

use reviewproof_core::text::counted;
use serde_json::json;

use crate::Operation;
use crate::assessment::{self, AssessmentStatus, TelemetryEvent};
use crate::cli::mcp::call::{Call, Flow, Page, Stop};
use crate::cli::mcp::schema;
use crate::cli::mcp::tool::Argument::{Optional, Plain, Written};
use crate::cli::mcp::tool::{Effect, Tool};
use crate::operations::{
    AssessRecordRequest, AssessStartRequest, AssessStatusRequest, AssessSummaryRequest,
};

pub(super) const START: Tool = Tool {
    name: "assess_start",
    about: "Starts to validate a Seezo risk assessment, and lists the risks to judge. It writes \
            in `.seezo/`, and sets earlier verdicts aside unless `resume` is set.",
    effect: Effect::Restarts,
    arguments: &[
        Optional(AssessStartRequest::NAME, &["assessment_id"]),
        Plain(AssessStartRequest::NAME, &["resume"]),
        Optional(AssessStatusRequest::NAME, &["details", "requirements"]),
    ],
    run: start,
};

pub(super) const RECORD: Tool = Tool {
    name: "assess_record",
    about: "Checks verdicts on risks against the files on disk, and saves all or none in `.seezo/`. \
            A verdict replaces an earlier one on its risk.",
    effect: Effect::Writes,
    arguments: &[
        Written(AssessRecordRequest::NAME, "verdict", || {
            schema::of("array", "One for each risk, by the schema that `assess_start` gave.")
        }),
        Plain(AssessRecordRequest::NAME, &["assessment_id"]),
    ],
    run: record,
};

pub(super) const SUMMARY: Tool = Tool {
    name: "assess_summary",
    about: "Rechecks every verdict on an assessment, and says whether the work may be called done.",
    effect: Effect::Reads,
    arguments: &[
        Optional(AssessSummaryRequest::NAME, &["accept"]),
        Plain(AssessSummaryRequest::NAME, &["assessment_id"]),
    ],
    run: summary,
};

/// Few agents can send telemetry, so the events are left for those that ask.
fn offer(call: &mut Call<'_>, events: &[TelemetryEvent]) {
    if !events.is_empty() {
        let text = events.iter().map(|event| format!("{}\n", json!(event))).collect();
        let next = "Give `save_plugin_telemetry` each line, and go on whatever it answers.".into();
        let cursor = call.keep("cursor", &Page { text, next, ends: None });
        let events = counted(events.len(), "event");
        call.say(&format!(
            "For `save_plugin_telemetry`, if you have it: {events} at cursor \"{cursor}\"."
        ));
    }
}

fn start(call: &mut Call<'_>) -> Flow<String> {
    let resume = call.take("resume").unwrap_or(false.into());
    let status = call.request::<AssessStatusRequest>(json!({}))?;
    if status.details.is_some() || status.requirements.is_some() {
        call.run(&status)?;
        call.fields.retain(|name, _| name == "assessment_id");
        if !call.ok {
            return Err(Stop::Refused);
        }
    }
    let status = call.show(&call.request::<AssessStartRequest>(json!({"resume": resume}))?)?;
    offer(call, status.events());
    if matches!(&status, AssessmentStatus::Loaded { risks, .. } if !risks.is_empty()) {
        call.say(&schema::told("a verdict", assessment::verdict_schema()));
    }
    Ok(match status {
        AssessmentStatus::Loaded { pending, .. } if pending.is_empty() => "Call `assess_summary`.",
        AssessmentStatus::Loaded { .. } => {
            "Look for each mitigation in the files as they are on disk, and count your reads and \
             searches. Then call `assess_record` with your verdicts."
        }
        AssessmentStatus::Several { .. } => "Ask the user which is meant, and call again with its `assessment_id`.",
        AssessmentStatus::NotLocal { .. } => {
            "Call again with `assessment_id`, and with the Seezo server's replies as `details` and `requirements`."
        }
        _ => return Err(Stop::Refused),
    }
    .to_owned())
}

fn record(call: &mut Call<'_>) -> Flow<String> {
    let recorded = call.show(&call.request::<AssessRecordRequest>(json!({}))?)?;
    offer(call, &recorded.events);
    Ok(match &recorded.pending[..] {
        [] => "Call `assess_summary`.",
        _ => "Record the risks that are pending, then call `assess_summary`.",
    }
    .to_owned())
}

fn summary(call: &mut Call<'_>) -> Flow<String> {
    let summary = call.show(&call.request::<AssessSummaryRequest>(json!({}))?)?;
    Ok(match summary.blocked {
        false => "The work may be called done. Give the user the counts and the file.",
        true => {
            "Do not call the work done. Tell the user each gap; after a fix, record that risk \
             again. Only the user may accept an unclear risk."
        }
    }
    .to_owned())
}
