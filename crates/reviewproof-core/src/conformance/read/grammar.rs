//! What the words of a heading or a label show it to be. In doubt it is only a name.

use super::sections::numbers_one;
use super::topic::folded;

/// Verbs that no name of a section has after its first word.
const VERBS: &str = "is|are|must|should|shall|can|cannot|will|does";
/// What starts a condition, or a step of Gherkin.
const CONDITIONS: &str = "when|if|unless|while|given|then|and|but|also|scenario";
const QUESTIONS: &str = "what|why|how|where|who";

fn is_among(word: &str, words: &str) -> bool {
    words.split('|').any(|it| it == word)
}

/// `Refunds are capped`, but not `Error handling and logging` or `When the cart is empty`.
pub(super) fn is_sentence(text: &str) -> bool {
    let folded = folded(text);
    let Some((first, rest)) = folded.split_once(' ') else { return false };
    let has_verb = rest.split(' ').any(|word| is_among(word, VERBS));
    let is_whole = !is_among(first, CONDITIONS) && !is_among(first, QUESTIONS);
    text.trim_end_matches(['*', ' ']).ends_with(['.', '다']) || (has_verb && is_whole)
}

/// Whether more requirements follow `label`: `If it fails:`, `Edge cases`, `The API rejects:`.
pub(super) fn is_lead_in(label: &str) -> bool {
    let folded = folded(label);
    let words: Vec<_> = folded.split(' ').collect();
    let starts = |openers| words.first().is_some_and(|word| is_among(word, openers));
    starts(CONDITIONS)
        || starts("it|they|must|should")
        || (starts("the|a|an|all|each|every") && words.len() > 2)
        || words.last().is_some_and(|word| is_among(word, "case|cases|경우|때"))
        || is_sentence(label)
        || numbers_one(label)
}
