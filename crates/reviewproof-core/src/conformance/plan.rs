//! From the documents to the dimensions that apply and the items to judge.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::ConformanceItemKind as Kind;
use super::item::ItemMaker;
use super::locate::locate;
use super::read::{Design, Entry, Issue, TestEntry, report_unread};
use super::{
    ChangedFileGroups, ConformanceHints, ConformanceInputs, ConformanceItem, Dimension,
    IssueStatement, ItemPlace, ItemSource, PlannedTest,
};
use crate::faults::Faults;
use crate::git::CommitRange;
use crate::{Diagnostic, Document, Result, codes};

/// What must be judged for a verdict, and where to look.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ConformancePlan {
    /// The issue's title, AS-IS and TO-BE.
    pub issue: IssueStatement,
    /// The commits of the change, unless there is only a diff.
    pub range: Option<CommitRange>,
    /// The file that was read as the spec.
    pub spec: Option<String>,
    /// The file that was read as the trace.
    pub trace: Option<String>,
    /// The dimensions that apply.
    pub dimensions: Vec<Dimension>,
    /// Every item that a judgement must cover.
    pub items: Vec<ConformanceItem>,
    /// Whether there is no item at all, so that the judgement must supply `requirements`.
    pub needs_requirements: bool,
    /// The departures from the trace that it records as accepted.
    pub deviations: Vec<String>,
    /// The changed files.
    pub files: ChangedFileGroups,
    /// Where to look first.
    pub hints: ConformanceHints,
}

/// A spec or a trace, and where it came from.
pub(super) struct Stated {
    source: ItemSource,
    path: Option<String>,
    pub(super) text: String,
    pub(super) design: Design,
}

impl Stated {
    fn read(
        document: Option<&Document>,
        source: ItemSource,
        faults: &Faults,
    ) -> Result<Option<Self>> {
        let Some(document) = document else { return Ok(None) };
        let opened = document.open(source.as_str(), faults);
        let Some(text) = opened.lenient_text()? else { return Ok(None) };
        let design = Design::parse(&text);
        let unread = design.unread.iter().filter(|_| source == ItemSource::Spec);
        report_unread(design.unclosed_fence.iter().chain(unread), opened, Some(&text));
        let path = document.path().map(str::to_owned);
        Ok(Some(Self { source, path, design, text: text.into_owned() }))
    }

    pub(super) fn place(&self, entry: &Entry) -> ItemPlace {
        ItemPlace { source: self.source, path: self.path.clone(), line: Some(entry.line) }
    }
}

/// What the documents ask of a change. The plan and the verdict both start here.
pub(super) struct Requirements {
    pub(super) issue: IssueStatement,
    pub(super) issue_body: String,
    spec: Option<Stated>,
    trace: Option<Stated>,
    pub(super) dimensions: Vec<Dimension>,
    pub(super) items: Vec<ConformanceItem>,
    /// The planned tests, not yet looked for.
    pub(super) tests: Vec<PlannedTest>,
}

impl Requirements {
    pub(super) fn read(inputs: &ConformanceInputs<'_>, faults: &Faults) -> Result<Option<Self>> {
        let issue = Issue::read(inputs.issue.open("issue", faults))?;
        let located = locate(inputs, issue.as_ref().map_or("", |issue| &issue.body), faults)?;
        let spec = Stated::read(inputs.spec.or(located.spec.as_ref()), ItemSource::Spec, faults)?;
        let trace =
            Stated::read(inputs.trace.or(located.trace.as_ref()), ItemSource::Trace, faults)?;
        let Some(issue) = issue.filter(|_| faults.count() == 0) else { return Ok(None) };

        let dimensions = match (&spec, &trace) {
            (None, _) => vec![Dimension::Completeness],
            (Some(_), None) => vec![Dimension::Completeness, Dimension::Correctness],
            _ => vec![Dimension::Completeness, Dimension::Correctness, Dimension::Coherence],
        };
        let mut list = ItemList::default();
        for (kind, Entry { text, line }) in issue.requirements {
            let path = inputs.issue.path().map(str::to_owned);
            let place = ItemPlace { source: ItemSource::Issue, path, line: Some(line) };
            list.items.push(list.maker.make(kind, text, place, None));
        }
        spec.iter().for_each(|spec| list.add_requirements(spec));
        spec.iter().chain(&trace).for_each(|stated| list.add_design(stated));
        let ItemList { mut items, mut tests, .. } = list;
        items.retain(|item| item.dimensions.iter().all(|it| dimensions.contains(it)));
        if spec.is_none() {
            tests.iter_mut().for_each(|test| test.scenario = None);
        }
        let (issue, issue_body) = (issue.statement, issue.body);
        let requirements = Self { issue, issue_body, spec, trace, dimensions, items, tests };
        requirements.warn(faults);
        Ok(Some(requirements))
    }

    fn warn(&self, faults: &Faults) {
        if let (None, Some(trace)) = (&self.spec, &self.trace) {
            let message = "the trace has no spec beside it, so only completeness is checked";
            let fault = Diagnostic::new(codes::TRACE_WITHOUT_SPEC, message);
            let help = "add `spec.md`, or name the right folder with `docs`";
            faults.report(Diagnostic { file: trace.path.clone(), ..fault.help(help) });
        }
        for dimension in self.dimensions.iter().filter(|dimension| !self.has_items_in(**dimension))
        {
            let help = match dimension {
                Dimension::Completeness => {
                    "state what the issue asks as the judgement's `requirements`"
                }
                Dimension::Correctness => {
                    "list acceptance criteria in the spec, or scenarios in the trace"
                }
                Dimension::Coherence => "record decisions in the spec, or layer flows in the trace",
            };
            let message = format!("the documents list nothing to check for {dimension}");
            faults.report(Diagnostic::new(codes::NOTHING_TO_CHECK, message).help(help));
        }
    }

    pub(super) fn has_items_in(&self, dimension: Dimension) -> bool {
        self.items.iter().any(|item| item.dimensions.contains(&dimension))
    }

    pub(super) fn designs(&self) -> impl Iterator<Item = &Stated> {
        self.spec.iter().chain(&self.trace)
    }

    pub(super) fn design_paths(&self) -> impl Iterator<Item = &str> {
        self.designs().filter_map(|stated| stated.path.as_deref())
    }

    pub(super) fn into_plan(self, inputs: &ConformanceInputs<'_>) -> Result<ConformancePlan> {
        let deviations = self.trace.iter().flat_map(|trace| &trace.design.deviations);
        Ok(ConformancePlan {
            hints: self.hints(inputs.change)?,
            deviations: deviations.map(|entry| entry.text.clone()).collect(),
            files: inputs.changed_file_groups(),
            range: inputs.change.range().cloned(),
            needs_requirements: self.items.is_empty(),
            spec: self.spec.and_then(|spec| spec.path),
            trace: self.trace.and_then(|trace| trace.path),
            issue: self.issue,
            dimensions: self.dimensions,
            items: self.items,
        })
    }
}

#[derive(Default)]
struct ItemList<'a> {
    maker: ItemMaker,
    items: Vec<ConformanceItem>,
    tests: Vec<PlannedTest>,
    /// A trace often repeats the decisions of its spec.
    decisions: HashSet<&'a str>,
}

impl<'a> ItemList<'a> {
    fn add(
        &mut self,
        kind: Kind,
        stated: &Stated,
        entry: &Entry,
        scenario: Option<&String>,
    ) -> &mut ConformanceItem {
        let item =
            self.maker.make(kind, entry.text.clone(), stated.place(entry), scenario.cloned());
        self.items.push_mut(item)
    }

    fn add_all(
        &mut self,
        kind: Kind,
        stated: &Stated,
        entries: &[Entry],
        scenario: Option<&String>,
    ) {
        for entry in entries {
            self.add(kind, stated, entry, scenario);
        }
    }

    fn add_requirements(&mut self, spec: &Stated) {
        self.add_all(Kind::Criterion, spec, &spec.design.criteria, None);
        self.add_all(Kind::Task, spec, &spec.design.tasks, None);
    }

    fn add_design(&mut self, stated: &'a Stated) {
        let design = &stated.design;
        let mut ids = Vec::new();
        for scenario in &design.scenarios {
            let id = self.add(Kind::Scenario, stated, &scenario.entry, None).id.clone();
            self.add_all(Kind::Flow, stated, scenario.flow.as_slice(), Some(&id));
            self.add_all(Kind::Transformation, stated, &scenario.transformations, Some(&id));
            ids.push(id);
        }
        self.add_all(Kind::Transformation, stated, &design.transformations, None);
        for decision in &design.decisions {
            if self.decisions.insert(&decision.entry.text) {
                self.add(Kind::Decision, stated, &decision.entry, None).tier =
                    decision.tier.clone();
            }
        }
        self.add_all(Kind::TradeOff, stated, &design.trade_offs, None);

        let keys =
            design.scenarios.iter().zip(0..).filter_map(|(it, at)| Some((it.key.as_ref()?, at)));
        let by_key: HashMap<_, usize> = keys.collect();
        for (TestEntry { name, category, reference }, enclosing) in &design.tests {
            let referred = reference.as_ref().and_then(|key| by_key.get(key).copied());
            self.tests.push(PlannedTest {
                name: name.text.clone(),
                category: category.clone(),
                scenario: referred.or(*enclosing).and_then(|index| ids.get(index).cloned()),
                place: stated.place(name),
                found: false,
                found_at: None,
            });
        }
    }
}
