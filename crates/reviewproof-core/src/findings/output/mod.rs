//! A finding's own words as Markdown that can be posted.

pub(super) mod github;
pub(super) mod rdjson;

use super::fingerprint::MARK;
use super::model::{Adjustment, Decision, Finding};
use crate::markdown::{self, Fence};

const SUGGESTION: &str = "suggestion";

fn is_suggestion(fence: &Fence<'_>) -> bool {
    fence
        .language()
        .get(..SUGGESTION.len())
        .is_some_and(|word| word.eq_ignore_ascii_case(SUGGESTION))
}

pub(super) fn has_suggestion_block(finding: &Finding) -> bool {
    let texts = [Some(&finding.text), finding.suggestion.as_ref()];
    texts.into_iter().flatten().any(|text| {
        text.contains(['`', '~']) && markdown::fences(text).any(|fence| is_suggestion(&fence))
    })
}

impl Decision {
    /// What it says and proposes. With `as_written`, a whole comment keeps its HTML.
    fn prose(&self, as_written: bool) -> String {
        let finding = &self.finding;
        let keeps_suggestion = !self.adjustments.contains(&Adjustment::SuggestionDisabled);
        let parts = [Some(&finding.text), finding.suggestion.as_ref()]
            .into_iter()
            .flatten()
            .filter(|part| !part.trim().is_empty());
        let parts: Vec<_> = parts
            .map(|part| contained(part, keeps_suggestion, as_written && finding.traits.is_comment))
            .collect();
        parts.join("\n\n")
    }

    /// "**rule** (severity)", as far as it has them.
    fn title(&self) -> String {
        let rule =
            self.finding.rule.as_deref().map(|rule| format!("**{}**", markdown::inline(rule)));
        let severity = self
            .finding
            .severity
            .as_deref()
            .map(|severity| format!("({})", markdown::inline(severity)));
        rule.into_iter().chain(severity).collect::<Vec<_>>().join(" ")
    }
}

/// `text` as Markdown that ends where it ends: no fence stays open, no HTML hides what follows, and
/// nothing in it passes for a fingerprint.
fn contained(text: &str, keeps_suggestion: bool, keeps_html: bool) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    let prose = |out: &mut String, prose: &str| {
        if keeps_html { out.push_str(prose) } else { escape_html(out, prose) }
    };
    for fence in markdown::fences(text) {
        prose(&mut out, &text[done..fence.span.start]);
        let language =
            if is_suggestion(&fence) && !keeps_suggestion { "" } else { fence.language() };
        // Written anew at the margin, where nothing around it can change what it means.
        let indent = text[fence.span.clone()].find(['`', '~']).unwrap_or_default();
        let lines = text[fence.content.clone()].split_inclusive('\n');
        let code: String = lines
            .map(|line| {
                &line[line.bytes().take(indent).take_while(|byte| b" \t>".contains(byte)).count()..]
            })
            .collect();
        out.push_str(&markdown::fenced(language, &code));
        done = fence.span.end;
    }
    prose(&mut out, &text[done..]);
    out.trim_end().replace(MARK, &MARK.replacen(':', "\u{200b}:", 1))
}

/// Escapes each `<` outside a code span. A span is taken to end on its line.
fn escape_html(out: &mut String, prose: &str) {
    for line in prose.split_inclusive('\n') {
        let mut rest = line;
        while let Some(start) = rest.find(['<', '`', '\\']) {
            let (before, from) = rest.split_at(start);
            out.push_str(before);
            let marks = &from[..from.len() - from.trim_start_matches('`').len()];
            let length = match from.as_bytes() {
                [b'<', ..] => {
                    out.push('\\');
                    1
                }
                [b'\\', ..] => from.ceil_char_boundary(2),
                _ => {
                    from[marks.len()..].find(marks).map_or(marks.len(), |end| end + 2 * marks.len())
                }
            };
            out.push_str(&from[..length]);
            rest = &from[length..];
        }
        out.push_str(rest);
    }
}
