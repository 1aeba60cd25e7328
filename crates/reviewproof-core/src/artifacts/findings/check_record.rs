//! Holds the check that an envelope was made from to the review's range.

use crate::artifacts::ReviewScope;
use crate::git::CommitId;
use crate::json::{At, Node, Object};
use crate::pass::ReviewGap;
use crate::{Diagnostic, Digest, codes};

pub(super) const KEY: &str = "reviewproof_check";

/// As much of a `CheckRecord` as can be read.
pub(in crate::artifacts) struct PartialCheckRecord<'a> {
    pub(super) head: Option<At<'a, CommitId>>,
    pub(in crate::artifacts) base: Option<At<'a, Option<CommitId>>>,
    pub(super) gaps: Vec<ReviewGap>,
    pub(in crate::artifacts) tools: Vec<&'a str>,
    pub(in crate::artifacts) dropped: Vec<Digest>,
}

impl<'a> PartialCheckRecord<'a> {
    pub(super) fn read(node: Node<'a>) -> Option<Self> {
        node.closed(|object: &mut Object<'a>| {
            let findings = object.optional_member("dropped_findings");
            findings.and_then(|list| list.list(|finding| finding.closed(check_dropped)));
            Self {
                head: object.required("head_sha"),
                base: object.required("base_sha"),
                gaps: object.value("gaps").unwrap_or_default(),
                tools: object.value("tools").unwrap_or_default(),
                dropped: object.value("dropped").unwrap_or_default(),
            }
        })
    }

    /// Reports a check of another range than those of `scope`. One of only a diff has no known range,
    /// which is a fault if the review `is_to_approve`.
    pub(in crate::artifacts) fn require_range(&self, scope: &ReviewScope, is_to_approve: bool) {
        let Some(At { value: base, node }) = &self.base else { return };
        let fault = |message| Diagnostic::new(codes::BASE_MISMATCH, message);
        let fault = match base {
            Some(base) if [&scope.full.base, &scope.selected.base].contains(&base) => return,
            Some(base) => fault("the check was against another base than the scope's").actual(base),
            None if is_to_approve => {
                fault("the check was of only a diff, so its base is not known")
            }
            None => return,
        };
        let help = format!("run `check` again with `--base {}`", scope.selected.base);
        node.report(fault.expected(&scope.selected.base).help(help));
    }
}

fn check_dropped(finding: &mut Object<'_>) {
    finding.optional::<&str>("quote");
    for key in ["path", "text", "code", "reason"] {
        finding.value::<&str>(key);
    }
}
