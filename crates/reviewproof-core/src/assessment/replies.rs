//! Writing a missing assessment file from the server's replies.

use std::collections::HashSet;

use super::envelope::{
    Payload, RISK_LISTS, each_payload, is_harmless, is_keyed, is_set, malformed,
};
use super::form::push_field;
use super::pick::Config;
use super::risk::{AssessedRisk, RiskKind};
use super::risks::{Assessment, is_completed, repeated_id, unfinished};
use super::workspace::Workspace;
use crate::faults::Faults;
use crate::json::{Node, Value};
use crate::markdown::{fenced, inline, one_line};
use crate::order::Order;
use crate::prose::is_nothing;
use crate::{Diagnostic, Document, Result, codes};

const ABUSE_CASES: &str = "abusecases";
const IDS: &[&str] = &["abuse_case_id", "id", "risk_id"];
const TITLES: &[&str] = &["title", "name"];

/// What the server says of one assessment, as JSON: bare, or as the result of an MCP tool call.
#[derive(Clone, Copy)]
pub(super) struct ServerReplies<'a> {
    pub(super) details: &'a Document,
    pub(super) requirements: &'a Document,
}

impl ServerReplies<'_> {
    /// The assessment `id`.
    pub(super) fn read(
        self,
        workspace: &Workspace<'_>,
        id: &str,
        faults: &Faults,
    ) -> Result<Option<Fetched>> {
        let before = faults.count();
        let (mut details, mut risks, mut others) = (None, RiskList::default(), RiskList::default());
        each_payload(self.details.open("details", faults), "details", |payload| {
            let inner = payload.content.get("assessment").filter(|inner| inner.is_object());
            let reply = inner.unwrap_or(payload.content);
            others.add_abuse_cases_of(reply);
            details = details.take().or(read_details(reply, id));
        })?;
        each_payload(self.requirements.open("requirements", faults), "requirements", |payload| {
            risks.add_payload(&payload);
        })?;
        let Some(details) = details.filter(|_| faults.count() == before) else { return Ok(None) };
        risks.add(others.risks);
        let project_id = match &details.project_id {
            Some(id) => Some(id.clone()),
            None => Config::read(workspace, faults)?.and_then(|config| config.project_id),
        };
        let mut ids = HashSet::new();
        for ServerRisk { risk, .. } in risks.risks.iter().filter(|it| !ids.insert(&it.risk.id)) {
            self.requirements.open("requirements", faults).report(repeated_id(&risk.id));
        }
        let mut assessment = Assessment {
            id: id.to_owned(),
            feature: Some(details.feature.as_deref().unwrap_or(id).to_owned()),
            project_id,
            url: details.url.clone(),
            risks: risks.risks.iter().map(|listed| listed.risk.clone()).collect(),
        };
        assessment.risks.order_by_key(|risk| risk.kind);
        Ok((faults.count() == before).then_some(Fetched {
            assessment,
            details,
            risks: risks.risks,
        }))
    }
}

/// An assessment as the server has it.
pub(super) struct Fetched {
    pub(super) assessment: Assessment,
    details: Details,
    risks: Vec<ServerRisk>,
}

impl Fetched {
    /// The text of its file.
    pub(super) fn text(&self) -> String {
        file(&self.assessment, &self.details, &self.risks)
    }

    /// The blocks of the risks that `local` lacks.
    pub(super) fn blocks_beyond(&self, local: &Assessment) -> Vec<String> {
        let known: HashSet<_> = local.risks.iter().map(|risk| &risk.id).collect();
        self.risks.iter().filter(|it| !known.contains(&it.risk.id)).map(block).collect()
    }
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

fn read_details(details: Node<'_>, id: &str) -> Option<Details> {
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

/// The risks and abuse cases of the replies.
#[derive(Default)]
struct RiskList {
    risks: Vec<ServerRisk>,
    seen: HashSet<ServerRisk>,
    pages: usize,
    /// How many of `risks` came from within a risk, and so are in no total.
    nested: usize,
}

impl RiskList {
    /// Two lists may overlap. A repeat within one is kept, to be refused.
    fn add(&mut self, mut list: Vec<ServerRisk>) {
        list.retain(|risk| !self.seen.contains(risk));
        self.seen.extend(list.iter().cloned());
        self.risks.extend(list);
    }

    fn add_payload(&mut self, payload: &Payload<'_>) {
        let content = payload.content;
        let has_risks = content.children().any(|member| is_keyed(member, RISK_LISTS));
        let is_risk = |node: Node<'_>| text(node, IDS).and(text(node, TITLES)).is_some();
        let mut is_whole = true;
        if payload.is_block && !has_risks && is_risk(content) {
            // A server may give each item of a list a block of its own.
            self.add(Vec::from_iter(read_requirement(content, RiskKind::Risk)));
            self.add_abuse_cases_of(content);
        } else {
            let is_addition = payload.is_block
                && self.pages > 0
                && content.children().any(|it| is_keyed(it, ABUSE_CASES));
            if !has_risks && !is_addition {
                is_whole = self.add_list(content, RiskKind::Risk);
            }
            let members = payload.layers.iter().flat_map(|layer| layer.children());
            let has_list = members.clone().any(|it| it.is_list() && is_keyed(it, RISK_LISTS));
            for member in members.filter(|member| member.key().is_some()) {
                let is_wrapper = member.is_object() && is_keyed(member, "data|result");
                let is_aside = has_list && is_harmless(member);
                if is_keyed(member, RISK_LISTS) && !is_wrapper && !is_aside {
                    is_whole &= self.add_list(member, RiskKind::Risk);
                } else if is_keyed(member, ABUSE_CASES) && is_set(member) {
                    is_whole &= self.add_list(member, RiskKind::AbuseCase);
                } else if member.is_list() && member.children().any(is_risk) {
                    let help = "move its risks to `requirements` or `abuse_cases`, or remove it";
                    member.report_key(malformed("the reply has a list that is not read", help));
                }
            }
        }
        self.pages += 1;
        if is_whole {
            payload.require_all(self.risks.len() - self.nested, self.pages);
        }
    }

    /// Whether all of `list` could be read.
    fn add_list(&mut self, list: Node<'_>, kind: RiskKind) -> bool {
        let risks = list.list(|item| read_requirement(item, kind)).and_then(|it| it.into_whole());
        let Some(risks) = risks else { return false };
        self.add(risks);
        list.children().for_each(|item| self.add_abuse_cases_of(item));
        true
    }

    /// Within a risk or the details, an abuse case that is only a text describes them.
    fn add_abuse_cases_of(&mut self, holder: Node<'_>) {
        let lists = holder.children().filter(|it| it.is_list() && is_keyed(*it, ABUSE_CASES));
        let cases = lists.flat_map(Node::children).filter(|case| case.is_object());
        let before = self.risks.len();
        self.add(cases.filter_map(|case| read_requirement(case, RiskKind::AbuseCase)).collect());
        self.nested += self.risks.len() - before;
    }
}

fn read_requirement(node: Node<'_>, listed_as: RiskKind) -> Option<ServerRisk> {
    node.open(|_| ())?;
    let Some(id) = text(node, IDS) else {
        let fault = Diagnostic::new(codes::ASSESSMENT_STALE, "a requirement has no `id`");
        node.report_absent("id", fault.help("give the server's reply as it came"));
        return None;
    };
    let title = text(node, TITLES).unwrap_or_else(|| id.clone());
    let (announced, title) = RiskKind::of_title(&title);
    let risk = AssessedRisk {
        kind: text(node, &["abuse_case_id"])
            .map_or(announced.max(listed_as), |_| RiskKind::AbuseCase),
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
            .filter(|hint| !is_nothing(hint))
            .map(inline)
            .collect(),
    };
    Some(ServerRisk {
        risk,
        state: text(node, &["state"]),
        confidence: text(node, &["confidence"]),
    })
}

/// A risk, with what only its file keeps.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ServerRisk {
    risk: AssessedRisk,
    state: Option<String>,
    confidence: Option<String>,
}

fn file(assessment: &Assessment, details: &Details, risks: &[ServerRisk]) -> String {
    let feature = assessment.feature.as_deref().unwrap_or_default();
    let mut text = format!("# Seezo Assessment — {}\n\n", inline(feature));
    push_field(&mut text, "assessment_id", Some(&assessment.id));
    push_field(&mut text, "project_id", assessment.project_id.as_deref());
    push_field(&mut text, "assessment_url", assessment.url.as_deref());
    push_field(&mut text, "state", Some("completed"));
    push_field(&mut text, "risk_ranking", details.ranking.as_deref());
    push_field(&mut text, "completed_at", details.completed_at.as_deref());
    text += "\n## Risks\n";
    text.extend(risks.iter().map(block));
    if let Some(failures) = &details.failures {
        text.extend(["\n## Partial failures / errors\n\n", &fenced("text", failures)]);
    }
    text
}

fn block(ServerRisk { risk, state, confidence }: &ServerRisk) -> String {
    // A group is always written, or one that ends the title would be read as the severity.
    let ranking = risk.severity.as_deref().filter(|it| !it.contains(['(', ')', '*']));
    let mut block =
        format!("\n### {} ({})\n", risk.heading(), inline(ranking.unwrap_or("unknown")));
    push_field(&mut block, risk.kind.id_key(), Some(&risk.id));
    push_field(&mut block, "severity", risk.severity.as_deref().filter(|_| ranking.is_none()));
    push_field(&mut block, "state", state.as_deref());
    push_field(&mut block, "confidence", confidence.as_deref());
    push_field(&mut block, "category", risk.category.as_deref());
    push_field(&mut block, "rationale", risk.rationale.as_deref());
    push_field(&mut block, "recommended_mitigation", risk.recommended_mitigation.as_deref());
    if !risk.hints.is_empty() {
        block += "- **validation hints**:\n";
        block.extend(risk.hints.iter().flat_map(|hint| ["  - ", hint, "\n"]));
    }
    block
}
