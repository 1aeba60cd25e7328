//! `reviewproof issue`

use reviewproof_core::limits::TRACE_LINES;
use reviewproof_core::text::{printable_line, shortened};

use super::Output;
use super::command::{Command, WHOLE_TEXT, unread_chars};
use crate::issue::{
    IssueBaseline, IssueClosing, IssueEdit, IssueRouting, IssueScore, IssueSplit, IssueTrace,
    IssueVerdict,
};
use crate::operations::{
    IssueBaselineRequest, IssueCheckRequest, IssueCloseRequest, IssueRestampRequest,
    IssueRouteRequest, IssueScoreRequest, IssueSplitRequest, IssueTraceRequest,
    IssueVerdictRequest,
};

/// A minified file is one line.
const HIT_CHARS: usize = 300;

impl Command for IssueBaselineRequest {
    const EXAMPLE: &str = "reviewproof issue baseline 7 --fetched --timeline timeline.json --format json > baseline.json";

    fn print(&self, baseline: &IssueBaseline, format: &str, output: &mut Output<'_>) {
        output.fields("Issue", [format!("{}#{}", baseline.repository, baseline.number)]);
        output.fields(if baseline.is_target { "Target" } else { "Branch" }, &baseline.branch);
        output.fields("Baseline", &baseline.commit);
        output.fields("Pinned", baseline.pins.iter().flat_map(|pin| &pin.commit));
        match &baseline.pulls {
            Some(pulls) => output.fields(
                "Linked",
                pulls.iter().map(|pull| format!("{} {}", pull.url, pull.standing)),
            ),
            None => output.fields("Linked", ["not known"]),
        }
        output.fields("Limitation", &baseline.limitations);
        let passages = [
            ("Criterion", &baseline.criteria, usize::MAX),
            ("Unread", &baseline.unread, unread_chars(format)),
        ];
        for (name, passages, chars) in passages {
            let passages = passages.iter().flatten();
            output.fields(
                name,
                passages.map(|it| {
                    let place = it.line.map(|line| format!("  (line {line})")).unwrap_or_default();
                    format!("{}  {}{place}", it.id, shortened(&it.text, chars))
                }),
            );
        }
        let cited = baseline.citations.iter().flatten();
        output.fields(
            "Cites",
            cited.map(|it| format!("{}  {}", it.citation, it.fault.as_deref().unwrap_or("holds"))),
        );
        baseline
            .commands
            .iter()
            .for_each(|command| output.fields(command.step.as_str(), [command]));
    }
}

impl Command for IssueTraceRequest {
    const EXAMPLE: &str = "reviewproof issue trace --baseline baseline.json -e 'retry(' --now 2026-01-31T12:00:00Z src";

    fn print(&self, trace: &IssueTrace, format: &str, output: &mut Output<'_>) {
        let hits = trace.hits.iter().flatten().map(|hit| {
            let (path, text) = (printable_line(&hit.path), hit.text.trim_end_matches('\r'));
            match hit.line {
                Some(line) => format!("{path}:{line}:{}", shortened(text, HIT_CHARS)),
                None => format!("Binary file {path} matches"),
            }
        });
        print_first(output, "hits", hits);
        let commits = trace.recent.iter().flatten().map(|commit| {
            let subject = commit.message.lines().next().unwrap_or_default();
            format!("{} {}", commit.commit, shortened(subject, HIT_CHARS))
        });
        print_first(output, "commits", commits);
        // An agent cannot tell an empty result from a lost one.
        if format == WHOLE_TEXT {
            output.fields("Hits", trace.hits.as_ref().map(Vec::len));
            output.fields("Commits in the last seven days", trace.recent.as_ref().map(Vec::len));
        }
    }
}

/// Prints the first of `lines`, and counts the rest, so that a broad search cannot flood its reader.
fn print_first(output: &mut Output<'_>, what: &str, mut lines: impl Iterator<Item = String>) {
    lines.by_ref().take(TRACE_LINES).for_each(|line| output.text(&(line + "\n")));
    let more = lines.count();
    if more > 0 {
        output.text(&format!("… and {more} more {what}; narrow the paths or the patterns\n"));
    }
}

impl Command for IssueScoreRequest {
    const EXAMPLE: &str =
        "reviewproof issue score --scope 2 --coupling 1 --risk 3 --uncertainty 1 --verification 2";

    fn print(&self, result: &IssueScore, _: &str, output: &mut Output<'_>) {
        let IssueScore { score, capability, volume, band, .. } = result;
        output.fields(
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
        output.fields("Re-review, blocking", [&routing.blocking_rereview_trigger]);
        output.fields("Re-review, otherwise", [&routing.rereview_trigger]);
    }
}

fn print_routing(routing: &IssueRouting, output: &mut Output<'_>) {
    output.fields("Validate", [&routing.validate]);
    output.fields(
        "Plan",
        [if routing.plan_first { routing.plan.to_string() } else { "no".to_owned() }],
    );
    output.fields("Build", [&routing.build]);
    output.fields("Review", [&routing.review_trigger]);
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
        output.fields("Decision", [verdict.decision]);
        output.fields("Complexity", verdict.score);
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
        output.fields("Disposition", [split.disposition]);
        split.commands.iter().for_each(|command| output.fields(command.step.as_str(), [command]));
        split.parent_section.iter().for_each(|section| output.text(&format!("\n{section}")));
    }
}

impl Command for IssueCloseRequest {
    const EXAMPLE: &str = "reviewproof issue close --baseline baseline.json --verdict verdict.md --issue issue.json \
                           --replies replies.json --model 'Opus 5.5' --effort high --harness CI";

    fn print(&self, closing: &IssueClosing, _: &str, output: &mut Output<'_>) {
        output.fields("Limitation", &closing.limitations);
        match &closing.command {
            Some(command) => {
                output.fields(command.step.as_str(), [command]);
                command.stdin.iter().for_each(|body| output.text(&format!("\n{body}")));
            }
            None => {
                output.fields("Closed by this verdict", [if closing.closed { "yes" } else { "no" }])
            }
        }
        output.fields("Comment", &closing.comment_url);
    }
}
