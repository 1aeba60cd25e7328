//! The things that are judged one by one.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;

/// The hex digits of an id's hash.
const ID_DIGITS: usize = 8;

keywords! {
    /// One way in which a change can conform.
    pub enum Dimension {
        /// Every requirement has code. It always applies.
        Completeness = "completeness",
        /// The code does what the spec means, and its scenarios have tests. It needs a spec.
        Correctness = "correctness",
        /// The code follows the design. It needs a spec and a trace.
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
        /// `spec.md`.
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
    /// The id of the scenario that a flow or transformation belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scenario: Option<String>,
    /// The first word of a decision's cost of reversal, such as `small`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<String>,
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

/// Makes items, each with an id of its own.
#[derive(Default)]
pub(super) struct ItemMaker {
    uses: HashMap<String, usize>,
}

impl ItemMaker {
    pub(super) fn make(
        &mut self,
        kind: ConformanceItemKind,
        text: String,
        place: ItemPlace,
        scenario: Option<String>,
    ) -> ConformanceItem {
        let identity = [place.source.as_str(), scenario.as_deref().unwrap_or_default(), &text];
        let hash = blake3::hash(identity.join("\n").as_bytes()).to_hex();
        let id = format!("{kind}-{}", &hash[..ID_DIGITS]);
        let id = match self.uses.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1) {
            1 => id,
            repeat => format!("{id}-{repeat}"),
        };
        let dimensions = kind.dimensions(place.source).to_vec();
        let core = kind == ConformanceItemKind::Criterion;
        ConformanceItem { id, kind, text, place, dimensions, core, scenario, tier: None }
    }
}
