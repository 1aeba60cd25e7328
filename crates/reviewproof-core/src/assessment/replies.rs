//! Writing a missing assessment file from the server's replies.

use super::host::Host;
use super::outline::{is_nothing, push_field};
use super::pick::Config;
use super::risks::{AssessedRisk, RiskKind, is_completed, unfinished};
use crate::document::Source;
use crate::faults::Faults;
use crate::json::{self, Node, Value};
use crate::markdown::{fenced, inline, one_line};
use crate::{Diagnostic, Document, Result, codes};

/// The keys under which a reply may wrap what it is about.
const WRAPPERS: &[&str] = &["result", "structuredContent", "data"];
/// The keys by which the result of a tool call says that it failed.
const ERROR_FLAGS: &[&str] = &["isError", "is_error"];

/// What the server says of one assessment, as JSON: bare, or as the result of an MCP tool call.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ServerReplies<'a> {
    /// The reply to `get_assessment_details`.
    pub details: &'a Document,
    /// The reply to `list_requirements`.
    pub requirements: &'a Document,
}

impl<'a> ServerReplies<'a> {
    /// The two replies about one assessment.
    pub fn new(details: &'a Document, requirements: &'a Document) -> Self {
        Self { details, requirements }
    }

    /// The text of the file of the assessment `id`.
    pub(super) fn render(
        self,
        host: &dyn Host,
        id: &str,
        faults: &Faults,
    ) -> Result<Option<String>> {
        let before = faults.count();
        let details = read_reply(self.details, "details", faults, |reply| read_details(reply, id))?;
        let risks = read_reply(self.requirements, "requirements", faults, read_requirements)?;
        let (Some(details), Some(risks)) = (details, risks) else { return Ok(None) };
        let project_id = match details.project_id {
            Some(id) => Some(id),
            None => Config::read(host, faults)?.and_then(|config| config.project_id),
        };

        let feature = details.feature.as_deref().unwrap_or(id);
        let mut text = format!("# Seezo Assessment — {}\n\n", inline(feature));
        push_field(&mut text, "assessment_id", Some(id));
        push_field(&mut text, "project_id", project_id.as_deref());
        push_field(&mut text, "assessment_url", details.url.as_deref());
        push_field(&mut text, "state", Some("completed"));
        push_field(&mut text, "risk_ranking", details.ranking.as_deref());
        push_field(&mut text, "completed_at", details.completed_at.as_deref());
        text += "\n## Risks\n";
        text.extend(risks);
        if let Some(failures) = details.failures {
            text.extend(["\n## Partial failures / errors\n\n", &fenced("text", &failures)]);
        }
        Ok((faults.count() == before).then_some(text))
    }
}

/// Hands `read` the reply, or the JSON in its text if it is the result of a tool call.
fn read_reply<T>(
    document: &Document,
    input: &'static str,
    faults: &Faults,
    read: impl Fn(Node<'_>) -> Option<T>,
) -> Result<Option<T>> {
    let read_inner = |source: Source<'_>| {
        json::read_lenient(source, |json| Ok(json.root().and_then(unwrapped).and_then(&read)))
    };
    json::read_lenient(document.open(input, faults), |json| {
        let Some(reply) = json.root().and_then(unwrapped) else { return Ok(None) };
        let content = reply.get("content").and_then(|content| content.children().next());
        match content.and_then(|content| content.get("text")?.as_str()) {
            Some(text) => read_inner(Document::new(text).open(input, faults)),
            None => Ok(read(reply)),
        }
    })
}

/// What `reply` wraps, unless it or a wrapper in it says that the call failed.
fn unwrapped(reply: Node<'_>) -> Option<Node<'_>> {
    let is_set = |flag: &Node<'_>| !matches!(flag.value(), Value::Null | Value::Bool(false));
    if let Some(flag) = ERROR_FLAGS.iter().find_map(|key| reply.get(key).filter(is_set)) {
        let fault =
            Diagnostic::new(codes::ASSESSMENT_MALFORMED, "the reply says that the call failed");
        flag.report(fault.help("call the server again, and give a reply that is no error"));
        return None;
    }
    let inner = WRAPPERS.iter().find_map(|key| reply.get(key).filter(|it| it.is_object()));
    inner.map_or(Some(reply), unwrapped)
}

/// The first of `keys` that holds a text or a number.
fn text(object: Node<'_>, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| match object.get(key)?.value() {
        Value::String(text) => Some(one_line(text)).filter(|text| !is_nothing(text)),
        Value::Number(number) if number.abs() < 1e15 => Some(number.to_string()),
        _ => None,
    })
}

struct Details {
    feature: Option<String>,
    project_id: Option<String>,
    url: Option<String>,
    ranking: Option<String>,
    completed_at: Option<String>,
    failures: Option<String>,
}

fn read_details(reply: Node<'_>, id: &str) -> Option<Details> {
    let details = reply.get("assessment").filter(|inner| inner.is_object()).unwrap_or(reply);
    let state = details.open(|object| object.required::<&str>("state"))??;
    if !is_completed(state.value) {
        state.node.report(unfinished(state.value));
    }
    if let Some(other) = text(details, &["assessment_id", "id"]).filter(|other| other != id) {
        let fault =
            Diagnostic::new(codes::ASSESSMENT_MALFORMED, "the reply is for another assessment");
        details.report(fault.expected(id).actual(other).help("ask the server about this one"));
    }
    let named_feature = || text(details.get("feature")?, &["name", "title"]);
    let failures = details.get("partial_failures").map(strings);
    Some(Details {
        feature: text(details, &["feature_name", "feature", "name", "title"])
            .or_else(named_feature),
        project_id: text(details, &["project_id"]),
        url: text(details, &["assessment_url", "url"]),
        ranking: text(details, &["risk_ranking"]),
        completed_at: text(details, &["completed_at"]),
        failures: failures.filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n")),
    })
}

/// Every string at or below `node` that is not blank.
fn strings(node: Node<'_>) -> Vec<&str> {
    let own = node.as_str().filter(|text| !text.trim().is_empty());
    own.into_iter().chain(node.children().flat_map(strings)).collect()
}

/// The block of each requirement.
fn read_requirements(reply: Node<'_>) -> Option<Vec<String>> {
    let keys = ["requirements", "risks", "items", "results", "data", "result"];
    let list = keys.iter().find_map(|key| reply.get(key)).unwrap_or(reply);
    let blocks = list.list(read_requirement)?.into_whole()?;

    let promises_more = |member: &Node<'_>| match (member.key().unwrap_or_default(), member.value())
    {
        ("total" | "total_count" | "count", Value::Number(total)) => *total > blocks.len() as f64,
        ("has_more", Value::Bool(more)) => *more,
        ("next" | "next_cursor" | "nextCursor", Value::String(next)) => !next.is_empty(),
        _ => false,
    };
    if let Some(member) = reply.children().find(promises_more) {
        let fault =
            Diagnostic::new(codes::ASSESSMENT_MALFORMED, "the reply has only some of the risks");
        member.report(fault.help("fetch every page, and give the risks as one list"));
    }
    Some(blocks)
}

fn read_requirement(node: Node<'_>) -> Option<String> {
    node.open(|_| ())?;
    let Some(id) = text(node, &["abuse_case_id", "id", "risk_id"]) else {
        let fault = Diagnostic::new(codes::ASSESSMENT_STALE, "a requirement has no `id`");
        node.report_absent("id", fault.help("give the server's reply as it came"));
        return None;
    };
    let title = text(node, &["title", "name"]).unwrap_or_else(|| id.clone());
    let (announced, title) = RiskKind::of_title(&title);
    let risk = AssessedRisk {
        kind: text(node, &["abuse_case_id"]).map_or(announced, |_| RiskKind::AbuseCase),
        id,
        title: title.to_owned(),
        severity: text(node, &["severity", "ranking"]),
        category: text(node, &["category"]),
        rationale: text(node, &["rationale", "description"]),
        recommended_mitigation: text(node, &["recommended_mitigation", "mitigation"]),
        hints: node
            .get("validation_hints")
            .map(strings)
            .into_iter()
            .flatten()
            .map(inline)
            .collect(),
    };

    // A group is always written, or one that ends the title would be read as the severity.
    let ranking = risk.severity.as_deref().filter(|it| !it.contains(['(', ')', '*']));
    let mut block =
        format!("\n### {} ({})\n", risk.heading(), inline(ranking.unwrap_or("unknown")));
    push_field(&mut block, risk.kind.id_key(), Some(&risk.id));
    push_field(&mut block, "severity", risk.severity.as_deref().filter(|_| ranking.is_none()));
    push_field(&mut block, "state", text(node, &["state"]).as_deref());
    push_field(&mut block, "confidence", text(node, &["confidence"]).as_deref());
    push_field(&mut block, "category", risk.category.as_deref());
    push_field(&mut block, "rationale", risk.rationale.as_deref());
    push_field(&mut block, "recommended_mitigation", risk.recommended_mitigation.as_deref());
    if !risk.hints.is_empty() {
        block += "- **validation hints**:\n";
        block.extend(risk.hints.iter().flat_map(|hint| ["  - ", hint, "\n"]));
    }
    Some(block)
}
