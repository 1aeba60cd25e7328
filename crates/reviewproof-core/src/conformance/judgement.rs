//! The caller's judgement, which must account for every item of the plan.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::Given;
use super::asked::{Asked, Index, not_read};
use super::evidence::{Claim, EvidenceChecker, repair};
use super::item::{ConformanceItem, ConformanceItemKind, ItemPlace, ItemSource};
use crate::citation::Citation;
use crate::document::Source;
use crate::json::{At, List, Node, NonBlank, Object};
use crate::markdown::one_line;
use crate::prose::{Ids, undismissible};
use crate::reply::read_judgement;
use crate::text::quoted;
use crate::{Change, Diagnostic, Result, codes};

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
    /// Whether it asks for documentation, so that prose and comments were taken as its evidence.
    pub documentation: bool,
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

/// An item or an unread entry that the caller sets aside.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DismissedEntry {
    /// Its id in the plan.
    pub id: String,
    /// What it says.
    pub text: String,
    /// Where it is stated.
    pub place: ItemPlace,
    /// Whether the change deletes or rewrites it in its document.
    pub withdrawn: bool,
    /// Why it asks for no work, in the caller's words.
    pub reason: String,
}

/// A sound judgement.
#[derive(Default)]
pub(super) struct SoundJudgement {
    pub(super) items: Vec<JudgedItem>,
    pub(super) dismissed: Vec<DismissedEntry>,
    pub(super) gaps: Vec<Gap>,
}

/// The ids that an entry is about, or the text of a requirement. `None` if they could not be read.
type Names<'a> = Option<Vec<At<'a, &'a str>>>;

fn name(node: Node<'_>) -> Option<At<'_, &str>> {
    Some(node.at()?.map(|NonBlank(name)| name.trim()))
}

/// `id` or `ids`, each with one id or a list of them.
fn ids<'a>(entry: &mut Object<'a>) -> Names<'a> {
    let given = match entry.optional_member("ids") {
        Some(ids) => [Some(ids), entry.optional_member("id")],
        None => [Some(entry.member("id")?), None],
    };
    let nodes = given.into_iter().flatten().flat_map(|node| match node.is_list() {
        true => node.children().collect(),
        false => vec![node],
    });
    nodes.map(name).collect::<Vec<_>>().into_iter().collect()
}

fn text<'a>(entry: &mut Object<'a>) -> Names<'a> {
    Some(vec![name(entry.member("text")?)?])
}

/// An entry of `items` or of `requirements`, as far as it could be read.
struct ItemDraft<'a> {
    names: Names<'a>,
    status: Option<ItemStatus>,
    core: Option<bool>,
    note: Option<&'a str>,
    suspected_bug: bool,
    claim: Claim<'a>,
}

impl<'a> ItemDraft<'a> {
    fn read(node: Node<'a>, names: fn(&mut Object<'a>) -> Names<'a>) -> Option<Self> {
        node.closed(|entry| Self {
            names: names(entry),
            status: entry.value("status"),
            core: entry.optional_value("core"),
            note: entry.optional_value("note"),
            suspected_bug: entry.optional_value("suspected_bug").unwrap_or_default(),
            claim: Claim::read(entry),
        })
    }

    /// Checks its evidence, also when it is not known which `items` it is for.
    fn judge(
        &self,
        items: Vec<ConformanceItem>,
        evidence: &EvidenceChecker<'_>,
    ) -> Result<Vec<JudgedItem>> {
        let met = items.iter().filter(|_| self.status == Some(ItemStatus::Met));
        let (citations, removed) = evidence.check(&self.claim, &met.map(|it| it.kind).collect())?;
        let Some(status) = self.status else { return Ok(Vec::new()) };
        let judgement = ItemJudgement {
            status,
            citations,
            removed,
            note: self.note.filter(|note| !note.trim().is_empty()).map(str::to_owned),
            already_satisfied: self.claim.already_satisfied,
            documentation: self.claim.documentation,
            suspected_bug: self.suspected_bug,
        };
        let judged = items.into_iter().map(|item| JudgedItem {
            item: ConformanceItem { core: self.core.unwrap_or(item.core), ..item },
            judgement: judgement.clone(),
        });
        Ok(judged.collect())
    }
}

struct DismissalDraft<'a> {
    names: Names<'a>,
    reason: Option<NonBlank<'a>>,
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

/// A judgement, as far as it could be read.
struct JudgementDraft<'a> {
    root: Node<'a>,
    items: Option<List<'a, ItemDraft<'a>>>,
    dismissed: Option<List<'a, DismissalDraft<'a>>>,
    requirements: Option<List<'a, ItemDraft<'a>>>,
    gaps: Option<List<'a, GapDraft<'a>>>,
}

fn values<'l, T>(list: &'l Option<List<'_, T>>) -> impl Iterator<Item = &'l T> {
    list.iter().flat_map(List::values)
}

/// Reads the judgement of what is `asked`. Without that, only its form is checked.
pub(super) fn read(
    source: Source<'_>,
    asked: Option<&Asked>,
    given: &Given<'_>,
) -> Result<Option<SoundJudgement>> {
    read_judgement(source, |root| {
        let before = source.faults.count();
        let draft = root.whole_object().and_then(|root| root.closed(JudgementDraft::read));
        let (Some(asked), Some(mut draft)) = (asked, draft) else { return Ok(None) };
        draft.repair_citations(given.change)?;
        // A list that is absent because it is misspelt or mistyped has been reported.
        let is_sound = source.faults.count() == before;
        let claims = values(&draft.items).chain(values(&draft.requirements)).map(|it| &it.claim);
        let evidence = EvidenceChecker::new(given, &asked.feature, claims)?;

        let mut tally = Tally { index: asked.index(), named: HashSet::new() };
        let mut judgement = SoundJudgement {
            items: draft.judge_items(&mut tally, &evidence)?,
            dismissed: draft.dismiss(&mut tally),
            ..SoundJudgement::default()
        };
        judgement.items.extend(draft.judge_requirements(&evidence)?);
        if is_sound || draft.has_every_id() {
            draft.require_all(asked, &tally);
        }
        if judgement.items.is_empty() && source.faults.count() == before {
            let fault = Diagnostic::new(codes::REQUIREMENTS_NEEDED, "nothing is judged");
            let help = "judge an unread entry under `items`, or state what the issue asks under `requirements`";
            draft.root.report_absent("requirements", fault.help(help));
        }
        for gap in values(&draft.gaps) {
            let citations = evidence.at_head(gap.citations.as_ref())?;
            judgement.gaps.extend(gap.gap.clone().map(|gap| Gap { citations, ..gap }));
        }
        evidence.require_all_seen()?;
        Ok(Some(judgement))
    })
}

/// The ids of the plan that the judgement has named so far.
struct Tally<'p, 'a> {
    index: Index<'p>,
    named: HashSet<&'a str>,
}

impl<'a> Tally<'_, 'a> {
    /// What `id` stands for, if that is in the plan and is named for the first time.
    fn take(&mut self, id: At<'a, &'a str>) -> Option<ConformanceItem> {
        if !self.named.insert(id.value) {
            id.node.report(repeated(id.value));
            return None;
        }
        self.index.find(id.value).or_else(|| {
            let message = format!("the plan has no item {}", quoted(id.value));
            let fault = Diagnostic::new(codes::ITEM_NOT_IN_PLAN, message).actual(id.value);
            id.node.report(fault.help("take the ids from a plan with the same inputs"));
            None
        })
    }
}

fn repeated(name: &str) -> Diagnostic {
    Diagnostic::new(codes::DUPLICATE_ITEM, format!("{} is given twice", quoted(name)))
        .actual(name)
        .help("judge it once, or dismiss it once")
}

impl<'a> JudgementDraft<'a> {
    fn read(object: &mut Object<'a>) -> Self {
        let dismissal = |entry: &mut Object<'a>| DismissalDraft {
            names: ids(entry),
            reason: entry.value("reason"),
        };
        let [items, dismissed, requirements, gaps] =
            ["items", "dismissed", "requirements", "gaps"].map(|key| object.optional_member(key));
        Self {
            root: object.node,
            items: items.and_then(|list| list.list(|it| ItemDraft::read(it, ids))),
            dismissed: dismissed.and_then(|list| list.list(|it| it.closed(dismissal))),
            requirements: requirements.and_then(|list| list.list(|it| ItemDraft::read(it, text))),
            gaps: gaps.and_then(|list| list.list(|it| it.closed(GapDraft::read))),
        }
    }

    /// An entry whose id could not be read may be the one that seems to be skipped.
    fn has_every_id(&self) -> bool {
        self.items.as_ref().is_some_and(|items| items.is_whole)
            && values(&self.items).all(|entry| entry.names.is_some())
            && values(&self.dismissed).all(|entry| entry.names.is_some())
    }

    /// The judged items, in the plan's order.
    fn judge_items(
        &self,
        tally: &mut Tally<'_, 'a>,
        evidence: &EvidenceChecker<'_>,
    ) -> Result<Vec<JudgedItem>> {
        let mut judged = Vec::new();
        for draft in values(&self.items) {
            let items = draft.names.iter().flatten().filter_map(|id| tally.take(*id)).collect();
            judged.extend(draft.judge(items, evidence)?);
        }
        judged.sort_by_cached_key(|judged| tally.index.position(&judged.item.id));
        Ok(judged)
    }

    fn dismiss(&self, tally: &mut Tally<'_, 'a>) -> Vec<DismissedEntry> {
        let mut dismissed = Vec::new();
        for draft in values(&self.dismissed) {
            for id in draft.names.iter().flatten() {
                let Some(item) = tally.take(*id) else { continue };
                if !item.dismissible {
                    id.node.report(undismissible(&item.text));
                }
                let ConformanceItem { id, text, place, withdrawn, .. } = item;
                let reason = draft.reason.map(|NonBlank(reason)| one_line(reason));
                dismissed.extend(reason.map(|reason| DismissedEntry {
                    id,
                    text,
                    place,
                    withdrawn,
                    reason,
                }));
            }
        }
        dismissed
    }

    fn repair_citations(&mut self, change: &Change<'_>) -> Result<()> {
        for item in self.items.iter_mut().chain(&mut self.requirements).flat_map(|it| &mut it.items)
        {
            item.value.claim.repair(change)?;
        }
        let mut gaps = self.gaps.iter_mut().flat_map(|list| &mut list.items);
        gaps.try_for_each(|gap| repair(&mut gap.value.citations, change, Change::new_text))
    }

    fn judge_requirements(&self, evidence: &EvidenceChecker<'_>) -> Result<Vec<JudgedItem>> {
        let (mut ids, mut seen, mut judged) = (Ids::default(), HashSet::new(), Vec::new());
        for draft in values(&self.requirements) {
            let items = draft.names.iter().flatten().map(|text| {
                if !seen.insert(text.value) {
                    text.node.report(repeated(text.value));
                }
                let place = ItemPlace { source: ItemSource::Judgement, path: None, line: None };
                let (kind, text) = (ConformanceItemKind::Criterion, one_line(text.value));
                ConformanceItem::new(&mut ids, kind, &text, place, None)
            });
            judged.extend(draft.judge(items.collect(), evidence)?);
        }
        Ok(judged)
    }

    /// Reports what is neither judged nor dismissed.
    fn require_all(&self, asked: &Asked, tally: &Tally<'_, '_>) {
        let report = |fault| match &self.items {
            Some(items) => items.node.report(fault),
            None => self.root.report_absent("items", fault),
        };
        for item in asked.items.iter().filter(|item| !tally.named.contains(&*item.id)) {
            let message = format!("`{}` is not judged: {}", item.id, quoted(&item.text));
            let help = "add it to `items`, with the `status` `met`, `partial` or `unmet`";
            report(Diagnostic::new(codes::ITEM_NOT_JUDGED, message).expected(&item.id).help(help));
        }
        let left = asked.unread.iter().filter(|entry| !tally.named.contains(&*entry.id));
        // A refusal names each entry, so that one more try is enough.
        let faults = left.map(std::slice::from_ref).filter_map(not_read);
        faults.for_each(|fault| report(fault.into_error()));
    }
}
