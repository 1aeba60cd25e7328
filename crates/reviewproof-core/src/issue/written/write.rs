//! The layout of a verdict.

use std::fmt::{self, Display};

use super::{Headline, Note, Parts, WrittenVerdict};
use crate::issue::ScopeDisposition;
use crate::issue::body::formula;
use crate::markdown::code_span;

impl Display for WrittenVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { parts, headline, .. } = self;
        let is_close = matches!(headline.mark, Headline::Close(_));
        let baseline = parts.baseline.iter().map(|note| format!("Baseline: {}\n", note.text));
        let read_at = parts.read_at.iter().map(|note| format!("Issue updatedAt: {}\n", note.text));
        let baseline: String = baseline.chain(read_at).collect();

        // The lines that pin it come first, so that the rest is one unbroken layout.
        f.write_str(if is_close { "" } else { &baseline })?;
        parts
            .target
            .iter()
            .try_for_each(|note| writeln!(f, "Target: {}", code_span(&note.text)))?;
        section(f, "Limitations", plain(&parts.limitations))?;
        parts.write_findings(f)?;
        writeln!(f, "{}", self.headline_line())?;
        f.write_str(if is_close { &baseline } else { "" })?;
        section(f, "Evidence", plain(&parts.evidence))?;
        section(f, "Dismissed", plain(&parts.dismissed))?;
        plain(&parts.edits).try_for_each(|edit| writeln!(f, "- {edit}"))?;
        parts.next_step.iter().try_for_each(|note| writeln!(f, "{}", note.text))
    }
}

impl WrittenVerdict {
    pub(in crate::issue) fn headline_line(&self) -> String {
        let (number, text) = (self.number, &self.headline.text);
        match &self.headline.mark {
            Headline::Blocked => format!("**#{number}: Validation blocked** — {text}"),
            Headline::Close(close_as) => {
                format!("**#{number}: Close issue? Yes — {close_as}** — {text}")
            }
            Headline::Review { update, stated, size } => format!(
                "**#{number}: Update issue description? {}** · Complexity: {}/100 — {} · plan: {} · Scope: {}",
                if *update { "Yes" } else { "No" },
                stated.score.unwrap_or_default(),
                formula(stated, text),
                if stated.plan == Some(true) { "yes" } else { "no" },
                size.size(),
            ),
        }
    }
}

impl Parts {
    fn write_findings(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let labelled = |label: &str, note: &Option<Note>| {
            note.as_ref().map(|note| format!("{label}: {}", note.text))
        };
        section(f, "Claims", marked(&self.claims))?;
        section(
            f,
            "Architecture",
            marked(&self.architecture).chain(labelled("Optimal", &self.optimal)),
        )?;
        section(f, "Concerns", plain(&self.concerns))?;
        section(
            f,
            "Proposal",
            labelled("Goal", &self.goal).into_iter().chain(marked(&self.consistency)),
        )?;
        section(
            f,
            "Scope",
            self.scope.iter().map(|note| format!("{} — {}", note.mark.title(), note.text)),
        )?;
        let axes = self
            .axes
            .iter()
            .map(|note| format!("{} {} — {}", note.mark.0.title(), note.mark.1, note.text));
        section(f, "Axes", axes.chain(self.differs.iter().map(|note| note.mark.to_string())))
    }
}

impl ScopeDisposition {
    pub(super) fn title(self) -> String {
        match self {
            Self::Ok => "OK".to_owned(),
            Self::Checklist => "OK — restructure as in-body checklist".to_owned(),
            _ => capitalised(self),
        }
    }

    /// As the verdict line has it.
    pub(super) fn size(self) -> String {
        match self {
            Self::Ok | Self::Checklist => "OK".to_owned(),
            _ => format!("too large — {self}"),
        }
    }
}

/// An empty section is left out.
fn section(
    f: &mut fmt::Formatter<'_>,
    label: &str,
    items: impl Iterator<Item = String>,
) -> fmt::Result {
    let mut items = items.peekable();
    if items.peek().is_some() {
        writeln!(f, "{label}:")?;
    }
    items.try_for_each(|item| writeln!(f, "- {item}"))
}

fn plain(notes: &[Note]) -> impl Iterator<Item = String> {
    notes.iter().map(|note| note.text.clone())
}

fn marked<M: Display>(notes: &[Note<M>]) -> impl Iterator<Item = String> {
    notes.iter().map(|note| format!("{} {}", capitalised(&note.mark), note.text))
}

pub(super) fn capitalised(word: impl Display) -> String {
    let mut word = word.to_string();
    word.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    word
}
