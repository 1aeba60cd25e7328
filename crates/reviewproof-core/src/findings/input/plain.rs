//! Findings with a `path`: a reviewer's own, `play-review/findings`, and GitHub's review comments.

use super::{About, between, each, loose_number, number, text};
use crate::artifacts::{Critic, Side};
use crate::citation::Citation;
use crate::findings::model::{Finding, Level, Traits};
use crate::findings::offset::Offset;
use crate::json::{Node, NonBlank, Object, Value};

/// What the formats call a finding's text.
const TEXT_KEYS: &[&str] = &["evidence", "message", "description", "why", "comment"];
/// What models call it when they have no schema.
const OTHER_TEXT_KEYS: &[&str] = &["text", "explanation", "problem", "issue", "details", "summary"];

pub(super) fn single(node: Node<'_>, _: &mut About) -> Option<Vec<Finding>> {
    Some(vec![finding(node)?])
}

/// A validator's arguments, or a findings envelope.
pub(super) fn envelope(node: Node<'_>, about: &mut About) -> Option<Vec<Finding>> {
    node.open(|object| {
        let stream = object
            .optional_value::<&str>("streamLabel")
            .and_then(|label| label.trim().to_lowercase().parse().ok());
        about.head = object.optional_value::<&str>("headSha").and_then(|id| id.parse().ok());
        let findings = object.member("findings").and_then(|list| each(list, finding));
        let carried = object
            .optional_member("carry_forward")
            .map_or(Some(Vec::new()), |list| each(list, finding));
        let mut findings = findings?;
        findings.append(&mut carried?);
        findings.iter_mut().for_each(|finding| finding.traits.stream = stream);
        Some(findings)
    })?
}

pub(super) fn review(node: Node<'_>, about: &mut About) -> Option<Vec<Finding>> {
    node.open(|object| {
        about.head = object.optional_value::<&str>("commit_id").and_then(|id| id.parse().ok());
        about.event = object.optional_value("event");
        about.body = text(object, "body");
        object.optional_member("comments").map_or(Some(Vec::new()), |list| each(list, finding))
    })?
}

fn finding(node: Node<'_>) -> Option<Finding> {
    node.open(|object| {
        let path = object.value::<NonBlank<'_>>("path");
        let id = object.optional_member("id").and_then(|id| match id.value() {
            Value::Number(number) => Some(number.to_string()),
            _ => id.read(),
        });
        let id = id.filter(|id| !id.trim().is_empty());
        let line = object.optional_member("line");
        let side: Option<Side> = object.optional_value("side");
        // A range from one side to the other is kept by its last line.
        let is_one_sided = object
            .optional_value::<Side>("start_side")
            .is_none_or(|start| start == side.unwrap_or(Side::Right));
        let start = number(object, "start_line").filter(|_| is_one_sided);
        let lines =
            between(start, line.and_then(loose_number)).or_else(|| line?.as_str()?.parse().ok());
        let lines = lines.or_else(|| Citation::from_text(path?.0).lines);
        let body = text(object, "body");
        let traits = Traits {
            id,
            is_left: side == Some(Side::Left),
            is_comment: body.is_some(),
            is_code_block_rule: object.optional_value("code_block_rule").unwrap_or(false),
            offset: number(object, "position").filter(|_| lines.is_none()).map(Offset::Patch),
            ..Traits::default()
        };
        // A whole comment has all that the other keys say.
        let recommendation = || aside(node, "recommendation").filter(|_| !traits.is_comment);
        let finding = Finding {
            text: body.unwrap_or_else(|| description(object)),
            rule: first_text(object, &["rule", "category"]),
            suggestion: text(object, "suggestion").or_else(recommendation),
            quote: text(object, "quote"),
            path: path?.0.to_owned(),
            lines,
            traits,
            ..Finding::default()
        };
        let finding = finding.with_severity(text(object, "severity"));
        let level = match node.get("critic").and_then(|critic| critic.as_str()?.parse().ok()) {
            Some(Critic::Invalid) => Level::None,
            Some(Critic::Downgrade) => Level::Suggestion,
            Some(Critic::Valid) | None => finding.level,
        };
        Some(Finding { level, ..finding })
    })?
}

fn first_text(object: &mut Object<'_>, keys: &[&'static str]) -> Option<String> {
    keys.iter().find_map(|key| text(object, key))
}

/// The text under a key that no format defines, and so may hold anything.
fn aside(node: Node<'_>, key: &str) -> Option<String> {
    node.get(key)?.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned)
}

fn description(object: &mut Object<'_>) -> String {
    let node = object.node;
    let other = || OTHER_TEXT_KEYS.iter().find_map(|key| aside(node, key));
    match (aside(node, "title"), first_text(object, TEXT_KEYS).or_else(other)) {
        (Some(title), Some(text)) => format!("{title}\n\n{text}"),
        (title, text) => title.or(text).unwrap_or_default(),
    }
}
