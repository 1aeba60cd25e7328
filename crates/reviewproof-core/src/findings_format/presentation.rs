//! How a finding of version 3 is shown, which may differ from how it is stored.

use std::collections::HashMap;

use super::v3::FindingId;
use super::{Critic, FindingCategory, FindingSeverity};
use crate::json::{At, List, Object};

keywords! {
    enum Action {
        Drop = "drop",
        Reclassify = "reclassify",
    }
}

/// The heading of a finding's body.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Heading {
    pub(crate) severity: FindingSeverity,
    pub(crate) category: FindingCategory,
}

impl Heading {
    /// The one body that a finding with these texts has.
    pub(crate) fn body(self, why: &str, recommendation: &str) -> String {
        let Self { severity, category } = self;
        format!("**{severity} | {category}** — {why}\n\n**Recommendation:** {recommendation}")
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Shown {
    Under(Heading),
    /// An override leaves it out.
    Dropped,
    /// The verifier has refuted it.
    Refuted,
}

/// An entry of `presentation_overrides`.
pub(crate) struct Override<'a> {
    pub(crate) id: At<'a, &'a str>,
    shown: Shown,
}

impl<'a> Override<'a> {
    pub(crate) fn read_all(envelope: &mut Object<'a>) -> Option<List<'a, Self>> {
        envelope
            .optional_member("presentation_overrides")?
            .list(|entry| entry.closed(Self::read)?)
    }

    fn read(entry: &mut Object<'a>) -> Option<Self> {
        let id = entry.required::<FindingId<'a>>("id");
        let shown = match entry.value("action") {
            Some(Action::Drop) => Shown::Dropped,
            Some(Action::Reclassify) => {
                let (severity, category) = (entry.value("severity"), entry.value("category"));
                Shown::Under(Heading { severity: severity?, category: category? })
            }
            None => {
                // Whether these belong here depends on the action.
                entry.optional_member("severity");
                entry.optional_member("category");
                return None;
            }
        };
        Some(Self { id: id?.map(|id| id.0), shown })
    }
}

/// The overrides of one envelope, by id.
#[derive(Default)]
pub(crate) struct Presentation<'a>(HashMap<&'a str, Shown>);

impl<'a> Presentation<'a> {
    pub(crate) fn read(envelope: &mut Object<'a>) -> Self {
        Override::read_all(envelope).as_ref().map(Self::of).unwrap_or_default()
    }

    pub(crate) fn of(overrides: &List<'a, Override<'a>>) -> Self {
        Self(overrides.values().map(|it| (it.id.value, it.shown)).collect())
    }

    pub(crate) fn shown(&self, id: &str, stored: Heading, critic: Option<Critic>) -> Shown {
        match (critic, self.0.get(id)) {
            (Some(Critic::Invalid), _) => Shown::Refuted,
            (_, Some(overridden)) => *overridden,
            (Some(Critic::Downgrade), None) => {
                Shown::Under(Heading { severity: FindingSeverity::Nit, ..stored })
            }
            (Some(Critic::Valid) | None, None) => Shown::Under(stored),
        }
    }
}
