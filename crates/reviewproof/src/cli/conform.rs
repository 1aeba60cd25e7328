//! `reviewproof conform`

use reviewproof_core::text::{printable_line, shortened};

use super::Output;
use super::command::{Command, unread_chars};
use crate::citation::Citation;
use crate::conformance::{
    ConformanceHints, ConformancePlan, ConformanceResult, ItemPlace, NamedFile,
};
use crate::operations::{ConformPlanRequest, ConformVerdictRequest};

impl Command for ConformPlanRequest {
    const EXAMPLE: &str = "reviewproof conform plan --issue issue.md --base main";

    fn print(&self, plan: &ConformancePlan, format: &str, output: &mut Output<'_>) {
        let stated = |text: &Option<String>| match text {
            Some(text) => text.replace('\n', " "),
            None => "not stated: infer it, and have it confirmed".to_owned(),
        };
        let dimensions: Vec<_> = plan.dimensions.iter().map(|it| it.as_str()).collect();
        let facts = [
            ("Issue", Some(plan.issue.title.clone())),
            ("AS-IS", Some(stated(&plan.issue.as_is))),
            ("TO-BE", Some(stated(&plan.issue.to_be))),
            ("Spec", plan.spec.clone()),
            ("Trace", plan.trace.clone()),
            ("Dimensions", Some(dimensions.join(", "))),
        ];
        facts.into_iter().for_each(|(name, fact)| output.fields(name, fact));
        output.fields("Left out by `ticked`", plan.left_out);
        let line = |id: &str, text: &str, place: &ItemPlace, chars| {
            format!("{id}  {}  ({})", shortened(text, chars), place.describe())
        };
        let items = |withdrawn| {
            let items = plan.items.iter().filter(move |it| it.withdrawn == withdrawn);
            items.map(|it| line(&it.id, &it.text, &it.place, usize::MAX))
        };
        let unread = |withdrawn| {
            let entries = plan.unread.iter().filter(move |it| it.withdrawn == withdrawn);
            entries.map(|it| line(&it.id, &it.text, &it.place, unread_chars(format)))
        };
        section(output, "Items", items(false));
        section(output, "Unread: judge or dismiss", unread(false));
        let withdrawn = items(true).chain(unread(true));
        section(output, "Deleted or rewritten by this change: judge or dismiss", withdrawn);
        section(output, "Accepted deviations", plan.deviations.iter().cloned());
        let files = &plan.files;
        for (title, files) in
            [("Logic", &files.logic), ("Tests", &files.tests), ("Docs", &files.docs)]
        {
            section(
                output,
                title,
                files.iter().map(|file| format!("{:8}  {}", file.status, file.path)),
            );
        }
        section(output, "Hints", hints(&plan.hints));
    }
}

impl Command for ConformVerdictRequest {
    const EXAMPLE: &str =
        "reviewproof conform verdict --issue issue.md --base main --judgement judgement.json";

    fn print(&self, result: &ConformanceResult, _: &str, output: &mut Output<'_>) {
        output.text(&result.markdown);
    }
}

/// Prints `lines` under `title`, if there are any.
fn section(output: &mut Output<'_>, title: &str, lines: impl Iterator<Item = String>) {
    let lines: String = lines.map(|line| format!("  {}\n", printable_line(&line))).collect();
    if !lines.is_empty() {
        output.text(&format!("\n{title}\n{lines}"));
    }
}

fn hints(hints: &ConformanceHints) -> impl Iterator<Item = String> {
    let unchanged = |how: &'static str| {
        move |file: &NamedFile| {
            format!("{} is {how} at {}, but did not change", file.path, file.place.describe())
        }
    };
    let found = |name: &str, at: &Option<Citation>| match at {
        Some(at) => format!("{name} is at {at}"),
        None => format!("{name} was not found"),
    };
    let unnamed = hints.unnamed_changed_files.iter();
    let untested = hints.scenarios_without_tests.iter();
    let tests = hints.planned_tests.iter();
    (hints.unchanged_mapped_files.iter().map(unchanged("mapped")))
        .chain(hints.unchanged_cited_files.iter().map(unchanged("cited")))
        .chain(unnamed.map(|path| format!("{path} changed, but no document names it")))
        .chain(
            tests
                .map(move |test| format!("the planned test {}", found(&test.name, &test.found_at))),
        )
        .chain(untested.map(|id| format!("{id} has no planned test")))
        .chain(
            hints.names.iter().map(move |it| format!("the name {}", found(&it.name, &it.found_at))),
        )
        .chain(hints.costly_decisions.iter().map(|id| format!("{id} is costly to reverse")))
        .chain(hints.needs_clarification.iter().map(|id| format!("{id} needs clarification")))
}
