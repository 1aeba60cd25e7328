//! Tells the formats of findings apart, and reads them.

mod plain;
mod rdjson;
mod sarif;

use super::model::{Finding, Level};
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
    pub(super) head: Option<CommitId>,
    pub(super) event: Option<ReviewEvent>,
    pub(super) body: Option<String>,
}

type Reader = fn(Node<'_>, &mut About) -> Option<Vec<Finding>>;

type Test = fn(Node<'_>) -> bool;

/// The marks of each format. The first that fits decides.
const FORMATS: &[(Test, Reader)] = &[
    // With `findings` and nothing to say itself, it is the envelope of one file.
    (|it| has(it, &["path"]) && (has(it, FINDING_KEYS) || !has(it, &["findings"])), plain::single),
    (|it| it.get("location").is_some_and(is_rdjson_location), rdjson::single),
    (|it| has(it, &["runs"]), sarif::log),
    (|it| has(it, &["diagnostics"]), rdjson::result),
    (|it| has(it, &["findings"]), plain::envelope),
    (
        |it| has(it, &["args"]),
        |it, about| it.open(|it| plain::envelope(it.member("args")?, about))?,
    ),
    (|it| has(it, &["comments"]), plain::review),
    // Many documents have the next marks. In a list or an object beside them, findings could go unread.
    (|it| has(it, &["commit_id"]) && nests_only(it, &[]), plain::review),
    // A finding that lacks its path, or one of GitHub's errors.
    (|it| has(it, FINDING_KEYS) || has(it, &["documentation_url"]), plain::single),
    // Protobuf JSON leaves an empty location or list out.
    (is_rdjson_remark, rdjson::single),
    (|it| has(it, &["source"]) && has_only(it, &["source", "severity"]), rdjson::result),
];

const FINDING_KEYS: &[&str] = &["evidence", "line", "quote", "rule", "body"];

fn is_among(member: Node<'_>, keys: &[&str]) -> bool {
    member.key().is_some_and(|own| keys.iter().any(|key| own.eq_ignore_ascii_case(key)))
}

/// Whether `object` has any of `keys`.
fn has(object: Node<'_>, keys: &[&str]) -> bool {
    object.children().any(|member| is_among(member, keys))
}

fn has_only(object: Node<'_>, keys: &[&str]) -> bool {
    object.children().all(|member| is_among(member, keys))
}

/// Whether no member but those of `keys` has members of its own.
fn nests_only(object: Node<'_>, keys: &[&str]) -> bool {
    object.children().all(|member| member.children().next().is_none() || is_among(member, keys))
}

/// A diagnostic with no location. A service's error has a `message` too, but no `severity`.
fn is_rdjson_remark(object: Node<'_>) -> bool {
    let fits = if has(object, &["severity"]) { nests_only } else { has_only };
    has(object, &["message"]) && fits(object, rdjson::KEYS)
}

fn is_rdjson_location(location: Node<'_>) -> bool {
    has(location, &["path"]) || has_only(location, &["range"])
}

/// Reads one document, a list of findings, or JSON Lines of either.
pub(super) fn read<'a>(json: &'a Json<'a>) -> Option<Batch> {
    let mut about = About::default();
    let items = json
        .roots()
        .flat_map(|root| if root.is_list() { root.children().collect() } else { vec![root] });
    let (mut findings, mut is_whole) = (Vec::new(), true);
    for item in items {
        let part = read_item(item, &mut about);
        is_whole &= part.is_some();
        findings.extend(part.into_iter().flatten());
    }
    is_whole.then_some(Batch { findings, about })
}

fn read_item(item: Node<'_>, about: &mut About) -> Option<Vec<Finding>> {
    match FORMATS.iter().find(|(fits, _)| fits(item)) {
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
