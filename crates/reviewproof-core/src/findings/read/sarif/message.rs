//! The text of a result.

use super::{Run, SHARED_CHARS, items};
use crate::json::Node;
use crate::text::shortened;

/// A message has no more placeholders filled than this.
const MOST_PLACEHOLDERS: usize = 64;

impl<'a> Run<'a> {
    /// The message as plain text, and as fingerprints have always taken it.
    pub(super) fn message(
        &self,
        result: Node<'a>,
        descriptor: Option<Node<'a>>,
    ) -> Option<(String, String)> {
        let message = result.get("message")?;
        let by_id = || {
            let id = message.text_at(&["id"])?;
            let of_rule = descriptor.and_then(|rule| rule.below(&["messageStrings", id]));
            let shared = of_rule.or(self.messages.get(id).copied())?;
            Some(shortened(shared.text_at(&["text"])?, SHARED_CHARS))
        };
        let own = |key| message.text_at(&[key]).map(Into::into);
        let template = own("text").or_else(by_id).or_else(|| own("markdown"))?;
        let arguments: Vec<_> = items(message, "arguments").filter_map(Node::as_str).collect();
        let filled = filled(&template, &arguments);
        Some((
            without_links(&filled),
            if arguments.is_empty() { template.into_owned() } else { filled },
        ))
    }
}

/// `[words](1)` links to a location of the result, so only its words are kept.
fn without_links(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("](") {
        let target = after.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_opening = |(at, _): &(usize, &str)| !before[..*at].ends_with('\\');
        let opening = before.rmatch_indices('[').find(is_opening);
        rest = match opening.zip(target.strip_prefix(')')) {
            Some(((at, _), later)) if target.len() < after.len() => {
                plain.extend([&before[..at], &before[at + 1..]]);
                later
            }
            _ => {
                plain.extend([before, "]("]);
                after
            }
        };
    }
    (plain + rest).replace("\\[", "[").replace("\\]", "]")
}

/// `template` with `{0}`, `{1}`… filled in, and `{{` and `}}` undoubled.
fn filled(template: &str, arguments: &[&str]) -> String {
    let (mut text, mut rest, mut placeholders) = (String::new(), template, 0);
    while let Some(brace) = rest.find(['{', '}']) {
        let (before, from) = rest.split_at(brace);
        let (brace, after) = from.split_at(1);
        let (digits, after_digits) = after
            .split_at(after.len() - after.trim_start_matches(|c: char| c.is_ascii_digit()).len());
        let argument = digits
            .parse()
            .ok()
            .and_then(|index: usize| arguments.get(index))
            .zip(after_digits.strip_prefix('}'));
        let (piece, after) = match argument {
            Some((argument, after)) if brace == "{" && placeholders < MOST_PLACEHOLDERS => {
                placeholders += 1;
                (*argument, after)
            }
            _ => (brace, after.strip_prefix(brace).unwrap_or(after)),
        };
        text.extend([before, piece]);
        rest = after;
    }
    text + rest
}
