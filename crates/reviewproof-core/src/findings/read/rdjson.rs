//! reviewdog's diagnostic format, which is protobuf JSON.

use super::reported::{Details, Location, Reported};
use super::{
    Reader, between, filled, has, has_only, loose_number, nests_only, not_read, text, unread,
};
use crate::citation::paths::WrittenPath;
use crate::findings::decide::fix::{Fix, Point, TextEdit};
use crate::findings::locate::offset::Unit;
use crate::findings::result::Finding;
use crate::json::{Node, Object};

/// The keys of a diagnostic besides `location`, in both spellings.
const KEYS: &[&str] = &[
    "message",
    "severity",
    "source",
    "code",
    "suggestions",
    "original_output",
    "originalOutput",
    "related_locations",
    "relatedLocations",
];
/// The values of the enum `Severity`, by number.
const SEVERITIES: [&str; 4] = ["UNKNOWN_SEVERITY", "ERROR", "WARNING", "INFO"];

/// A model's finding can have such a location too, but it calls its text something else.
pub(super) fn is_diagnostic(node: Node<'_>) -> bool {
    node.get("location").is_some_and(|it| it.is_object() && has_only(it, &["path", "range"]))
        && !has(node, &["path", "quote"])
        && (has(node, &["message"])
            || !node.children().any(|it| it.as_str().is_some() && !super::is_among(it, KEYS)))
}

/// A diagnostic with no location. A service's error has a `message` too, but no `severity`.
pub(super) fn is_remark(node: Node<'_>) -> bool {
    let fits = if has(node, &["severity"]) { nests_only } else { has_only };
    has(node, &["message"]) && fits(node, KEYS) && !has(node, super::finding::TELLING_KEYS)
}

pub(super) fn single(reader: &mut Reader<'_>, node: Node<'_>) -> Option<Vec<Reported>> {
    Some(vec![diagnostic(reader, node, None)?])
}

pub(super) fn result(reader: &mut Reader<'_>, node: Node<'_>) -> Option<Vec<Reported>> {
    node.open(|object| {
        let default = severity(object);
        let tool = tool(reader, node);
        let Some(list) = object.optional_member("diagnostics") else { return Some(Vec::new()) };
        let mut findings = list.list(|item| diagnostic(reader, item, default))?.into_whole()?;
        for Reported { finding, .. } in &mut findings {
            finding.tool = finding.tool.take().or_else(|| tool.clone());
        }
        Some(findings)
    })?
}

/// The source that a result or a diagnostic names.
fn tool(reader: &mut Reader<'_>, node: Node<'_>) -> Option<String> {
    Some(reader.ran(filled(node.get("source")?.get("name")?)?))
}

fn severity<'a>(object: &mut Object<'a>) -> Option<&'a str> {
    let node = object.optional_member("severity")?;
    let word =
        loose_number(node).map_or(node.as_str(), |number| SEVERITIES.get(number as usize).copied());
    word.filter(|word| !word.eq_ignore_ascii_case(SEVERITIES[0]))
}

fn diagnostic(
    reader: &mut Reader<'_>,
    node: Node<'_>,
    default_severity: Option<&str>,
) -> Option<Reported> {
    node.open(|object| {
        let mut location =
            object.optional_member("location").map_or(Some(Location::default()), place)?;
        let edits = object
            .optional_member("suggestions")
            .and_then(|list| list.children().map(edit).collect());
        location.fix = edits.map(|edits| Fix::Edits(edits, Unit::Byte));
        let related =
            object.optional_member("related_locations").into_iter().flat_map(Node::children);
        let related = related.filter_map(|it| place(it.get("location")?));
        let mut finding = Finding {
            rule: node.get("code").and_then(|code| code.get("value")?.as_str()).map(str::to_owned),
            text: text(object, "message").unwrap_or_default(),
            tool: tool(reader, node),
            details: Details { is_from_tool: true, ..Details::default() },
            ..Finding::default()
        };
        reader
            .rate(&mut finding, severity(object).or(default_severity))
            .into_iter()
            .for_each(|it| node.report(it));
        let may_raise = |it: &Node<'_>| {
            !super::is_among(*it, KEYS)
                && unread::may_raise(*it, finding.level, finding.severity.is_some())
        };
        if let Some(member) = node.children().find(may_raise) {
            let message = format!("the key {} is not read", unread::key_of(member));
            member.report_key(not_read(message, "give a diagnostic's severity as `severity`"));
        }
        let elsewhere = related.map(|it| Location { is_related: true, ..it }).collect();
        reader.admit(node.source(), Reported { finding, location, elsewhere })
    })?
}

/// The line and the column of one `end` of `range`. Protobuf writes an absent number as 0.
fn position(range: Node<'_>, end: &str) -> [Option<u64>; 2] {
    ["line", "column"]
        .map(|key| range.get(end)?.get(key).and_then(loose_number).filter(|it| *it > 0))
}

/// An end with a column is exclusive, and an end with none includes its line.
fn place(node: Node<'_>) -> Option<Location> {
    node.open(|location| {
        let range = location.optional_member("range");
        let [start, end] =
            ["start", "end"].map(|end| range.map(|it| position(it, end)).unwrap_or_default());
        let last = end[0].map(|last| last - u64::from(end[1] == Some(1) && end[0] > start[0]));
        Location {
            path: WrittenPath::new(text(location, "path").unwrap_or_default()),
            lines: start[0].and_then(|first| between(Some(first), last)),
            is_empty_region: start == [Some(1); 2] && end == start,
            ..Location::default()
        }
    })
}

fn edit(suggestion: Node<'_>) -> Option<TextEdit> {
    let [[first, from], [last, to]] = ["start", "end"]
        .map(|end| suggestion.get("range").map(|it| position(it, end)).unwrap_or_default());
    let (first, mut text) =
        (first?, suggestion.get("text").and_then(Node::as_str).unwrap_or_default().to_owned());
    let line = last.unwrap_or(first);
    let end = match (from, to) {
        (_, Some(column)) => Point::At { line, column },
        (Some(column), None) if last.is_none() => Point::At { line, column },
        (Some(_), None) => Point::EndOf { line },
        (None, None) => {
            text.extend((!text.is_empty() && !text.ends_with('\n')).then_some('\n'));
            Point::At { line: line.checked_add(1)?, column: 1 }
        }
    };
    Some(TextEdit { start: Point::At { line: first, column: from.unwrap_or(1) }, end, text })
}
