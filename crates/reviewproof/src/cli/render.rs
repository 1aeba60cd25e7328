//! Diagnostics as text for people.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use reviewproof_core::text::printable_line;

use super::tool_help;
use crate::{Diagnostic, Severity};

/// Wide enough that an excerpt, which is already cut to size, is not cut again.
const WIDTH: usize = 240;

pub(super) fn diagnostics(diagnostics: &[Diagnostic], omitted: usize) -> String {
    let mut parts: Vec<_> = diagnostics.iter().map(diagnostic).collect();
    if omitted > 0 {
        parts.push(format!("… and {omitted} more\n"));
    }
    parts.join("\n")
}

/// The same, with advice that names tools.
pub(super) fn for_agent(faults: &[Diagnostic], omitted: usize) -> String {
    let mut faults = faults.to_vec();
    faults.iter_mut().for_each(tool_help::reword);
    diagnostics(&faults, omitted)
}

fn diagnostic(fault: &Diagnostic) -> String {
    let level = if fault.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
    let mut group = Group::with_title(
        level.primary_title(printable_line(&fault.message)).id(fault.code.as_str()),
    );

    let in_memory = fault.line.and(fault.input).map(|input| format!("<{input}>"));
    if let Some(name) =
        fault.file.as_deref().map(|file| printable_line(file).into_owned()).or(in_memory)
    {
        let place: String = [fault.line, fault.column]
            .iter()
            .flatten()
            .map(|number| format!(":{number}"))
            .collect();
        // The place is part of the name, because a column in the excerpt is not one in the file.
        group = group.element(Origin::path(name + &place));
    }
    if let Some((excerpt, line)) =
        fault.excerpt.as_ref().zip(fault.line).filter(|(excerpt, _)| !excerpt.text.is_empty())
    {
        let pointer =
            fault.pointer.as_deref().filter(|pointer| !pointer.is_empty()).map(printable_line);
        let mark = AnnotationKind::Primary.span(excerpt.highlight.clone()).label(pointer);
        group = group.element(Snippet::source(&excerpt.text).line_start(line).annotation(mark));
    }
    for (label, text) in
        [("expected", &fault.expected), ("actual", &fault.actual), ("help", &fault.help)]
    {
        group = group.elements(
            text.as_deref().map(|text| Level::NOTE.with_name(label).message(printable_line(text))),
        );
    }
    let text = Renderer::plain().term_width(WIDTH).render(&[group]);
    // An excerpt with no name of its own is headed by a bare `:::`.
    text.lines().filter(|line| line.trim() != ":::").flat_map(|line| [line, "\n"]).collect()
}
