//! A findings envelope from the report of `check`.

use std::num::NonZeroU64;

use crate::artifacts::findings::{INPUT, resolved};
use crate::artifacts::{
    AnchorKind, CheckRecord, FindingCategory, FindingSeverity, FindingsEnvelope, ReviewFinding,
};
use crate::faults::Faults;
use crate::findings::Adjustment;
use crate::git::{CommitId, Side};
use crate::json::{self, Node, Object, read_lenient};
use crate::markdown::code_span;
use crate::{Diagnostic, Digest, Document, Report, Result, Warnings, codes};

/// What stands for the file of a finding that has none.
const WHOLE_CHANGE: &str = "pr";

/// The findings envelope that `findings` is, or that it gives if it is the report of `check` on `head`.
///
/// A valid finding blocks if it is critical, and is a nit otherwise. One that was posted before is
/// carried forward. A finding that was dropped counts for nothing.
pub(super) fn findings_envelope(findings: Document, head: &CommitId) -> Result<Report<Document>> {
    if !is_report(&findings) {
        return Ok(Report::valid(findings));
    }
    Faults::collect(Warnings::Report, |faults| {
        read_lenient(findings.open(INPUT, faults), |json| {
            let envelope = json.root_object().and_then(|root| read_report(root, head));
            envelope.map(|envelope| Ok(Document::new(json::pretty(&envelope)?))).transpose()
        })
    })
}

/// Anything else is left to the reader of envelopes, which reports its faults.
fn is_report(findings: &Document) -> bool {
    let is_report = |root: Node<'_>| {
        let has = |key| root.get(key).is_some();
        !has("schema") && (has("outcome") || has("decisions"))
    };
    let faults = Faults::default();
    let found = read_lenient(findings.open(INPUT, &faults), |json| Ok(json.root().map(is_report)));
    matches!(found, Ok(Some(true)))
}

fn read_report(root: Node<'_>, head: &CommitId) -> Option<FindingsEnvelope> {
    let result = root.get("result").unwrap_or(root);
    if result.is_null() {
        let fault = Diagnostic::new(codes::INVALID_VALUE, "the check gave no result");
        result.report(fault.help("mend what its diagnostics name, and run `check` again"));
        return None;
    }
    let (mut check, decisions) = result.open(|result| {
        require_head(result, head);
        let check = CheckRecord {
            head_sha: head.clone(),
            base_sha: result.optional_value("base_sha"),
            gaps: result.optional_value("gaps").unwrap_or_default(),
            tools: result.optional_value("tools").unwrap_or_default(),
            dropped: Vec::new(),
        };
        Some((check, result.member("decisions")?.list(|decision| decision.open(read_decision)?)?))
    })??;
    let resolved = result
        .get("resolved")
        .into_iter()
        .flat_map(|list| resolved::read(list, |entry, fault| entry.report(fault.into_error())));
    check.dropped.extend(decisions.values().filter_map(|decision| match decision {
        Decided::DroppedOfTool(digest) => Some(*digest),
        _ => None,
    }));
    let mut envelope = FindingsEnvelope::of_check(check, resolved.map(|it| it.value).collect());
    for decision in decisions.items {
        match decision.value {
            Decided::New(finding) => envelope.findings.push(finding),
            Decided::Repeated(finding) => envelope.carry_forward.push(finding),
            Decided::DroppedOfTool(_) | Decided::NoFault => {}
        }
    }
    Some(envelope)
}

fn require_head(result: &mut Object<'_>, head: &CommitId) {
    let help = "commit the work, and run `check` on the head";
    match result.optional::<&str>("head_sha") {
        Some(checked) if checked.value == head.as_str() => {}
        Some(checked) => {
            let fault = Diagnostic::new(codes::HEAD_MISMATCH, "the check was of another commit");
            checked.node.report(fault.expected(head).actual(checked.value).help(help));
        }
        None => {
            let fault = Diagnostic::new(codes::HEAD_MISMATCH, "the check was of no commit");
            result.node.report_absent("head_sha", fault.expected(head).help(help));
        }
    }
}

enum Decided {
    New(ReviewFinding),
    Repeated(ReviewFinding),
    /// A critical finding of a tool, which was dropped.
    DroppedOfTool(Digest),
    NoFault,
}

/// What is not known to be mild blocks, so a word that we cannot read lets nothing through.
fn read_decision(decision: &mut Object<'_>) -> Option<Decided> {
    let finding = decision.member("finding")?;
    let text = |key| finding.get(key).and_then(Node::as_str).unwrap_or_default().to_owned();
    let path = decision.optional_value::<Option<&str>>("path").flatten();
    let tool = finding.get("tool").and_then(Node::as_str);
    let severity = match (decision.value("verdict")?, &*text("level")) {
        ("invalid", "critical") if let Some(tool) = tool => {
            let digest = CheckRecord::digest_of(tool, path.unwrap_or(&text("path")), &text("text"));
            return Some(Decided::DroppedOfTool(digest));
        }
        ("invalid", _) | (_, "none") => return Some(Decided::NoFault),
        (_, "suggestion" | "warning") => FindingSeverity::Nit,
        _ => FindingSeverity::Blocking,
    };
    let comment = decision.value::<&str>("comment")?;
    let (anchor, (start_line, line), body) = match inline_lines(decision) {
        Some(lines) if text("stated_anchor") == AnchorKind::MissingFile.as_str() => {
            (AnchorKind::MissingFile, lines, comment.to_owned())
        }
        Some(lines) => (AnchorKind::Natural, lines, comment.to_owned()),
        None => {
            let place = Some(path.map_or(text("path"), str::to_owned));
            let place = place.filter(|place| !["", WHOLE_CHANGE].contains(&place.as_str()));
            let place = place.map(|place| code_span(&place) + ": ").unwrap_or_default();
            (AnchorKind::OutOfDiff, (None, NonZeroU64::MIN), place + comment)
        }
    };
    // With its origin, its id is the reviewer's name for it, which a later disposition gives.
    let origin_head_sha = text("origin_head_sha").parse().ok();
    let finding = ReviewFinding {
        path: path.unwrap_or(WHOLE_CHANGE).to_owned(),
        line,
        start_line,
        severity,
        category: text("rule").parse().unwrap_or(FindingCategory::Logic),
        critic: None,
        anchor,
        why: text("text"),
        recommendation: text("suggestion"),
        body,
        id: origin_head_sha.as_ref().and(decision.value("id")),
        origin_head_sha,
        assessment: None,
        tool: tool.map(str::to_owned),
    };
    let adjustments = decision.optional_value::<Vec<&str>>("adjustments").unwrap_or_default();
    let is_to_post =
        !decision.value::<bool>("repeat")? && !adjustments.contains(&Adjustment::Withheld.as_str());
    Some(if is_to_post { Decided::New(finding) } else { Decided::Repeated(finding) })
}

/// The first and the last line of its anchor. An envelope has no place for one on deleted lines.
fn inline_lines(decision: &mut Object<'_>) -> Option<(Option<NonZeroU64>, NonZeroU64)> {
    let anchor = decision.optional_member("anchor").filter(|anchor| !anchor.is_null())?;
    anchor.open(|anchor| {
        let lines = (anchor.optional_value("start_line"), anchor.value("line")?);
        (anchor.value::<Side>("side")? == Side::Right).then_some(lines)
    })?
}
