//! Findings: their shape, and what they count for.

pub(super) mod format;
pub(super) mod places;
pub(super) mod resolved;

use std::collections::HashSet;
use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::unfit;
use crate::faults::Faults;
use crate::git::RepoPath;
use crate::json::{At, Json, List, Node, Object};
use crate::text::counted;
use crate::{Document, Report, Result, Warnings, citation, codes};
use format::{
    AnchorKind, Critic, FindingCategory, FindingSeverity, FindingsSchema, RouteDisposition,
    TopicalRoute,
};

pub(super) const INPUT: &str = "findings";

/// What findings count for in an approval summary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FindingCounts {
    /// Distinct blocking findings, carried ones too, that a critic has not refuted or downgraded.
    pub blocker_count: u64,
    /// Distinct nits and downgraded findings, carried ones too.
    pub nit_count: u64,
    /// Carried findings that a critic has not refuted, repeats included.
    pub carry_forward_count: u64,
    /// Topical reviews that did not finish; null for version 1.
    pub incomplete_topical_count: Option<u64>,
}

/// Checks the shape of a findings envelope, of either version unless `schema` pins one.
pub fn validate_findings(
    findings: &Document,
    schema: Option<FindingsSchema>,
) -> Result<Report<FindingCounts>> {
    Faults::collect(Warnings::Report, |faults| {
        let json = Json::strict(findings.open(INPUT, faults))?;
        Ok(Draft::read(json.as_ref(), schema).counts())
    })
}

/// As much of an envelope as can be read.
#[derive(Default)]
pub(super) struct Draft<'a> {
    pub(super) schema: Option<FindingsSchema>,
    pub(super) findings: Option<List<'a, Finding<'a>>>,
    pub(super) carried: Option<List<'a, Finding<'a>>>,
    incomplete_routes: Option<u64>,
}

pub(super) struct Finding<'a> {
    pub(super) path: Option<At<'a, RepoPath<'a>>>,
    pub(super) line: Option<At<'a, NonZeroU64>>,
    /// The outer `None` is a start that could not be read.
    pub(super) start_line: Option<Option<At<'a, NonZeroU64>>>,
    pub(super) anchor: Option<AnchorKind>,
    pub(super) body: Option<At<'a, &'a str>>,
    /// Its severity, whatever a critic made of it.
    pub(super) is_blocking: bool,
    weight: Option<Weight>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Weight {
    Blocker,
    Nit,
    Refuted,
}

impl<'a> Draft<'a> {
    pub(super) fn read(json: Option<&'a Json<'a>>, pinned: Option<FindingsSchema>) -> Self {
        let read = |object: &mut Object<'a>| {
            let schema = object.required::<FindingsSchema>("schema");
            if let Some((schema, pinned)) = schema.zip(pinned) {
                schema.must_be(pinned, codes::INVALID_VALUE, "the version that the caller pinned");
            }
            let schema = schema.map(|schema| schema.value);
            let mut list = |key| object.member(key)?.list(|finding| finding.open(Finding::read));
            let (findings, carried) = (list("findings"), list("carry_forward"));
            Self { schema, findings, carried, incomplete_routes: incomplete_routes(object, schema) }
        };
        json.and_then(Json::root_object).and_then(|root| root.open(read)).unwrap_or_default()
    }

    /// Both lists, if every item is an object.
    pub(super) fn whole_lists(&self) -> Option<[&[At<'a, Finding<'a>>]; 2]> {
        let (findings, carried) = (self.findings.as_ref()?, self.carried.as_ref()?);
        (findings.is_whole && carried.is_whole).then_some([&findings.items, &carried.items])
    }

    /// The entries of both lists, those that are equal as JSON once.
    fn distinct(&self) -> impl Iterator<Item = &At<'a, Finding<'a>>> {
        let mut seen = HashSet::new();
        let all = self.whole_lists().into_iter().flatten().flatten();
        all.filter(move |finding| seen.insert(finding.node.identity()))
    }

    pub(super) fn blockers(&self) -> impl Iterator<Item = &At<'a, Finding<'a>>> {
        self.distinct().filter(|finding| finding.value.weight == Some(Weight::Blocker))
    }

    pub(super) fn counts(&self) -> Option<FindingCounts> {
        let [_, carried] = self.whole_lists()?;
        let incomplete_topical_count = match self.schema? {
            FindingsSchema::V1 => None,
            FindingsSchema::V2 => Some(self.incomplete_routes?),
        };
        let carry_forward_count =
            carried.iter().filter(|finding| finding.value.weight != Some(Weight::Refuted)).count()
                as u64;
        let mut counts = FindingCounts {
            blocker_count: 0,
            nit_count: 0,
            carry_forward_count,
            incomplete_topical_count,
        };
        for finding in self.distinct() {
            match finding.value.weight? {
                Weight::Blocker => counts.blocker_count += 1,
                Weight::Nit => counts.nit_count += 1,
                Weight::Refuted => {}
            }
        }
        Some(counts)
    }
}

fn incomplete_routes(envelope: &mut Object<'_>, schema: Option<FindingsSchema>) -> Option<u64> {
    const KEY: &str = "incomplete_topical_routes";

    let node = if schema == Some(FindingsSchema::V2) {
        envelope.member(KEY)
    } else {
        envelope.optional_member(KEY)
    }?;
    let read_route = |route: Node<'_>| {
        route.closed(|object| {
            (object.value::<TopicalRoute>("route"), object.value::<RouteDisposition>("disposition"))
                .0
        })
    };
    let routes = node.list(read_route)?;
    routes.forbid_repeats(|route| *route);
    let count = node.children().count();
    if schema == Some(FindingsSchema::V1) && count > 0 {
        return unfit(
            node,
            counted(count, "route"),
            "an empty list",
            "only version 2 has incomplete routes",
        );
    }
    Some(count as u64)
}

impl<'a> Finding<'a> {
    fn read(object: &mut Object<'a>) -> Self {
        let path = object.required("path");
        let line = object.required::<NonZeroU64>("line");
        let start = object.optional_member("start_line").filter(|start| !start.is_null());
        let mut start_line = start.map_or(Some(None), |start| start.at::<NonZeroU64>().map(Some));
        if let Some((start, line)) =
            start_line.flatten().zip(line).filter(|(start, line)| start.value > line.value)
        {
            start.node.report(citation::inverted(start.value, line.value.get()));
            start_line = None;
        }
        let severity = object.value("severity");
        object.value::<FindingCategory>("category");
        let weight = Weight::read(object, severity);
        let anchor = object.value("anchor");
        object.value::<&str>("why");
        object.value::<&str>("recommendation");
        let is_blocking = severity == Some(FindingSeverity::Blocking);
        Self { path, line, start_line, anchor, body: object.required("body"), is_blocking, weight }
    }

    pub(super) fn is_inline(&self) -> bool {
        matches!(self.anchor, Some(AnchorKind::Natural | AnchorKind::MissingFile))
    }
}

impl Weight {
    fn read(finding: &mut Object<'_>, severity: Option<FindingSeverity>) -> Option<Self> {
        let is_nit = severity == Some(FindingSeverity::Nit);
        let node = if is_nit {
            Some(finding.member("critic")?)
        } else {
            finding.optional_member("critic")
        };
        let critic = node.map_or(Some(None), Node::read::<Option<Critic>>)?;
        match (severity?, critic) {
            (FindingSeverity::Nit, Some(critic)) => {
                unfit(node?, critic, "null", "a nit has no critic")
            }
            (FindingSeverity::Nit, None) | (_, Some(Critic::Downgrade)) => Some(Self::Nit),
            (_, Some(Critic::Invalid)) => Some(Self::Refuted),
            (_, Some(Critic::Valid) | None) => Some(Self::Blocker),
        }
    }
}
