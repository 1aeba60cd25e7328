//! The document in which an agent gives its claims, grades and reasons.

use std::num::NonZeroU64;

use super::backing::Evidence;
use super::statement::{Concern, Statement};
use crate::issue::GradeAxis;
use crate::issue::grades::Grade;
use crate::issue::scope::Division;
use crate::issue::written::{ClaimStatus, Consistency, Viability};
use crate::json::{At, List, Node, NonBlank, Object, Read};
use crate::{Diagnostic, codes};

keywords! {
    /// A fact about the work that puts a floor under a grade.
    pub(in crate::issue) enum Trait {
        /// It touches money, data integrity, security or protective logic.
        Safety = "safety",
        /// It changes the code that enforces one of those.
        Enforcing = "enforcing",
        /// It needs a site that the issue omits.
        OmittedSite = "omitted-site",
        /// Its design has a defect that is not resolved.
        DesignDefect = "design-defect",
    }
}

/// Whatever could be read. What only some verdicts need is asked for once the verdict is known.
pub(super) struct Judgement<'a> {
    pub(super) node: Node<'a>,
    pub(super) claims: Option<List<'a, Statement<'a, ClaimStatus>>>,
    pub(super) concerns: Vec<Statement<'a, Concern>>,
    pub(super) architecture: Vec<Statement<'a, Viability>>,
    pub(super) consistency: Vec<Statement<'a, Consistency>>,
    pub(super) optimal: Wanted<'a, NonBlank<'a>>,
    pub(super) goal: Wanted<'a, NonBlank<'a>>,
    pub(super) axes: Wanted<'a, Axes<'a>>,
    pub(super) edits: Wanted<'a, Vec<NonBlank<'a>>>,
    pub(super) driver: Option<NonBlank<'a>>,
    pub(super) traits: Vec<Trait>,
    pub(super) touched_files: Vec<&'a str>,
    pub(super) scope: Option<Division<'a>>,
    pub(super) close: Wanted<'a, CloseProposal<'a>>,
}

/// A member that may turn out to be required.
pub(super) enum Wanted<'a, T> {
    Absent(&'static str),
    /// It is there, and its fault has been reported.
    Faulty,
    Given(At<'a, T>),
}

impl<'a, T: Read<'a>> Wanted<'a, T> {
    fn read(object: &mut Object<'a>, key: &'static str) -> Self {
        object
            .optional_member(key)
            .map_or(Self::Absent(key), |node| node.at().map_or(Self::Faulty, Self::Given))
    }

    pub(super) fn given(&self) -> Option<&At<'a, T>> {
        if let Self::Given(value) = self { Some(value) } else { None }
    }

    /// The value, which `parent` must have for the reason `why`.
    pub(super) fn require(&self, parent: Node<'_>, why: &str) -> Option<&At<'a, T>> {
        if let Self::Absent(key) = self {
            let fault =
                Diagnostic::new(codes::MISSING_KEY, format!("the judgement has no `{key}`"));
            parent.report_absent(key, fault.expected(key).help(format!("add `{key}`: {why}")));
        }
        self.given()
    }
}

/// The axes that could be read.
pub(super) struct Axes<'a>(pub(super) Vec<Graded<'a>>);

pub(super) struct Graded<'a> {
    pub(super) axis: GradeAxis,
    pub(super) grade: At<'a, Grade>,
    pub(super) evidence: Evidence<'a>,
}

/// The case for closing.
pub(super) struct CloseProposal<'a> {
    pub(super) reason: &'a str,
    pub(super) criteria: Vec<Statement<'a, ClaimStatus>>,
    pub(super) dismissed: Vec<Dismissal<'a>>,
    /// The pull request that delivers the whole goal.
    pub(super) pull: Option<At<'a, NonZeroU64>>,
    /// Whether the proposal falls with the central claim.
    pub(super) proposal_depends: bool,
}

/// A criterion or an unread entry that asks for no work.
pub(super) struct Dismissal<'a> {
    pub(super) id: At<'a, &'a str>,
    pub(super) reason: &'a str,
}

/// The items of the optional list `key` that can be read.
fn items<'a, T: Read<'a>>(object: &mut Object<'a>, key: &'static str) -> Vec<T> {
    let list = object.optional_value::<List<'a, T>>(key);
    list.into_iter().flat_map(|list| list.items).map(|item| item.value).collect()
}

impl<'a> Judgement<'a> {
    pub(super) fn read(node: Node<'a>) -> Option<Self> {
        node.closed(|object| Self {
            node,
            claims: object.value("claims"),
            concerns: items(object, "concerns"),
            architecture: items(object, "architecture"),
            optimal: Wanted::read(object, "optimal"),
            goal: Wanted::read(object, "goal"),
            consistency: items(object, "consistency"),
            scope: object.optional_value("scope"),
            axes: Wanted::read(object, "axes"),
            driver: object.optional_value("driver"),
            traits: items(object, "traits"),
            touched_files: items(object, "touched_files"),
            edits: Wanted::read(object, "edits"),
            close: Wanted::read(object, "close"),
        })
    }
}

impl<'a> Read<'a> for Axes<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        let graded = |axes: &mut Object<'a>, axis: GradeAxis| {
            axes.closed_member(axis.as_str(), |graded| {
                let (grade, evidence) = (graded.required("grade"), graded.value("evidence"));
                Some(Graded { axis, grade: grade?, evidence: evidence? })
            })?
        };
        node.closed(|axes| Self(GradeAxis::all().filter_map(|axis| graded(axes, axis)).collect()))
    }
}

impl<'a> Read<'a> for CloseProposal<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        node.closed(|close| {
            let reason = close.value::<NonBlank<'_>>("reason");
            let criteria = close.optional_member("criteria").map_or(Some(Vec::new()), |list| {
                list.list(Statement::read_criterion)?.into_whole()
            });
            let dismissed = close.optional_member("dismissed").map_or(Some(Vec::new()), Node::read);
            let pull = close.optional("pull");
            let proposal_depends = close.optional_value("proposal_depends").unwrap_or_default();
            Some(Self {
                reason: reason?.0,
                criteria: criteria?,
                dismissed: dismissed?,
                pull,
                proposal_depends,
            })
        })?
    }
}

impl<'a> Read<'a> for Dismissal<'a> {
    fn read(node: Node<'a>) -> Option<Self> {
        node.closed(|entry| {
            let (id, reason) = (entry.required("id"), entry.value::<NonBlank<'_>>("reason"));
            Some(Self { id: id?, reason: reason?.0 })
        })?
    }
}
