//! What version 3 of `play-review/findings` says beyond any other review.

use super::reported::Retraction;
use super::{Reader, failed, not_read};
use crate::findings::result::{Finding, Level};
use crate::findings_format::presentation::{Heading, Presentation, Shown};
use crate::findings_format::v3::VerificationState;
use crate::findings_format::{AnchorKind, Critic, FindingsSchema, ResolvedFinding};
use crate::json::Node;

/// An envelope of that version.
pub(super) struct Targeted<'a> {
    envelope: Node<'a>,
    presentation: Presentation<'a>,
}

impl<'a> Targeted<'a> {
    pub(super) fn of(envelope: Node<'a>) -> Option<Self> {
        if envelope.get("schema")?.as_str()? != FindingsSchema::V3.as_str() {
            return None;
        }
        Some(Self { envelope, presentation: envelope.open(Presentation::read)? })
    }

    /// Reports a verification that did not finish, or does not show that it did.
    pub(super) fn require_finished(&self) -> Option<()> {
        let Some(verification) = self.envelope.get("verification") else { return Some(()) };
        let state = verification.get("state").unwrap_or(verification);
        match state.as_str().and_then(|word| word.parse().ok()) {
            Some(VerificationState::Completed | VerificationState::NotRequired) => {}
            Some(VerificationState::Incomplete) => return failed(state, None),
            None => {
                let message = "the verification does not show that it ran to its end".to_owned();
                let help = "if it did, give its `state` as `completed` or `not-required`";
                state.report(not_read(message, help));
                return None;
            }
        }
        Some(())
    }

    /// Adds to `finding` what `entry`, which it was read from, says in this version.
    pub(super) fn complete(
        &self,
        reader: &mut Reader<'_>,
        entry: Node<'_>,
        is_carried: bool,
        finding: &mut Finding,
    ) {
        let text = |key| entry.get(key)?.as_str();
        let critic = text("critic").and_then(|verdict| verdict.parse().ok());
        finding.stated_anchor = text("anchor").and_then(|anchor| anchor.parse().ok());
        finding.details.is_meant_outside =
            is_carried || finding.stated_anchor == Some(AnchorKind::OutOfDiff);
        present(&self.presentation, entry, critic, finding);

        let head = self.envelope.get("review_head_sha").and_then(Node::as_str);
        if let Some(verdict @ (Critic::Invalid | Critic::Downgrade)) = critic
            && (is_carried || text("origin_head_sha") != head)
            && finding.origin_head_sha.is_some()
        {
            reader.overview.resolved.extend(text("id").map(|id| ResolvedFinding {
                id: Some(id.to_owned()),
                origin_head_sha: finding.origin_head_sha.clone(),
                path: None,
                line: None,
                reason: format!("Its verifier's verdict is `{verdict}`."),
            }));
        }
    }
}

/// Makes `finding` what a payload would post. An override hides no blocker from a gate.
fn present(
    presentation: &Presentation<'_>,
    entry: Node<'_>,
    critic: Option<Critic>,
    finding: &mut Finding,
) -> Option<()> {
    let text = |key| entry.get(key)?.as_str();
    let stored = Heading {
        severity: text("severity")?.parse().ok()?,
        category: text("category")?.parse().ok()?,
    };
    match presentation.shown(text("id").unwrap_or_default(), stored, critic) {
        Shown::Refuted => finding.details.retraction = Some(Retraction::Refuted),
        Shown::Dropped => finding.details.is_withheld = true,
        Shown::Under(shown) if shown == stored => {}
        Shown::Under(shown) => {
            let severity = shown.severity.as_str();
            finding.level = finding.level.max(Level::from_word(severity)?);
            (finding.severity, finding.rule) =
                (Some(severity.to_owned()), Some(shown.category.to_string()));
            (finding.text, finding.details.lead) =
                (shown.body(text("why")?, text("recommendation")?), None);
        }
    }
    Some(())
}
