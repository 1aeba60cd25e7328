//! Inline findings must lie in the reviewed diff, and should lie in the one that GitHub shows.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroU64;

use super::findings::{self, Finding};
use super::{ArtifactKind, ReviewScope, Surface, ValidateScopeDecisionRequest};
use crate::artifacts::findings::PartialFindings;
use crate::citation::Lines;
use crate::faults::Faults;
use crate::findings_format::FindingsSchema;
use crate::git::{Dialect, GitFacts, Hunk};
use crate::json::{At, Json, Node};
use crate::text::quoted;
use crate::{Diagnostic, Document, Error, Host, Input, Report, Result, Warnings, codes};

request! {
    /// Checks a pull request's scope, and that each inline finding lies in one hunk of the reviewed diff.
    pub struct ValidateDiffAnchorsRequest {
        /// The scope decision, and what it is held to.
        pub scope: ValidateScopeDecisionRequest,
        /// The findings.
        pub findings: Input,
    } optional {
        /// The one version that the findings may have. The default is any.
        pub findings_schema: Option<FindingsSchema>,
        /// What to do about an anchor that GitHub would refuse.
        pub warnings: Warnings,
    }
}

/// Runs `validate-diff-anchors`.
pub fn validate_diff_anchors(
    request: &ValidateDiffAnchorsRequest,
    host: &dyn Host,
) -> Result<Report<ReviewScope>> {
    let ValidateDiffAnchorsRequest { scope, findings, findings_schema, warnings } = request;
    Faults::collect(*warnings, |faults| {
        with_anchored(host, faults, scope, findings, *findings_schema, |_, _, scope| Ok(scope))
    })
}

/// Checks a pull request's scope, the findings and their anchors, and hands them to `then`.
pub(super) fn with_anchored<T>(
    host: &dyn Host,
    faults: &Faults,
    request: &ValidateScopeDecisionRequest,
    findings: &Input,
    schema: Option<FindingsSchema>,
    then: impl FnOnce(&Document, &PartialFindings<'_>, Option<ReviewScope>) -> Result<Option<T>>,
) -> Result<Option<T>> {
    if request.surface != Surface::PrReview {
        let message = "only a pull request has anchors and a payload";
        return Err(Error::argument("surface", message, "use the surface `pr-review`"));
    }
    let scope = request.check(host, faults)?;
    let findings = ArtifactKind::Findings.read(host, findings)?;
    let json = Json::exactly(findings.open(findings::INPUT, faults))?;
    let draft = PartialFindings::read_for(&request.head_sha, json.as_ref(), schema);
    if let Some(scope) = &scope {
        check_anchors(host.git()?, faults, &draft, scope, !scope.narrow)?;
    }
    then(&findings, &draft, scope)
}

struct Anchor<'a> {
    path: At<'a, &'a str>,
    line: At<'a, NonZeroU64>,
    start: Option<At<'a, NonZeroU64>>,
}

/// With `is_diffed`, the whole selected range has been diffed already, and that diff is used again.
pub(super) fn check_anchors(
    git: &dyn GitFacts,
    faults: &Faults,
    draft: &PartialFindings<'_>,
    scope: &ReviewScope,
    is_diffed: bool,
) -> Result<()> {
    let inline =
        draft.findings.iter().flat_map(|list| list.values()).filter(|finding| finding.is_inline());
    let mut anchors: Vec<_> = inline.filter_map(Anchor::of).collect();
    let paths =
        Vec::from_iter(anchors.iter().map(|anchor| anchor.path.value).collect::<BTreeSet<_>>());
    if paths.is_empty() {
        return Ok(());
    }
    let (whole, some);
    let hunks: HashMap<&str, &[Hunk]> = if is_diffed {
        whole = git.diff(&scope.selected, Dialect::Canonical)?;
        whole.files.iter().map(|file| (file.change.path.as_str(), file.hunks.as_slice())).collect()
    } else {
        some = git.hunks(&scope.selected, Dialect::Canonical, &paths)?;
        some.iter().map(|(path, hunks)| (path.as_str(), hunks.as_slice())).collect()
    };
    anchors.retain(|anchor| {
        let misplaced =
            anchor.misplaced(hunks.get(anchor.path.value).copied(), "the reviewed diff");
        misplaced.map(|(node, fault)| node.report(fault)).is_none()
    });

    if faults.wants_warnings() {
        // GitHub always shows the whole pull request, also to a narrow review.
        let shown = git.hunks(&scope.full, Dialect::Github, &paths)?;
        for anchor in &anchors {
            if let Some((node, fault)) =
                anchor.misplaced(shown.get(anchor.path.value).map(Vec::as_slice), "GitHub's diff")
            {
                let code = codes::ANCHOR_OUTSIDE_GITHUB_DIFF;
                node.report(Diagnostic { code, severity: code.severity(), ..fault });
            }
            if let Some(start) = anchor.start.filter(|start| start.value == anchor.line.value) {
                let fault = Diagnostic::new(
                    codes::ONE_LINE_RANGE,
                    "GitHub refuses a range that starts on its last line",
                );
                start.node.report(
                    fault.expected("null").actual(start.value).help("make `start_line` null"),
                );
            }
        }
    }
    Ok(())
}

impl<'a> Anchor<'a> {
    fn of(finding: &Finding<'a>) -> Option<Self> {
        Some(Self {
            path: finding.path?.map(|path| path.0),
            line: finding.line?,
            start: finding.start_line.flatten(),
        })
    }

    /// The fault and its place, unless the anchor lies in one of its file's `hunks` in `diff`.
    fn misplaced(&self, hunks: Option<&[Hunk]>, diff: &str) -> Option<(Node<'a>, Diagnostic)> {
        let path = || quoted(self.path.value);
        let Some(hunks) = hunks.filter(|hunks| hunks.iter().any(|hunk| hunk.new_lines > 0)) else {
            let fault = Diagnostic::new(
                codes::ANCHOR_OUTSIDE_DIFF,
                format!("{diff} shows no line of {}", path()),
            );
            let help =
                "anchor the finding in a file with changed lines, or make its anchor `out-of-diff`";
            return Some((self.path.node, fault.actual(self.path.value).help(help)));
        };
        let outside = |line: At<'a, NonZeroU64>| {
            let message = format!("line {} of {} is not in {diff}", line.value, path());
            let fault = Diagnostic::new(codes::ANCHOR_OUTSIDE_DIFF, message)
                .expected(nearest(hunks, line.value.get()))
                .actual(line.value);
            Some((
                line.node,
                fault.help(
                    "move the finding to one of those lines, or make its anchor `out-of-diff`",
                ),
            ))
        };
        let Some(last) = Hunk::showing(hunks, self.line.value.get()) else {
            return outside(self.line);
        };
        let start = self.start?;
        match Hunk::showing(hunks, start.value.get()) {
            None => outside(start),
            Some(first) if first == last => None,
            Some(_) => {
                let message = format!(
                    "lines {}-{} of {} lie in two hunks of {diff}",
                    start.value,
                    self.line.value,
                    path()
                );
                let fault = Diagnostic::new(codes::ANCHOR_CROSSES_HUNKS, message)
                    .expected(format!("at least {}", hunks[last].new_start));
                Some((
                    start.node,
                    fault.actual(start.value).help("start the range in the hunk that it ends in"),
                ))
            }
        }
    }
}

/// "a line in 4-10 or 31-38": the hunks on either side of `line`.
fn nearest(hunks: &[Hunk], line: u64) -> String {
    let (before, after) = hunks.split_at(hunks.partition_point(|hunk| hunk.new_start <= line));
    let spans = [before.last(), after.first()]
        .into_iter()
        .flatten()
        .filter_map(|hunk| Lines::of_range(hunk.right()));
    format!("a line in {}", spans.map(|lines| lines.to_string()).collect::<Vec<_>>().join(" or "))
}
