//! `reviewproof assess …`

use super::Output;
use super::command::{Command, WHOLE_TEXT};
use crate::assessment::{
    AssessmentStatus, AssessmentSummary, CheckedEvents, RecordedVerdict, RiskCounts, RiskLocations,
};
use crate::operations::{
    AssessLocateRequest, AssessRecordRequest, AssessStartRequest, AssessStatusRequest,
    AssessSummaryRequest, AssessTelemetryRequest,
};

/// Prints a line whose last parts may be empty.
fn line(output: &mut Output<'_>, text: impl AsRef<str>) {
    output.line(text.as_ref().trim_end());
}

fn print_status(status: &AssessmentStatus, format: &str, output: &mut Output<'_>) {
    match status {
        AssessmentStatus::Loaded { assessment_id, feature, run_id, pending, risks, .. } => {
            let feature = feature.as_deref().unwrap_or_default();
            line(output, format!("assessment {assessment_id}  {feature}"));
            run_id.iter().for_each(|id| line(output, format!("run {id}")));
            line(output, format!("{} of {} pending", pending.len(), risks.len()));
            // The pending ids are in the order of the risks.
            let mut pending = pending.iter().peekable();
            for risk in risks.iter().filter(|risk| pending.next_if_eq(&&risk.id).is_some()) {
                let severity = risk.severity.as_ref().map(|severity| format!("({severity})"));
                line(
                    output,
                    format!("  {}  {} {}", risk.id, risk.title, severity.unwrap_or_default()),
                );
                if format == WHOLE_TEXT {
                    output.fields("    Why", &risk.rationale);
                    output.fields("    Mitigation", &risk.recommended_mitigation);
                    output.fields("    Hint", &risk.hints);
                }
            }
        }
        AssessmentStatus::Several { candidates, .. } => {
            for candidate in candidates {
                let feature = candidate.feature.as_deref().unwrap_or_default();
                line(output, format!("{}  {feature}", candidate.assessment_id));
            }
        }
        // The diagnostics say the rest.
        _ => {}
    }
}

impl Command for AssessStatusRequest {
    const EXAMPLE: &str = "reviewproof assess status --format json";

    fn print(&self, status: &AssessmentStatus, format: &str, output: &mut Output<'_>) {
        print_status(status, format, output);
    }
}

impl Command for AssessStartRequest {
    const EXAMPLE: &str = "reviewproof assess start --resume";

    fn print(&self, status: &AssessmentStatus, format: &str, output: &mut Output<'_>) {
        print_status(status, format, output);
    }
}

impl Command for AssessLocateRequest {
    const EXAMPLE: &str =
        "reviewproof assess locate e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a916 --term throttle";

    fn print(&self, found: &RiskLocations, _: &str, output: &mut Output<'_>) {
        for search in &found.searches {
            line(output, &search.hint);
            search.files.iter().for_each(|path| line(output, format!("  {path}")));
            for found in &search.matches {
                let text = found.text.replace('\t', " ");
                line(output, format!("  {}:{}: {text}", found.path, found.line));
            }
            match search.omitted {
                0 if search.files.is_empty() && search.matches.is_empty() => {
                    line(output, "  nothing")
                }
                0 => {}
                more => line(output, format!("  … and {more} more")),
            }
        }
        line(output, format!("files_read {}, grep_calls {}", found.files_read, found.grep_calls));
    }
}

impl Command for AssessRecordRequest {
    const EXAMPLE: &str = "reviewproof assess record verdict.json";

    fn print(&self, recorded: &RecordedVerdict, _: &str, output: &mut Output<'_>) {
        let RecordedVerdict { verdict, risk_id, pending, others, .. } = recorded;
        for other in others {
            line(output, format!("recorded {} for {}", other.verdict, other.risk_id));
        }
        line(output, format!("recorded {verdict} for {risk_id}; {} pending", pending.len()));
    }
}

impl Command for AssessSummaryRequest {
    const EXAMPLE: &str =
        "reviewproof assess summary --accept e3a9f6b0-1c58-4b7d-a2e4-38d0c5f7a916";

    fn print(&self, summary: &AssessmentSummary, _: &str, output: &mut Output<'_>) {
        let RiskCounts { pass, fail, unclear, total, .. } = summary.counts;
        let gate = if summary.blocked { "blocked" } else { "clear" };
        let counts = format!("{pass} pass, {fail} fail, {unclear} unclear, {total} total");
        line(output, format!("{gate}: {counts}; {} pending", summary.pending.len()));
        for (verdict, risks) in [("fail", &summary.failing), ("unclear", &summary.unclear)] {
            for risk in risks {
                let accepted = if risk.accepted { " (accepted)" } else { "" };
                let gap = risk.gap.as_deref().unwrap_or("no gap is given");
                line(output, format!("  {verdict}{accepted}: {}: {gap}", risk.title));
            }
        }
        for stale in &summary.stale {
            let lines = stale.lines.map(|lines| format!(":{lines}")).unwrap_or_default();
            line(output, format!("  stale: {}{lines}, for {}", stale.path, stale.risk_id));
        }
        line(output, &summary.file);
        summary.assessment_url.iter().for_each(|url| line(output, url));
    }
}

impl Command for AssessTelemetryRequest {
    const EXAMPLE: &str = "reviewproof assess telemetry events.json";

    fn print(&self, checked: &CheckedEvents, _: &str, output: &mut Output<'_>) {
        line(output, format!("events that may be sent: {}", checked.count));
    }
}
