//! A finding's own words as Markdown that can be posted.

pub(super) mod github;
pub(super) mod rdjson;

use super::model::{Adjustment, Decision, Finding};
use crate::markdown::{self, Fence, Span};
use crate::text::shortened;

const SUGGESTION: &str = "suggestion";
/// A rule, a severity, a path or an id is cut to this in a heading.
const LABEL_CHARS: usize = 200;

/// What is left as its reviewer wrote it.
#[derive(Clone, Copy, Default)]
struct Keep {
    /// `suggestion` blocks can be applied.
    suggestions: bool,
    /// HTML works, which is safe only if no other finding follows.
    html: bool,
}

fn is_suggestion(fence: &Fence<'_>) -> bool {
    fence
        .language()
        .get(..SUGGESTION.len())
        .is_some_and(|word| word.eq_ignore_ascii_case(SUGGESTION))
}

pub(super) fn has_suggestion_block(finding: &Finding) -> bool {
    let texts = [Some(&finding.text), finding.suggestion.as_ref()];
    let mut texts = texts.into_iter().flatten().filter(|text| text.contains(['`', '~']));
    texts.any(|text| markdown::fences(&with_github_lines(text)).any(|fence| is_suggestion(&fence)))
}

/// A lone CR ends a line of Markdown, so it could open a fence unseen.
fn with_github_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

impl Decision {
    /// What it says and proposes. A whole comment keeps its HTML if it `stands_alone`.
    fn prose(&self, stands_alone: bool) -> String {
        let Finding { text, suggestion, traits, .. } = &self.finding;
        let keep = Keep {
            suggestions: !self.adjustments.contains(&Adjustment::SuggestionDisabled),
            html: stands_alone && traits.is_comment,
        };
        let parts = [text.as_str(), suggestion.as_deref().unwrap_or_default()];
        joined(&parts.map(|part| contained(part, keep)), "\n\n")
    }

    /// "**rule** (severity)", as far as it has them.
    fn title(&self) -> String {
        let label = |text: &String| markdown::inline(&shortened(text, LABEL_CHARS));
        let rule = self.finding.rule.as_ref().map(|rule| format!("**{}**", label(rule)));
        let severity = self.finding.severity.as_ref().map(|word| format!("({})", label(word)));
        joined(&[rule, severity].map(Option::unwrap_or_default), " ")
    }
}

/// Those of `parts` that are not empty.
fn joined(parts: &[impl AsRef<str>], separator: &str) -> String {
    let parts = parts.iter().map(AsRef::as_ref).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join(separator)
}

/// `text` as Markdown that ends where it ends: no fence stays open, and no HTML hides what follows.
fn contained(text: &str, keep: Keep) -> String {
    let text = with_github_lines(text);
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    let write_prose = if keep.html { String::push_str } else { escape_html };
    for fence in markdown::fences(&text) {
        write_prose(&mut out, &text[done..fence.span.start]);
        // Written anew at the margin, where nothing around it can change what it means.
        out.push_str(&markdown::fenced(language(&fence, keep), &unindented(&text, &fence)));
        done = fence.span.end;
    }
    write_prose(&mut out, &text[done..]);
    out.truncate(out.trim_end().len());
    out
}

/// The language to post `fence` with. An odd one is left out: tidied, it might read `suggestion`.
fn language<'a>(fence: &'a Fence<'_>, keep: Keep) -> &'a str {
    let is_plain = fence.language().chars().all(|c| c.is_alphanumeric() || "+-#".contains(c));
    match is_suggestion(fence) {
        true if keep.suggestions => SUGGESTION,
        false if is_plain => fence.language(),
        _ => "",
    }
}

/// The code in `fence`, without the indentation or the quotation marks of its opening line.
fn unindented(text: &str, fence: &Fence<'_>) -> String {
    let indent = text[fence.span.clone()].find(['`', '~']).unwrap_or_default();
    let margin =
        |line: &str| line.bytes().take(indent).take_while(|it| b" \t>".contains(it)).count();
    text[fence.content.clone()].split_inclusive('\n').map(|line| &line[margin(line)..]).collect()
}

/// Escapes each `<` outside a code span. Stray backticks are escaped too, so that a span ends on its
/// line for every reader.
fn escape_html(out: &mut String, prose: &str) {
    for line in prose.split_inclusive('\n') {
        let mut done = 0;
        for span in markdown::spans(line) {
            let Span::Text(text) = span else { continue };
            let start = text.as_ptr().addr() - line.as_ptr().addr();
            out.push_str(&line[done..start]);
            done = start + text.len();
            let mut is_escaped = false;
            for c in text.chars() {
                out.extend((matches!(c, '<' | '`') && !is_escaped).then_some('\\'));
                out.push(c);
                is_escaped = c == '\\' && !is_escaped;
            }
            // A backslash before a span would undo it.
            out.extend(is_escaped.then_some('\\'));
        }
    }
}
