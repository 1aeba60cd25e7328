//! The review that findings give, and the check that an approved payload is that review.

use std::num::NonZeroU64;

use super::findings::format::{AnchorKind, FindingsSchema};
use super::scope::ScopeInputs;
use super::{anchors, findings};
use crate::faults::Faults;
use crate::forge::github::review::{ReviewComment, ReviewEvent, ReviewPayload, Side};
use crate::git::{CommitId, GitFacts};
use crate::json::{At, Json, Node, Object};
use crate::text::{brief, counted};
use crate::{Diagnostic, Document, Report, Result, Warnings, codes};

const OUT_OF_DIFF_HEADING: &str = "## Out-of-diff Findings";
const MISSING_FILE_NOTE: &str = "Missing-file finding (no natural anchor — see body):\n\n";
const SOURCE: &str = "what the findings, the body and the event give";

/// What a review is made from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ReviewDraft<'a> {
    /// The findings envelope.
    pub findings: &'a Document,
    /// The one version that the findings may have; at first, either.
    pub findings_schema: Option<FindingsSchema>,
    /// The review's text.
    pub body: &'a Document,
    /// What the review does.
    pub event: ReviewEvent,
}

impl<'a> ReviewDraft<'a> {
    /// A review of `findings` with the text `body`.
    pub fn new(findings: &'a Document, body: &'a Document, event: ReviewEvent) -> Self {
        Self { findings, findings_schema: None, body, event }
    }

    /// The payload, if the body and all that it needs of the findings can be read. Warns of each
    /// body that GitHub would refuse.
    pub(super) fn payload(
        &self,
        faults: &Faults,
        head: &CommitId,
        findings: &findings::Draft<'_>,
    ) -> Result<Option<ReviewPayload>> {
        let source = self.body.open("review_body", faults);
        let payload =
            source.exact_text()?.and_then(|body| assemble(head, self.event, body, findings));
        payload
            .iter()
            .filter_map(ReviewPayload::body_refusal)
            .for_each(|fault| source.report(fault));
        Ok(payload)
    }
}

/// Checks the scope and the anchors, makes the review again from `review`, and checks that
/// `approved` is equal to it as JSON. The result is the payload to post.
pub fn compare_approved_payload(
    git: &dyn GitFacts,
    scope: &ScopeInputs<'_>,
    review: &ReviewDraft<'_>,
    approved: &Document,
    warnings: Warnings,
) -> Result<Report<ReviewPayload>> {
    Faults::collect(warnings, |faults| {
        anchors::with_anchored(
            git,
            faults,
            scope,
            review.findings,
            review.findings_schema,
            |findings, _| {
                let expected = review.payload(faults, scope.head, findings)?;
                let json = Json::strict(approved.open("review_payload", faults))?;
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

fn assemble(
    head: &CommitId,
    event: ReviewEvent,
    body: &str,
    draft: &findings::Draft<'_>,
) -> Option<ReviewPayload> {
    let [findings, carried] = draft.whole_lists()?;
    let mut out_of_diff = Vec::new();
    for finding in findings.iter().chain(carried).map(|finding| &finding.value) {
        if finding.anchor? == AnchorKind::OutOfDiff {
            out_of_diff.push(finding.body?.value);
        }
    }
    let opening = Some(body.trim_end_matches('\n')).filter(|body| !body.is_empty());
    let heading = (!out_of_diff.is_empty()).then_some(OUT_OF_DIFF_HEADING);
    let body =
        opening.into_iter().chain(heading).chain(out_of_diff).collect::<Vec<_>>().join("\n\n");

    let inline =
        findings.iter().map(|finding| &finding.value).filter(|finding| finding.is_inline());
    let comments = inline.map(|finding| {
        let (text, start_line) = (finding.body?, finding.start_line?.map(|start| start.value));
        let note =
            if finding.anchor == Some(AnchorKind::MissingFile) { MISSING_FILE_NOTE } else { "" };
        let comment = ReviewComment {
            path: finding.path?.value.0.to_owned(),
            line: finding.line?.value,
            side: Side::Right,
            body: [note, text.value].concat(),
            start_line,
            start_side: start_line.map(|_| Side::Right),
        };
        comment.body_refusal().into_iter().for_each(|fault| text.node.report(fault));
        Some(comment)
    });
    Some(ReviewPayload {
        commit_id: head.clone(),
        event,
        body,
        comments: comments.collect::<Option<_>>()?,
    })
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
