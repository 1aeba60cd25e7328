//! The things that are judged one by one.

use schemars::JsonSchema;
use serde::Serialize;

use super::read::Role;
use crate::prose::{Ids, digits_of};

keywords! {
    /// One way in which a change can conform.
    pub enum Dimension {
        /// Every requirement has code. It always applies.
        Completeness = "completeness",
        /// The code does what the spec means, and its scenarios have tests. It needs a spec.
        Correctness = "correctness",
        /// The code follows the design. It needs a spec, and a trace or a `design.md`.
        Coherence = "coherence",
    }
}

keywords! {
    /// What sort of thing an item is.
    pub enum ConformanceItemKind {
        /// An acceptance criterion, requirement or constraint.
        Criterion = "criterion",
        /// A piece of work, such as a checkbox.
        Task = "task",
        /// A scenario, which must have a test.
        Scenario = "scenario",
        /// A design decision.
        Decision = "decision",
        /// The layers that a scenario passes through.
        Flow = "flow",
        /// A chain such as `Request.code → Card.code`.
        Transformation = "transformation",
        /// A trade-off that the design accepts.
        TradeOff = "trade-off",
    }
}

keywords! {
    /// The document that states something.
    pub enum ItemSource {
        /// The issue.
        Issue = "issue",
        /// `spec.md`, or another file of the feature's folder.
        Spec = "spec",
        /// `trace.md`.
        Trace = "trace",
        /// The judgement's own `requirements`.
        Judgement = "judgement",
    }
}

/// Where something is stated.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ItemPlace {
    /// The document.
    pub source: ItemSource,
    /// Its file, if it has one.
    pub path: Option<String>,
    /// The line, from 1; for an issue in JSON, the line of its body.
    pub line: Option<u32>,
}

/// One thing to judge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ConformanceItem {
    /// Its kind and a hash of its text. Moving it, ticking it or editing other items keeps the id.
    pub id: String,
    /// What sort of thing it is.
    pub kind: ConformanceItemKind,
    /// What it says, on one line.
    pub text: String,
    /// Where it is stated.
    pub place: ItemPlace,
    /// The dimensions that it counts in.
    pub dimensions: Vec<Dimension>,
    /// Whether the change fails without it. Criteria are core, unless the judgement says otherwise.
    pub core: bool,
    /// Whether a judgement may set it aside. A stated acceptance criterion or scenario must be judged.
    pub dismissible: bool,
    /// Whether the change deletes or rewrites it in its document. Its place is then at the base.
    pub withdrawn: bool,
    /// The id of the scenario that a flow or transformation belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    /// The first word of a decision's cost of reversal, such as `small`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<String>,
}

/// Text that gave no item, and that may still ask for something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UnreadEntry {
    /// A hash of its text. A judgement gives it under `items` or under `dismissed`.
    pub id: String,
    /// Neighbouring blocks of one section, on one line; of a whole file, its start.
    pub text: String,
    /// Where it starts.
    pub place: ItemPlace,
    /// Whether the change deletes or rewrites it in its document. Its place is then at the base.
    pub withdrawn: bool,
}

impl ItemSource {
    /// That of a feature's document.
    pub(super) fn of(role: Role) -> Self {
        if role == Role::Trace { Self::Trace } else { Self::Spec }
    }
}

impl ItemPlace {
    /// `path:line`, as far as it is known.
    pub fn describe(&self) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}", self.path.as_deref().unwrap_or(self.source.as_str()))
    }
}

impl ConformanceItemKind {
    pub(super) fn dimensions(self, source: ItemSource) -> &'static [Dimension] {
        use Dimension::{Coherence, Completeness, Correctness};
        match (self, source) {
            (Self::Criterion, ItemSource::Spec) => &[Completeness, Correctness],
            (Self::Criterion | Self::Task, _) => &[Completeness],
            (Self::Scenario, _) => &[Correctness],
            (Self::Decision | Self::Flow | Self::Transformation | Self::TradeOff, _) => {
                &[Coherence]
            }
        }
    }
}

impl ConformanceItem {
    /// An item whose id `ids` makes of its text and its `scenario`.
    pub(super) fn new(
        ids: &mut Ids,
        kind: ConformanceItemKind,
        text: &str,
        place: ItemPlace,
        scenario: Option<&str>,
    ) -> Self {
        let digits = digits_of(place.source.as_str(), scenario.unwrap_or_default(), text);
        let id = ids.make(kind.as_str(), &digits);
        Self { scenario: scenario.map(str::to_owned), ..Self::with_id(&id, kind, text, place) }
    }

    pub(super) fn with_id(
        id: &str,
        kind: ConformanceItemKind,
        text: &str,
        place: ItemPlace,
    ) -> Self {
        Self {
            id: id.to_owned(),
            kind,
            text: text.to_owned(),
            dimensions: kind.dimensions(place.source).to_vec(),
            place,
            core: kind == ConformanceItemKind::Criterion,
            dismissible: true,
            withdrawn: false,
            scenario: None,
            tier: None,
        }
    }
}
