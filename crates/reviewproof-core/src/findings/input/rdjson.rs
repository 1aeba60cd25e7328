//! reviewdog's diagnostic format, which is protobuf JSON.

use super::{About, between, each, loose_number, text};
use crate::citation::Lines;
use crate::findings::model::{Finding, Traits};
use crate::json::{Node, Object};
use crate::markdown::fenced;

/// The keys of a diagnostic besides `location`, in both spellings.
pub(super) const KEYS: &[&str] = &[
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

pub(super) fn single(node: Node<'_>, _: &mut About) -> Option<Vec<Finding>> {
    Some(vec![diagnostic(node, None)?])
}

pub(super) fn result(node: Node<'_>, _: &mut About) -> Option<Vec<Finding>> {
    node.open(|object| {
        let default = severity(object);
        object
            .optional_member("diagnostics")
            .map_or(Some(Vec::new()), |list| each(list, |item| diagnostic(item, default)))
    })?
}

fn severity<'a>(object: &mut Object<'a>) -> Option<&'a str> {
    let node = object.optional_member("severity")?;
    let word =
        loose_number(node).map_or(node.as_str(), |number| SEVERITIES.get(number as usize).copied());
    word.filter(|word| !word.eq_ignore_ascii_case(SEVERITIES[0]))
}

fn diagnostic(node: Node<'_>, default_severity: Option<&str>) -> Option<Finding> {
    node.open(|object| {
        let location = object.optional_member("location");
        let place = location.map(|location| {
            location.open(|location| {
                (text(location, "path"), location.optional_member("range").and_then(Span::of))
            })
        });
        let (path, span) = place.unwrap_or(Some((None, None)))?;
        let lines = span.map(|span| span.lines);
        let finding = Finding {
            path: path.unwrap_or_default(),
            lines,
            rule: node.get("code").and_then(|code| code.get("value")?.as_str()).map(str::to_owned),
            text: text(object, "message").unwrap_or_default(),
            suggestion: node
                .get("suggestions")
                .and_then(|list| list.children().find_map(|fix| suggestion(fix, lines?))),
            traits: Traits { is_from_tool: true, ..Traits::default() },
            ..Finding::default()
        };
        Some(finding.with_severity(severity(object).or(default_severity).map(str::to_owned)))
    })?
}

/// A fix that replaces exactly the finding's lines can be posted as a suggestion.
fn suggestion(fix: Node<'_>, lines: Lines) -> Option<String> {
    let span = Span::of(fix.get("range")?).filter(|span| span.lines == lines)?;
    let text = fix.get("text").and_then(Node::as_str).unwrap_or_default();
    let is_whole_lines = match span.extent {
        Extent::Lines => true,
        Extent::LinesWithLastBreak => text.is_empty() || text.ends_with('\n'),
        Extent::Columns => false,
    };
    is_whole_lines.then(|| fenced("suggestion", text))
}

#[derive(Clone, Copy)]
struct Span {
    lines: Lines,
    extent: Extent,
}

#[derive(Clone, Copy)]
enum Extent {
    Lines,
    /// From the start of a line to the start of a later one.
    LinesWithLastBreak,
    Columns,
}

impl Span {
    /// An end with a column is exclusive, and an end with none includes its line.
    fn of(range: Node<'_>) -> Option<Self> {
        let number =
            |end, key| range.get(end)?.get(key).and_then(loose_number).filter(|number| *number > 0);
        let (first, last) = (number("start", "line")?, number("end", "line"));
        let (start_column, end_column) = (number("start", "column"), number("end", "column"));
        let stops_before_line = end_column == Some(1) && last > Some(first);
        let last = last.map(|last| last - u64::from(stops_before_line));
        let extent = match (start_column, end_column) {
            (None, None) => Extent::Lines,
            (None | Some(1), _) if stops_before_line => Extent::LinesWithLastBreak,
            _ => Extent::Columns,
        };
        Some(Self { lines: between(Some(first), last)?, extent })
    }
}
