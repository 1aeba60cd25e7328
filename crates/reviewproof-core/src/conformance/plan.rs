//! The plan that a caller judges.

use schemars::JsonSchema;
use serde::Serialize;

use super::Given;
use super::asked::Asked;
use super::file_roles::ChangedFileGroups;
use super::hints::ConformanceHints;
use super::item::{ConformanceItem, Dimension, UnreadEntry};
use super::read::{IssueStatement, Role};
use crate::git::CommitRange;
use crate::{Digest, Result};

/// What must be judged for a verdict, and where to look.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ConformancePlan {
    /// The issue's title, AS-IS and TO-BE.
    pub issue: IssueStatement,
    /// The commits of the change, unless there is only a diff.
    pub range: Option<CommitRange>,
    /// What stands for the change as it is now, unless there is only a diff. The verdict takes it.
    pub change_id: Option<Digest>,
    /// The file that was read as the spec; the first, if there are several.
    pub spec: Option<String>,
    /// The file that was read as the trace.
    pub trace: Option<String>,
    /// Every file of the feature. None of them is evidence.
    pub documents: Vec<String>,
    /// The dimensions that apply.
    pub dimensions: Vec<Dimension>,
    /// Every item that a judgement must cover.
    pub items: Vec<ConformanceItem>,
    /// All the other text of the documents. Judge each entry that asks for something, and dismiss
    /// the rest.
    pub unread: Vec<UnreadEntry>,
    /// Whether there is no item at all, so that the judgement must judge an unread entry or supply
    /// `requirements`.
    pub needs_requirements: bool,
    /// With `ticked`: how many items and unread entries that leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<usize>,
    /// The departures from the trace that it records as accepted.
    pub deviations: Vec<String>,
    /// The changed files.
    pub files: ChangedFileGroups,
    /// Where to look first.
    pub hints: ConformanceHints,
}

impl ConformancePlan {
    pub(super) fn of(asked: Asked, given: &Given<'_>) -> Result<Self> {
        let first = |is_wanted: fn(Role) -> bool| {
            asked.documents.iter().find(|stated| is_wanted(stated.role))?.path.clone()
        };
        let traces = asked.documents.iter().filter(|stated| stated.role == Role::Trace);
        let deviations = traces.flat_map(|trace| &trace.reading.deviations);
        Ok(Self {
            hints: asked.hints(given.change)?,
            deviations: deviations.map(|passage| passage.text.clone()).collect(),
            files: given.changed_file_groups(),
            range: given.change.range().cloned(),
            change_id: given.change.id(),
            needs_requirements: asked.items.iter().all(|item| item.withdrawn),
            left_out: asked.left_out,
            spec: first(Role::is_spec),
            trace: first(|role| role == Role::Trace),
            documents: asked.feature.paths().map(str::to_owned).collect(),
            issue: asked.issue,
            dimensions: asked.dimensions,
            items: asked.items,
            unread: asked.unread,
        })
    }
}
