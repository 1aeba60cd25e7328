//! The key `reviewproof_check`: what `check` knew of the review that an envelope was made from.

use schemars::JsonSchema;
use serde::Serialize;

use crate::artifacts::ReviewScope;
use crate::git::CommitId;
use crate::json::{At, Node, Nullable, Object};
use crate::pass::ReviewGap;
use crate::{Diagnostic, Digest, codes};

pub(super) const KEY: &str = "reviewproof_check";

/// The check that findings come from. `derive` writes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CheckRecord {
    /// The commit that was checked.
    pub head_sha: CommitId,
    /// The merge base that it was checked against; null if there was only a diff.
    #[schemars(with = "Nullable<CommitId>")]
    pub base_sha: Option<CommitId>,
    /// Why the review approves nothing, if it does not.
    pub gaps: Vec<ReviewGap>,
    /// The tools that ran. Each closes the earlier blockers that it no longer reports.
    pub tools: Vec<String>,
    /// What they reported as critical and the check dropped, which they have so not cleared. Each is the
    /// SHA-256 of the tool, the path and the text, with a NUL between them.
    pub dropped: Vec<Digest>,
}

impl CheckRecord {
    pub(in crate::artifacts) fn digest_of(tool: &str, path: &str, text: &str) -> Digest {
        Digest::of([tool, path, text].join("\0").as_bytes())
    }
}

/// As much of a [`CheckRecord`] as can be read.
pub(in crate::artifacts) struct PartialCheckRecord<'a> {
    pub(super) head: Option<At<'a, CommitId>>,
    pub(in crate::artifacts) base: Option<At<'a, Option<CommitId>>>,
    pub(super) gaps: Vec<ReviewGap>,
    pub(in crate::artifacts) tools: Vec<&'a str>,
    pub(in crate::artifacts) dropped: Vec<Digest>,
}

impl<'a> PartialCheckRecord<'a> {
    pub(super) fn read(node: Node<'a>) -> Option<Self> {
        node.closed(|object: &mut Object<'a>| Self {
            head: object.required("head_sha"),
            base: object.required("base_sha"),
            gaps: object.value("gaps").unwrap_or_default(),
            tools: object.value("tools").unwrap_or_default(),
            dropped: object.value("dropped").unwrap_or_default(),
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
