//! What one document asks for, and what is left of it.

use std::collections::HashSet;

use super::decisions::{DesignDecision, decisions};
use super::kits;
use super::paths::{cited_files, mapped_files};
use super::planned_tests::{ListedTest, listed_tests};
use super::scenarios::{Scenario, transformations};
use crate::conformance::item::{ConformanceItemKind as Kind, Dimension};
use crate::order::Order;
use crate::prose::{
    self, Block, Genre, Grain, Passage, Prose, Requirement, Topic, Unread, about, boxes, by_topic,
    entries, parts, requirements, values_of,
};

/// What a document is to its feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// An issue, and whether its title is apart from its text. Also OpenSpec's `proposal.md`.
    Issue {
        is_body: bool,
    },
    /// The `spec.md` of STV or Spec Kit.
    Spec,
    Trace,
    /// Kiro's `requirements.md`.
    Requirements,
    /// The `spec.md` of one capability in an OpenSpec change.
    Delta,
    /// `tasks.md`.
    Tasks,
    /// `design.md`.
    Design,
}

impl Role {
    /// Whether such a document states the requirements of its feature.
    pub(crate) fn is_spec(self) -> bool {
        matches!(self, Self::Spec | Self::Requirements | Self::Delta)
    }
}

#[derive(Default)]
pub(crate) struct Reading {
    /// Criteria and tasks.
    pub(crate) requirements: Vec<(Kind, Requirement)>,
    pub(crate) scenarios: Vec<Scenario>,
    pub(crate) decisions: Vec<DesignDecision>,
    pub(crate) trade_offs: Vec<Passage>,
    /// The transformations that stand outside every scenario.
    pub(crate) transformations: Vec<Passage>,
    /// All the text that none of those takes. What only gives a hint is among it.
    pub(crate) unread: Vec<Unread>,
    pub(crate) tests: Vec<ListedTest>,
    pub(crate) mapped_files: Vec<Passage>,
    pub(crate) cited_files: Vec<Passage>,
    pub(crate) endpoints: Vec<Passage>,
    pub(crate) deviations: Vec<Passage>,
    /// The lines of the boxes that are ticked.
    pub(crate) ticked: HashSet<u32>,
    /// The line of a code block that hides more than code.
    pub(crate) unclosed_fence: Option<u32>,
}

impl Reading {
    /// Reads `text` for the items of `dimensions`.
    pub(crate) fn new(text: &str, role: Role, dimensions: &[Dimension]) -> Self {
        let markdown = matches!(role, Role::Issue { .. }).then(|| prose::as_markdown(text));
        let prose = match &markdown {
            Some(markdown) => Prose::new(markdown, Genre::Issue),
            None => Prose::new(text, Genre::Spec),
        };
        let mut reading = Self::promoted(&prose, role);
        reading.narrow_to(dimensions);
        let has_title = role != Role::Issue { is_body: true };
        reading.unread = prose::unread(&prose.labelled, reading.passages(), has_title);
        let ticked = boxes(&prose.blocks).filter(|(_, is_ticked)| *is_ticked);
        reading.ticked = ticked.map(|(passage, _)| passage.line).collect();
        reading.unclosed_fence = prose::unclosed_fence(&prose.blocks).map(|line| line.number);
        reading
    }

    fn promoted(prose: &Prose<'_>, role: Role) -> Self {
        let only = |requirements| Self { requirements, ..Self::default() };
        match role {
            Role::Issue { .. } => only(asked(&prose.labelled, Genre::Issue)),
            Role::Spec if !kits::is_delta(&prose.blocks) => {
                let mut requirements = asked(&prose.labelled, Genre::Spec);
                kits::keep_numbered(&mut requirements);
                requirements.order_by_key(|(kind, _)| *kind);
                Self { requirements, ..Self::traced(prose) }
            }
            Role::Spec | Role::Delta => {
                let (requirements, scenarios) = kits::delta(&prose.blocks);
                Self { scenarios, ..only(requirements) }
            }
            Role::Trace => Self::traced(prose),
            Role::Requirements => only(kits::numbered_criteria(&prose.labelled)),
            Role::Tasks => only(kits::tasks(&prose.blocks)),
            Role::Design => Self::designed(&prose.blocks),
        }
    }

    /// The design and the scenarios. The templates of a spec and a trace share sections, and real
    /// files mix them.
    fn traced(prose: &Prose<'_>) -> Self {
        let blocks = without_indices(&prose.blocks);
        let scenarios = Scenario::all(&blocks, &without_indices(&prose.labelled));
        let mut loose = transformations(&blocks);
        loose.retain(|chain| Scenario::around(&scenarios, chain.line).is_none());
        Self {
            scenarios,
            transformations: loose,
            tests: listed_tests(&blocks),
            deviations: about(&blocks, Topic::Deviations).flat_map(|it| entries(it.body)).collect(),
            ..Self::designed(&blocks)
        }
    }

    fn designed(blocks: &[Block<'_>]) -> Self {
        Self {
            decisions: decisions(blocks),
            trade_offs: trade_offs(blocks),
            mapped_files: mapped_files(blocks),
            cited_files: cited_files(blocks),
            endpoints: endpoints(blocks),
            ..Self::default()
        }
    }

    /// What belongs to a dimension that does not apply is no item, and so stays unread.
    fn narrow_to(&mut self, dimensions: &[Dimension]) {
        if !dimensions.contains(&Dimension::Correctness) {
            self.scenarios.clear();
        }
        if !dimensions.contains(&Dimension::Coherence) {
            (self.decisions, self.trade_offs, self.transformations) = Default::default();
            for scenario in &mut self.scenarios {
                (scenario.flow, scenario.transformations) = Default::default();
            }
        }
    }

    /// The passage of every item.
    pub(crate) fn passages(&self) -> impl Iterator<Item = &Passage> {
        let scenarios = self.scenarios.iter().flat_map(|scenario| {
            [&scenario.passage].into_iter().chain(&scenario.flow).chain(&scenario.transformations)
        });
        (self.requirements.iter().map(|(_, requirement)| &requirement.passage))
            .chain(scenarios)
            .chain(self.decisions.iter().map(|decision| &decision.passage))
            .chain(&self.trade_offs)
            .chain(&self.transformations)
    }
}

/// The criteria and the tasks. In an issue, any checkbox that is not ruled out is a task.
fn asked(blocks: &[Block<'_>], genre: Genre) -> Vec<(Kind, Requirement)> {
    let statements: &[_] = if genre == Genre::Issue { &[Topic::AsIs, Topic::ToBe] } else { &[] };
    let mut found = Vec::new();
    for part in by_topic(blocks, statements) {
        let listed = |kind| requirements(&part, Grain::Entry).into_iter().map(move |it| (kind, it));
        match part.kind {
            Some(Topic::Acceptance | Topic::Requirements) => found.extend(listed(Kind::Criterion)),
            Some(Topic::Tasks) => found.extend(listed(Kind::Task)),
            Some(Topic::Excluded) => {}
            _ if genre == Genre::Issue => {
                found.extend(boxes(part.body).map(|(passage, _)| kits::task(passage)));
            }
            _ => {}
        }
    }
    found
}

/// `blocks` without the bodies of the sections that only repeat or record the others.
fn without_indices<'a>(blocks: &[Block<'a>]) -> Vec<Block<'a>> {
    let mut kept = Vec::with_capacity(blocks.len());
    for part in parts(blocks, |heading, _| Topic::of(heading).filter(|it| *it == Topic::Index)) {
        kept.extend(part.heading.map(Block::Heading));
        // Rarely, scenarios are a level deeper than usual, and so fall under a table of contents.
        let is_history = part.heading.is_some_and(|it| it.title.to_lowercase().contains("delta"));
        let is_own = |block: &&Block<'_>| {
            part.kind.is_some() && (is_history || block.as_heading().is_none())
        };
        kept.extend(part.body.iter().skip_while(is_own).cloned());
    }
    kept
}

/// The entries of a section on trade-offs, and what is labelled as one elsewhere.
fn trade_offs(blocks: &[Block<'_>]) -> Vec<Passage> {
    let parts = parts(blocks, |heading, _| Topic::of(heading).filter(|it| *it == Topic::TradeOffs));
    let found = parts.into_iter().flat_map(|part| match part.kind {
        Some(_) => entries(part.body),
        None => values_of(part.body, Topic::TradeOffs),
    });
    found.collect()
}

fn endpoints(blocks: &[Block<'_>]) -> Vec<Passage> {
    let mut paths = Vec::new();
    for table in about(blocks, Topic::Endpoints).flat_map(|it| it.body).filter_map(Block::as_table)
    {
        let Some(column) = table.column("path|endpoint|route") else { continue };
        let cells = table.rows.iter().map(|row| (row.cell(column).trim_matches('`'), row.line));
        paths.extend(cells.map(|(path, line)| Passage::new(path, line)));
    }
    paths.retain(Passage::says_something);
    paths
}
