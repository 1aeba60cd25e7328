//! Tells the formats of findings apart, and reads them.

mod plain;
mod rdjson;
mod sarif;

use super::model::{Finding, Level, Stream};
use crate::artifacts::ReviewEvent;
use crate::citation::Lines;
use crate::git::CommitId;
use crate::json::{Json, Node, Object, Value};
use crate::{Diagnostic, codes};

pub(super) struct Batch {
    pub(super) findings: Vec<Finding>,
    pub(super) about: About,
}

/// What the input says of all its findings.
#[derive(Default)]
pub(super) struct About {
    pub(super) stream: Option<Stream>,
    pub(super) head: Option<CommitId>,
    /// A program computed its line numbers.
    pub(super) is_from_tool: bool,
    pub(super) event: Option<ReviewEvent>,
    pub(super) body: Option<String>,
}

type Reader = fn(Node<'_>, &mut About) -> Option<Vec<Finding>>;

/// The key that marks each format. The first that an object has decides.
const FORMATS: &[(&str, Reader)] = &[
    ("path", plain::single),
    ("location", rdjson::single),
    ("runs", sarif::log),
    ("diagnostics", rdjson::result),
    ("findings", plain::envelope),
    ("args", |node, about| plain::envelope(node.get("args")?, about)),
    ("comments", plain::review),
    ("commit_id", plain::review),
    // Protobuf JSON leaves an empty list or location out.
    ("message", rdjson::single),
    ("source", rdjson::result),
];

/// Reads one document, a list of findings, or JSON Lines of either.
pub(super) fn read<'a>(json: &'a Json<'a>) -> Option<Batch> {
    let mut about = About::default();
    let items = json
        .roots()
        .flat_map(|root| if root.is_list() { root.children().collect() } else { vec![root] });
    let parts: Vec<_> = items.map(|item| read_item(item, &mut about)).collect();
    let findings = parts.into_iter().collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    Some(Batch { findings, about })
}

fn read_item(item: Node<'_>, about: &mut About) -> Option<Vec<Finding>> {
    let has =
        |key: &str| item.children().filter_map(Node::key).any(|own| own.eq_ignore_ascii_case(key));
    // Without a path, these make a finding that lacks one, or one of GitHub's errors.
    let is_plain = ["evidence", "line", "rule", "body", "documentation_url"].into_iter().any(has);
    match FORMATS.iter().find(|(key, _)| has(key)) {
        Some(("message" | "source", _)) | None if is_plain => plain::single(item, about),
        Some((_, read)) => read(item, about),
        None => {
            let fault = Diagnostic::new(
                codes::UNKNOWN_FORMAT,
                format!("{} is not a finding, or a known format of findings", item.name()),
            );
            item.report(
                fault.help(
                    "give findings that have a `path`, a GitHub review, SARIF 2.1.0 or rdjson",
                ),
            );
            None
        }
    }
}

/// Reads every item of the list `node` with `read`.
fn each<'a>(node: Node<'a>, read: impl FnMut(Node<'a>) -> Option<Finding>) -> Option<Vec<Finding>> {
    node.list(read)?.into_whole()
}

/// A number that may be wrong. One that is no number at all is taken as absent.
fn loose_number(node: Node<'_>) -> Option<u64> {
    let number = match node.value() {
        Value::Number(number) => *number,
        Value::String(text) => text.trim().parse().ok()?,
        _ => return None,
    };
    (number >= 0.0).then_some(number as u64)
}

fn number(object: &mut Object<'_>, key: &'static str) -> Option<u64> {
    object.optional_member(key).and_then(loose_number)
}

/// The lines between two numbers, either of which may be absent, 0 or the wrong way round.
fn between(one: Option<u64>, other: Option<u64>) -> Option<Lines> {
    let numbers = || [one, other].into_iter().flatten().filter(|number| *number > 0);
    Lines::new(numbers().min()?, numbers().max()?)
}

/// The text under `key`, unless it is absent or blank.
fn text(object: &mut Object<'_>, key: &'static str) -> Option<String> {
    object.optional_value::<&str>(key).filter(|text| !text.trim().is_empty()).map(str::to_owned)
}

impl Finding {
    /// A severity that is not known counts as the highest, so that it cannot slip under a threshold.
    fn with_severity(self, severity: Option<String>) -> Self {
        let level =
            severity.as_deref().map(|word| Level::from_word(word).unwrap_or(Level::Critical));
        Self { level: level.unwrap_or_default(), severity, ..self }
    }
}
