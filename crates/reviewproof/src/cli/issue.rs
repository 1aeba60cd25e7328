//! `reviewproof issue`

use std::fmt::Display;

use reviewproof_core::text::printable_line;

use super::Output;
use super::command::Command;
use crate::issue::{
    IssueBaseline, IssueClosing, IssueEdit, IssueRouting, IssueScore, IssueSplit, IssueTrace,
    IssueVerdict,
};
use crate::operations::{
    IssueBaselineRequest, IssueCheckRequest, IssueCloseRequest, IssueRestampRequest,
    IssueRouteRequest, IssueScoreRequest, IssueSplitRequest, IssueTraceRequest,
    IssueVerdictRequest,
};

/// Prints `name: value` for each of `values`.
fn lines(output: &mut Output<'_>, name: &str, values: impl IntoIterator<Item = impl Display>) {
    for value in values {
        output.text(&format!("{name}: {}\n", printable_line(&value.to_string())));
    }
}

impl Command for IssueBaselineRequest {
    const EXAMPLE: &str = "reviewproof issue baseline 7 --fetched --timeline timeline.json --format json > baseline.json";

    fn print(&self, baseline: &IssueBaseline, _: &str, output: &mut Output<'_>) {
        lines(output, "Issue", [format!("{}#{}", baseline.repository, baseline.number)]);
        lines(output, if baseline.is_target { "Target" } else { "Branch" }, &baseline.branch);
        lines(output, "Baseline", &baseline.commit);
        lines(output, "Pinned", baseline.pins.iter().flat_map(|pin| &pin.commit));
        match &baseline.pulls {
            Some(pulls) => lines(
                output,
                "Linked",
                pulls.iter().map(|pull| format!("{} {}", pull.url, pull.standing)),
            ),
            None => lines(output, "Linked", ["not known"]),
        }
        lines(output, "Limitation", &baseline.limitations);
        baseline
            .commands
            .iter()
            .for_each(|command| lines(output, command.step.as_str(), [command]));
    }
}

impl Command for IssueTraceRequest {
    const EXAMPLE: &str = "reviewproof issue trace --baseline baseline.json -e 'retry(' --now 2026-01-31T12:00:00Z src";

    fn print(&self, trace: &IssueTrace, _: &str, output: &mut Output<'_>) {
        for hit in trace.hits.iter().flatten() {
            let path = printable_line(&hit.path);
            output.text(&match hit.line {
                Some(line) => format!("{path}:{line}:{}\n", hit.text.trim_end_matches('\r')),
                None => format!("Binary file {path} matches\n"),
            });
        }
        for commit in trace.recent.iter().flatten() {
            output.text(&format!(
                "{} {}\n",
                commit.commit,
                commit.message.lines().next().unwrap_or_default()
            ));
        }
    }
}

impl Command for IssueScoreRequest {
    const EXAMPLE: &str =
        "reviewproof issue score --scope 2 --coupling 1 --risk 3 --uncertainty 1 --verification 2";

    fn print(&self, result: &IssueScore, _: &str, output: &mut Output<'_>) {
        let IssueScore { score, capability, volume, band, .. } = result;
        lines(
            output,
            "Complexity",
            [format!("{score}/100 (capability {capability}, volume {volume}, band {band})")],
        );
        print_routing(&result.routing, output);
    }
}

impl Command for IssueRouteRequest {
    const EXAMPLE: &str = "gh issue view 7 --json title,body | reviewproof issue route --issue -";

    fn print(&self, routing: &IssueRouting, _: &str, output: &mut Output<'_>) {
        print_routing(routing, output);
        lines(output, "Re-review, blocking", [&routing.blocking_rereview_trigger]);
        lines(output, "Re-review, otherwise", [&routing.rereview_trigger]);
    }
}

fn print_routing(routing: &IssueRouting, output: &mut Output<'_>) {
    lines(output, "Validate", [&routing.validate]);
    lines(
        output,
        "Plan",
        [if routing.plan_first { routing.plan.to_string() } else { "no".to_owned() }],
    );
    lines(output, "Build", [&routing.build]);
    lines(output, "Review", [&routing.review_trigger]);
}

impl Command for IssueVerdictRequest {
    const EXAMPLE: &str = "reviewproof issue verdict --baseline baseline.json --issue issue.json --judgement judgement.json";

    fn print(&self, verdict: &IssueVerdict, _: &str, output: &mut Output<'_>) {
        output.text(&verdict.markdown);
    }
}

impl Command for IssueCheckRequest {
    const EXAMPLE: &str =
        "reviewproof issue check --verdict verdict.md --baseline baseline.json --issue issue.json";

    fn print(&self, verdict: &IssueVerdict, _: &str, output: &mut Output<'_>) {
        lines(output, "Decision", [verdict.decision]);
        lines(output, "Complexity", verdict.score);
    }
}

impl Command for IssueRestampRequest {
    const EXAMPLE: &str = "reviewproof issue restamp --baseline baseline.json --verdict verdict.md --issue issue.json \
                           --current now.json --model 'Opus 5.5' --effort high --harness CI";
    const FORMATS: &[&str] = &["title", "body"];

    fn print(&self, edit: &IssueEdit, format: &str, output: &mut Output<'_>) {
        match format {
            "title" => output.exact(&edit.title),
            "body" => output.exact(&edit.body),
            _ => output.text(&format!(
                "{}\n\n{}\n",
                edit.title,
                edit.body.replace("\r\n", "\n").trim_end()
            )),
        }
    }
}

impl Command for IssueSplitRequest {
    const EXAMPLE: &str = "reviewproof issue split --baseline baseline.json --judgement judgement.json --children children.json";

    fn print(&self, split: &IssueSplit, _: &str, output: &mut Output<'_>) {
        lines(output, "Disposition", [split.disposition]);
        split.commands.iter().for_each(|command| lines(output, command.step.as_str(), [command]));
        split.parent_section.iter().for_each(|section| output.text(&format!("\n{section}")));
    }
}

impl Command for IssueCloseRequest {
    const EXAMPLE: &str = "reviewproof issue close --baseline baseline.json --verdict verdict.md --issue issue.json \
                           --replies replies.json --model 'Opus 5.5' --effort high --harness CI";

    fn print(&self, closing: &IssueClosing, _: &str, output: &mut Output<'_>) {
        lines(output, "Limitation", &closing.limitations);
        match &closing.command {
            Some(command) => {
                lines(output, command.step.as_str(), [command]);
                command.stdin.iter().for_each(|body| output.text(&format!("\n{body}")));
            }
            None => {
                lines(output, "Closed by this verdict", [if closing.closed { "yes" } else { "no" }])
            }
        }
        lines(output, "Comment", &closing.comment_url);
    }
}
