//! A finding's own words as Markdown that can be posted.

use super::joined;
use crate::codes;
use crate::findings::remember::marker::without_markers;
use crate::findings::result::{Decision, Finding};
use crate::markdown::contain::{self, Keep, SUGGESTION};
use crate::markdown::{code_span, inline};
use crate::text::shortened;

/// A rule, a severity, a path or an id is cut to this in a heading.
pub(super) const LABEL_CHARS: usize = 200;
pub(super) const CUT_NOTE: &str = "\n\n*(cut to fit)*";
pub(crate) const PARAGRAPH: &str = "\n\n";

impl Decision {
    /// Whether it has a `suggestion` block that can be applied to its anchor.
    pub(crate) fn has_live_suggestion(&self) -> bool {
        let proved_and_anchor = self.ties.applicable.zip(self.anchor.as_ref());
        proved_and_anchor.is_some_and(|(proved, anchor)| proved.place() == anchor.place())
    }

    /// Its title and its words, for whoever posts it among other text.
    pub(crate) fn on_its_own(&self) -> String {
        let keep = Keep { suggestion: Some(SUGGESTION), html: false };
        joined(&[self.title(), self.prose(keep)], PARAGRAPH)
    }

    /// What it says and proposes.
    pub(super) fn prose(&self, keep: Keep<'_>) -> String {
        let Finding { text, suggestion, details, .. } = &self.finding;
        let keep = Keep {
            suggestion: if self.has_live_suggestion() { keep.suggestion } else { None },
            html: keep.html && details.is_comment,
        };
        let text =
            if details.is_from_tool { contain::plain(text) } else { contain::markdown(text, keep) };
        let advice = suggestion.as_ref().map(|it| contain::markdown(it, keep)).unwrap_or_default();
        let notes = Vec::from_iter(self.notes().map(|note| format!("*{note}*"))).join(PARAGRAPH);
        without_markers(joined(&[text, advice, notes], PARAGRAPH))
    }

    /// What we have to tell its reader.
    pub(crate) fn notes(&self) -> impl Iterator<Item = String> {
        let silenced = (self.code == codes::SUPPRESSION_ADDED).then(|| self.reason.clone());
        let withheld = self
            .suggestion_fault
            .map(|fault| format!("This fix cannot be applied as it is: {}.", fault.words()));
        silenced.into_iter().chain(withheld)
    }

    /// "**rule** (severity)", as far as it has them.
    pub(super) fn title(&self) -> String {
        let label = |text: &String| inline(&shortened(text, LABEL_CHARS));
        let rule = self.finding.rule.as_ref().map(|rule| ["**", &label(rule), "**"].concat());
        let severity = self.finding.severity.as_ref().map(|word| ["(", &label(word), ")"].concat());
        without_markers(joined(&[rule, severity].map(Option::unwrap_or_default), " "))
    }

    /// Its id, its place and its title, for a list.
    pub(crate) fn heading(&self) -> String {
        let lines = self.anchor.as_ref().map(|it| it.place().lines);
        let proved = if self.ties.is_proved { self.ties.flagged.map(|it| it.lines) } else { None };
        let place = match lines.or(proved).or(self.finding.lines) {
            _ if self.code == codes::WHOLE_CHANGE => String::new(),
            Some(lines) => label(&format!("{}:{lines}", self.shown_path())),
            None => label(self.shown_path()),
        };
        joined(&[label(&self.id), place, self.title()], " · ")
    }
}

pub(crate) fn label(text: &str) -> String {
    without_markers(code_span(&shortened(text, LABEL_CHARS)))
}

pub(crate) fn chars(text: &str) -> usize {
    text.chars().count()
}

/// `text`, which is ready to post, in at most `room` characters. Half a suggestion must not be
/// applied, so a cut one is code.
pub(crate) fn fitted(text: String, room: usize) -> String {
    if text.len() <= room || chars(&text) <= room {
        return text;
    }
    // Closing and escaping what is kept adds to it, by an amount that only trying shows.
    let mut kept = room;
    loop {
        kept = kept * 9 / 10;
        let cut = contain::again(&shortened(&text, kept)) + CUT_NOTE;
        if chars(&cut) <= room || kept == 0 {
            return cut;
        }
    }
}
