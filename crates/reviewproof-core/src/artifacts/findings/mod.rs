//! Findings: their shape, and what they count for.

mod check_record;
pub(super) mod places;
mod targeted;

use std::borrow::Cow;
use std::collections::HashSet;
use std::num::NonZeroU64;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::{self, unfit};
use crate::faults::Faults;
use crate::findings_format::presentation::{Heading, Shown};
use crate::findings_format::{
    AnchorKind, Critic, FindingCategory, FindingSeverity, FindingsSchema, ResolvedFinding,
    RouteDisposition, TopicalRoute, resolved,
};
use crate::git::{CommitId, RepoPath};
use crate::json::{At, Json, List, Node, Object};
use crate::pass::{Evidence, Soundness};
use crate::text::counted;
use crate::{Diagnostic, Document, Report, Result, Warnings, citation, codes};
use targeted::Targeted;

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
    /// Parts of the review that did not finish; null for version 1.
    pub incomplete_topical_count: Option<u64>,
}

/// Checks the shape of a findings envelope, of any version unless `schema` pins one.
pub fn validate_findings(
    findings: &Document,
    schema: Option<FindingsSchema>,
) -> Result<Report<FindingCounts>> {
    Faults::collect(Warnings::Report, |faults| {
        let json = Json::exactly(findings.open(INPUT, faults))?;
        Ok(PartialFindings::read(json.as_ref(), schema).counts())
    })
}

/// As much of an envelope as can be read.
#[derive(Default)]
pub(super) struct PartialFindings<'a> {
    root: Option<Node<'a>>,
    pub(super) schema: Option<At<'a, FindingsSchema>>,
    pub(super) findings: Option<List<'a, Finding<'a>>>,
    pub(super) carried: Option<List<'a, Finding<'a>>>,
    incomplete_routes: Option<u64>,
    /// What version 3 adds.
    pub(super) targeted: Option<Targeted<'a>>,
    /// The check that it was made from.
    pub(super) check: Option<check_record::PartialCheckRecord<'a>>,
}

pub(super) struct Finding<'a> {
    pub(super) path: Option<At<'a, RepoPath<'a>>>,
    pub(super) line: Option<At<'a, NonZeroU64>>,
    /// The outer `None` is a start that could not be read.
    pub(super) start_line: Option<Option<At<'a, NonZeroU64>>>,
    pub(super) anchor: Option<AnchorKind>,
    pub(super) body: Option<At<'a, &'a str>>,
    why: Option<At<'a, &'a str>>,
    recommendation: Option<At<'a, &'a str>>,
    /// Whatever a critic made of it.
    pub(super) severity: Option<FindingSeverity>,
    category: Option<FindingCategory>,
    /// The outer `None` is a verdict that could not be read.
    critic: Option<Option<Critic>>,
}

/// A finding as its readers see it.
pub(super) struct Posted<'a> {
    pub(super) body: Cow<'a, str>,
    pub(super) severity: Option<FindingSeverity>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Weight {
    Blocker,
    Nit,
    Refuted,
}

impl<'a> PartialFindings<'a> {
    pub(super) fn read(json: Option<&'a Json<'a>>, pinned: Option<FindingsSchema>) -> Self {
        let read = |object: &mut Object<'a>| {
            let schema = object.required::<FindingsSchema>("schema");
            if let Some((schema, pinned)) = schema.zip(pinned) {
                schema.must_be(pinned, codes::INVALID_VALUE, "the version that the caller pinned");
            }
            let version = schema.map(|schema| schema.value);
            let mut list = |key| object.member(key)?.list(|finding| finding.open(Finding::read));
            let (findings, carried) = (list("findings"), list("carry_forward"));
            let incomplete_routes = incomplete_routes(object, version);
            let mut draft = Self {
                root: Some(object.node),
                schema,
                findings,
                carried,
                incomplete_routes,
                targeted: None,
                check: object
                    .optional_member(check_record::KEY)
                    .and_then(check_record::PartialCheckRecord::read),
            };
            if version == Some(FindingsSchema::V3) {
                let targeted = Targeted::read(object, &draft);
                (draft.incomplete_routes, draft.targeted) =
                    (targeted.incomplete_routes, Some(targeted));
            }
            draft
        };
        json.and_then(Json::root_object).and_then(|root| root.open(read)).unwrap_or_default()
    }

    /// Every resolution of a valid envelope. `report` gets each entry that is none, and its fault.
    pub(super) fn resolutions(
        &self,
        report: impl Fn(Node<'a>, Diagnostic),
    ) -> Vec<At<'a, ResolvedFinding>> {
        let list = |key| self.root?.get(key);
        let dispositions = self.targeted.as_ref().and(list("prior_dispositions"));
        [list("resolved"), dispositions]
            .into_iter()
            .flatten()
            .flat_map(|it| resolved::read(it, &report))
            .collect()
    }

    /// [`read`](Self::read), for the findings of the commit `head`.
    pub(super) fn read_for(
        head: &CommitId,
        json: Option<&'a Json<'a>>,
        pinned: Option<FindingsSchema>,
    ) -> Self {
        let draft = Self::read(json, pinned);
        shared::check_head(draft.targeted.as_ref().and_then(|it| it.head.as_ref()), head);
        shared::check_head(draft.check.as_ref().and_then(|it| it.head.as_ref()), head);
        draft
    }

    /// What the check that it was made from found of the review. Any other envelope is read whole, and
    /// names no range but the caller's.
    pub(super) fn recorded_soundness(&self) -> Soundness {
        Soundness::of(self.check.as_ref().map_or(&[], |check| &check.gaps))
    }

    /// That, and whether every part of the review finished.
    pub(super) fn soundness(&self) -> Soundness {
        let unfinished = self.incomplete_routes.filter(|count| *count > 0).map(|count| {
            let message =
                format!("the review is blocked by {}", counted(count as usize, "unfinished route"));
            Diagnostic::new(codes::GATE_BLOCKING, message).help("run the review again, to its end")
        });
        Soundness { finished: Evidence::unless(unfinished), ..self.recorded_soundness() }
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

    /// How `finding` is posted, if that can be read. Before version 3, that is as it is stored.
    pub(super) fn posted(&self, finding: &At<'a, Finding<'a>>) -> Option<Option<Posted<'a>>> {
        let At { value: stored, node } = finding;
        let Some(Targeted { presentation, .. }) = &self.targeted else {
            return Some(Some(Posted {
                body: stored.body?.value.into(),
                severity: stored.severity,
            }));
        };
        let id = node.get("id")?.as_str()?;
        Some(match presentation.shown(id, stored.heading()?, stored.critic?) {
            Shown::Under(heading) => Some(Posted {
                body: heading.body(stored.why?.value, stored.recommendation?.value).into(),
                severity: Some(heading.severity),
            }),
            Shown::Dropped | Shown::Refuted => None,
        })
    }

    pub(super) fn counts(&self) -> Option<FindingCounts> {
        let [_, carried] = self.whole_lists()?;
        let incomplete_topical_count = match self.schema?.value {
            FindingsSchema::V1 => None,
            FindingsSchema::V2 | FindingsSchema::V3 => Some(self.incomplete_routes?),
        };
        let carry_forward_count = carried
            .iter()
            .filter(|finding| finding.value.weight() != Some(Weight::Refuted))
            .count() as u64;
        let mut counts = FindingCounts {
            blocker_count: 0,
            nit_count: 0,
            carry_forward_count,
            incomplete_topical_count,
        };
        for finding in self.distinct() {
            match finding.value.weight()? {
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
    if schema.is_some_and(|schema| schema != FindingsSchema::V2) && count > 0 {
        return unfit(
            node,
            counted(count, "route"),
            "an empty list",
            "only version 2 has topical routes",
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
        let category = object.value("category");
        let critic = read_critic(object, severity);
        let anchor = object.value("anchor");
        let [why, recommendation, body] =
            ["why", "recommendation", "body"].map(|it| object.required(it));
        Self {
            path,
            line,
            start_line,
            anchor,
            body,
            why,
            recommendation,
            severity,
            category,
            critic,
        }
    }

    pub(super) fn is_inline(&self) -> bool {
        matches!(self.anchor, Some(AnchorKind::Natural | AnchorKind::MissingFile))
    }

    fn heading(&self) -> Option<Heading> {
        Some(Heading { severity: self.severity?, category: self.category? })
    }

    pub(super) fn weight(&self) -> Option<Weight> {
        Some(match (self.severity?, self.critic?) {
            (FindingSeverity::Nit, _) | (_, Some(Critic::Downgrade)) => Weight::Nit,
            (_, Some(Critic::Invalid)) => Weight::Refuted,
            (_, Some(Critic::Valid) | None) => Weight::Blocker,
        })
    }
}

fn read_critic(
    finding: &mut Object<'_>,
    severity: Option<FindingSeverity>,
) -> Option<Option<Critic>> {
    if severity != Some(FindingSeverity::Nit) {
        return finding.optional_member("critic").map_or(Some(None), Node::read);
    }
    let critic = finding.required::<Option<Critic>>("critic")?;
    critic
        .value
        .map_or(Some(None), |verdict| unfit(critic.node, verdict, "null", "a nit has no critic"))
}
