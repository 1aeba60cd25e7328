//! What version 3 of `play-review/findings` says beyond any other review.

use crate::artifacts::FindingsSchema;
use crate::artifacts::findings::presentation::{Heading, Presentation, Shown};
use crate::findings::model::{Finding, Level};
use crate::findings::reported::Retraction;
use crate::json::Node;

/// The overrides of `envelope`, if it has that version.
pub(super) fn presentation(envelope: Node<'_>) -> Option<Presentation<'_>> {
    let version = envelope.get("schema")?.as_str()?.parse();
    if version != Ok(FindingsSchema::V3) {
        return None;
    }
    envelope.open(Presentation::read)
}

/// Makes `finding`, which was read from `entry`, what a payload would post. An override hides no
/// blocker from a gate.
pub(super) fn present(
    presentation: &Presentation<'_>,
    entry: Node<'_>,
    finding: &mut Finding,
) -> Option<()> {
    let text = |key| entry.get(key)?.as_str();
    let stored = Heading {
        severity: text("severity")?.parse().ok()?,
        category: text("category")?.parse().ok()?,
    };
    let critic = text("critic").and_then(|verdict| verdict.parse().ok());
    match presentation.shown(text("id").unwrap_or_default(), stored, critic) {
        Shown::Refuted => finding.traits.retraction = Some(Retraction::Refuted),
        Shown::Dropped => finding.traits.is_withheld = true,
        Shown::Under(shown) if shown == stored => {}
        Shown::Under(shown) => {
            let severity = shown.severity.as_str();
            finding.level = finding.level.max(Level::from_word(severity)?);
            (finding.severity, finding.rule) =
                (Some(severity.to_owned()), Some(shown.category.to_string()));
            (finding.text, finding.traits.lead) =
                (shown.body(text("why")?, text("recommendation")?), None);
        }
    }
    Some(())
}
