//! The caller's judgement, which must cover the plan exactly.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::evidence::{Claim, Evidence};
use super::item::ItemMaker;
use super::plan::Requirements;
use super::{
    ConformanceInputs, ConformanceItem, ConformanceItemKind, Dimension, ItemPlace, ItemSource,
};
use crate::citation::Citation;
use crate::document::Source;
use crate::json::{self, At, List, Node, NonBlank, Object};
use crate::markdown::one_line;
use crate::text::quoted;
use crate::{Diagnostic, Result, codes};

keywords! {
    /// How far the change meets an item.
    pub enum ItemStatus {
        /// Fully.
        Met = "met",
        /// In part.
        Partial = "partial",
        /// Not at all.
        Unmet = "unmet",
    }
}

keywords! {
    /// How a change departs from its issue's intent.
    pub enum GapType {
        /// It adds behaviour that the issue never mentions.
        AssumptionInjection = "assumption_injection",
        /// It builds features beyond the scope.
        ScopeCreep = "scope_creep",
        /// Its approach is not the one that the issue means.
        DirectionDrift = "direction_drift",
        /// It lacks a core deliverable.
        MissingCore = "missing_core",
        /// It is more abstract than the problem calls for.
        OverEngineering = "over_engineering",
    }
}

/// A departure from the intent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Gap {
    /// Which of the five it is.
    #[serde(rename = "type")]
    pub kind: GapType,
    /// What the issue asks.
    pub expected: String,
    /// What the change does.
    pub actual: String,
    /// What must be done about it.
    pub correction: String,
    /// Where it shows, at the head.
    pub citations: Vec<Citation>,
}

/// What the caller says of one item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ItemJudgement {
    /// How far the change meets it.
    pub status: ItemStatus,
    /// The evidence, at the head.
    pub citations: Vec<Citation>,
    /// Evidence that is gone: deleted files, or deleted lines by their numbers at the base.
    pub removed: Vec<Citation>,
    /// Why, or what is missing.
    pub note: Option<String>,
    /// Whether it held before the change, so that no changed line need be cited.
    pub already_satisfied: bool,
    /// Whether it falls short because of what looks like a bug.
    pub suspected_bug: bool,
}

/// An item with its judgement. A quotation is cited at the lines where it was found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct JudgedItem {
    /// The item.
    #[serde(flatten)]
    pub item: ConformanceItem,
    /// Its judgement.
    #[serde(flatten)]
    pub judgement: ItemJudgement,
}

/// An entry of `items` or of `requirements`, as far as it could be read.
struct Draft<'a> {
    /// Its `id`, or a requirement's `text`.
    name: Option<At<'a, NonBlank<'a>>>,
    status: Option<ItemStatus>,
    core: Option<bool>,
    note: Option<&'a str>,
    suspected_bug: bool,
    claim: Claim<'a>,
}

impl<'a> Draft<'a> {
    fn read(node: Node<'a>, name: &'static str) -> Option<Self> {
        node.closed(|entry| Self {
            name: entry.required(name),
            status: entry.value("status"),
            core: entry.optional_value("core"),
            note: entry.optional_value("note"),
            suspected_bug: entry.optional_value("suspected_bug").unwrap_or_default(),
            claim: Claim::read(entry),
        })
    }

    fn name(&self) -> Option<&'a str> {
        self.name.map(|name| name.value.0.trim())
    }

    /// Checks its evidence, also when it is not known which `item` it is for.
    fn judge(
        &self,
        item: Option<ConformanceItem>,
        evidence: &Evidence<'_>,
    ) -> Result<Option<JudgedItem>> {
        let met = item.as_ref().filter(|_| self.status == Some(ItemStatus::Met));
        let (citations, removed) = evidence.check(&self.claim, met.map(|item| item.kind))?;
        Ok(item.zip(self.status).map(|(item, status)| JudgedItem {
            item: ConformanceItem { core: self.core.unwrap_or(item.core), ..item },
            judgement: ItemJudgement {
                status,
                citations,
                removed,
                note: self.note.filter(|note| !note.trim().is_empty()).map(str::to_owned),
                already_satisfied: self.claim.already_satisfied,
                suspected_bug: self.suspected_bug,
            },
        }))
    }
}

struct GapDraft<'a> {
    gap: Option<Gap>,
    citations: Option<List<'a, Citation>>,
}

impl<'a> GapDraft<'a> {
    fn read(entry: &mut Object<'a>) -> Self {
        let kind = entry.value("type");
        let [expected, actual, correction] = ["expected", "actual", "correction"]
            .map(|key| entry.value(key).map(|NonBlank(text)| text.to_owned()));
        let gap = kind.zip(expected).zip(actual.zip(correction));
        let gap = gap.map(|((kind, expected), (actual, correction))| Gap {
            kind,
            expected,
            actual,
            correction,
            citations: Vec::new(),
        });
        Self { gap, citations: entry.optional_value("citations") }
    }
}

/// The judged items in the plan's order, and the gaps. With no `plan`, only the form is checked.
pub(super) fn read(
    source: Source<'_>,
    plan: Option<&Requirements>,
    inputs: &ConformanceInputs<'_>,
) -> Result<Option<(Vec<JudgedItem>, Vec<Gap>)>> {
    json::read_lenient(source, |json| {
        let Some(root) = json.root_object() else { return Ok(None) };
        let before = source.faults.count();
        let lists = root.closed(|judgement| {
            let mut drafts =
                |key, name| judgement.optional_member(key)?.list(|entry| Draft::read(entry, name));
            let (items, requirements) = (drafts("items", "id"), drafts("requirements", "text"));
            let gaps = judgement.optional_member("gaps");
            (items, requirements, gaps.and_then(|it| it.list(|gap| gap.closed(GapDraft::read))))
        });
        let (Some(plan), Some((items, requirements, gap_drafts))) = (plan, lists) else {
            return Ok(None);
        };
        // A list that is absent because it is misspelt or mistyped has been reported.
        let is_sound = source.faults.count() == before;
        let claims = items.iter().chain(&requirements).flat_map(List::values).map(|it| &it.claim);
        let evidence = Evidence::new(inputs, plan, claims)?;

        let mut judged = match &items {
            Some(items) => judge_items(items, plan, &evidence)?,
            None if is_sound => {
                plan.items.iter().for_each(|item| root.report_absent("items", not_judged(item)));
                Vec::new()
            }
            None => Vec::new(),
        };
        judged.extend(judge_requirements(requirements.as_ref(), plan, &evidence)?);
        let has_requirements = requirements.is_some_and(|list| !list.items.is_empty());
        if plan.items.is_empty() && !has_requirements && is_sound {
            let fault = Diagnostic::new(codes::REQUIREMENTS_NEEDED, "there is nothing to check");
            let help = "state each thing that the issue asks under `requirements`, and judge it";
            root.report_absent("requirements", fault.help(help));
        }
        let mut gaps = Vec::new();
        for draft in gap_drafts.iter().flat_map(List::values) {
            let citations = evidence.at_head(draft.citations.as_ref())?;
            gaps.extend(draft.gap.clone().map(|gap| Gap { citations, ..gap }));
        }
        evidence.require_all_seen()?;
        Ok(Some((judged, gaps)))
    })
}

fn not_judged(item: &ConformanceItem) -> Diagnostic {
    let message = format!("`{}` is not judged: {}", item.id, quoted(&item.text));
    let help = "add it to `items`, with the `status` `met`, `partial` or `unmet`";
    Diagnostic::new(codes::ITEM_NOT_JUDGED, message).expected(&item.id).help(help)
}

fn judge_items(
    drafts: &List<'_, Draft<'_>>,
    plan: &Requirements,
    evidence: &Evidence<'_>,
) -> Result<Vec<JudgedItem>> {
    drafts.forbid_repeats(Draft::name);
    let planned: HashMap<_, _> = plan.items.iter().map(|item| (item.id.as_str(), item)).collect();
    let mut judged = HashMap::new();
    for draft in drafts.values() {
        let item = draft.name().and_then(|id| planned.get(id).copied());
        if let (Some(At { value: NonBlank(id), node }), None) = (draft.name, item) {
            let fault = Diagnostic::new(
                codes::ITEM_NOT_IN_PLAN,
                format!("the plan has no item {}", quoted(id)),
            );
            node.report(fault.actual(id).help("take the ids from a plan with the same inputs"));
        }
        judged.insert(draft.name(), draft.judge(item.cloned(), evidence)?);
    }
    // An entry with no id may be the one that seems to be skipped.
    let knows_all = drafts.is_whole && !judged.contains_key(&None);
    let in_order = plan.items.iter().filter_map(|item| {
        let found = judged.remove(&Some(item.id.as_str()));
        if found.is_none() && knows_all {
            drafts.node.report(not_judged(item));
        }
        found?
    });
    Ok(in_order.collect())
}

/// The caller may state the requirements only where the documents list none.
fn judge_requirements(
    drafts: Option<&List<'_, Draft<'_>>>,
    plan: &Requirements,
    evidence: &Evidence<'_>,
) -> Result<Vec<JudgedItem>> {
    let Some(drafts) = drafts.filter(|drafts| !drafts.items.is_empty()) else {
        return Ok(Vec::new());
    };
    if plan.has_items_in(Dimension::Completeness) {
        let message = "the judgement adds requirements to those that the documents list";
        let help = "judge the plan's items, and report anything else that is missing as a gap";
        drafts.node.report_key(Diagnostic::new(codes::ITEM_NOT_IN_PLAN, message).help(help));
    }
    drafts.forbid_repeats(Draft::name);
    let mut maker = ItemMaker::default();
    let judged = drafts.values().map(|draft| {
        let item = draft.name().map(|text| {
            let place = ItemPlace { source: ItemSource::Judgement, path: None, line: None };
            maker.make(ConformanceItemKind::Criterion, one_line(text), place, None)
        });
        draft.judge(item, evidence)
    });
    judged.filter_map(Result::transpose).collect()
}
