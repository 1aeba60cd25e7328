//! The rules that version 3 adds: ids, assessments, verification and dispositions.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use super::{Finding, PartialFindings};
use crate::artifacts::shared::set_difference;
use crate::findings_format::presentation::{Override, Presentation};
use crate::findings_format::v3::{
    FindingFreshness, FindingId, PriorStatus, ReviewRoute, VerificationSelection, VerificationState,
};
use crate::findings_format::{Critic, FindingSeverity, RouteDisposition};
use crate::git::CommitId;
use crate::json::{At, List, Node, NonBlank, Object};
use crate::text::quoted;
use crate::{Diagnostic, codes};

/// As much as can be read of what version 3 adds to an envelope.
pub(in crate::artifacts) struct Targeted<'a> {
    pub(super) head: Option<At<'a, CommitId>>,
    pub(in crate::artifacts) verification: Option<VerificationState>,
    pub(super) incomplete_routes: Option<u64>,
    pub(super) presentation: Presentation<'a>,
}

/// What version 3 adds to one finding.
struct Assessed<'a> {
    id: Option<&'a str>,
    critic: Option<Critic>,
    /// How far its verification got; `not-required` if it was not selected.
    verification: Option<At<'a, VerificationState>>,
}

impl<'a> Targeted<'a> {
    /// `draft` has what every version has of `envelope`.
    pub(super) fn read(envelope: &mut Object<'a>, draft: &PartialFindings<'a>) -> Self {
        let head = envelope.required::<CommitId>("review_head_sha");
        let lists = [&draft.findings, &draft.carried].into_iter().flatten();
        let lists = Vec::from_iter(lists.map(|list| Assessed::read_all(list, head.as_ref())));
        let all = Vec::from_iter(lists.iter().flat_map(|list| &list.items));
        let by_id = by_id(&lists);
        // Nothing follows from the absence of a finding that may be one which could not be read.
        let is_known =
            |it: &&At<'_, Assessed<'_>>| it.value.id.and(it.value.verification).is_some();
        let known = (draft.whole_lists().is_some() && all.iter().all(is_known)).then_some(&all[..]);

        let verification = envelope.closed_member("verification", |it| verification(it, known));
        let verification = verification.flatten();
        let dispositions = dispositions(envelope, head.as_ref(), &by_id);
        let has_results = !all.is_empty() || dispositions.is_some_and(|count| count > 0);
        let incomplete_routes = routes(envelope, verification, has_results);
        let overrides = Override::read_all(envelope);
        if let Some(overrides) = &overrides {
            check_overrides(overrides, &by_id, known.is_some());
        }
        let presentation = overrides.as_ref().map(Presentation::of).unwrap_or_default();
        Self { head, verification, incomplete_routes, presentation }
    }
}

/// Reports that the value at `node` does not fit the rest of the review.
fn contradiction(node: Node<'_>, problem: impl Display, help: &str) {
    let message = format!("{} {problem}", node.name());
    node.report(Diagnostic::new(codes::REVIEW_EVIDENCE_MISMATCH, message).help(help));
}

fn require<T: Display + PartialEq<E>, E: Display>(claimed: &At<'_, T>, expected: E, what: &str) {
    claimed.must_be(expected, codes::REVIEW_EVIDENCE_MISMATCH, what);
}

fn require_head(claimed: Option<&At<'_, CommitId>>, head: Option<&At<'_, CommitId>>) {
    if let Some((claimed, head)) = claimed.zip(head) {
        require(claimed, &head.value, "the review's head");
    }
}

impl<'a> Assessed<'a> {
    fn read_all(list: &List<'a, Finding<'a>>, head: Option<&At<'a, CommitId>>) -> List<'a, Self> {
        let read = |At { value: finding, node }: &At<'a, Finding<'a>>| {
            Some(At { value: node.open(|object| Self::read(object, finding, head))?, node: *node })
        };
        let items = list.items.iter().filter_map(read).collect();
        let assessed = List { node: list.node, items, is_whole: list.is_whole };
        assessed.forbid_repeats(|it: &Self| it.id);
        assessed
    }

    fn read(
        object: &mut Object<'a>,
        finding: &Finding<'a>,
        head: Option<&At<'a, CommitId>>,
    ) -> Self {
        let id = object.value::<FindingId<'_>>("id").map(|id| id.0);
        object.value::<CommitId>("origin_head_sha");
        check_texts(finding);
        let verification = object.closed_member("assessment", |assessment| {
            check_freshness(assessment, finding, head);
            assessment.value::<NonBlank<'_>>("basis");
            selection(assessment, finding)
        });
        let verification = verification.flatten();
        check_critic(object.node, finding, verification.map(|it| it.value));
        Self { id, critic: finding.critic.flatten(), verification }
    }
}

fn check_texts(finding: &Finding<'_>) {
    let [why, recommendation] =
        [finding.why, finding.recommendation].map(|text| text?.node.read::<NonBlank<'_>>());
    if let (Some(heading), Some(why), Some(recommendation), Some(body)) =
        (finding.heading(), why, recommendation, finding.body)
    {
        let source = "what the severity, the category, `why` and `recommendation` give";
        require(&body, &*heading.body(why.0, recommendation.0), source);
    }
}

fn check_freshness(
    assessment: &mut Object<'_>,
    finding: &Finding<'_>,
    head: Option<&At<'_, CommitId>>,
) {
    let state = assessment.required::<FindingFreshness>("state");
    let assessed_at = assessment.required::<CommitId>("assessed_head_sha");
    let reuse = assessment.required::<Option<CommitId>>("reuse_checked_head_sha");
    let Some(state) = state else { return };
    let is_fresh = state.value == FindingFreshness::Fresh;
    if is_fresh {
        require_head(assessed_at.as_ref(), head);
    } else if finding.severity == Some(FindingSeverity::Blocking) {
        contradiction(state.node, "is `reused`, which only a nit can be", "assess it afresh");
    }
    match (is_fresh, reuse) {
        (true, Some(At { value: Some(_), node })) => {
            contradiction(node, "is set, but the assessment is fresh", "write null here");
        }
        (false, Some(At { value: None, node })) => {
            contradiction(node, "is null, but the assessment is reused", "give the review's head");
        }
        (false, Some(At { value: Some(value), node })) => {
            require_head(Some(&At { value, node }), head);
        }
        (true, Some(At { value: None, .. })) | (_, None) => {}
    }
}

/// The finding's verification, if that fits its selection.
fn selection<'a>(
    assessment: &mut Object<'a>,
    finding: &Finding<'_>,
) -> Option<At<'a, VerificationState>> {
    let selection = assessment.required::<VerificationSelection>("selection");
    let verification = assessment.required::<VerificationState>("verification");
    let (selection, verification) = selection.zip(verification)?;
    let is_selected = selection.value != VerificationSelection::None;
    if is_selected && finding.severity == Some(FindingSeverity::Nit) {
        contradiction(selection.node, "selects a nit", "select only blocking findings");
        return None;
    }
    if is_selected == (verification.value == VerificationState::NotRequired) {
        let problem =
            format!("is `{}`, but the selection is `{}`", verification.value, selection.value);
        let help = "write `not-required` exactly when the selection is `none`";
        contradiction(verification.node, problem, help);
        return None;
    }
    Some(verification)
}

fn check_critic(entry: Node<'_>, finding: &Finding<'_>, verification: Option<VerificationState>) {
    // Without a value, it has a fault that every version reports.
    let Some(critic) = finding.critic else { return };
    let help = "give a verdict exactly when its verification is `completed`, and otherwise null";
    match (entry.get("critic"), verification) {
        (None, _) => contradiction(entry, "has no `critic`", help),
        (Some(node), Some(state))
            if critic.is_some() != (state == VerificationState::Completed) =>
        {
            contradiction(
                node,
                format_args!("does not fit a verification that is `{state}`"),
                help,
            );
        }
        _ => {}
    }
}

type ById<'l, 'a> = HashMap<&'a str, &'l At<'a, Assessed<'a>>>;

/// Each finding under its id. Reports a carried one that differs from the finding with its id.
fn by_id<'l, 'a>(lists: &'l [List<'a, Assessed<'a>>]) -> ById<'l, 'a> {
    let mut by_id = ById::new();
    for list in lists {
        let named = list.items.iter().filter_map(|finding| Some((finding.value.id?, finding)));
        for (id, finding) in named.clone() {
            if by_id.get(id).is_some_and(|first| first.node.identity() != finding.node.identity()) {
                let problem = format!("differs from the finding that has its id, {}", quoted(id));
                contradiction(finding.node, problem, "make the two equal, or keep one");
            }
        }
        by_id.extend(named);
    }
    by_id
}

/// The state of the review's verification. `findings` are those of both lists, if all are known.
fn verification(
    object: &mut Object<'_>,
    findings: Option<&[&At<'_, Assessed<'_>>]>,
) -> Option<VerificationState> {
    let state = object.required::<VerificationState>("state");
    object.value::<NonBlank<'_>>("reason");
    let ids = object.value::<List<'_, FindingId<'_>>>("selected_ids").map(|it| it.map(|id| id.0));
    ids.iter().for_each(|ids| ids.forbid_repeats(Some));
    let Some(findings) = findings else { return state.map(|state| state.value) };

    let selected = findings.iter().filter_map(|it| it.value.id.zip(it.value.verification));
    let selected = selected.filter(|(_, it)| it.value != VerificationState::NotRequired);
    let selected_ids: BTreeSet<_> = selected.clone().map(|(id, _)| id).collect();
    if let Some(ids) = &ids
        && let Some(difference) =
            set_difference(ids.values().copied(), selected_ids.iter().copied(), !ids.is_whole)
    {
        let problem = format!("is not the ids of the selected findings: {difference}");
        contradiction(ids.node, problem, "list each finding whose selection is not `none`");
    }

    let state = state?;
    if selected_ids.is_empty() {
        require(&state, VerificationState::NotRequired, "that of a review which selects nothing");
    } else if state.value == VerificationState::NotRequired {
        let help = "write `completed` or `incomplete`";
        contradiction(state.node, "is `not-required`, but findings are selected", help);
    } else {
        selected.for_each(|(_, own)| require(&own, state.value, "the state of the whole review"));
    }
    Some(state.value)
}

/// How many there are.
fn dispositions(
    envelope: &mut Object<'_>,
    head: Option<&At<'_, CommitId>>,
    open: &ById<'_, '_>,
) -> Option<usize> {
    let list = envelope.member("prior_dispositions")?.list(|entry| {
        entry.closed(|object| {
            let id = object.required::<FindingId<'_>>("id");
            object.value::<CommitId>("origin_head_sha");
            object.value::<PriorStatus>("status");
            require_head(object.required("assessed_head_sha").as_ref(), head);
            object.value::<NonBlank<'_>>("reason");
            id.map(|id| id.map(|id| id.0))
        })?
    })?;
    list.forbid_repeats(|id| Some(id.value));
    for id in list.values().filter(|id| open.contains_key(id.value)) {
        contradiction(id.node, "is that of an open finding", "settle it, or list it, not both");
    }
    Some(list.node.children().count())
}

/// How many did not finish. `has_results` says that the review lists or settles any finding.
fn routes(
    envelope: &mut Object<'_>,
    verification: Option<VerificationState>,
    has_results: bool,
) -> Option<u64> {
    let list = envelope.member("incomplete_review_routes")?.list(|entry| {
        entry.closed(|object| {
            let route = object.value::<ReviewRoute>("route");
            object.value::<RouteDisposition>("disposition");
            route.map(ReviewRoute::renamed)
        })?
    })?;
    list.forbid_repeats(Some);
    let lists = |route| list.values().any(|listed| *listed == route);
    if let Some(state) = verification
        && list.is_whole
        && lists(ReviewRoute::TargetedVerification) != (state == VerificationState::Incomplete)
    {
        let help = "list `targeted-verification` exactly when the verification is `incomplete`";
        contradiction(
            list.node,
            format_args!("does not fit a verification that is `{state}`"),
            help,
        );
    }
    if has_results && lists(ReviewRoute::IndependentReview) {
        let problem = "says that the reviewer did not finish, beside findings or dispositions";
        contradiction(list.node, problem, "leave those out, or review again");
    }
    Some(list.node.children().count() as u64)
}

fn check_overrides(overrides: &List<'_, Override<'_>>, findings: &ById<'_, '_>, are_all: bool) {
    overrides.forbid_repeats(|it| Some(it.id.value));
    for Override { id, .. } in overrides.values() {
        let problem = match findings.get(id.value) {
            None if are_all => "is that of no finding",
            Some(it) if it.value.critic == Some(Critic::Invalid) => "is that of a refuted finding",
            _ => continue,
        };
        contradiction(id.node, problem, "remove this override");
    }
}
