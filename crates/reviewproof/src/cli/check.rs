//! `reviewproof check` and `reviewproof merge-decisions`

use reviewproof_core::text::printable_line;

use super::Output;
use super::command::{Command, run_and_print};
use crate::artifacts::Side;
use crate::findings::{CheckNext, CheckResult, Decision, EarlierFinding, OutputFormat};
use crate::operations::{CheckNextRequest, CheckRequest, MergeDecisionsRequest};
use crate::{Host, Result};

pub(super) const FORMATS: &[&str] = &[
    OutputFormat::GithubReview.as_str(),
    OutputFormat::Gitlab.as_str(),
    OutputFormat::Gitea.as_str(),
    OutputFormat::Annotations.as_str(),
    OutputFormat::Sarif.as_str(),
    OutputFormat::Codequality.as_str(),
    OutputFormat::Markdown.as_str(),
    OutputFormat::Rdjson.as_str(),
];

impl Command for CheckRequest {
    const EXAMPLE: &str = "reviewproof check findings.json --base main --format github-review";
    const FORMATS: &[&str] = FORMATS;

    fn print(&self, result: &CheckResult, _: &str, output: &mut Output<'_>) {
        if self.output.is_none() {
            result.decisions.iter().for_each(|decision| output.text(&describe(decision)));
            result.earlier_findings.iter().for_each(|it| output.text(&describe_earlier(it)));
            output.text(&format!("{}\n", result.summary));
        }
        print_rendered(result, output);
    }

    fn execute(&self, host: &dyn Host, format: &str, output: &mut Output<'_>) -> Result<u8> {
        let mut request = self.clone();
        request.output = format.parse().ok();
        run_and_print(&request, host, format, output)
    }
}

impl Command for MergeDecisionsRequest {
    const EXAMPLE: &str =
        "reviewproof merge-decisions findings.json --base main --decisions judged.json";
    const FORMATS: &[&str] = FORMATS;

    fn print(&self, result: &CheckResult, format: &str, output: &mut Output<'_>) {
        self.check.print(result, format, output);
    }

    fn execute(&self, host: &dyn Host, format: &str, output: &mut Output<'_>) -> Result<u8> {
        let mut request = self.clone();
        request.check.output = format.parse().ok();
        run_and_print(&request, host, format, output)
    }
}

impl Command for CheckNextRequest {
    const EXAMPLE: &str = "reviewproof check-next findings.json --diff pull.diff --read-file --judge --replies replies.json";

    /// Only a program can act on it, so it is JSON in any format.
    fn print(&self, next: &CheckNext, _: &str, output: &mut Output<'_>) {
        output.json(next);
    }
}

/// The result has only the output that was asked for.
pub(super) fn print_rendered(result: &CheckResult, output: &mut Output<'_>) {
    result.github_review.iter().for_each(|review| output.json(review));
    [&result.gitea, &result.sarif, &result.rdjson]
        .into_iter()
        .flatten()
        .for_each(|it| output.json(it));
    [&result.gitlab, &result.codequality].into_iter().flatten().for_each(|it| output.json(it));
    result.markdown.iter().for_each(|page| output.text(page));
    result.annotations.iter().for_each(|commands| output.exact(commands));
}

pub(super) fn place_of(decision: &Decision) -> String {
    match &decision.anchor {
        Some(anchor) => {
            let start = anchor.start_line.map(|start| format!("{start}-")).unwrap_or_default();
            format!(
                "{}:{start}{}{}",
                anchor.path,
                anchor.line,
                if anchor.side == Side::Left { " (deleted)" } else { "" }
            )
        }
        None => decision.path.clone().unwrap_or_else(|| decision.finding.path.clone()),
    }
}

fn describe(decision: &Decision) -> String {
    let place = place_of(decision);
    let remarks = [
        (decision.repeat, "repeat"),
        (decision.dismissed_by.is_some(), "dismissed"),
        (decision.similar_to.is_some() && !decision.repeat, "like an earlier comment"),
        (decision.merged_into.is_some(), "merged"),
        (decision.is_valid() && decision.anchor.is_none(), "no anchor"),
    ];
    let remarks = remarks.into_iter().filter(|(holds, _)| *holds).map(|(_, remark)| remark);
    let labels: Vec<_> = [decision.code.as_str()]
        .into_iter()
        .chain(decision.adjustments.iter().map(|change| change.as_str()))
        .chain(remarks)
        .collect();
    let (id, place, reason) =
        (printable_line(&decision.id), printable_line(&place), printable_line(&decision.reason));
    format!("{:<7} {id} {place} [{}]\n        {reason}\n", decision.verdict, labels.join(", "))
}

fn describe_earlier(
    EarlierFinding { id, status, level, path, line, .. }: &EarlierFinding,
) -> String {
    let line = line.map(|line| format!(":{line}")).unwrap_or_default();
    format!(
        "earlier {} [{status}, {level}]\n",
        printable_line(format!("{id} {path}{line}").trim_end())
    )
}
