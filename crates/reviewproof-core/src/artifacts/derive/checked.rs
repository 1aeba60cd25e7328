//! A findings envelope from the report of `check`.

use std::num::NonZeroU64;

use crate::artifacts::findings::INPUT;
use crate::faults::Faults;
use crate::findings::{Adjustment, Anchor, CheckResult, Decision, Level};
use crate::findings_format::{
    AnchorKind, CheckRecord, DroppedFinding, FindingCategory, FindingSeverity, FindingsEnvelope,
    ReviewFinding, resolved,
};
use crate::git::{CommitId, Side};
use crate::json::{self, Node, read_lenient};
use crate::markdown::code_span;
use crate::{Diagnostic, Document, Report, Result, Warnings, codes};

/// What stands for the file of a finding that has none.
const WHOLE_CHANGE: &str = "pr";

/// The findings envelope that `findings` is, or that it gives if it is the report of `check` on `head`.
pub(super) fn findings_envelope(findings: Document, head: &CommitId) -> Result<Report<Document>> {
    if !is_report(&findings) {
        return Ok(Report::valid(findings));
    }
    Faults::collect(Warnings::Report, |faults| {
        read_lenient(findings.open(INPUT, faults), |json| {
            let result = json.root_object().and_then(|root| read_result(root, head));
            result
                .map(|result| Ok(Document::new(json::pretty(&envelope(result, head))?)))
                .transpose()
        })
    })
}

/// An envelope has a `schema`. Anything else is left to the reader of envelopes, which reports its faults.
fn is_report(findings: &Document) -> bool {
    let is_report = |root: Node<'_>| {
        let has = |key| root.get(key).is_some();
        !has("schema") && (has("outcome") || has("decisions"))
    };
    let faults = Faults::default();
    let found = read_lenient(findings.open(INPUT, &faults), |json| Ok(json.root().map(is_report)));
    matches!(found, Ok(Some(true)))
}

/// The result in `root`, which is that or the report around it.
fn read_result(root: Node<'_>, head: &CommitId) -> Option<CheckResult> {
    // A caller may add this by hand, so it is read as an envelope's is.
    const RESOLVED: &str = "resolved";

    let node = root.get("result").unwrap_or(root);
    if node.is_null() {
        let fault = Diagnostic::new(codes::INVALID_VALUE, "the check gave no result");
        node.report(fault.help("mend what its diagnostics name, and run `check` again"));
        return None;
    }
    let mut result: CheckResult =
        node.typed(RESOLVED, "give the JSON of `check` as it was printed")?;
    if result.head_sha.as_ref() != Some(head) {
        let mismatch = |of| {
            let fault =
                Diagnostic::new(codes::HEAD_MISMATCH, format!("the check was of {of} commit"));
            fault.expected(head).help("commit the work, and run `check` on the head")
        };
        match node.get("head_sha").zip(result.head_sha.as_ref()) {
            Some((at, checked)) => at.report(mismatch("another").actual(checked)),
            None => node.report_absent("head_sha", mismatch("no")),
        }
    }
    if let Some(list) = node.get(RESOLVED) {
        let entries = resolved::read(list, |entry, fault| entry.report(fault.into_error()));
        result.resolved = entries.into_iter().map(|entry| entry.value).collect();
    }
    Some(result)
}

/// A valid finding blocks if it is critical, and is a nit otherwise. One that was posted before is
/// carried forward. One that was dropped counts for nothing, and is kept with its ground if it is critical.
fn envelope(result: CheckResult, head: &CommitId) -> FindingsEnvelope {
    let CheckResult { decisions, base_sha, gaps, tools, resolved, .. } = result;
    let (valid, dropped): (Vec<_>, Vec<_>) = decisions.into_iter().partition(Decision::is_valid);
    let critical = || dropped.iter().filter(|it| it.finding.level == Level::Critical);
    let digest = |it: &Decision| {
        Some(CheckRecord::digest_of(it.finding.tool.as_ref()?, it.shown_path(), &it.finding.text))
    };
    let with_ground = |it: &Decision| DroppedFinding {
        path: it.shown_path().to_owned(),
        quote: it.finding.quote.clone(),
        text: it.finding.text.clone(),
        code: it.code.as_str().to_owned(),
        reason: it.reason.clone(),
    };
    let check = CheckRecord {
        head_sha: head.clone(),
        base_sha,
        gaps,
        tools,
        dropped: critical().filter_map(digest).collect(),
        dropped_findings: critical().map(with_ground).collect(),
    };
    let mut envelope = FindingsEnvelope::of_check(check, resolved);
    for decision in valid {
        let is_to_post = !decision.repeat && !decision.adjustments.contains(&Adjustment::Withheld);
        let list = if is_to_post { &mut envelope.findings } else { &mut envelope.carry_forward };
        list.extend(review_finding(decision));
    }
    envelope
}

/// What a valid `decision` is in an envelope, unless it reports no fault.
fn review_finding(decision: Decision) -> Option<ReviewFinding> {
    let severity = match decision.finding.level {
        Level::None => return None,
        Level::Suggestion | Level::Warning => FindingSeverity::Nit,
        Level::Critical => FindingSeverity::Blocking,
    };
    let comment = decision.comment.clone().unwrap_or_else(|| decision.on_its_own());
    let (anchor, start_line, line, body) = match decision.anchor {
        Some(Anchor { side: Side::Right, start_line, line, .. }) => {
            let is_missing_file = decision.finding.stated_anchor == Some(AnchorKind::MissingFile);
            let kind = if is_missing_file { AnchorKind::MissingFile } else { AnchorKind::Natural };
            (kind, start_line, line, comment)
        }
        // An envelope has no place for an anchor on deleted lines.
        _ => {
            let body = match decision.shown_path() {
                "" | WHOLE_CHANGE => comment,
                path => format!("{}: {comment}", code_span(path)),
            };
            (AnchorKind::OutOfDiff, None, NonZeroU64::MIN, body)
        }
    };
    let Decision { id, path, finding, .. } = decision;
    Some(ReviewFinding {
        path: path.unwrap_or(WHOLE_CHANGE.to_owned()),
        line,
        start_line,
        severity,
        category: finding.rule.and_then(|rule| rule.parse().ok()).unwrap_or(FindingCategory::Logic),
        critic: None,
        anchor,
        why: finding.text,
        recommendation: finding.suggestion.unwrap_or_default(),
        body,
        // With its origin, its id is the reviewer's name for it, which a later disposition gives.
        id: finding.origin_head_sha.is_some().then_some(id),
        origin_head_sha: finding.origin_head_sha,
        assessment: None,
        tool: finding.tool,
    })
}
