//! The members of JSON that no reader has used. One that could change the result is a refusal.

use super::keys::{self, Part, Section};
use super::{Reader, filled, loose_number, not_read, status, tag};
use crate::findings::result::Level;
use crate::json::{Node, Value};
use crate::text::quoted;

/// A list under a key that ends so holds findings, whatever they look like.
pub(super) const LIST_ENDINGS: [&str; 8] = [
    "findings",
    "issues",
    "problems",
    "blockers",
    "bugs",
    "vulnerabilities",
    "violations",
    "concerns",
];

/// Accounts for a `member` of a review that is not read.
pub(super) fn member(reader: &mut Reader<'_>, member: Node<'_>) {
    if holds_findings(member) {
        let message = format!("the key {} is not read, and seems to hold findings", key_of(member));
        return member.report_key(not_read(message, "put them under `findings`"));
    }
    // A list of the places that were reviewed says nothing of them.
    for words in member.with_descendants().filter_map(sentence) {
        reader.left_over.member(member, words);
    }
    if let Some(verdict) = member.as_str().filter(|text| status::objects(text)) {
        reader.left_over.claim(member, verdict, Level::Suggestion);
    }
    for (key, level) in member.with_descendants().filter_map(counted) {
        reader.left_over.claim(member, key, level);
    }
}

/// The key and the level of a count such as `"critical": 1`, unless it is 0.
fn counted(count: Node<'_>) -> Option<(&str, Level)> {
    let key = count.key().filter(|_| loose_number(count) > Some(0))?;
    Some((key, Level::from_word(tag::alone(key)?)?))
}

pub(super) fn key_of(member: Node<'_>) -> String {
    quoted(member.key().unwrap_or_default())
}

/// Whether anything in `node`, at any depth, could be a finding.
pub(super) fn holds_findings(node: Node<'_>) -> bool {
    node.with_descendants()
        .any(|it| if it.is_list() { is_named_list(it) } else { could_be_finding(it) })
}

fn is_named_list(list: Node<'_>) -> bool {
    let key = list.key().unwrap_or_default().to_ascii_lowercase();
    let is_named = keys::section(list) == Some(Section::Findings)
        || LIST_ENDINGS.iter().any(|ending| key.ends_with(ending))
        || Level::from_word(&key) == Some(Level::Critical);
    is_named
        && list.children().any(|item| item.with_descendants().take(ITEM_VALUES).any(says_something))
}

/// So many values of an item show whether it says anything, and the search stays linear.
const ITEM_VALUES: usize = 32;

fn says_something(node: Node<'_>) -> bool {
    sentence(node).is_some()
        || node.as_str().is_some_and(|text| text.contains([':', '.']) && !text.contains("://"))
}

/// An object with two of a path, a line, a severity and a sentence. A list of files has only one.
fn could_be_finding(object: Node<'_>) -> bool {
    let mut has = [false; 4];
    for member in object.children().filter(|member| !member.is_null()) {
        let index = match keys::part(member) {
            Some(Part::Path) => 0,
            Some(Part::Place) if loose_number(member).is_none() => 0,
            Some(Part::Line | Part::StartLine | Part::Quote) => 1,
            Some(Part::Severity | Part::Priority) => 2,
            Some(Part::Body | Part::Text(_) | Part::Title) if filled(member).is_some() => 3,
            None if sentence(member).is_some() => 3,
            _ => continue,
        };
        has[index] = true;
    }
    has.iter().filter(|it| **it).count() > 1
}

fn sentence(node: Node<'_>) -> Option<&str> {
    node.as_str().filter(|text| text.trim().contains(' '))
}

/// Whether `member`, which a finding of `level` has and which is not read, may make it more severe.
/// If the finding `is_rated`, only another severity can.
pub(super) fn may_raise(member: Node<'_>, level: Level, is_rated: bool) -> bool {
    let is_above = |word: Option<&str>| word.and_then(Level::from_word) > Some(level);
    member.with_descendants().any(|it| match (keys::part(it), it.value()) {
        (_, Value::Null) | (Some(Part::Aside), _) => false,
        (Some(Part::Severity | Part::Priority), _) if is_above(it.as_str()) => true,
        _ if is_rated => false,
        (_, Value::Bool(true)) => {
            is_above(it.key().map(|key| key.trim_start_matches("is").trim_start_matches('_')))
        }
        _ => is_above(it.as_str()),
    })
}
