//! The review that findings give, and the check that an approved payload is that review.

use std::collections::HashSet;
use std::num::NonZeroU64;

use memchr::memmem;

use super::findings::{Finding, Posted};
use super::{ArtifactKind, ValidateScopeDecisionRequest, anchors, findings};
use crate::artifacts::findings::PartialFindings;
use crate::faults::Faults;
use crate::findings_format::{AnchorKind, FindingSeverity, FindingsSchema};
use crate::forge::github::review::{ReviewComment, ReviewEvent, ReviewPayload, Side};
use crate::git::CommitId;
use crate::json::{At, Json, Node, Object};
use crate::markdown::contain::{self, Keep};
use crate::secrets::{self, MASK};
use crate::text::{brief, counted};
use crate::{Diagnostic, Document, Host, Input, Report, Result, Warnings, codes};

const OUT_OF_DIFF_HEADING: &str = "## Out-of-diff Findings";
const MISSING_FILE_NOTE: &str = "Missing-file finding (no natural anchor — see body):\n\n";
const SOURCE: &str = "what the findings, the body and the event give";

request! {
    /// Checks a pull request's scope and anchors, and that an approved payload is the review that the
    /// findings give.
    pub struct CompareApprovedPayloadRequest {
        /// The scope decision, and what it is held to.
        pub scope: ValidateScopeDecisionRequest,
        /// The findings.
        pub findings: Input,
        /// The review's text.
        pub review_body: Input,
        /// What the review does.
        pub review_event: ReviewEvent,
        /// The payload that was approved.
        pub review_payload: Input,
    } optional {
        /// The one version that the findings may have. The default is any.
        pub findings_schema: Option<FindingsSchema>,
        /// What to do about a review that GitHub would refuse.
        pub warnings: Warnings,
    }
}

/// Runs `compare-approved-payload`. It makes the review again, and `review_payload` must be equal to
/// that as JSON. The result is the payload to post.
pub fn compare_approved_payload(
    request: &CompareApprovedPayloadRequest,
    host: &dyn Host,
) -> Result<Report<ReviewPayload>> {
    let CompareApprovedPayloadRequest { scope, findings, findings_schema, .. } = request;
    Faults::collect(request.warnings, |faults| {
        anchors::with_anchored(
            host,
            faults,
            scope,
            findings,
            *findings_schema,
            |file, findings, _| {
                let body = ArtifactKind::ReviewBody.read(host, &request.review_body)?;
                let approved = ArtifactKind::ReviewPayload.read(host, &request.review_payload)?;
                let expected =
                    review(faults, &scope.head_sha, request.review_event, &body, (file, findings))?;
                // `derive` masks secrets, and the validator that this replaces does not.
                let is_masked =
                    approved.bytes().is_some_and(|it| memmem::find(it, MASK.as_bytes()).is_some());
                let expected = if is_masked { expected.map(without_secrets) } else { expected };
                let json = Json::exactly(approved.open("review_payload", faults))?;
                if let Some((root, expected)) =
                    json.as_ref().and_then(Json::root_object).zip(expected.as_ref())
                {
                    root.closed(|object| compare(object, expected));
                }
                Ok(expected)
            },
        )
    })
}

/// The payload, if `body` and all that it needs of the `findings` of `file` can be read. Warns of
/// each body that GitHub would refuse.
pub(super) fn review(
    faults: &Faults,
    head: &CommitId,
    event: ReviewEvent,
    body: &Document,
    (file, findings): (&Document, &PartialFindings<'_>),
) -> Result<Option<ReviewPayload>> {
    let source = body.open("review_body", faults);
    let (body, posts) = (source.exact_text()?, Posts::of(findings));
    if event == ReviewEvent::Approve
        && let Some(obstacle) = posts.as_ref().and_then(|it| it.obstacle_to_approval(findings))
    {
        let message = format!("the review cannot approve: {obstacle}");
        let fault = Diagnostic::new(codes::CANNOT_APPROVE, message);
        let help = "make the event `COMMENT` or `REQUEST_CHANGES`";
        file.open(findings::INPUT, faults).report(fault.help(help));
    }
    let payload = body.zip(posts).and_then(|(body, posts)| posts.payload(head, event, body));
    payload.iter().filter_map(ReviewPayload::body_refusal).for_each(|fault| source.report(fault));
    Ok(payload)
}

/// `payload` with a mask for each secret. A suggestion that has one becomes plain code.
pub(super) fn without_secrets(mut payload: ReviewPayload) -> ReviewPayload {
    for body in payload.comments.iter_mut().map(|it| &mut it.body).chain([&mut payload.body]) {
        let Some(masked) = secrets::masked_with(body, &[]) else { continue };
        let keeps_suggestions = contain::suggestions(&masked) == contain::suggestions(body);
        let plain = Keep { suggestion: None, html: true };
        *body = if keeps_suggestions { masked } else { contain::markdown(&masked, plain) };
    }
    payload
}

/// The findings that are posted, in order.
#[derive(Default)]
struct Posts<'d, 'a> {
    inline: Vec<(&'d Finding<'a>, Posted<'a>)>,
    out_of_diff: Vec<Posted<'a>>,
}

impl<'d, 'a> Posts<'d, 'a> {
    fn of(draft: &'d PartialFindings<'a>) -> Option<Self> {
        let [findings, carried] = draft.whole_lists()?;
        let (mut posts, mut seen) = (Self::default(), HashSet::new());
        for finding in findings.iter().filter(|finding| finding.value.is_inline()) {
            posts.inline.extend(draft.posted(finding)?.map(|posted| (&finding.value, posted)));
        }
        for finding in findings.iter().chain(carried) {
            // Only version 3 knows an entry of both lists for one finding.
            if finding.value.anchor? == AnchorKind::OutOfDiff
                && (draft.targeted.is_none() || seen.insert(finding.node.identity()))
            {
                posts.out_of_diff.extend(draft.posted(finding)?);
            }
        }
        Some(posts)
    }

    fn obstacle_to_approval(&self, draft: &PartialFindings<'_>) -> Option<&'static str> {
        if !draft.recorded_soundness().is_shown() {
            return Some("its check shows that it is not a whole review of this change");
        }
        // The earlier versions leave the event to the caller.
        let counts = draft.targeted.as_ref().and(draft.counts())?;
        let mut posted = self.inline.iter().map(|(_, posted)| posted).chain(&self.out_of_diff);
        let shows_a_blocker = posted.any(|it| it.severity == Some(FindingSeverity::Blocking));
        let obstacles = [
            (counts.incomplete_topical_count > Some(0), "a part of it did not finish"),
            (counts.blocker_count > 0, "it has a blocker, which counts even if it is not posted"),
            (shows_a_blocker, "it posts a finding as `Blocking`"),
        ];
        obstacles.into_iter().find(|(holds, _)| *holds).map(|(_, obstacle)| obstacle)
    }

    fn payload(&self, head: &CommitId, event: ReviewEvent, body: &str) -> Option<ReviewPayload> {
        let opening = Some(body.trim_end_matches('\n')).filter(|body| !body.is_empty());
        let heading = (!self.out_of_diff.is_empty()).then_some(OUT_OF_DIFF_HEADING);
        let out_of_diff = self.out_of_diff.iter().map(|posted| &*posted.body);
        let body =
            Vec::from_iter(opening.into_iter().chain(heading).chain(out_of_diff)).join("\n\n");

        let comments = self.inline.iter().map(|(finding, posted)| {
            let (stored, start_line) =
                (finding.body?, finding.start_line?.map(|start| start.value));
            let note = if finding.anchor == Some(AnchorKind::MissingFile) {
                MISSING_FILE_NOTE
            } else {
                ""
            };
            let comment = ReviewComment {
                path: finding.path?.value.0.to_owned(),
                line: finding.line?.value,
                side: Side::Right,
                body: [note, &posted.body].concat(),
                start_line,
                start_side: start_line.map(|_| Side::Right),
            };
            comment.body_refusal().into_iter().for_each(|fault| stored.node.report(fault));
            Some(comment)
        });
        let comments = comments.collect::<Option<_>>()?;
        Some(ReviewPayload { commit_id: head.clone(), event, body, comments })
    }
}

fn compare(payload: &mut Object<'_>, expected: &ReviewPayload) {
    same_text(payload, "commit_id", expected.commit_id.as_str());
    same_text(payload, "event", expected.event.as_str());
    same_text(payload, "body", &expected.body);
    let Some(comments) = payload.member("comments").and_then(|comments| comments.list(Some)) else {
        return;
    };
    if comments.items.len() != expected.comments.len() {
        // Every comment after a missing one would differ too.
        let fault = Diagnostic::new(
            codes::PAYLOAD_MISMATCH,
            "there is not one comment for each inline finding",
        );
        let fault = fault
            .expected(counted(expected.comments.len(), "comment"))
            .actual(counted(comments.items.len(), "comment"));
        return comments.node.report(fault.help("derive the payload again, and have it approved"));
    }
    comments
        .values()
        .zip(&expected.comments)
        .for_each(|(comment, expected)| compare_comment(*comment, expected));
}

fn compare_comment(comment: Node<'_>, expected: &ReviewComment) {
    let same_line = |object: &mut Object<'_>, key, line: NonZeroU64| {
        object
            .required::<NonZeroU64>(key)
            .map(|claimed| claimed.must_be(line, codes::PAYLOAD_MISMATCH, SOURCE))
    };
    comment.closed(|object| {
        same_text(object, "path", &expected.path);
        same_line(object, "line", expected.line);
        same_text(object, "side", expected.side.as_str());
        same_text(object, "body", &expected.body);
        if let Some((line, side)) = expected.start_line.zip(expected.start_side) {
            same_line(object, "start_line", line);
            same_text(object, "start_side", side.as_str());
        }
    });
}

/// Long texts are shown from just before where they part.
fn same_text(object: &mut Object<'_>, key: &'static str, expected: &str) {
    const LEAD_BYTES: usize = 60;

    let Some(At { value: actual, node }) =
        object.required::<&str>(key).filter(|claimed| claimed.value != expected)
    else {
        return;
    };
    let shared =
        actual.bytes().zip(expected.bytes()).take_while(|(one, other)| one == other).count();
    let start = expected.floor_char_boundary(shared.saturating_sub(LEAD_BYTES));
    let tail =
        |text: &str| format!("{}{}", if start > 0 { "…" } else { "" }, brief(&text[start..]));
    let fault = Diagnostic::new(codes::PAYLOAD_MISMATCH, format!("`{key}` is not {SOURCE}"));
    node.report(
        fault
            .expected(tail(expected))
            .actual(tail(actual))
            .help("derive the payload again, and have it approved"),
    );
}
