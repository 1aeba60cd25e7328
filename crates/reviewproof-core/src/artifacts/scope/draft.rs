//! The shape of a scope decision: as much of one as can be read.

use super::format::{PriorContextKind, ScopeMode, ScopeReasonCode, ScopeSchema, Surface};
use crate::artifacts::names::{ARTIFACT_FOLDER, is_in_folder};
use crate::git::{CommitId, RepoPath};
use crate::json::{At, List, Node, NonBlank, NonEmpty, Object, malformed};
use crate::{Diagnostic, Digest, codes};

const BRANCH_KEYS: [&str; 2] = ["scope_reason_codes", "scope_explanation"];
const RESERVED_CODE: &str = "prior_findings_validation";

#[derive(Default)]
pub(in crate::artifacts) struct PartialScope<'a> {
    pub(super) schema: Option<At<'a, ScopeSchema>>,
    pub(super) surface: Option<At<'a, Surface>>,
    pub(super) mode: Option<At<'a, ScopeMode>>,
    pub(in crate::artifacts) head: Option<At<'a, CommitId>>,
    pub(super) last_reviewed: Option<At<'a, Option<CommitId>>>,
    pub(in crate::artifacts) full_range: Option<At<'a, &'a str>>,
    pub(super) candidate_range: Option<At<'a, &'a str>>,
    pub(in crate::artifacts) selected_range: Option<At<'a, &'a str>>,
    pub(super) is_narrow: Option<At<'a, bool>>,
    pub(super) reasons: Option<List<'a, &'a str>>,
    pub(super) changed_files: Option<List<'a, &'a str>>,
    pub(super) language_hints: Option<List<'a, &'a str>>,
    pub(super) prior_kind: Option<At<'a, PriorContextKind>>,
    pub(super) prior_path: Option<At<'a, Option<&'a str>>>,
    pub(super) file_count: Option<At<'a, u64>>,
    pub(super) is_usable: Option<At<'a, bool>>,
    pub(super) escalates: Option<At<'a, bool>>,
    pub(super) mechanical_reasons: Option<At<'a, &'a str>>,
    pub(super) is_checked: Option<At<'a, bool>>,
    pub(super) is_ambiguous: Option<At<'a, bool>>,
    pub(super) reason_codes: Option<List<'a, ScopeReasonCode>>,
    pub(in crate::artifacts) evidence_file: Option<At<'a, &'a str>>,
    pub(in crate::artifacts) evidence_digest: Option<At<'a, Digest>>,
}

impl<'a> PartialScope<'a> {
    /// Reads the keys that a decision on `surface` has.
    pub(in crate::artifacts) fn read(root: Option<Node<'a>>, surface: Surface) -> Self {
        let mut draft = Self::default();
        root.and_then(|root| root.closed(|object| draft.read_keys(object, surface)));
        draft
    }

    fn read_keys(&mut self, object: &mut Object<'a>, surface: Surface) {
        self.schema = object.required("schema");
        self.surface = object.required("surface");
        self.mode = object.required("mode");
        self.head = object.required("head_sha");
        self.last_reviewed = object.required("last_reviewed_sha");
        self.full_range = object.filled("full_range");
        self.candidate_range = object.filled("candidate_narrow_range");
        self.selected_range = object.filled("selected_range");
        self.is_narrow = object.required("is_followup_narrow");
        object.filled("selection_reason");
        self.reasons = object.value("escalation_reasons");
        self.changed_files = object
            .value::<List<'_, RepoPath<'_>>>("changed_files")
            .map(|files| files.map(|path| path.0));
        self.changed_files.iter().for_each(|files| files.forbid_repeats(Some));
        self.language_hints = object.value("language_hints");
        object.open_member("prior_context", |prior| {
            self.prior_kind = prior.required("kind");
            self.prior_path =
                prior.required("path").filter(|path| fits_kind(path, self.prior_kind));
        });
        object.closed_member("mechanical_facts", |facts| {
            self.file_count = facts.required("changed_file_count");
            self.is_usable = facts.required("followup_sha_usable");
            self.escalates = facts.required("mechanical_escalate_full");
            self.mechanical_reasons = facts.required("mechanical_escalation_reason");
        });
        object.closed_member("semantic_decision", |decision| {
            self.is_checked = decision.required("checked");
            self.is_ambiguous = decision.required("ambiguous");
            decision.value::<&str>("notes");
        });
        match surface {
            Surface::BranchReview => {
                self.reason_codes =
                    object.member("scope_reason_codes").and_then(|codes| codes.list(reason_code));
                self.reason_codes.iter().for_each(|codes| codes.forbid_repeats(Some));
                object.value::<NonBlank<'_>>("scope_explanation");
            }
            Surface::PrReview => {
                for member in BRANCH_KEYS.into_iter().filter_map(|key| object.optional_member(key))
                {
                    let message = format!("only a branch's decision has {}", member.name());
                    member
                        .report_key(Diagnostic::new(codes::UNKNOWN_KEY, message).help("remove it"));
                }
                object.closed_member("artifacts", |artifacts| {
                    self.evidence_file = artifacts.filled("provider_scope_evidence_file");
                    self.evidence_digest = artifacts.required("provider_scope_evidence_sha256");
                });
            }
        }
    }
}

/// The surface that a decision says it is for.
pub(in crate::artifacts) fn claimed_surface(root: Option<Node<'_>>) -> Option<At<'_, Surface>> {
    let node = root?.get("surface")?;
    Some(At { value: node.as_str()?.parse().ok()?, node })
}

/// A kind other than `none` needs an artifact's path.
fn fits_kind(path: &At<'_, Option<&str>>, kind: Option<At<'_, PriorContextKind>>) -> bool {
    if kind.is_none_or(|kind| kind.value == PriorContextKind::None)
        || path.value.is_some_and(is_in_folder)
    {
        return true;
    }
    malformed::<()>(
        path.node,
        path.value.unwrap_or("null"),
        &format!("a path directly in `{ARTIFACT_FOLDER}/`"),
    );
    false
}

fn reason_code(node: Node<'_>) -> Option<ScopeReasonCode> {
    if node.read::<NonEmpty<'_>>()?.0 != RESERVED_CODE {
        return node.read();
    }
    let fault = Diagnostic::new(
        codes::RESERVED_REASON_CODE,
        format!("the code `{RESERVED_CODE}` is reserved"),
    );
    node.report(fault.actual(RESERVED_CODE).help("remove it"));
    None
}
